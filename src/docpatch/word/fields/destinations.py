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
from docpatch.word.paragraphs import markers, reader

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
    return hidden_bookmarks(edit, model, place.part, [first], "_Ref")[0]


def hidden_bookmarks(
    edit: Edit, model: WordModel, part: str, paragraphs: Sequence[Element], prefix: str
) -> list[Element]:
    """For each paragraph, the start of a bookmark around its text whose name has the prefix. Missing ones are added."""
    found = [next(_around_text(model, part, paragraph, prefix), None) for paragraph in paragraphs]
    bookmarks = model.counted("bookmark") if None in found else []
    taken = {node.element.get(W.name, "").casefold() for node in bookmarks}
    return [
        _add(edit, paragraph, prefix, taken) if start is None else start
        for paragraph, start in zip(paragraphs, found, strict=True)
    ]


def hidden_bookmark_on(edit: Edit, model: WordModel, span: Span) -> Element:
    """Likewise around the first words of a paragraph."""
    for start in span.paragraph.element.iterchildren(W.bookmarkStart):
        is_named = start.get(W.name, "").startswith("_Ref")
        if is_named and model.text(Node("bookmark", span.paragraph.part, start)) == span.text:
            return start
    start, end = _new(edit, "_Ref", model.bookmark_names())
    with edit.steps.supporting():
        markers.put(edit, span, end, at_end=True)
        markers.put(edit, span, start, at_end=False)
    return start


def _around_text(model: WordModel, part: str, paragraph: Element, prefix: str) -> Iterator[Element]:
    for start in paragraph.iterchildren(W.bookmarkStart):
        is_named = start.get(W.name, "").startswith(prefix)
        if is_named and model.text(Node("bookmark", part, start)) == reader.text_of(paragraph):
            yield start


def _add(edit: Edit, paragraph: Element, prefix: str, taken: set[str]) -> Element:
    start, end = _new(edit, prefix, taken)
    with edit.steps.supporting(), edit.steps.inline(paragraph, W.bookmarkStart, W.bookmarkEnd):
        paragraph.insert(int(paragraph.find(W.pPr) is not None), start)
        paragraph.append(end)
    return start


def _new(edit: Edit, prefix: str, taken: set[str]) -> tuple[Element, Element]:
    id_ = word_state(edit).ids.annotation()
    number = _FIRST_NUMBER + int(id_)
    while f"{prefix.lower()}{number}" in taken:
        number += 1
    taken.add(f"{prefix.lower()}{number}")
    return xml.make(W.bookmarkStart, {W.id: id_, W.name: f"{prefix}{number}"}), xml.make(
        W.bookmarkEnd, {W.id: id_}
    )
