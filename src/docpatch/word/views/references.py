"""References that were typed, such as "Section 5.2", and where each leads."""

from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.fields.typed_references import Finder, Reference
from docpatch.word.model import WordModel
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    """`state` is "linkable" if link_references can make it a field."""
    found = list(Finder(model).references())
    wanted = set(within(model, (own.span.paragraph.node for own in found), targets))
    return Listing(
        ["at", "text", "state", "to"],
        [_row(model, own) for own in found if own.span.paragraph.node in wanted],
    )


def _row(model: WordModel, reference: Reference) -> Row:
    place = reference.place
    state = "ambiguous" if reference.places else "nowhere"
    if place is not None:
        state = "linkable" if place.show else "typed_number"
    to = place and Node("paragraph", model.body.part, place.paragraph)
    return {"at": reference.span.paragraph.node, "text": reference.span.text, "state": state, "to": to}
