import itertools
import re

from support.contract import Trial, case


def wordy(driver, pattern=r"[^\W\d]{3,} [^\W\d]{2,}", address=r""):
    """A paragraph with some ordinary words, and the first of them; from the middle of the document."""
    return driver.once(("wordy", pattern, address), lambda: _wordy(driver, pattern, address))


def _wordy(driver, pattern, address):
    hits = driver.document.search(
        pattern, regex=True, fields=["match", "range", "paragraph"], max_chars=262_144
    )
    rows = [row for row in hits["rows"] if len(row) == 4 and re.search(r"(^|/)p\d+#", row[0])]
    rows = [
        row for row in rows if re.match(address, row[0]) and not re.match("layout|master|comment", row[0])
    ]
    for at, match, range_, text in rows[len(rows) // 2 :] + rows[: len(rows) // 2]:
        if not is_computed(driver, at, range_) and not has_twin(driver, at):
            return at, match, range_, text
    return None


def is_computed(driver, at, range_):
    """Whether the words are a field's result or a control's choice, which no text edit may touch."""
    from docpatch import DocpatchError

    operation = {"op": "replace_text_range", "target": at, "range": range_, "text": "x"}
    try:
        driver.document.apply({"revision": driver.revision, "operations": [operation]}, dry_run=True)
    except DocpatchError as error:
        return "field" in error.details or "set_content_control_value" in error.message
    return False


def has_twin(driver, at):
    """Whether its shape's id repeats, so that a case could not read it back without the check."""
    from docpatch import DocpatchError

    try:
        driver.texts(path(at))
    except DocpatchError as error:
        return error.code == "AMBIGUOUS_TARGET"
    return False


def path(address):
    return address.partition("#")[0]


def reads(at, text):
    def check(driver):
        assert driver.texts(path(at)) == [text]

    return check


@case("replace_text")
def replace_text(driver):
    if not (found := wordy(driver)):
        return None
    at, match, _, text = found
    operation = {"op": "replace_text", "target": at, "find": match, "replace": "Zebra & <yak>", "exact": True}
    return Trial(
        [operation | {"expect_count": text.count(match)}],
        reads(at, text.replace(match, "Zebra & <yak>")),
        True,
    )


@case("replace_text_range")
def replace_text_range(driver):
    if not (found := wordy(driver)):
        return None
    at, _, (start, end), text = found
    units = text.encode("utf-16-le")
    wanted = units[: 2 * start].decode("utf-16-le") + "新しい\tword" + units[2 * end :].decode("utf-16-le")
    operation = {"op": "replace_text_range", "target": at, "range": [start, end], "text": "新しい\tword"}
    return Trial([operation], reads(at, wanted), True)


@case("replace_paragraph_text")
def replace_paragraph_text(driver):
    if not (found := wordy(driver)):
        return None
    at, match, _, text = found
    wanted = text.replace(match, "Quite other words", 1)
    return Trial([{"op": "replace_paragraph_text", "target": at, "text": wanted}], reads(at, wanted), True)


@case("replace_shape_text", "pptx")
def replace_shape_text(driver):
    paths = [
        path(row["at"]) for row in driver.rows("shapes")
    ]  # A repeated id needs its check, which the edit changes.
    named = (row["at"] for row in driver.rows() if row["role"] in ("body", "title"))
    at = next((own for own in named if paths.count(path(own)) == 1), None)
    operation = {"op": "replace_shape_text", "target": at, "text": ["One", {"text": "Two", "level": 1}]}
    return at and Trial([operation], reads(at, "One\nTwo"))


def insertion(op, offset):
    def make(driver):
        if not (found := wordy(driver, address=r"p\d|s\d+/sh")):
            return None
        prefix, number = re.fullmatch(r"(.*p)(\d+)", path(found[0])).groups()

        def check(driver):
            """Paragraphs whose deletion is tracked may stand between, and a new heading's contents entry above."""
            above = driver.texts(f"p1..p{number}") if prefix == "p" else []
            start = int(number) + offset + sum("A new one.\t" in text for text in above)
            texts = (driver.texts(f"{prefix}{n}")[0] for n in itertools.count(start))
            assert next(filter(None, texts)) == "A new one."

        return Trial([{"op": op, "target": found[0], "text": "A new one."}], check, True)

    return make


case("insert_paragraph_after")(insertion("insert_paragraph_after", 1))
case("insert_paragraph_before")(insertion("insert_paragraph_before", 0))
