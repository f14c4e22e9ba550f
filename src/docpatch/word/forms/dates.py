"""Shows a date as a date control's own picture, language and calendar say, and reads it back."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_datetime

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.formatting.number_formats import formatted
from docpatch.word.paragraphs import reader

_TOKENS = r"'[^']*'|(?i:am/pm)|[dD]{1,4}|M{1,4}|[yY]{1,4}|[hHms]{1,2}|a{3,4}|b{2,4}|E{1,4}|e{1,2}|[OAW]"
_YEAR_OFFSETS = {"thai": 543, "taiwan": -1911, "korea": 2333}
_UNSUPPORTED = ("hebrew", "hijri", "japan", "saka", "umalqura")
# By a token's first letter: the part of a date that it shows, and the values that this can have.
_PARTS = {
    letter: (part, values)
    for letters, part, values in (
        ("yYbeE", "year", (*range(1950, 2050), *range(1600, 2400))),  # Two digits mean the first that fits.
        ("MO", "month", range(1, 13)),
        ("dDA", "day", range(1, 32)),
        ("hH", "hour", range(24)),
        ("m", "minute", range(60)),
        ("s", "second", range(60)),
    )
    for letter in letters
}
_START = datetime(2000, 1, 1)


def parsed(value: object) -> datetime:
    try:
        return datetime.fromisoformat(str(value).strip()).replace(tzinfo=None)
    except ValueError:
        message = f'A date control takes an ISO date that exists, such as "2026-03-31", or "" for none; not "{value}".'
        raise DocpatchError("INVALID_REQUEST", message) from None


def shown(own: Element, moment: datetime) -> str:
    """`own` is the control's `w:date`."""
    if (calendar := reader.value(own, W.calendar)) in _UNSUPPORTED:
        message = f"That control uses the {calendar} calendar, which is not converted. Pick the date in Word."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    picture = _Picture(own)
    return re.sub(_TOKENS, lambda token: picture.piece(token[0], moment), picture.text)


def in_picture(moment: datetime, picture: str, language: str) -> str:
    """As a control with a picture such as "d MMMM yyyy" would show it."""
    settings = xml.make(W.dateFormat, {W.val: picture}), xml.make(W.lid, {W.val: language})
    return shown(xml.make(W.date, None, *settings), moment)


def put(edit: Edit, own: Element, moment: datetime, text: str) -> str:
    """Give a `w:date` its date. Returns that as bound XML stores it."""
    stamp = moment.isoformat(timespec="seconds")
    edit.steps.set(own, {W.fullDate: stamp + "Z"})
    return {"text": text, "date": stamp[:10]}.get(reader.value(own, W.storeMappedDataAs) or "", stamp)


def read(own: Element, text: str, stored: str) -> datetime | None:
    """The date that a text shows. A picture may leave parts out, so a `stored` date that fits it is kept."""
    parts = {} if reader.value(own, W.calendar) in _UNSUPPORTED else _Picture(own).parts_of(text)
    with suppress(DocpatchError):
        known = parsed(stored)
        if parts and all(getattr(known, n) == v for n, v in parts.items()):
            return known
    with suppress(ValueError):
        return _with(parts) if "year" in parts else None
    return None


class _Picture:
    def __init__(self, own: Element) -> None:
        self._locale = locale_of(reader.value(own, W.lid) or "")
        self._year_offset = _YEAR_OFFSETS.get(reader.value(own, W.calendar) or "", 0)
        usual = re.sub("y+", "yyyy", self._locale.date_formats["short"].pattern)
        self.text = reader.value(own, W.dateFormat) or usual
        # Some languages decline a month that follows its day.
        self._has_day = any(token.lower() in ("d", "dd") for token in re.findall(_TOKENS, self.text))

    def piece(self, token: str, moment: datetime) -> str:
        return _piece(token, moment, moment.year + self._year_offset, self._locale, has_day=self._has_day)

    def parts_of(self, text: str) -> dict[str, int]:
        """Its "year", "month" and so on; none if the text is not in this picture."""
        parts: dict[str, int] = {}
        rest = _plain(text)
        for index, token in enumerate(re.split(f"({_TOKENS})", self.text)):
            part, spellings = self._spellings(token) if index % 2 else ("", {_plain(token): 0})
            if (found := max(filter(rest.startswith, spellings), key=len, default=None)) is None:
                return {}
            parts[part], rest = spellings[found], rest[len(found) :]
        parts.pop("", None)
        if "half" in parts:
            parts["hour"] = parts.get("hour", 0) % 12 + parts.pop("half")
        return {} if rest else parts

    def _spellings(self, token: str) -> tuple[str, dict[str, int]]:
        """The part that a token shows, if any, and its value for each text."""
        if token[0] == "'":
            return "", {_plain(token[1:-1]): 0}
        if "/" in token:
            halves = {_plain(self.piece(token, _with({"hour": hour}))): hour for hour in (0, 12)}
            return "half", {"am": 0, "pm": 12} | halves
        is_weekday = token[0] in "aW" or token.lower().startswith("ddd")
        part, values = ("day", range(1, 8)) if is_weekday else _PARTS[token[0]]
        texts = {value: _plain(self.piece(token, _with({part: value}))) for value in values}
        spellings = {texts[value]: value for value in reversed(values)}
        if len(token) == 3:  # Word has "Sep" where Babel has "Sept".
            spellings = {text[:3]: value for value, text in texts.items()} | spellings
        return "" if is_weekday else part, spellings


def _with(parts: dict[str, Any]) -> datetime:
    return _START.replace(**parts)


def _plain(text: str) -> str:
    return re.sub(r"[\s\u200e\u200f]+", " ", text).casefold()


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
        return formatted(year, "ideographDigital")
    if letter in "OA":
        return formatted(moment.month if letter == "O" else moment.day, "chineseCounting")
    if letter == "W":
        return "一二三四五六日"[moment.weekday()]
    if letter in "dDa":
        token = ("d" if size <= 2 else "E") * size
    elif letter == "M" and not has_day:
        token = "L" * size
    return format_datetime(moment, token, locale=locale)


def locale_of(language: str) -> Locale:
    for name in (language, language.partition("-")[0]):
        try:
            return Locale.parse(name, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
    return Locale("en", "US")
