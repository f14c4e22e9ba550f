import re
from pathlib import Path

from cases.text import path, wordy
from forms.files import order_form
from support.contract import Trial, case

_TEXT_TYPES = ("text", "rich_text")


def body_words(driver):
    return wordy(driver, address=r"p\d")


def with_a_control(driver):
    """A text control of the file's own if it has one; else one that an earlier operation makes."""
    for row in driver.rows("controls"):
        if (
            row["type"] in _TEXT_TYPES
            and row["state"] != "legacy"
            and re.fullmatch(r"[^\n]*[a-z]{3}[^\n]*", row["text"])
        ):
            fields = driver.rows("fields", row["at"])
            if not fields and len(driver.rows("controls", row["at"])) == 1:
                return (
                    [],
                    path(row["at"]),
                    "" if "placeholder" in row["state"] else row["text"],
                    path(row["at"]),
                )
    if found := body_words(driver):
        wrap = {
            "op": "wrap_paragraph_with_content_control",
            "target": found[0],
            "tag": "made",
            "result": "made",
        }
        if found[3].count(found[1]) == 1:
            return [wrap | {"find": found[1]}], "$made", found[1], "cc:made"
    return None


def filling(op, fields, wanted):
    def make(driver):
        if not (found := with_a_control(driver)):
            return None
        before, target, old, at = found

        def check(driver):
            assert driver.texts(at) == [wanted(old)]

        return Trial([*before, {"op": op, "target": target, **fields}], check, True)

    return case(op, "docx")(make)


filling("replace_content_control_text", {"text": "A & B"}, lambda old: "A & B")
filling("append_content_control_text", {"text": " more"}, lambda old: old + " more")
filling("prepend_content_control_text", {"text": "Re: "}, lambda old: "Re: " + old)


@case("replace_text_in_content_control", "docx")
def replace_text_in_content_control(driver):
    if not (found := with_a_control(driver)):
        return None
    before, target, _, at = found
    operations = [
        {"op": "replace_content_control_text", "target": target, "text": "One two"},
        {"op": "replace_text_in_content_control", "target": target, "find": "two", "replace": "2"},
    ]
    return Trial([*before, *operations], lambda driver: _equal(driver.texts(at), ["One 2"]), True)


@case("set_content_control_value", "docx")
def set_content_control_value(driver):
    """Every typed control of the file at once."""
    values, trackable = {}, True
    for row in driver.rows("controls"):
        typed = {
            "checkbox": row["value"] is not True,
            "date": "2031-04-05",
            "dropdown": [*row["choices"]][-1:],
        }
        if (value := typed.get(row["type"], [])) != []:
            values[path(row["at"])] = value[0] if isinstance(value, list) else value
            trackable &= row["state"] != "legacy"
    before = []
    if not values and (found := with_a_control(driver)):
        before, values = found[0], {found[1]: "Plain"}

    def check(driver):
        for at, value in list(values.items())[-1:]:
            row = driver.rows("controls", at.replace("$made", "cc:made"))[0]
            assert value in (row["value"], row["text"])

    operations = [
        {"op": "set_content_control_value", "target": at, "value": value} for at, value in values.items()
    ]
    return Trial([*before, *operations], check, trackable) if values else None


@case("wrap_paragraph_with_content_control", "docx")
def wrap(driver):
    found = body_words(driver)
    operation = {"op": "wrap_paragraph_with_content_control", "target": found and found[0], "tag": "made"}
    return found and Trial([operation], lambda driver: _equal(driver.texts("cc:made"), [found[3]]), True)


@case("unwrap_content_control", "docx")
def unwrap(driver):
    rows = [
        row for row in driver.rows("controls") if row["state"] != "legacy" and "repeating" not in row["type"]
    ]
    if not rows and (found := body_words(driver)):
        driver.apply(
            {"op": "wrap_paragraph_with_content_control", "target": found[0], "tag": "made"}, track=False
        )
        rows = driver.rows("controls", "cc:made")[:1]
    count, texts = len(driver.rows("controls")), driver.texts()

    def check(driver):
        assert (len(driver.rows("controls")), driver.texts()) == (count - 1, texts)

    return (
        Trial([{"op": "unwrap_content_control", "target": rows[len(rows) // 2]["at"]}], check, True)
        if rows
        else None
    )


@case("add_repeating_item", "docx", sample=order_form)
def add_repeating_item(driver):
    def items(driver):
        return [row["at"] for row in driver.rows("controls") if row["type"] == "repeating_item"]

    old = items(driver)
    operations = [{"op": "add_repeating_item", "target": at} for at in old[:1]]
    return (
        Trial(operations, lambda driver: _equal(len(items(driver)) > len(old), True), True) if old else None
    )


@case("add_bookmark", "docx")
def add_bookmark(driver):
    found = wordy(driver, address=r"p\d|header|footer|fn|box")
    operation = found and {"op": "add_bookmark", "target": found[0], "range": found[2], "name": "Made_here"}
    return found and Trial([operation], lambda driver: _equal(driver.texts("bm:Made_here"), [found[1]]), True)


@case("delete_bookmark", "docx")
def delete_bookmark(driver):
    def bookmarks(driver):
        return [row["at"] for row in driver.rows("anchors") if row["kind"] == "bookmark"]

    if not bookmarks(driver) and (trial := add_bookmark(driver)):
        driver.apply(*trial.operations)
    old = bookmarks(driver)
    at = next((at for at in old if old.count(at) == 1), None)
    return at and Trial(
        [{"op": "delete_bookmark", "target": at}], lambda d: _equal(len(bookmarks(d)), len(old) - 1)
    )


@case("add_note", "docx")
def add_note(driver):
    def check(driver):
        assert [path(row["paragraph"]) for row in driver.rows("notes") if row["text"] == " Zqx."] == [
            path(found[0])
        ]

    found = body_words(driver)
    return found and Trial([{"op": "add_note", "target": found[0], "text": "Zqx."}], check, True)


@case("delete_note", "docx")
def delete_note(driver):
    if not driver.rows("notes") and (trial := add_note(driver)):
        driver.apply(*trial.operations, track=False)
    old = driver.rows("notes")
    operations = [{"op": "delete_note", "target": row["at"]} for row in old[:1]]
    return (
        Trial(operations, lambda driver: _equal(len(driver.rows("notes")), len(old) - 1), True)
        if old
        else None
    )


def outside_tables(driver):
    return next((row["at"] for row in driver.rows() if re.match(r"p\d", row["at"]) and not row["cell"]), None)


@case("insert_break", "docx")
def insert_break(driver):
    at, count = outside_tables(driver), max(1, len(driver.rows("sections")))
    operations = [
        {"op": "insert_break", "target": at, "kind": kind, "before": True} for kind in ("page", "section")
    ]
    return at and Trial(operations, lambda driver: _equal(len(driver.rows("sections")), count + 1), True)


@case("format_section", "docx")
def format_section(driver):
    def check(driver):
        assert {
            (row["width"], row["margins"]["left"], row["columns"]) for row in driver.rows("sections")
        } == {(1122.53, 50, 2)}

    operation = {
        "op": "format_section",
        "paper": "A4",
        "orientation": "landscape",
        "margins": {"left": 50},
        "columns": 2,
    }
    return Trial([operation], check, True)


@case("set_header_footer", "docx")
def set_header_footer(driver):
    def check(driver):
        shown = [
            row["text"]
            for row in driver.rows("headers_footers")
            if row["at"].startswith("footer") and "default" in row["pages"]
        ]
        assert shown and all(text.strip() == "Draft 1" for text in shown)

    return Trial(
        [{"op": "set_header_footer", "kind": "footer", "text": "Draft ", "page_number": True}], check
    )


@case("insert_table_of_contents", "docx")
def insert_table_of_contents(driver):
    at, headings = outside_tables(driver), [row for row in driver.rows("outline") if row["level"] <= 3]

    def check(driver):
        texts = driver.texts()
        assert all(
            any(" ".join(row["text"].rstrip("…").split()) in text and text.endswith("\t?") for text in texts)
            for row in headings[:5]
        )
        assert any(row["code"].startswith("TOC") for row in driver.rows("fields"))

    operation = {"op": "insert_table_of_contents", "target": at, "before": True, "page_numbers": False}
    return at and Trial([operation], check, True)


@case("refresh_fields", "docx")
def refresh_fields(driver):
    """A new heading reaches the file's own table of contents, or one that is made for the purpose."""
    if not (at := outside_tables(driver)):
        return None
    if not any(re.match(r'TOC \\o "1-\d"( \\[hzu])*$', row["code"]) for row in driver.rows("fields")):
        driver.apply(
            {"op": "insert_table_of_contents", "target": at, "before": True, "page_numbers": False},
            track=False,
        )
    last = [row["at"] for row in driver.rows() if re.match(r"p\d", row["at"]) and not row["cell"]][-1]
    heading = {"op": "insert_paragraph_after", "target": last, "text": "Zqx", "style": "Heading 1"}
    # The grant keeps the table from following at once.
    patch = {"revision": driver.revision, "guard": {"require_preconditions": False}, "track": False}
    driver.file = Path(
        driver.document.apply(patch | {"operations": [heading]}, grant={"destination": [last]})["file"]
    )
    operations = [{"op": "refresh_fields", "page_numbers": False}]
    return Trial(
        operations, lambda driver: _equal(any(text.endswith("Zqx\t?") for text in driver.texts()), True), True
    )


def _equal(found, wanted):
    assert found == wanted
