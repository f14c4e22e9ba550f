"""The bookmark through which a link or a reference names a place."""

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader

_FIRST_NUMBER = 100_000_000


def bookmark_at(edit: Edit, model: WordModel, place: Node, prefix: str = "_Ref") -> Element:
    """The start of a bookmark; for a paragraph or heading, of a hidden one around its text, as Word makes them."""
    if place.kind == "bookmark":
        return place.element
    if place.kind not in ("paragraph", "heading"):
        raise DocpatchError(
            "INVALID_REQUEST", 'In a Word document, "to" is a bookmark, heading or paragraph.'
        )
    element = place.element
    for start in element.iterchildren(W.bookmarkStart):
        name = start.get(W.name, "")
        if name.startswith(prefix) and model.text(Node("bookmark", place.part, start)) == reader.text_of(
            element
        ):
            return start
    taken = {node.element.get(W.name, "").casefold() for node in model.counted("bookmark")}
    id_ = word_state(edit).ids.annotation()
    number = _FIRST_NUMBER + int(id_)
    while f"{prefix.lower()}{number}" in taken:
        number += 1
    with edit.steps.supporting():
        edit.allow.inline(element, reader.text_of(element), W.bookmarkStart, W.bookmarkEnd)
    start = xml.make(W.bookmarkStart, {W.id: id_, W.name: f"{prefix}{number}"})
    element.insert(int(element.find(W.pPr) is not None), start)
    element.append(xml.make(W.bookmarkEnd, {W.id: id_}))
    return start
