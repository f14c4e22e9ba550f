from cases.text import path
from cases.word_structure import body_words
from support import build
from support.contract import Trial, case

ROWS = [["Animal", "Legs"], ["Zebra", "4"], ["Emu", "2"], ["Ant", "6"]]


def on_words(op, request, check, *, earlier=lambda at: [], trackable=True):
    """Registers a case that works at a paragraph of the body."""

    @case(op, "docx")
    def make(driver):
        if not (found := body_words(driver)):
            return None
        return Trial([*earlier(found[0]), {"op": op, **request(found[0])}], check, trackable)


def expect(read, wanted):
    def check(driver):
        assert read(driver) == wanted

    return check


def animals(driver):
    return [text for text in driver.texts() if text in ("Animal", "Zebra", "Emu", "Ant")]


def new_table(at):
    return [{"op": "add_table", "target": at, "rows": ROWS, "result": "made"}]


def new_box(at):
    return [{"op": "add_text_box", "target": at, "text": "Okapi", "result": "made"}]


def boxes(driver):
    return driver.xpath("//*[local-name()='wsp'][.//w:t='Okapi']")


def fills(driver):
    return [shape.find("{*}spPr/{*}solidFill/*").get("val") for shape in boxes(driver)]


on_words(
    "sort_table",
    lambda at: {"target": "$made", "by": [{"column": 2}]},
    expect(animals, ["Animal", "Emu", "Zebra", "Ant"]),
    earlier=new_table,
)
on_words(
    "move_table_row",
    lambda at: {"target": "$made/r4", "after": "$made/r1"},
    expect(animals, ["Animal", "Ant", "Zebra", "Emu"]),
    earlier=new_table,
)
on_words(
    "split_table",
    lambda at: {"target": "$made/r3", "repeat_header": True},
    expect(animals, ["Animal", "Zebra", "Animal", "Emu", "Ant"]),
    earlier=new_table,
    trackable=False,
)
on_words(
    "table_to_text",
    lambda at: {"target": "$made", "separator": ": "},
    expect(lambda driver: "Animal: Legs|Zebra: 4|Emu: 2|Ant: 6" in "|".join(driver.texts()), True),
    earlier=new_table,
    trackable=False,
)
on_words(
    "text_to_table",
    lambda at: {"target": "$made", "separator": ";", "header_row": True, "style": "Table Grid"},
    expect(animals, ["Animal", "Zebra"]),
    earlier=lambda at: [
        {"op": "insert_paragraph_after", "target": at, "text": "Animal; Legs\nZebra ;4", "result": "made"}
    ],
    trackable=False,
)
on_words("add_text_box", lambda at: {"target": at, "text": "Okapi", "x": "right"}, expect(fills, ["FFFFFF"]))
on_words(
    "add_shape",
    lambda at: {"target": at, "text": "Okapi", "preset": "ellipse", "fill": "112233"},
    expect(fills, ["112233"]),
)
on_words(
    "format_shape",
    lambda at: {"target": "$made", "fill": "445566", "width": 99},
    expect(fills, ["445566"]),
    earlier=new_box,
)
on_words(
    "delete_shape",
    lambda at: {"target": "$made"},
    expect(lambda driver: (boxes(driver), "Tapir" in driver.texts()), ([], True)),
    earlier=lambda at: [{"op": "add_text_box", "target": at, "text": "Tapir"}, *new_box(at)],
)
on_words(
    "define_list",
    lambda at: {"target": at, "levels": [{"marker": "Okapi 1"}] * 9},
    expect(
        lambda driver: sum(
            row["label"].startswith("Okapi") for row in driver.rows("numbering") if row["text"]
        ),
        1,
    ),
)


@case("set_watermark", "docx")
def set_watermark(driver):
    def check(driver):
        assert {
            row["watermark"] for row in driver.rows("headers_footers") if path(row["at"]).startswith("header")
        } - {""} == {"Zebra & <yak>"}

    return Trial([{"op": "set_watermark", "text": "Zebra & <yak>"}], check, True)


@case("set_theme", "docx", sample=build.sample_word)
def set_theme(driver):
    def check(driver):
        assert any(b'"1F4E7A"' in data for name, data in driver.members.items() if "theme" in name)

    return Trial([{"op": "set_theme", "colors": {"accent1": "1F4E7A"}, "heading_font": "Georgia"}], check)


on_words(
    "insert_caption",
    lambda at: {"target": "$made", "text": "Legs", "label": "Okapi"},
    expect(lambda driver: "Okapi 1: Legs|Animal" in "|".join(driver.texts()), True),
    earlier=new_table,
)
on_words(
    "link_references",
    lambda at: {"target": "$typed"},
    expect(
        lambda driver: (
            "Exhibit 1" in [row["result"] for row in driver.rows("fields") if row["code"].startswith("REF")]
        ),
        True,
    ),
    earlier=lambda at: [
        {"op": "insert_caption", "target": at, "label": "Exhibit"},
        {
            "op": "insert_paragraph_before",
            "target": at,
            "text": "See Exhibit 1.",
            "style": "Normal",
            "result": "typed",
        },
    ],
)
