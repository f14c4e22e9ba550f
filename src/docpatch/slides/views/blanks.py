"""Everything that waits to be filled: brackets, underscores, prompts, and empty placeholders and cells."""

from collections.abc import Iterator

from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shape_rows, shapes
from docpatch.tables import blank_cells
from docpatch.text import blank_rows
from docpatch.text.blank_rows import Blank


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    scopes = members_of(targets) or model.slides()
    return blank_rows.listing(blank for scope in scopes for blank in _blanks(model, scope))


def _blanks(model: SlidesModel, scope: Node) -> Iterator[Blank]:
    labels: dict[Element, str] = {}
    for table in model.table_type.within(model, scope):
        own, empty = blank_cells.read(table)
        labels |= own
        yield from empty
    for node in shape_rows.within(model, [scope]):
        role = shapes.role(node.element)
        if (
            node.element.tag == P.sp
            and role not in (None, "date", "footer", "number")
            and not model.text(node)
        ):
            yield Blank(node, "placeholder", "", role or "")
    for span in model.spans(scope):
        element = span.paragraph.element
        if (shape := shapes.holder(element)) is not None:
            label = next(map(labels.get, element.iterancestors(A.tc)), None) or shapes.role(shape)
            yield from blank_rows.in_paragraph(span.paragraph, label or "")
