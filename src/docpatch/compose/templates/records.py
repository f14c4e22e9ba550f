"""Reads the data: a JSON object, a JSON list, a workbook, or CSV as spreadsheets save it."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.compose.templates import columns
from docpatch.compose.templates.values import listed, loose
from docpatch.engine import files
from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.protocol.patch import parse_json
from docpatch.tables.figures import TOTAL

MOST_RECORDS = 100_000
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_UNIT = re.compile(r"[-$€£¥₹%]|EUR|USD|GBP|CHF|pcs|kg|[ck]?m[²³]?|\(.{1,12}\)|\[.{1,12}\]")


class Record(NamedTuple):
    number: int
    """From 1, without the header and empty rows."""
    line: int | None
    """In a CSV file, or the row of a sheet."""
    values: Mapping[str, Any]
    fault: str = ""
    """Why it cannot be read."""


def read(data: Any, names: Collection[str], encoding: str | None = None) -> Mapping[str, Any] | list[Record]:
    """`data` is a file's path, or what JSON would give. `names` are those that the template asks for."""
    if isinstance(data, str | Path):
        path = Path(data)
        content, suffix = files.read(path, limits.PATCH_BYTES), path.suffix.lower()
        wanted = {loose(name) for name in names}
        if suffix in (".xlsx", ".xlsm"):
            return _bounded(_from_sheet(content, wanted))
        text = _decoded(content, suffix, encoding)
        if suffix != ".json" and not re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text):
            return _from_csv(text, wanted)
        data = parse_json(text.encode(), "The data", fraction=str)  # So that 12.50 keeps its last digit.
    if isinstance(data, Mapping):
        return data
    if not isinstance(data, list | tuple):
        raise DocpatchError("INVALID_REQUEST", "The data is a JSON object, a list of objects, or CSV.")
    fault = 'Each item of the list is an object, such as {"name":"…"}.'
    return _bounded(
        Record(number, None, item) if isinstance(item, Mapping) else Record(number, None, {}, fault)
        for number, item in enumerate(data, 1)
    )


def _bounded(records: Iterator[Record]) -> list[Record]:
    found = list(islice(records, MOST_RECORDS + 1))
    if len(found) > MOST_RECORDS:
        raise DocpatchError("LIMIT_EXCEEDED", f"The data has more than {MOST_RECORDS:,} rows. Split it.")
    if not found:
        raise DocpatchError("INVALID_REQUEST", "The data has no rows. In CSV, they follow a row of names.")
    return found


def _decoded(content: bytes, suffix: str, encoding: str | None) -> str:
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise DocpatchError(
            "UNSUPPORTED_FILE", 'That kind of workbook is not read. Save it as .xlsx or "CSV UTF-8".'
        )
    marked = (
        "utf-16"
        if content[:2] in (codecs.BOM_LE, codecs.BOM_BE)
        else "utf-8"
        if content[:3] == codecs.BOM_UTF8
        else None
    )
    unmarked = "utf-16-le" if content[1:2] == b"\0" else "utf-16-be" if content[:1] == b"\0" else "UTF-8"
    name = marked or encoding or unmarked
    try:
        return content.decode(name).removeprefix("\ufeff")
    except LookupError:
        raise DocpatchError(
            "INVALID_REQUEST", f'There is no encoding "{name}". Try gb18030, cp1252 or shift_jis.'
        ) from None
    except UnicodeError as error:
        line = len(content[: getattr(error, "start", 0) + 1].splitlines())
        advice = 'Save it as "CSV UTF-8", or name its encoding, such as gb18030 or cp1252.'
        raise DocpatchError(
            "INVALID_REQUEST", f"Line {line} of the data is not {name.upper()}. {advice}"
        ) from None


def _from_sheet(content: bytes, names: set[str]) -> Iterator[Record]:
    from docpatch.compose.templates import sheets

    rows = sheets.rows(content, names)
    ranks = [
        (len(names.intersection(map(loose, cells))), -number)
        for number, (_, cells) in enumerate(rows[:_ROWS_ABOVE_HEADER])
    ]
    return _records(iter(rows[ranks.index(max(ranks)) if ranks else 0 :]), names, "")


def _from_csv(text: str, names: set[str]) -> list[Record]:
    separators = _SEPARATORS
    if stated := re.match(r'(?i)"?sep=([^\w"\r\n])"?[,;\t]*(?=[\r\n])', text):
        separators, text = stated[1], text[stated.end() :]
    separator, skipped = _header_place(text, separators, names)
    found = _bounded(_records(islice(_rows(text, separator, strict=True), skipped, None), names, separator))
    meanings = {
        name: columns.meanings([own.values.get(name, "") for own in found if not own.fault], separator)
        for name in max((own.values for own in found), key=len)
    }
    return [
        own._replace(values={name: meanings[name].get(cell, cell) for name, cell in own.values.items()})
        for own in found
    ]


def _records(rows: Iterator[tuple[int, list[str]]], names: set[str], separator: str) -> Iterator[Record]:
    """The first row is the header."""
    line, header = next(rows, (1, []))
    counts = Counter(map(loose, header))
    if twice := [
        name for name in dict.fromkeys(header) if name and counts[loose(name)] > 1 and loose(name) in names
    ]:
        raise DocpatchError(
            "INVALID_REQUEST", f"Line {line} has two columns {listed(twice)} for one field. Rename one."
        )
    width = max((number for number, name in enumerate(header, 1) if name), default=0)
    for number, (line, cells) in enumerate((row for row in rows if row[1] != header), 1):
        fault = _why_no_record(cells, line, is_first=number == 1)
        if any(cells[len(header) :]) or len(cells) < width:
            advice = f"Put quotes around a value that holds {separator!r}, and leave no cell out."
            fault = f"Line {line} has {len(cells)} cells, and the header {len(header)}. {advice}"
        values = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        yield Record(number, line, values, fault)


def _why_no_record(cells: list[str], line: int, *, is_first: bool) -> str:
    """A sheet's row of units or totals must not become somebody's letter."""
    filled = list(filter(None, cells))
    if len(filled) == len(cells):
        return ""
    if is_first and all(map(_UNIT.fullmatch, filled)):
        return f"Line {line} looks like a row of units. Delete it, or fill its empty cells."
    if TOTAL.fullmatch(filled[0]) and not any(re.search(r"[^\W\d]{4}", cell) for cell in filled[1:]):
        return f"Line {line} looks like a row of totals. Delete it, or fill its empty cells."
    return ""


def _header_place(text: str, separators: str, names: set[str]) -> tuple[str, int]:
    """The separator and row that give most of the template's names. Rows above that one are a title."""
    choices = [
        ((len(names.intersection(map(loose, cells))), -number, len(cells)), separator, number)
        for separator in separators
        for number, (_, cells) in enumerate(islice(_rows(text[:100_000], separator), _ROWS_ABOVE_HEADER))
    ]
    return max(choices, key=lambda choice: choice[0], default=((), separators[0], 0))[1:]


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if any(cells := [_plain(cell.strip()) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = (
            f"The row at line {line} cannot be read ({error}). Close each quote, and double those inside."
        )
        raise DocpatchError("INVALID_REQUEST", message) from None


def _plain(cell: str) -> str:
    """Exports write ="007" to keep a spreadsheet from dropping the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2 else cell
