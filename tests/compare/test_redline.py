import random

import pytest

from support import build, oracle
from support.build import deleted, field, inserted, p, r, table, word
from support.driver import Driver, refused


@pytest.fixture
def redline(load, tmp_path):
    """The redline's driver, once it is known that rejecting it gives the old text."""

    def make(old, new):
        before, out = load(old), tmp_path / "redline.docx"
        answer = before.document.diff(load(new).path, redline=out, author="Legal", overwrite=True)
        undone, driver = Driver(tmp_path, out), Driver(tmp_path, out)
        undone.apply(
            {"op": "reject_revisions", "author": "Legal"}
            if driver.data != old
            else {"op": "set_track_changes"}
        )
        assert oracle.reading(undone.xml()) == oracle.reading(before.xml())
        driver.missing = [
            row[1].removeprefix("not in redline: ") for row in answer["rows"][: answer["not_expressed"]]
        ]
        return driver

    return make


def revisions(driver):
    return [(row["kind"], row["text"]) for row in driver.rows("revisions")]


def test_words_paragraphs_and_rows(redline):
    old = word(p("Pay in 30 days."), p("Obsolete."), p("Stays."), table(["Desk", "10"], ["Lamp", "5"]), p())
    new = word(
        p("Pay in 45 days."),
        p("Stays."),
        p("Terms", style="Titre1"),
        p("A ", r("bold", "b"), " one."),
        table(["Lamp", "5"], ["Sofa", "99"]),
        p(),
    )
    driver = redline(old, new)
    assert revisions(driver) == [
        ("delete", "30"),
        ("insert", "45"),
        ("delete", "Obsolete.\n"),
        ("insert", "Terms\nA bold one.\n"),
        ("delete_row", "Desk\t10"),
        ("insert_row", "Sofa\t99"),
    ]
    assert driver.missing == []


def test_what_cannot_be_expressed_is_named(redline):
    old = word(p("Page ", field("PAGE", "1"), " of it"), p("plain"))
    driver = redline(old, word(p("Page ", field("PAGE", "2"), " of this"), p(r("plain", "b"))))
    assert revisions(driver) == [("delete", "it"), ("insert", "this")]
    assert driver.missing == ["text", "format"]


def test_tables_among_new_paragraphs_keep_their_order(redline):
    driver = redline(word(p("a"), p("z")), word(p("a"), p("b"), table(["c"]), p("d"), p("z")))
    assert driver.texts() == ["a", "b", "c", "d", "z"]


def test_pending_revisions_count_as_accepted(redline):
    driver = redline(word(p("a ", inserted(r("b")), " c")), word(p("a b ", deleted("c"), inserted(r("d")))))
    assert (driver.texts(), driver.missing) == (["a b d"], [])
    assert [row["author"] for row in driver.rows("revisions")] == ["Counsel", "Legal", "Legal"]


def test_random_versions(redline):
    rng = random.Random(5)
    clauses = ["fees are due", "fees are late", "the term ends", "", "notice in writing", "law of the land"]
    for _ in range(25):
        old, new = (
            [p(*filter(None, [text])) for text in rng.choices(clauses, k=rng.randint(1, 6))] for _ in "12"
        )
        assert redline(word(*old), word(*new)).missing == [], (old, new)


def test_refusals(load, tmp_path):
    old, new, out = load(word(p("a"))), load(word(p("b"))), tmp_path / "out.docx"
    out.write_bytes(b"mine")
    with refused("OUTPUT_EXISTS"):
        old.document.diff(new.path, redline=out)
    with refused("INVALID_REQUEST", "another name"):
        old.document.diff(new.path, redline=new.path, overwrite=True)
    with refused("INVALID_REQUEST", ".docx"):
        old.document.diff(new.path, redline=tmp_path / "out.pdf")
    with refused("UNSUPPORTED_OPERATION", "PowerPoint"):
        load(build.sample_deck()).document.diff(load(build.sample_deck()).path, redline=tmp_path / "out.pptx")
    assert out.read_bytes() == b"mine"


def test_a_removed_column_is_emptied_and_named(redline):
    driver = redline(
        word(table(["Item", "Price"], ["Desk", "10"]), p()), word(table(["Item"], ["Desk"]), p())
    )
    assert [text for _, text in revisions(driver)] == ["Price", "10"]
    assert "removed" in driver.missing


def test_a_paragraph_that_moved_and_changed_is_deleted_and_inserted(redline):
    clause, others = "The Supplier shall {} the Goods on time.", [p("One"), p("Two"), p("Three")]
    driver = redline(
        word(p(clause.format("deliver")), *others, p("End")),
        word(*others, p(clause.format("install")), p("End")),
    )
    assert driver.missing == []


def test_inserted_paragraphs_take_the_list_and_level_of_the_new_version(load, redline):
    old = load(word(*map(p, ["Fees", "Due monthly", "Paid by transfer", "Term", "Law", "Signed"])))
    old.apply(
        {"op": "set_list", "target": "p1..p5", "marker": "1.1", "level": 0},
        {"op": "set_list", "target": "p2..p3", "level": 1},
    )
    new = load(old.data)
    new.apply({"op": "move_paragraph", "target": "p2", "after": "p4"})
    new.apply({"op": "insert_paragraph_after", "target": "p1", "text": "An aside"})
    new.apply({"op": "set_list", "target": "p2", "kind": "none"})
    driver = redline(old.data, new.data)
    driver.apply({"op": "accept_revisions"})
    assert [row["label"] for row in driver.rows()] == [row["label"] for row in new.rows()]
