"""A waterfall's sheet: a column of the person's values, and the drawn series as formulas of those."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from statistics import median
from typing import NamedTuple

from docpatch.charts import data, number_text, references, series_cells
from docpatch.charts.chart import Chart
from docpatch.charts.data import GENERAL, Column, Series, Value
from docpatch.charts.data_writer import Store
from docpatch.charts.references import Cell
from docpatch.charts.series_cells import Place
from docpatch.charts.workbook import Workbook, X
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.claims import CellStyle
from docpatch.protocol.edit import Edit

COLUMNS = ("Base", "Total", "Increase", "Decrease", "Increase below zero", "Decrease below zero")
"""Office stacks what is above zero and what is below it apart."""
# For each of `COLUMNS`, and then for the top of the step. `_drawn` works out the same.
_OF_TOTAL = (None, "{value}", None, None, None, None, "MAX({value},0)")
_OF_CHANGE = (
    "MEDIAN(0,{end}-{value},{end})",
    None,
    # Some programs draw a column of no height as a hairline, so those are left empty.
    'IF(MIN({value},{end})>0,MIN({value},{end}),"")',
    'IF(MIN(-{value},{end}-{value})>0,MIN(-{value},{end}-{value}),"")',
    'IF(MAX(-{value},{end}-{value})<0,MAX(-{value},{end}-{value}),"")',
    'IF(MAX({value},{end})<0,MAX({value},{end}),"")',
    "MAX({end}-{value},{end})",
)


class Waterfall(NamedTuple):
    name: str
    categories: Column
    values: Column
    """Each change, or each total."""
    totals: list[bool]

    @property
    def total_names(self) -> list[str]:
        return [
            data.text_of(name)
            for name, is_total in zip(self.categories.points, self.totals, strict=True)
            if is_total
        ]

    @property
    def numbers(self) -> list[float]:
        return [float(value or 0) for value in self.values.points]

    def starts(self) -> Iterator[float]:
        """The sum that has been reached before each step."""
        level = 0.0
        for number, is_total in zip(self.numbers, self.totals, strict=True):
            yield level
            level = rounded(number if is_total else level + number)

    def sums(self) -> list[bool]:
        """Whether each step is a total of the steps before it."""
        steps = enumerate(zip(self.starts(), self.numbers, self.totals, strict=True))
        return [
            is_total and index > 0 and rounded(number) == start for index, (start, number, is_total) in steps
        ]

    def drawn(self) -> list[Column]:
        """The values of each of `COLUMNS`, and the top of each step."""
        rows = map(_drawn, self.starts(), self.numbers, self.totals)
        return [self.values._replace(levels=(column,)) for column in zip(*rows, strict=True)]

    def label_formats(self) -> list[str]:
        """Changes get a plus sign, unless the format has rules of its own for signs or sizes."""
        code = self.values.number_format or GENERAL
        first, *others = number_text.sections(code)
        if others or any(piece[0] == "[" and piece[1:2] != "$" for piece in first):
            return [code] * len(self.totals)
        return [f'{"" if is_total else "+"}{code};"\u2212"{code}' for is_total in self.totals]


class WaterfallStore(Store):
    """The person's values lie in the sheet like a first series, under the name of the chart's last."""

    def __init__(
        self, edit: Edit, chart: Chart, old: Waterfall | None, new: Waterfall, *, embed: bool
    ) -> None:
        self._before, self._steps = old, new
        self._inputs = xml.make(C.ser)
        """Stands for that column, which is no series of the chart."""
        self.value_cells: list[Cell] = []
        """Where it is, once written."""
        super().__init__(edit, chart, embed=embed)

    def _locate(self, book: Workbook) -> dict[Element, Place]:
        places = super()._locate(book)
        *_, line = {}, *places.values()
        if self._before is None or not {"name", "categories", "values"} <= line.keys():
            return places
        head, tops = line["name"][0][-1], line["values"][0]
        is_down = line["categories"][-1][0].row == tops[0].row
        cells = [head._replace(row=top.row) if is_down else head._replace(column=top.column) for top in tops]
        held = [book.value(cell) or 0 for cell in cells]
        is_found = len(held) == len(self._before.totals) and all(
            not isinstance(a, str) and is_close(a, b) for a, b in zip(held, self._before.numbers, strict=True)
        )
        if not is_found or not series_cells.cells_of([*places.values()]).isdisjoint(cells):
            return places
        inputs = {"name": line.pop("name"), "categories": line["categories"], "values": [cells]}
        return {self._inputs: inputs, **places}

    def _patch(self, book: Workbook, wanted: dict[Element, Series]) -> list[Place]:
        line, tops = [*wanted.items()][-1]
        unnamed = {role: column for role, column in tops.items() if role != "name"}
        inputs, *places = super()._patch(
            book, {self._inputs: tops | {"values": self._steps.values}, **wanted, line: unnamed}
        )
        self.value_cells = inputs["values"][0]
        places[-1]["name"] = inputs.get("name", [])
        return places

    def _styles(
        self, book: Workbook, wanted: dict[Element, Series], places: list[Place]
    ) -> dict[Cell, CellStyle]:
        """The labels show the values as their cells do."""
        codes = zip(places[0]["values"][0], self._steps.label_formats(), strict=True)
        signed = {cell: CellStyle(book.style(cell) or "0", code) for cell, code in codes}
        return super()._styles(book, wanted, places) | signed

    def _formulas(self, book: Workbook, places: list[Place]) -> tuple[dict[Cell, str], set[Cell]]:
        steps, found, first = self._steps, {}, 0
        values, *drawn = (place["values"][0] for place in places)
        for index, (is_total, is_sum) in enumerate(zip(steps.totals, steps.sums(), strict=True)):
            if is_sum:
                found[values[index]] = f"SUM({_reference(values[first:index], values[index])})"
            first = index if is_total else first
            for line, formula in zip(drawn, _OF_TOTAL if is_total else _OF_CHANGE, strict=True):
                if formula:
                    value, run = (_reference(values[at : index + 1], line[index]) for at in (index, first))
                    found[line[index]] = formula.format(value=value, end=f"SUM({run})")
        return found, self._earlier_formulas(book)

    def _earlier_formulas(self, book: Workbook) -> set[Cell]:
        """Those of the drawn series, and the sums among the totals. Any other is the person's own."""
        if self._before is None or self._inputs not in self._places:
            return set()
        values, *drawn = (place.get("values", [[]])[0] for place in self._places.values())
        own = chain(compress(values, self._before.sums()), *drawn)
        return {
            cell
            for cell in own
            if (stored := book.element(cell)) is not None and stored.find(X.f) is not None
        }


def _drawn(start: float, number: float, is_total: bool) -> list[Value]:
    if is_total:
        return [0, number, None, None, None, None, max(number, 0)]
    end = rounded(start + number)
    above = [height if height > 0 else None for height in (min(number, end), min(-number, start))]
    below = [depth if depth < 0 else None for depth in (max(-number, start), max(number, end))]
    return [median([0, start, end]), None, *above, *below, max(start, end)]


def _reference(cells: Sequence[Cell], holder: Cell) -> str:
    """A range keeps its start when a person copies the formula to a new step."""
    area = references.around(cells)
    if area.first.sheet != holder.sheet or area.cells() != cells:
        return references.formula([cells])
    return (
        area.last.name
        if area.size == 1
        else f"${references.letters(area.first.column)}${area.first.row}:{area.last.name}"
    )


def is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, abs_tol=1e-6, rel_tol=1e-6)


def rounded(number: float) -> float:
    """Without the noise that sums of decimals gather."""
    return float(f"{number:.13g}")
