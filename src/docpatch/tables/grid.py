"""A table as cells that each cover a rectangle of a grid, however the format stores merges."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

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

    def __str__(self) -> str:
        return f"r{self.top + 1}/c{self.left + 1}..r{self.bottom}/c{self.right}"


class Cell(NamedTuple):
    """What a reader takes for one cell."""

    element: Element
    area: Area
    covered: tuple[Element, ...] = ()
    """The stored cells that it hides."""


class Grid:
    def __init__(
        self, rows: list[Element], widths_emu: list[int], cells: list[Cell], stored: dict[Element, Area]
    ) -> None:
        self.rows = rows
        self.widths_emu = widths_emu
        self.cells = cells
        self.stored = stored
        """Where each stored cell stands, merges aside."""
        self.area = Area(0, 0, len(rows), len(widths_emu))
        self.across: list[list[Cell]] = [[] for _ in rows]
        """For each row, the cells that it crosses, from the left. A ragged row has gaps."""
        for cell in sorted(cells, key=lambda cell: cell.area.left):
            for row in cell.area.rows:
                self.across[row].append(cell)

    def at(self, row: int, column: int) -> Cell | None:
        return next((cell for cell in self.across[row] if column in cell.area.columns), None)

    def meeting(self, area: Area) -> list[Cell]:
        """The cells that reach into an area, in reading order."""
        found = {
            cell.element: cell
            for cells in self.across[max(area.top, 0) : area.bottom]
            for cell in cells
            if cell.area.left < area.right and area.left < cell.area.right
        }
        return sorted(found.values(), key=lambda cell: cell.area)

    def width_emu(self, columns: range) -> int:
        return sum(self.widths_emu[columns.start : columns.stop])


def around(areas: Sequence[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def shared_out(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in proportion to `weights` that add up to exactly `total`."""
    ends = list(accumulate(weights if sum(weights) > 0 else [1.0] * len(weights), initial=0.0))
    return [end - start for start, end in pairwise(round(total * each / ends[-1]) for each in ends)]
