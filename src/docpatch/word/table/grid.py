"""Places a Word table's cells on its grid, through merged and ragged rows."""

from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_TWIP, measure_emu
from docpatch.tables import grid as shared
from docpatch.word.paragraphs.reader import value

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
    spans = _stated(row, W.gridSpan)
    for element in through_wrappers(row, W.tc):
        span = max(1, _count(spans.get(element), 1))
        found.append(Cell(element, column, span))
        column += span
    return found


def row_width(row: Element) -> int:
    """How many columns of the grid a row takes, with those that it leaves empty."""
    spare = (_count(value(row, W.trPr, tag), 0) for tag in (W.gridBefore, W.gridAfter))
    return sum(spare) + sum(cell.span for cell in cells(row))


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


class Grid(shared.Grid):
    """Spans that do not add up widen the grid, and a merge that nothing starts begins where it stands."""

    def __init__(self, table: Element, own_rows: list[Element]) -> None:
        heads = takewhile(lambda child: child.tag != W.tr, table)  # A search by name would pass every row.
        stated = [own for own in heads if own.tag == W.tblGrid] or table.findall(W.tblGrid)
        super().__init__(
            own_rows, [length_emu(column) for own in stated for column in own.iterchildren(W.gridCol)]
        )

    @cached_property
    def widths_emu(self) -> list[int]:
        widths = self.stated_widths_emu + [0] * (self.area.right - len(self.stated_widths_emu))
        for cell, area in self.stored_in(self.area).items() if not all(widths) else ():
            if area.size == 1 and not widths[area.left]:
                widths[area.left] = length_emu(cell.find(f"{W.tcPr}/{W.tcW}"))
        return [width or _UNSTATED_WIDTH_EMU for width in widths]

    def _may_continue(self, row: Element) -> bool:
        return any(merge.get(W.val) != "restart" for merge in row.iter(W.vMerge))

    def _read(self, rows: range) -> tuple[list[shared.Cell], dict[Element, shared.Area]]:
        found: list[shared.Cell] = []
        stored: dict[Element, shared.Area] = {}
        open_merges: dict[int, int] = {}
        for top in rows:
            row, above, open_merges, index = self.rows[top], open_merges, {}, None
            # Old files merge across with `w:hMerge` instead of a span.
            across, down = _stated(row, W.hMerge), _stated(row, W.vMerge)
            for element, left, span in cells(row):
                area = stored[element] = shared.Area(top, left, top + 1, left + span)
                if index is not None and across.get(element, "restart") != "restart":
                    found[index] = _covering(found[index], element, area)
                    continue
                index = above.get(left) if down.get(element, "restart") != "restart" else None
                if index is not None and stored[found[index].element].right == area.right:
                    found[index] = _covering(found[index], element, area)
                else:
                    index = len(found)
                    found.append(shared.Cell(element, area))
                if element in down:
                    open_merges[left] = index
        return found, stored


def length_emu(element: Element | None, name: str = W.w) -> int:
    """A length in twips or with a unit; 0 if it is missing or a percentage."""
    if element is None or element.get(W.type) in ("pct", "auto", "nil"):
        return 0
    return max(0, round(measure_emu(element.get(name), EMU_PER_TWIP) or 0))


def _stated(row: Element, tag: str) -> dict[Element | None, str | None]:
    """The value of a property for the few cells that have it, which is quicker than asking each."""
    return {xml.parent_of(own).getparent(): own.get(W.val) for own in row.iter(tag)}


def _covering(cell: shared.Cell, element: Element, area: shared.Area) -> shared.Cell:
    return shared.Cell(cell.element, shared.around([cell.area, area]), (*cell.covered, element))


def through_wrappers(parent: Element, tag: str) -> list[Element]:
    if next(parent.iterchildren(*WRAPPERS), None) is None:
        return list(parent.iterchildren(tag))
    children = parent.iterchildren(tag, *WRAPPERS)
    return [
        own for child in children for own in ([child] if child.tag == tag else through_wrappers(child, tag))
    ]


def _count(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 5 else default
