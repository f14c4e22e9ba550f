"""Spares a compact read the text that a deck repeats, as when slides build on each other."""

import re
from collections.abc import Iterator
from itertools import groupby

from docpatch.protocol import lines

# In characters: what a line costs beside its text, and what a reference must save.
_LINE, _WORTH_A_REFERENCE = 12, 45
_CHART = re.compile(r"(?s)(.*?\n|)(\t.*) <chart>")

Shape = tuple[str, str]
"""An address, and the text that is shown for it."""


class Repeats:
    def __init__(self) -> None:
        self._slides: dict[Shape, str] = {}
        """By a shape's address within its slide and its text: the slide on which that was last spelled out."""
        self._charts: dict[str, str] = {}

    def folded(self, shapes: list[Shape]) -> Iterator[Shape]:
        """Neighbours on one slide share a line if they are as on an earlier one, or equal. The order stays."""
        for slide, run in groupby(shapes, lambda own: self._slides.get(_local(own))):
            yield from self._folded(list(run), slide)

    def _folded(self, run: list[Shape], slide: str | None) -> Iterator[Shape]:
        if slide and sum(_LINE + len(words) for _, words in run) > _WORTH_A_REFERENCE:
            yield lines.listed([address for address, _ in run]), f"<as on {slide}>"
            return
        self._slides |= {_local(own): own[0].partition("/")[0] for own in run}
        for words, equal in groupby(run, lambda own: own[1]):
            addresses = [address for address, _ in equal]
            yield lines.listed(addresses), self._without_known_data(addresses[0], words)

    def _without_known_data(self, address: str, words: str) -> str:
        chart = words.endswith(" <chart>") and _CHART.fullmatch(words)
        if chart and (first := self._charts.setdefault(chart[2], address)) != address:
            return f"{chart[1].rstrip()} <chart, data as {first}>".lstrip()
        return words


def _local(shape: Shape) -> Shape:
    return shape[0].partition("/")[2], shape[1]
