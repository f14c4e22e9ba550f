"""Where a link leads, and which text of a paragraph it covers."""

from typing import NamedTuple

from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.text.stream import Enclosure


class Destination(NamedTuple):
    """A `url` or a `place`."""

    url: str | None
    place: Node | None
    tooltip: str | None
    action: str | None = None
    """Or else a move in the slide show."""


def links_in(span: Span) -> dict[Enclosure, Span]:
    """Each link that a span touches, with all its text in that paragraph."""
    paragraph = span.paragraph
    touched = {e for piece in paragraph.pieces_in(span.start, span.end) for e in piece.enclosures}
    found: dict[Enclosure, Span] = {}
    for piece in paragraph.pieces:
        for link in (e for e in piece.enclosures if e.kind == "link" and e in touched):
            found[link] = Span(paragraph, found[link].start if link in found else piece.start, piece.end)
    return found
