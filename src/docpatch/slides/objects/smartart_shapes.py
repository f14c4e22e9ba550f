"""Converts SmartArt to a group of ordinary shapes, from the drawing that PowerPoint stored with it."""

from docpatch.drawing import values
from docpatch.drawing.part_copies import drawing_part
from docpatch.drawing.reader import text_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import DSP, A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.motion import transfer
from docpatch.slides.objects import geometry, insertion, locks, shape_moves, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import related_parts
from docpatch.slides.paragraphs import smartart

_SHAPE = '<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/><p:nvPr/></p:nvSpPr></p:sp>'
_BARE = '<p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln></p:spPr>'


def convert(edit: Edit, node: Node) -> Node:
    package, frame, root = edit.package, node.element, edit.package.xml(node.part)
    locks.require_unlocked(edit, frame)
    data = smartart.data_part(package, node.part, frame)
    part = drawing_part(package, node.part, data) if data else None
    drawn = list(package.xml(part).iter(DSP.sp)) if part else []
    shown = "".join("".join(text_of(p).split()) for shape in drawn for p in shape.iter(A.p))
    if part is None or not drawn or any(word not in shown for word in edit.model.text(node).split()):
        message = (
            "This SmartArt's stored drawing is missing or lacks some of its text. Use add_diagram instead."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    box, group = geometry.stated_box(frame) or shape_moves.box_of(edit, node), xml.fragment(shapes.GROUP)
    group[0].replace(
        group[0][0], xml.clone(shapes.properties(frame))
    )  # Its id stays, for connectors and comments.
    for shape in (shape for each in drawn for shape in _shapes(each)):
        id_ = insertion.fresh_id(edit, root)
        shapes.properties(shape).attrib.update({"id": id_, "name": f"Shape {id_}"})
        related_parts.copy_relationships(edit, package, part, node.part, shape)
        group.append(shape)
    inside = transforms.members_extent(group) or box
    transforms.state(group, inside._replace(x=box.x + inside.x, y=box.y + inside.y))
    transforms.state_inside(group, inside)
    transfer.animate_whole(edit, root, shapes.id_of(frame))
    edit.deleting(node)
    edit.steps.insert(group, after=shapes.slot(frame), copy_of=drawn)
    edit.steps.remove(shapes.slot(frame))
    return edit.created(Node("shape", node.part, group))


def _shapes(drawn: Element) -> list[Element]:
    """The shape, and a text box if its text has a place of its own."""
    shape = xml.fragment(_SHAPE)
    for own, tag in ((DSP.spPr, P.spPr), (DSP.style, P.style), (DSP.txBody, P.txBody)):
        for child in drawn.iterchildren(own):
            shape.append(xml.make(tag, dict(child.items()), *map(xml.clone, xml.children(child))))
    stated, box, body = drawn.find(DSP.txXfrm), geometry.stated_box(shape), shape.find(P.txBody)
    if stated is None or box is None or body is None or body.find(f".//{A.t}") is None:
        return [shape]
    own_box = Box(
        *geometry.rectangle(stated, A.off, A.ext), (box.rotation + values.degrees(stated.get("rot"))) % 360
    )
    slack = min(box.width, box.height) / 8
    if not stated.get("rot") and all(abs(a - b) <= slack for a, b in zip(own_box[:4], box[:4], strict=True)):
        return [shape]
    text = xml.fragment(_SHAPE)
    text[0][1].set("txBox", "1")
    text.extend([xml.fragment(_BARE), *map(xml.clone, shape.findall(P.style)), body])
    for reference in text.iterfind(f"{P.style}/{A.effectRef}"):
        reference.set("idx", "0")
    transforms.state(text, own_box)
    return [shape, text]
