"""Shows a date as a date control's own picture, language and calendar say."""

import re
from datetime import datetime

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_datetime

from docpatch.errors import DocpatchError
from docpatch.word.looks.number_formats import formatted

_TOKENS = r"'[^']*'|(?i:am/pm)|[dD]{1,4}|M{1,4}|[yY]{1,4}|[hHms]{1,2}|a{3,4}|b{2,4}|E{1,4}|e{1,2}|[OAW]"
_YEAR_OFFSETS = {"thai": 543, "taiwan": -1911, "korea": 2333}
_UNSUPPORTED = ("hebrew", "hijri", "japan", "saka", "umalqura")


def parsed(value: object) -> datetime:
    try:
        return datetime.fromisoformat(str(value).strip()).replace(tzinfo=None)
    except ValueError:
        message = f'A date control takes an ISO date, such as "2026-03-31", not "{value}".'
        raise DocpatchError("INVALID_REQUEST", message) from None


def shown(moment: datetime, picture: str | None, language: str | None, calendar: str | None) -> str:
    if calendar in _UNSUPPORTED:
        message = f"That control uses the {calendar} calendar, which is not converted. Pick the date in Word."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    locale = _locale(language or "")
    if not picture:
        return format_date(moment, re.sub("y+", "yyyy", locale.date_formats["short"].pattern), locale)
    year = moment.year + _YEAR_OFFSETS.get(calendar or "", 0)
    # Some languages decline a month that follows its day.
    has_day = any(token.lower() in ("d", "dd") for token in re.findall(_TOKENS, picture))
    return re.sub(_TOKENS, lambda token: _piece(token[0], moment, year, locale, has_day=has_day), picture)


def _piece(token: str, moment: datetime, year: int, locale: Locale, *, has_day: bool) -> str:
    letter, size = token[0], len(token)
    if letter == "'":
        return token[1:-1]
    if "/" in token:
        return format_datetime(moment, "a", locale=locale)
    if letter in "yYbe":
        year = moment.year + 543 if letter == "b" else year
        return f"{year % 100:02}" if size <= 2 and letter != "e" else str(year)
    if letter == "E":
        return "".join("〇一二三四五六七八九"[int(digit)] for digit in str(year))
    if letter in "OA":
        return formatted(moment.month if letter == "O" else moment.day, "chineseCounting")
    if letter == "W":
        return "一二三四五六日"[moment.weekday()]
    if letter in "dDa":
        token = ("d" if size <= 2 else "E") * size
    elif letter == "M" and not has_day:
        token = "L" * size
    return format_datetime(moment, token, locale=locale)


def _locale(language: str) -> Locale:
    for name in (language, language.partition("-")[0]):
        try:
            return Locale.parse(name, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
    return Locale("en", "US")
