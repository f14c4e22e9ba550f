"""A redline's table has the old cells and the new ones at once, and they must all fit one grid."""

from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.formatting.numbering import parse_int
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid


def fits(old: Element, new: Element, found: list[Difference], back: Counterparts) -> bool:
    """Whether rows and cells can be tracked one by one. If not, the table is replaced whole."""
    lone = [
        each
        for each in found
        if each.aspect == "whole" and xml.ancestor(each.node.element, W.tbl) in (old, new)
    ]
    gone = {each.node.element for each in lone if each.new is None}
    has_merges = any(table.find(f".//{W.vMerge}") is not None for table in (old, new))
    if has_merges and any(each.kind == "row" for each in lone) and not _are_merges_kept(lone, found):
        return False
    widths = {_width(row) for row in grid.rows(old) if row in gone}
    for row in grid.rows(new):
        was = back.elements.get(row)
        widths.add(
            _width(row)
            + sum(cell.span for cell in ([] if was is None else grid.cells(was)) if cell.element in gone)
        )
    columns = [len(table.findall(f"{W.tblGrid}/{W.gridCol}")) for table in (old, new)]
    if not any(each.kind == "cell" for each in lone):
        return columns[0] == columns[1]
    is_by_column = all(
        cell.span == 1 for row in grid.rows(old) for cell in grid.cells(row) if cell.element in gone
    )
    counts = {sum(cell.element in gone for cell in grid.cells(row)) for row in grid.rows(old)}
    return is_by_column and len(counts) == 1 and widths == {columns[1] + counts.pop()}


def _are_merges_kept(lone: list[Difference], found: list[Difference]) -> bool:
    """Rows may come within a vertical merge, but a row that goes needs the one above it as it was."""
    is_restated = any("vMerge" in each.before + each.after for each in found if not each.is_text)
    return not is_restated and len({each.change for each in lone if each.kind == "row"}) == 1


def _width(row: Element) -> int:
    spare = (parse_int(reader.value(row, W.trPr, tag), 0) for tag in (W.gridBefore, W.gridAfter))
    return sum(spare) + sum(cell.span for cell in grid.cells(row))


def widen_grid(wanted: Element, table: Element, gone: set[Element]) -> None:
    """Keep, in a copy of the new grid, a column for each of the table's cells that are tracked as deleted."""
    columns = table.findall(f"{W.tblGrid}/{W.gridCol}")
    for cell in (cell for row in grid.rows(table)[:1] for cell in grid.cells(row) if cell.element in gone):
        kept = columns[cell.column : cell.column + 1]
        wanted.insert(cell.column, xml.clone(kept[0]) if kept else xml.make(W.gridCol))
