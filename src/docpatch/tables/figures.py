"""Reads the numbers in a table's cells, however they are written."""

import re
from collections.abc import Sequence

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|合計):?")
_NUMBER = re.compile(
    r"(?P<sign>[-+\u2212(])?\s?(?:[$€£¥￥₹]|[A-Z]{3} )?\s?(?P<late>[-\u2212])?(?P<digits>\d[\d,.' \u00a0\u202f]*?)"
    r"\s?(?P<scale>[kKmM万亿]|bn)?\s?(?:%|[€£$元]|[A-Z]{3})?\)?"
)
_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9, "万": 1e4, "亿": 1e8}


def numbers(texts: Sequence[str]) -> list[float | None]:
    """None for a text that is no number. Whether a comma is the decimal sign is judged from all of them."""
    found = [_NUMBER.fullmatch(text.strip()) for text in texts]
    has_commas = any(own and re.search(r",(\d{1,2}|\d{4,})$|\.\d{3}[.,]", own["digits"]) for own in found)
    return [own and _value(own, "," if has_commas else ".") for own in found]


def _value(found: re.Match[str], point: str) -> float | None:
    whole, _, fraction = found["digits"].partition(point)
    groups = re.split(r"\D", whole)
    if (fraction and not fraction.isdecimal()) or any(len(group) not in (2, 3) for group in groups[1:]):
        return None
    value = float(f"{''.join(groups)}.{fraction or 0}") * _SCALES.get((found["scale"] or "").lower(), 1)
    return -value if found["late"] or found["sign"] not in (None, "+") else value
