"""The colour that a reader sees behind something on a page, through fills, gradients and pictures."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import pairwise, product

from docpatch.drawing import colors, outlines, values
from docpatch.drawing.colors import Color
from docpatch.drawing.measure.frames import Rectangle
from docpatch.drawing.theme import Theme
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import Fill
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnShape, shares_in
from docpatch.slides.measure.paint import CLEAR, Painter, Picture
from docpatch.slides.objects import connectors, free_space
from docpatch.slides.objects.geometry import Box, Point
from docpatch.slides.table import table_styles


class Ground:
    def __init__(self, page: DrawnPage, background_of: str | None = None) -> None:
        """`background_of` is another page, whose background this one is about to get."""
        self.page = page
        self._painter = Painter(page)
        self._fills: dict[Element, Fill | None] = {}
        self._pictures: dict[Element, Picture] = {}
        self._solid: dict[Fill, Color | None] = {}
        self._outlines: dict[Element, Element | None] = {}
        self._background = inheritance.background(page.package, background_of or page.part)

    def at(self, point: Point, items: Sequence[DrawnShape], cell: Element | None = None) -> Color | None:
        """What `items`, listed from the back, and the background show at a point. None if that is not known.

        `cell` is the cell of the last item that holds the point, where the caller knows it.
        """
        layers: list[Color] = []
        for color in self._layers(point, items, cell):
            if color is None:
                return None
            if color.alpha == 1 and not layers:
                return color
            layers += [color] if color.alpha else []
            if color.alpha > 0.99:
                break
        return reduce(lambda back, color: color.over(back), reversed(layers), colors.WHITE)

    def behind(self, item: DrawnShape, area: Rectangle) -> list[DrawnShape]:
        """The shapes that may lie under an area of an item, and the item itself."""
        # A few shapes are passed as they are, since finding the near ones lays out the text of them all.
        near = self.page.near(area) if self.page.is_crowded else self.page.own
        return [*self.page.inherited, *(other for other in near if other.depth <= item.depth)]

    def across(self, box: Box, items: Sequence[DrawnShape] | None = None, count: int = 5) -> list[Color]:
        """The known colours at a grid of points in a box. By default, all of the page's artwork counts."""
        items = self.artwork if items is None else items
        shares = [(n + 0.5) / count for n in range(count)]
        points = [(box.x + x * box.width, box.y + y * box.height) for y in shares for x in shares]
        return [color for point in points if (color := self.at(point, items))]

    @cached_property
    def artwork(self) -> list[DrawnShape]:
        """What the page draws, without the placeholders that only show a prompt."""
        is_slide = self.page.root.tag == P.sld
        return [
            i
            for i in self.page.items
            if i.role is None or (is_slide and not free_space.is_empty_placeholder(i.element))
        ]

    def _layers(
        self, point: Point, items: Sequence[DrawnShape], cell: Element | None
    ) -> Iterator[Color | None]:
        for item in reversed(items):
            if item.table:
                yield from self._of_table(item, point, cell if item is items[-1] else None)
            elif (place := shares_in(item.box, point)) is not None:
                yield self._of_shape(item, place, point)
        yield self._of_background(point)
        yield colors.WHITE

    def _of_background(self, point: Point) -> Color | None:
        x, y = (min(0.999, max(0, at / side)) for at, side in zip(point, self.page.size_emu, strict=True))
        return self._of_fill(self._background, (x, y))

    def _of_table(self, item: DrawnShape, point: Point, cell: Element | None) -> Iterator[Color | None]:
        package = self.page.package
        cell = item.cell_at(point) if cell is None else cell
        if cell is not None:
            if table_styles.is_undefined(package, item.part, cell):
                yield None
            yield self._of_fill(self._fill(item.part, cell), (0.5, 0.5))
            yield self._of_fill(inheritance.table_background(package, item.part, cell), (0.5, 0.5))

    def _of_shape(self, item: DrawnShape, place: Point, point: Point) -> Color | None:
        shape = item.element
        if shape.tag in (P.graphicFrame, P.contentPart):
            return None
        fill = self._fill(item.part, shape)
        if shape.tag == P.cxnSp or fill is None or fill.element.tag == A.noFill:
            return CLEAR
        if shape not in self._outlines:
            self._outlines[shape] = connectors.outline(self.page.package, item.part, shape)
        outline = self._outlines[shape]
        is_inside = True if outline is None else outlines.contains(outline, place)
        if is_inside is None and not self._painter.is_surely_inside(item, place):
            return None
        if is_inside is False:
            return CLEAR
        return self._of_background(point) if xml.flag(shape.get("useBgFill")) else self._of_fill(fill, place)

    def _fill(self, part: str, element: Element) -> Fill | None:
        if element not in self._fills:
            picture = element.find(P.blipFill)
            self._fills[element] = self.page.fill(part, element) if picture is None else Fill(picture, part)
        return self._fills[element]

    def _of_fill(self, fill: Fill | None, place: Point) -> Color | None:
        if fill is None or fill.element.tag == A.noFill:
            return CLEAR
        element, theme = fill.element, self.page.theme
        if fill in self._solid:
            return self._solid[fill]
        style_color = colors.resolve(fill.style_color, theme)
        if element.tag in (A.blipFill, P.blipFill):
            if element not in self._pictures:
                # A theme's own picture belongs to the theme, not to the page that picks it.
                owner = self.page.package.part_of(element.getroottree().getroot()) or fill.owner
                self._pictures[element] = Picture(self.page, owner, element)
            return self._pictures[element].color(*place, theme, style_color)
        if element.tag == A.gradFill:
            return _of_gradient(element, place, theme, style_color)
        if element.tag == A.pattFill:
            front, back = (
                colors.resolve(element.find(tag), theme, style_color) for tag in (A.fgClr, A.bgClr)
            )
            return back.mixed(front, 0.25) if front and back else None
        return self._solid.setdefault(fill, colors.resolve(element, theme, style_color))


def _of_gradient(fill: Element, place: Point, theme: Theme, style_color: Color | None) -> Color | None:
    stops = sorted(
        (values.fraction(stop.get("pos")), color)
        for stop in fill.iter(A.gs)
        if (color := colors.resolve(stop, theme, style_color))
    )
    if not stops:
        return None
    if (path := fill.find(A.path)) is not None:
        left, top, right, bottom = (
            values.fraction(xml.attribute(path, A.fillToRect, side)) for side in "ltrb"
        )
        center = (left + 1 - right) / 2, (top + 1 - bottom) / 2
        position = math.dist(place, center) / max(
            math.dist(corner, center) for corner in product((0, 1), repeat=2)
        )
    else:
        angle = math.radians(values.degrees(xml.attribute(fill, A.lin, "ang")))
        across, down = math.cos(angle), math.sin(angle)
        position = 0.5 + ((place[0] - 0.5) * across + (place[1] - 0.5) * down) / (abs(across) + abs(down))
    for (start, first), (end, second) in pairwise(stops):
        if start <= position < end:
            return first.mixed(second, (position - start) / (end - start))
    return stops[0 if position < stops[0][0] else -1][1]
