"""A document as plain blocks, which both formats give and both text writers take."""

from collections.abc import Callable
from typing import NamedTuple

from docpatch.tables.grid import Area, Cell
from docpatch.tables.table import BaseTable


class Words(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    link: str | None = None
    is_note: bool = False
    """Whether `text` is the number of a footnote or endnote that is referred to here."""


class Line(NamedTuple):
    """A paragraph."""

    words: list[Words]
    heading: int | None = None
    label: str = ""
    """Its list number, or `BULLET`."""
    level: int = 0


class Note(NamedTuple):
    number: str
    lines: list[Line]


class Rows(NamedTuple):
    """A table on its grid. A merged cell stands at its top left, and the places that it covers are empty."""

    cells: list[list[list[Line]]]


Block = Line | Note | Rows
BULLET = "•"


def titled(text: str, heading: int) -> Line:
    return Line([Words(text)], heading)


def is_blank(line: Line) -> bool:
    return not any(words.text.strip() for words in line.words)


def rows_of(table: BaseTable, area: Area, lines: Callable[[Cell], list[Line]]) -> Rows:
    starting = {cell.area[:2]: cell for cell in table.grid.meeting(area)}
    shown = (row for row in area.rows if not table.is_deleted(row))
    places = ([starting.get((row, column)) for column in area.columns] for row in shown)
    return Rows([[lines(cell) if cell else [] for cell in row] for row in places])
