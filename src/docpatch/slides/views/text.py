"""The text of every shape, table cell and speaker note, then what layouts and masters show on the slides."""

from collections.abc import Iterable, Iterator
from functools import partial

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import embedded_content, shapes
from docpatch.text import marked_text


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return Listing(
        ["at", "text", "role", "note", "marks"],
        (partial(_row, model, node) for node in holders(model, targets)),
    )


def holders(model: SlidesModel, targets: list[Node]) -> Iterator[Node]:
    return _all(model, members_of(targets) or map(model.page, model.parts("slide")))


def _all(model: SlidesModel, scopes: Iterable[Node]) -> Iterator[Node]:
    owners: dict[str, None] = {}
    for scope in scopes:
        yield from _shown(model, scope)
        if scope.kind == "slide":
            owners |= dict.fromkeys(inheritance.shown_owners(model.package, scope.part)[:-1])
    for owner in owners:
        if owner in model.parts("layout") or owner in model.parts("master"):
            # Placeholders there are only prompts.
            for node in _shown(model, model.page(owner)):
                if shapes.placeholder(node.element) is None and model.text(node).strip():
                    yield node


def _shown(model: SlidesModel, node: Node) -> Iterator[Node]:
    element = node.element
    if node.kind in PAGE_KINDS or element.tag == P.grpSp:
        for shape in model.shapes(node):
            if shapes.table(shape.element) is not None:
                yield from _shown(model, shape)
            elif shape.element.tag != P.grpSp and (
                (shapes.role(shape.element) and shape.element.tag == P.sp)
                or embedded_content.name_of(shape.element)
                or model.text(shape).strip()
            ):
                yield shape
        if node.kind == "slide" and model.text(notes := model.notes(node)).strip():
            yield notes
    elif node.kind == "row" or (node.kind == "shape" and shapes.table(element) is not None):
        yield from (Node("cell", node.part, cell) for cell in shapes.cells(element))
    else:
        yield node


def _row(model: SlidesModel, node: Node) -> Row:
    is_shape = node.kind == "shape"
    return {
        "at": node,
        "text": model.text(node),
        "marks": partial(marked_text.has_marks, model, node),
        "role": shapes.role(node.element) if is_shape else None,
        "note": "; ".join(_notes(node)) if node.kind in ("shape", "cell", "paragraph") else None,
    }


def _notes(node: Node) -> Iterator[str]:
    if not xml.flag(node.element.getroottree().getroot().get("show"), True):
        yield "hidden slide"
    if (shape := shapes.holder(node.element)) is not None and shapes.is_hidden(shape):
        yield "hidden"
    if equations := embedded_content.equations(node.element):
        yield from (f"equation {symbols}" for symbols in equations)
    elif node.kind == "shape" and (
        name := embedded_content.name_of(node.element) or shapes.kind(node.element)
    ) not in (
        "placeholder",
        "text_box",
        "shape",
    ):
        yield name
