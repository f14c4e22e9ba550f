"""Moves and resizes a shape. Connectors follow it, groups refit, and a table's grid stays in step."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.part_copies import drawing_part
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import DSP, A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.objects import connectors, geometry, locks, shapes, transforms
from docpatch.slides.objects.connector_routes import End
from docpatch.slides.objects.geometry import Box, Point
from docpatch.slides.paragraphs import smartart
from docpatch.tables.grid import shared_out

_ON_SITE_EMU = 4 * EMU_PER_PIXEL


class _OldEnd(NamedTuple):
    """One end of a connector, as it was before a change."""

    point: Point
    joint: Element | None
    shape: Element | None
    box: Box | None
    site: End | None
    preset: str | None


def box_of(edit: Edit, node: Node) -> Box:
    """The shape's box on the slide; that of its members for a group that states none."""
    box = geometry.box(edit.package, node.part, node.element)
    if node.element.tag == P.grpSp and not (box and (box.width or box.height)):
        inside = transforms.members_extent(node.element)
        box = inside and geometry.to_slide(inside, node.element)
    if box is None:
        message = f"{edit.model.path(node)} has no position. Give it x, y, width and height with place_shape."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    return box


def place(edit: Edit, node: Node, box: Box, *, is_new: bool = False) -> None:
    """Write and confirm a box in slide coordinates. A connector lets go at each end that moves."""
    shape, old = node.element, geometry.box(edit.package, node.part, node.element)
    if old is not None and old[:7] == box[:7]:
        return
    is_resized = old is None or old[2:4] != box[2:4]
    if not is_new:
        locks.require_unlocked(edit, shape, *(["noResize"] if is_resized else []))
    if shape.tag == P.graphicFrame and any(box[4:7]) and (old is None or old[4:7] != box[4:7]):
        message = f"PowerPoint cannot turn or flip a {shapes.kind(shape)}. Leave out rotation and flips."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if shape.tag == P.contentPart and old is None:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "This ink states no box to move. delete_shape removes it."
        )
    if shape.tag == P.cxnSp and old is not None:
        ends = zip(connectors.joints(shape), *map(connectors.end_points, (old, box)), strict=True)
        for joint, before, after in ends:
            if joint is not None and math.dist(before, after) > EMU_PER_PIXEL:
                connectors.detach(edit, joint)
    with followed(edit, node):
        stated = geometry.stated_box(shape)
        transforms.put(edit, shape, box)
        if is_resized and shape.tag == P.graphicFrame:
            _resize_content(edit, node, stated or old, old, box)
        transforms.refit(edit, xml.parent_of(shape))
        seen = geometry.box(edit.package, node.part, shape) or box
        off = max(math.dist(a, b) for a, b in zip(seen.corners(), box.corners(), strict=True))
        edit.confirm(off <= 10 + 2 * transforms.precision_emu(shape), "the shape is at its place")


@contextmanager
def followed(edit: Edit, node: Node) -> Iterator[None]:
    """Connectors stay attached through a change to the shape's box or outline."""
    package, part, root = edit.package, node.part, edit.package.xml(node.part)
    changed = {node.element, *(shapes.walk(node.element) if node.element.tag == P.grpSp else ())}
    ids = set(map(shapes.id_of, changed))
    touching = {shapes.holder(joint) for joint in connectors.attached_to(package, part, ids)} | changed
    watched = {}
    has_connector = any(each is not None and each.tag == P.cxnSp for each in touching)
    for connector in filter(touching.__contains__, root.iter(P.cxnSp)) if has_connector else ():
        olds = _old_ends(edit, part, connector)
        if any(old.shape is not None and (old.shape in changed) != (connector in changed) for old in olds):
            watched[connector] = olds
    yield
    with edit.steps.supporting():
        for connector, olds in watched.items():
            if connector is not node.element:
                now = connectors.end_points(geometry.box(package, part, connector) or Box(0, 0, 0, 0))
                start, end = (_end_now(edit, part, old, at) for old, at in zip(olds, now, strict=True))
                _renumber(edit, part, connector, olds, (start, end))
                before = [End(old.point, old.site.direction if old.site else None) for old in olds]
                connectors.draw(edit, part, connector, connectors.kind_of(connector), start, end, before)
                transforms.refit(edit, xml.parent_of(connector))


def _old_ends(edit: Edit, part: str, connector: Element) -> list[_OldEnd]:
    box = geometry.box(edit.package, part, connector)
    found = []
    for joint, point in zip(
        connectors.joints(connector), connectors.end_points(box) if box else (), strict=False
    ):
        shape = connectors.joined(joint)
        held = None if shape is None else geometry.box(edit.package, part, shape)
        site = connectors.site_of(edit.package, part, joint, shape)
        found.append(
            _OldEnd(point, joint, shape, held, site, None if shape is None else shapes.preset(shape))
        )
    return found


def _end_now(edit: Edit, part: str, old: _OldEnd, free: Point) -> End:
    box = None if old.shape is None else geometry.box(edit.package, part, old.shape)
    if box is None or old.box is None or old.shape is None:
        return End(free)
    sites = connectors.sites(edit.package, part, old.shape)
    if old.preset != shapes.preset(old.shape):
        return min(sites, key=lambda each: math.dist(each.point, old.point), default=End(old.point))
    site = connectors.site_of(edit.package, part, old.joint, old.shape)
    if site and old.site and math.dist(old.point, old.site.point) <= _ON_SITE_EMU:
        return site if site != old.site else site._replace(point=old.point)
    # Other programs number the sites in their own ways, so such an end keeps its spot on the shape.
    x, y = old.box.unplaced(old.point)
    across, down = (x - old.box.x) / (old.box.width or 1), (y - old.box.y) / (old.box.height or 1)
    point = box.placed((box.x + across * box.width, box.y + down * box.height))
    return min(sites, key=lambda each: math.dist(each.point, point), default=End(point))._replace(point=point)


def _renumber(edit: Edit, part: str, connector: Element, olds: list[_OldEnd], ends: tuple[End, End]) -> None:
    """Another outline numbers its sites differently."""
    for tag, old, end in zip(connectors.ENDS, olds, ends, strict=True):
        if old.shape is not None and old.joint is not None and old.preset != shapes.preset(old.shape):
            sites = connectors.sites(edit.package, part, old.shape)
            if end in sites:
                connectors.attach(edit, connector, tag, old.shape, sites.index(end))
            else:
                connectors.detach(edit, old.joint)


def _resize_content(edit: Edit, node: Node, stated: Box | None, old: Box | None, box: Box) -> None:
    new = geometry.stated_box(node.element) or box
    if (table := shapes.table(node.element)) is not None:
        if old is None or old.width != box.width:
            _share_out(edit, table.findall(f"{A.tblGrid}/{A.gridCol}"), "w", new.width)
        if old is None or old.height != box.height:
            _share_out(edit, table.findall(A.tr), "h", new.height)
    elif stated and (data := smartart.data_part(edit.package, node.part, node.element)):
        drawing = drawing_part(edit.package, node.part, data)
        scales = new.width / (stated.width or new.width or 1), new.height / (stated.height or new.height or 1)
        if drawing:
            with edit.steps.supporting():
                _scale_drawing(edit, edit.package.xml(drawing), *scales)


def _share_out(edit: Edit, tracks: list[Element], name: str, total_emu: int) -> None:
    """Scale columns or rows so that they add up to exactly the total."""
    sizes = [max(1, values.emu(track.get(name))) for track in tracks]
    for track, size in zip(tracks, shared_out(total_emu, sizes) if sizes else (), strict=True):
        edit.steps.set(track, {name: str(size)})


def _scale_drawing(edit: Edit, drawing: Element, across: float, down: float) -> None:
    """Other programs show SmartArt's stored drawing as it is. Its text shrinks with it, as in PowerPoint."""
    unit = 1_000_000
    frames = Box(0, 0, unit, unit), Box(0, 0, round(unit * across), round(unit * down))
    for stated in drawing.iter(A.xfrm, DSP.txXfrm):
        for tags in ((A.off, A.ext), (A.chOff, A.chExt)):
            if all(stated.find(tag) is not None for tag in tags):
                old = Box(*geometry.rectangle(stated, *tags), values.degrees(stated.get("rot")))
                with edit.steps.properties(stated, *tags):
                    transforms.put_rectangle(stated, *tags, geometry.rescaled(old, *frames))
    for sized in drawing.findall(".//*[@sz]") if min(across, down) < 1 else ():
        size = round(values.points(sized.get("sz")) * min(across, down) * 100)
        edit.steps.set(sized, {"sz": str(max(100, size))})
