"""Where a link leads, and which text of a paragraph it covers."""

import re
from typing import NamedTuple

from docpatch.errors import DocpatchError
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.text.stream import Enclosure

_SAFE = r"(?i)https?://[^\s/\\?#]+(?:[/?#].*)?|(?:mailto|tel):\S.*"
# What would end a field's argument or is not allowed in an address.
_ESCAPED = r'[\x00-\x20"<>\\^`{|}\x7f]|%(?![0-9A-Fa-f]{2})'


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


def safe(url: str) -> str:
    """Other schemes can start programs or send the reader's credentials to a file server."""
    if not re.fullmatch(_SAFE, url := url.strip()):
        message = '"url" starts with https://, http://, mailto: or tel:. For a place in the file, use "to".'
        raise DocpatchError("INVALID_REQUEST", message)
    return re.sub(_ESCAPED, lambda found: f"%{ord(found[0]):02X}", url)
