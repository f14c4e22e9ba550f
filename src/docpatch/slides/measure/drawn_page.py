"""A slide as it is drawn: what is visible, from the back to the front, with its text laid out."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from math import isqrt
from typing import NamedTuple

from docpatch.drawing.measure import frames
from docpatch.drawing.measure.frames import Rectangle
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.measure.table_layout import Table
from docpatch.slides.measure.text_layout import Layout, TextFrame, rectangle
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.objects.geometry import Box, Point

_LIKELY = 12
_CROWD = 40
_SCANS_WORTH_AN_INDEX = 20


class DrawnShape(NamedTuple):
    """A shape that is not a group, at its place on the slide."""

    element: Element
    id: str
    part: str
    box: Box
    """For a table, as it has grown."""
    depth: int
    """Higher is nearer to the viewer."""
    table: Table | None = None
    cell_boxes: tuple[Box, ...] = ()

    @property
    def role(self) -> str | None:
        placeholder = shapes.placeholder(self.element)
        return None if placeholder is None else inheritance.family(placeholder)

    @property
    def is_graphic(self) -> bool:
        """Whether it is a chart or a diagram."""
        return shapes.kind(self.element) in ("chart", "chartex", "smartart")

    def cell_at(self, point: Point) -> Element | None:
        """The cell of a table that holds a point."""
        if self.table is None or shares_in(self.box, point) is None:
            return None
        cells = zip(self.table.cells, self.cell_boxes, strict=True)
        return next((cell.element for cell, box in cells if shares_in(box, point)), None)


class DrawnText(NamedTuple):
    """The text of a shape or of one table cell. It shows at least one line."""

    item: DrawnShape
    holder: Element
    frame: TextFrame
    box: Box
    layout: Layout
    ink: Rectangle
    """The upright bounds of all its lines, in points."""
    lines: list[tuple[Rectangle, Box]]
    """Each line of the layout, after its own upright bounds."""


class DrawnPage:
    def __init__(self, model: SlidesModel, part: str, around: Box | None = None) -> None:
        """With `around`, only what may lie behind a new shape in that box is read, which is quick on any page."""
        self._model = model
        self.package = package = model.package
        self.part = part
        self.root = package.xml(part)
        self.theme = theme_of(package, part)
        self.size_emu = geometry.slide_size(package)
        self.bounds = rectangle(Box(0, 0, *self.size_emu))
        self._texts: dict[int, list[DrawnText]] = {}
        self._extents: dict[int, Rectangle] = {}
        self._inks: dict[int, Rectangle] = {}
        self._scans = 0
        self._laid_out_at_index = 0
        self.items: list[DrawnShape] = []
        """With those of the layout and the master."""
        groups: geometry.Groups = {}
        for owner in inheritance.shown_owners(package, part):
            tree = shapes.tree(package.xml(owner))
            for shape, id_ in _visible(shapes.members(tree) if around is None else _likely_behind(tree)):
                is_drawn = owner == part or shapes.placeholder(shape) is None
                box = geometry.box(package, owner, shape, groups) if is_drawn else None
                if box and (around is None or rectangle(box).meets(rectangle(around))):
                    self.items.append(self._item(shape, id_, owner, box))
        self.inherited = [item for item in self.items if item.part != part]
        self.own = [item for item in self.items if item.part == part and not self._is_parked(item)]

    @property
    def texts(self) -> list[DrawnText]:
        """The texts of the slide itself, without those of its layout and master."""
        return [text for item in self.own for text in self.texts_of(item)]

    def texts_of(self, item: DrawnShape) -> list[DrawnText]:
        if item.depth not in self._texts:
            self._texts[item.depth] = list(self._laid_out(item))
        return self._texts[item.depth]

    def extent(self, item: DrawnShape) -> Rectangle:
        """The upright bounds of its box and its text, in points."""
        if item.depth not in self._extents:
            inks = (text.ink for text in self.texts_of(item))
            self._extents[item.depth] = frames.union([rectangle(item.box), *inks])
        return self._extents[item.depth]

    def fill(self, part: str, element: Element) -> inheritance.Fill | None:
        """That of a shape or cell of this page, its layout or its master."""
        return inheritance.fill(self.package, part, element, self.theme if part == self.part else None)

    def ink(self, item: DrawnShape) -> Rectangle:
        """The bounds of what a shape visibly draws: its text if it has no fill, else its whole extent."""
        if item.depth not in self._inks:
            fill = self.fill(item.part, item.element)
            is_plain = not item.table and (fill is None or fill.element.tag == A.noFill)
            texts = self.texts_of(item)
            self._inks[item.depth] = texts[0].ink if texts and is_plain else self.extent(item)
        return self._inks[item.depth]

    def near(self, area: Rectangle) -> list[DrawnShape]:
        """The slide's own items whose extent may meet `area`, from the back."""
        self._scans += 1
        # A bound is several times the true extent, so it is replaced once a good share of those are known.
        if self.is_crowded and 4 * (len(self._texts) - self._laid_out_at_index) > len(self.own):
            self._tighten()
        depths: Iterable[int] = self._reaches
        if self._scans > _SCANS_WORTH_AN_INDEX:
            depths = sorted(set().union(*(self._by_tile.get(tile, ()) for tile in self._tiles(area))))
        return [self.items[depth] for depth in depths if self._reaches[depth].meets(area)]

    @property
    def is_crowded(self) -> bool:
        return len(self.own) >= _CROWD

    def is_animated(self, item: DrawnShape, *classes: str) -> bool:
        """Whether it or a group around it has an effect of these classes: "entr", "exit", "path"."""
        if not self._effects:
            return False
        ids = map(shapes.id_of, (item.element, *item.element.iterancestors(P.grpSp)))
        return item.part == self.part and any((id_, kind) in self._effects for id_ in ids for kind in classes)

    @cached_property
    def _effects(self) -> set[tuple[str | None, str | None]]:
        return effects(self.root)

    @cached_property
    def _reaches(self) -> dict[int, Rectangle]:
        """By depth, an area that holds the item's extent. In a crowd, no text is laid out for it."""
        if not self.is_crowded or len(self._texts) >= len(self.own):
            return {item.depth: self.extent(item) for item in self.own}
        from docpatch.slides.measure.reach import Reaches

        reaches = Reaches(self.package, self.part, self.theme)
        return {
            item.depth: (item.depth not in self._texts and reaches.of(item.element, item.box))
            or self.extent(item)
            for item in self.own
        }

    def _tighten(self) -> None:
        self._laid_out_at_index = len(self._texts)
        self._reaches.update(
            (item.depth, self.extent(item)) for item in self.own if item.depth in self._texts
        )
        self.__dict__.pop("_by_tile", None)

    @cached_property
    def _by_tile(self) -> dict[tuple[int, int], list[int]]:
        """Index the shapes by a grid over the slide, since a map or a diagram has too many to compare in pairs."""
        found: dict[tuple[int, int], list[int]] = {}
        for depth, reach in self._reaches.items():
            for tile in self._tiles(reach):
                found.setdefault(tile, []).append(depth)
        return found

    def _tiles(self, area: Rectangle) -> Iterator[tuple[int, int]]:
        count = isqrt(len(self.own)) // 2 + 1
        sides = (self.bounds.width, self.bounds.height) * 2
        left, top, right, bottom = (
            min(count, max(0, int(edge / side * count))) for edge, side in zip(area, sides, strict=True)
        )
        return product(range(left, right + 1), range(top, bottom + 1))

    def _is_parked(self, item: DrawnShape) -> bool:
        """Whether a shape is off the slide on purpose: a title for screen readers, or one that Morph brings in."""
        x, y, width, height, rotation = item.box[:5]
        if (
            not rotation
            and 0 <= x < self.size_emu[0]
            and 0 <= y < self.size_emu[1]
            and min(width, height) > 0
        ):
            return False
        return not rectangle(item.box).meets(self.bounds) and (item.role == "title" or self._morphs)

    @cached_property
    def _morphs(self) -> bool:
        slides = self._model.parts("slide")
        pair = slides[slides.index(self.part) :][:2] if self.part in slides else []
        return any(morphs(self.package.xml(slide)) for slide in pair)

    def _item(self, shape: Element, id_: str, owner: str, box: Box) -> DrawnShape:
        element = shapes.table(shape) if shape.tag == P.graphicFrame else None
        if element is None:
            return DrawnShape(shape, id_, owner, box, len(self.items))
        table = Table(self.package, owner, element, self.theme)
        heights = table.heights_emu()
        grown = Box(box.x, box.y, table.width_emu, sum(heights), owner=box.owner)
        return DrawnShape(shape, id_, owner, grown, len(self.items), table, tuple(table.boxes(box, heights)))

    def _laid_out(self, item: DrawnShape) -> Iterator[DrawnText]:
        holders = []
        if item.table:
            cells = zip(item.table.cells, item.cell_boxes, strict=True)
            holders = [(cell.element, cell.frame, box) for cell, box in cells if box.y < self.size_emu[1]]
        elif (body := item.element.find(P.txBody)) is not None and body.find(f".//{A.t}") is not None:
            holders = [(item.element, TextFrame(self.package, item.part, body, self.theme), item.box)]
        for holder, frame, box in holders:
            if not frame.is_warped and (layout := frame.layout(box)).lines:
                areas = list(map(rectangle, layout.lines))
                lines = list(zip(areas, layout.lines, strict=True))
                yield DrawnText(item, holder, frame, box, layout, frames.union(areas), lines)


def shares_in(box: Box, point: Point) -> Point | None:
    """Where a point lies in a box, from 0 to 1 each way; None if outside."""
    x, y = box.unplaced(point)
    if box.x <= x < box.x + box.width and box.y <= y < box.y + box.height:
        return (x - box.x) / box.width, (y - box.y) / box.height
    return None


def effects(root: Element) -> set[tuple[str | None, str | None]]:
    """The id of each animated shape of a page, with the class of its effect."""
    found = (node for node in _after_shapes(root, P.cTn) if node.get("presetClass"))
    return {(target.get("spid"), node.get("presetClass")) for node in found for target in node.iter(P.spTgt)}


def morphs(root: Element) -> bool:
    return any(transition.find("{*}morph") is not None for transition in _after_shapes(root, P.transition))


def _after_shapes(root: Element, tag: str) -> Iterator[Element]:
    """The elements with this tag in a page's timing or transition, without a walk through its shapes."""
    return (found for child in xml.children(root) if child.tag != P.cSld for found in child.iter(tag))


def _likely_behind(tree: Element | None) -> Iterable[Element]:
    """Of a crowded page, the hindmost shapes, which are its backdrops, and the latest."""
    if tree is None or len(tree) <= 3 * _LIKELY:
        return shapes.members(tree)
    return [child for child in (*tree[:_LIKELY], *tree[-_LIKELY:]) if child.tag in shapes.TAGS]


def _visible(members: Iterable[Element]) -> Iterator[tuple[Element, str]]:
    """Each with its id."""
    for shape in members:
        if not xml.flag((own := shapes.properties(shape)).get("hidden")):
            yield from (
                _visible(shapes.members(shape)) if shape.tag == P.grpSp else [(shape, own.get("id", "0"))]
            )
