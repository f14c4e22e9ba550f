from typing import get_args

import pytest
from pptx.util import Inches

from docpatch.slides.motion.transitions import Transition
from slides.decks import FIRST, PRESENTATION, beside, changed, column, numbered, opened, parts
from support import build, validator
from support.driver import refused

EFFECTS = get_args(get_args(Transition.__annotations__["effect"])[0])
AIMED = {"push": "left right top bottom", "split": "horizontal vertical", "zoom": "in out"}
TRANSITIONS = [{"effect": e, "direction": d} for e, sides in AIMED.items() for d in sides.split()]
TRANSITIONS += [{"effect": effect, "duration": 700, "advance_on_click": False} for effect in EFFECTS]


def setting(target="s1", **fields):
    return {"op": "set_slide", "target": target, **fields}


def with_every_transition(load):
    deck = load(numbered(len(TRANSITIONS)))
    deck.apply(*(setting(f"s{number}", transition=each) for number, each in enumerate(TRANSITIONS, 1)))
    return deck


def test_every_transition_reads_back(load):
    for asked, seen in zip(TRANSITIONS, column(with_every_transition(load), "transition"), strict=True):
        assert asked.items() <= seen.items()


@pytest.mark.node
def test_every_transition_is_valid(load):
    deck = with_every_transition(load)
    assert validator.new_errors(deck.path, deck.file) == []


def test_a_transition_keeps_what_is_left_out_in_both_its_forms(load):
    deck = load(numbered(1))
    deck.apply(setting(transition={"effect": "morph"}), setting(transition={"advance_after": 2000}))
    deck.apply(
        setting(transition={"duration": 900}), {"op": "add_animation", "target": "s1/title", "effect": "fade"}
    )
    assert column(deck, "transition") == [{"effect": "morph", "duration": 900, "advance_after": 2000}]
    assert deck.xpath("//mc:Fallback/p:transition[p:fade]/@advTm", FIRST) == ["2000"]
    deck.apply(setting(clear=["advance_after"]))
    assert not deck.xpath("//@advTm", FIRST)
    deck.apply(setting(clear=["transition"]))
    assert column(deck, "transition") == [""]


def test_a_background_is_inherited_until_a_slide_has_its_own(load):
    deck = load(numbered(2))
    receipt = deck.apply(
        setting("master1", background="accent1"), setting(background={"gradient": ["bg1", "bg2"]})
    )
    assert column(deck, "background") == ["gradient", "accent1"]
    assert "master1 is shared; it affects s1..s2." in receipt["warnings"]
    deck.apply(setting(background={"file": beside(deck, "sky.png", build.png()), "opacity": 0.5}))
    assert (column(deck, "background")[0], len(parts(deck, "media"))) == ("picture", 1)
    deck.apply(setting(clear=["background"]), setting("layout2", background="102030", master_shapes=False))
    assert (column(deck, "background"), parts(deck, "media")) == (["102030"] * 2, [])


def test_slides_hide_and_show(load):
    deck = load(numbered(3))
    deck.apply(setting("s1..s3", hidden=True), setting("s2", hidden=False))
    assert column(deck, "hidden") == [True, "", True]
    assert deck.rows("text", "s1")[0]["note"] == "hidden slide"


def test_content_moves_into_a_new_layout_or_stays_where_it_was(load):
    deck = load(numbered(2))
    box = opened(deck.data).slides[1].placeholders[1]
    deck.apply(setting(layout="Two Content"), setting("s2", layout="Title Only"))
    two, bare = opened(deck.data).slides
    assert [shape.text for shape in two.placeholders] == ["Title 1", "Body 1", ""]
    assert (bare.shapes[1].text, bare.shapes[1].top, bare.shapes[1].width) == ("Body 2", box.top, box.width)
    deck.apply(setting(layout="Title and Content"))
    assert deck.texts("s1") == ["Title 1", "Body 1"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "Say what"),
        ({"target": "layout1", "hidden": True}, "Target a slide"),
        ({"background": "FFFFFF", "clear": ["background"]}, "both set and cleared"),
        ({"transition": {"effect": "fade", "direction": "left"}}, "no direction"),
    ],
)
def test_contradictions_are_refused(load, fields, words):
    with refused("INVALID_REQUEST", words):
        load(numbered(1)).apply(setting(**fields))


def test_footers_are_placeholders_with_real_fields_and_new_slides_get_them(load):
    deck = load(numbered(1))
    deck.apply(
        {"op": "add_slide", "layout": "Title Slide", "before": "s1", "title": "Cover"},
        {"op": "set_footer", "text": "Draft", "slide_number": True, "date": True, "skip_title_slides": True},
        {"op": "add_slide", "layout": "Blank"},
    )
    assert deck.texts() == [
        "Cover",
        "",
        "Title 1",
        "Body 1",
        "1/1/2026",
        "Draft",
        "2",
        "1/1/2026",
        "Draft",
        "3",
    ]
    assert deck.xpath("//a:fld/@type", FIRST) == ["datetime1", "slidenum"]
    deck.apply({"op": "set_footer", "target": "s2", "text": "", "date": "Spring"})
    assert deck.texts("s2") == ["Title 1", "Body 1", "Spring", "2"]


def test_a_design_without_footers_still_gets_them_on_the_slide(load):
    deck = load(changed(numbered(1), without_footers))
    deck.apply({"op": "set_footer", "slide_number": True})
    number = opened(deck.data).slides[0].shapes[2]
    assert Inches(6.5) < number.top < number.top + number.height < Inches(7.5)


def without_footers(presentation):
    for page in (presentation.slide_master, presentation.slide_layouts[1]):
        for shape in list(page.placeholders)[2:]:
            shape._element.getparent().remove(shape._element)


def test_a_new_slide_gets_the_footers_that_no_layout_has_a_place_for(load):
    deck = load(changed(numbered(1), without_footers))
    deck.apply({"op": "set_footer", "text": "Draft", "slide_number": True})
    deck.apply({"op": "add_slide", "layout": "Title and Content", "title": "New", "body": "More"})
    assert deck.texts("s2") == ["New", "More", "Draft", "2"]
    assert opened(deck.data).slides[1]._element.xpath("//a:fld/@type") == ["slidenum"]


def test_footers_can_be_read_on_each_slides_own_background(load):
    deck = load(changed(numbered(2), without_footers))
    deck.apply(
        setting("s2", background="080A0E"), {"op": "set_footer", "text": "Draft", "slide_number": True}
    )
    colors = [slide._element.xpath("//a:rPr//a:schemeClr/@val") for slide in opened(deck.data).slides]
    assert colors == [[], ["bg1", "bg1"]]


def test_a_footer_from_a_dark_slide_can_be_read_on_a_new_light_one(load):
    deck = load(numbered(1))
    deck.apply({"op": "set_footer", "text": "Draft"}, setting(background="080A0E"))
    deck.apply({"op": "format_text", "select": {"role": "footer", "expect_count": 1}, "color": "bg1"})
    deck.apply({"op": "add_slide", "layout": "Blank"})
    new = opened(deck.data).slides[1]._element
    assert (new.xpath("//p:bg"), new.xpath("//a:rPr//a:schemeClr/@val")) == ([], ["tx1"])


def test_main_text_takes_a_roomy_place_and_not_the_strip_for_a_heading(load):
    def as_google_saves_it(presentation):
        for page in (presentation.slides[0], presentation.slide_layouts[1]):
            page._element.xpath("//p:ph[@idx=1]")[0].set("type", "body")

    deck = load(changed(numbered(1), as_google_saves_it))
    deck.apply(setting(layout="Comparison"))
    (body,) = (shape for shape in opened(deck.data).slides[0].shapes if shape.text == "Body 1")
    assert body.height > Inches(4) and body.left < Inches(1)


def test_a_new_size_keeps_proportions(load):
    deck = load(build.sample_deck())
    deck.apply({"op": "set_slide_size", "preset": "16:9"})
    picture = opened(deck.data).slides[1].shapes[2]
    # It had a ninth of the spare width to its right, and still has.
    assert (picture.left, picture.width) == ((12192000 - Inches(1)) * 8 // 9, Inches(1))
    deck.apply({"op": "set_slide_size", "height": 360})
    assert opened(deck.data).slides[1].shapes[2].width == Inches(0.5)
    assert deck.xpath("//p:titleStyle//@sz", "ppt/slideMasters/slideMaster1.xml") == ["2200"]


@pytest.mark.parametrize(("preset", "width"), [("4:3", 960), ("16:10", 1152), ("a4", 1040)])
def test_a_new_size_can_leave_content_alone(load, preset, width):
    deck = load(numbered(1))
    deck.apply({"op": "set_slide_size", "width": "20cm", "scale": False})
    receipt = deck.apply({"op": "set_slide_size", "preset": preset, "scale": False})
    assert (deck.document.inspect()["size"], receipt["changed_parts"]) == ([width, 720], [PRESENTATION])
