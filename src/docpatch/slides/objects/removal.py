"""Deletes a shape, and whatever else on its page names it."""

from collections.abc import Iterable

from docpatch.drawing.theme import owners
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import slides_model
from docpatch.slides.motion import timeline
from docpatch.slides.objects import connectors, geometry, legacy_drawing, locks, shapes, transforms


def delete(edit: Edit, node: Node) -> None:
    """Report and delete the shape in both of its stored forms. A group goes with its last member."""
    locks.require_unlocked(edit, node.element, with_members=True)
    edit.deleting(node)
    slot = shapes.slot(node.element)
    while (parent := xml.parent_of(slot)).tag == P.grpSp and len([*shapes.members(parent)]) == 1:
        slot = shapes.slot(parent)
    with edit.steps.supporting():
        _pin_heirs(edit, node)
        legacy_drawing.forget(edit, node.part, slot)
    edit.steps.remove(slot)
    release(edit, node.part, shapes.ids(slot))
    transforms.refit(edit, parent)


def discard(edit: Edit, part: str, going: Iterable[Element]) -> None:
    """Remove shapes that are no loss to a reader, and so need no report."""
    if slots := list(dict.fromkeys(map(shapes.slot, going))):
        edit.steps.remove(*slots)
        release(edit, part, {id_ for slot in slots for id_ in shapes.ids(slot)})


def release(edit: Edit, part: str, ids: set[int]) -> None:
    """Connectors and animations let go of shapes that are gone, unless another shape has the same id."""
    names = {name for name in map(str, ids) if not shapes.having(edit.package, part, "id", name)}
    with edit.steps.supporting():
        for joint in connectors.attached_to(edit.package, part, names):
            connectors.detach(edit, joint)
        timeline.forget_shapes(edit, part, names)


def _pin_heirs(edit: Edit, node: Node) -> None:
    """Placeholders that take their position from this one state it themselves, or they would have none."""
    model, package = slides_model(edit), edit.package
    if shapes.placeholder(node.element) is None or model.page(node.part).kind not in ("layout", "master"):
        return
    for part in (*model.parts("layout"), *model.parts("slide")):
        if node.part in owners(package, part)[1:]:
            for shape in shapes.walk(package.xml(part)):
                box = geometry.box(package, part, shape)
                if box and box.owner != part and _inherits(edit, part, shape, node.element):
                    transforms.put(edit, shape, box)


def _inherits(edit: Edit, part: str, shape: Element, ancestor: Element) -> bool:
    """Whether no placeholder nearer than `ancestor` states the shape's box."""
    for layer in inheritance.chain(edit.package, part, shape)[1:]:
        if layer.element is ancestor or geometry.stated_box(layer.element):
            return layer.element is ancestor
    return False
