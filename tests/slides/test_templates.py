"""New slides follow what a deck's own slides do, and a deck moves onto another's masters."""

import io
import re
from pathlib import Path

import pytest
from pptx.dml.color import RGBColor
from pptx.util import Pt

from docpatch import Document
from docpatch.compose import builtin
from docpatch.drawing.measure import fonts
from docpatch.package.package import Package
from docpatch.render.deck import Deck, SlidePage
from slides.decks import FIRST, beside, changed, column, numbered, opened, parts
from support import build, corpus, layout_faults
from support.driver import refused
from support.layout_faults import box, emu, filled, picture, rules


def moved(deck, name="dark", **fields):
    return deck.apply(
        {"op": "apply_template", "file": beside(deck, "brand.pptx", builtin.load(name)), **fields}
    )


def white_on_red(slide):
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor(0xB0, 0, 0x20)
    slide.shapes.title.text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(255, 255, 255)


@pytest.mark.corpus
def test_smartart_text_can_be_read_on_the_new_background(load):
    members = build.unzipped((corpus.FOLDER / "pptx/pandoc-basic.pptx").read_bytes())
    data, drawing = "ppt/diagrams/data1.xml", "ppt/diagrams/drawing1.xml"
    bare = re.sub(rb"<a:solidFill>.*?</a:solidFill>", b"<a:noFill/>", members[drawing])
    black = b'<a:fontRef idx="minor"><a:srgbClr val="000000"/></a:fontRef>'
    members[drawing] = re.sub(rb"<a:fontRef [^>]*?(/>|>.*?</a:fontRef>)", black, bare)
    deck = load(build.zipped(members))
    moved(deck, keep=["colors"])
    for part in (data, drawing):
        inks = deck.xpath("//a:r/a:rPr/a:solidFill/a:schemeClr/@val", part)
        assert inks == ["tx1"] * len(deck.xpath("//a:r", part)) != []


def test_a_new_slide_follows_the_habits_of_the_others(load):
    def style(presentation):
        for slide in presentation.slides:
            white_on_red(slide)
            title = slide.shapes.title
            title.left, title.top, title.width, title.height = emu(100, 10, 700, 80)
            title.text_frame.paragraphs[0].runs[0].font.size = Pt(26)

    deck = load(changed(numbered(2), style))
    deck.apply({"op": "add_slide", "title": "New", "body": ["Point"]})
    [title] = deck.rows("format", "s3/title")
    assert (title["size"], title["color"], deck.rows("shapes", "s3/title")[0]["x"]) == (26, "FFFFFF", 100)
    assert column(deck, "background", "s3") == ["B00020"]


def test_a_new_slide_takes_the_layout_in_use_and_its_text_fits(load):
    deck = load(numbered(1))
    deck.apply(
        {"op": "add_layout", "target": "layout2", "name": "House"},
        {"op": "set_slide", "target": "s1", "layout": "House"},
    )
    receipt = deck.apply({"op": "add_slide", "title": "Long", "body": [f"Point {n}" for n in range(16)]})
    assert (column(deck, "layout"), receipt["warnings"]) == (["House", "House"], [])


def test_new_text_and_series_can_be_seen_on_a_dark_picture(load):
    deck = load(layout_faults.deck(lambda slide: None))
    deck.apply(
        {
            "op": "set_slide",
            "target": "master1",
            "background": {"file": beside(deck, "night.png", build.png())},
        }
    )
    series = [{"name": name, "values": [1]} for name in "ABCD"]
    receipt = deck.apply(
        {"op": "add_slide", "title": "New", "layout": "Title Only", "result": "new"},
        {"op": "add_text_box", "target": "$new", "text": "Note"},
        {"op": "add_chart", "target": "$new", "kind": "column", "categories": ["x"], "series": series},
    )
    assert receipt["warnings"] == []
    assert [row["at"][:2] for row in layout_faults.findings(deck, everything=True)] == ["s1"]
    deck.apply({"op": "set_slide", "target": "s1", "readable": "all"})
    assert rules(deck, everything=True) == []


def test_content_keeps_off_a_band_in_the_background_picture(load):
    from PIL import Image

    image, out = Image.new("RGB", (80, 60), "white"), io.BytesIO()
    image.paste("navy", (0, 48, 80, 60))
    image.save(out, "PNG")
    deck = load(layout_faults.deck(lambda slide: None))
    deck.apply(
        {
            "op": "set_slide",
            "target": "master1",
            "background": {"file": beside(deck, "band.png", out.getvalue())},
        },
        {"op": "add_diagram", "target": "s1", "matrix": list("ABCD"), "name": "Four"},
    )
    group = deck.rows("shapes", "s1/name:Four")[0]
    assert 520 < group["y"] + group["height"] < 590


def test_a_deck_takes_the_masters_size_fonts_and_colours_of_a_template(load):
    def plant(slide):
        white_on_red(slide)
        filled(box(slide, "Tinted", color="FFFFFF", font="Georgia"), "1F4E79")
        box(slide, "print()", x=500, color="FFFFFF", font="Courier New")
        picture(slide, y=560, width=300, height=150)

    deck = load(layout_faults.deck(plant))
    moved(deck, "light")
    presentation = opened(deck.data)
    assert (len(presentation.slide_masters), presentation.slide_width, column(deck, "layout")) == (
        1,
        12192000,
        ["Title Only"],
    )
    assert (len(parts(deck, "theme")), len(parts(deck, "slideLayouts"))) == (1, 11)
    assert deck.xpath("//a:srgbClr | //p:bg", FIRST) == []
    assert deck.xpath("//a:latin/@typeface", FIRST) == ["+mn-lt", "Courier New"]
    shown = presentation.slides[0].shapes[-1]
    assert shown.width / shown.height == pytest.approx(2, 0.01)
    assert shown.top + shown.height <= emu(637)[0]
    assert rules(deck, everything=True) == []


def test_a_text_box_that_serves_as_the_title_becomes_it(load):
    deck = load(
        layout_faults.deck(
            lambda s: (
                box(s, "Heading", y=20, size=32, color="123456", font="Georgia"),
                box(s, "Text", color="123456"),
            ),
            layout=6,
        )
    )
    moved(deck, keep=["fonts", "colors", "size"])
    assert (column(deck, "title"), opened(deck.data).slide_width) == (["Heading"], 9144000)


def test_some_slides_can_move_alone(load):
    deck = load(numbered(2))
    moved(deck, target="s2")
    assert (column(deck, "layout"), len(opened(deck.data).slide_masters)) == (
        ["Title and Content", "Bullets"],
        2,
    )
    moved(deck)
    assert (column(deck, "layout"), len(opened(deck.data).slide_masters)) == (["Bullets", "Bullets"], 1)


def test_a_word_file_is_no_template_for_a_deck(load):
    deck = load(numbered(1))
    with refused("UNSUPPORTED_FILE", "Word"):
        deck.apply({"op": "apply_template", "file": beside(deck, "a.docx", build.sample_word())})


def test_an_imported_slide_stays_readable_without_its_background(load):
    deck = load(numbered(1))
    source = beside(deck, "old.pptx", layout_faults.deck(white_on_red))
    deck.apply({"op": "import_slides", "file": source, "look": "destination"})
    assert deck.rows("format", "s2/title")[0]["color"] == "tx1"


def test_a_wider_slide_is_used_and_no_picture_is_distorted(load):
    def plant(slide):
        picture(slide, 0, 0, 960, 720, build.png(80, 60))
        picture(slide, 100, 200, 200, 100)
        box(slide, "Label", 150, 220, 100, 40)
        layout_faults.table(slide, "x", y=400)

    deck = load(layout_faults.deck(plant))
    deck.apply({"op": "set_slide_size", "preset": "16:9"})
    title, backdrop, photo, label, table = opened(deck.data).slides[0].shapes
    assert [shape.width // 9525 for shape in (title, backdrop, photo, table)] == [1152, 1280, 200, 800]
    assert (backdrop.crop_top, label.left - photo.left) == (0.125, emu(50)[0])
    assert sum(column.width for column in table.table.columns) == table.width


def test_a_deck_is_drawn_with_the_fonts_that_measure_it():
    data = layout_faults.deck(
        lambda s: (box(s, "Text", font="No Such Grotesk"), box(s, "\uf0fc", font="Wingdings"))
    )
    deck = Deck(Package(data))
    drawn = build.unzipped(deck.copy([SlidePage(deck.slides[0])]))[FIRST].decode()
    substitute = fonts.choose(fonts.Font("No Such Grotesk"))
    assert re.findall('typeface="([^"]*)"', drawn) == [
        substitute.name if substitute.face else "No Such Grotesk",
        "Wingdings",
    ]


def test_a_logo_that_every_slide_repeats_comes_to_new_slides_and_to_other_decks(load):
    def paste(presentation):
        for slide in presentation.slides:
            picture(slide, 860, 660, 80, 40)
        picture(slide, 100, 660, 80, 40)

    branded = changed(numbered(3), paste)
    deck = load(branded)
    deck.apply({"op": "add_slide", "title": "New"})
    assert column(deck, "x", "s4", view="images") == [860]
    other = load(numbered(1))
    other.apply({"op": "apply_template", "file": beside(other, "brand.pptx", branded)})
    made = Document(other.folder / "new.pptx", folders=[other.folder]).create(
        {"slides": [{"title": "T", "bullets": ["b"]}]}, template="brand.pptx"
    )
    for data in (other.data, Path(made["file"]).read_bytes()):
        logos = [shape for shape in opened(data).slides[0].slide_layout.shapes if not shape.is_placeholder]
        assert [(logo.left, logo.image.size) for logo in logos] == [(emu(860)[0], (200, 100))]
    moved(deck)
    assert [len(slide.shapes) for slide in opened(deck.data).slides] == [2, 2, 3, 1]


def picture_file(deck, mode, ground, band=None):
    from PIL import Image

    image, out = Image.new(mode, (80, 60), ground), io.BytesIO()
    if band:
        image.paste(band, (0, 0, 17, 60))
    image.save(out, "PNG")
    return {"file": beside(deck, "ground.png", out.getvalue())}


def test_a_background_that_blank_slides_state_reaches_other_layouts_and_text_keeps_off_its_band(load):
    deck = load(changed(numbered(0), lambda p: [p.slides.add_slide(p.slide_layouts[6]) for _ in "ab"]))
    deck.apply(
        {"op": "set_slide", "target": "s1..s2", "background": picture_file(deck, "RGB", "white", "red")}
    )
    other = load(numbered(1))
    other.apply({"op": "apply_template", "file": beside(other, "brand.pptx", deck.data)})
    deck.apply({"op": "add_slide", "title": "New", "body": ["Point"]})
    assert deck.xpath("//p:bg//a:blip", opened(deck.data).slides[2].part.partname[1:])
    for each, slide in ((deck, "s3"), (other, "s1")):
        assert [each.rows("shapes", f"{slide}/{role}")[0]["x"] > 204 for role in ("title", "body")] == [
            True,
            True,
        ]


def test_a_background_of_16_bit_greys_is_seen_as_dark(load):
    deck = load(numbered(1))
    deck.apply({"op": "set_slide", "target": "s1", "background": picture_file(deck, "I;16", 4000)})
    assert set(rules(deck, everything=True)) == {"low_contrast"}


def test_a_layout_for_code_is_not_taken_for_a_list(load):
    deck = load(numbered(1))
    deck.apply(
        {"op": "add_layout", "target": "layout2", "name": "Code", "result": "code"},
        {"op": "format_text", "target": "$code/body", "font": "Consolas"},
        {"op": "set_slide", "target": "s1", "layout": "Code"},
    )
    deck.apply({"op": "add_slide", "title": "New", "body": ["Point"]})
    assert column(deck, "layout") == ["Code", "Title and Content"]


def test_links_lines_and_charts_can_still_be_seen_after_a_move(load):
    deck = load(layout_faults.deck(lambda slide: box(slide, "Our site", y=150)))
    chart = {"kind": "column", "categories": ["x"], "series": [{"name": "A", "values": [1]}]}
    deck.apply(
        {"op": "set_hyperlink", "target": "s1/sh3", "find": "site", "url": "https://example.com"},
        {
            "op": "add_shape",
            "target": "s1",
            "preset": "line",
            "line": "tx1",
            "x": 80,
            "y": 300,
            "name": "Rule",
        },
        {"op": "add_chart", "target": "s1", "x": 400, "y": 300, "width": 400, "height": 300, **chart},
    )
    brand = load(numbered(2))
    brand.apply({"op": "set_slide", "target": "s1..s2", "background": "000030"})
    deck.apply({"op": "apply_template", "file": beside(deck, "brand.pptx", brand.data)})
    assert "low_contrast" not in rules(deck, everything=True)
    assert deck.xpath("//a:hlinkClick/a:extLst//@val", FIRST) == ["tx"]
    assert deck.xpath("//p:spPr/a:ln//a:schemeClr/@val", FIRST) == ["bg1"]


def test_a_dimming_sheet_still_dims_and_a_parked_shape_stays_off_the_slide(load):
    deck = load(layout_faults.deck(lambda slide: (box(slide, "Before", y=600), box(slide, "Parked", x=970))))
    sheet = {"fill": {"color": "FFFFFF", "opacity": 0.85}, "x": 20, "y": 40, "width": 900, "height": 660}
    deck.apply(
        {"op": "add_shape", "target": "s1", "name": "Sheet", **sheet},
        {"op": "add_shape", "target": "s1", "text": "Now", "x": 90, "y": 580, "width": 400, "height": 130},
    )
    moved(deck)
    rows = {row["name"]: row for row in deck.rows("shapes", "s1")}
    assert (rows["Sheet"]["width"], rows["Sheet"]["height"], rows["TextBox 3"]["x"] > 1280) == (
        1280,
        720,
        True,
    )
    assert "text_covered" not in rules(deck, everything=True)


def test_a_red_and_a_green_on_one_slide_keep_their_meaning(load):
    deck = load(
        layout_faults.deck(lambda s: (box(s, "Late", color="C00000"), box(s, "Done", x=500, color="008000")))
    )
    brand = load(numbered(1))
    brand.apply({"op": "set_theme", "colors": {f"accent{n}": f"{n}0{n}0C0" for n in range(1, 7)}})
    deck.apply({"op": "apply_template", "file": beside(deck, "brand.pptx", brand.data)})
    assert deck.xpath("//a:srgbClr/@val", FIRST) == ["C00000", "008000"]


def test_surplus_placeholders_keep_the_formatting_of_their_old_layout(load):
    def compare(presentation):
        for placeholder in presentation.slides.add_slide(presentation.slide_layouts[4]).placeholders:
            placeholder.text = "Words"

    deck, brand = load(changed(numbered(0), compare)), load(numbered(1))
    deck.apply({"op": "format_shape", "target": "layout5/sh3", "fill": "accent2"})
    brand.apply({"op": "delete_layout", "target": "layout5"})
    deck.apply({"op": "apply_template", "file": beside(deck, "brand.pptx", brand.data)})
    assert deck.xpath("//p:spPr/a:solidFill/*/@val", FIRST) == ["accent2"]
    assert (column(deck, "layout"), rules(deck, everything=True)) == (["Title Only"], [])


def test_an_elbow_and_an_equation_are_drawn_as_the_file_has_them(load):
    deck = load(layout_faults.deck(lambda slide: None))
    deck.apply(
        {
            "op": "add_diagram",
            "target": "s1",
            "flow": {"nodes": ["A", "B"], "links": [["A", "B"], ["B", "A"]]},
        },
        {"op": "add_text_box", "target": "s1", "marked": "So <eq>x^2</eq>"},
    )
    excerpt = Deck(Package(deck.data))
    drawn = load(excerpt.copy([SlidePage(excerpt.slides[0])]))
    assert drawn.xpath("//p:sp//@prst[starts-with(., 'bent')]", FIRST) == ["bentConnector3"]
    assert drawn.xpath("//a:p/a:r/a:t/text()", FIRST)[-1] == "x^2"


def test_a_pale_ornament_pulls_no_card_out_of_line_when_the_slide_widens(load):
    deck = load(layout_faults.deck(lambda slide: [box(slide, "Card", x=x, width=200) for x in (100, 600)]))
    pale = {"preset": "ellipse", "fill": {"color": "accent1", "opacity": 0.1}, "width": 300, "height": 300}
    deck.apply({"op": "add_shape", "target": "s1", "x": 620, "y": 150, **pale})
    deck.apply({"op": "set_slide_size", "preset": "16:9"})
    _, left, right, circle = opened(deck.data).slides[0].shapes
    assert (left.width, circle.width) == (right.width, circle.height)
