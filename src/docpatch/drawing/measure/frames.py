"""Stacks paragraphs in a frame, in columns and at its anchor, and says where the ink falls."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docpatch.drawing.measure import paragraphs
from docpatch.drawing.measure.paragraphs import LINE_HEIGHT, Line, Paragraph

# In ems: how far letters reach above and below the baseline, and how much of a line lies below it.
_ASCENDER, _DESCENDER, _IDEOGRAPH_DEPTH, _DESCENT = 0.7, 0.18, 0.1, 0.2
_DESCENDING = frozenset("gjpqyQ()[]{}@_")


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def moved(self, across: float, down: float) -> "Rectangle":
        return Rectangle(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def meets(self, other: "Rectangle") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def beyond(self, outer: "Rectangle") -> "Rectangle":
        """How far each edge lies outside `outer`; negative where it is inside."""
        return Rectangle(
            outer.left - self.left, outer.top - self.top, self.right - outer.right, self.bottom - outer.bottom
        )


class Frame(NamedTuple):
    width: float
    height: float
    wraps: bool = True
    anchor: float = 0
    """The share of the spare height that lies above the text."""
    is_centered: bool = False
    columns: int = 1
    column_gap: float = 0


class Block(NamedTuple):
    """Text as set in a frame, whose top left corner is the origin."""

    ink: list[Rectangle]
    """One for each line that shows something."""
    height: float
    """With blank lines and spacing: the height that the frame needs."""


def union(rectangles: Iterable[Rectangle]) -> Rectangle:
    lefts, tops, rights, bottoms = zip(*rectangles, strict=True)
    return Rectangle(min(lefts), min(tops), max(rights), max(bottoms))


def set_in(frame: Frame, content: list[Paragraph]) -> Block:
    width = (frame.width - frame.column_gap * (frame.columns - 1)) / frame.columns
    ink, column, pen, height = [], 0, 0.0, 0.0
    for line, gap, advance in _stack(content, width, frame.wraps):
        if pen and pen + gap + advance > frame.height and column < frame.columns - 1:
            column, pen = column + 1, 0
        pen += advance + (gap if pen else 0)
        height = max(height, pen)
        if line.text.strip():
            is_tight = advance < line.size * LINE_HEIGHT - 0.01
            baseline = pen - _DESCENT * (advance if is_tight else line.size)
            top, bottom = baseline - _ASCENDER * line.size, baseline + _depth(line.text) * line.size
            ink.append(
                Rectangle(line.left, top, line.right, bottom).moved(column * (width + frame.column_gap), 0)
            )
    across = 0.0
    if frame.is_centered and ink and frame.columns == 1:
        whole = union(ink)
        across = (frame.width - whole.left - whole.right) / 2
    down = (frame.height - height) * frame.anchor
    return Block([line.moved(across, down) for line in ink], height)


def _stack(content: list[Paragraph], width: float, wraps: bool) -> Iterator[tuple[Line, float, float]]:
    """Each line with the gap above it and its own height."""
    gap = 0.0
    for paragraph in content:
        for number, line in enumerate(paragraphs.lines(paragraph, width, wraps=wraps)):
            gap = 0 if number else gap + paragraph.before.at(line.size)
            yield line, gap, paragraph.line_spacing.at(line.size)
            gap = paragraph.after.at(line.size)


def _depth(text: str) -> float:
    """How far the line's letters reach below the baseline. Other scripts are taken to sit as Chinese does."""
    if not _DESCENDING.isdisjoint(text):
        return _DESCENDER
    return _IDEOGRAPH_DEPTH if max(text) > "\u036f" else 0
