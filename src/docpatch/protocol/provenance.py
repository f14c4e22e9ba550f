"""Follows where each character of an edited paragraph came from, through any number of operations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from docpatch.package.xml import Element
from docpatch.protocol.claims import TextClaim


class Hunk(NamedTuple):
    """Replace `[start, end)` of a paragraph's text, in code points."""

    start: int
    end: int
    text: str
    like: int = -1
    """The offset of the character whose look the new text takes, or -1 if there is none."""
    controls: tuple[Element, ...] = ()
    """The inline controls and form fields that it lies in."""


class _Stretch(NamedTuple):
    length: int
    source: int
    kept: bool
    restyled: tuple[str, ...] = ()

    def part(self, start: int, end: int) -> "_Stretch":
        return _Stretch(
            end - start, self.source + start if self.kept else self.source, self.kept, self.restyled
        )


def spliced(text: str, hunks: Iterable[Hunk]) -> str:
    """`text` after hunks that are in order and do not overlap."""
    pieces, position = [], 0
    for hunk in hunks:
        pieces += [text[position : hunk.start], hunk.text]
        position = hunk.end
    return "".join([*pieces, text[position:]])


class Provenance:
    def __init__(self, text: str) -> None:
        self._text = text
        self._stretches = [_Stretch(len(text), 0, True)]
        self.inline: set[str] = set()
        self.author: str | None = None

    def splice(self, hunks: Sequence[Hunk]) -> None:
        likes = [hunk.like for hunk in hunks if hunk.like >= 0]
        cut = self._cut([*(h.start for h in hunks), *(h.end for h in hunks), *likes])
        stretches: list[_Stretch] = []
        position = 0
        for hunk in (*hunks, Hunk(len(self._text), len(self._text), "")):
            while position < hunk.start:
                stretches.append(cut[position])
                position += cut[position].length
            if hunk.text:
                model = cut.get(hunk.like, _Stretch(0, -1, False))
                stretches.append(_Stretch(len(hunk.text), model.source, False, model.restyled))
            position = hunk.end
        self._stretches = stretches
        self._text = spliced(self._text, hunks)

    def restyle(self, start: int, end: int, paths: tuple[str, ...]) -> None:
        self._stretches = [
            stretch._replace(restyled=stretch.restyled + paths) if start <= offset < end else stretch
            for offset, stretch in self._cut([start, end]).items()
        ]

    def claim(self) -> TextClaim:
        placed = self._cut([]).items()
        return TextClaim(
            self._text,
            [(stretch.length, stretch.source, offset, stretch.kept) for offset, stretch in placed],
            [(offset, offset + s.length, sorted(set(s.restyled))) for offset, s in placed if s.restyled],
            sorted(self.inline),
            self.author,
        )

    def _cut(self, offsets: list[int]) -> dict[int, _Stretch]:
        """The stretches by offset, divided so that one starts at each of `offsets`."""
        waiting = sorted(set(offsets), reverse=True)
        cut: dict[int, _Stretch] = {}
        start = 0
        for stretch in self._stretches:
            position, end = start, start + stretch.length
            while position < end:
                while waiting and waiting[-1] <= position:
                    waiting.pop()
                stop = min(end, waiting[-1]) if waiting else end
                cut[position] = stretch.part(position - start, stop - start)
                position = stop
            start = end
        return cut
