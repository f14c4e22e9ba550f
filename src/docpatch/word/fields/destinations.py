"""The bookmark through which a link or a reference names a place."""

from collections.abc import Iterator, Sequence

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import markers

_FIRST_NUMBER = 100_000_000


def bookmark_at(edit: Edit, model: WordModel, place: Node) -> Element:
    """The start of a bookmark; for any other place, of a hidden one around its first paragraph."""
    if place.kind == "bookmark":
        return place.element
    spans = model.spans(place) if place.kind not in ("comment", "revision") else []
    if not spans or spans[0].paragraph.element.tag != W.p:
        message = 'In a Word document, "to" is a bookmark, heading, paragraph, table or picture.'
        raise DocpatchError("INVALID_REQUEST", message)
    first = place.element if place.kind in ("paragraph", "heading") else spans[0].paragraph.element
    return hidden_bookmarks(edit, model, [Span.whole(model.paragraph(place.part, first))], "_Ref")[0]


def hidden_bookmarks(edit: Edit, model: WordModel, spans: Sequence[Span], prefix: str) -> list[Element]:
    """For each span, the start of a bookmark around its text whose name has the prefix. Missing ones are added."""
    found = [next(_around(model, span, prefix), None) for span in spans]
    taken = model.bookmark_names() if None in found else set()
    return [
        _add(edit, span, prefix, taken) if start is None else start
        for span, start in zip(spans, found, strict=True)
    ]


def _around(model: WordModel, span: Span, prefix: str) -> Iterator[Element]:
    for start in span.paragraph.element.iterchildren(W.bookmarkStart):
        is_named = start.get(W.name, "").startswith(prefix)
        if is_named and model.text(Node("bookmark", span.paragraph.part, start)) == span.text:
            yield start


def _add(edit: Edit, span: Span, prefix: str, taken: set[str]) -> Element:
    id_ = word_state(edit).ids.annotation()
    number = _FIRST_NUMBER + int(id_)
    while f"{prefix.lower()}{number}" in taken:
        number += 1
    taken.add(f"{prefix.lower()}{number}")
    start = xml.make(W.bookmarkStart, {W.id: id_, W.name: f"{prefix}{number}"})
    with edit.steps.supporting():
        markers.put(edit, span, xml.make(W.bookmarkEnd, {W.id: id_}), at_end=True)
        markers.put(edit, span, start, at_end=False)
    return start
