"""Writes a shape's box, and keeps the extents of the groups around it right."""

from docpatch.drawing import fills
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.objects.geometry import Box

_PATHS = {P.graphicFrame: (P.xfrm,), P.grpSp: (P.grpSpPr, A.xfrm)}


def state(shape: Element, box: Box) -> Element:
    """Write a box, in the coordinates of the shape's group, into its transform. It makes no step."""
    stated = geometry.transform(shape)
    if stated is None:
        stated = order.ensure(shape, *_path(shape))
    put_rectangle(stated, A.off, A.ext, box)
    flips = {"flipH": str(int(box.flip_horizontal)), "flipV": str(int(box.flip_vertical))}
    for name, value in {"rot": fills.angle(box.rotation), **flips}.items():
        if value != "0":
            stated.set(name, value)
        elif stated.get(name) not in (None, "0", "false"):
            del stated.attrib[name]
    return stated


def state_inside(group: Element, box: Box) -> None:
    """Say which rectangle of its members' coordinates a group's box shows. It makes no step."""
    put_rectangle(order.ensure(group, P.grpSpPr, A.xfrm), A.chOff, A.chExt, box)


def write(edit: Edit, shape: Element, box: Box, inside: Box | None = None) -> None:
    """As `state`, and as `state_inside` if `inside` is given, for a shape that is in the document."""
    stated = geometry.transform(shape)
    holder, path = (shape, _path(shape)) if stated is None else (xml.parent_of(stated), [xml.tag_of(stated)])
    with edit.steps.properties(holder, "/".join(path)):
        if inside is not None:
            state_inside(shape, inside)
        state(shape, box)


def put(edit: Edit, shape: Element, box: Box) -> None:
    """Write a box in slide coordinates, into every form in which the shape is stored."""
    inner = geometry.to_group(box, xml.parent_of(shape))
    for form in shapes.forms(shape):
        for each in (form, *(pic for ole in _objects_in(form) for pic in ole.iterchildren(P.pic))):
            inside = None
            if each.tag == P.grpSp and each.find(f"{P.grpSpPr}/{A.xfrm}/{A.chExt}") is None:
                inside = geometry.stated_box(each) or members_extent(each) or inner
            write(edit, each, inner, inside)


def _objects_in(shape: Element) -> list[Element]:
    """The `p:oleObj` of a frame, in each of its forms. A table is not searched, as it may be long."""
    return list(shape.iter(P.oleObj)) if shape.tag == P.graphicFrame and shapes.kind(shape) != "table" else []


def refit(edit: Edit, container: Element) -> None:
    """Shrink or grow each group from `container` outwards around its members, which stay where they are."""
    with edit.steps.supporting():
        for group in (container, *container.iterancestors()):
            if group.tag == P.grpSp and (inside := members_extent(group)) and not _fits(group, inside):
                put(edit, group, geometry.to_slide(inside, group))
                with edit.steps.properties(group, "p:grpSpPr/a:xfrm/a:chOff", "p:grpSpPr/a:xfrm/a:chExt"):
                    state_inside(group, inside)


def _fits(group: Element, inside: Box) -> bool:
    """Whether a group already shows exactly this rectangle of its members' coordinates."""
    boxes = geometry.group_boxes(group)
    if boxes is None or shapes.second_form(group) is not None:
        return False
    return boxes[1] == inside and all((*boxes[0][2:4], *inside[2:4]))


def members_extent(group: Element) -> Box | None:
    boxes = [box for shape in shapes.members(group) if (box := geometry.stated_box(shape))]
    return union(boxes) if boxes else None


def union(boxes: list[Box]) -> Box:
    """The smallest upright box that holds them all."""
    bounds = [box.bounds() for box in boxes]
    left, top = min(box.x for box in bounds), min(box.y for box in bounds)
    right, bottom = max(box.x + box.width for box in bounds), max(box.y + box.height for box in bounds)
    return Box(left, top, right - left, bottom - top)


def precision_emu(shape: Element) -> int:
    """How closely a box can be met: a group may measure its members in coarse units."""
    groups = list(shape.iterancestors(P.grpSp))
    return 1 + sum(2 + 2 * max(geometry.to_slide(Box(0, 0, 1, 1), group)[2:4]) for group in groups)


def _path(shape: Element) -> tuple[str, ...]:
    return _PATHS.get(xml.tag_of(shape), (P.spPr, A.xfrm))


def put_rectangle(stated: Element, offset: str, extent: str, box: Box) -> None:
    order.ensure(stated, offset).attrib.update({"x": str(box.x), "y": str(box.y)})
    order.ensure(stated, extent).attrib.update({"cx": str(box.width), "cy": str(box.height)})
