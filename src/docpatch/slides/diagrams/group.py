"""Finds the layout and text size at which a diagram fits, and makes a group of shapes of it."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from docpatch.drawing import fills, presets
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.diagrams import detours
from docpatch.slides.diagrams.canvas import Block, Canvas, Page, Wire, Words
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.objects import connector_routes, connectors, shapes, transforms
from docpatch.slides.objects.connector_routes import End, Kind
from docpatch.slides.objects.geometry import Box

Drawing = Callable[[Canvas], None]
_SIZES = (32, 28, 24, 22, 20, 18, 16, 14, 12, 11, 10, 9)
_GOOD_ENOUGH = 0.72
"""A layout gives way to a later one only if its text would be smaller than this share of the other's."""
_COMFORTABLE_SIZE = 14
"""Below this, every point of size counts."""
_CONNECTOR = (
    '<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="0" name=""/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr><p:spPr/></p:cxnSp>'
)


def best(page: Page, drawings: Sequence[Drawing], most_size: float) -> Canvas | None:
    """The first of the layouts in which the text is nearly as large as in any."""
    for whole_words in (True, False):
        found: list[Canvas] = []
        for drawing in drawings:
            for size in (size for size in _SIZES if size <= max(most_size, 12)):
                drawing(canvas := Canvas(page, size))
                if canvas.fits(whole_words=whole_words):
                    found.append(canvas)
                    break
            if found and found[0].size >= most_size * _GOOD_ENOUGH:
                break
        if found:
            largest = max(canvas.size for canvas in found)
            least = max(largest * _GOOD_ENOUGH, min(largest, _COMFORTABLE_SIZE))
            return next(canvas for canvas in found if canvas.size >= least)
    return None


def made(canvas: Canvas, new_id: Callable[[], str]) -> tuple[Element, Box, str]:
    """The detached group, its box, and the text that the request gave it."""
    room, group = canvas.page.room, xml.fragment(shapes.GROUP)
    drawn = {block: _shape(canvas, block, new_id()) for block in canvas.blocks}
    group.extend(drawn.values())
    paths: list[detours.Path] = []
    for wire in (wires := sorted(canvas.wires, key=_order)):
        group.append(connector := _connector(canvas, wire, drawn, paths))
        shapes.properties(connector).attrib.update({"id": (id_ := new_id()), "name": f"Connector {id_}"})
    labels = [_label(canvas, w.label, path, paths) for w, path in zip(wires, paths, strict=True) if w.label]
    group.extend(_shape(canvas, label, new_id()) for label in labels)
    box = transforms.members_extent(group) or room
    transforms.state(group, box)
    transforms.state_inside(group, box)
    return group, box, "\n".join(words.text for block in (*canvas.blocks, *labels) for words in block.words)


def _order(wire: Wire) -> float:
    """Fixed connectors come first, and then the short ones, so that a long loop goes around them."""
    return 0 if wire.sides else math.dist(wire.start.box().center, wire.end.box().center)


def _shape(canvas: Canvas, block: Block, id_: str) -> Element:
    shape = canvas.shape(block)
    name = " ".join(block.words[0].text.split())[:40] if block.words else f"Shape {id_}"
    shapes.properties(shape).attrib.update({"id": id_, "name": name})
    if block.fill is None:
        shape[0][1].set("txBox", "1")
    transforms.state(shape, block.box(*canvas.page.room[:2]))
    return shape


def _connector(canvas: Canvas, wire: Wire, drawn: dict[Block, Element], paths: list[detours.Path]) -> Element:
    """`paths` are those of the connectors so far, and get this one's."""
    package, room = canvas.page.package, canvas.page.room
    sites = [
        connectors.sites_in(drawn[block].find(f"{P.spPr}/{A.prstGeom}"), block.box(room.x, room.y))
        for block in (wire.start, wire.end)
    ]
    if wire.sides:
        start, end = (
            _on_side(own, block.box(room.x, room.y), side)
            for own, block, side in zip(sites, (wire.start, wire.end), wire.sides, strict=True)
        )
        is_level = min(abs(a - b) for a, b in zip(start.point, end.point, strict=True)) < EMU_PER_POINT
        kind: Kind = "straight" if is_level and start.direction != end.direction else "elbow"
        route = connector_routes.route(kind, start, end, (canvas.gap * 0.4 * EMU_PER_POINT,) * 2)
    else:
        boxes = [block.box(room.x, room.y) for block in canvas.blocks]
        start, end, route = detours.best(sites[0], sites[1], boxes, paths, room)
    paths.append(connector_routes.points(route))
    connector = xml.fragment(_CONNECTOR)
    for tag, block, own, site in zip(
        connectors.ENDS, (wire.start, wire.end), sites, (start, end), strict=True
    ):
        connector[0][1].append(xml.make(tag, {"id": shapes.id_of(drawn[block]), "idx": str(own.index(site))}))
    transforms.state(connector, route.box)
    color = canvas.palette.text.paint if wire.has_arrow else canvas.palette.accent.paint
    line = xml.make(
        A.ln,
        {"w": "19050"},
        fills.fill(package, color),
        *([xml.make(A.tailEnd, {"type": "triangle"})] if wire.has_arrow else []),
    )
    connector[1].extend([presets.geometry(route.preset, route.adjustments), line])
    return connector


def _on_side(sites: list[End], box: Box, direction: int) -> End:
    return min(sites, key=lambda site: math.dist(site.point, box.middle_of_side(direction)))


def _label(canvas: Canvas, text: str, path: detours.Path, paths: list[detours.Path]) -> Block:
    """Beside the middle of the longest stretch, or of the last one where several links share the first."""
    words = [Words(" ".join(text.split()), canvas.palette.text, 0.7)]
    width, height = (
        canvas.length(words) + canvas.size * 0.3,
        max(canvas.size * 0.7, text_fit.READABLE_SIZE) * 1.4,
    )
    stretches = [pair for pair in pairwise(path) if math.dist(*pair) > EMU_PER_POINT]
    start, end = max(reversed(stretches), key=lambda pair: round(math.dist(*pair) / EMU_PER_POINT))
    x, y = (
        ((a + b) / 2 - origin) / EMU_PER_POINT
        for a, b, origin in zip(start, end, canvas.page.room[:2], strict=True)
    )
    if abs(start[0] - end[0]) > abs(start[1] - end[1]):
        sides = [Block(x - width / 2, top, width, height, words, inset=0) for top in (y - height - 1, y + 1)]
    else:
        sides = [
            Block(left, y - height / 2, width, height, words, align=align, inset=0)
            for left, align in ((x + 3, "l"), (x - width - 3, "r"))
        ]
    taken = [rectangle(block.box(*canvas.page.room[:2])) for block in canvas.blocks]

    def clashes(side: Block) -> int:
        box = side.box(*canvas.page.room[:2])
        return sum(map(rectangle(box).meets, taken)) + sum(
            connector_routes.crosses(each, box) for each in paths
        )

    return min(sides, key=clashes)
