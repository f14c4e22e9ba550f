"""A table as cells that each cover a rectangle of a grid, however the format stores merges."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.xml import Element


class Area(NamedTuple):
    """From 0; `bottom` and `right` lie just outside."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom)

    @property
    def columns(self) -> range:
        return range(self.left, self.right)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def holds(self, other: "Area") -> bool:
        return around([self, other]) == self

    def widened(self) -> "Area":
        """With its neighbours on all sides."""
        return Area(self.top - 1, self.left - 1, self.bottom + 1, self.right + 1)

    def __str__(self) -> str:
        return f"r{self.top + 1}/c{self.left + 1}..r{self.bottom}/c{self.right}"


class Cell(NamedTuple):
    """What a reader takes for one cell."""

    element: Element
    area: Area
    covered: tuple[Element, ...] = ()
    """The stored cells that it hides."""

    @property
    def stored(self) -> tuple[Element, ...]:
        return self.element, *self.covered


class Grid(ABC):
    """Rows are read when asked for, so that an edit to one costs little in a long table."""

    def __init__(self, rows: list[Element], stated_widths_emu: list[int]) -> None:
        self.rows = rows
        self.stated_widths_emu = stated_widths_emu
        self._across: dict[int, list[Cell]] = {}
        self._stored: dict[Element, Area] = {}

    @abstractmethod
    def _may_continue(self, row: Element) -> bool:
        """Whether a merge from above may reach into the row."""

    @abstractmethod
    def _read(self, rows: range) -> tuple[list[Cell], dict[Element, Area]]:
        """The cells of rows that no merge leaves, and where each stored cell stands."""

    @property
    def widths_emu(self) -> list[int]:
        return self.stated_widths_emu

    @cached_property
    def area(self) -> Area:
        return self.area_of_rows(range(len(self.rows)))

    @cached_property
    def cells(self) -> list[Cell]:
        return self.meeting(self.area)

    def area_of_rows(self, rows: range) -> Area:
        ends = (cell.area.right for row in rows for cell in self.across(row)[-1:])
        return Area(rows.start, 0, rows.stop, max([len(self.stated_widths_emu), *ends]))

    def across(self, row: int) -> list[Cell]:
        """The cells that a row crosses, from the left. A ragged row has gaps."""
        if row not in self._across:
            band = self._band(row)
            cells, stored = self._read(band)
            self._stored |= stored
            self._across |= {number: [] for number in band}
            for cell in sorted(cells, key=lambda cell: cell.area.left):
                for number in cell.area.rows:
                    self._across[number].append(cell)
        return self._across[row]

    def place(self, stored: Element) -> Area | None:
        """Where a stored cell stands, merges aside."""
        if stored not in self._stored and (row := xml.ancestor(stored, "{*}tr")) in self.rows:
            self.across(self.rows.index(row))
        return self._stored.get(stored)

    def stored_in(self, area: Area) -> dict[Element, Area]:
        """The stored cells of those that reach into an area, each with its place."""
        return {own: self._stored[own] for cell in self.meeting(area) for own in cell.stored}

    def stored_at(self, row: int, cell: Cell) -> Element:
        """The first stored cell that stands for a cell in one of its rows."""
        return next(own for own in cell.stored if xml.ancestor(own, "{*}tr") is self.rows[row])

    def at(self, row: int, column: int) -> Cell | None:
        return next((cell for cell in self.across(row) if column in cell.area.columns), None)

    def meeting(self, area: Area) -> list[Cell]:
        """The cells that reach into an area, in reading order."""
        found = {
            cell.element: cell
            for row in range(max(area.top, 0), min(area.bottom, len(self.rows)))
            for cell in self.across(row)
            if cell.area.left < area.right and area.left < cell.area.right
        }
        return sorted(found.values(), key=lambda cell: cell.area)

    def growing(self, at: int, like: int, *, joined: bool) -> list[Cell]:
        """The cells of the row `like` that take in new rows at `at`; if `joined`, also those that end there."""
        return [c for c in self.across(like) if c.area.top < at and (joined or at < c.area.bottom)]

    def width_emu(self, columns: range) -> int:
        return sum(self.widths_emu[columns.start : columns.stop])

    def _band(self, row: int) -> range:
        """The rows that merges may tie to this one."""
        top, bottom = row, row + 1
        while top > 0 and self._may_continue(self.rows[top]):
            top -= 1
        while bottom < len(self.rows) and self._may_continue(self.rows[bottom]):
            bottom += 1
        return range(top, bottom)


def around(areas: Sequence[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def shared_out(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in proportion to `weights` that add up to exactly `total`."""
    ends = list(accumulate(weights if sum(weights) > 0 else [1.0] * len(weights), initial=0.0))
    return [end - start for start, end in pairwise(round(total * each / ends[-1]) for each in ends)]
