"""Finds the captions of figures and tables: paragraphs with a label and a sequence number."""

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.fields import destinations, field_codes
from docpatch.word.fields.field_results import result_span
from docpatch.word.model import WordModel
from docpatch.word.stories import neighbour


def label_of(model: WordModel, part: str, paragraph: Element) -> Span | None:
    """Such as "Figure 3", if the paragraph is a caption."""
    begin = next((field.begin for field in field_codes.fields_in([paragraph]) if field.name == "SEQ"), None)
    span = None if begin is None else result_span(model, part, begin)
    return span._replace(start=0) if span and span.text else None


def label_bookmark(edit: Edit, model: WordModel, place: Node) -> Element:
    """The start of a bookmark around the label and number of a caption, or of a table's or picture's."""
    element = place.element
    candidates = [element]
    if place.kind == "table" or next(element.iter(W.drawing, W.pict, W.object), None) is not None:
        is_table = place.kind == "table"
        others = (neighbour(edit.package, element, after=side) for side in (not is_table, is_table))
        candidates = [*([] if is_table else candidates), *(own for own in others if own is not None)]
    elif place.kind == "bookmark" and (holder := xml.ancestor(element, W.p)) is not None:
        candidates = [holder]
    for candidate in candidates:
        if candidate.tag == W.p and (span := label_of(model, place.part, candidate)):
            return destinations.hidden_bookmarks(edit, model, [span], "_Ref")[0]
    raise DocpatchError(
        "INVALID_REQUEST", f"{model.path(place)} has no numbered caption. insert_caption adds one."
    )
