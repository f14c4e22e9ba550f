"""Where a table's cells fall once its rows have grown to hold their text, as they do on opening."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.theme import Theme
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.measure.shaped_text import Autofit
from docpatch.slides.measure.text_layout import TextFrame
from docpatch.slides.objects import shapes
from docpatch.slides.objects.geometry import Box


class Cell(NamedTuple):
    element: Element
    frame: TextFrame
    rows: range
    columns: range


class Table:
    def __init__(
        self, package: Package, part: str, table: Element, theme: Theme, only: Iterable[int] | None = None
    ) -> None:
        """`only` names the rows whose cells are to be measured, if not all."""
        self._rows = rows = list(table.iterchildren(A.tr))
        widths = [values.emu(column.get("w")) for column in table.iterfind(f"{A.tblGrid}/{A.gridCol}")]
        self._lefts = [0, *accumulate(widths)]
        self.cells = [
            Cell(
                cell,
                TextFrame(package, part, text_body, theme),
                _span(top, cell.get("rowSpan"), len(rows)),
                _span(left, cell.get("gridSpan"), len(widths)),
            )
            for top in (range(len(rows)) if only is None else sorted(only))
            for left, cell in enumerate(rows[top].findall(A.tc)[: len(widths)])
            if (text_body := cell.find(A.txBody)) is not None and not shapes.is_covered(cell)
        ]

    @cached_property
    def stated_heights_emu(self) -> list[int]:
        return [values.emu(row.get("h")) for row in self._rows]

    @property
    def width_emu(self) -> int:
        return self._lefts[-1]

    def heights_emu(self, least: list[int] | None = None, autofit: Autofit | None = None) -> list[int]:
        """Each row's height: the stated one (or `least`), or more where its text needs more."""
        heights = list(least or self.stated_heights_emu)
        for cell in sorted(self.cells, key=lambda cell: len(cell.rows)):
            if not cell.frame.turn:  # Vertical text wraps at the row's height.
                box = Box(0, 0, self._width(cell), sum(heights[cell.rows.start : cell.rows.stop]))
                spare = cell.frame.layout(box, autofit).spare_height
                heights[cell.rows[-1]] += max(0, round(-spare * EMU_PER_POINT))
        return heights

    def boxes(self, frame: Box, heights_emu: list[int]) -> list[Box]:
        """The box of each of `cells` on the slide. Tables are never turned or scaled."""
        tops = list(accumulate(heights_emu, initial=frame.y))
        return [
            Box(
                frame.x + self._lefts[cell.columns.start],
                tops[cell.rows.start],
                self._width(cell),
                tops[cell.rows.stop] - tops[cell.rows.start],
            )
            for cell in self.cells
        ]

    def _width(self, cell: Cell) -> int:
        return self._lefts[cell.columns.stop] - self._lefts[cell.columns.start]


def _span(start: int, length: str | None, count: int) -> range:
    return range(start, min(count, start + max(1, int(values.number(length)))))
