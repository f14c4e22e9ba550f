"""Damage that is planted inside the steps that settle or make tracked changes is refused."""

from contextlib import contextmanager

import pytest

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.steps import Steps
from docpatch.word.revisions import settling, tracking
from support import build, oracle, redline
from support.build import bookmark, deleted, inserted, p, r
from support.driver import refused

BY = 'w:author="Counsel" w:date="2025-01-01T00:00:00Z"'
ACCEPT, REJECT = ({"op": f"{op}_revisions", "author": "Counsel"} for op in ("accept", "reject"))
SENTENCE = p("Pay ", inserted(bookmark("fee", r("45", "b"))), deleted("30", "Legal"), " days from now.")
JOINED = p(r("One", "b"), properties=f'<w:rPr><w:del w:id="1" {BY}/></w:rPr>') + p("Two", style="Heading1")
ROWS = build.table(["a"], ["b"]).replace("<w:tr>", f'<w:tr><w:trPr><w:del w:id="1" {BY}/></w:trPr>', 1)


def record(name, former):
    return f'<w:{name}Change w:id="1" {BY}><w:{name}>{former}</w:{name}></w:{name}Change>'


def lose(tag, index=0):
    return lambda body: xml.remove(list(body.iter(tag))[index])


def retext(body):
    next(body.iter(W.t)).text = "Other"


@pytest.mark.parametrize(
    ("content", "section", "operation", "damage"),
    [
        pytest.param(SENTENCE, "", ACCEPT, lose(W.r, 3), id="the rest of the sentence"),
        pytest.param(SENTENCE, "", REJECT, retext, id="other words"),
        pytest.param(SENTENCE, "", ACCEPT, lose(W.b), id="bold"),
        pytest.param(
            SENTENCE,
            "",
            ACCEPT,
            lambda b: [lose(t)(b) for t in (W.bookmarkStart, W.bookmarkEnd)],
            id="bookmark",
        ),
        pytest.param(SENTENCE, "", ACCEPT, lose(W.del_), id="another revision"),
        pytest.param(JOINED, "", ACCEPT, lose(W.b), id="bold in a join"),
        pytest.param(JOINED, "", ACCEPT, lose(W.pStyle), id="the style of a join"),
        pytest.param(ROWS, "", ACCEPT, retext, id="the next row"),
        pytest.param(
            p("A", properties=record("pPr", "<w:keepNext/>")), "", REJECT, lose(W.keepNext), id="paragraph"
        ),
        pytest.param(
            f"<w:p><w:r><w:rPr>{record('rPr', '<w:i/>')}</w:rPr><w:t>A</w:t></w:r></w:p>",
            "",
            REJECT,
            lose(W.i),
            id="run",
        ),
        pytest.param(p("A"), record("sectPr", "<w:titlePg/>"), REJECT, lose(W.titlePg), id="section"),
    ],
)
def test_damage_while_settling_is_refused(load, monkeypatch, content, section, operation, damage):
    data, resolve = build.word(content, p("End"), section=section), Steps.resolve
    load(data).apply(operation)

    @contextmanager
    def faulty(steps, mark, **options):
        body = xml.ancestor(mark, W.body)
        with resolve(steps, mark, **options):
            yield
            damage(body)

    monkeypatch.setattr(Steps, "resolve", faulty)
    with refused("VERIFICATION_FAILED"):
        load(data).apply(operation)


def test_properties_that_are_not_restored_are_refused(load, monkeypatch):
    monkeypatch.setattr(settling, "_restore_properties", lambda _: None)
    with refused("VERIFICATION_FAILED"):
        load(build.word(p("A", properties="<w:keepNext/>" + record("pPr", "")))).apply(REJECT)


@pytest.mark.parametrize(
    "fault",
    [
        lambda delete, edit, run: xml.remove(run),
        lambda delete, edit, run: (delete(edit, run), xml.remove(run[0])),
        lambda delete, edit, run: (delete(edit, run), setattr(run[-1], "text", "Other")),
    ],
    ids=["untracked", "formatting", "text"],
)
def test_damage_while_tracking_a_deletion_is_refused(load, monkeypatch, fault):
    delete = tracking.delete_run
    monkeypatch.setattr(tracking, "delete_run", lambda edit, run: fault(delete, edit, run))
    with refused("VERIFICATION_FAILED", "tracking of its runs"):
        load(build.word(p(r("One", "b")), p("End"))).apply(
            {"op": "delete_paragraph", "target": "p1"}, track={"author": "Legal"}
        )


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_the_oracle_sees_an_untracked_change_in_a_note(kind):
    def noted(content):
        body = p("Fee", f'<w:r><w:{kind}Reference w:id="1"/></w:r>')
        return oracle.members(
            build.word(body, **{f"{kind}s": f'<w:{kind} w:id="1">{p(*content)}</w:{kind}>'})
        )

    old, new = noted(["Net"]), noted(["Net", r(" of tax")])
    assert not list(redline.differences(old, noted(["Net", inserted(r(" of tax"), redline.AUTHOR)]), new))
    assert list(redline.differences(old, new, new)) == [f"rejected, a {kind} has 'Net of tax' for 'Net'"]
