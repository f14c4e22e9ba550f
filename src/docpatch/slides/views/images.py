"""Every picture on the slides, and on the layouts and masters behind them."""

from collections.abc import Iterator
from functools import partial

from docpatch.drawing import pictures
from docpatch.drawing.theme import owners, theme_of
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import images, shape_rows, shapes


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    used = {owner for slide in model.parts("slide") for owner in owners(model.package, slide)}
    pages = (
        model.page(part)
        for kind in ("slide", "layout", "master")
        for part in model.parts(kind)
        if part in used
    )
    scopes = (node for target in targets or pages for node in target.each)
    found = (picture for scope in scopes for picture in _pictures(model, scope))
    return Listing(
        ["at", "x", "y", "width", "height", "part", "name", "alt", "crop", "effects", "kind", "link"],
        (partial(_row, model, node, fill) for node, fill in found),
        more=["bytes", "rotation"],
    )


def _pictures(model: SlidesModel, scope: Node) -> Iterator[tuple[Node, Element]]:
    for background in scope.element.iterfind(f"{P.cSld}/{P.bg}/{P.bgPr}/{A.blipFill}"):
        yield scope, background
    for node in shape_rows.within(model, [scope]):
        if (fill := images.fill_of(node.element)) is not None:
            yield node, fill


def _row(model: SlidesModel, node: Node, fill: Element) -> Row:
    kind = shapes.kind(node.element) if node.kind == "shape" else "background"
    return {
        **(shape_rows.common(model, node) if node.kind == "shape" else {"at": node}),
        **pictures.source(model.package, node.part, pictures.id_of(fill)),
        "crop": pictures.cut_of(fill).printed(),
        "effects": pictures.effects_of(fill, theme_of(model.package, node.part)) or None,
        "kind": None if kind == "picture" else kind,
    }
