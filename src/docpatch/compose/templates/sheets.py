"""Reads a workbook's rows as its sheet displays them."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

import openpyxl

from docpatch.charts import number_text
from docpatch.compose.templates.values import Shown, loose
from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.package.package import Package
from docpatch.word.formatting.number_formats import counted
from docpatch.word.forms import dates

_SYSTEM_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
"""Excel shows these as the reader's system does, which a file cannot know."""
_NUMERALS = {"1": ("〇一二三四五六七八九", "十百千万亿"), "2": ("零壹贰叁肆伍陆柒捌玖", "拾佰仟万亿")}
_SEARCHED_ROWS = 20
UNCALCULATED = "#NOT CALCULATED"


def rows(content: bytes, names: set[str]) -> list[tuple[int, list[str]]]:
    """The visible rows that hold anything, with their numbers, of the sheet that has most of the names."""
    package = Package(content)
    size = sum(package.size(part) for part in package.parts if part.endswith(".xml"))
    limits.require("The size of the workbook's sheets in bytes", size, 4 * limits.PATCH_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
    except Exception as error:  # The library has no one kind of error for a bad file.
        raise DocpatchError(
            "UNSUPPORTED_FILE", f"The data cannot be read as a workbook ({error}). Save it again."
        ) from None

    def rank(sheet: Any) -> tuple[int, bool]:
        found = {loose(text) for _, cells in islice(_rows(sheet, set()), _SEARCHED_ROWS) for text in cells}
        return len(names & found), sheet is book.active

    sheet = max((own for own in book.worksheets if own.sheet_state == "visible"), key=rank, default=None)
    return [] if sheet is None else list(_rows(sheet, _uncalculated(content, sheet.title, package)))


def _uncalculated(content: bytes, title: str, package: Package) -> set[tuple[int, int]]:
    """The cells with a formula whose result was never stored, as when a program wrote the file."""
    sheets = package.related(package.main, "worksheet")
    if not any(
        re.search(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>', package.read(own))
        for own in sheets
    ):
        return set()
    sheet: Any = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)[title]
    return {place for place, cell in sheet._cells.items() if cell.data_type == "f"}


def _rows(sheet: Any, formulas: set[tuple[int, int]]) -> Iterator[tuple[int, list[str]]]:
    found: dict[int, dict[int, str]] = {}
    # The stored cells only: a sheet's stated size may be a million rows of nothing.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            found.setdefault(row, {})[column] = _shown(cell.value, cell.number_format or "General")
        elif (row, column) in formulas and cell.data_type != "str":
            found.setdefault(row, {})[column] = UNCALCULATED
    columns = sorted({column for cells in found.values() for column in cells})
    for merged in sheet.merged_cells.ranges:  # A cell that spans rows shows in each.
        top = found.get(merged.min_row, {}).get(merged.min_col, "")
        for row in (
            row for row in range(merged.min_row, min(merged.max_row, sheet.max_row) + 1) if row in found
        ):
            found[row][merged.min_col] = top
    for row, cells in sorted(found.items()):
        is_hidden = row in sheet.row_dimensions and sheet.row_dimensions[row].hidden
        if any(cells.values()) and not is_hidden:
            yield row, [cells.get(column, "") for column in columns]


def _shown(value: Any, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in code.lower())
    if isinstance(value, date | time):
        moment = datetime.combine(date(1900, 1, 1), value) if isinstance(value, time) else dates.parsed(value)
        picture = _date_picture(number_text.sections(_SYSTEM_DATES.get(code, code))[0])
        text = dates.in_picture(moment, picture, "en")
        return Shown(_in_numerals(text, code, is_date=True), moment.isoformat())
    if isinstance(value, int | float):
        text = _in_numerals(number_text.formatted(value, code), code, is_date=False)
        return Shown(text, str(Decimal(f"{value:.15g}")))
    return str(value).strip()


def _in_numerals(text: str, code: str, *, is_date: bool) -> str:
    """The formats for Chinese numerals: 一百二十三, or 壹佰贰拾叁 as in sums of money."""
    if (found := re.search(r"(?i)\[DBNum([12])\]", code)) is None:
        return text
    digits, units = _NUMERALS[found[1]]

    def written(number: re.Match[str]) -> str:
        is_counted = len(number[0]) < 4 if is_date else "general" in code.lower()
        if not is_counted or text[: number.start()].endswith("."):  # A year, or decimals.
            return "".join(digits[int(digit)] for digit in number[0])
        words = counted(int(number[0]), digits, units)
        return words.replace("一十", "十") if is_date else words

    return re.sub("[0-9]+", written, text)


def _date_picture(pieces: list[str]) -> str:
    """In Word's letters. Excel's "m" means minutes beside hours or seconds."""
    parts = [n for n, piece in enumerate(pieces) if piece[0].lower() in "ymdhs"]
    has_half = any(piece.upper() == "AM/PM" for piece in pieces)
    picture = ""
    for n, piece in enumerate(pieces):
        if n not in parts:
            picture += (
                piece
                if piece.upper() == "AM/PM"
                else "'" + number_text.literal(piece).replace("'", "’") + "'"
            )
            continue
        at, piece = parts.index(n), piece.lower()[:4]
        is_minute = (at and pieces[parts[at - 1]][0] in "hH") or any(
            pieces[m][0] in "sS" for m in parts[at + 1 : at + 2]
        )
        picture += (
            piece.upper()
            if (piece[0] == "m" and not is_minute) or (piece[0] == "h" and not has_half)
            else piece
        )
    return picture
