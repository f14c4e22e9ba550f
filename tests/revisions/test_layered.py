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


def test_anothers_pending_words_do_not_pass_for_moved_text(driver):
    driver.apply(REWORD, track=BOB)
    assert "pending changes by Bob" in str(driver.apply(MOVE, track=ALICE)["warnings"])
    assert "".join(driver.xpath("//w:ins[@w:author='Alice']//w:t/text()")) == "maybe"
    assert not driver.xpath("//w:ins//w:moveFrom")
    assert "is back in a paragraph that a pending change deletes" in reject(driver, "Bob")


def test_words_that_outlive_their_paragraph_are_named(driver):
    driver.apply(MOVE, track=ALICE)
    driver.apply(REWORD, track=BOB)
    assert 'now stands before "End"' in reject(driver, "Alice")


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
