"""Looks a blank's name up in the data, and turns what it finds into text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from docpatch.errors import DocpatchError, first_few, nearest
from docpatch.protocol import patch

_MOST_NAMED = 30
_SHEET_ERROR = re.compile(
    r"#(?:N/A|NV|NOT CALCULATED|GETTING_DATA|(?:DIV/0|[A-ZÄÖÜ¡¿]{3,9})[!?]|#{3,})|Err:5\d\d"
)


class Shown(str):
    """A workbook's cell as it is displayed, with the number or the date behind that."""

    raw: str

    def __new__(cls, text: str, raw: str = "") -> Self:
        made = super().__new__(cls, text)
        made.raw = raw
        return made


class Repeat(NamedTuple):
    """What a name finds that leads through a list, as `items.name` does."""

    key: str
    items: list[Any]
    rest: str
    """What is left of the name."""

    @property
    def depth(self) -> int:
        """How many lists the name leads through."""
        inner = (Values(item).find([self.rest]) for item in self.items if "." in self.rest)
        return 1 + max((found.depth for found in inner if isinstance(found, Repeat)), default=0)


class Values:
    """One record. Within a repeated row, the name of its list stands for that row's item."""

    def __init__(
        self, record: Mapping[str, Any], items: Mapping[str, Any] | None = None, scopes: tuple[Any, ...] = ()
    ) -> None:
        self.record = record
        self._items, self._scopes = items or {}, scopes

    def within(self, repeat: Repeat, item: Any, *, is_scope: bool = False) -> "Values":
        """If the item `is_scope`, as in a section, its members also answer to their bare names, and it to "."."""
        return Values(
            self.record,
            {**self._items, repeat.key: item},
            (item, *self._scopes) if is_scope else self._scopes,
        )

    def find(self, names: Iterable[str]) -> Any:
        """The value of the first name that has one: None if none has, and a `Repeat` beyond a list."""
        found = (self._find(name, holder) for name in names for holder in (*self._scopes, self.record))
        return next((value for value in found if value is not None), None)

    def mentions(self, name: str) -> bool:
        """Whether the name is there at all, if only as null. Within a list, any item may leave one out."""
        first = loose(name.partition(".")[0])
        return bool(self._items) or any(loose(str(key)) == first for key in self.record)

    def _find(self, name: str, value: Any) -> Any:
        if name == ".":
            return None if value is self.record else value
        if isinstance(value, list):
            return None
        steps, at = name.split("."), 0
        while at < len(steps):
            if isinstance(value, list):
                return Repeat(loose(".".join(steps[:at])), value, ".".join(steps[at:]))
            if not isinstance(value, Mapping):
                return None
            # A key may itself hold dots, as a CSV column "client.name" does.
            for end in range(len(steps), at, -1):
                if (inner := _member(value, ".".join(steps[at:end]))) is not None:
                    break
            else:
                return None
            at = end
            value = self._items.get(loose(".".join(steps[:at])), inner) if self._items else inner
        return value


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """What is left of a name however it is typed: "Client Name", "client_name" and "ClientName" are one."""
    return re.sub(r"[\s_\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def text_of(value: Any, name: str) -> str:
    """A newline in a value is a line break. A list of plain values gives a paragraph for each."""
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return "\n".join(text_of(item, name) for item in value if item is not None)
    if isinstance(value, Repeat | list | Mapping):
        advice = (
            "It leads through a list, so its field must stand in a table row, which is then repeated."
            if isinstance(value, Repeat)
            else f"Name one of its members, as in {{{{{name}.name}}}}, or give text."
        )
        raise DocpatchError("INVALID_REQUEST", f'"{name}" is not one value. {advice}')
    if isinstance(value, float) and not math.isfinite(value):
        raise DocpatchError("INVALID_REQUEST", f'The value of "{name}" is {value}. Give a number, or "".')
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if _SHEET_ERROR.fullmatch(text):
        message = f'The value of "{name}" is the spreadsheet\'s {text}. Mend that cell, and save the sheet calculated.'
        raise DocpatchError("INVALID_REQUEST", message)
    if text.isprintable():
        return text
    try:
        return patch.convert(re.sub("\r\n?|[\n\u2028\u2029]", "\v", text), str)
    except DocpatchError as error:
        raise DocpatchError(error.code, f'The value of "{name}": {error.message}') from None


def missing(names: Iterable[str], record: Mapping[str, Any]) -> DocpatchError:
    names = list(dict.fromkeys(names))
    given = (str(key) for key, value in record.items() if value is not None)
    message = f'No value for {listed(names)}.{nearest(names[0], given)} To leave one empty, give "".'
    return DocpatchError("INVALID_REQUEST", message, missing=names[:_MOST_NAMED])


def listed(names: list[str]) -> str:
    return first_few(names, _MOST_NAMED, lambda name: f'"{name[:80]}"')


def _member(holder: Mapping[str, Any], name: str) -> Any:
    wanted = loose(name)
    keys = [key for key in holder if loose(str(key)) == wanted]
    if len(keys) > 1 and len({str(holder[key]) for key in keys}) > 1:
        raise DocpatchError("INVALID_REQUEST", f'{listed(keys)} all fit "{name}". Keep one of them.')
    return holder[keys[0]] if keys else None
