"""Formatting that offices ask for by name: Chinese measures, borders, tabs, styles and page designs."""

import pytest

from support import build, validator
from support.build import p, r
from support.driver import refused

SECTION = '<w:pgSz w:w="11906" w:h="16838"/>'
SECTION += '<w:pgMar w:top="2098" w:right="1474" w:bottom="1984" w:left="1587"/>'


def direct(driver, at="p1"):
    return driver.rows("format", at)[0]["format"].get("direct", {})


def text(**fields):
    return {"op": "format_text", "target": "p1", **fields}


def paragraph(**fields):
    return {"op": "format_paragraph", "target": "p1", **fields}


def test_chinese_measures_are_stored_as_counts_and_read_back(load):
    driver = load(build.word(p("正文")))
    wanted = {"first_line_indent": "2ch", "right_indent": "1ch", "space_before": "0.5lines"}
    driver.apply(text(size="三号", emphasis=True), paragraph(**wanted, snap_to_grid=False))
    assert direct(driver) == wanted | {"size": 16, "emphasis": True}
    assert driver.xpath("//w:ind/@w:firstLineChars | //w:ind/@w:firstLine") == ["200", "640"]
    driver.apply(paragraph(first_line_indent="-2字符", space_before=6, left_indent="1cm"))
    assert [direct(driver)[name] for name in ("first_line_indent", "space_before")] == ["-2ch", 6]


@pytest.mark.parametrize(
    "operation",
    [
        paragraph(line_spacing=28),
        paragraph(first_line_indent=2),
        paragraph(space_after=1440),
        {"op": "format_section", "margins": {"top": 2.5}},
        paragraph(line_spacing="28lines"),
        paragraph(line_spacing="1.5pt"),
        paragraph(space_before="28lines"),
        paragraph(left_indent=0.5),
        paragraph(left_indent=720),
        paragraph(tab_stops=[{"position": 6.5}]),
        text(letter_scale=1),
        {"op": "format_section", "grid": {"lines": 200}},
    ],
)
def test_a_value_in_the_wrong_unit_is_refused(load, operation):
    with refused("INVALID_REQUEST"):
        load(build.word(p("Text"), section=SECTION)).apply(operation)


RARE_TEXT = {
    "underline_color": "FF0000",
    "emphasis": "comma",
    "hidden": True,
    "letter_scale": 80,
    "raised": 3,
}
RARE_PARAGRAPH = {"least_line_spacing": "18pt", "outline_level": 2, "shading": "EEEEEE"}
STOPS = [
    {"position": 100, "leader": "hyphen"},
    {"position": 200, "alignment": "center", "leader": "line"},
    {"position": 300, "alignment": "decimal"},
    {"position": 400, "alignment": "right", "leader": "dot"},
]
RULES = [
    {"sides": side, "style": style, "color": "112233", "width": 2, "space": 3}
    for side, style in (
        ("all", "solid"),
        ("top", "none"),
        ("left", "dash"),
        ("bottom", "double"),
        ("right", "dot"),
    )
]
EFFECTS = {"outline": "000000", "glow": "FFCC00", "shadow": "tx1", "gradient": ["FF0000", "0000FF"]}
EVERYTHING = [
    text(**RARE_TEXT, underline="thick", text_border={"style": "dot"}, effects=EFFECTS),
    paragraph(**RARE_PARAGRAPH, tab_stops=STOPS, borders=RULES, widow_control=False),
]


@pytest.mark.parametrize("track", [False, True])
def test_rare_formatting_is_set_and_read_back(load, track):
    driver = load(build.word(p("Text")))
    driver.apply(*EVERYTHING, track=track)
    shown = {
        "underline": "thick",
        "tab_stops": STOPS,
        "borders": [{k: v for k, v in own.items() if k != "space"} for own in RULES[2:]],
    }
    assert direct(driver) == RARE_TEXT | RARE_PARAGRAPH | shown
    assert (
        len(
            driver.xpath(
                "//w:bdr | //w14:glow | //w14:shadow | //w14:textOutline | //w14:gs | //w:widowControl"
            )
        )
        == 7
    )
    assert len(driver.xpath("//w:rPrChange | //w:pPrChange")) == 2 * track


@pytest.mark.node
def test_rare_formatting_is_valid(load):
    driver = load(build.sample_word())
    driver.apply(*EVERYTHING, {"op": "format_section", **PAGES})
    assert validator.new_errors(driver.path, driver.file) == []


def test_clear_takes_named_fields_or_all(load):
    driver = load(build.word(p("Text")))
    driver.apply(*EVERYTHING, text(bold=True), paragraph(alignment="right"))
    driver.apply(text(clear=["all"], italic=True), paragraph(clear=["all"]))
    assert direct(driver) == {"italic": True, "hidden": True, "outline_level": 2}
    of_text = [*RARE_TEXT, "text_border", "effects"]
    of_paragraph = [*RARE_PARAGRAPH, "tab_stops", "borders", "widow_control", "snap_to_grid"]
    driver.apply(text(clear=["italic", *of_text]), paragraph(clear=of_paragraph))
    assert driver.xpath("//w:r/w:rPr | //w:pPr/*[not(self::w:rPr)]") == []


def test_clear_all_on_a_slide(load):
    driver = load(build.deck(build.ap(("Bold", 'b="1"'))))
    driver.apply({"op": "format_text", "target": "s1/sh3", "clear": ["all"], "size": "小四"})
    assert [dict(own.attrib) for own in driver.xpath("//a:r[a:t='Bold']/a:rPr", "ppt/slides/slide1.xml")] == [
        {"sz": "1200"}
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [("underline", "thick"), ("underline", "dot_dash"), ("underline", "words"), ("emphasis", "circle")],
)
def test_other_marks(load, field, value):
    driver = load(build.word(p("Text")))
    driver.apply(text(**{field: value}))
    assert direct(driver) == {field: value}
    run = {"text": "New"} | ({field: value} if field == "underline" else {})
    new = {"op": "insert_paragraph_after", "target": "p1", "style": "Marked", "text": [{"runs": [run]}]}
    driver.apply({"op": "define_style", "name": "Marked", field: value}, new)
    assert {field: value} in driver.rows("format", "p2")[0]["format"].values()


def test_width_of_characters(load):
    driver = load(build.word(p("A1, 中")))
    driver.apply(text(case="full_width"))
    assert driver.texts() == ["Ａ１，　中"]
    driver.apply(text(case="half_width"))
    assert driver.texts() == ["A1, 中"]


def test_tab_stops_replace_those_of_the_style(load):
    driver = load(build.word(p("Text")))
    driver.apply(paragraph(style="Header", tab_stops=[{"position": 50, "alignment": "left"}]))
    assert direct(driver) == {"tab_stops": [{"position": 50}]}


def test_a_style_takes_the_rare_fields_and_a_new_name(load):
    driver = load(build.word(p("Text")))
    style = {"op": "define_style", "name": "Boxed"}
    rare = {
        name: value
        for own in EVERYTHING
        for name, value in own.items()
        if name not in ("op", "target", "outline_level")
    }
    driver.apply(style | rare | {"size": "小二", "snap_to_grid": False}, paragraph(style="Boxed"))
    driver.apply(style | {"new_name": "Framed"})
    assert driver.rows("format")[0]["format"]["Framed"]["size"] == 18
    driver.apply(style | {"name": "Framed", "clear": ["all", *rare, "snap_to_grid"]})
    assert "Framed" not in driver.rows("format")[0]["format"]
    with refused("INVALID_REQUEST", "keep their names"):
        driver.apply(
            paragraph(style="Heading 1"), {"op": "define_style", "name": "Heading 1", "new_name": "Top"}
        )


def test_copied_formatting_leaves_a_bold_term_bold(load):
    source = p(r("Model", '<w:sz w:val="30"/>'), properties='<w:jc w:val="center"/>')
    driver = load(build.word(source, p(r("A long text with a ", "i"), r("term", "<w:b/><w:i/>"))))
    driver.apply({"op": "copy_format", "target": "p2", "source": "p1", "only": ["text"]})
    assert direct(driver, "p2") == {"size": 15}
    assert driver.xpath("//w:r[w:rPr/w:b][w:rPr/w:sz][not(w:rPr/w:i)]/w:t/text()") == ["term"]
    driver.apply({"op": "copy_format", "target": "p2", "source": "p1", "only": ["paragraph"]})
    assert direct(driver, "p2")["alignment"] == "center"


PAGES = {
    "grid": {"lines": 22, "characters": 28},
    "line_numbers": {"every": 5, "start": 3, "restart": "page"},
    "page_borders": {"sides": "all"},
    "vertical_alignment": "justify",
    "mirror_margins": True,
    "page_color": "FFF2CC",
    "book_fold": True,
    "hyphenation": True,
    "column_widths": ["4cm", "8cm"],
    "column_line": True,
    "footnotes": {"format": "decimalEnclosedCircle", "restart": "page", "position": "below_text", "start": 1},
    "endnotes": {"format": "chicago", "restart": "section", "position": "section_end"},
    "page_number_format": "numberInDash",
}


def test_page_design_is_set_read_back_and_cleared(load):
    driver = load(build.word(p("Text"), section=SECTION))
    driver.apply({"op": "format_section", **PAGES})
    more = dict(list(driver.rows("sections")[0].items())[11:])
    assert more == {
        name: PAGES[name] for name in ("grid", "vertical_alignment", "mirror_margins", "page_color")
    } | {
        "line_numbers": {"every": 5},
        "page_borders": [{"sides": side, "width": 1} for side in ("top", "left", "bottom", "right")],
    }
    assert driver.xpath("//w:docGrid/@w:linePitch | //w:col/@w:w") == ["2268", "4535", "579"]
    assert (
        len(driver.xpath("w:bookFoldPrinting | w:autoHyphenation | w:endnotePr/w:pos", "word/settings.xml"))
        == 3
    )
    cleared = ["grid", "line_numbers", "page_borders", "footnotes", "endnotes", "page_color"]
    driver.apply(
        {"op": "format_section", "clear": cleared, "mirror_margins": False, "vertical_alignment": "top"}
    )
    assert not driver.rows("sections")[0].keys() & more.keys()


@pytest.mark.parametrize(
    ("format_", "restart", "vertical"),
    [("decimal", "never", "center"), ("lowerRoman", "section", "bottom")]
    + [(own, "never", "top") for own in ("upperRoman", "lowerLetter", "upperLetter", "chineseCounting")],
)
def test_number_formats_of_notes_and_pages(load, format_, restart, vertical):
    driver = load(build.word(p("Text"), section=SECTION))
    notes = {
        "footnotes": {"format": format_, "restart": restart, "position": "page_bottom"},
        "endnotes": {"position": "document_end"},
    }
    pages = {
        "page_number_format": format_,
        "vertical_alignment": vertical,
        "line_numbers": {"restart": restart},
    }
    driver.apply({"op": "format_section", **notes, **pages})
    assert driver.xpath("//w:numFmt/@w:val | //w:pgNumType/@w:fmt | //w:vAlign/@w:val") == [
        format_,
        format_,
        vertical,
    ]


def test_page_number_in_a_label(load):
    driver = load(build.word(p("Text"), section=SECTION))
    driver.apply({"op": "set_header_footer", "kind": "footer", "page_number": "Page 1 of N"})
    assert [row["code"] for row in driver.rows("fields")] == ["PAGE", "NUMPAGES"]
    driver.apply({"op": "set_header_footer", "kind": "footer", "page_number": "— 1 —"})
    assert (driver.texts("footer1"), len(driver.rows("fields"))) == (["— 1 —"], 1)


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize(
    "last",
    [p(properties=f"<w:sectPr>{SECTION}</w:sectPr>"), p("Two", properties=f"<w:sectPr>{SECTION}</w:sectPr>")],
)
def test_deleting_a_section_break_keeps_the_paragraphs(load, track, last):
    driver = load(build.word(p("One"), last, p("Three"), section=SECTION))
    before = list(filter(None, driver.texts()))
    driver.apply({"op": "delete_break", "target": "sec1", "kind": "section"}, track=track)
    if track:
        driver.apply({"op": "accept_revisions"})
    assert (driver.texts(), len(driver.rows("sections"))) == (before, 1)


def test_deleting_a_column_break_takes_its_empty_paragraph(load):
    driver = load(build.word(p("One"), p('<w:r><w:br w:type="column"/></w:r>'), p("Two")))
    driver.apply({"op": "delete_break", "target": "p2", "kind": "column"})
    assert driver.texts() == ["One", "Two"]


@pytest.mark.parametrize("track", [False, True])
def test_a_grid_holds_through_later_operations(load, track):
    driver = load(build.word(p("一"), p("二")))
    wanted = {"lines": 22, "characters": 28}
    driver.apply(
        {"op": "format_section", "grid": wanted},
        {"op": "insert_break", "target": "p1", "kind": "section"},
        {"op": "define_style", "name": "Normal", "size": "三号"},
        {"op": "format_section", "margins": {"left": "45mm", "top": "50mm"}},
        track=track,
    )
    assert str(driver.rows("sections")).count(str(wanted)) == 2


def test_a_grid_that_the_patch_clears_stays_away(load):
    driver = load(build.word(p("一")))
    driver.apply({"op": "format_section", "grid": {"lines": 22}}, {"op": "format_section", "clear": ["grid"]})
    assert not driver.xpath("//w:docGrid")


def test_spacing_and_lengths_may_be_spelled_as_offices_do(load):
    spellings = {"1.5lines": 1.5, "150%": 1.5, "2倍": 2, "28磅": "28pt"}
    driver = load(build.word(*map(p, spellings)))
    driver.apply(
        *(
            paragraph(line_spacing=own, left_indent="2.54厘米") | {"target": f"p{n}"}
            for n, own in enumerate(spellings, 1)
        )
    )
    found = [row["format"]["direct"] for row in driver.rows("format")]
    assert found == [{"left_indent": 96, "line_spacing": own} for own in spellings.values()]


@pytest.mark.parametrize(
    "operation", [paragraph(style="Heading 1"), {"op": "define_style", "name": "Normal", "size": 16}]
)
def test_a_style_that_direct_formatting_hides_is_reported(load, operation):
    size = '<w:sz w:val="21"/>'
    normal = '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:name w:val="Normal"/></w:style>'
    for runs, is_hidden in (([r("All", size)], True), ([r("Some", size), "words"], False)):
        warnings = load(build.word(p(*runs), styles=normal)).apply(operation).get("warnings", [])
        assert any('"clear":["size"]' in warning for warning in warnings) == is_hidden


def test_a_document_without_a_theme_gets_one_that_shows(load):
    driver = load(build.word(p("Title"), p("Text")))
    driver.apply(
        paragraph(style="Heading 1"), {"op": "set_theme", "heading_font": "Georgia", "body_font": "Verdana"}
    )
    fonts = [
        [own["font"] for own in row["format"].values() if "font" in own] for row in driver.rows("format")
    ]
    assert fonts == [["Georgia"], ["Verdana"]]


def test_tracked_formatting_of_a_run_with_another_programs_attributes(load):
    run = '<w:r><w:rPr xmlns:x="urn:other" x:id="1"><w:i/></w:rPr><w:t>Text</w:t></w:r>'
    driver = load(build.word(p(run)))
    driver.apply(text(bold=True), track=True)
    driver.apply({"op": "reject_revisions"})
    assert direct(driver) == {"italic": True}


@pytest.mark.parametrize(
    ("operation", "sizes"),
    [
        ({"op": "define_style", "name": "Clause", "size": 9}, ["18"]),
        ({"op": "apply_template", "file": {"path": "brand.docx"}}, ["62"]),
        ({"op": "delete_style", "name": "Clause"}, []),
        ({"op": "define_style", "name": "Other", "size": 9}, ["30", "32"]),
    ],
)
def test_a_change_reaches_a_style_that_is_defined_twice(load, tmp_path, operation, sizes):
    def style(size):
        own = f'<w:name w:val="Clause"/><w:rPr><w:sz w:val="{size}"/></w:rPr>'
        return f'<w:style w:type="paragraph" w:styleId="Clause">{own}</w:style>'

    (tmp_path / "brand.docx").write_bytes(build.word(build.p("Sample"), styles=style(62)))
    driver = load(build.word(build.p("Terms"), styles=style(30) + style(32)))
    driver.apply(operation)
    assert driver.xpath("w:style[@w:styleId='Clause']/w:rPr/w:sz/@w:val", "word/styles.xml") == sizes
