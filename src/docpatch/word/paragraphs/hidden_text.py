"""Tells the text that Word does not print from the rest."""

from itertools import groupby

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.text.paragraph import Paragraph, Span
from docpatch.text.stream import Piece
from docpatch.word.formatting import inheritance
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader


def is_hidden(model: WordModel, paragraph: Element, run: Element) -> bool:
    if not model.styles.can_hide and run.find(f"{W.rPr}/{W.vanish}") is None:
        return False
    own = inheritance.nearest(inheritance.of_run(model, paragraph, run), W.vanish)
    return own is not None and reader.is_on(own.properties)


def hidden(model: WordModel, paragraph: Paragraph) -> list[str]:
    """Each stretch of hidden text."""
    if not model.styles.can_hide and next(paragraph.element.iter(W.vanish), None) is None:
        return []
    stretches = groupby(paragraph.pieces, lambda piece: is_hidden(model, paragraph.element, piece.run))
    texts = ("".join(piece.text for piece in pieces).strip() for is_so, pieces in stretches if is_so)
    return list(filter(None, texts))


def shown(model: WordModel, span: Span) -> list[tuple[str, Piece]]:
    """The text of a span that is not hidden, piece by piece."""
    return [
        (piece.between(span.start, span.end), piece)
        for piece in span.paragraph.pieces_in(span.start, span.end)
        if not is_hidden(model, span.paragraph.element, piece.run)
    ]


def shifts(model: WordModel, span: Span) -> list[str | None]:
    """For each character of `shown_text`, whether it is a "superscript" or a "subscript"."""
    found: list[str | None] = []
    for text, piece in shown(model, span):
        own = inheritance.nearest(inheritance.of_run(model, span.paragraph.element, piece.run), W.vertAlign)
        shift = own and own.properties.get(W.val)
        found += [shift if shift in ("superscript", "subscript") else None] * len(text)
    return found


def shown_text(model: WordModel, span: Span) -> str:
    return "".join(text for text, _ in shown(model, span))
