"""The text model: a stretch of paragraphs as one stream of characters, markers and paragraph marks.

`word.paragraphs.reader` and `drawing.reader` produce it. Editing, views, comparing, exporting and measuring read it.
An item's `start` is an offset in the stream's text, which is what a reader sees with all revisions accepted.
"""

from typing import Literal

import msgspec

from docpatch.package.xml import Element

Revisions = tuple[Element, ...]
"""The tracked insertions, deletions and moves that an item lies in, outermost first."""


class Enclosure:
    """A link, field or control around some text. An end in another paragraph is None."""

    def __init__(
        self,
        kind: Literal["link", "field", "control"],
        first: Element | None,
        last: Element | None,
        source: str = "",
    ) -> None:
        self.kind = kind
        """The text of a "field" is worked out by Office from `source`, so it cannot be edited."""
        self.first = first
        self.last = last
        self.source = source


class Piece(msgspec.Struct, frozen=True):
    """The characters of one element. They have the formatting of its run."""

    start: int
    text: str
    element: Element
    run: Element
    enclosures: tuple[Enclosure, ...] = ()
    """Outermost first."""
    revisions: Revisions = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def between(self, start: int, end: int) -> str:
        """Its characters that lie in a range of the stream."""
        return self.text[max(start - self.start, 0) : max(end - self.start, 0)]


class Deleted(msgspec.Struct, frozen=True):
    """Characters whose deletion is tracked. They take no room in the text."""

    start: int
    text: str
    element: Element
    run: Element
    revisions: Revisions


class Marker(msgspec.Struct, frozen=True):
    """An element without text, such as a bookmark's start, a picture, an equation or a part of a field's code."""

    start: int
    element: Element
    run: Element | None
    enclosures: tuple[Enclosure, ...] = ()
    revisions: Revisions = ()


class Edge(msgspec.Struct, frozen=True):
    """Where an element that wraps text, such as a link or a control, opens or closes."""

    start: int
    element: Element
    is_opening: bool


class ParagraphMark(msgspec.Struct, frozen=True):
    """The end of a paragraph."""

    start: int
    text: str
    """A newline; or nothing if the mark is the stream's last, or its deletion is tracked."""
    element: Element
    """The paragraph."""
    properties: Element | None = None
    formatting: Element | None = None
    """That of the mark as a character."""
    revisions: Revisions = ()


Item = Piece | Deleted | Marker | Edge | ParagraphMark


class Stream:
    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.pieces = [item for item in items if type(item) is Piece]
        self.text = "".join(
            [item.text for item in items if type(item) is Piece or type(item) is ParagraphMark]
        )

    @property
    def mark(self) -> ParagraphMark:
        """That of the last paragraph."""
        mark = self.items[-1]
        assert isinstance(mark, ParagraphMark)
        return mark


def formatting(run: Element | None) -> Element | None:
    """A run's own properties, in either format."""
    return None if run is None else next(run.iterchildren("{*}rPr"), None)
