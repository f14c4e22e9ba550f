"""Placing, aligning, distributing and stacking shapes."""

from typing import ClassVar, Literal

from docpatch.drawing.fills import Degrees
from docpatch.drawing.format_requests import require_a_change
from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import MC, P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_PIXEL, Length, emu
from docpatch.slides.objects import connectors, geometry, locks, shape_moves, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.objects.selection import Selection

_STACKED = (*shapes.TAGS, MC.AlternateContent)
# The axis, and the share of a box's length at which the edge lies.
_EDGES = {
    "left": (0, 0),
    "center": (0, 0.5),
    "right": (0, 1),
    "top": (1, 0),
    "middle": (1, 0.5),
    "bottom": (1, 1),
}


class PlaceShape(Placement, tag="place_shape", kw_only=True):
    """Move, resize, turn or flip any shape, in slide coordinates. What is left out stays; connectors follow.

    A string with a sign or a percentage, such as "+20", "-1cm" or "50%", is relative to what the shape has.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3/sh7#41b0", "x": 80, "y": 200, "width": 400}

    rotation: Degrees | None = None
    flip_horizontal: bool | None = None
    flip_vertical: bool | None = None

    def run(self, edit: Edit) -> None:
        require_a_change(self)
        node = edit.target("shape")
        is_whole = None not in (self.x, self.y, self.width, self.height)
        is_new = is_whole and geometry.box(edit.package, node.part, node.element) is None
        old = Box(0, 0, 0, 0) if is_new else shape_moves.box_of(edit, node)
        lengths = (*self.position_emu((old.x, old.y)), *self.size_emu(0, (old.width, old.height)))
        x, y, width, height = map(_unless_as_printed, lengths, old[:4])
        is_line = node.element.tag in (P.cxnSp, P.grpSp) or shapes.preset(node.element) == "line"
        if not is_line and ((old.width and not width) or (old.height and not height)):
            raise DocpatchError("INVALID_REQUEST", 'Only a line can have a "width" or "height" of 0.')
        is_as_turned = self.rotation is None or abs(self.rotation - old.rotation) < 0.006
        flips = zip(
            (self.flip_horizontal, self.flip_vertical), (old.flip_horizontal, old.flip_vertical), strict=True
        )
        across, down = (was if wanted is None else wanted for wanted, was in flips)
        rotation = old.rotation if is_as_turned else (self.rotation or 0) % 360
        shape_moves.place(edit, node, Box(x, y, width, height, rotation, across, down))


class AlignShapes(Selection, tag="align_shapes", kw_only=True):
    """Line up `shapes` with each other, with the first of them, or with the slide (the default for one)."""

    risk = "medium"
    example: ClassVar = {"shapes": ["s3/sh4#77e1", "s3/sh5#0c3d"], "align": "top"}

    align: Literal["left", "center", "right", "top", "middle", "bottom"]
    to: Literal["shapes", "first", "slide"] | None = None

    def run(self, edit: Edit) -> None:
        nodes = _without_followers(self.selected(edit, 1 if self.to in (None, "slide") else 2))
        boxes = [shape_moves.box_of(edit, node).bounds() for node in nodes]
        to = self.to or ("shapes" if len(nodes) > 1 else "slide")
        guide = _slide(edit) if to == "slide" else transforms.union(boxes[:1] if to == "first" else boxes)
        axis, share = _EDGES[self.align]
        for node, box in zip(nodes, boxes, strict=True):
            (guide_start, guide_length), (start, length) = _span(guide, axis), _span(box, axis)
            _shift(edit, node, axis, guide_start - start + (guide_length - length) * share)


class DistributeShapes(Selection, tag="distribute_shapes", kw_only=True):
    """Space `shapes` evenly between the outer two, across the slide, or with a given `gap`."""

    risk = "medium"
    example: ClassVar = {"shapes": ["s3/sh4#77e1", "s3/sh5#0c3d", "s3/sh6#b2a4"], "direction": "horizontal"}

    direction: Literal["horizontal", "vertical"]
    to: Literal["shapes", "slide"] | None = None
    gap: Length | None = None

    def run(self, edit: Edit) -> None:
        axis, is_on_slide = int(self.direction == "vertical"), self.to == "slide"
        nodes = _without_followers(self.selected(edit, 1 if is_on_slide else 3 if self.gap is None else 2))
        spans = {node: _span(shape_moves.box_of(edit, node).bounds(), axis) for node in nodes}
        nodes.sort(key=lambda node: spans[node][0] + spans[node][1] / 2)
        filled, (first, _), (last, last_length) = (
            sum(n for _, n in spans.values()),
            spans[nodes[0]],
            spans[nodes[-1]],
        )
        spare = (_span(_slide(edit), axis)[1] if is_on_slide else last + last_length - first) - filled
        gaps = len(nodes) + 1 if is_on_slide and spare > 0 else max(1, len(nodes) - 1)
        gap = spare / gaps if self.gap is None else emu(self.gap)
        position = (spare - gap * (len(nodes) - 1)) / 2 if is_on_slide else first
        for node in nodes:
            _shift(edit, node, axis, position - spans[node][0])
            position += spans[node][1] + gap


class OrderShape(Operation, tag="order_shape", kw_only=True):
    """Bring a shape forward or send it back, or stack it just `above` or `below` another, within its group."""

    risk = "medium"
    address_fields = ("above", "below")
    example: ClassVar = {"target": "s3/sh7#41b0", "order": "back"}

    order: Literal["front", "forward", "backward", "back"] | None = None
    above: str | None = None
    below: str | None = None

    def run(self, edit: Edit) -> None:
        if [self.order, self.above, self.below].count(None) != 2:
            raise DocpatchError("INVALID_REQUEST", 'Give one of "order", "above" and "below".')
        shape = edit.target("shape").element
        locks.require_unlocked(edit, shape)
        slot = shapes.slot(shape)
        parent = xml.parent_of(slot)
        others = list(parent.iterchildren(*_STACKED))
        others.pop(old := others.index(slot))
        new = self._place(edit, others, old)
        if new == old:
            return
        edit.steps.move(slot, after=others[new - 1]) if new else edit.steps.move(slot, before=others[0])
        stack = list(parent.iterchildren(*_STACKED))
        edit.confirm(stack.index(slot) == new, "the shape is at its place in the stack")

    def _place(self, edit: Edit, others: list[xml.Element], old: int) -> int:
        if self.order:
            wanted = {"front": len(others), "forward": old + 1, "backward": old - 1, "back": 0}[self.order]
            return max(0, min(wanted, len(others)))
        other = shapes.slot(edit.node(self.above or self.below or "", "shape").element)
        if other not in others:
            message = (
                f"{self.above or self.below} must be another shape of the same slide and the same group."
            )
            raise DocpatchError("INVALID_REQUEST", message)
        return others.index(other) + (self.above is not None)


def _unless_as_printed(wanted_emu: int | None, old_emu: int) -> int:
    """Views round to a hundredth of a pixel, and what they print changes nothing when it is sent back."""
    is_same = wanted_emu is None or abs(wanted_emu - old_emu) <= EMU_PER_PIXEL / 200 + 1
    return old_emu if is_same or wanted_emu is None else wanted_emu


def _without_followers(nodes: list[Node]) -> list[Node]:
    """A connector that is attached to one of the shapes follows it, and would come loose if moved itself."""
    ids = {shapes.id_of(node.element) for node in nodes if node.element.tag != P.cxnSp}
    return [
        n
        for n in nodes
        if not any(j is not None and j.get("id") in ids for j in connectors.joints(n.element))
    ]


def _slide(edit: Edit) -> Box:
    return Box(0, 0, *geometry.slide_size(edit.package))


def _span(box: Box, axis: int) -> tuple[int, int]:
    return (box.y, box.height) if axis else (box.x, box.width)


def _shift(edit: Edit, node: Node, axis: int, distance_emu: float) -> None:
    edit.changing(node)
    box, step = shape_moves.box_of(edit, node), round(distance_emu)
    shape_moves.place(edit, node, box._replace(y=box.y + step) if axis else box._replace(x=box.x + step))
