"""Numbers as Excel's number formats show them, in a chart's labels and in a workbook's cells."""

import decimal
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from docpatch.errors import DocpatchError

if TYPE_CHECKING:
    from babel import Locale

_PIECES = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|(?i:AM/PM|General|E[-+]0+|y+|m+|d+|h+|s+)|.')


def formatted(number: float, code: str, *, general_digits: int = 15) -> str:
    """The format "General" drops the decimals that lie beyond `general_digits` significant digits."""
    exact, every = Decimal(f"{number:.15g}"), sections(code)
    index = 1 if exact < 0 and len(every) > 1 else 2 if not exact and len(every) > 2 else 0
    return _number(abs(exact) if index else exact, every[index], general_digits).strip()


def label(number: float, code: str) -> str:
    return formatted(number, code, general_digits=10)


def sections(code: str) -> list[list[str]]:
    """The pieces of a format's sections: for positive numbers, then any for negative ones, zero and text."""
    found: list[list[str]] = [[]]
    for piece in _PIECES.findall(code):
        found.append([]) if piece == ";" else found[-1].append(piece)
    return found


def in_pattern(value: Decimal, pattern: str, locale: "Locale | str" = "en") -> str:
    """In a pattern such as "#,##0.00". A half is rounded away from zero, as in a spreadsheet."""
    from babel.numbers import format_decimal

    with decimal.localcontext(prec=600, rounding=decimal.ROUND_HALF_UP):
        try:
            return format_decimal(value, pattern, locale=locale)
        except (ValueError, ArithmeticError):
            raise DocpatchError(
                "INVALID_REQUEST", f'"{pattern}" is no number format. Try #,##0.00.'
            ) from None


def _fraction(value: Decimal, code: str) -> str:
    """As "# ?/?" shows 1 1/2, or "?/8" shows 12/8."""
    whole = int(abs(value)) if re.search(r"[#0?]\\? +[#0?]+/", code) else 0
    rest, below = Fraction(abs(value) - whole), re.findall(r"/([1-9]\d*|[#0?]*)", code)[0]
    if below[:1] in ("", "#", "0", "?"):
        top, bottom = rest.limit_denominator(10 ** max(len(below), 1) - 1).as_integer_ratio()
    else:
        top, bottom = round(rest * int(below)), int(below)
    whole, top = (whole + 1, 0) if top == bottom else (whole, top)
    return "-" * (value < 0) + (f"{whole or ''} {top}/{bottom}".strip() if top else str(whole))


def literal(piece: str) -> str:
    """What a piece that stands for no digit prints."""
    if piece[0] == "[":
        return piece[2:-1].partition("-")[0] if piece[1:2] == "$" else ""
    return {'"': piece[1:-1], "\\": piece[1:], "_": "", "*": ""}.get(piece[0], piece)


def _number(value: Decimal, pieces: list[str], general_digits: int) -> str:
    places = [
        n for n, piece in enumerate(pieces) if piece in ("0", "#", "?") or piece[:2].upper() in ("E+", "E-")
    ]
    if not places:
        decimals = max(0, general_digits - 1 - value.adjusted())
        plain = f"{Decimal(f'{value:.{decimals}f}').normalize():f}"
        return "".join(plain if own.lower() in ("general", "@") else literal(own) for own in pieces)
    if "/" in pieces:
        return _fraction(value, "".join(pieces))
    if set(pieces[places[0] : places[-1] + 1]) <= {"?"} and not value:
        return "".join(literal(own) for own in pieces if own != "?")
    start = places[0] - (pieces[places[0] - 1 : places[0]] == ["."])
    before, digits, after = pieces[:start], pieces[start : places[-1] + 1], pieces[places[-1] + 1 :]
    value *= 100 ** pieces.count("%")
    while after[:1] == [","]:
        value, after = value / 1000, after[1:]
    if all(own in "0#?,." or own[0] in "Ee" for own in digits):
        text = in_pattern(abs(value), "".join(digits).replace("?", "#").upper())
    else:  # Digits among other signs, as in a telephone number.
        left, text = in_pattern(abs(value), "0" * digits.count("0") or "#"), ""
        for own in reversed(digits[1:]):
            left, text = (left[:-1], left[-1:] + text) if own in "0#?" else (left, literal(own) + text)
        text = left + text
    sign = "-" * (value < 0 and bool(re.search("[1-9]", text)))
    return sign + "".join(map(literal, before)) + text + "".join(map(literal, after))
