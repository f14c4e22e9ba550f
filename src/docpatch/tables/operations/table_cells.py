"""Writing, merging and splitting cells."""

from itertools import accumulate, filterfalse, islice, pairwise
from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.tables import cell_values, content
from docpatch.tables.content import MOST_COLUMNS, Rows
from docpatch.tables.grid import Area, shared_out
from docpatch.tables.model import column_numbers, table_type, targeted
from docpatch.tables.operations.table_columns import require_room
from docpatch.tables.table import BaseTable
from docpatch.text import blanks
from docpatch.text.content import Content, WithText, paragraphs
from docpatch.text.model import format_model

_Count = Annotated[int, Meta(ge=1, le=MOST_COLUMNS)]


class ReplaceTableCellText(WithText, tag="replace_table_cell_text", kw_only=True):
    """Give a table cell new text. Only the words that differ are touched.

    A table inside the cell stays, and a control takes the text as its value.
    """

    risk = "medium"
    overwrites = True
    example: ClassVar = {"target": "t1/r2/c3#5be0", "text": "$1,200"}

    def run(self, edit: Edit) -> None:
        cell = edit.target("cell")
        table = table_type(edit.model).holding(format_model(edit), cell)
        assert table is not None
        edit.changing(cell)
        _write(edit, table, cell, paragraphs(self.given))


class SetTableCells(Operation, tag="set_table_cells", kw_only=True):
    """Write a block of cells, from the top left of a table, row, range or cell. Null leaves a cell alone.

    Values go by grid column, so give null where a merge covers one.
    """

    risk = "medium"
    overwrites = True
    example: ClassVar = {"target": "t1/r2/c2#5be0", "rows": [["120", "135"], ["95", None]]}

    rows: Rows

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "row", "cell", "range")
        area, grid = table.area_of(target), table.grid
        below = area.rows if target.members else range(area.top, len(grid.rows))
        rows = list(islice(filterfalse(table.is_deleted, below), len(self.rows)))
        right = (
            area.right
            if target.members
            else grid.area_of_rows(range(area.top, max(rows, default=0) + 1)).right
        )
        columns = range(area.left, right)
        if len(self.rows) > len(rows) or max(map(len, self.rows)) > len(columns):
            room = sum(not table.is_deleted(row) for row in below)
            message = f"There is room for {room} rows of {len(columns)} values. Add rows or columns first."
            raise DocpatchError("INVALID_REQUEST", message)
        for row, values in zip(rows, self.rows, strict=False):
            for column, value in zip(columns, values, strict=False):
                if (cell := cell_values.cell_for(table, (row, column), value)) is not None:
                    edit.changing(node := table.cell_node(cell))
                    _write(edit, table, node, content.paragraphs(value))


class MergeCells(Operation, tag="merge_cells", kw_only=True):
    """Merge a range of cells, or a row, into one that holds all their text."""

    risk = "high"
    trackable = False
    example: ClassVar = {"target": "t1/r1/c1#5be0..t1/r1/c3#77a1"}

    def run(self, edit: Edit) -> Node:
        table, target = targeted(edit, "cell", "row", "range")
        area = table.area_of(target)
        cells = table.grid.meeting(area)
        if len(cells) < 2:
            raise DocpatchError(
                "INVALID_REQUEST", "Target a range of two or more cells, such as r1/c1..r1/c2."
            )
        if sum(cell.area.size for cell in cells) != area.size or not all(area.holds(c.area) for c in cells):
            message = "Those cells do not make a rectangle: a row is short, or a merged cell is cut."
            raise DocpatchError("INVALID_REQUEST", message)
        words = [word for cell in cells for word in table.text(cell).split()]
        edit.changing(node := table.cell_node(cells[0]))
        table.merge(edit, area)
        table.settle(edit)
        merged = table.grid.meeting(area)
        edit.confirm(
            [cell.area for cell in merged] == [area] and table.text(merged[0]).split() == words,
            "one cell covers the range and holds all its text",
        )
        return node


class SplitCell(Operation, tag="split_cell", kw_only=True):
    """Undo a cell's merge, or split any cell into `rows` and `columns`. The first part keeps the text."""

    risk = "high"
    trackable = False
    example: ClassVar = {"target": "t1/r1/c1#5be0"}

    rows: _Count | None = None
    columns: _Count | None = None

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "cell")
        area = table.area_of(target)
        is_undoing = self.rows is None and self.columns is None
        rows = len(area.rows) if is_undoing else self.rows or 1
        columns = len(area.columns) if is_undoing else self.columns or 1
        if rows * columns == 1:
            raise DocpatchError(
                "INVALID_REQUEST", 'To split this cell, give "rows" or "columns" of 2 or more.'
            )
        require_room(table, columns - 1)
        edit.changing(table.cell_node(table.grid.meeting(area)[0]))
        area = _with_rows(edit, table, _with_columns(edit, table, area, columns), rows)
        parts = [
            Area(top, left, bottom, right)
            for top, bottom in _cuts(area.rows, rows)
            for left, right in _cuts(area.columns, columns)
        ]
        table.split(edit, table.grid.meeting(area)[0], parts)
        table.settle(edit)
        edit.confirm([cell.area for cell in table.grid.meeting(area)] == parts, "the cell is split")


def _cuts(span: range, count: int) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(shared_out(len(span), [1] * count), initial=span.start)))


def _with_columns(edit: Edit, table: BaseTable, area: Area, count: int) -> Area:
    """Divide grid columns until the area has `count`. Nothing looks different yet."""
    shares = shared_out(max(count, len(area.columns)), [1] * len(area.columns))
    for column, parts in reversed(list(zip(area.columns, shares, strict=True))):
        before = table.grid.widths_emu
        for made in range(2, parts + 1):
            column_numbers(edit, table).divided(column)
            widths = [*before[:column], *shared_out(before[column], [1] * made), *before[column + 1 :]]
            table.insert_column(edit, column + 1, widths, joined=True)
    return area._replace(right=area.left + sum(shares))


def _with_rows(edit: Edit, table: BaseTable, area: Area, count: int) -> Area:
    if (more := count - len(area.rows)) <= 0:
        return area
    last = area.bottom - 1
    height = table.heights_emu()[last]
    table.insert_rows(edit, area.bottom, more, last, joined=True)
    if height:
        table.set_heights(edit, dict(enumerate(shared_out(height, [1] * (more + 1)), last)))
    return area._replace(bottom=area.bottom + more)


def _write(edit: Edit, table: BaseTable, cell: Node, contents: list[Content]) -> None:
    with blanks.filling(edit, (span.paragraph for span in format_model(edit).spans(cell))):
        table.write(edit, cell, contents)
