"""One author's changes on top of another's."""

import pytest

from support import build, oracle
from support.build import p, r, table
from support.paragraphs import NOTES

ALICE, BOB = {"author": "Alice"}, {"author": "Bob"}
MOVE = {"op": "move_paragraph", "target": "p1", "after": "p2"}
REWORD = {"op": "replace_text", "find": "are no", "replace": "may be"}


@pytest.fixture
def driver(load):
    return load(build.word(p("There are no third parties."), p("Notices"), p("End"), footnotes=NOTES))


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
    "text", ["One", "Two", "", "Uno dos", "One\nTwo", "A\nOne Two\nThree\nB", "One Two Three"]
)
def test_a_cell_with_a_tracked_join_takes_any_new_text(load, text):
    driver = load(build.word(table([p("One") + p(r("Two", "b")) + p("Three")]), p("End")))
    driver.apply({"op": "merge_paragraphs", "target": "p1"}, track=ALICE)
    driver.apply({"op": "replace_table_cell_text", "target": "t1/r1/c1", "text": text}, track=BOB)
    rejected = oracle.paragraphs(oracle.resolved(driver.xml(), accept=False))
    assert list(map(oracle.text, rejected)) == ["One", "Two", "Three", "End"]
    driver.apply({"op": "accept_revisions"})
    assert driver.texts("t1/r1/c1") == [text]
