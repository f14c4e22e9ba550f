import re

from lxml import etree

from cases.paragraphs import around, chosen
from cases.text import path, reads
from support import oracle
from support.contract import Trial, case

URL = "https://example.com/a?b=1&c=2"


def is_word(driver):
    return driver.path.suffix.startswith(".do")


def paragraphs_reading(driver, text):
    """The markup of the paragraphs with that text, from any part."""
    parts = [
        data
        for name, data in driver.members.items()
        if re.search(r"^(word|ppt/slides|ppt/diagrams)/[^/]+\.xml$", name)
    ]
    return [p for data in parts for p in oracle.paragraphs(etree.fromstring(data)) if reads_as(p, text)]


def reads_as(paragraph, text):
    """The oracle gives a symbol font's codes, and a view the signs that they draw."""
    stored = oracle.characters(paragraph)
    return len(stored) == len(text) and all(
        own == shown or "\uf000" <= own <= "\uf0ff" or "'Symbol'" in str(look)
        for (own, look), shown in zip(stored, text, strict=True)
    )


@case("format_text")
def format_text(driver):
    if not (found := chosen(driver)):
        return None
    at, match, range_, text, _ = found
    operation = {
        "op": "format_text",
        "target": at,
        "range": range_,
        "size": 37,
        "font": "Zebra",
        "bold": True,
    }

    def check(driver):
        def restyled(paragraph):
            return "".join(
                character for character, look in oracle.characters(paragraph) if "Zebra" in str(look)
            )

        assert match in map(restyled, paragraphs_reading(driver, text))

    return Trial([operation], check, True)


@case("format_paragraph")
def format_paragraph(driver):
    if not (found := chosen(driver)):
        return None
    at, _, _, text, _ = found
    operation = {"op": "format_paragraph", "target": at, "alignment": "distribute", "space_before": 37}

    def check(driver):
        own = [str(oracle.shape_of(paragraph[0])) for paragraph in paragraphs_reading(driver, text)]
        assert any(re.search("'dist", shape) and re.search("'(740|3700)'", shape) for shape in own)

    return Trial([operation | {"left_indent": "1cm", "line_spacing": 1.5}], check, True)


@case("set_list")
def set_list(driver):
    if not (found := chosen(driver)):
        return None
    at, _, _, text, _ = found

    def check(driver):
        if is_word(driver):
            assert [row["label"] for row in driver.rows("numbering", path(at))] == ["(XIV)"]
        else:
            bullets = [b.attrib for p in paragraphs_reading(driver, text) for b in p.iter("{*}buAutoNum")]
            assert {"type": "romanUcParenBoth", "startAt": "14"} in bullets

    return Trial([{"op": "set_list", "target": at, "marker": "(I)", "start": 14}], check, True)


@case("set_hyperlink")
def set_hyperlink(driver):
    if not (found := chosen(driver)):
        return None
    at, match, range_, *_ = found

    def check(driver):
        assert [match in row["text"] for row in driver.rows("hyperlinks") if row["url"] == URL] == [True]

    return Trial([{"op": "set_hyperlink", "target": at, "range": range_, "url": URL}], check, True)


@case("remove_hyperlink")
def remove_hyperlink(driver):
    linked = [
        row["at"] for row in driver.rows("hyperlinks") if row["text"] and re.search(r"p\d+#", row["at"])
    ]
    operations = []
    if linked:
        at = linked[len(linked) // 2]
    elif found := chosen(driver):
        at = found[0]
        operations.append(
            {"op": "set_hyperlink", "target": at, "range": found[2], "url": URL, "tooltip": "Go"}
        )
        operations.append({"op": "format_paragraph", "target": at, "space_before": 37})
    else:
        return None
    before = driver.texts(at)

    def check(driver):
        left = [row for row in driver.rows("hyperlinks", at) if row["text"]]
        assert (driver.texts(at), left) == (before, [])

    return Trial([*operations, {"op": "remove_hyperlink", "target": at}], check, True)


@case("insert_field")
def insert_field(driver):
    if not (found := chosen(driver)):
        return None
    at, _, range_, text, _ = found
    operation = {"op": "insert_field", "target": at, "range": range_, "kind": "date"}

    def check(driver):
        before, after = around(text, range_)
        assert re.fullmatch(
            rf"{re.escape(before)}\d+ \w+ \d{{4}}{re.escape(after)}", driver.texts(path(at))[0]
        )

    return Trial([operation | {"date_format": "day_first"}], check, True)


def with_field(driver):
    """The address of a paragraph of the file's own that has a field."""
    from docpatch import DocpatchError

    rows = [row["at"] for row in driver.rows() if re.search(r"\d", row["text"])]
    for at in rows[:: len(rows) // 12 + 1]:
        patch = {"revision": driver.revision, "operations": [{"op": "remove_field", "target": at}]}
        try:
            driver.document.apply(patch, dry_run=True)
        except DocpatchError as error:
            if error.code == "TARGET_NOT_FOUND":
                continue
        return at
    return None


@case("remove_field")
def remove_field(driver):
    def count(driver):
        return sum(
            len(re.findall(rb'<a:fld |<w:fldSimple |"begin"', data)) for data in driver.members.values()
        )

    before = count(driver)
    if before and (at := with_field(driver)):

        def check(driver):
            assert count(driver) < before

        return Trial([{"op": "remove_field", "target": at, "keep_text": before % 2 == 0}], check, True)
    if not (found := chosen(driver)):
        return None
    at, _, range_, text, _ = found
    inserting = {"op": "insert_field", "target": at, "range": range_, "kind": "date", "date_format": "long"}
    removing = {"op": "remove_field", "target": at, "find": ", 20"}
    return (
        None
        if ", 20" in text
        else Trial([inserting, removing], reads(at, "".join(around(text, range_))), True)
    )


@case("replace_fonts")
def replace_fonts(driver):
    def named(driver):
        members = driver.members
        # Some decks hold a theme that nothing leads to, and it is left alone.
        links = b"".join(data for name, data in members.items() if name.endswith(".rels"))
        found = {name: re.search(r"(styles|theme\d+)\.xml$", name) for name in members}
        markup = b"".join(members[name] for name, end in found.items() if end and end[0].encode() in links)
        return re.findall(rb'(?:w:ascii|<a:latin typeface)="([^"+&]+)"', markup)

    if not (fonts := named(driver)):
        return None

    def check(driver):
        assert (fonts[0] in named(driver), b"Zebra" in named(driver)) == (False, True)

    return Trial([{"op": "replace_fonts", "find": fonts[0].decode(), "replace": "Zebra"}], check)


@case("set_properties")
def set_properties(driver):
    operation = {"op": "set_properties", "title": "A & <B>", "company": "Acme", "custom": {"Matter": 14}}

    def check(driver):
        roots = [
            etree.fromstring(data)
            for name, data in driver.members.items()
            if re.match("docProps.*xml$", name)
        ]
        found = {(oracle.name(element), element.text) for root in roots for element in root.iter()}
        assert found >= {("title", "A & <B>"), ("Company", "Acme"), ("i4", "14")}

    return Trial([operation], check, True)


@case("define_style", "docx")
def define_style(driver):
    operations = [
        {"op": "define_style", "name": "Heading 7", "size": 37},
        {"op": "define_style", "name": "Zebra clause", "based_on": "Heading 7", "alignment": "center"},
    ]

    def check(driver):
        rows = {row["name"]: row for row in driver.rows("styles")}
        assert (rows["Zebra clause"]["based_on"], rows["Zebra clause"]["format"]) == (
            "Heading 7",
            {"alignment": "center"},
        )
        assert rows["Heading 7"]["format"]["size"] == 37

    return Trial(operations, check)
