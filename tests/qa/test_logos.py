"""Text over the pictures of a layout or master."""

import io

import pytest
from PIL import Image

from support.layout_faults import SENTENCE, box, deck, filled, findings, picture, rules


def plain(color):
    out = io.BytesIO()
    Image.new("RGBA", (20, 10), color).save(out, "PNG")
    return out.getvalue()


def inherit(slide, owner="layout", color="cornflowerblue", **place):
    """Puts a picture on the slide's layout or master."""
    page = slide.slide_layout if owner == "layout" else slide.slide_layout.slide_master
    element = picture(slide, **{"x": 200, "y": 190, "width": 120, "height": 60} | place)._element
    element.xpath(".//p:cNvPr")[0].attrib.update({"id": "90", "name": "Logo"})
    slide.part.drop_rel(element.blip_rId)
    element.blipFill[0].rEmbed = page.part.get_or_add_image_part(io.BytesIO(plain(color)))[1]
    page.shapes._spTree.append(element)


@pytest.mark.parametrize(("owner", "color"), [("layout", "cornflowerblue"), ("master", "yellow")])
def test_text_over_a_logo_is_found_and_its_fix_cures_it(load, owner, color):
    driver = load(deck(lambda slide: (inherit(slide, owner, color), box(slide, SENTENCE))))
    [found] = findings(driver, everything=True)
    assert (found["rule"], found["message"]) == (
        "text_overlap",
        f'This text lies on the picture "Logo" of the {owner}.',
    )
    driver.apply(found["fix"])
    assert rules(driver, everything=True) == []


def test_a_title_that_grows_into_the_logo_is_in_the_receipt(load):
    driver = load(deck(lambda slide: inherit(slide, x=780, y=60)))
    receipt = driver.apply({"op": "replace_shape_text", "target": "s1/title", "text": SENTENCE[:31]})
    assert [warning["rule"] for warning in receipt["warnings"]] == ["text_overlap"]


CLEAN = {
    "a backdrop": lambda s: (inherit(s, x=0, y=0, width=960, height=720), box(s, SENTENCE)),
    "a band": lambda s: (inherit(s, x=0, width=960, height=50), box(s, SENTENCE)),
    "a watermark": lambda s: (inherit(s, color="#EEEEEE"), box(s, SENTENCE)),
    "transparent pixels": lambda s: (inherit(s, color=(0, 0, 0, 0)), box(s, SENTENCE)),
    "a box whose text stops short": lambda s: (inherit(s), box(s, "Hi")),
    "a box whose fill hides it": lambda s: (inherit(s), filled(box(s, SENTENCE))),
    "a plate behind a placeholder": lambda s: inherit(s, x=380, y=50, width=200, height=80),
    "hidden graphics": lambda s: (inherit(s), box(s, SENTENCE), s._element.set("showMasterSp", "0")),
}


@pytest.mark.parametrize("name", CLEAN)
def test_decoration_is_left_alone(load, name):
    assert findings(load(deck(CLEAN[name])), everything=True) == []
