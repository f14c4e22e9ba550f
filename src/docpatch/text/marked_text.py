"""Prints paragraphs as marked text."""

from collections.abc import Sequence

from docpatch.package.namespaces import A
from docpatch.protocol.listing import Row
from docpatch.protocol.model import Node
from docpatch.protocol.tags import escaped
from docpatch.text.alignment import common_ends
from docpatch.text.marks import Atom, Mark, Reading
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import Paragraph, Span

FIELDS = ("at", "text", "shows")


def readings(model: FormatModel, paragraphs: Sequence[Paragraph]) -> list[Reading]:
    """Tags count from 1 in each Word paragraph, and through all the paragraphs of a shape or cell in a deck."""
    found: dict[object, Reading] = {}
    for paragraph in paragraphs:
        if paragraph.element not in found:
            number = 1
            for own in _counted_with(model, paragraph):
                found[own.element] = Reading(model.markup(own), number)
                number += len(found[own.element].marks)
    return [found[paragraph.element] for paragraph in paragraphs]


def row(model: FormatModel, node: Node) -> Row:
    """`shows` has the text of fields, for which an empty tag stands."""
    spans = model.spans(node)
    read = readings(model, [span.paragraph for span in spans])
    inside = [(reading, within(reading, span)) for reading, span in zip(read, spans, strict=True)]
    atoms = (reading.atoms[index] for reading, indexes in inside for index in indexes)
    shows = {a.thing.name: a.text for a in atoms if a.thing and a.text and a.thing.kind != "ruby"}
    text = "\n".join(printed(*own) for own in inside) if spans else escaped(model.text(node))
    return {"at": node, "text": text, "shows": shows or None}


def has_marks(model: FormatModel, node: Node) -> bool | None:
    """True if a rewrite in plain text could misplace something, and otherwise an empty cell."""
    return any(_has_marks(model, span.paragraph) for span in model.spans(node)) or None


def _has_marks(model: FormatModel, paragraph: Paragraph) -> bool:
    if paragraph.is_plain(0, len(paragraph.text), 1) or not paragraph.text.strip():
        return False
    reading = Reading(model.markup(paragraph))
    return any(
        mark.formatting.emphasis_over(reading.base)
        if mark.kind == "formatting" and mark.formatting
        else mark.kind in ("link", "comment", "footnote", "endnote", "equation", "field")
        and not mark.is_fixed
        for mark in reading.marks.values()
    )


def within(reading: Reading, span: Span) -> range:
    """The indexes of a span's atoms. A thing at the edge of a part of a paragraph lies outside it."""
    atoms = reading.atoms
    if span.is_whole:
        return range(len(atoms))
    first = sum(atom.start < span.start or (atom.start == span.start and not atom.text) for atom in atoms)
    return range(first, max(first, sum(atom.start < span.end for atom in atoms)))


def printed(reading: Reading, indexes: range) -> str:
    pieces: list[str] = []
    around: tuple[Mark, ...] = ()
    for index in (*indexes, None):
        wanted = () if index is None else reading.tags[index]
        if wanted is not around:
            kept = common_ends(around, wanted)[0]
            pieces += [f"</{mark.name}>" for mark in reversed(around[kept:])]
            pieces += [f"<{mark.name}>" for mark in wanted[kept:]]
            around = wanted
        pieces.append("" if index is None else _atom(reading.atoms[index]))
    return "".join(pieces)


def _atom(atom: Atom) -> str:
    if (thing := atom.thing) is None:
        return escaped(atom.text)
    if thing.kind in ("equation", "ruby"):
        return f"<{thing.name}>{escaped(thing.shows)}</{thing.name}>"
    return f"<{thing.name}/>"


def _counted_with(model: FormatModel, paragraph: Paragraph) -> list[Paragraph]:
    body = paragraph.element.getparent()
    if paragraph.element.tag != A.p or body is None:
        return [paragraph]
    return [
        paragraph if own is paragraph.element else type(paragraph)(model, paragraph.part, own)
        for own in body.iterchildren(A.p)
    ]
