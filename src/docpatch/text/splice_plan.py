"""Decides what formatting new text takes, and on which side of a link, field or control it goes."""

from collections import Counter
from collections.abc import Iterable

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.text.alignment import common_ends
from docpatch.text.paragraph import Paragraph, PlacedHunk, Span
from docpatch.text.stream import Enclosure, Piece


class InFieldError(DocpatchError):
    def __init__(self, field: Enclosure) -> None:
        self.source = " ".join(field.source.split())[:120]
        super().__init__(
            "UNSUPPORTED_OPERATION",
            f"That text is the result of the field {{{self.source}}}, so Office would overwrite the edit. "
            "Change what the field refers to, or keep its text as it is.",
            field=self.source,
        )


class MarksNeededError(DocpatchError):
    """The engine gathers these from all operations, and adds the marked text."""

    def __init__(self, *nodes: Node, is_moving: bool = False) -> None:
        self.nodes = nodes
        super().__init__(
            "MARKS_NEEDED",
            "Plain text does not say which words a link, note, comment, equation or emphasis belongs on. "
            'Send "marked" in its place, with the tags shown here on the right words. '
            "A tag left out deletes its thing."
            + ' One with "of" goes, as it is, into the operation that gets its words.'
            * is_moving,
        )


def plan(span: Span, hunks: Iterable[Hunk]) -> list[PlacedHunk]:
    """Places hunks whose offsets count from the start of `span`. Raises `InFieldError`."""
    placed_hunks = []
    for start, end, text, *_ in hunks:
        hunk = _sparing(span.paragraph, Hunk(span.start + start, span.start + end, text))
        if hunk.start < hunk.end:
            around = [e for piece in span.paragraph.pieces_in(hunk.start, hunk.end) for e in piece.enclosures]
            placed_hunks.append(
                PlacedHunk(hunk._replace(like=_replaced(span.paragraph, hunk), controls=_controls(around)))
            )
        elif hunk.text:
            placed_hunks.append(_insertion(span, hunk))
    return placed_hunks


def _sparing(paragraph: Paragraph, hunk: Hunk) -> Hunk:
    """A word of mixed formatting that mostly stays ("H₂O" to "H₂O₂"), or that holds a field, is edited by letter."""
    pieces = list(paragraph.pieces_in(hunk.start, hunk.end))
    if len(pieces) < 2 or not hunk.text:
        return hunk
    old = paragraph.text[hunk.start : hunk.end]
    head, tail = common_ends(old, hunk.text)
    has_field = any(enclosure.kind == "field" for piece in pieces for enclosure in piece.enclosures)
    if has_field or (
        2 * (head + tail) >= len(old) and len({paragraph.run_format(p.run) for p in pieces}) > 1
    ):
        return Hunk(hunk.start + head, hunk.end - tail, hunk.text[head : len(hunk.text) - tail])
    return hunk


def _replaced(paragraph: Paragraph, hunk: Hunk) -> int:
    """A replaced character that has the formatting of most of them."""
    pieces = list(paragraph.pieces_in(hunk.start, hunk.end))
    if len(pieces) == 1:
        return hunk.start
    lengths: Counter[bytes] = Counter()
    for piece in pieces:
        text = paragraph.text[max(piece.start, hunk.start) : min(piece.end, hunk.end)]
        lengths[paragraph.run_format(piece.run)] += len(text.strip()) + sum(map(str.isalnum, text))
    return max(hunk.start, max(pieces, key=lambda piece: lengths[paragraph.run_format(piece.run)]).start)


def _insertion(span: Span, hunk: Hunk) -> PlacedHunk:
    paragraph, offset = span.paragraph, hunk.start
    if not paragraph.text or (span.within is not None and _is_empty(span)):
        holders = () if span.within is None else (span.within, *span.within.iterancestors())
        return PlacedHunk(hunk._replace(controls=holders), within=span.within)
    left = paragraph.piece_at(offset - 1) if offset else None
    right = paragraph.piece_at(offset) if offset < len(paragraph.text) else None
    # Text joins the left side, unless what is being edited starts here inside an enclosure of its own.
    enters = right is not None and offset == span.start and _opens(span, left, right)
    after = left is not None and not enters
    piece, other = (left, right) if after else (right, left)
    assert piece is not None
    # What stays in an enclosure stays in those around it.
    depths = [n for n, e in enumerate(piece.enclosures, 1) if _stays_in(e, span, other, after=after)]
    staying = list(piece.enclosures[: max(depths, default=0)])
    leaving = [enclosure for enclosure in piece.enclosures if enclosure not in staying]
    like = offset - 1 if after else offset
    if any(enclosure.kind == "link" for enclosure in leaving):
        like = _nearest_outside_links(paragraph, offset)
    past = (leaving[0].last if after else leaving[0].first) if leaving else None
    return PlacedHunk(hunk._replace(like=like, controls=_controls(staying)), after, past)


def _is_empty(span: Span) -> bool:
    return not any(_is_within(span, piece) for piece in span.paragraph.pieces)


def _is_within(span: Span, piece: Piece) -> bool:
    return span.within is not None and span.within in (piece.run, *piece.run.iterancestors())


def _opens(span: Span, left: Piece | None, right: Piece) -> bool:
    if left is not None and _is_within(span, right) and not _is_within(span, left):
        return True
    return any(_holds(e, span) and (left is None or e not in left.enclosures) for e in right.enclosures)


def _stays_in(enclosure: Enclosure, span: Span, other: Piece | None, *, after: bool) -> bool:
    continues = (enclosure.last if after else enclosure.first) is None
    return continues or (other is not None and enclosure in other.enclosures) or _holds(enclosure, span)


def _holds(enclosure: Enclosure, span: Span) -> bool:
    """Whether all that is being edited lies inside a link or control."""
    if enclosure.kind == "field":
        return False
    if span.within is not None and enclosure.first in (span.within, *span.within.iterancestors()):
        return True
    ends = [span.paragraph.piece_at(span.start), span.paragraph.piece_at(span.end - 1)]
    return span.start < span.end and all(enclosure in piece.enclosures for piece in ends)


def _nearest_outside_links(paragraph: Paragraph, offset: int) -> int:
    plain = [p for p in paragraph.pieces if all(enclosure.kind != "link" for enclosure in p.enclosures)]
    sides = [min(max(offset, piece.start), piece.end - 1) for piece in plain]
    return min(sides, key=lambda side: abs(side - offset), default=-1)


def _controls(enclosures: list[Enclosure]) -> tuple[Element, ...]:
    """The controls among what a hunk lies in, which may not be a field."""
    for enclosure in enclosures:
        if enclosure.kind == "field":
            raise InFieldError(enclosure)
    return tuple(dict.fromkeys(e.first for e in enclosures if e.kind == "control" and e.first is not None))
