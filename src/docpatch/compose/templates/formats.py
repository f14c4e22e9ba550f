"""Shows a value as a field's format asks: `{{total|#,##0.00}}`, `{{due|d MMMM yyyy|de}}` or `{{name|upper}}`."""

import decimal
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from docpatch.compose.templates.columns import Unclear
from docpatch.compose.templates.values import Shown, text_of
from docpatch.errors import DocpatchError
from docpatch.tables import figures

_CASES: dict[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower}
_LANGUAGE = re.compile(r"(.*?)\s*\|\s*([a-z]{2,3}(?:[-_][A-Za-z]{2,4})*)")
_QUOTED = re.compile(r"'[^']*'")
_LARGEST_EXPONENT = 30


def text(value: Any, name: str, format_: str) -> str:
    plain = text_of(value, name)
    if not format_ or not plain:
        return plain
    if format_.lower() in _CASES:
        return _CASES[format_.lower()](plain)
    picture, language = stated.groups() if (stated := _LANGUAGE.fullmatch(format_)) else (format_, "en")
    picture = re.sub("[‘’]", "'", picture)  # Word curls the quotes that are typed.
    raw, letters = value.raw if isinstance(value, Shown) else plain, _QUOTED.sub("", picture)
    if re.search("[0#]", letters):
        if isinstance(value, Unclear):
            message = (
                f'"{name}" is "{plain}", which reads two ways. Save its column with two or four decimals.'
            )
            raise DocpatchError("INVALID_REQUEST", message)
        from docpatch.charts import number_text
        from docpatch.word.forms import dates

        locale = dates.locale_of(language.replace("_", "-"))
        return number_text.in_pattern(_decimal(str(raw), name), picture, locale)
    if re.fullmatch(r"(?:[dDMyYhHmsEOAWa]+|(?i:am/pm)|[^A-Za-z])+", letters) and re.search(
        "[dDMyYHhEOA]", letters
    ):
        return _date(raw, name, picture, language)
    message = (
        f'"{format_}" is no format for "{name}". Use one such as #,##0.00, d MMMM yyyy, upper or picture.'
    )
    raise DocpatchError("INVALID_REQUEST", message)


def _decimal(raw: str, name: str) -> Decimal:
    raw = unicodedata.normalize("NFKC", raw)
    try:
        found = Decimal(raw)
    except decimal.InvalidOperation:
        read = figures.numbers([raw])[0]
        found = Decimal("NaN") if read is None else Decimal(repr(read)) / (100 if "%" in raw else 1)
    if not found.is_finite() or abs(found.adjusted()) > _LARGEST_EXPONENT:
        raise DocpatchError(
            "INVALID_REQUEST", f'"{name}" has a number format, but "{raw[:80]}" is no number.'
        )
    return found


def _date(raw: object, name: str, picture: str, language: str) -> str:
    from docpatch.word.forms import dates

    try:
        moment = dates.parsed(
            re.sub(r"^(\d{4})\D(\d\d?)\D(\d\d?)日?", lambda d: f"{d[1]}-{d[2]:0>2}-{d[3]:0>2}", str(raw))
        )
    except DocpatchError:
        if len(readings := figures.dates([str(raw)])) != 1:
            fault = "can be read two ways" if readings else "is no date"
            message = f'"{name}" has a date format, but "{str(raw)[:80]}" {fault}. Write it like 2026-03-31.'
            raise DocpatchError("INVALID_REQUEST", message) from None
        moment = readings[0][str(raw)]
    return dates.in_picture(moment, picture, language.replace("_", "-"))
