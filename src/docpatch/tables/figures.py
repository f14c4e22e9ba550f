"""Reads the numbers and dates in a table's cells, however they are written."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|合計):?")
_NUMBER = re.compile(
    r"(?P<sign>[-+\u2212(])?\s?(?P<currency>[$€£¥￥₹]|[A-Z]{3} )?\s?(?P<late>[-\u2212])?"
    r"(?P<digits>\d[\d,.' \u00a0\u202f]*?)"
    r"\s?(?P<scale>[kKmM万亿]|bn|(?(currency)B|(?!)))?\s?(?:%|[€£$元]|[A-Z]{3})?\)?"
)
_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "万": 1e4, "亿": 1e8}
_DATES = (
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d.%m.%Y",
)  # fmt: skip
_SLASHED = {"day_first": "%d/%m/%Y", "month_first": "%m/%d/%Y"}


def numbers(texts: Sequence[str]) -> list[float | None]:
    """None for a text that is no number. Whether a comma is the decimal sign is judged from all of them."""
    sign = decimal_sign(texts) or "."
    return [(own := _NUMBER.fullmatch(text.strip())) and _value(own, sign) for text in texts]


def decimal_sign(texts: Sequence[str]) -> str | None:
    """None if no number among the texts tells."""
    digits = [found["digits"] for text in texts if (found := _NUMBER.fullmatch(text.strip()))]
    for sign, other in (",.", ".,"):
        tells = re.compile(rf"^0[{sign}]|[{sign}](\d{{1,2}}|\d{{4,}})$|[{other}]\d{{3}}[.,]|\d{{4}}[{sign}]")
        if any(map(tells.search, digits)):
            return sign
    return None


def dates(texts: Sequence[str], order: str | None = None) -> list[dict[str, datetime]]:
    """Each different way in which all the texts are dates. `order` is "day_first" or "month_first"."""
    readings: list[dict[str, datetime]] = []
    for slashed in [_SLASHED[order]] if order else _SLASHED.values():
        reading = {}
        for text in texts:
            if (moment := _date(text, (slashed, *_DATES))) is None:
                break
            reading[text] = moment
        else:
            readings += [reading] * (reading not in readings)
    return readings


def _date(text: str, forms: Sequence[str]) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _value(found: re.Match[str], point: str) -> float | None:
    whole, _, fraction = found["digits"].partition(point)
    groups = re.split(r"\D", whole)
    if (fraction and not fraction.isdecimal()) or any(len(group) not in (2, 3) for group in groups[1:]):
        return None
    value = float(f"{''.join(groups)}.{fraction or 0}") * _SCALES.get((found["scale"] or "").lower(), 1)
    return -value if found["late"] or found["sign"] not in (None, "+") else value
