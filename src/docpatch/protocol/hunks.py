"""A replacement within a text."""

from collections.abc import Iterable
from typing import NamedTuple

from docpatch.package.xml import Element


class Hunk(NamedTuple):
    """Replace `[start, end)` of a paragraph's text, in code points."""

    start: int
    end: int
    text: str
    like: int = -1
    """The offset of the character whose formatting the new text takes, or -1 if there is none."""
    controls: tuple[Element, ...] = ()
    """The inline controls and form fields that it lies in."""


def spliced(text: str, hunks: Iterable[Hunk]) -> str:
    """`text` after hunks that are in order and do not overlap."""
    pieces, position = [], 0
    for hunk in hunks:
        pieces += [text[position : hunk.start], hunk.text]
        position = hunk.end
    return "".join([*pieces, text[position:]])
