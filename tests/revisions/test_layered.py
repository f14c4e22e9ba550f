"""One author's changes on top of another's."""

import pytest

from support import build, oracle
from support.build import p, r, table
from support.driver import refused

ALICE, BOB = {"author": "Alice"}, {"author": "Bob"}
MOVE = {"op": "move_paragraph", "target": "p1", "after": "p2"}
REWORD = {"op": "replace_text", "find": "are no", "replace": "may be"}


@pytest.fixture
def driver(load):
    return load(build.word(p("There are no third parties."), p("Notices"), p("End")))


def reject(driver, author=None):
    return str(driver.apply({"op": "reject_revisions", "author": author})["warnings"])


@pytest.mark.parametrize(("find", "on"), [(None, "There are no third parties."), ("third", "third")])
def test_a_comment_on_moved_text_goes_back_with_it(driver, find, on):
    driver.apply(MOVE, track=ALICE)
    driver.apply({"op": "add_comment", "target": "p3", "find": find, "text": "Why?"})
    reject(driver)
    assert [row["on"] for row in driver.rows("comments")] == [on]
    assert driver.xpath("count(//w:p[1]//w:commentRangeStart|//w:p[1]//w:commentReference)") == 2


OLD, NEW = "There are no third parties.", "There may be third parties."
DELETE = {"op": "delete_paragraph", "target": "p1"}


@pytest.mark.parametrize("first", ["Alice", "Bob"])
@pytest.mark.parametrize("accepted", [(), ("Alice",), ("Bob",), ("Alice", "Bob")])
@pytest.mark.parametrize("later", [MOVE, DELETE], ids=["move", "delete"])
def test_rewording_and_a_later_change_of_the_paragraph_are_settled_apart(driver, later, accepted, first):
    driver.apply(REWORD, track=ALICE)
    driver.apply(later, track=BOB)
    for author in sorted(("Alice", "Bob"), key=lambda name: name != first):
        if driver.xpath(f"//*[@w:author='{author}']"):
            driver.apply(
                {"op": f"{'accept' if author in accepted else 'reject'}_revisions", "author": author}
            )
    clause = NEW if "Alice" in accepted else OLD
    changed = ["Notices", clause, "End"] if later is MOVE else ["Notices", "End"]
    assert driver.texts() == (changed if "Bob" in accepted else [clause, "Notices", "End"])
    assert not driver.xpath("//*[@w:author]")


@pytest.mark.parametrize("target", ["p1", "p3"])
@pytest.mark.parametrize("op", ["accept_revisions", "reject_revisions"])
def test_words_typed_in_a_rejected_paragraph_keep_one_of_their_own(driver, target, op):
    driver.apply(
        {"op": "insert_paragraph_after", "target": target, "text": "One\nPay 5 now\nTwo"}, track=ALICE
    )
    driver.apply({"op": "replace_text", "find": "5", "replace": "ten"}, track=BOB)
    reject(driver, "Alice")
    assert not driver.xpath("//*[@w:author='Alice']")
    driver.apply({"op": op})
    wanted = [OLD, "Notices", "End"]
    if op == "accept_revisions":
        wanted.insert(int(target[1]), "ten")
    assert driver.texts() == wanted


def test_an_inserted_note_shows_where_its_reference_is(driver):
    driver.apply({"op": "add_note", "find": "are no", "text": "Really."}, track=BOB)
    assert driver.rows("markup", "p1")[0]["text"].startswith("There are no{insert rev1#")


def test_an_inserted_row_reads_as_it_now_stands(load):
    driver = load(build.word(table(["a"]), p("End")))
    driver.apply({"op": "append_table_row", "target": "t1", "cells": ["USD 1m"]}, track=ALICE)
    driver.apply({"op": "replace_text", "find": "1m", "replace": "2m"}, track=BOB)
    assert driver.rows("revisions")[0]["text"] == "USD 2m"


@pytest.mark.parametrize(
    "text", ["One", "Two", "", "Uno dos", "One\nTwo", "A\nOne Two\nThree\nB", "One Two Three", "A\nB\nC"]
)
def test_a_cell_with_a_tracked_join_takes_any_new_text(load, text):
    driver = load(build.word(table([p("One") + p(r("Two", "b")) + p("Three")]), p("End")))
    driver.apply({"op": "merge_paragraphs", "target": "p1"}, track=ALICE)
    driver.apply({"op": "replace_table_cell_text", "target": "t1/r1/c1", "text": text}, track=BOB)
    rejected = oracle.paragraphs(oracle.resolved(driver.xml(), accept=False))
    assert list(map(oracle.text, rejected)) == ["One", "Two", "Three", "End"]
    driver.apply({"op": "accept_revisions"})
    assert driver.texts("t1/r1/c1") == [text]


@pytest.mark.parametrize("end", [0, -1], ids=["old place", "new place"])
def test_a_change_in_moved_text_is_settled_at_both_ends(driver, end):
    driver.apply({"op": "replace_text", "find": "no third", "replace": "no other third"}, track=ALICE)
    driver.apply(MOVE, track=BOB)
    theirs = [row["at"] for row in driver.rows("revisions") if row["author"] == "Alice"]
    driver.apply({"op": "reject_revisions", "target": theirs[end]})
    assert not driver.xpath("//*[@w:author='Alice']")
    driver.apply({"op": "accept_revisions"})
    assert driver.texts() == ["Notices", OLD, "End"]


@pytest.mark.parametrize(
    "earlier", [MOVE, {"op": "insert_paragraph_after", "target": "p2", "text": "New"}], ids=["move", "insert"]
)
def test_a_rejected_paragraph_does_not_live_on_where_it_was_moved(driver, earlier):
    driver.apply(earlier, track=ALICE)
    driver.apply({"op": "move_paragraph", "target": "p3", "before": "p2"}, track=BOB)
    reject(driver, "Alice")
    assert driver.texts() == [OLD, "Notices", "End"]
    assert not driver.xpath("//*[@w:author='Alice']")


def test_a_later_deletion_is_rejected_without_regard_to_an_earlier_one(driver):
    driver.apply({"op": "replace_text", "find": " third parties.", "replace": ""}, track=ALICE)
    driver.apply({"op": "merge_paragraphs", "target": "p1", "separator": ""}, track=ALICE)
    driver.apply({"op": "replace_text", "find": "There are no", "replace": ""}, track=BOB)
    reject(driver, "Bob")
    driver.apply({"op": "accept_revisions"})
    assert driver.texts() == ["There are noNotices", "End"]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"op": "format_text", "strike": True}, {"op": "format_text", "bold": True}),
        ({"op": "format_paragraph", "alignment": "right"}, {"op": "format_paragraph", "alignment": "center"}),
    ],
)
def test_formatting_waits_until_anothers_is_settled(driver, theirs, ours):
    driver.apply(theirs | {"target": "p1"}, track=ALICE)
    with refused("UNSUPPORTED_OPERATION", "Alice"):
        driver.apply(ours | {"target": "p1"}, track=BOB)
    driver.apply({"op": "accept_revisions", "target": "p1"}, ours | {"target": "p1"}, track=BOB)
    assert set(driver.xpath("//@w:author")) == {"Bob"}


def test_anothers_inserted_row_is_not_moved(load):
    driver = load(build.word(p("Start"), table(["a", "b"]), p("Notices"), p("End")))
    driver.apply({"op": "append_table_row", "target": "t1", "cells": ["c", "d"]}, track=ALICE)
    with refused("UNSUPPORTED_OPERATION", "Alice"):
        driver.apply({"op": "move_paragraph", "target": "p1..p5", "after": "p6"}, track=BOB)


@pytest.mark.parametrize("typist", [ALICE, BOB])
def test_a_bookmark_on_wholly_pending_text_goes_back(load, typist):
    driver = load(build.word(p(build.bookmark("clause", r("Old"))), p("Notices"), p("End")))
    driver.apply({"op": "replace_text", "find": "Old", "replace": "New"}, track=typist)
    driver.apply(MOVE, track=BOB)
    reject(driver)
    assert driver.texts() == ["Old", "Notices", "End"]
    assert driver.texts("bm:clause") == ["Old"]


@pytest.mark.parametrize("op", ["accept_revisions", "reject_revisions"])
@pytest.mark.parametrize("end", [0, -1], ids=["reference", "text"])
def test_a_tracked_note_is_settled_with_its_reference(driver, op, end):
    driver.apply({"op": "add_note", "find": "are no", "text": "Really."}, track=BOB)
    driver.apply({"op": op, "target": driver.rows("revisions")[end]["at"]})
    assert not driver.rows("revisions")
    assert (
        len(driver.rows("notes")) == len(driver.xpath("//w:footnoteReference")) == (op == "accept_revisions")
    )


def test_a_record_of_no_change_is_no_obstacle_to_formatting(load):
    idle = '<w:b/><w:rPrChange w:id="1" w:author="Alice"><w:rPr><w:b/></w:rPr></w:rPrChange>'
    driver = load(build.word(p(r("One", idle))))
    driver.apply({"op": "format_text", "target": "p1", "italic": True}, track=BOB)
    reject(driver, "Bob")
    assert oracle.styled(driver.xpath("//w:p")[0]) == "**One**"


@pytest.mark.parametrize("following", [p("End"), table(["a"]) + p("End")], ids=["paragraph", "table"])
@pytest.mark.parametrize("op", ["accept_revisions", "reject_revisions"])
def test_words_typed_in_an_empty_inserted_paragraph_keep_it(load, following, op):
    driver = load(build.word(p("Start"), following))
    wanted = driver.texts()
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": ""}, track=ALICE)
    driver.apply({"op": "replace_paragraph_text", "target": "p2", "text": "Ours"}, track=BOB)
    reject(driver, "Alice")
    driver.apply({"op": op})
    assert driver.texts() == ["Start", *["Ours"] * (op == "accept_revisions"), *wanted[1:]]


def test_a_rejected_split_of_anothers_paragraph_is_joined_again(driver):
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "One two"}, track=ALICE)
    driver.apply({"op": "replace_text", "find": "One ", "replace": "One more\nand "}, track=BOB)
    reject(driver, "Bob")
    assert driver.texts() == [OLD, "One two", "Notices", "End"]


def test_a_paragraph_added_last_in_anothers_row_can_be_rejected_by_any_reader(load):
    driver = load(build.word(table(["a"]), p("End")))
    driver.apply({"op": "append_table_row", "target": "t1", "cells": ["b"]}, track=ALICE)
    driver.apply({"op": "insert_paragraph_after", "target": "p2", "text": "c"}, track=BOB)
    rejected = oracle.paragraphs(oracle.resolved(driver.xml(), accept=False, author="Bob"))
    assert list(map(oracle.text, rejected)) == ["a", "b", "End"]


def test_a_paragraph_moved_after_anothers_join_does_not_become_part_of_it(driver):
    driver.apply({"op": "delete_paragraph", "target": "p3"}, track=ALICE)
    driver.apply(MOVE, track=False)
    driver.apply({"op": "accept_revisions"})
    assert driver.texts() == ["Notices", OLD]
