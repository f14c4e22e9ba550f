"""Bookmarks in a Word copy. They take no room, and the application tells on which page each one fell."""

from docpatch.package import xml
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.render import raster
from docpatch.render.applications.interface import Converted
from docpatch.render.raster import Point

_SEEN = (W.t, W.delText, W.drawing, W.pict, W.object, W.sym, MC.AlternateContent)
_PLACES = "SEH"  # The text's start, its end, and the head of the paragraph.
_FIRST_ID = 1_900_000_000


def add(paragraph: Element, index: int) -> None:
    """Put bookmarks around each paragraph's text, inside any page break that stands before or after that text."""
    seen = [
        element
        for element in paragraph.iter(*_SEEN)
        if xml.parent_of(element).tag == W.r and xml.ancestor(element, W.p) is paragraph
    ]
    if seen:
        for half in _bookmark(index, "S"):
            _run_without_breaks(seen[0]).addprevious(half)
        for half in reversed(_bookmark(index, "E")):
            _run_without_breaks(seen[-1]).addnext(half)
    # LibreOffice drops the bookmarks inside some fields and controls.
    head = 0 if paragraph.find(W.pPr) is None else 1
    paragraph[head:head] = _bookmark(index, "H")


def names(count: int) -> list[str]:
    return [_name(index, place) for index in range(count) for place in _PLACES]


def pages(count: int, converted: Converted) -> dict[int, tuple[int, int]]:
    """The pages on which each marked paragraph starts and ends. Index 0 is the document's first.

    A bookmark that LibreOffice cannot reach, in hidden text or a frame, gets the point of an earlier one.
    Such paragraphs are left out.
    """
    if converted.pages is None:
        named = raster.named_points(converted.pdf)
    else:  # Word reaches every bookmark that it reports, so no two may count as one point.
        named = {
            name: Point(page, n, 0) for n, (name, page) in enumerate(converted.pages.items()) if page > 0
        }
    found = {}
    earlier: set[Point] = set()
    for index in range(count):
        start, end, head = (named.get(_name(index, place)) for place in _PLACES)
        points = {point for point in (start, end, head) if point}
        if (first := start or head or end) and not points <= earlier:
            found[index] = first.page, (end or first).page
        earlier |= points
    return found


def _name(index: int, place: str) -> str:
    return f"docpatch{place}{index}"


def _bookmark(index: int, place: str) -> list[Element]:
    id_ = {W.id: str(_FIRST_ID + index * len(_PLACES) + _PLACES.index(place))}
    return [xml.make(W.bookmarkStart, {**id_, W.name: _name(index, place)}), xml.make(W.bookmarkEnd, id_)]


def _run_without_breaks(content: Element) -> Element:
    """The content's run, once a run with a break has been split into one for each child."""
    run = xml.parent_of(content)
    if run.find(W.br) is not None:
        for child in [child for child in xml.children(run) if child.tag != W.rPr]:
            run.addprevious(xml.make(W.r, None, *map(xml.clone, run.findall(W.rPr)), child))
        xml.remove(run)
    return xml.parent_of(content)
