"""Text styles of masters and layouts, the layouts themselves, and resetting to them."""

from typing import get_args

import pytest

from docpatch.slides.operations.layouts import AddPlaceholder
from slides.decks import FIRST, beside, column, numbered, opened, parts
from support import build
from support.driver import refused

LEVELS = build.deck(
    build.ap("One")
    + build.ap("Two", properties='<a:pPr lvl="1"/>')
    + build.ap("Seven", properties='<a:pPr lvl="6"/>')
)
MASTER = "ppt/slideMasters/slideMaster1.xml"


def formats(deck, target, field):
    return [row[field] for row in deck.rows("format", target) if row[field]]


@pytest.mark.parametrize("owner", ["master1", "layout2"])
def test_slides_inherit_the_formatting_of_a_placeholder_by_level(load, owner):
    deck = load(LEVELS)
    deck.apply(
        {"op": "format_text", "target": f"{owner}/body", "color": "C00000"},
        {"op": "format_text", "target": f"{owner}/body/p2", "size": 11, "letter_spacing": 1.5},
        {"op": "format_paragraph", "target": f"{owner}/title", "alignment": "right"},
    )
    assert formats(deck, "s1/body", "color") == ["C00000"] * 3
    assert formats(deck, "s1/body", "size") == [32, 11, 20]
    assert formats(deck, "s1/title", "paragraph")[0]["alignment"] == "right"
    deck.apply({"op": "format_text", "target": f"{owner}/body", "clear": ["color"]})
    assert "C00000" not in formats(deck, "s1/body", "color")
    assert deck.members[FIRST] == build.unzipped(LEVELS)[FIRST]


def test_a_masters_bullets_and_their_colour_become_its_style(load):
    deck = load(LEVELS)
    deck.apply({"op": "set_list", "target": "master1/body/p2", "marker": "→", "color": "accent2"})
    assert deck.xpath("//p:bodyStyle/a:lvl2pPr/*[self::a:buChar or self::a:buClr]//@*", MASTER) == [
        "accent2",
        "→",
    ]


def test_a_layout_that_hides_the_masters_style_is_named(load):
    deck = load(LEVELS)
    deck.apply({"op": "format_text", "target": "layout2/title", "size": 30})
    assert "overridden on layout2." in str(
        deck.apply({"op": "format_text", "target": "master1/title", "size": 20})["warnings"]
    )


def test_a_new_layout_takes_placeholders_and_slides(load):
    deck, kinds = load(numbered(1)), get_args(AddPlaceholder.__annotations__["kind"])
    singles = ("title", "date", "footer", "number")
    deck.apply(
        {"op": "add_layout", "target": "master1", "name": "Own", "result": "own"},
        *({"op": "delete_shape", "target": f"$own/{kind}"} for kind in singles),
        *(
            {"op": "add_placeholder", "target": "$own", "kind": kind}
            | ({} if kind in singles else {"x": 90 * n, "y": 200, "width": 80, "height": 80})
            for n, kind in enumerate(kinds)
        ),
        {"op": "set_slide", "target": "$own", "name": "Gallery"},
        {"op": "add_slide", "layout": "Gallery", "title": "T"},
    )
    slide = opened(deck.data).slides[1]
    assert (slide.slide_layout.name, len(slide.placeholders), len(slide.slide_layout.placeholders)) == (
        "Gallery",
        8,
        11,
    )
    with refused("INVALID_REQUEST", "already has a layout"):
        deck.apply({"op": "set_slide", "target": "layout1", "name": "gallery"})


def test_a_layout_in_use_goes_only_with_a_replacement(load):
    deck = load(numbered(1))
    with refused("INVALID_REQUEST", "replacement"):
        deck.apply({"op": "delete_layout", "target": "layout2"})
    with refused("INVALID_REQUEST", "needs a layout"):
        deck.apply({"op": "delete_layout", "target": "master1"})
    deck.apply({"op": "delete_layout", "target": "layout2", "replacement": "Two Content"})
    assert (column(deck, "layout"), len(parts(deck, "slideLayouts"))) == (["Two Content"], 10)
    assert "Body 1" in deck.texts()


def test_a_reset_keeps_stressed_words_and_restores_what_was_deleted(load):
    deck = load(build.deck(build.ap(("Plain ", 'sz="900"'), ("bold", 'sz="900" b="1"'))))
    deck.apply(
        {"op": "place_shape", "target": "s1/body", "x": 5}, {"op": "delete_shape", "target": "s1/title"}
    )
    deck.apply({"op": "reset_to_layout", "target": "s1/body", "only": "place"})
    assert (deck.xpath("//p:sp//a:xfrm", FIRST), formats(deck, "s1/body", "size")) == ([], [9, 9])
    deck.apply({"op": "reset_to_layout", "target": "s1/body", "only": "formatting"})
    assert deck.xpath("//a:rPr/@*", FIRST) == ["1"]
    deck.apply({"op": "reset_to_layout", "target": "s1"})
    assert opened(deck.data).slides[0].shapes.title.text == ""
    deck.apply(
        {"op": "delete_shape", "target": "s1/body"},
        {"op": "add_placeholder", "target": "s1", "kind": "content", "text": "Back"},
    )
    assert opened(deck.data).slides[0].placeholders[1].text == "Back"
    with refused("INVALID_REQUEST", "lacks"):
        deck.apply({"op": "add_placeholder", "target": "s1", "kind": "content"})


def test_the_masters_of_notes_and_handouts_take_footers_pictures_and_styles(load):
    deck = load(numbered(1))
    deck.apply(
        {"op": "add_print_master", "kind": "notes", "result": "notes"},
        {"op": "add_print_master", "kind": "handout", "result": "handout"},
        {"op": "format_text", "target": "$notes/body", "size": 16},
        {"op": "set_footer", "target": "$handout", "text": "Draft"},
        {"op": "add_image", "target": "$handout", "file": beside(deck, "logo.png", build.png())},
        {"op": "set_notes", "target": "s1", "text": "Say it"},
    )
    assert formats(deck, "s1/notes", "size") == [16]
    assert deck.texts("handoutmaster1")[0] == "Draft"
    assert deck.rows("shapes", "handoutmaster1/footer")[0]["y"] > 850
