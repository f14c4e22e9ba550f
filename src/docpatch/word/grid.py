"""Places a Word table's cells on its grid, through merged and ragged rows."""

from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.reading import value

_WRAPPERS = (W.sdt, W.sdtContent, W.customXml)


class Cell(NamedTuple):
    element: Element
    column: int
    """Its first grid column, from 0."""
    span: int


def rows(table: Element) -> list[Element]:
    return _through_wrappers(table, W.tr)


def cells(row: Element) -> list[Cell]:
    found, column = [], _count(value(row, W.trPr, W.gridBefore), 0)
    for element in _through_wrappers(row, W.tc):
        span = max(1, _count(value(element, W.tcPr, W.gridSpan), 1))
        found.append(Cell(element, column, span))
        column += span
    return found


def cell_at(row: Element, column: int) -> Cell | None:
    return next((cell for cell in cells(row) if cell.column <= column < cell.column + cell.span), None)


def placed(element: Element) -> Cell:
    return next(cell for cell in cells(row_of(element)) if cell.element is element)


def row_of(element: Element) -> Element:
    return next(element.iterancestors(W.tr))


def table_of(element: Element) -> Element:
    return next(element.iterancestors(W.tbl))


def continues_above(cell: Element) -> bool:
    """Whether the cell is covered by the one above it, so that its own content is not shown."""
    merge = cell.find(f"{W.tcPr}/{W.vMerge}")
    return merge is not None and merge.get(W.val) != "restart"


def _through_wrappers(parent: Element, tag: str) -> list[Element]:
    found = []
    for child in xml.children(parent):
        if child.tag == tag:
            found.append(child)
        elif child.tag in _WRAPPERS:
            found += _through_wrappers(child, tag)
    return found


def _count(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 else default
