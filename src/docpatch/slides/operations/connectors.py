"""Adding connectors, and attaching their ends anew."""

import math
from itertools import islice, product
from typing import ClassVar, Literal, NamedTuple

from docpatch.drawing.fills import AnyLine
from docpatch.drawing.format_requests import require_a_change
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu
from docpatch.slides.formatting import shape_format
from docpatch.slides.model import slides_model
from docpatch.slides.objects import (
    connector_routes,
    connectors,
    geometry,
    insertion,
    locks,
    shape_moves,
    shapes,
    transforms,
)
from docpatch.slides.objects.connector_routes import End, Kind
from docpatch.slides.objects.geometry import Box
from docpatch.text.content import Name

Side = Literal["top", "left", "bottom", "right"]

_MOST_OBSTACLES, _MOST_SHAPES = 12, 80
_DIRECTIONS = {"right": 0, "bottom": 90, "left": 180, "top": 270}
_CONNECTOR = """
<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="0" name=""/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>
<p:spPr><a:prstGeom prst="straightConnector1"><a:avLst/></a:prstGeom>
<a:ln w="19050"><a:tailEnd type="triangle"/></a:ln></p:spPr><p:style>
<a:lnRef idx="1"><a:schemeClr val="accent1"/></a:lnRef><a:fillRef idx="0"><a:schemeClr val="accent1"/></a:fillRef>
<a:effectRef idx="0"><a:schemeClr val="accent1"/></a:effectRef>
<a:fontRef idx="minor"><a:schemeClr val="tx1"/></a:fontRef></p:style></p:cxnSp>"""


class Point(Fields, kw_only=True):
    x: Length
    y: Length


class _Choice(NamedTuple):
    """A place where an end could be."""

    end: End
    shape: Element | None = None
    site: int = 0


class Connection(Operation, kw_only=True):
    address_fields = ("start", "end")

    start: str | Point | None = None
    end: str | Point | None = None
    start_side: Side | None = None
    end_side: Side | None = None
    kind: Kind | None = None

    def connect(self, edit: Edit, node: Node, present: list[_Choice]) -> None:
        """Draw the connector between the nearest sites. An end that the request leaves out is as `present`."""
        connector = node.element
        wanted = ((self.start, self.start_side), (self.end, self.end_side))
        options = [_choices(edit, node.part, *asked, old) for asked, old in zip(wanted, present, strict=True)]
        pairs = [(a, b) for a, b in product(*options) if math.dist(a.end.point, b.end.point) >= 1]
        if not pairs:
            raise DocpatchError("INVALID_REQUEST", "Both ends are at one point. Give another side or point.")
        kind, obstacles = self.kind or connectors.kind_of(connector), _obstacles(edit, node.part, options)
        chosen = min(pairs, key=lambda pair: connector_routes.cost(kind, pair[0].end, pair[1].end, obstacles))
        ends = zip(connectors.ENDS, connectors.joints(connector), chosen, present, strict=True)
        for tag, joint, choice, old in ends:
            if choice is not old and choice.shape is not None:
                connectors.attach(edit, connector, tag, choice.shape, choice.site)
            elif choice is not old and joint is not None:
                connectors.detach(edit, joint)
        connectors.draw(edit, node.part, connector, kind, chosen[0].end, chosen[1].end)
        transforms.refit(edit, xml.parent_of(connector))


class AddConnector(Connection, tag="add_connector", kw_only=True):
    """Add an arrow from `start` to `end`, each a shape that it then follows or a point.

    It joins the sides that give a short, clear route unless told. `"line":{"end_arrow":"none"}` gives a plain line.
    """

    risk = "medium_high"
    needs_target = False
    example: ClassVar = {"target": "s3#9f2c", "start": "s3/sh4#77e1", "end": "s3/sh5#0c3d", "kind": "elbow"}

    start: str | Point
    end: str | Point
    line: AnyLine | None = None
    name: Name | None = None

    def run(self, edit: Edit) -> Node:
        parts = [edit.node(address, "shape").part for address in self.addresses()]
        is_implied = edit.optional_target is None and parts
        page = slides_model(edit).page(parts[0]) if is_implied else edit.target(*PAGE_KINDS)
        spot = insertion.Spot(page, Box(0, 0, 0, 0))
        node = insertion.add(edit, spot, xml.fragment(_CONNECTOR), "Connector", self.name)
        self.connect(edit, node, [_Choice(End((0, 0)))] * 2)
        shape_format.paint(edit, node, None, self.line, None)
        return node


class Reconnect(Connection, tag="reconnect", kw_only=True):
    """Attach a connector's `start` or `end` to another shape, side or point, or change its kind."""

    risk = "medium"
    example: ClassVar = {"target": "s3/sh9#5d10", "end": "s3/sh6#b2a4"}

    def run(self, edit: Edit) -> None:
        require_a_change(self)
        node, model = edit.target("shape"), slides_model(edit)
        if node.element.tag != P.cxnSp:
            message = f"{model.path(node)} is no connector. The shapes view gives each shape's kind."
            raise DocpatchError("INVALID_REQUEST", message)
        locks.require_unlocked(edit, node.element)
        present = []
        points = connectors.end_points(shape_moves.box_of(edit, node))
        for joint, point in zip(connectors.joints(node.element), points, strict=True):
            shape = connectors.joined(joint)
            site = connectors.site_of(edit.package, node.part, joint, shape)
            present.append(_Choice(End(point, site.direction if site else None), shape))
        self.connect(edit, node, present)


def _choices(
    edit: Edit, part: str, place: str | Point | None, side: Side | None, old: _Choice
) -> list[_Choice]:
    shape = _joined(edit, part, place) if isinstance(place, str) else None if place else old.shape
    if side and shape is None:
        raise DocpatchError("INVALID_REQUEST", "Only an end that is attached to a shape has a side.")
    if isinstance(place, Point):
        return [_Choice(End((emu(place.x), emu(place.y))))]
    if shape is None or not (place or side):
        return [old]
    found = [_Choice(site, shape, n) for n, site in enumerate(connectors.sites(edit.package, part, shape))]
    if not found:
        message = (
            f"{edit.model.path(Node('shape', part, shape))} has no place for a connector. "
            'Join another shape, such as a member of the group, or give a point {"x":…,"y":…}.'
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    return [_on_side(found, shape_moves.box_of(edit, Node("shape", part, shape)), side)] if side else found


def _joined(edit: Edit, part: str, address: str) -> Element:
    node, model = edit.node(address, "shape"), slides_model(edit)
    if node.part != part:
        raise DocpatchError("INVALID_REQUEST", f"{address} is not on {model.path(model.page(part))}.")
    id_ = shapes.id_of(node.element)
    is_repeated = len(shapes.having(edit.package, part, "id", id_)) > 1  # Perhaps only by its second form.
    if is_repeated and len(model.shapes_by_id(model.page(part)).get(id_, ())) > 1:
        message = f"{address} shares its id with another shape, so a connector cannot name it. Give a point."
        raise DocpatchError("AMBIGUOUS_TARGET", message)
    return node.element


def _on_side(choices: list[_Choice], box: Box, side: Side) -> _Choice:
    """The site nearest to the middle of that side, as the shape is seen."""
    middle, angle = box.bounds().middle_of_side(_DIRECTIONS[side]), math.radians(_DIRECTIONS[side])
    facing = [c for c in choices if math.cos(math.radians(c.end.direction or 0) - angle) > 0.7]
    return min(facing or choices, key=lambda choice: math.dist(choice.end.point, middle))


def _obstacles(edit: Edit, part: str, options: list[list[_Choice]]) -> list[Box]:
    """The boxes of the shapes nearest to the ends, which the connector should go around."""
    ends = [Box(round(c.end.point[0]), round(c.end.point[1]), 0, 0) for choices in options for c in choices]
    middle = transforms.union(ends).center
    drawn = (
        s
        for s in shapes.from_front(shapes.tree(edit.package.xml(part)))
        if s.tag in (P.sp, P.pic) and shapes.placeholder(s) is None
    )
    groups: geometry.Groups = {}
    boxes = [
        box
        for shape in list(islice(drawn, _MOST_SHAPES))[::-1]
        if (box := geometry.box(edit.package, part, shape, groups))
    ]
    return sorted(boxes, key=lambda box: math.dist(box.center, middle))[:_MOST_OBSTACLES]
