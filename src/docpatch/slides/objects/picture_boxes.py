"""Puts a picture, or anything else whose proportions matter, into a box."""

from docpatch.drawing import pictures
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.objects import images, shape_moves, shapes
from docpatch.slides.objects.geometry import Box


def put_in(edit: Edit, node: Node, frame: Box, fit: str) -> Box:
    """With "cover", a picture is cropped to fill the frame. All else is centred in it. Returns the new box."""
    old = shape_moves.box_of(edit, node)
    is_cropped = fit == "cover" and shapes.kind(node.element) == "picture" and not old.rotation
    seen = old.bounds()
    size, cut = pictures.fitted(
        max(1, seen.width) / max(1, seen.height), frame[2:4], "cover" if is_cropped else "contain"
    )
    if is_cropped:
        for fill in (fill for form in shapes.forms(node.element) for fill in images.fills_of(form)):
            pictures.crop(edit, fill, pictures.cut_of(fill).then(cut))
    elif old.rotation:
        scale = size[0] / max(1, seen.width)
        size = round(old.width * scale), round(old.height * scale)
    box = old._replace(x=frame.x, y=frame.y, width=frame.width, height=frame.height).holding(size)
    shape_moves.place(edit, node, box)
    return box
