"""The text of every shape, table cell and speaker note."""

from collections.abc import Iterator
from functools import partial

from docpatch.package.namespaces import A, P
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides import shapes
from docpatch.slides.model import SlidesModel


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    scopes = (
        (node for target in targets for node in target.each)
        if targets
        else map(model.page, model.parts("slide"))
    )
    rows = (partial(_row, model, node) for scope in scopes for node in _shown(model, scope))
    return Listing(["at", "text", "role"], rows)


def _shown(model: SlidesModel, node: Node) -> Iterator[Node]:
    element = node.element
    if node.kind in ("slide", "layout", "master") or element.tag == P.grpSp:
        for shape in model.shapes(node):
            if shapes.table(shape.element) is not None:
                yield from _shown(model, shape)
            elif shape.element.tag != P.grpSp and (shapes.role(shape.element) or model.text(shape).strip()):
                yield shape
        if node.kind == "slide" and model.text(notes := model.notes(node)).strip():
            yield notes
    elif node.kind == "row" or (node.kind == "shape" and shapes.table(element) is not None):
        yield from (
            Node("cell", node.part, cell) for cell in element.iter(A.tc) if not shapes.is_covered(cell)
        )
    else:
        yield node


def _row(model: SlidesModel, node: Node) -> Row:
    return {
        "at": node,
        "text": model.text(node),
        "role": shapes.role(node.element) if node.kind == "shape" else None,
    }
