"""Puts a new shape on a slide, layout or master: its place, its size and its id.

spot = insertion.spot(edit, self, role="chart")
frame = insertion.graphic_frame(uri, content)
return insertion.add(edit, spot, frame, "Chart")
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.model import slides_model, slides_state
from docpatch.slides.motion import timeline
from docpatch.slides.objects import free_space, geometry, shapes, transforms
from docpatch.slides.objects.geometry import Box

Size = tuple[int, int]

_CROWD = 40  # So many shapes leave no room worth measuring.
_ACCEPTED = {
    "picture": ("pic", "clipArt"),
    "chart": ("chart",),
    "table": ("tbl",),
    "media": ("media",),
    "diagram": ("dgm",),
}


class Spot(NamedTuple):
    page: Node
    box: Box
    placeholder: Element | None = None
    """The empty placeholder that the new shape takes over."""


def spot(
    edit: Edit,
    wanted: Placement,
    size: Size | None = None,
    *,
    role: str = "",
    keep_aspect: bool = False,
    least_emu: int = 1,
) -> Spot:
    """Where the operation's new shape goes. Its target is a page or, given a `role`, an empty placeholder.

    `size` is the natural one in EMU, which shrinks to the room there is; None or a 0 in it fills the room.
    `role` is "picture", "chart", "table" or "media". With one, a request without a position takes over a
    free placeholder that accepts it. With `keep_aspect`, a missing width or height follows from `size`.
    """
    target = edit.target(*PAGE_KINDS, "shape") if role else edit.target(*PAGE_KINDS)
    page = slides_model(edit).page(target.part)
    if shapes.tree(page.element) is None:
        raise DocpatchError("DAMAGED_FILE", f"{page.part} has no shape tree. Save it again in PowerPoint.")
    x, y = wanted.position_emu()
    taken = _placeholder(edit, page, target, role) if target != page or (x, y) == (None, None) else None
    room = None if taken is None else free_space.room_of(edit.package, page.part, taken)
    width, height = wanted.size_emu(least_emu)
    if keep_aspect and size:
        width, height = (
            width or _scaled(height, size[0] / size[1]),
            height or _scaled(width, size[1] / size[0]),
        )
    asked = (width or (size[0] if size else 0), height or (size[1] if size else 0))
    if x is not None and y is not None and width is not None and height is not None:
        return Spot(page, Box(x, y, width, height), taken)
    room = room or _room(edit, page.part, x, y, asked, is_fixed=bool(width or height))
    if keep_aspect and not width:
        scale = min(room.width / asked[0], room.height / asked[1], 1 if taken is None else float("inf"))
        width, height = (max(1, round(length * scale)) for length in asked)
    if width is None:
        width = room.width if taken is not None else min(asked[0] or room.width, room.width)
    if height is None:
        height = min(asked[1] or room.height, room.height)
    slide_width, slide_height = geometry.slide_size(edit.package)
    if x is None:
        x = max(0, min(room.x + (room.width - width) // 2, slide_width - width))
    if y is None:
        y = room.y + (room.height - height) // 2 if keep_aspect else room.y
        y = max(0, min(y, slide_height - height))
    return Spot(page, Box(x, y, width, height), taken)


def add(
    edit: Edit, where: Spot, shape: Element, label: str, name: str | None = None, *, text: str = ""
) -> Node:
    """Add and report `shape`, which gets its id, name and box here. It goes in front of the others.

    It needs a `p:cNvPr`, a `p:nvPr`, and a `p:spPr` unless it is a graphic frame. `text` is what the
    request says it reads, if it is not empty.
    """
    root, old = where.page.element, where.placeholder
    # A placeholder's id stays, so that animations and connectors that name it still do.
    id_ = fresh_id(edit, root) if old is None else shapes.id_of(old)
    shapes.properties(shape).set("id", id_)
    shapes.properties(shape).set("name", name or f"{label} {int(id_) - 1 if id_.isdecimal() else id_}")
    transforms.state(shape, where.box)
    if old is None:
        append(edit, edit.steps.ensure(root, P.cSld, P.spTree), shape, text=text)
    else:
        _take_over(edit, where, old, shape, text)
    seen = geometry.box(edit.package, where.page.part, shape)
    edit.confirm(seen is not None and seen[:4] == where.box[:4], "the new shape is at its place")
    return edit.created(Node("shape", where.page.part, shape))


def append(
    edit: Edit, container: Element, shape: Element, *, text: str = "", copy_of: Sequence[Element] = ()
) -> None:
    """Add a shape as the frontmost of a shape tree or group. See `Steps.insert` for its text."""
    last = next((c for c in container.iterchildren("*", reversed=True) if c.tag != P.extLst), None)
    extensions = container.find(P.extLst) if last is None else None
    edit.steps.insert(shape, after=last, before=extensions, into=container, text=text, copy_of=copy_of)


def fresh_id(edit: Edit, root: Element) -> str:
    """A shape id that the page neither has nor had earlier in the patch. Each call gives another."""
    taken = slides_state(edit).shape_ids
    if root not in taken:
        part = edit.package.part_of(root)
        as_opened = shapes.ids(xml.parse(edit.package.markup(part), part)) if part else set()
        taken[root] = as_opened | shapes.ids(root)
    taken[root].add(id_ := shapes.free_id(taken[root]))
    return str(id_)


def graphic_frame(uri: str, content: Element) -> Element:
    """A `p:graphicFrame` around a table or a chart reference, for `add`."""
    frame = xml.fragment(
        '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="0" name=""/><p:cNvGraphicFramePr>'
        '<a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr></p:graphicFrame>'
    )
    frame.append(xml.make(A.graphic, None, xml.make(A.graphicData, {"uri": uri}, content)))
    return frame


def _scaled(length: int | None, ratio: float) -> int | None:
    return None if length is None else max(1, round(length * ratio))


def _placeholder(edit: Edit, page: Node, target: Node, role: str) -> Element | None:
    def kind(shape: Element) -> str:
        return xml.attribute(shape, f"*/{P.nvPr}/{P.ph}", "type") or "obj"

    members = shapes.members(shapes.tree(page.element)) if role and page.kind == "slide" else ()
    empty = [shape for shape in members if free_space.is_empty_placeholder(shape)]
    if target == page:
        kinds = (*_ACCEPTED.get(role, ()), "obj")
        return next((shape for wanted in kinds for shape in empty if kind(shape) == wanted), None)
    if target.element not in empty or shapes.role(target.element) in ("title", "date", "footer", "number"):
        path = edit.model.path
        message = (
            f"{path(target)} is not an empty content placeholder on a slide. Target {path(page)} itself."
        )
        raise DocpatchError("INVALID_REQUEST", message)
    return target.element


def _take_over(edit: Edit, where: Spot, old: Element, shape: Element, text: str) -> None:
    mark, holder = shapes.placeholder(old), shape.find(f"*/{P.nvPr}")
    # A placeholder for text cannot hold anything else, so it only gives up its place.
    if (
        mark is not None
        and holder is not None
        and mark.get("type") not in ("body", "subTitle")
        and shape.tag != P.grpSp
    ):
        order.put(holder, xml.clone(mark))
    builds = where.page.element.iter(P.bldP, P.spTgt)
    if any(each.get("spid") == shapes.id_of(old) and (each.tag == P.bldP or len(each)) for each in builds):
        # They animate text that never came.
        timeline.forget_shapes(edit, where.page.part, [shapes.id_of(old)])
    edit.note_as_read(Node("shape", where.page.part, old))
    edit.steps.insert(shape, after=old, text=text)
    edit.steps.remove(old)


def _room(edit: Edit, part: str, x: int | None, y: int | None, asked: Size, *, is_fixed: bool) -> Box:
    whole = free_space.content_area(edit.package, part)
    if x is not None or y is not None:
        slide_width, slide_height = geometry.slide_size(edit.package)
        left, top = whole.x if x is None else x, whole.y if y is None else y
        width, height = whole.x + whole.width - left, whole.y + whole.height - top
        width = width if width > slide_width // 10 else slide_width - left
        height = height if height > slide_height // 10 else slide_height - top
        return Box(left, top, width if width > 0 else whole.width, height if height > 0 else whole.height)
    wanted = min(asked[0] or whole.width, whole.width), min(asked[1] or whole.height, whole.height)

    def share(area: Box) -> float:
        return min(area.width / wanted[0], area.height / wanted[1], 1)

    def large(areas: list[Box]) -> list[Box]:
        return [area for area in areas if share(area) >= (1 if is_fixed else 0.35)]

    areas = large(free_space.free_areas(edit.package, part)) or large(_left_by_text(edit, part))
    if not areas and edit.is_interactive and edit.package.xml(part).tag == P.sld:
        edit.warn("The slide has no free room for it, so it lies over other content. Give its x and y.")
    return max(areas, key=lambda area: (share(area), -area.y, area.width), default=whole)


def _left_by_text(edit: Edit, part: str) -> list[Box]:
    """The free areas, if a body placeholder takes up only what its text covers."""
    members = list(islice(shapes.members(shapes.tree(edit.package.xml(part))), _CROWD))
    bodies = [own for own in members if own.tag == P.sp and shapes.role(own) == "body"]
    if not bodies or len(members) == _CROWD or edit.package.xml(part).tag != P.sld:
        return []
    from docpatch.slides.measure.drawn_page import DrawnPage

    page = DrawnPage(slides_model(edit), part)
    inks = [page.ink(item) for item in page.own if item.element in bodies]
    emus = ([round(n * EMU_PER_POINT) for n in (ink.left, ink.top, ink.width, ink.height)] for ink in inks)
    taken = [Box(x, y, width, height) for x, y, width, height in emus]
    free = free_space.free_areas(edit.package, part, bodies)
    return [area for whole in free for area in free_space.areas_around(whole, taken)]
