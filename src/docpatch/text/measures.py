"""Sizes, indents and spacing as Chinese offices give them, and values that are plainly in another unit."""

import re
from typing import Any

from docpatch.errors import DocpatchError

SIZE_NAMES = {
    "初号": 42, "小初": 36, "一号": 26, "小一": 24, "二号": 22, "小二": 18, "三号": 16, "小三": 15,
    "四号": 14, "小四": 12, "五号": 10.5, "小五": 9, "六号": 7.5, "小六": 6.5, "七号": 5.5, "八号": 5,
}  # fmt: skip
RELATIVE_SIZE_PATTERN = r"[-+]\d{1,4}(\.\d+)?(pt)?|\d{1,4}(\.\d+)?%"
SIZE_PATTERN = "(?:[初一二三四五六七八]号|小[初一二三四五六]号?)"
_MOST_LINES, _MOST_BLANK_LINES, _MOST_POINTS = 10, 24, 800
_LEAST_TAB_PIXELS, _LEAST_LINE_POINTS, _LEAST_PERCENT = 8, 2, 4
_COMMON_INDENTS = (0.25, 0.5, 0.74, 0.75, 1, 1.25, 1.27, 1.5, 2)
"""In inches, centimetres or characters. Nobody indents by so few pixels."""


def points(size: float | str) -> float:
    return SIZE_NAMES[size[:2]] if isinstance(size, str) else size


def counted(value: object) -> float | None:
    """The number in an indent of "2ch" or a spacing of "0.5lines"; None for any other length."""
    found = (
        re.fullmatch(r"(-?\d{1,3}(?:\.\d+)?) ?(?:ch|字符|lines?|行)", value)
        if isinstance(value, str)
        else None
    )
    return float(found[1]) if found else None


def line_spacing(value: float | str) -> float | str:
    """A multiple, or a height such as "14pt"."""
    if not isinstance(value, str):
        return value
    number, unit = re.findall(r"([\d.]+) ?(.*)", value)[0]
    return f"{number}pt" if unit in ("pt", "磅") else float(number) / (100 if unit == "%" else 1)


def require_plausible(settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if doubt := _doubt(name, value):
            raise DocpatchError("INVALID_REQUEST", f'"{name}"{doubt}')


def _doubt(name: str, value: Any) -> str | None:
    if name == "tab_stops":
        small = (own.position for own in value if not isinstance(own.position, str))
        return next((_in_pixels(own, "in") for own in small if 0 < own < _LEAST_TAB_PIXELS), None)
    if isinstance(value, str):
        if name.endswith("indent") and value.endswith(("line", "lines", "行")):
            return ' is a length, or characters as in "2ch".'
        if name.startswith("space_") and (lines := counted(value) or 0) > _MOST_BLANK_LINES:
            return f" is {lines:g} lines, most of a page. For points, give {lines:g}."
        if name == "line_spacing" and 1 < (height := float(value.removesuffix("pt"))) < _LEAST_LINE_POINTS:
            return f" of {value} would print lines over each other. For a multiple, give {height:g}."
    elif isinstance(value, int | float) and not isinstance(value, bool):
        if name == "line_spacing" and value > _MOST_LINES:
            return f':{value:g} is {value:g} lines. For points, give "{value:g}pt".'
        if name.startswith("space_") and value > _MOST_POINTS:
            return f":{value:g} is {value:g} points, more than a page. A point is 20 twips."
        if name.endswith("indent") and abs(value) in _COMMON_INDENTS:
            return _in_pixels(value, "ch")
        if name == "letter_scale" and value < _LEAST_PERCENT:
            return f":{value:g} is a percentage. For {value:g} times the width, give {value * 100:g}."
    return None


def _in_pixels(value: float, unit: str) -> str:
    return (
        f':{value:g} is {value:g} pixels. Give its unit: "{value:g}{unit}", "{value:g}cm" or "{value:g}px".'
    )
