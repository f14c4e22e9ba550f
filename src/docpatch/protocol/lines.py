"""Compact listings: each row as one short string, with addresses that have no checks of their own."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from string import digits
from typing import Any

from docpatch.protocol.listing import ON_REQUEST, Listing, Row, values_of
from docpatch.protocol.model import Model, Node

Lines = Iterable[str | Callable[[], str]]
FIELD = "line"
_ADDRESS = re.compile(r"(\S+/)?([a-z]+)\d+([,-][\d,-]+)? ")
_SHORT = 400
FEW = 10
"""So many lines of text give each address in full."""


def listing(lines: Lines, summary: Mapping[str, Any] | None = None) -> Listing:
    return Listing([FIELD], (partial(_as_row, line) for line in lines), summary=summary, is_prepared=True)


def of_rows(model: Model, rows: Listing) -> Listing:
    """A line that names the columns, then each row's cells with "|" between them."""

    def lines() -> Iterator[str | Callable[[], str]]:
        for number, row in enumerate(rows.rows):
            yield from ["|".join(rows.fields)] * (not number)
            yield partial(_line, model, row, rows.fields)

    return listing(lines(), rows.summary)


def abridged(every: Iterable[str]) -> Iterator[str]:
    """A short line whose address has the letters of the one before it gives only the number: "p7 a", "8 b".

    The first lines keep theirs. So do one after so many bare ones, a list, and a paragraph or row that starts
    with a figure.
    """
    letters, bare = None, 0
    for number, line in enumerate(every):
        found = _ADDRESS.match(line)
        is_alike = (
            found and not (found[1] or found[3]) and found[2] == letters and not re.match(r"[pr]\d+ \d", line)
        )
        is_bare = is_alike and len(line) <= _SHORT and number > FEW and bare < FEW - 1
        letters, bare = found[2] if found else None, bare + 1 if is_bare else 0
        yield line.removeprefix(letters or "") if is_bare else line


def listed(addresses: Sequence[str]) -> str:
    """Addresses that differ only in their last number, as in "s3/sh7,9,12-15"."""
    stem = addresses[0].rstrip(digits)
    if not all(re.fullmatch("0|[1-9][0-9]{0,9}", own.removeprefix(stem)) for own in addresses):
        return ",".join(addresses)  # A producer's id may be anything.
    numbers = [int(own.removeprefix(stem)) for own in addresses]
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda own: own[1] - own[0]))
    return stem + ",".join(f"{run[0]}-{run[-1]}" if run[2:] else ",".join(map(str, run)) for run in runs)


def cells(texts: Iterable[str]) -> str:
    line = [text.replace("|", "\\|") for text in texts]
    while line and not line[-1]:
        line.pop()
    return "|".join(line)


def plain(model: Model | None, value: Any, *, is_nested: bool = False) -> str:
    """A value without JSON's quotes. Strings in a list keep theirs if they hold a comma."""
    if isinstance(value, Node) and model is not None:
        return model.path(value)
    if isinstance(value, Mapping):
        text = " ".join(
            str(key) if item is True else f"{key}={plain(model, item, is_nested=True)}"
            for key, item in value.items()
        )
        return f"{{{text}}}" if is_nested else text
    if isinstance(value, list | tuple):
        items = (
            f"'{i}'" if isinstance(i, str) and "," in i else plain(model, i, is_nested=True) for i in value
        )
        return f"[{','.join(items)}]" if is_nested else ",".join(items)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _as_row(line: str | Callable[[], str]) -> Row:
    return {FIELD: line() if callable(line) else line}


def _line(model: Model, row: Row | Callable[[], Row], fields: Sequence[str]) -> str:
    values = values_of(row)
    left_out = values.get(ON_REQUEST, ())
    shown = (None if field in left_out else values.get(field) for field in fields)
    return cells(plain(model, cell() if callable(cell) else cell) for cell in shown)
