"""Elements are found by id, whatever earlier operations of the patch added or removed."""

from support import build
from support.build import p


def test_a_patch_finds_the_comments_and_notes_that_it_made_itself(load):
    driver = load(build.word(p("One"), p("Two")))
    comment = {"op": "add_comment", "text": "Why?", "author": "Legal"}
    reply = {"op": "reply_to_comment", "text": "Because.", "author": "Us"}
    driver.apply(
        comment | {"target": "p1", "result": "first"},
        reply | {"target": "$first"},
        comment | {"target": "p2", "result": "second"},
        reply | {"target": "$second"},
        {"op": "delete_comment", "target": "$second"},
        {"op": "add_note", "target": "p1", "text": "Early", "result": "early"},
        {"op": "delete_note", "target": "$early"},
        {"op": "add_note", "target": "p2", "text": "Late", "result": "late"},
        {"op": "delete_note", "target": "$late"},
    )
    assert [row["text"] for row in driver.rows("comments")] == ["Why?", "Because."]
    assert len(driver.xpath("//w:p[1]//w:commentReference")) == len(driver.xpath("//w:commentReference")) == 2
    assert (driver.rows("notes"), driver.xpath("//w:footnoteReference")) == ([], [])
