"""Every link on text or on a shape, and where it leads."""

from collections.abc import Iterator

from docpatch.package.namespaces import A, P
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.slides.fields import links
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.text.links import links_in


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    scopes = members_of(targets) or model.slides()
    rows = (row for scope in scopes for row in _rows(model, scope))
    return Listing(["at", "text", "url", "to", "tooltip", "action"], rows)


def _rows(model: SlidesModel, scope: Node) -> Iterator[Row]:
    holds_shapes = scope.kind in PAGE_KINDS or scope.element.tag == P.grpSp
    for shape in [
        *([scope] if scope.kind == "shape" else []),
        *(model.shapes(scope) if holds_shapes else []),
    ]:
        for click in shapes.properties(shape.element).iterchildren(A.hlinkClick, A.hlinkHover):
            if (row := links.described(model, shape.part, click)).get("action") not in ("media", "noaction"):
                yield {"at": shape, **row}
    notes = model.spans(model.notes(scope)) if scope.kind == "slide" else []
    for span in [*model.spans(scope), *notes]:
        for link, linked in links_in(span).items():
            for click in () if link.first is None else link.first.iter(A.hlinkClick):
                row = links.described(model, span.paragraph.part, click)
                yield {"at": model.holder(span.paragraph), "text": linked.text, **row}
