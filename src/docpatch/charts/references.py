"""Cell references, as a chart's `c:f` and a sheet write them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384

_CELL = r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})"
_AREA = re.compile(rf"{_CELL}(?::{_CELL})?")
_ON_SHEET = re.compile(r"(?:'((?:[^']|'')+)'|([^'!,()]+))!([^,]+)(?:,|$)")


class Cell(NamedTuple):
    sheet: str
    row: int
    column: int
    """Both count from 1."""

    @property
    def name(self) -> str:
        return f"{letters(self.column)}{self.row}"

    def moved(self, rows: int, columns: int) -> "Cell":
        return Cell(self.sheet, self.row + rows, self.column + columns)


class Area(NamedTuple):
    first: Cell
    last: Cell

    @property
    def name(self) -> str:
        return f"{self.first.name}:{self.last.name}"

    @property
    def rows(self) -> range:
        return range(self.first.row, self.last.row + 1)

    @property
    def columns(self) -> range:
        return range(self.first.column, self.last.column + 1)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def cells(self) -> list[Cell]:
        return [Cell(self.first.sheet, row, column) for row in self.rows for column in self.columns]

    def holds(self, cell: Cell) -> bool:
        return cell.sheet == self.first.sheet and cell.row in self.rows and cell.column in self.columns


@cache
def letters(column: int) -> str:
    return letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column > 0 else ""


@lru_cache(LAST_COLUMN)
def column_number(name: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(name.upper()[::-1]))


def area(sheet: str, name: str) -> Area | None:
    """From "B2" or "$B$2:$B$5"."""
    if (match := _AREA.fullmatch(name.strip())) is None:
        return None
    ends = [(match[1], match[2]), (match[3] or match[1], match[4] or match[2])]
    return around(Cell(sheet, int(row), column_number(column)) for column, row in ends)


def around(cells: Iterable[Cell]) -> Area:
    sheets, rows, columns = zip(*cells, strict=True)
    return Area(Cell(sheets[0], min(rows), min(columns)), Cell(sheets[0], max(rows), max(columns)))


def parse(formula: str) -> list[Area]:
    """The areas of "Sheet1!$B$2:$B$5" or of a list of such in brackets; none for any other formula."""
    formula = formula.strip().removeprefix("=")
    formula = formula[1:-1] if formula.startswith("(") else formula
    found, position = [], 0
    while position < len(formula):
        match = _ON_SHEET.match(formula, position)
        if match is None or (one := area(match[2] or match[1].replace("''", "'"), match[3])) is None:
            return []
        found.append(one)
        position = match.end()
    return found


def formula(lines: Sequence[Sequence[Cell]]) -> str:
    """The reference to one line of cells, or to several side by side."""
    whole = around([lines[0][0], lines[-1][-1]])
    is_straight = whole.size == len(lines[0]) in (len(whole.rows), len(whole.columns))
    if is_straight and [whole.cells()] == lines:
        return _absolute(whole)
    runs: list[list[Cell]] = []
    for point in zip(*lines, strict=True):
        joined = around([*runs[-1], *point]) if runs and runs[-1][0].sheet == point[0].sheet else None
        if joined and joined.last == max(point) and joined.size == around(runs[-1]).size + len(point):
            runs[-1] = list(joined)
        else:
            runs.append(list(point))
    names = [_absolute(around(run)) for run in runs]
    return names[0] if len(names) == 1 else f"({','.join(names)})"


def _absolute(area: Area) -> str:
    sheet = area.first.sheet
    is_plain = re.fullmatch(r"[^\W\d]\w*", sheet) and not re.fullmatch(rf"(?i){_CELL}|R?\d*C?\d*", sheet)
    prefix = sheet if is_plain else "'" + sheet.replace("'", "''") + "'"
    return prefix + "!" + ":".join(f"${letters(cell.column)}${cell.row}" for cell in dict.fromkeys(area))
