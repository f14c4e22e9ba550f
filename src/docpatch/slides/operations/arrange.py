"""Laying shapes out without coordinates, and the order in which they are read."""

import math
import statistics
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing import pictures
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT, Length, emu
from docpatch.slides.formatting import inheritance
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import slides_model
from docpatch.slides.objects import fitting, free_space, geometry, locks, picture_boxes, shape_moves, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.objects.selection import Selection
from docpatch.slides.operations.add_shape import AddTextBox
from docpatch.slides.operations.group_shapes import group, is_groupable
from docpatch.slides.pages import placeholders

_GAP_EMU = 20 * EMU_PER_PIXEL
_CAPTION_POINTS = 16
_FLEXIBLE = ("shape", "text_box", "placeholder", "chart", "chartex", "table")


class ArrangeShapes(Selection, tag="arrange_shapes", kw_only=True):
    """Put `shapes` in a row, a column or a grid, all at one size, in the slide's free room or a given box.

    Pictures are cropped alike, unless `fit` is "contain". `captions` are texts, or `caption_shapes` the addresses
    of text boxes, one for each shape. Each is set beneath its shape and grouped with it.
    """

    risk = "medium"
    address_fields = ("shapes", "caption_shapes")
    example: ClassVar = {
        "shapes": ["s3/sh4#77e1", "s3/sh5#0c3d"],
        "layout": "row",
        "captions": ["Before", "After"],
    }

    layout: Literal["row", "column", "grid"] = "grid"
    columns: Annotated[int, Meta(ge=1, le=50)] | None = None
    gap: Length | None = None
    fit: Literal["cover", "contain"] = "cover"
    captions: list[str] | None = None
    caption_shapes: list[str] | None = None
    x: Length | None = None
    y: Length | None = None
    width: Length | None = None
    height: Length | None = None

    def run(self, edit: Edit) -> Node:
        labels = [edit.node(address, "shape") for address in self.caption_shapes or ()]
        nodes = [
            node for node in self.selected(edit, 1) if node.element.tag != P.cxnSp and node not in labels
        ]
        self._require_sense(nodes, labels)
        room, gap = self._room(edit, [*nodes, *labels]), _GAP_EMU if self.gap is None else emu(self.gap)
        boxes = [shape_moves.box_of(edit, node).bounds() for node in nodes]
        aspect = statistics.median_low(max(1, box.width) / max(1, box.height) for box in boxes)
        is_flexible = all(
            shapes.kind(n.element) in _FLEXIBLE and shapes.preset(n.element) != "ellipse" for n in nodes
        )
        points = round(_CAPTION_POINTS * geometry.slide_size(edit.package)[1] / (540 * EMU_PER_POINT))
        strip = max((shape_moves.box_of(edit, label).height for label in labels), default=0)
        options = (
            range(1, len(nodes) + 1) if self.layout == "grid" else [len(nodes) if self.layout == "row" else 1]
        )
        plans = [
            self._plan(room, len(nodes), across, gap, strip, points, aspect)
            for across in ([min(self.columns, len(nodes))] if self.columns else options)
        ]
        across, strip, width, height = max(
            plans, key=lambda plan: min(plan[2], plan[3] * aspect) * (1 if len(nodes) % plan[0] == 0 else 0.9)
        )
        if min(width, height) < EMU_PER_PIXEL:
            raise DocpatchError(
                "INVALID_REQUEST", 'The shapes do not fit there. Give more room, or a smaller "gap".'
            )
        if not is_flexible:
            width, height = pictures.fitted(aspect, (width, height), "contain")[0]
        elif all(node.element.tag == P.sp for node in nodes):
            height = min(height, max(width, *(box.height for box in boxes)))
        rows = -(-len(nodes) // across)
        left = room.x + (room.width - across * (width + gap) + gap) // 2
        top = room.y + (room.height - rows * (height + strip + gap) + gap) // 2
        made = []
        for index, node in enumerate(nodes):
            row, column = divmod(index, across)
            cell = Box(left + column * (width + gap), top + row * (height + strip + gap), width, height)
            edit.changing(node)
            if shapes.kind(node.element) in _FLEXIBLE and not shape_moves.box_of(edit, node).rotation:
                shape_moves.place(
                    edit,
                    node,
                    shape_moves.box_of(edit, node)._replace(x=cell.x, y=cell.y, width=width, height=height),
                )
                fitting.settle(edit, node)
            else:
                picture_boxes.put_in(edit, node, cell, self.fit)
            below = cell._replace(y=cell.y + height, height=strip)
            label = labels[index] if labels else self._caption(edit, node, index, below, points)
            if label:
                shape_moves.place(edit, label, below)
                fitting.settle(edit, label)
            is_pair = (
                label
                and xml.parent_of(label.element) is xml.parent_of(node.element)
                and all(is_groupable(edit, each) for each in (node, label))
            )
            made.append(edit.created(group(edit, [node, label], None)) if label and is_pair else node)
        return one_or_range(made)

    def _require_sense(self, nodes: list[Node], labels: list[Node]) -> None:
        problem = None
        if not nodes:
            problem = "Connectors follow their shapes. List the shapes."
        elif self.captions is not None and self.caption_shapes is not None:
            problem = 'Give "captions" or "caption_shapes", not both.'
        elif len(self.captions or labels or nodes) != len(nodes) or len(set(labels)) < len(labels):
            problem = f"Give one caption for each of the {len(nodes)} shapes."
        elif any(label.part != nodes[0].part for label in labels):
            problem = "The captions must be on the same slide."
        elif self.columns and self.layout != "grid":
            problem = '"columns" goes with a grid.'
        elif self.gap is not None and emu(self.gap) < 0:
            problem = '"gap" cannot be negative.'
        if problem:
            raise DocpatchError("INVALID_REQUEST", problem)

    def _room(self, edit: Edit, nodes: list[Node]) -> Box:
        package, part = edit.package, nodes[0].part
        every = shapes.members(shapes.tree(package.xml(part)))
        ignored = {node.element for node in nodes} | {
            s for s in every if s.tag == P.cxnSp or free_space.is_empty_placeholder(s)
        }
        whole = free_space.content_area(package, part)
        free = max(
            free_space.free_areas(package, part, ignored),
            key=lambda area: area.width * area.height,
            default=whole,
        )
        room = free if free.width * free.height > 0.15 * whole.width * whole.height else whole
        x, y = (
            old if given is None else emu(given)
            for given, old in zip((self.x, self.y), room[:2], strict=True)
        )
        width = room.x + room.width - x if self.width is None else emu(self.width)
        return Box(x, y, width, room.y + room.height - y if self.height is None else emu(self.height))

    def _plan(
        self, room: Box, count: int, across: int, gap: int, strip: int, points: int, aspect: float
    ) -> tuple[int, int, int, int]:
        """The columns, the height of a caption, and the most width and height that a shape can have."""
        rows, width = -(-count // across), (room.width - gap * (across - 1)) // across
        height = (room.height - gap * (rows - 1)) // rows
        if self.captions:
            letters = max(1, min(width, height * aspect * 0.8) / (0.55 * points * EMU_PER_POINT) - 2)
            lines = max(
                sum(math.ceil(max(1, len(line)) / letters) for line in text.split("\n"))
                for text in self.captions
            )
            strip = round((min(lines, 3) * 1.25 * points + 9) * EMU_PER_POINT)
        return across, strip, width, height - strip

    def _caption(self, edit: Edit, node: Node, index: int, box: Box, points: int) -> Node | None:
        if not self.captions or not self.captions[index]:
            return None
        x, y, width, height = (f"{side}emu" for side in box[:4])
        with edit.aimed_at(slides_model(edit).page(node.part)):
            return AddTextBox(
                text=self.captions[index],
                x=x,
                y=y,
                width=width,
                height=height,
                size=points,
                alignment="center",
                name="Caption",
            ).run(edit)


class SetReadingOrder(Operation, tag="set_reading_order", kw_only=True):
    """Set the order in which screen readers go through a slide, which is also its stack from the back.

    `shapes` come in the order given. Without them, each target slide is read title first, then row by row, and
    shapes that overlap keep their stacking.
    """

    risk = "medium"
    needs_target = False
    address_fields = ("shapes",)
    example: ClassVar = {"target": "s3#9f2c"}

    shapes: Annotated[list[str], Meta(min_length=2)] | None = None

    def run(self, edit: Edit) -> None:
        if self.shapes:
            nodes = [edit.node(address, "shape") for address in self.shapes]
            slots = [shapes.slot(node.element) for node in nodes]
            if len(set(slots)) < len(slots) or len({slot.getparent() for slot in slots}) > 1:
                raise DocpatchError(
                    "INVALID_REQUEST", "List each shape once, all from one slide and one group."
                )
            edit.changing(slides_model(edit).page(nodes[0].part))
            _restack(edit, [node.element for node in nodes])
            return
        for slide in edit.target("slide", "range").each:
            edit.changing(slide)
            _restack(edit, _as_read(edit, slide))


def _as_read(edit: Edit, slide: Node) -> list[Element]:
    members, band = (
        list(shapes.members(shapes.tree(slide.element))),
        geometry.slide_size(edit.package)[1] / 25,
    )
    limits.require("The number of shapes to put in order", len(members), 1000)
    boxes = {
        shape: (geometry.box(edit.package, slide.part, shape) or Box(0, 0, 0, 0)).bounds()
        for shape in members
    }
    rows, top = {}, -math.inf
    for shape in sorted(members, key=lambda shape: boxes[shape].y):
        rows[shape] = top = boxes[shape].y if boxes[shape].y > top + band else top
    areas = {shape: rectangle(box) for shape, box in boxes.items()}
    painted = {
        s
        for s in members
        if s.tag != P.sp
        or ((fill := inheritance.fill(edit.package, slide.part, s)) and fill.element.tag != A.noFill)
    }
    placed: dict[Element, None] = {}

    def place(shape: Element) -> None:
        """After all that it lies on."""
        waiting = [shape]
        while waiting:
            upper = waiting[-1]
            under = (
                s
                for s in members[: members.index(upper)]
                if s not in placed and painted & {s, upper} and areas[s].meets(areas[upper])
            )
            if (lower := next(under, None)) is None:
                placed[waiting.pop()] = None
            else:
                waiting.append(lower)

    for shape in sorted(
        members,
        key=lambda s: (
            shapes.role(s) != "title",
            shapes.role(s) in placeholders.FOOTERS,
            rows[s],
            boxes[s].x,
        ),
    ):
        if shape not in placed:
            place(shape)
    return list(placed)


def _restack(edit: Edit, ordered: list[Element]) -> None:
    """The shapes change places among themselves."""
    if not ordered:
        return
    parent, wanted = xml.parent_of(shapes.slot(ordered[0])), iter(ordered)
    present, named = list(shapes.members(parent)), set(ordered)
    stack = [next(wanted) if shape in named else shape for shape in present]
    for old, new in zip(present, stack, strict=True):
        if old is not new:
            locks.require_unlocked(edit, new)
    if stack != present:
        slots = list(dict.fromkeys(map(shapes.slot, stack)))
        edit.steps.move(slots[1:], after=slots[0])
    edit.confirm(list(shapes.members(parent)) == stack, "the shapes are in that order")
