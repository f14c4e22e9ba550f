"""Cuts a listing into answers within a budget, with stateless cursors."""

import json
import re
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from docpatch.errors import DocpatchError
from docpatch.protocol.digests import digest
from docpatch.protocol.listing import ON_REQUEST, Listing, Row, values_of
from docpatch.protocol.model import Model, Node
from docpatch.protocol.page import LARGEST, Page, require_budget
from docpatch.protocol.utf16 import units

_RESERVED = 64  # For the cursor, and the newline after the answer.
_SHORT = 80


class _Position(NamedTuple):
    row: int = 0
    column: int = 0
    offset: int = 0


class _Room:
    def __init__(self, page: Page) -> None:
        self._chars = page.max_chars - _RESERVED
        self._bytes = (page.max_bytes or 4 * LARGEST) - _RESERVED

    def fits(self, value: Any) -> bool:
        data = msgspec.json.encode(value)
        return len(data) < self._bytes and units(data.decode()) < self._chars

    def take(self, value: Any) -> bool:
        data = msgspec.json.encode(value)
        chars = units(data.decode())
        if len(data) >= self._bytes or chars >= self._chars:
            return False
        self._bytes -= len(data) + 1
        self._chars -= chars + 1
        return True


def answer(model: Model, head: dict[str, Any], listing: Listing, page: Page, query: object) -> dict[str, Any]:
    """One page after `head`. A cursor fits only the same revision, `query` and page settings."""
    require_budget(page)
    listing = prepared(model, listing, page)
    fields = list(listing.fields)

    def seal() -> str:
        return digest(model.package.revision, query, fields, page.max_chars, page.max_bytes)[:8]

    start = _Position() if page.cursor is None else _position(page.cursor, seal())
    rows: list[list[Any]] = []
    summary = {} if page.cursor else printable(model, listing.summary or {})
    result = {**head, **summary, "fields": fields, "rows": rows}
    room = _Room(page)
    # A path may hold bytes that are not UTF-8.
    measured = {
        k: v.encode(errors="replace").decode() if isinstance(v, str) else v for k, v in result.items()
    }
    if not room.take(measured) or not room.fits(" " * 300):
        raise DocpatchError("INVALID_REQUEST", "The answer's heading fills the budget. Raise --max-chars.")
    for number, row in enumerate(islice(listing.rows, start.row, None), start.row):
        following: _Position | None = _Position(number)
        if "fragment" not in result:
            cells = _cells(model, row, fields)
            if (rows or start == following) and room.take(cells):
                rows.append(cells)
                continue
            if not rows:
                following = _fragment(result, cells, start, room)
        if following is not None:
            result["next"] = ".".join([*map(str, following if any(following[1:]) else following[:1]), seal()])
            break
    if page.is_compact:
        del result["fields"], result["rows"]
        result["lines"] = [line for (line,) in rows]
    return result


def prepared(model: Model, listing: Listing, page: Page) -> Listing:
    """The listing with the page's columns, and as lines if the page is compact."""
    if listing.is_prepared:
        return listing
    if page.fields or page.verbose:
        from docpatch.protocol import columns

        listing = columns.chosen(model, listing, page.fields or ["*"])
    if page.is_compact:
        from docpatch.protocol import lines

        listing = lines.of_rows(model, listing)
    return listing._replace(is_prepared=True)


def printable(model: Model, value: Any) -> Any:
    """A value with every node in it as an address."""
    if isinstance(value, Node):
        return model.address(value)
    if isinstance(value, dict):
        return {key: printable(model, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [printable(model, item) for item in value]
    return value


def size_in_bytes(answer: Any) -> int:
    return len(json.dumps(answer, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))


def trimmed(cells: list[Any]) -> list[Any]:
    while len(cells) > 1 and cells[-1] in (None, "", []):
        cells.pop()
    return cells


def _cells(model: Model, row: Row | Callable[[], Row], fields: list[str]) -> list[Any]:
    values = values_of(row)
    left_out = values.get(ON_REQUEST, ())
    cells = (None if field in left_out else values.get(field) for field in fields)
    shown = (printable(model, cell() if callable(cell) else cell) for cell in cells)
    return trimmed(["" if cell is None else cell for cell in shown])


def _fragment(result: dict[str, Any], cells: list[Any], start: _Position, room: _Room) -> _Position | None:
    """Give the row's short cells and a piece of one long one. Returns where the next piece starts."""
    texts = [cell if isinstance(cell, str) else msgspec.json.encode(cell).decode() for cell in cells]
    limit = _SHORT
    while not room.fits([[text for text in texts if len(text) <= limit], " " * 250]) and limit:
        limit //= 2
    long = [column for column, text in enumerate(texts) if len(text) > limit and column >= start.column]
    if not long or start.offset >= len(texts[long[0]]):
        raise _stale()
    column, text = long[0], texts[long[0]]
    row = [cell if len(texts[index]) <= limit else "" for index, cell in enumerate(cells)]
    fragment = {
        "field": result["fields"][column],
        "offset": units(text[: start.offset]),
        "length": units(text),
    }
    if not isinstance(cells[column], str):
        fragment["json"] = True
    low, high = 1, min(len(text) - start.offset, LARGEST)
    while low < high:
        middle = (low + high + 1) // 2
        fits = room.fits([{"fragment": fragment}, row, text[start.offset : start.offset + middle]])
        low, high = (middle, high) if fits else (low, middle - 1)
    row[column] = text[start.offset : start.offset + low]
    result["rows"].append(trimmed(row))
    result["fragment"] = fragment
    if start.offset + low < len(text):
        return _Position(start.row, column, start.offset + low)
    return _Position(start.row, long[1]) if long[1:] else None


def _position(cursor: str, seal: str) -> _Position:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}\.[0-9a-f]{8}", cursor):
        raise DocpatchError(
            "CURSOR_STALE", 'That is not a cursor. Pass the "next" of the last answer as it is.'
        )
    *numbers, found = cursor.split(".")
    if found != seal:
        raise _stale()
    return _Position(*map(int, numbers))


def _stale() -> DocpatchError:
    message = "The cursor is for another revision, target, view or budget. Start again without it."
    return DocpatchError("CURSOR_STALE", message)
