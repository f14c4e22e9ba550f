"""Chooses the installed font that measures a family: itself, its twin with equal widths, or a stand-in."""

import re
from functools import cache
from typing import NamedTuple

from docpatch.drawing.measure import installed

ESTIMATE = "estimated widths"

_SYMBOL_FONT = re.compile(r"(?i)dings|symbol|math|emoji|icon|awesome|mdl2")
_CODE_FONT = re.compile(r"(?i)mono\b|courier|consol|menlo|\bcode\b")
_SANS = ("Arial", "Liberation Sans", "Helvetica", "Arimo")
_SERIF = ("Times New Roman", "Liberation Serif", "Times", "Tinos")
_MONO = ("Courier New", "Liberation Mono", "Courier", "Cousine")
_CALIBRI = ("Calibri", "Carlito")
_CAMBRIA = ("Cambria", "Caladea")
_WIDE = ("Verdana", "DejaVu Sans")
_GROUPS = (_SANS, _SERIF, _MONO, _CALIBRI, _CAMBRIA, ("Arial Narrow", "Liberation Sans Narrow"))
_TWINS = {family.casefold(): group for group in _GROUPS for family in group}

# For a missing family: words in its name, the fonts nearest in width, and its width against Arial's.
_LOOKALIKES = (
    (r"mono\b|courier|consol|monaco|menlo|\bcode\b|typewriter", _MONO, 0.0),
    (
        r"calibri|aptos display|corbel|candara|gill sans|myriad|tw cen|source sans|franklin.*book",
        _CALIBRI,
        0.91,
    ),
    (r"narrow|cond|impact|oswald|bebas", _CALIBRI, 0.91),
    (r"verdana|dejavu|montserrat|poppins|black|bookman", _WIDE, 1.13),
    (r"garamond|times|perpetua|baskerville|minion|goudy", _SERIF, 0.9),
    (r"cambria|constantia", _CAMBRIA, 0.96),
)


class Font(NamedTuple):
    family: str
    bold: bool = False
    italic: bool = False


class Choice(NamedTuple):
    face: installed.Face | None
    """None where nothing fitting is installed, and widths are estimated."""
    name: str
    is_exact: bool
    """Whether the widths are those of the family that was asked for."""
    width: float
    """For estimates: the family's width against Arial's, or 0 if all its characters are equally wide."""


@cache
def choose(font: Font) -> Choice:
    family = font.family.casefold()
    lookalikes, width = next(
        ((group, width) for words, group, width in _LOOKALIKES if re.search(words, family)), (_SANS, 1.0)
    )
    twins = (font.family, *_TWINS.get(family, ()))
    for name in (*twins, *lookalikes):
        is_heavy = name not in twins and bool(re.search(r"\bbold|black|heavy", family))
        if face := installed.find(name, font.bold or is_heavy, font.italic):
            return Choice(face, name, name in twins, width)
    return Choice(None, ESTIMATE, False, width)


def substitute(family: str) -> str | None:
    """The installed font that stands in for a missing one. A symbol font has none."""
    if not family or family.startswith("+") or not family.isascii() or _SYMBOL_FONT.search(family):
        return None
    choice = choose(Font(family))
    return None if choice.is_exact or choice.face is None else choice.name


def is_special(family: str) -> bool:
    """Symbols mean nothing in another font, and code needs its even widths."""
    return any(pattern.search(family) for pattern in (_SYMBOL_FONT, _CODE_FONT))
