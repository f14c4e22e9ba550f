"""Grouping and ungrouping. Every shape stays where it is seen."""

import math
from typing import ClassVar

from docpatch.drawing.colors import FILLS
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.formatting import shape_format
from docpatch.slides.motion import effect_order, timeline, timing
from docpatch.slides.objects import geometry, insertion, locks, removal, shape_moves, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.objects.selection import Selection
from docpatch.text.content import Name


class GroupShapes(Selection, tag="group_shapes", kw_only=True):
    """Group `shapes`. As in PowerPoint, placeholders and tables cannot be grouped."""

    risk = "medium"
    example: ClassVar = {"shapes": ["s3/sh4#77e1", "s3/sh5#0c3d"], "name": "Steps", "result": "steps"}

    name: Name | None = None

    def run(self, edit: Edit) -> Node:
        return edit.created(group(edit, self.selected(edit, 2), self.name))


def group(edit: Edit, nodes: list[Node], name: str | None) -> Node:
    part, parent = nodes[0].part, xml.parent_of(shapes.slot(nodes[0].element))
    for node in nodes:
        _require_groupable(edit, node, parent)
    boxes = {node: shape_moves.box_of(edit, node) for node in nodes}
    slots = sorted({shapes.slot(node.element) for node in nodes}, key=parent.index)
    made, id_ = xml.fragment(shapes.GROUP), insertion.fresh_id(edit, edit.package.xml(part))
    shapes.properties(made).attrib.update({"id": id_, "name": name or f"Group {int(id_) - 1}"})
    inside = transforms.union([geometry.to_group(box, parent) for box in boxes.values()])
    transforms.state(made, inside)
    transforms.state_inside(made, inside)
    edit.steps.move(slots, into=edit.steps.insert(made, after=slots[-1]))
    for node in nodes:
        _take_fill(edit, node.element, parent)
    _confirm_unmoved(edit, boxes)
    return Node("shape", part, made)


def is_groupable(edit: Edit, node: Node) -> bool:
    is_animated = timeline.index(edit, edit.package.xml(node.part)).effects_of(shapes.id_of(node.element))
    return shapes.placeholder(node.element) is None and shapes.table(node.element) is None and not is_animated


class UngroupShapes(Operation, tag="ungroup_shapes", kw_only=True):
    """Take a group apart. Its members take over its fill, shadow, link and animations.

    SmartArt becomes a group of ordinary shapes, as in PowerPoint.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3/sh7#41b0"}

    def run(self, edit: Edit) -> Node | None:
        node = edit.target("shape")
        if shapes.kind(node.element) == "smartart":
            from docpatch.slides.objects import smartart_shapes

            return smartart_shapes.convert(edit, node)
        group, slot = node.element, shapes.slot(node.element)
        if group.tag != P.grpSp or slot is not group:
            is_kept = group.tag == P.grpSp or shapes.kind(group) in shapes.KEPT
            message = (
                f"{edit.model.path(node)} is no group of shapes. place_shape and delete_shape take it whole."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION" if is_kept else "INVALID_REQUEST", message)
        locks.require_unlocked(edit, group, "noUngrp")
        parent, members = xml.parent_of(group), [Node("shape", node.part, m) for m in shapes.members(group)]
        boxes = {m: box for m in members if (box := geometry.box(edit.package, node.part, m.element))}
        edit.deleting(node)
        _hand_down_animations(edit, node.part, group)
        for member in members:
            _hand_down(edit, group, member.element)
        edit.steps.move(list(group.iterchildren(*shapes.TAGS, MC.AlternateContent)), after=group)
        edit.steps.remove(group)
        for member, box in boxes.items():
            edit.changing(member)
            transforms.put(edit, member.element, box)
        removal.release(edit, node.part, shapes.ids(group))
        transforms.refit(edit, parent)
        _confirm_unmoved(edit, boxes)
        return range_of(members) if len(members) > 1 else next(iter(members), None)


def _require_groupable(edit: Edit, node: Node, parent: Element) -> None:
    shape, root = node.element, edit.package.xml(node.part)
    locks.require_unlocked(edit, shape)
    if shapes.slot(shape).getparent() is not parent:
        message = f"{edit.model.path(node)} is not in the same group as the others. Ungroup it first."
        raise DocpatchError("INVALID_REQUEST", message)
    if shapes.placeholder(shape) is not None or shapes.table(shape) is not None:
        message = f"PowerPoint cannot group a placeholder or a table. Leave out {edit.model.path(node)}."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if timeline.index(edit, root).effects_of(shapes.id_of(shape)):
        message = (
            f"{edit.model.path(node)} is animated, and PowerPoint animates no member of a group. "
            "Use delete_animation first, and add_animation on the group."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)


def _take_fill(edit: Edit, member: Element, group: Element) -> None:
    """A shape that shows its group's fill keeps that fill when it gets another group."""
    fill = next((each for each in group.iterfind(f"{P.grpSpPr}/*") if each.tag in FILLS), None)
    if member.find(f"*/{A.grpFill}") is not None:
        shape_format.put(edit, member, xml.make(A.noFill) if fill is None else xml.clone(fill))


def _hand_down(edit: Edit, group: Element, member: Element) -> None:
    _take_fill(edit, member, group)
    effects = group.find(f"{P.grpSpPr}/{A.effectLst}")
    takes_effects = (
        member.tag not in (P.graphicFrame, P.contentPart) and member.find(f"*/{A.effectLst}/*") is None
    )
    if effects is not None and len(effects) and takes_effects:
        shape_format.put(edit, member, xml.clone(effects))
    source, own = shapes.properties(group), shapes.properties(member)
    if xml.flag(source.get("hidden")):
        edit.steps.set(own, {"hidden": "1"})
    for link in source.iterchildren(A.hlinkClick, A.hlinkHover):
        if own.find(xml.tag_of(link)) is None and own.tag == P.cNvPr:
            edit.steps.put(own, xml.clone(link))


def _hand_down_animations(edit: Edit, part: str, group: Element) -> None:
    """Each effect of the group becomes one for each member, all playing together."""
    root, id_ = edit.package.xml(part), shapes.id_of(group)
    ids, present = [shapes.id_of(member) for member in shapes.members(group)], timing.of(root)
    if not ids or present is None or all(target.get("spid") != id_ for target in present.iter(P.spTgt)):
        return
    with edit.steps.supporting(), timeline.rewriting(edit, root) as tree:
        for sequence in timing.sequences(tree):
            spread = {e: _spread(edit, e, ids) for e in timing.effects(sequence) if timing.shape_id(e) == id_}
            wanted = [each for effect in timing.effects(sequence) for each in spread.get(effect, [effect])]
            if spread:
                copies = [copy for each in spread.values() for copy in each[1:]]
                effect_order.arrange(edit.steps, sequence, wanted, copies)
        # A click on the group that started effects is now a click on its frontmost member.
        for target in tree.iter(P.spTgt):
            if target.get("spid") == id_:
                edit.steps.set(target, {"spid": ids[-1]})


def _spread(edit: Edit, effect: Element, ids: list[str]) -> list[Element]:
    copies = [timing.copy_of(effect, f"for shape {id_}") for id_ in ids[1:]]
    for copy in copies:
        copy.set("nodeType", timing.WITH)
    for each, id_ in zip((effect, *copies), ids, strict=True):
        edit.steps.set(each, {"grpId": None})
        for target in each.iterfind(f".//{P.cBhvr}/{P.tgtEl}/{P.spTgt}"):
            edit.steps.set(target, {"spid": id_})
    return [effect, *copies]


def _confirm_unmoved(edit: Edit, boxes: dict[Node, Box]) -> None:
    for node, box in boxes.items():
        pairs = zip(shape_moves.box_of(edit, node).corners(), box.corners(), strict=True)
        off = max(math.dist(*pair) for pair in pairs)
        edit.confirm(off <= 10 + 2 * transforms.precision_emu(node.element), "each shape is where it was")
