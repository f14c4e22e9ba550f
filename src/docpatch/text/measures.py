"""Sizes, indents and spacing as Chinese offices give them, and values that are plainly in another unit."""

import re
from typing import Any

from docpatch.errors import DocpatchError

SIZE_NAMES = {
    "初号": 42, "小初": 36, "一号": 26, "小一": 24, "二号": 22, "小二": 18, "三号": 16, "小三": 15,
    "四号": 14, "小四": 12, "五号": 10.5, "小五": 9, "六号": 7.5, "小六": 6.5, "七号": 5.5, "八号": 5,
}  # fmt: skip
SIZE_PATTERN = "(?:[初一二三四五六七八]号|小[初一二三四五六]号?)"
_MOST_LINES, _MOST_POINTS = 10, 800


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


def require_plausible(settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if isinstance(value, str) and name.endswith("indent") and value.endswith(("line", "lines", "行")):
            raise DocpatchError("INVALID_REQUEST", f'"{name}" is a length, or characters as in "2ch".')
        if isinstance(value, bool) or not isinstance(value, int | float):
            continue
        if name == "line_spacing" and value > _MOST_LINES:
            advice = f'is {value:g} lines. For points, give "{value:g}pt".'
        elif name.startswith("space_") and value > _MOST_POINTS:
            advice = f"is {value:g} points, more than a page. A point is 20 twips."
        elif name == "first_line_indent" and abs(value) in (0.5, 1, 1.5, 2):
            advice = f'is {value:g} pixels. Give its unit: "{value:g}ch", "{value:g}cm" or "{value:g}px".'
        else:
            continue
        raise DocpatchError("INVALID_REQUEST", f'"{name}":{value:g} {advice}')
