"""Duplicating and deleting shapes of every kind."""

from itertools import count
from typing import ClassVar

from docpatch.drawing.part_copies import with_extension
from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import MC, A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.protocol.operation import Operation, Risk
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import slides_model, slides_state
from docpatch.slides.motion import timeline, timing, transfer
from docpatch.slides.objects import connectors, geometry, insertion, removal, shape_moves, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import plain_shapes, related_parts
from docpatch.text.content import Name

_OFFSET_EMU = 16 * EMU_PER_PIXEL


class DuplicateShape(Placement, tag="duplicate_shape", kw_only=True):
    """Copy any shape to the front of its slide, or of the slide `to`. Its animations are not copied."""

    risk: ClassVar[Risk] = "medium_high"
    address_fields = ("to",)
    example: ClassVar = {"target": "s3/sh7#41b0", "x": 500, "result": "copy"}

    to: str | None = None
    name: Name | None = None

    def run(self, edit: Edit) -> Node:
        source, package = edit.target("shape"), edit.package
        page = edit.node(self.to, *PAGE_KINDS) if self.to else slides_model(edit).page(source.part)
        old = shape_moves.box_of(edit, source)
        slot = xml.clone(shapes.slot(source.element))
        copy = next(slot.iter(*shapes.TAGS))
        if page.part != source.part:
            _require_portable(source)
        for original, form in zip(
            shapes.slot(source.element).iter(*shapes.TAGS), slot.iter(*shapes.TAGS), strict=True
        ):
            plain_shapes.detach(package, source.part, original, form)
        if (fill := inheritance.fill(package, source.part, source.element)) is not None:
            for borrowed in copy.findall(f"*/{A.grpFill}"):
                xml.parent_of(borrowed).replace(borrowed, xml.clone(fill.element))
        ids = _renew(edit, page.element, slot)
        related_parts.copy_relationships(edit, package, source.part, page.part, slot)
        tree = edit.steps.ensure(page.element, P.cSld, P.spTree)
        insertion.append(edit, tree, slot, copy_of=[shapes.slot(source.element)])
        _copy_playback(edit, package.xml(source.part), page.element, ids)
        node = Node("shape", page.part, copy)
        name = self.name or (_free_name(edit, source) if page.part == source.part else None)
        for form in shapes.forms(copy) if name else ():
            edit.steps.set(shapes.properties(form), {"name": name})
        transforms.put(edit, copy, old)
        shape_moves.place(edit, node, self._box(edit, old, is_beside=page.part == source.part), is_new=True)
        edit.confirm(edit.model.text(node) == edit.model.text(source), "the copy reads as its source")
        return edit.created(node)

    def _box(self, edit: Edit, old: Box, *, is_beside: bool) -> Box:
        (x, y), (width, height) = (
            self.position_emu((old.x, old.y)),
            self.size_emu(old=(old.width, old.height)),
        )
        if is_beside and (x, y) == (None, None):
            slide_width, slide_height = geometry.slide_size(edit.package)
            x, y = _nudged(old.x, old.width, slide_width), _nudged(old.y, old.height, slide_height)
        x, y = old.x if x is None else x, old.y if y is None else y
        return old._replace(x=x, y=y, width=width or old.width, height=height or old.height)


class MoveShape(DuplicateShape, tag="move_shape", kw_only=True):
    """Move any shape to the slide `to`, at the same place unless told. Its connectors stay behind.

    Its animations come along, and play after those that the slide has.
    """

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "s3/sh7#41b0", "to": "s4#c7e3"}

    to: str

    def run(self, edit: Edit) -> Node:
        source = edit.target("shape")
        if edit.node(self.to, *PAGE_KINDS).part == source.part:
            raise DocpatchError(
                "INVALID_REQUEST", "The shape is on that slide already. place_shape moves it there."
            )
        moved = super().run(edit)
        transfer.copy_effects(edit, source, moved)
        removal.delete(edit, source)
        return moved


class DeleteShape(Operation, tag="delete_shape", kw_only=True):
    """Delete a shape of any kind, or a range of them, with its animations. Connectors let go of it."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "s3/sh7#41b0"}

    def run(self, edit: Edit) -> None:
        for node in edit.target("shape", "range").each:
            removal.delete(edit, node)


def _nudged(start: int, length: int, limit: int) -> int:
    """A little off its source, in whichever direction keeps it on the slide."""
    return (
        start + _OFFSET_EMU
        if start + length + _OFFSET_EMU <= limit
        else start - _OFFSET_EMU * (start >= _OFFSET_EMU)
    )


def _free_name(edit: Edit, source: Node) -> str:
    """Another name than its source's, so that an address by name still fits one shape."""
    stem = f"{shapes.properties(source.element).get('name', '')} copy".strip()
    numbers = slides_state(edit).copy_numbers.setdefault((source.part, stem), count(1))
    names = (f"{stem} {n}" if n > 1 else stem for n in numbers)
    return next(name for name in names if not shapes.having(edit.package, source.part, "name", name))


def _require_portable(source: Node) -> None:
    for frame in shapes.slot(source.element).iter(P.graphicFrame):
        if frame.find(f".//{P.oleObj}") is not None and frame.find(f".//{P.pic}") is None:
            message = "That embedded object's picture belongs to its slide. duplicate_slide copies it along."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)


def _renew(edit: Edit, root: Element, slot: Element) -> dict[str | None, str]:
    """Give a copy ids of its own. Connectors in it stay attached only to shapes that were copied too."""
    ids: dict[str | None, str] = {}
    for properties in slot.iter("{*}cNvPr"):
        old = properties.get("id")
        is_second = xml.ancestor(properties, MC.Fallback, P.oleObj) is not None
        if not (is_second and (old in ids or old == "0")):
            properties.set("id", insertion.fresh_id(edit, root))
            ids.setdefault(old, properties.get("id", ""))
        elif old in ids:
            properties.set("id", ids[old])
    for joint in list(slot.iter(*connectors.ENDS)):
        if joint.get("id") in ids:
            joint.set("id", ids[joint.get("id")])
        else:
            xml.remove(joint)
    # Morph and comments know a shape by its creation id, which PowerPoint writes anew where it is missing.
    for stamp in list(slot.iter("{*}creationId")):
        xml.remove(with_extension(stamp))
    return ids


def _copy_playback(edit: Edit, source: Element, root: Element, ids: dict[str | None, str]) -> None:
    """Audio and video keep their volume and looping in the page's timing, and need that node to play."""
    path = f".//{P.tnLst}/{P.par}/{P.cTn}/{P.childTnLst}/*[{P.cMediaNode}]"
    nodes = (node for own in xml.children(source) if own.tag != P.cSld for node in own.iterfind(path))
    if copies := [xml.clone(n) for n in nodes if timing.shape_id(n) in ids and not xml.in_fallback(n)]:
        for target in (target for copy in copies for target in copy.iter(P.spTgt)):
            target.set("spid", ids.get(target.get("spid"), ""))
        with edit.steps.supporting(), timeline.rewriting(edit, root) as tree:
            edit.steps.insert(copies, into=timing.top_nodes(edit.steps, tree))
