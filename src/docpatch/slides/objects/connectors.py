"""Connectors: where their ends are, which shapes they are attached to, and how they are redrawn."""

import math
from collections.abc import Collection, Sequence

from docpatch.drawing import presets
from docpatch.package import xml
from docpatch.package.lookup import Key
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import connector_routes, geometry, shapes, transforms
from docpatch.slides.objects.connector_routes import End, Kind, Route
from docpatch.slides.objects.geometry import Box, Point

ENDS = (A.stCxn, A.endCxn)


def outline(package: Package, part: str, shape: Element) -> Element | None:
    """The `a:prstGeom` or `a:custGeom` that a shape has or inherits."""
    found = inheritance.chain(package, part, shape).below(P.spPr).child(A.prstGeom, A.custGeom)
    return found.element if found else None


def sites(package: Package, part: str, shape: Element) -> list[End]:
    """Where connectors can be attached, by index, on the slide."""
    box = geometry.box(package, part, shape)
    if box is None or shape.tag in (P.grpSp, P.cxnSp):
        return []
    return sites_in(outline(package, part, shape), box)


def sites_in(stated: Element | None, box: Box) -> list[End]:
    """The sites of an outline in a box."""
    found = []
    for site in presets.sites(stated, box.width, box.height):
        direction = 180 - site.direction if box.flip_horizontal else site.direction
        direction = -direction if box.flip_vertical else direction
        found.append(End(box.placed((box.x + site.x, box.y + site.y)), (direction + box.rotation) % 360))
    return found


def end_points(box: Box) -> list[Point]:
    return box.corners()[::2]


def route_of(connector: Element, box: Box) -> Route:
    adjustments = presets.adjustments_of(connector.find(f"{P.spPr}/{A.prstGeom}"))
    preset = shapes.preset(connector) or ""
    return Route(box, preset if preset in presets.outlines() else "", dict(adjustments))


def path(connector: Element, box: Box) -> list[Point]:
    return connector_routes.points(route_of(connector, box))


def kind_of(connector: Element) -> Kind:
    preset = shapes.preset(connector) or ""
    return "elbow" if preset.startswith("bent") else "curved" if preset.startswith("curved") else "straight"


def joints(connector: Element) -> list[Element | None]:
    """The `a:stCxn` and the `a:endCxn`; None for an end that is free."""
    return [connector.find(f"*/{P.cNvCxnSpPr}/{tag}") for tag in ENDS]


def joined(joint: Element | None) -> Element | None:
    """The shape that an end is attached to; None if several have its id."""
    if joint is None or not (id_ := joint.get("id", "")).isdecimal():
        return None
    names = joint.getroottree().iterfind(f".//{P.cNvPr}[@id='{id_}']")
    found = [shapes.holder(name) for name in names if not xml.in_fallback(name)]
    return found[0] if len(found) == 1 else None


def attached_to(package: Package, part: str, ids: Collection[str]) -> list[Element]:
    """The ends on a page that name one of these shapes."""
    keys = [Key((), tag, "id", part) for tag in ENDS]
    return [joint for id_ in sorted(ids) for key in keys for joint in package.having(key, id_)]


def site_of(package: Package, part: str, joint: Element | None, shape: Element | None) -> End | None:
    index = "" if joint is None else joint.get("idx", "")
    found = [] if shape is None else sites(package, part, shape)
    return found[int(index)] if index.isdecimal() and int(index) < len(found) else None


def attach(edit: Edit, connector: Element, tag: str, shape: Element, index: int) -> None:
    holder = connector.find(f"*/{P.cNvCxnSpPr}")
    if holder is not None:
        edit.steps.put(holder, xml.make(tag, {"id": shapes.id_of(shape), "idx": str(index)}))


def detach(edit: Edit, joint: Element) -> None:
    edit.steps.drop(joint.getparent(), xml.tag_of(joint))


def draw(
    edit: Edit, part: str, connector: Element, kind: Kind, start: End, end: End, old: Sequence[End] = ()
) -> None:
    """Make the connector run between two points of the slide. Given its `old` ends, it keeps its bends."""
    route = connector_routes.route(kind, start, end)
    if old and (box := geometry.box(edit.package, part, connector)):
        usual = connector_routes.route(kind, old[0], old[1])
        route = connector_routes.with_bends_of(route, usual, route_of(connector, box))
    if kind != "straight" or kind_of(connector) != kind:
        edit.steps.put(connector, presets.geometry(route.preset, route.adjustments), within=[P.spPr])
    transforms.put(edit, connector, route.box)
    drawn = end_points(geometry.box(edit.package, part, connector) or route.box)
    off = max(math.dist(a, b.point) for a, b in zip(drawn, (start, end), strict=True))
    edit.confirm(off <= 1000 + transforms.precision_emu(connector), "the connector reaches both ends")
