"""Breaks one paragraph into lines."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from docpatch.drawing.measure import breaks

# PowerPoint gives every font the same line height, as the boxes that it fitted to text show.
LINE_HEIGHT = 1.2
_ROUNDING = 0.05


class Spacing(NamedTuple):
    """So many lines, or so many points."""

    lines: float = 0
    points: float = 0

    def at(self, size: float) -> float:
        return self.points + self.lines * size * LINE_HEIGHT


class Paragraph(NamedTuple):
    text: str
    """With "\\v" for a line break."""
    widths: list[float]
    sizes: list[float]
    """One a character, and one more for an empty last line."""
    margin_start: float = 0
    margin_end: float = 0
    indent: float = 0
    bullet_width: float = 0
    alignment: float = 0
    """The share of a line's spare room that lies before it."""
    right_to_left: bool = False
    line_spacing: Spacing = Spacing(lines=1)
    before: Spacing = Spacing()
    after: Spacing = Spacing()
    tabs: tuple[tuple[float, float], ...] = ()
    """Each stop's position and alignment."""
    default_tab: float = 72


class Line(NamedTuple):
    left: float
    right: float
    size: float
    """Of its largest character."""
    text: str


def lines(paragraph: Paragraph, width: float, *, wraps: bool) -> Iterator[Line]:
    text = paragraph.text
    limit = width - paragraph.margin_end
    first_left = max(0, paragraph.margin_start + paragraph.indent)
    pen = (
        max(paragraph.margin_start, first_left + paragraph.bullet_width)
        if paragraph.bullet_width
        else first_left
    )
    for start, end, right in _spans(paragraph, pen, limit if wraps else float("inf")):
        left = paragraph.margin_start if start else first_left
        shown = text[start:end].lstrip(breaks.SPACES)
        if start or not paragraph.bullet_width:
            left += sum(paragraph.widths[start : end - len(shown)])
        shift = (limit - right) * paragraph.alignment
        left, right = left + shift, right + shift
        if paragraph.right_to_left:
            left, right = width - right, width - left
        size = max(paragraph.sizes[start : max(start + 1, start + len(text[start:end].rstrip("\v")))])
        yield Line(left, right, size, shown)


def _spans(paragraph: Paragraph, pen: float, limit: float) -> Iterator[tuple[int, int, float]]:
    """For each line: its offsets, and where its last visible character ends."""
    text, reach = paragraph.text, [0, *accumulate(paragraph.widths)]
    start = word = 0
    right = pen
    for end in breaks.ends(text):
        visible = word + len(text[word:end].rstrip(breaks.SPACES + "\v\t"))
        needed = visible - (visible > word and text[visible - 1] in breaks.HANGING)
        if word > start and pen + reach[needed] - reach[word] > limit + _ROUNDING:
            yield start, word, right
            start, pen = word, paragraph.margin_start
        if pen + reach[needed] - reach[word] > limit + _ROUNDING:
            for offset in range(word + 1, needed):
                if pen + reach[offset + 1] - reach[word] > limit + _ROUNDING:
                    yield start, offset, pen + reach[offset] - reach[word]
                    start, word, pen = offset, offset, paragraph.margin_start
        if visible > word or word == start:
            right = pen + reach[needed] - reach[word]
        pen += reach[end] - reach[word]
        if text[end - 1 : end] == "\t":
            pen = _after_tab(paragraph, reach, pen, end)
        elif text[end - 1 : end] == "\v":
            yield start, end, right
            start, pen, right = end, paragraph.margin_start, paragraph.margin_start
        word = end
    yield start, len(text), right


def _after_tab(paragraph: Paragraph, reach: list[float], pen: float, offset: int) -> float:
    for position, alignment in sorted([*paragraph.tabs, (paragraph.margin_start, 0)]):
        if position > pen + _ROUNDING:
            following = paragraph.text.find("\t", offset)
            return max(pen, position - (reach[following] - reach[offset]) * alignment)
    return ((pen + _ROUNDING) // paragraph.default_tab + 1) * paragraph.default_tab
