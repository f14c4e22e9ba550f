from cases.text import wordy
from support.contract import Trial, case


def adding(driver):
    if not (found := wordy(driver, address=r"p\d|s\d+/sh")):
        return None
    return {
        "op": "add_comment",
        "target": found[0],
        "range": found[2],
        "text": "Why & <so>?",
        "author": "Legal",
    }


def rows(driver):
    return driver.rows("comments")


@case("add_comment")
def add_comment(driver):
    count = len(rows(driver))

    def check(driver):
        assert len(rows(driver)) == count + 1
        assert [row["author"] for row in rows(driver) if row["text"] == "Why & <so>?"] == ["Legal"]

    return (operation := adding(driver)) and Trial([operation], check)


def on_a_comment(op, fields, check):
    """Acts on a comment that the file has, or else on one that the patch adds."""

    def make(driver):
        before = rows(driver)
        first = next(
            (row["at"] for row in before if not row["reply_to"] and (row["in"] or "/" in row["at"])), None
        )
        operations = [{"op": op, "target": first or "$new", **fields}]
        if first is None:
            if not (operation := adding(driver)):
                return None
            # A second comment stays, so that the file changes whatever becomes of the first.
            operations[:0] = [operation | {"text": "Other"}, operation | {"result": "new"}]
        count = len(before) + len(operations) - 1
        return Trial(operations, lambda driver: check(rows(driver), count))

    case(op)(make)


def is_answered(rows, count):
    assert len(rows) == count + 1
    assert [bool(row["reply_to"]) for row in rows if row["text"] == "Yes\nand no"] == [True]


def is_edited(rows, count):
    assert len(rows) == count
    assert [row["reply_to"] for row in rows if row["text"] == "Put\notherwise"] == [""]


def is_deleted(rows, count):
    assert len(rows) < count


on_a_comment("reply_to_comment", {"text": "Yes\nand no", "author": "Sales"}, is_answered)
on_a_comment("edit_comment", {"text": "Put\notherwise"}, is_edited)
on_a_comment("delete_comment", {}, is_deleted)


@case("resolve_comment")
def resolve_comment(driver):
    if at := next((row["at"] for row in rows(driver) if not row["resolved"]), None):
        operations = [{"op": "resolve_comment", "target": at}]
    elif operation := adding(driver):
        operations = [operation | {"result": "new"}, {"op": "resolve_comment", "target": "$new"}]
    else:
        return None
    count = sum(bool(row["resolved"]) for row in rows(driver))

    def check(driver):
        assert sum(bool(row["resolved"]) for row in rows(driver)) > count

    return Trial(operations, check)
