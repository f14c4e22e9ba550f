"""Reads a CSV cell that could mean two things, such as 7,125 or 01/02/2026, by the rest of its column."""

import re
from collections.abc import Sequence

from docpatch.compose.templates.values import Shown
from docpatch.tables import figures

_TWO_WAYS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_SLASHED = re.compile(r"\d\d?/\d\d?/\d{4}")


class Unclear(str):
    """A number whose comma or point may be a decimal sign or may part the thousands."""


def meanings(cells: Sequence[str], separator: str) -> dict[str, str]:
    """What stands for each such cell. Spreadsheets save with semicolons where a comma is the decimal sign."""
    texts = list(dict.fromkeys(cells))
    found: dict[str, str] = {}
    if numbers := list(filter(_TWO_WAYS.fullmatch, texts)):
        sign = figures.decimal_sign(texts)
        if sign == ",":
            found |= {text: Shown(text, text.replace(".", "").replace(",", ".")) for text in numbers}
        elif sign is None and separator == ";":
            found |= {text: Unclear(text) for text in numbers}
    if len(readings := figures.dates(list(filter(_SLASHED.fullmatch, texts)))) == 1:
        found |= {text: Shown(text, moment.isoformat()) for text, moment in readings[0].items()}
    return found
