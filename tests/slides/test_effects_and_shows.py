"""Effects, fills, buttons, SVG pictures, further animations and the settings of the show."""

import io
import wave
from typing import get_args

import pytest
from PIL import Image

from docpatch.slides.formatting.effects import Pattern
from slides.decks import FIRST, beside, column, numbered
from support import build, layout_faults, validator
from support.driver import refused

ACTIONS = ["next", "previous", "first", "last", "back", "end_show"]
WARPS = ["none", "arch_up", "arch_down", "circle", "wave", "inflate", "deflate", "slant_up"]


def assert_valid(driver):
    assert validator.BINARY is None or validator.new_errors(driver.path, driver.file) == []


@pytest.fixture
def deck(load):
    return load(numbered(2))


def test_shapes_and_text_take_effects_and_lose_them(deck):
    effects = {"glow": 6, "glow_color": "accent2", "reflection": True}
    lettering = {"gradient": ["accent1", "accent2"], "outline": "tx1", "shadow": "000000", "glow": "accent3"}
    deck.apply(
        {
            "op": "format_shape",
            "target": "s1/title",
            "effects": {"soft_edge": 2, "bevel": 4, **effects},
            "shadow": True,
        },
        {"op": "format_text", "target": "s1/title", "effects": lettering},
        *({"op": "format_text_frame", "target": "s1/title", "warp": warp} for warp in WARPS),
    )
    names = [element.tag.rpartition("}")[2] for element in deck.xpath("//a:effectLst/* | //a:sp3d/*", FIRST)]
    assert names == ["glow", "outerShdw", "reflection", "softEdge", "bevelT", "glow", "outerShdw"]
    assert deck.xpath("//a:prstTxWarp/@prst", FIRST) == ["textSlantUp"]
    assert_valid(deck)
    deck.apply(
        {
            "op": "format_shape",
            "target": "s1/title",
            "effects": {"glow": 0, "soft_edge": 0, "bevel": 0, "reflection": False},
        }
    )
    assert len(deck.xpath("//p:spPr/a:effectLst/* | //a:bevelT", FIRST)) == 1

    deck.apply({"op": "format_text", "target": "s1/title", "clear": ["effects"]})
    assert deck.xpath("//a:rPr/*", FIRST) == []


def test_patterns_and_pictures_fill_shapes_and_backgrounds(deck):
    file = beside(deck, "cloth.png", build.png())
    deck.apply(
        *(
            {
                "op": "set_slide",
                "target": "s1",
                "background": {"pattern": name, "color": "bg2", "back": "bg1"},
            }
            for name in get_args(Pattern)
        ),
        {"op": "set_slide", "target": "s2", "background": {"file": file, "tile": True}},
        {"op": "format_shape", "target": "s1/title", "fill": {"file": file}},
    )
    assert column(deck, "background") == ["pattern", "picture"]
    assert column(deck, "fill", "s1/title", view="shapes") == ["picture"]
    assert_valid(deck)


def test_buttons_move_through_the_show(deck):
    deck.apply({"op": "add_shape", "target": "s1", "preset": "actionButtonForwardNext", "name": "On"})
    assert column(deck, "action", view="hyperlinks") == ["nextslide"]
    deck.apply(*({"op": "set_hyperlink", "target": "s1/name:On", "action": action} for action in ACTIONS))
    assert column(deck, "action", view="hyperlinks") == ["endshow"]


def test_a_decorative_picture_needs_no_alt_text(load):
    deck = load(layout_faults.deck(lambda slide: layout_faults.picture(slide, alt="")))
    deck.apply({"op": "format_shape", "target": "s1/sh3", "decorative": True})
    assert layout_faults.rules(deck, everything=True) == []
    deck.apply({"op": "format_shape", "target": "s1/sh3", "decorative": False})
    assert layout_faults.rules(deck, everything=True) == ["missing_alt_text"]


def test_a_shape_moves_along_a_path_and_a_chart_enters_by_pieces(load):
    deck = load(build.sample_deck())
    deck.apply(
        {"op": "add_animation", "target": "s1/title", "effect": "move", "path": [[96, 0], [96, "1.5in"]]},
        *(
            {"op": "add_animation", "target": "s1/body", "effect": "pulse", "by": by}
            for by in ("word", "letter")
        ),
        {"op": "add_animation", "target": "s3/chart", "effect": "wipe", "by": "series"},
        {"op": "add_animation", "target": "s3/chart", "effect": "fade", "kind": "exit", "by": "category"},
    )
    assert deck.xpath("//p:animMotion/@path", FIRST) == ["M 0 0 L 0.10000 0.00000 L 0.10000 0.20000 E"]
    assert deck.xpath("//p:iterate/@type", FIRST) == ["wd", "lt"]
    assert deck.xpath("//p:set//a:chart/@seriesIdx", "ppt/slides/slide3.xml") == [
        "-3",
        "0",
        "1",
        "-3",
        "-4",
        "-4",
        "-4",
    ]
    assert_valid(deck)
    deck.apply({"op": "update_animation", "target": "s1/anim1", "path": [[0, 72]]})
    assert deck.xpath("//p:animMotion/@path", FIRST) == ["M 0 0 L 0.00000 0.10000 E"]
    with refused("INVALID_REQUEST", "Only a chart"):
        deck.apply({"op": "add_animation", "target": "s1/title", "effect": "fade", "by": "series"})


def test_a_transition_plays_a_sound(deck):
    with wave.open(out := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
    deck.apply(
        {
            "op": "set_slide",
            "target": "s1..s2",
            "transition": {"effect": "page_curl", "sound": beside(deck, "a.wav", out.getvalue())},
        }
    )
    assert (len(deck.xpath("//p:snd", FIRST)), sum(name.endswith(".wav") for name in deck.members)) == (2, 1)
    assert_valid(deck)


def test_the_show_falls_back_to_all_slides_when_its_custom_show_goes(deck):
    switches = {"loop": False, "timings": False, "animations": False, "narration": True}
    deck.apply(
        {
            "op": "set_show",
            "mode": "window",
            "custom_shows": [{"name": "Both", "slides": ["s1..s2"]}],
            "plays": "Both",
            **switches,
        }
    )
    assert deck.rows("show")[0].items() >= {"mode": "window", "plays": "Both", **switches}.items()
    deck.apply({"op": "set_show", "mode": "speaker", "custom_shows": []})
    assert column(deck, "plays", view="show") == ["all"]


def test_an_embedded_file_shows_a_picture_and_must_be_plain(deck):
    picture = beside(deck, "page.png", build.png())
    deck.apply(
        {
            "op": "embed_file",
            "target": "s1",
            "file": beside(deck, "a.docx", build.sample_word()),
            "picture": picture,
        }
    )
    assert deck.xpath("//p:oleObj/@progId", FIRST) == ["Word.Document.12"]
    with refused("UNSUPPORTED_FILE"):
        deck.apply({"op": "embed_file", "target": "s1", "file": picture})


@pytest.mark.parametrize(
    ("make", "target", "picture"),
    [(build.sample_deck, "s1", "s2/picture"), (build.sample_word, "p1", "img1")],
)
def test_an_svg_comes_with_a_png_and_fetches_nothing(load, make, target, picture):
    driver = load(make())
    (driver.folder / "red.png").write_bytes(build.png(color="red"))
    drawing = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" onload="go()"><script>go()</script>
        <rect width="200" height="100" fill="#00f"/>
        <image width="200" height="100" href="{driver.folder / "red.png"}"/></svg>"""
    file = beside(driver, "logo.svg", drawing.encode())
    driver.apply(
        {"op": "replace_image", "target": picture, "file": file},
        {"op": "add_image", "target": target, "file": file},
    )
    [vector] = [data for name, data in driver.members.items() if name.endswith(".svg")]
    assert b"go()" not in vector
    assert b"red.png" not in vector
    [shown] = [Image.open(io.BytesIO(data)) for name, data in driver.members.items() if name.endswith(".png")]
    assert (shown.size, shown.getpixel((800, 400))) == ((1600, 800), (0, 0, 255, 255))
    assert sum(data.count(b"svgBlip ") for data in driver.members.values()) == 2
    assert_valid(driver)


def test_word_spaces_letters_too(load):
    driver = load(build.word(build.p("Wide")))
    driver.apply({"op": "format_text", "target": "p1", "letter_spacing": 1.5})
    assert driver.xpath("//w:r/w:rPr/w:spacing/@w:val") == ["30"]
    driver.apply({"op": "format_text", "target": "p1", "clear": ["letter_spacing"]})
    assert driver.xpath("//w:r/w:rPr/w:spacing") == []
    driver.apply(
        {"op": "define_style", "name": "Spaced", "letter_spacing": 2},
        {
            "op": "insert_paragraph_after",
            "target": "p1",
            "text": [{"runs": [{"text": "Tight", "letter_spacing": -0.5}]}],
        },
    )
    assert driver.xpath("//w:rPr/w:spacing/@w:val") + driver.xpath(
        "//w:rPr/w:spacing/@w:val", "word/styles.xml"
    ) == ["-10", "40"]
    driver.apply({"op": "define_style", "name": "Spaced", "clear": ["letter_spacing"]})
    assert driver.xpath("//w:rPr/w:spacing", "word/styles.xml") == []


def test_an_effect_becomes_a_move(load):
    deck = load(build.sample_deck())
    deck.apply({"op": "add_animation", "target": "s1/title", "effect": "pulse"})
    deck.apply({"op": "update_animation", "target": "s1/anim1", "effect": "move", "path": [[96, 0]]})
    assert deck.xpath("//p:animMotion/@path", FIRST) == ["M 0 0 L 0.10000 0.00000 E"]
