"""Boxes, colours and properties as layouts, groups and themes make them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docpatch.drawing import colors
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.slides.objects import geometry
from docpatch.slides.objects.geometry import Box
from support import build
from support.layout_faults import append, deck

SLIDE = "ppt/slides/slide1.xml"


def group(attributes="", outer=(2000, 1000), inner=(1000, 1000)):
    return xml.fragment(
        f'<p:grpSp><p:grpSpPr><a:xfrm {attributes}><a:off x="100" y="100"/><a:ext cx="{outer[0]}" cy="{outer[1]}"/>'
        f'<a:chOff x="0" y="0"/><a:chExt cx="{inner[0]}" cy="{inner[1]}"/></a:xfrm></p:grpSpPr></p:grpSp>'
    )


@pytest.mark.parametrize(
    ("attributes", "child", "expected"),
    [
        ("", Box(0, 0, 200, 100), Box(100, 100, 400, 100)),
        ('flipH="1"', Box(0, 0, 200, 100, 10), Box(1700, 100, 400, 100, 350, True)),
        ('rot="10800000"', Box(0, 0, 200, 100), Box(1700, 1000, 400, 100, 180)),
        ("", Box(0, 0, 200, 100, 90), Box(200, 50, 200, 200, 90)),
    ],
)
def test_a_group_scales_flips_and_turns_its_members(attributes, child, expected):
    assert geometry.to_slide(child, group(attributes)) == expected


@given(st.integers(0, 359), st.integers(0, 359), st.booleans(), st.booleans(), st.integers(-5000, 5000))
def test_slide_coordinates_map_back_into_nested_groups(turn, own_turn, flips, own_flips, x):
    outer, inner = (
        group(f'rot="{turn * 60000}" flipV="{flips:d}"'),
        group('rot="600000" flipH="1"', (3000, 5000)),
    )
    outer.append(inner)
    child = Box(x, 40, 600, 300, own_turn, own_flips)
    assert geometry.to_group(geometry.to_slide(child, inner), inner)[:7] == pytest.approx(child[:7], abs=2)


def test_a_placeholder_has_the_box_of_its_master_even_without_a_match_on_the_layout():
    package = Package(
        deck(lambda s: s.placeholders[1]._element.xpath(".//p:ph")[0].set("idx", "77"), layout=1)
    )
    box = geometry.box(package, SLIDE, package.xml(SLIDE).findall(f".//{P.sp}")[1])
    assert box == Box(457200, 1600200, 8229600, 4525963, owner="ppt/slideMasters/slideMaster1.xml")


def test_strict_lengths_are_read():
    shape = xml.fragment(
        '<p:sp><p:spPr><a:xfrm><a:off x="1in" y="12pt"/><a:ext cx="2.5cm" cy="9"/></a:xfrm></p:spPr></p:sp>'
    )
    assert geometry.stated_box(shape) == Box(914400, 152400, 900000, 9)


@pytest.mark.parametrize(
    ("markup", "printed", "digits"),
    [
        ('<a:schemeClr val="accent1"/>', "accent1", "4F81BD"),
        ('<a:schemeClr val="tx1"><a:alpha val="50%"/></a:schemeClr>', "tx1", "000000"),
        ('<a:schemeClr val="accent1"><a:lumMod val="75%"/></a:schemeClr>', "376092", "376092"),
        (
            '<a:schemeClr val="accent1"><a:lumMod val="60000"/><a:lumOff val="40000"/></a:schemeClr>',
            "95B3D7",
            "95B3D7",
        ),
        ('<a:schemeClr val="accent1"><a:tint val="40000"/></a:schemeClr>', "D0D8E8", "D0D8E8"),
        ('<a:schemeClr val="accent1"><a:shade val="50000"/></a:schemeClr>', "385D8A", "385D8A"),
        ('<a:prstClr val="dkBlue"/>', "00008B", "00008B"),
        ('<a:hslClr hue="7200000" sat="100%" lum="50%"/>', "00FF00", "00FF00"),
    ],
)
def test_colors_are_those_that_office_shows(markup, printed, digits):
    theme, element = theme_of(Package(build.sample_deck()), SLIDE), xml.fragment(markup)
    assert (colors.printed(element, theme), colors.resolve(element, theme).hex) == (printed, digits)


def test_a_slide_may_override_the_color_map():
    def invert(slide):
        override = slide._element.find(P.clrMapOvr)
        override[:] = []
        append(override, '<a:overrideClrMapping bg1="dk1" tx1="lt1"/>')

    theme = theme_of(Package(deck(invert)), SLIDE)
    assert colors.resolve(xml.make(A.schemeClr, {"val": "tx1"}), theme).hex == "FFFFFF"


def test_a_word_document_has_a_theme():
    package = Package(build.sample_word())
    assert theme_of(package, package.main).font("+mj-lt") == "Calibri"
