"""Formulas in and around a chart's cells. None may bring other figures back on Edit Data."""

import re
from collections.abc import Collection

from docpatch.charts import references
from docpatch.charts.references import Cell
from docpatch.charts.workbook import Workbook, X
from docpatch.package import xml
from docpatch.package.xml import Element

_QUOTED = r""""[^"]*"|'[^']*'|\[[^\]]*\]"""
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d+"
_REFERENCE = re.compile(
    rf"{_QUOTED}|(?<![\w.$])({_COLUMN}{_ROW}|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w(!])"
)
_PRECEDENT = re.compile(
    r"(?:(?:'(?:[^']|'')+'|[\w.]+)!)?\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?(?![\w(])"
)
_BEFORE_CALCULATION = (X.sheets, X.functionGroups, X.externalReferences, X.definedNames)
_LARGEST_PRECEDENT = 10_000


def settle(book: Workbook, cells: Collection[Cell]) -> list[Cell]:
    """After writing, make constants of the formulas among `cells` that may give another result. Returns those."""
    if not book.changed or next(book.formulas(), None) is None:
        return []
    for name in {cell.sheet for cell in cells}:
        _separate(book, name, cells)
    frozen = [cell for cell in sorted(cells) if _formula(book, cell) is not None and not _holds(book, cell)]
    for cell in frozen:
        _freeze(book, cell)
    for link in book.package.relationships(book.package.main):
        if link.kind == "calcChain":  # It may list only cells with formulas, and Excel builds it anew.
            book.package.unrelate(book.package.main, link.id)
            book.package.remove(link.target)
    calculation = book.root.find(X.calcPr)
    if calculation is None:
        list(book.root.iterchildren(*_BEFORE_CALCULATION))[-1].addnext(calculation := xml.make(X.calcPr))
    calculation.set("fullCalcOnLoad", "1")
    return frozen


def _formula(book: Workbook, cell: Cell) -> Element | None:
    element = book.element(cell)
    return None if element is None else element.find(X.f)


def _freeze(book: Workbook, cell: Cell) -> None:
    value = book.value(cell)
    book.sheet(cell.sheet).ensure(cell)[:] = []
    book.write(cell, value)


def _holds(book: Workbook, cell: Cell) -> bool:
    """Whether the formula was left alone, and reads only constants that were."""
    formula = _formula(book, cell)
    if cell in book.changed or formula is None:
        return False
    text = re.sub(r'"[^"]*"', "", formula.text or "")
    if re.search(r"[^\W\d][\w.]*+(?!\()|INDIRECT|OFFSET", _PRECEDENT.sub("", text)):
        return False  # A name could lead anywhere.
    for name in _PRECEDENT.findall(text):
        area = next(iter(references.parse(name)), None) or references.area(cell.sheet, name)
        if area is None or area.first.sheet not in book.names or area.size > _LARGEST_PRECEDENT:
            return False
        if any(each in book.changed or _formula(book, each) is not None for each in area.cells()):
            return False
    return True


def _separate(book: Workbook, name: str, cells: Collection[Cell]) -> None:
    """A formula that serves several cells cannot lose one. Shared ones are spelt out, and arrays frozen."""
    formulas = {
        cell: f for cell, element in book.sheet(name).cells.items() if (f := element.find(X.f)) is not None
    }
    groups = {f.get("si") for cell, f in formulas.items() if cell in cells and f.get("t") == "shared"}
    shared = {cell: f for cell, f in formulas.items() if f.get("t") == "shared" and f.get("si") in groups}
    origins = {f.get("si"): (cell, f.text) for cell, f in shared.items() if f.text}
    for cell, formula in shared.items():
        origin, text = origins.get(formula.get("si"), (cell, ""))
        formula.text = _shifted(text, cell.row - origin.row, cell.column - origin.column)
        formula.attrib.clear()
    for cell, formula in formulas.items():
        area = references.area(name, formula.get("ref", "")) if formula.get("t") == "array" else None
        if area and area.size > 1 and any(map(area.holds, cells)):
            _freeze(book, cell)


def _shifted(text: str, rows: int, columns: int) -> str:
    def shift(match: re.Match[str]) -> str:
        if match[0][0] == "$":
            return match[0]
        if match[0].isdecimal():
            return str(int(match[0]) + rows)
        return references.letters(references.column_number(match[0]) + columns)

    return _REFERENCE.sub(lambda m: re.sub(r"\$?(?:[A-Z]+|\d+)", shift, m[0]) if m[1] else m[0], text)
