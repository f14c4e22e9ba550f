"""Formulas in and around a chart's cells. None may bring other figures back on Edit Data."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, partial

from docpatch.charts import references
from docpatch.charts.references import Area, Cell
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
_CANDIDATE = re.compile(rf'"[^"]*"|\[[^\]]*\][^\s,)]*|(?<![\w.$]){_PRECEDENT.pattern}')
_BEFORE_CALCULATION = (X.sheets, X.functionGroups, X.externalReferences, X.definedNames)
_LARGEST_PRECEDENT = 10_000


def settle(book: Workbook, cells: Collection[Cell]) -> list[Cell]:
    """After writing, make constants of the formulas among `cells` that may give another result. Returns those."""
    if not book.changed or next(book.formulas(), None) is None:
        return []
    for name in {cell.sheet for cell in cells}:
        _separate(book, name, cells)
    frozen = sorted(outdated(book, cells))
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


def follow(
    book: Workbook, lines: Sequence[tuple[list[Cell], list[Cell]]], own: Collection[Cell]
) -> tuple[dict[Cell, str], list[Cell]]:
    """Make the sheet's other formulas read the chart's data where it now is, and all of it.

    `lines` pairs the old cells of each column of data with the new. Returns the formulas that were rewritten,
    and those that read moved data together with other cells, which cannot be.
    """
    lines = [(old, new) for old, new in lines if old and new]
    if all(old == new for old, new in lines) or next(book.formulas(), None) is None:
        return {}, []
    places = {a: b for old, new in lines for a, b in zip(old, new, strict=False)}
    ends = {old[-1]: (old[0], new[-1]) for old, new in lines}
    moved = {cell for cell, place in places.items() if cell != place}
    rewritten, stuck = {}, []

    def redirected(cell: Cell, match: re.Match[str]) -> str:
        prefix, _, name = match[0].rpartition("!")
        area = None if match[0][0] in '"[' else _area(cell, match[0])
        if area is None or area.size > _LARGEST_PRECEDENT:
            return match[0]
        first, last = (places.get(corner, corner) for corner in area)
        # A range that took in a whole column still does.
        if (
            ":" in name
            and area.last in ends
            and area.first.row <= ends[area.last][0].row
            and area.first.column <= ends[area.last][0].column
        ):
            last = ends[area.last][1]
        cells = area.cells()
        if not moved.isdisjoint(cells) and any(each not in own and not book.is_empty(each) for each in cells):
            stuck.append(cell)
            return match[0]
        if (
            not moved.isdisjoint(cells) and area.last not in places and area.last not in ends
        ):  # It had room to grow.
            last = area.last.moved(first.row - area.first.row, first.column - area.first.column)
        if (first, last) == area or first.sheet != area.first.sheet or Area(first, last).holds(cell):
            return match[0]
        corners = zip(name.split(":"), (first, last), strict=False)
        return (
            prefix
            + "!" * bool(prefix)
            + ":".join(
                re.sub(r"[A-Z]+(\$?)\d+", rf"{references.letters(c.column)}\g<1>{c.row}", text)
                for text, c in corners
            )
        )

    for name in book.names:
        texts = {cell: text for cell, text in _texts(book, name).items() if cell not in own}
        changed = {
            cell: new
            for cell, text in texts.items()
            if (new := _CANDIDATE.sub(partial(redirected, cell), text)) != text
        }
        holders = _formulas(book, name)
        _separate(book, name, [cell for cell in changed if holders[cell].get("t") == "shared"])
        for cell, text in changed.items():
            holders[cell].text = rewritten[cell] = text
    return rewritten, list(dict.fromkeys(stuck))


def outdated(book: Workbook, cells: Collection[Cell]) -> set[Cell]:
    """The cells with a formula whose stored result the changes may have made wrong, directly or through others."""
    texts = cache(partial(_texts, book))
    seen = {cell for cell in cells if cell in texts(cell.sheet)}
    waiting, found, readers = list(seen), list[Cell](), defaultdict[Cell, list[Cell]](list)
    while waiting:
        cell = waiting.pop()
        read = _precedents(book, cell, texts(cell.sheet)[cell])
        if read is None or not book.changed.isdisjoint([cell, *read]):
            found.append(cell)
            continue
        for each in (each for each in read if each in texts(each.sheet)):
            readers[each].append(cell)
            if each not in seen:
                seen.add(each)
                waiting.append(each)
    for cell in found:  # The list grows as we go.
        found += readers.pop(cell, [])
    return set(found).intersection(cells)


def _formulas(book: Workbook, name: str) -> dict[Cell, Element]:
    return {cell: f for cell, element in book.sheet(name).cells.items() for f in element.iterchildren(X.f)}


def _texts(book: Workbook, name: str) -> dict[Cell, str]:
    """The text of each formula on a sheet, with shared ones spelt out."""
    holders, texts = _formulas(book, name), {}
    origins = {
        f.get("si"): (cell, f.text) for cell, f in holders.items() if f.get("t") == "shared" and f.text
    }
    for cell, formula in holders.items():
        origin, text = origins.get(formula.get("si"), (cell, formula.text or ""))
        texts[cell] = _shifted(text, cell.row - origin.row, cell.column - origin.column)
    return texts


def _area(holder: Cell, reference: str) -> Area | None:
    return next(iter(references.parse(reference)), None) or references.area(holder.sheet, reference)


def _freeze(book: Workbook, cell: Cell) -> None:
    value = book.value(cell)
    book.sheet(cell.sheet).ensure(cell)[:] = []
    book.write(cell, value)


def _precedents(book: Workbook, cell: Cell, formula: str) -> list[Cell] | None:
    """The cells that a formula reads; None if they cannot be told."""
    text = re.sub(r'"[^"]*"', "", formula)
    if re.search(r"[^\W\d][\w.]*+(?!\()|INDIRECT|OFFSET", _PRECEDENT.sub("", text)):
        return None  # A name could lead anywhere.
    found = []
    for name in _PRECEDENT.findall(text):
        area = _area(cell, name)
        if area is None or area.first.sheet not in book.names or area.size > _LARGEST_PRECEDENT:
            return None
        found += area.cells()
    return found


def _separate(book: Workbook, name: str, cells: Collection[Cell]) -> None:
    """A formula that serves several cells cannot lose one. Shared ones are spelt out, and arrays frozen."""
    formulas = _formulas(book, name)
    groups = {f.get("si") for cell, f in formulas.items() if cell in cells and f.get("t") == "shared"}
    for cell, text in _texts(book, name).items() if groups else ():
        if formulas[cell].get("t") == "shared" and formulas[cell].get("si") in groups:
            formulas[cell].text = text
            formulas[cell].attrib.clear()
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
