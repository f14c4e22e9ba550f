"""The verifier rejects planted damage, while a patch runs and in a file damaged afterwards."""

import io
import json
from pathlib import Path

import docx
import pptx
import pytest

from docpatch import Document
from docpatch.engine import pipeline
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.word.paragraphs import runs
from docpatch.word.paragraphs.paragraph import WordParagraph
from support import build
from support.build import bookmark, p, r, word
from support.driver import refused
from support.paragraphs import CLOSES, COMMENTS, OPENS, marker

BODY = "word/document.xml"
SOURCE = word(
    p("Pay in ", r("30", "b"), " days ", bookmark("Due", r("net", "i"))),
    p("Other text"),
    p("Last"),
    header=p("Head"),
)
OPERATIONS = [
    {"op": "replace_text", "target": "p1", "find": "30", "replace": "45"},
    {"op": "insert_paragraph_after", "target": "p2", "text": "Added"},
]


def swap(old, new, part=BODY):
    def damage(members):
        assert old in members[part]
        members[part] = members[part].replace(old, new)

    return damage


DAMAGE = {
    "other text changed": swap(b"Other text", b"Other test"),
    "text changed in the edited paragraph": swap(b"days", b"weeks"),
    "formatting lost on kept text": swap(b"<w:i/>", b""),
    "formatting lost on new text": swap(b"<w:b/>", b""),
    "paragraph formatting added": swap(
        b"<w:body><w:p>", b'<w:body><w:p><w:pPr><w:jc w:val="center"/></w:pPr>'
    ),
    "a dropped bookmark": lambda m: [
        swap(t, b"")(m) for t in (b'<w:bookmarkStart w:id="90" w:name="Due"/>', b'<w:bookmarkEnd w:id="90"/>')
    ],
    "a dropped paragraph": swap(p("Last").encode(), b""),
    "an extra paragraph": swap(b"<w:sectPr>", b"<w:p/><w:sectPr>"),
    "an extra part": lambda members: members.update({"word/extra.xml": b"<x/>"}),
    "another part changed": swap(b"Head", b"Tail", "word/header.xml"),
    "a relationship changed": swap(b'Id="styles"', b'Id="other"', "word/_rels/document.xml.rels"),
    "an edit that did nothing": swap(b">45<", b">30<"),
    "a patch that did nothing": lambda members: members.update(build.unzipped(SOURCE)),
    "a new integrity fault": swap(b"<w:t>Added</w:t>", b'<w:fldChar w:fldCharType="begin"/><w:t>Added</w:t>'),
}


def damaged(data, damage):
    members = build.unzipped(data)
    damage(members)
    return build.zipped(members)


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_while_writing_is_never_published(load, monkeypatch, kind):
    real = pipeline.writer.write

    def write(archive, changes, out):
        whole = io.BytesIO()
        digest = real(archive, changes, whole)
        out.write(damaged(whole.getvalue(), DAMAGE[kind]))
        return digest

    monkeypatch.setattr(pipeline.writer, "write", write)
    driver = load(SOURCE)
    with refused("VERIFICATION_FAILED") as answer:
        driver.apply(*OPERATIONS)
    assert not list(driver.folder.glob("*.agent*"))
    assert json.loads(Path(answer["audit"]).read_text(encoding="utf-8"))["verified"] is False


@pytest.mark.parametrize(
    "damage", [*DAMAGE.values(), swap(b"Added", b"Other")], ids=[*DAMAGE, "inserted text changed"]
)
def test_an_audit_record_finds_damage_done_afterwards(load, damage):
    driver = load(SOURCE)
    audit = driver.apply(*OPERATIONS)["audit"]
    later = driver.folder / "later.docx"
    later.write_bytes(damaged(driver.data, damage))
    with refused("VERIFICATION_FAILED"):
        Document(later).verify(against=driver.path, audit=audit)


def test_it_is_content_that_is_compared_not_bytes(load):
    driver = load(SOURCE)
    audit = driver.apply(*OPERATIONS)["audit"]
    docx.Document(driver.file).save(driver.folder / "resaved.docx")
    assert Document(driver.folder / "resaved.docx").verify(against=driver.path, audit=audit)["verified"]
    with refused("VERIFICATION_FAILED", "revision"):
        Document(driver.file).verify(against=driver.folder / "resaved.docx", audit=audit)


def test_touched_targets_in_a_document_saved_by_another_program(load):
    driver = load(build.sample_word())
    document = docx.Document(driver.path)
    document.paragraphs[1].text = "Rewritten"
    document.element.body.remove(document.paragraphs[3]._p)
    document.save(other := driver.folder / "other.docx")
    assert Document(other).verify(against=driver.path, touched=["p2", "p4"])["verified"]
    with refused("VERIFICATION_FAILED") as answer:
        Document(other).verify(against=driver.path, touched=["p4"])
    assert [row[0] for row in answer["rows"]] == ["p2"]


def test_touched_targets_in_a_deck_saved_by_another_program(load):
    driver = load(build.sample_deck())
    presentation = pptx.Presentation(driver.path)
    presentation.slides[1].shapes.title.text = "Rewritten"
    presentation.save(other := driver.folder / "other.pptx")
    assert Document(other).verify(against=driver.path, touched=["s2/title"])["verified"]
    with refused("VERIFICATION_FAILED", "s2/sh2"):
        Document(other).verify(against=driver.path, touched=["s1"])


def test_an_untracked_change_in_a_tracked_edit_is_refused(load, monkeypatch):
    monkeypatch.setattr("docpatch.word.revisions.tracking.as_inserted", lambda edit, runs: runs)
    with refused("VERIFICATION_FAILED", "rejecting"):
        load(SOURCE).apply(OPERATIONS[0], track=True)


def test_integrity_alone(load):
    assert "master-list" in load(build.sample_deck()).document.verify()["rows"][0][1]
    assert load(SOURCE).document.verify()["verified"]
    with refused("VERIFICATION_FAILED"):
        load(word(build.table(["<w:tc></w:tc>"]))).document.verify()


def test_a_created_file_is_verified_by_its_audit_record(tmp_path):
    document = Document(tmp_path / "new.pptx")
    created = document.create({"slides": [{"title": "One"}]})
    assert document.verify(audit=created["audit"])["revision"] == created["revision"]
    with refused("INVALID_REQUEST", "leave out --against"):
        Document(created["file"]).verify(against=created["file"], audit=created["audit"])
    patched = document.apply(
        {"revision": "any", "operations": [{"op": "replace_text", "find": "One", "replace": "Two"}]}
    )
    with refused("VERIFICATION_FAILED", created["revision"]):
        document.verify(audit=created["audit"])
    with refused("INVALID_REQUEST", "Give --against"):
        document.verify(audit=patched["audit"])


@pytest.mark.parametrize("wrong", [{"ordinal": -99}, {"block": -99}, {"properties": [[]]}, {"after": 10**12}])
def test_an_audit_record_with_impossible_claims_is_refused(load, wrong):
    driver = load(SOURCE)
    audit = Path(driver.apply(*OPERATIONS)["audit"])
    record = json.loads(audit.read_bytes())
    record["proof"]["allowed"]["claims"][0] |= wrong
    audit.write_bytes(json.dumps(record).encode())
    with refused("INVALID_REQUEST", "not the audit record"):
        Document(driver.file).verify(against=driver.path, audit=audit)


def test_a_record_of_release_0_2_still_verifies(tmp_path):
    stored = Path(__file__).parent / "format1"
    base, audit = stored / "base.docx", stored / "audit.json"
    assert Document(stored / "result.docx").verify(against=base, audit=audit)["verified"]
    for damage in (
        swap(b"days", b"weeks"),
        swap(b"Last", b"Lost"),
        swap(b"Head", b"Tail", "word/header.xml"),
    ):
        (tmp_path / "later.docx").write_bytes(damaged((stored / "result.docx").read_bytes(), damage))
        with refused("VERIFICATION_FAILED"):
            Document(tmp_path / "later.docx").verify(against=base, audit=audit)


def test_a_split_that_loses_formatting_is_refused(load, monkeypatch):
    real = WordParagraph._children_from

    def stripped(paragraph, edit, offset):
        moving = real(paragraph, edit, offset)
        for run in moving:
            order.drop(run, W.rPr)
        return moving

    monkeypatch.setattr(WordParagraph, "_children_from", stripped)
    with refused("VERIFICATION_FAILED", "p1: its text lost or changed formatting") as answer:
        load(SOURCE).apply({"op": "replace_text", "target": "p1", "find": "30", "replace": "4\n5"})
    assert answer["operation_index"] == 0


def test_new_text_must_be_what_the_request_said(load, monkeypatch):
    real = runs.make_run
    monkeypatch.setattr(runs, "make_run", lambda text, *rest: real(text.replace("500", "5000"), *rest))
    with refused("VERIFICATION_FAILED", "its text is not what the edit said"):
        load(SOURCE).apply({"op": "insert_paragraph_after", "target": "p2", "text": "Pay 500."})


def test_a_record_verifies_after_a_slide_took_another_layout(load):
    driver = load(build.deck(build.ap("Text")))
    audit = driver.apply({"op": "set_slide", "target": "s1", "layout": "Two Content"})["audit"]
    assert Document(driver.file).verify(against=driver.path, audit=audit)["verified"]


def test_a_splice_cannot_redate_a_revision(load, monkeypatch):
    splice = WordParagraph._splice

    def splice_and_redate(self, edit, hunks):
        splice(self, edit, hunks)
        self.element.find(W.ins).set(W.date, "1999-01-01T00:00:00Z")

    monkeypatch.setattr(WordParagraph, "_splice", splice_and_redate)
    driver = load(build.word(build.p("Pay ", build.inserted(build.r("soon")))))
    with refused("VERIFICATION_FAILED"):
        driver.apply({"op": "replace_text", "target": "p1", "find": "Pay", "replace": "Send"}, track=False)


def test_a_removal_cannot_hide_lost_text(load, monkeypatch):
    def emptied_and_removed(operation, edit):
        paragraph = edit.target().element
        paragraph[:] = []
        edit.steps.remove(paragraph)

    monkeypatch.setattr("docpatch.text.operations.paragraphs.DeleteParagraph.run", emptied_and_removed)
    with refused("VERIFICATION_FAILED", "before it was removed"):
        load(SOURCE).apply({"op": "delete_paragraph", "target": "p2"})


@pytest.mark.parametrize(
    "marked", ["Pay in  days net\nOther text <b1>30</b1>", "Pay in 30 <b1>days</b1> net\nOther text"]
)
def test_marked_text_must_have_the_formatting_that_its_tag_stands_for(load, monkeypatch, marked):
    italic = xml.make(W.rPr, None, xml.make(W.i))
    monkeypatch.setattr("docpatch.word.paragraphs.markup.WordMarkup._properties", lambda *_: italic)
    with refused("VERIFICATION_FAILED", "formatting that it was to take"):
        load(SOURCE).apply({"op": "replace_paragraph_text", "target": "p1..p2", "marked": marked})


@pytest.mark.parametrize(("count", "words"), [(0, "was not added"), (2, "added, moved")])
def test_an_inline_step_adds_as_many_markers_as_it_says(load, monkeypatch, count, words):
    def write(edit, span, marker, *, after):
        span.paragraph.element.extend(xml.clone(marker) for _ in range(count))

    monkeypatch.setattr("docpatch.word.operations.comments._write_edge", write)
    with refused("VERIFICATION_FAILED", words):
        load(SOURCE).apply({"op": "add_comment", "target": "p2", "text": "Why?"})


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ('<w:bookmarkStart w:id="7" w:name="Both"/>', '<w:bookmarkEnd w:id="7"/>'),
        ('<w:permStart w:id="7"/>', '<w:permEnd w:id="7"/>'),
        (OPENS, CLOSES),
        (marker("begin") + "<w:r><w:instrText>TOC</w:instrText></w:r>" + marker("separate"), marker("end")),
    ],
    ids=["bookmark", "permission", "comment", "field"],
)
def test_a_deleted_paragraph_cannot_take_half_of_a_range_along(load, monkeypatch, opening, closing):
    monkeypatch.setattr("docpatch.word.paragraphs.dependents.straddling", lambda elements: [])
    with refused("VERIFICATION_FAILED"):
        source = word(p(opening, "One"), p("Two", closing), comments=COMMENTS)
        load(source).apply({"op": "delete_paragraph", "target": "p1"})


@pytest.mark.parametrize("texts", [("Pay in 4", "5"), ("Pay in ", "45 "), ("Pay on ", "45")])
def test_typing_in_place_must_reach_the_run_that_it_claims(load, monkeypatch, texts):
    def astray(_, paragraph, __):
        for leaf, text in zip(paragraph.element.iter(W.t), texts, strict=False):
            leaf.text = text

    monkeypatch.setattr(runs, "splice", astray)
    with refused("VERIFICATION_FAILED"):
        load(SOURCE).apply(OPERATIONS[0])
