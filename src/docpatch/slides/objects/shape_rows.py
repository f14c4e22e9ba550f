"""What the views of shapes and of pictures have in common."""

from collections.abc import Iterable, Iterator
from typing import Any

from docpatch.package.namespaces import P
from docpatch.protocol.addresses import members_of
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels, tidy
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import geometry, shapes


def within(model: SlidesModel, targets: Iterable[Node]) -> Iterator[Node]:
    """The shapes that the targets are, hold or lie in, back to front."""
    for node in members_of(targets):
        if (shape := shapes.holder(node.element)) is not None:
            yield Node("shape", node.part, shape)
        if shape is None or (node.kind == "shape" and shape.tag == P.grpSp):
            yield from model.shapes(node)


def common(model: SlidesModel, node: Node) -> dict[str, Any]:
    properties = shapes.properties(node.element)
    row: dict[str, Any] = {"at": node, "name": properties.get("name"), "alt": properties.get("descr")}
    if box := geometry.box(model.package, node.part, node.element):
        row |= dict(zip(("x", "y", "width", "height"), map(pixels, box[:4]), strict=True))
        row |= {"rotation": tidy(box.rotation) or None, "box_owner": box.owner}
        row |= {name: getattr(box, name) or None for name in ("flip_horizontal", "flip_vertical")}
    return row
