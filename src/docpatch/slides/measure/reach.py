"""How far a shape's text can lie from its box at most, which is far quicker to know than where it does lie."""

import re
from collections.abc import Hashable

from lxml import etree

from docpatch.drawing import values
from docpatch.drawing.measure import frames
from docpatch.drawing.measure.frames import Rectangle
from docpatch.drawing.measure.paragraphs import LINE_HEIGHT
from docpatch.drawing.theme import Theme
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.measure.text_layout import TextFrame, rectangle
from docpatch.slides.objects.geometry import Box

_TEXT = re.compile(r">[^<]+<")
_WIDEST_LETTER_EMS = 1.5


class Reaches:
    """The labels of a map differ in their words alone, so each way of formatting them is worked out once."""

    def __init__(self, package: Package, part: str, theme: Theme) -> None:
        self._package, self._part, self._theme = package, part, theme
        self._bounds: dict[Hashable, _Bound] = {}
        self._areas: dict[Hashable, Rectangle | None] = {}

    def of(self, shape: Element, box: Box) -> Rectangle | None:
        """In points: an area that holds the box and its text. None if only laying the text out can tell."""
        if shape.tag == P.graphicFrame:
            return None
        found = {element.tag: element for element in shape.iter(P.ph, A.prstGeom, P.txBody)}
        if (body := found.get(P.txBody)) is None:
            return rectangle(box)
        markup = etree.tostring(body, encoding="unicode")
        if box.rotation or box.flip_vertical or "\t" in markup or "\n" in markup or P.ph in found:
            return None
        wordless = _TEXT.sub("><", markup)
        characters = len(markup) - len(wordless)
        # A shape's style gives its text a font and a colour, on which the bound does not depend.
        form = wordless, _outline(found.get(A.prstGeom))
        if (key := (form, box.width, box.height, characters)) not in self._areas:
            if form not in self._bounds:
                self._bounds[form] = _Bound(TextFrame(self._package, self._part, body, self._theme))
            size = box.width / EMU_PER_POINT, box.height / EMU_PER_POINT
            self._areas[key] = self._bounds[form].area(*size, characters)
        area = self._areas[key]
        return area and area.moved(box.x / EMU_PER_POINT, box.y / EMU_PER_POINT)


def _outline(geometry: Element | None) -> Hashable:
    """A preset with its adjustments."""
    if geometry is None:
        return None
    return geometry.get("prst"), *[tuple(guide.items()) for guides in geometry[:] for guide in guides[:]]


class _Bound:
    """The most room that any words could take in a text frame, with its paragraphs and their formatting."""

    def __init__(self, frame: TextFrame) -> None:
        self._frame = frame
        paragraphs, runs = frame.text.paragraphs(frame.autofit), frame.text.every_run
        self._size = size = max((frame.autofit.scaled(run.size) for run in runs), default=0)
        spacing = max((abs(values.points(run.properties.get("spc"))) for run in runs), default=0)
        self._letter = _WIDEST_LETTER_EMS * size + spacing
        self._line = max([LINE_HEIGHT * size, *(each.line_spacing.at(size) for each in paragraphs)])
        self._gaps = sum(abs(each.before.at(size)) + abs(each.after.at(size)) for each in paragraphs)
        self._breaks = sum(each.text.count("\v") + 1 for each in paragraphs)
        margins = (abs(each.margin_start) + abs(each.margin_end) + abs(each.indent) for each in paragraphs)
        self._margin = max(margins, default=0) + size  # With room for a bullet.
        is_turned = frame.turn or values.degrees(frame.properties.get("rot"))
        self._is_plain = size and not is_turned and values.number(frame.properties.get("numCol")) < 2

    def area(self, width: float, height: float, characters: int) -> Rectangle | None:
        """From the top left corner of a box of this size."""
        if not self._is_plain:
            return None
        frame, inside = self._frame, self._frame.area(width, height)
        lines, aside = float(self._breaks), characters * self._letter
        if frame.wraps:
            # Two lines in a row hold more than one could.
            lines += characters * min(1, 2 / max(1, (inside.width - self._margin) // self._letter))
            aside = self._letter
        aside += self._margin + max(0, -inside.width)
        excess = max(0, lines * self._line + self._gaps - inside.height)
        text = Rectangle(
            inside.left - aside,
            inside.top - excess * frame.anchor - self._size,
            inside.right + aside,
            inside.bottom + excess * (1 - frame.anchor) + self._size,
        )
        return frames.union([text, Rectangle(0, 0, width, height)])
