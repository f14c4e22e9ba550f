import pytest
from pptx.dml.color import RGBColor

from docpatch.drawing.theme_writer import PRESETS
from slides.decks import FIRST, changed, column, markup, numbered, opened
from support import build
from support.driver import refused

RED = '<a:solidFill><a:srgbClr val="ff0000"><a:alpha val="50000"/></a:srgbClr></a:solidFill>'


def test_what_the_theme_view_prints_can_be_sent_back(load):
    deck = load(numbered(1))
    [before] = deck.rows("theme")
    for preset, (_, heading, _) in PRESETS.items():
        deck.apply({"op": "set_theme", "preset": preset, "colors": {"accent1": "010203"}})
        [row] = deck.rows("theme")
        assert (row["colors"]["accent1"], row["heading_font"]) == ("010203", heading)
    fields = {name: before[name] for name in ("name", "colors", "heading_font", "body_font")}
    deck.apply({"op": "set_theme", "target": before["at"], **fields})
    assert deck.rows("theme") == [before]


def test_colours_are_swapped_at_once_and_keep_their_transforms(load):
    blue = RED.replace("ff0000", "0000FF")
    runs = [f"<a:r><a:rPr>{fill}</a:rPr><a:t>word </a:t></a:r>" for fill in (RED, blue)]
    deck = load(build.deck(build.ap("Some ", *runs)))
    deck.apply(
        {"op": "replace_text", "find": "Some", "replace": "Any"},
        {"op": "replace_colors", "target": "s1/body", "colors": {"#FF0000": "0000ff", "0000FF": "accent2"}},
    )
    assert deck.xpath("//a:solidFill/*[a:alpha]/@val", FIRST) == ["0000FF", "accent2"]


def test_colours_in_charts_change_and_those_of_the_design_are_pointed_out(load):
    def paint(presentation):
        series = presentation.slides[2].shapes[1].chart.series[0]
        for fill in (series.format.fill, presentation.slide_master.background.fill):
            fill.solid()
            fill.fore_color.rgb = RGBColor(255, 0, 0)

    deck = load(changed(build.sample_deck(), paint))
    receipt = deck.apply({"op": "replace_colors", "colors": {"FF0000": "00AA00"}})
    assert str(opened(deck.data).slides[2].shapes[1].chart.series[0].format.fill.fore_color.rgb) == "00AA00"
    assert any(warning.startswith("master1 ") for warning in receipt["warnings"])
    with refused("COUNT_MISMATCH", "the theme's accent1"):
        deck.apply({"op": "replace_colors", "colors": {"4F81BD": "00AA00"}})


def test_the_outline_says_what_each_slide_holds(load):
    deck = load(build.sample_deck())
    assert column(deck, "holds") == ["notes", "table, picture", "chart"]
    assert column(deck, "title", "layout6") == ["Prices", "Revenue"]
    assert column(deck, "title", "s2/table/r1/c1") == ["Prices"]
    assert [(row["name"], row["placeholders"], row["slides"]) for row in deck.rows("layouts", "s2")] == [
        ("Title Only", "title", 2)
    ]


def test_the_text_view_omits_nothing_that_shows(load):
    def add(presentation):
        slide = presentation.slides[0]
        box = slide.shapes.add_textbox(0, 0, 9, 9)
        box.text = "On every slide"
        presentation.slide_master.shapes._spTree.append(box._element)
        slide.shapes.title._element.nvSpPr.cNvPr.set("hidden", "1")
        equation = '<x:m xmlns:x="urn:x"><m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath></x:m>'
        slide.placeholders[1].text_frame.paragraphs[0]._p.append(markup(equation))

    rows = load(changed(numbered(2), add)).rows("text")
    assert [(row["text"], row["note"]) for row in rows[:2]] == [
        ("Title 1", "hidden"),
        ("Body 1", "equation x=1"),
    ]
    assert [(row["at"].partition("/")[0], row["text"]) for row in rows[4:]] == [("master1", "On every slide")]


@pytest.mark.parametrize("view", ["outline", "text", "notes", "animations", "layouts", "theme"])
def test_views_take_any_target(load, view):
    deck = load(build.sample_deck())
    for target in ("s1..s2", "s1/notes", "s1/body/p1", "s2/table", "layout2/title", "master1", "theme1"):
        assert deck.document.inspect(target, view=view)["fields"][0] == "at"
