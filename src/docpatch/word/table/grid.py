"""Places a Word table's cells on its grid, through merged and ragged rows."""

from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_TWIP, measure_emu
from docpatch.tables import grid as shared
from docpatch.word.paragraphs.reading import value

WRAPPERS = (W.sdt, W.sdtContent, W.customXml)
_UNSTATED_WIDTH_EMU = 914400


class Cell(NamedTuple):
    element: Element
    column: int
    """Its first grid column, from 0."""
    span: int


def rows(table: Element) -> list[Element]:
    return through_wrappers(table, W.tr)


def cells(row: Element) -> list[Cell]:
    found, column = [], _count(value(row, W.trPr, W.gridBefore), 0)
    spans = {cell: own.get(W.val) for cell, own in _stating(row, W.gridSpan)}
    for element in through_wrappers(row, W.tc):
        span = max(1, _count(spans.get(element), 1))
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


def read(table: Element) -> shared.Grid:
    """Spans that do not add up widen the grid, and a merge that nothing starts begins where it stands."""
    found: list[shared.Cell] = []
    stored: dict[Element, shared.Area] = {}
    open_merges: dict[int, int] = {}
    # One pass over the table finds the few cells that state a merge, sooner than asking each.
    merges = {
        (tag, cell): own.get(W.val) for tag in (W.hMerge, W.vMerge) for cell, own in _stating(table, tag)
    }
    for top, row in enumerate(every := rows(table)):
        above, open_merges, index = open_merges, {}, None
        for element, left, span in cells(row):
            area = stored[element] = shared.Area(top, left, top + 1, left + span)
            # Old files merge across with `w:hMerge` instead of a span.
            if index is not None and merges.get((W.hMerge, element), "restart") != "restart":
                found[index] = _covering(found[index], element, area)
                continue
            index = above.get(left) if merges.get((W.vMerge, element), "restart") != "restart" else None
            if index is not None and stored[found[index].element].right == area.right:
                found[index] = _covering(found[index], element, area)
            else:
                index = len(found)
                found.append(shared.Cell(element, area))
            if (W.vMerge, element) in merges:
                open_merges[left] = index
    return shared.Grid(every, _widths_emu(table, stored), found, stored)


def length_emu(element: Element | None, name: str = W.w) -> int:
    """A length in twips or with a unit; 0 if it is missing or a percentage."""
    if element is None or element.get(W.type) in ("pct", "auto", "nil"):
        return 0
    return max(0, round(measure_emu(element.get(name), EMU_PER_TWIP) or 0))


def _stating(holder: Element, tag: str) -> list[tuple[Element | None, Element]]:
    """Each cell property of a name, with its cell."""
    return [(xml.parent_of(own).getparent(), own) for own in holder.iter(tag)]


def _covering(cell: shared.Cell, element: Element, area: shared.Area) -> shared.Cell:
    return shared.Cell(cell.element, shared.around([cell.area, area]), (*cell.covered, element))


def _widths_emu(table: Element, stored: dict[Element, shared.Area]) -> list[int]:
    widths = [length_emu(column) for column in table.iterfind(f"{W.tblGrid}/{W.gridCol}")]
    widths += [0] * (max((area.right for area in stored.values()), default=0) - len(widths))
    for cell, area in stored.items() if not all(widths) else ():
        if area.size == 1 and not widths[area.left]:
            widths[area.left] = length_emu(cell.find(f"{W.tcPr}/{W.tcW}"))
    return [width or _UNSTATED_WIDTH_EMU for width in widths]


def through_wrappers(parent: Element, tag: str) -> list[Element]:
    found = []
    for child in xml.children(parent):
        if child.tag == tag:
            found.append(child)
        elif child.tag in WRAPPERS:
            found += through_wrappers(child, tag)
    return found


def _count(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 5 else default
