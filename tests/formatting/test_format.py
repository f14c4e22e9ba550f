import pytest

from docpatch.text.content import ParagraphFormat, RunFormat
from support import build, oracle, validator
from support.build import ap, field, p, r
from support.driver import refused
from support.paragraphs import LEGAL, both_ways

LOOKS = {
    "bold": True, "italic": True, "underline": "double", "strike": True, "superscript": True, "small_caps": True,
    "size": 13.5, "font": "Georgia", "east_asian_font": "SimSun", "color": "accent2", "highlight": "yellow",
}  # fmt: skip
LAYOUT = {
    "alignment": "right", "left_indent": 48, "right_indent": 24, "first_line_indent": -24, "space_before": 6,
    "space_after": 3, "line_spacing": "14pt", "direction": "rtl",
}  # fmt: skip
KEEPS = {"keep_with_next": True, "keep_together": True, "page_break_before": True}
OTHER_LOOKS = {"subscript": False, "all_caps": False, "complex_font": "Amiri", "language": "fr-CA"}


def text(target, **fields):
    return {"op": "format_text", "target": target, **fields}


def paragraph(target, **fields):
    return {"op": "format_paragraph", "target": target, **fields}


def test_the_view_prints_what_was_sent_and_clear_takes_it_away(load):
    driver = load(build.sample_word())
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "Fees 费用"})
    driver.apply(text("p2", clear=["language"]))
    before = driver.rows("format", "p2")
    driver.apply(
        text("p2", **LOOKS, **OTHER_LOOKS, character_style="Emphasis"), paragraph("p2", **LAYOUT, **KEEPS)
    )
    assert driver.rows("format", "p2")[0]["format"]["direct"] == LOOKS | LAYOUT | KEEPS
    driver.apply(
        text("p2", clear=list(RunFormat.__struct_fields__)),
        paragraph("p2", clear=list(ParagraphFormat.__struct_fields__)),
    )
    assert (driver.rows("format", "p2"), driver.xpath("//w:p[2]//w:rPr[not(w:b|w:i)]")) == (before, [])


@pytest.mark.node
@pytest.mark.parametrize(("sample", "target"), [(build.sample_word, "p2"), (build.sample_deck, "s1/sh3")])
def test_every_field_is_written_as_the_schema_wants(load, sample, target):
    driver = load(sample())
    driver.apply(text(target, **LOOKS, **OTHER_LOOKS), paragraph(target, **LAYOUT))
    assert validator.new_errors(driver.path, driver.file) == []


@pytest.mark.parametrize("underline", [True, "double", "dotted", "dashed", "wavy"])
@pytest.mark.parametrize("alignment", ["left", "justify"])
def test_new_text_takes_the_same_fields(load, underline, alignment):
    looks = {**LOOKS, **OTHER_LOOKS, "underline": underline, "color": "112233", "character_style": "Emphasis"}
    layout = {**LAYOUT, **KEEPS, "alignment": alignment, "direction": "ltr"}
    driver = load(build.word(p("One"), p("Two")))
    new = [{"runs": [{"text": "New", **looks}], **layout}]
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": new}, track=LEGAL)
    direct = driver.rows("format", "p2")[0]["format"]["direct"]
    assert (direct["underline"], direct["alignment"]) == (underline, alignment)
    driver.apply(text("p2", underline=underline, bold=False), track=LEGAL)
    assert driver.xpath("//w:rPrChange|//w:pPrChange") == []


@pytest.mark.parametrize("alignment", ["left", "center", "right", "justify", "distribute"])
@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_left_and_right_are_sides_of_the_page(load, alignment, direction):
    driver = load(build.word(p("One")))
    fields = {"alignment": alignment, "direction": direction}
    driver.apply(
        paragraph("p1", **fields), {"op": "insert_paragraph_after", "target": "p1", "text": [fields]}
    )
    stored = {"justify": "both"} | ({"left": "right", "right": "left"} if direction == "rtl" else {})
    assert driver.xpath("//w:jc/@w:val") == [stored.get(alignment, alignment)] * 2


def test_only_the_found_text_changes_and_the_view_names_it(load):
    source = build.word(p("Pay in 30 ", r("days or 30 days", "i")))
    operation = {"op": "format_text", "find": "30 days", "expect_count": "all", "bold": True}
    driver = both_ways(load, source, operation)
    assert oracle.styled(driver.xpath("//w:p")[0]) == "Pay in **30 *****days**** or ****30 days***"
    driver = both_ways(load, build.word(p("Pay in 30 days")), text("p1", range=[7, 9], underline="wavy"))
    assert driver.rows("format")[0]["runs"] == [{"range": [7, 9], "text": "30", "underline": "wavy"}]


def test_a_font_reaches_every_script_and_outranks_the_theme_but_spares_symbols(load):
    themed = '<w:rFonts w:eastAsiaTheme="minorEastAsia" w:hint="eastAsia"/>'
    driver = load(build.word(p(r("合同", themed), r("\uf0fc", '<w:rFonts w:ascii="Wingdings"/>'))))
    driver.apply(text("p1", font="SimHei", bold=True))
    first, symbol = (
        {name.rpartition("}")[2]: v for name, v in own.items()} for own in driver.xpath("//w:rFonts")
    )
    assert first == {"hint": "eastAsia", **dict.fromkeys(("ascii", "hAnsi", "eastAsia", "cs"), "SimHei")}
    assert (symbol, len(driver.xpath("//w:bCs"))) == ({"ascii": "Wingdings"}, 2)


def test_a_fields_code_is_formatted_with_its_result(load):
    driver = both_ways(load, build.word(p("Page ", field("PAGE", "1"))), text("p1", italic=True))
    assert driver.xpath("//w:r[not(w:rPr/w:i)]") == []


def test_an_inherited_indent_in_characters_gives_way(load):
    styles = build.STYLES.replace('"Quote"/>', '"Quote"/><w:pPr><w:ind w:firstLineChars="200"/></w:pPr>')
    driver = load(build.word(p("One", style="Quote"), styles=styles))
    driver.apply(paragraph("p1", first_line_indent=0))
    assert driver.xpath("//w:ind/@w:firstLineChars") == ["0"]


def test_a_style_is_found_by_name_and_a_built_in_one_is_added(load):
    source = build.word(p("One"), p("Two"))
    driver = both_ways(load, source, paragraph("p1", style="Heading 2"), paragraph("p2", style="Heading 3"))
    assert driver.xpath("//w:pStyle/@w:val") == ["Titre2", "Heading3"]
    assert driver.texts("h:Two") == ["Two"]


def test_slide_text_is_formatted_and_cleared(load):
    driver = load(build.deck(ap("One two")))
    driver.apply(
        text("s1/sh3", find="two", subscript=True, all_caps=True, color="FF0000"),
        paragraph("s1/sh3", level=2),
    )
    assert driver.xpath("//a:r[a:t='two']/a:rPr/@*|//a:pPr/@lvl", "ppt/slides/slide1.xml") == [
        "2",
        "-25000",
        "all",
    ]
    driver.apply(text("s1/sh3", clear=["subscript", "all_caps", "color"]))
    assert driver.xpath("//a:rPr/@*|//a:rPr/*", "ppt/slides/slide1.xml") == []


@pytest.mark.parametrize(
    ("sample", "operation", "words"),
    [
        (build.sample_word, text("p2"), "at least one"),
        (build.sample_word, text("p2", bold=True, clear=["bold"]), "both set and cleared"),
        (build.sample_word, text("p2", superscript=True, subscript=True), "cannot be both"),
        (build.sample_word, text("p2", highlight="mauve"), "no highlight"),
        (build.sample_word, paragraph("p2", style="Headng 1"), "Heading 1"),
        (build.sample_word, paragraph("p2", level=1), "in a list"),
        (build.sample_deck, paragraph("s1/sh3", keep_with_next=True), "only Word"),
        (build.sample_deck, paragraph("s1/sh3", left_indent=-5), "out of range"),
        (build.sample_word, {"op": "define_style", "name": "Normal", "based_on": "Heading 1"}, "based on it"),
        (build.sample_word, {"op": "define_style", "name": "Strong", "alignment": "left"}, "character style"),
        (build.sample_word, {"op": "set_properties", "title": "A", "clear": ["title"]}, "both"),
    ],
)
def test_contradictions_are_refused(load, sample, operation, words):
    with refused("INVALID_REQUEST", words):
        load(sample()).apply(operation)


def test_a_style_is_defined_applied_changed_and_cleared(load):
    driver = load(build.sample_word())
    fields = {**LOOKS, **OTHER_LOOKS, **LAYOUT, **KEEPS}
    defining = {"op": "define_style", "name": "Clause 条款"}
    driver.apply(
        defining | fields | {"type": "paragraph", "based_on": "Quote", "next": "Normal", "heading_level": 2},
        {"op": "define_style", "name": "Term", "type": "character", "bold": True},
        paragraph("p2", style="Clause 条款"),
    )
    row = driver.rows("styles", "p2")[0]
    assert (row["heading_level"], row["format"]["size"], row["format"]["highlight"]) == (2, 13.5, "FFFF00")
    pairs = [("dotted", "left"), ("dashed", "center"), (True, "justify"), ("wavy", "distribute")]
    for underline, alignment in pairs:
        driver.apply(defining | {"underline": underline, "alignment": alignment, "direction": "ltr"})
    driver.apply(defining | {"clear": list(fields)}, track=LEGAL)
    assert driver.rows("styles", "p2")[0]["format"] in ("", None)
    driver.apply({"op": "reject_revisions"})
    assert driver.rows("styles", "p2")[0]["format"]["underline"] == "wavy"


def test_fonts_are_replaced_everywhere_or_in_the_text_that_shows_them(load):
    replacing = {"op": "replace_fonts", "find": "cambria", "replace": "Georgia"}
    everywhere = load(build.sample_word())
    everywhere.apply(text("p2", find="binding", bold=False), replacing)
    assert b'typeface="Cambria"' not in everywhere.members["word/theme/theme1.xml"]
    targeted = both_ways(load, build.sample_word(), replacing | {"target": "p2"})
    fonts = [row["format"].get("direct", {}).get("font") for row in targeted.rows("format", "p1..p3")]
    assert fonts == [None, "Georgia", None]
    deck = load(build.sample_deck())
    deck.apply({**replacing, "find": "Calibri", "target": "s1/title"})
    assert deck.xpath("//a:r[a:rPr/a:latin/@typeface='Georgia']/a:t/text()", "ppt/slides/slide1.xml") == [
        "Results this quarter"
    ]
    with refused("TARGET_NOT_FOUND", "Calibri"):
        deck.apply({**replacing, "find": "Calibry"})


def test_properties_are_set_shown_and_removed(load):
    names = ["title", "subject", "author", "keywords", "description", "category", "status", "language"]
    names += ["last_modified_by", "company", "manager"]
    binding = (
        '<w:dataBinding w:prefixMappings="xmlns:d=\'http://purl.org/dc/elements/1.1/\'" w:xpath="//d:title" '
        'w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>'
    )
    driver = load(build.word(p(build.control("title", r("Old"), binding))))
    custom = {"Matter": "<14>", "Signed": True, "Rate": 1.5}
    driver.apply({"op": "set_properties", **{name: f"New {name}" for name in names}, "custom": custom})
    assert (driver.texts(), len(driver.xml("docProps/core.xml"))) == (["New title"], 9)
    driver.apply(
        {"op": "set_properties", "clear": names, "remove_custom": ["rate"], "custom": {"matter": "x"}}
    )
    assert not any(b"New " in data for data in driver.members.values())
    assert list(driver.xml("docProps/custom.xml").itertext()) == ["x", "true"]
