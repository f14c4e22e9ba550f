"""Writes data to a chart's cache and its workbook together."""

import io
import posixpath
from collections.abc import Sequence
from datetime import datetime

from docpatch.charts import cell_texts, chart_xml, data, formulas, references, series_cells, sheet_tables
from docpatch.charts import chart as charts
from docpatch.charts.chart import Chart
from docpatch.charts.data import GENERAL, Column, Series, Value
from docpatch.charts.references import Cell
from docpatch.charts.series_cells import Lines, Place
from docpatch.charts.workbook import Workbook, X
from docpatch.drawing.part_copies import PartCopier
from docpatch.errors import DocpatchError, first_few
from docpatch.package import xml
from docpatch.package.namespaces import C, R
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.claims import CellStyle, WorkbookCells
from docpatch.protocol.edit import Edit

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_REFERENCES = (C.numRef, C.strRef, C.multiLvlStrRef)


def workbook_state(package: Package, chart: Chart) -> str:
    """One of "embedded", "linked", "missing" and "other format"."""
    id_ = xml.attribute(chart.root, C.externalData, R.id)
    link, part = package.relationship(chart.part, id_), package.target(chart.part, id_)
    if part is None:
        return "linked" if link and link.external else "missing"
    return "embedded" if part.lower().endswith((".xlsx", ".xlsm")) else "other format"


class Store:
    """Open it before the chart's series are added, removed or changed, and `write` afterwards."""

    def __init__(self, edit: Edit, chart: Chart, *, embed: bool) -> None:
        self._edit, self._chart = edit, chart
        self._part = edit.package.target(chart.part, xml.attribute(chart.root, C.externalData, R.id)) or ""
        self._book = book = self._open(embed=embed)
        self.old = {element: data.read(element) for element in chart.series}
        self._brought: dict[Cell, Value] = {}
        """The cells that titles and error bars bring into a new workbook."""
        self._places = {} if book is None else self._locate(book)

    def write(self, wanted: dict[Element, Series], *, transposed: bool = False) -> None:
        """`wanted` has every series of the chart. If `transposed`, they are the old categories."""
        if transposed:
            self._places = (
                dict(zip(wanted, series_cells.transposed(list(self._places.values())), strict=False))
                or self._places
            )
        book = self._book or self._embed()
        places = self._patch(book, wanted)
        for (element, one), place in zip(wanted.items(), places, strict=True):
            self._edit.steps.remove(*(slot for role, slot in data.slots(element).items() if role not in one))
            for role, column in one.items():
                if not self._stays(book, element, role, column, place.get(role, [])):
                    data.write(self._edit, element, role, column, place.get(role, []))

    def _stays(self, book: Workbook, element: Element, role: str, column: Column, lines: Lines) -> bool:
        """Whether a slot already has this data, from these cells, which have not changed."""
        return (
            self.old.get(element, {}).get(role) == column
            and all(map(book.changed.isdisjoint, lines))
            and data.formula_of(data.slots(element)[role]) == (references.formula(lines) if lines else "")
        )

    def _open(self, *, embed: bool) -> Workbook | None:
        state = workbook_state(self._edit.package, self._chart)
        problem = {"linked": "is a linked file", "missing": "is missing"}.get(state, "is not an .xlsx file")
        if state == "embedded":
            try:
                book = Workbook(self._edit.package.read(self._part))
                if book.names and book.sheet(book.names[0]).root.find(X.sheetData) is not None:
                    return book
            except DocpatchError as error:
                if error.code == "LIMIT_EXCEEDED":
                    raise
            problem = "cannot be read"
        if not embed:
            message = f'This chart\'s workbook {problem}. Add "embed":true to give it a new one of its own.'
            raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
        return None

    def _locate(self, book: Workbook) -> dict[Element, Place]:
        visible_only = chart_xml.is_on(self._chart.body, "plotVisOnly")
        places = {
            element: series_cells.current(book, element, visible_only=visible_only) for element in self.old
        }
        if not any(places.values()):
            # LibreOffice writes "label 0" for a reference. The data may still stand where Office put it.
            series = list(self.old.values())
            usual = series_cells.block(series, Cell(book.names[0], 1, 1))
            if all(_agree(book.value(c), v) for c, v in (series_cells.contents(series, usual) or {}).items()):
                return dict(zip(self.old, usual, strict=True))
        return places

    def _embed(self) -> Workbook:
        """An empty workbook in place of the old one. Titles and error bars bring their cells along."""
        edit, others = self._edit, self._other_references()
        empty = _empty_workbook(["Sheet1", "Sheet2"] if others else ["Sheet1"], self._chart.from_1904)
        book = Workbook(empty)
        pattern = posixpath.join(posixpath.dirname(edit.package.main), "embeddings/ChartData{}.xlsx")
        self._part = edit.steps.add_part(pattern, empty, _XLSX)
        charts.link_workbook(edit, self._chart, self._part)
        chart_xml.drop(edit, self._chart.root, "pivotSource")
        for number, reference in enumerate(others, 1):
            values = data.read_column(reference, "categories").points or (None,)
            line = [Cell("Sheet2", row, number) for row in range(1, len(values) + 1)]
            self._brought.update(zip(line, values, strict=True))
            edit.steps.put(reference, xml.make(C.f, text=references.formula([line])))
        for cell, value in self._brought.items():
            book.write(cell, value)
        return book

    def _patch(self, book: Workbook, wanted: dict[Element, Series]) -> list[Place]:
        old = series_cells.cells_of(list(self._places.values()))
        places, contents = self._choose(book, wanted, old)
        styles = self._styles(book, wanted, places)
        others = {
            reference: [
                cell
                for area in series_cells.areas_of(book, reference.findtext(C.f) or "")
                for cell in area.cells()
            ]
            for reference in self._other_references()
        }
        staying = {cell for cells in others.values() for cell in cells}
        # A name drawn from several cells leaves those above it, which may head other data too.
        staying.update(cell for place in self._places.values() for cell in place.get("name", [[]])[0][:-1])
        cleared = old - contents.keys() - staying
        for cell in sorted(cleared):
            book.write(cell, None)
        for cell, value in contents.items():
            if not (isinstance(value, str) and _agree(book.value(cell), value)):
                book.write(cell, value)
        for cell, style in styles.items():
            book.restyle(cell, style)
        computed, replaced = self._formulas(book, places)
        book.changed |= computed.keys() | replaced
        frozen = formulas.settle(book, cleared | contents.keys() | replaced)
        for cell, text in computed.items():
            book.add_formula(cell, text)
        if lost := [cell for cell in frozen if cell not in replaced]:
            names = first_few(lost, 8, lambda cell: cell.name)
            self._edit.warn(f"Values replaced the formulas in {names} of the chart's workbook.")
        cell_texts.require_current(self._chart, book)
        redirected = self._redirect(book, dict(zip(wanted, places, strict=True)), old | contents.keys())
        tables, headers = sheet_tables.follow(book, old, contents.keys())
        for reference, cells in others.items():
            if self._book and not book.changed.isdisjoint(cells):
                for cache in list(reference.iterchildren(C.numCache, C.strCache)):
                    data.replace_cache(self._edit, cache, [book.value(cell) for cell in cells])
        if book.changed and charts.is_shared(self._edit.package, self._part):
            self._part = PartCopier(self._edit).copy(self._part)
            charts.link_workbook(self._edit, self._chart, self._part)
        content = book.to_bytes() if book.changed else self._edit.package.read(self._part)
        values = [
            *self._brought.items(),
            *dict.fromkeys(cleared).items(),
            *contents.items(),
            *headers.items(),
        ]
        self._edit.steps.write_cells(
            WorkbookCells(
                self._part,
                content,
                self._chart.root,
                dict(values),
                dict(styles.items()),
                owned=old,
                frozen=frozen,
                formulas={cell: book.sheet(cell.sheet).cells[cell].findtext(X.f, "") for cell in redirected},
                new_formulas=dict(computed.items()),
                tables=tables,
                is_new=self._book is None,
            )
        )
        return places

    def _formulas(self, book: Workbook, places: list[Place]) -> tuple[dict[Cell, str], set[Cell]]:
        """The formulas to write, and the cells that have such formulas from an earlier time. Plain data has none."""
        return {}, set()

    def _redirect(self, book: Workbook, places: dict[Element, Place], own: set[Cell]) -> list[Cell]:
        """Returns the cells whose formulas now read other cells."""
        lines = [
            pair
            for element, place in places.items()
            for role, new in place.items()
            for pair in zip(self._places.get(element, {}).get(role, []), new, strict=False)
        ]
        rewritten, stuck = formulas.follow(book, lines, own) if book.changed else ({}, [])
        if stuck:
            message = f"The chart's data has to move, and the formula in {stuck[0].name} could not follow."
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", f"{message} Change the data in Office, or use add_chart."
            )
        return list(rewritten)

    def _choose(
        self, book: Workbook, wanted: dict[Element, Series], old: set[Cell]
    ) -> tuple[list[Place], dict[Cell, Value]]:
        series, before = list(wanted.values()), list(self._places.values())
        homes = [self._places.get(element) for element in wanted]
        if next(book.formulas(), None) is None and not self._other_references():
            # Nothing reads the cells, so gaps can be closed.
            homes = [*before, *[None] * len(series)][: len(series)]
        for places in series_cells.choices(book, series, homes, before):
            contents = series_cells.contents(series, places)
            if contents and all(cell in old or series_cells.is_free(book, cell) for cell in contents):
                if old and old.isdisjoint(contents):
                    area = references.around(contents).name
                    self._edit.warn(
                        f"Other cells were in the way, so the chart's data moved to {area} of its sheet."
                    )
                return places, contents
        raise DocpatchError(
            "LIMIT_EXCEEDED", "The chart's sheet has no room for that much data. Use add_chart."
        )

    def _styles(
        self, book: Workbook, wanted: dict[Element, Series], places: list[Place]
    ) -> dict[Cell, CellStyle]:
        """A cell that is new to a series is formatted like the series' last one."""
        styles: dict[Cell, CellStyle] = {}
        for (element, one), place in zip(wanted.items(), places, strict=True):
            like = element if element in self.old else next(reversed(self.old), element)
            for role, lines in place.items():
                before = self._places.get(like, {}).get(role, [[]])[-1]
                old, code = self.old.get(like, {}).get(role), one[role].number_format
                is_reformatted = code is not None and code != ((old and old.number_format) or GENERAL)
                for index, cell in enumerate(lines[-1]):
                    style = book.style(before[min(index, len(before) - 1)]) if before else None
                    takes_code = is_reformatted or (code != GENERAL and style is None)
                    styles[cell] = CellStyle(style or "0", code if takes_code and code else None)
        return styles

    def _other_references(self) -> list[Element]:
        """Titles, labels, error bars and filtered series can show cells too."""
        own = {slot for element in self._chart.series for slot in data.slots(element).values()}
        return [each for each in self._chart.root.iter(*_REFERENCES) if each.getparent() not in own]


def _agree(stored: Value, value: Value) -> bool:
    """A chart caches the year 2026 as text when it names a series."""
    return data.text_of(stored) == data.text_of(value)


def _empty_workbook(sheets: Sequence[str], from_1904: bool) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "date_1904": from_1904}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same patch gives the same bytes.
        for name in sheets:
            book.add_worksheet(name).set_column("A:Z", 14)
    return out.getvalue()
