"""Blank slides, and short ways to draw on them and read them back."""

import functools
import io
import math

import pptx
import pytest
from lxml import etree

from support import build

SLIDE = "ppt/slides/slide1.xml"
_NAMESPACES = f'{build.NAMESPACES.partition(" mc:Ign")[0]} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'


@functools.cache
def blank(markup="", layout=6):
    """Two slides of 960 by 720 pixels. The first also holds `markup`."""
    presentation = pptx.Presentation()
    slides = [presentation.slides.add_slide(presentation.slide_layouts[layout]) for _ in range(2)]
    slides[0].shapes._spTree.extend(etree.fromstring(f"<x {_NAMESPACES}>{markup}</x>"))
    return build.saved(presentation)


def sp(id_, x=0, y=0, locks="", properties=""):
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{id_}" name="S{id_}"/><p:cNvSpPr><a:spLocks {locks}/></p:cNvSpPr><p:nvPr/>'
        f'</p:nvSpPr><p:spPr><a:xfrm><a:off x="{x}" y="{y}"/><a:ext cx="952500" cy="476250"/></a:xfrm>'
        f'<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{properties}</p:spPr></p:sp>'
    )


def add(name, x, y, width=100, height=50, **fields):
    place = {"x": x, "y": y, "width": width, "height": height}
    return {"op": "add_shape", "target": "s1", "name": name, "result": name, **place, **fields}


def at(name):
    return f"s1/name:{name}"


def read(deck, name, *fields):
    row = deck.rows("shapes", name if "/" in name else at(name), fields=list(fields))[0]
    return row[fields[0]] if len(fields) == 1 else tuple(row[field] for field in fields)


def box(deck, name):
    return pytest.approx(read(deck, name, "x", "y", "width", "height"), abs=0.1)


def names(deck, slide="s1"):
    return [row["name"] for row in deck.rows("shapes", slide)]


def ends(deck, name):
    """Where a connector outside any group starts and ends, worked out from what python-pptx reads."""
    line = next(s for s in pptx.Presentation(io.BytesIO(deck.data)).slides[0].shapes if s.name == name)
    center = complex(line.left + line.width / 2, line.top + line.height / 2)
    turn = complex(math.cos(angle := math.radians(line.rotation)), math.sin(angle))
    points = (complex(line.begin_x, line.begin_y), complex(line.end_x, line.end_y))
    placed = [(center + (point - center) * turn) / 9525 for point in points]
    return pytest.approx([part for point in placed for part in (point.real, point.imag)], abs=0.1)
