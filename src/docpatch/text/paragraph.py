"""A paragraph as flat text, and the few edits that each format's markup must support."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

import msgspec

from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Model, Node
from docpatch.text.stream import Edge, Marker, Piece, Stream

if TYPE_CHECKING:
    from docpatch.text.content import ParagraphFormat, RunFormat

_MARKS = {
    "footnoteReference", "endnoteReference", "commentRangeStart", "commentRangeEnd", "fldChar", "fldSimple", "oMath",
    "oMathPara", "m", "AlternateContent", "drawing", "pict", "object", "ruby",
}  # fmt: skip
_SPECIAL: tuple[bytes, ...] = (
    b"superscript",
    b"subscript",
    b"}vanish",
    b'"Symbol"',
    b"dings",
    b"baseline=-",
)
_SPECIAL += tuple(b"baseline=%d" % digit for digit in range(1, 10))
"""In a run's format, the signs of hidden, raised, lowered or symbol text."""
_MAYBE_SPECIAL = (*_SPECIAL, b"}position", b"rStyle")


class PlacedHunk(msgspec.Struct, frozen=True):
    """A hunk, and for an insertion where among the markers at its offset it goes."""

    hunk: Hunk
    after: bool = True
    """It follows the character on its left, rather than precedes the one on its right."""
    past: Element | None = None
    """It lies beyond this end of that character's enclosure."""
    within: Element | None = None
    """It goes inside this element, which holds no text."""


class Paragraph(ABC):
    """Every editing method works through steps, and writes revisions when the patch is tracked."""

    holds_marks = True

    def __init__(self, model: Model, part: str, element: Element) -> None:
        self._versions = model.versions
        self._version: int | None = -1
        self.package = model.package
        self.part = part
        self.element = element

    @property
    def node(self) -> Node:
        return Node("paragraph", self.part, self.element)

    @property
    def stream(self) -> Stream:
        """It is read again after each step that changes the paragraph."""
        if self._version != (version := self._versions.get(self.element)):
            self._version, self._stream = version, self._read()
        return self._stream

    @property
    def pieces(self) -> list[Piece]:
        return self.stream.pieces

    @property
    def text(self) -> str:
        return self.stream.text

    def piece_at(self, offset: int) -> Piece:
        return self.pieces[bisect_right(self.pieces, offset, key=lambda piece: piece.start) - 1]

    def pieces_in(self, start: int, end: int) -> Iterator[Piece]:
        index = max(0, bisect_right(self.pieces, start, key=lambda piece: piece.start) - 1)
        while start < end and index < len(self.pieces) and self.pieces[index].start < end:
            yield self.pieces[index]
            index += 1

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """The range that formatting or a link must cover, where the markup cannot be divided at its ends."""
        return start, end

    def usual_run(self, pieces: Sequence[Piece] = ()) -> Element | None:
        """A run with the formatting of most of the text, or of `pieces`; links and special formatting aside."""
        lengths: dict[bytes, int] = {}
        runs: dict[bytes, Element] = {}
        for piece in pieces or self.pieces:
            formatting = self.run_format(piece.run)
            is_special = any(word in formatting for word in _SPECIAL)
            if not is_special and not any(enclosure.kind == "link" for enclosure in piece.enclosures):
                lengths[formatting] = lengths.get(formatting, 0) + len(piece.text)
                runs.setdefault(formatting, piece.run)
        return runs[max(lengths, key=lengths.__getitem__)] if runs else None

    def is_plain(self, start: int, end: int, changes: int) -> bool:
        """Whether a range has one ordinary formatting and no mark, so that so many changes in it misplace nothing."""
        formats, items = set(), self.stream.items
        reach = self.piece_at(start).start if start > 0 and self.pieces else start
        first = bisect_left(items, min(start, reach), key=lambda item: item.start)
        for item in items[first : bisect_right(items, end, key=lambda item: item.start)]:
            if type(item) is Piece and item.start < end and item.end > start:
                formats.add((self.run_format(item.run), item.enclosures))
                if any(own.kind != "control" for own in item.enclosures) or str(item.element.tag).endswith(
                    "}sym"
                ):
                    return False
            elif type(item) in (Marker, Edge) and start <= item.start <= end:
                name = local_name(str(item.element.tag))
                is_passed = name.startswith("bookmark") and changes > 1 and 0 < item.start < len(self.text)
                if name in _MARKS or is_passed:
                    return False
        return len(formats) < 2 and not any(any(map(own.__contains__, _MAYBE_SPECIAL)) for own, _ in formats)

    @property
    def is_deleted(self) -> bool:
        """Whether nothing of it is left once tracked changes are accepted."""
        return False

    def ending(self, following: "Paragraph") -> str:
        """What a reader sees between this paragraph's text and the next one's."""
        return "\n"

    def second_copies(self) -> Sequence["Paragraph"]:
        """Other stored copies of this paragraph that each edit must reach at once."""
        return []

    def splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        """Make replacements, as `splice_plan.plan` gives them."""
        if placed_hunks:
            with edit.steps.splice(self.element, self.text, [placed.hunk for placed in placed_hunks]):
                self._splice(edit, placed_hunks)
            edit.rewritten.add(self.element)
            self.mark_scripts(edit, [placed.hunk for placed in placed_hunks])

    @contextmanager
    def formatting(self, edit: Edit, start: int, end: int, *names: str) -> Iterator[list[Element]]:
        """A step in which these run properties change in a range. Gives the runs that hold it."""
        start, end = self.widened(start, end)
        with edit.steps.format(self.element, self.text, start, end, *names):
            yield self.isolate(edit, start, end)

    def split(self, edit: Edit, offset: int) -> Self:
        """End the paragraph at `offset`. Returns the new one that holds the rest."""
        edit.rewritten.add(self.element)
        return self._split(edit, offset)

    @abstractmethod
    def run_format(self, run: Element) -> bytes:
        """A run's formatting, to compare with another's."""

    @abstractmethod
    def mark_scripts(self, edit: Edit, hunks: Sequence[Hunk]) -> None:
        """Give what the hunks have just written the language and direction of its script."""

    @abstractmethod
    def isolate(self, edit: Edit, start: int, end: int) -> list[Element]:
        """Split runs so that those returned hold exactly a range."""

    @abstractmethod
    def add(self, edit: Edit, beside: Element, *, after: bool, style: str | None = None) -> Self:
        """Insert, next to the block `beside`, an empty paragraph formatted like this one or with `style`."""

    @abstractmethod
    def join(self, edit: Edit, following: Self) -> None:
        """Take in the next paragraph's content. This paragraph's own formatting holds."""

    @abstractmethod
    def dissolve(self, edit: Edit) -> None:
        """Remove a paragraph that has no text left. A neighbour takes its pictures and markers."""

    def prompt_styles(self) -> Collection[str]:
        """The ids of the character styles that mark what is to be filled in."""
        return ()

    @abstractmethod
    def format_runs(self, edit: Edit, start: int, end: int, wanted: "RunFormat") -> None: ...

    @abstractmethod
    def format(self, edit: Edit, wanted: "ParagraphFormat") -> None: ...

    @abstractmethod
    def _read(self) -> Stream: ...

    @abstractmethod
    def _splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None: ...

    @abstractmethod
    def _split(self, edit: Edit, offset: int) -> Self: ...


class Span(NamedTuple):
    """A range of one paragraph's text, in code points."""

    paragraph: Paragraph
    start: int
    end: int
    within: Element | None = None
    """The inline element, such as a control, whose text this is."""

    @classmethod
    def whole(cls, paragraph: Paragraph) -> "Span":
        return cls(paragraph, 0, len(paragraph.text))

    @property
    def text(self) -> str:
        return self.paragraph.text[self.start : self.end]

    @property
    def is_whole(self) -> bool:
        return self.within is None and (self.start, self.end) == (0, len(self.paragraph.text))


def joined(spans: Sequence[Span]) -> str:
    return "".join(span.text + ending for span, ending in with_endings(spans))


def narrowed(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The spans of a range of `joined(spans)`."""
    found, offset = [], 0
    for span, ending in with_endings(spans):
        length = span.end - span.start
        if start <= offset + length and offset <= end:
            shift = span.start - offset
            found.append(
                span._replace(start=max(start, offset) + shift, end=min(end, offset + length) + shift)
            )
        offset += length + len(ending)
    # Where two run into each other, a range that only touches one lies in the other.
    if len(found) > 1 and not found[-1].text and not found[-2].paragraph.ending(found[-1].paragraph):
        del found[-1]
    if len(found) > 1 and not found[0].text and not found[0].paragraph.ending(found[1].paragraph):
        del found[0]
    return found


def with_endings(spans: Sequence[Span]) -> Iterator[tuple[Span, str]]:
    endings = [span.paragraph.ending(following.paragraph) for span, following in pairwise(spans)]
    return zip(spans, [*endings, ""], strict=False)
