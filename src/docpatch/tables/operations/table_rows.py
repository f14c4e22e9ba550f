"""Adding and deleting rows."""

from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.tables import cell_values
from docpatch.tables.content import Rows, Values
from docpatch.tables.model import table_state, targeted
from docpatch.tables.table import BaseTable


class NewRows(Operation, kw_only=True):
    risk = "high"
    reports_itself = True

    cells: Values | None = None
    rows: Rows | None = None

    def add(self, edit: Edit, table: BaseTable, at: int, like: int) -> Node:
        if self.cells is not None and self.rows is not None:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give "cells" for one row or "rows" for several, not both.'
            )
        rows, before = self.rows or [self.cells or []], len(table.grid.rows)
        like = _model(table, at, like, rows[0])
        # Beside a vertical merge, a short list may as well leave out its first value as its last.
        is_exact = any(len(cell.area.rows) > 1 for cell in table.grid.across(like))
        table.insert_rows(edit, at, len(rows), like)
        added = range(at, at + len(rows))
        for row, values in zip(added, rows, strict=True):
            cell_values.fill_row(edit, table, row, values, exact=is_exact)
        table.settle(edit, added)
        edit.confirm(len(table.grid.rows) == before + len(rows), "the table has the new rows")
        nodes = [edit.created(table.row_node(row)) for row in added]
        return one_or_range(nodes)


class AppendTableRow(NewRows, tag="append_table_row", kw_only=True):
    """Add a row (`cells`), or several (`rows`), at the end of a table, in the look of its last row."""

    example: ClassVar = {"target": "t1#7c2e", "cells": ["Support", "$400"]}

    def run(self, edit: Edit) -> Node:
        table, _ = targeted(edit, "table", "row", "cell")
        count = len(table.grid.rows)
        return self.add(edit, table, count, count - 1)


class InsertTableRow(NewRows, tag="insert_table_row", kw_only=True):
    """Insert a row (`cells`), or several (`rows`), after or `before` a row, in its look.

    A vertical merge across the place grows; give its column null, or leave it out.
    """

    example: ClassVar = {"target": "t1/r2#5be0", "cells": ["Support", "$400"]}

    before: bool = False

    def run(self, edit: Edit) -> Node:
        table, target = targeted(edit, "row", "cell")
        rows = table.grid.rows
        row = rows.index(target.element) if target.kind == "row" else table.place_of(target).top
        if self.before:
            return self.add(edit, table, row, row)
        # Rows inserted after one row keep patch order.
        latest, anchor = table_state(edit).latest_rows, table.row_node(row)
        if anchor in latest and latest[anchor].element in rows:
            row = rows.index(latest[anchor].element)
        added = self.add(edit, table, row + 1, row)
        latest[anchor] = added.each[-1]
        return added


class DeleteTableRow(Operation, tag="delete_table_row", kw_only=True):
    """Delete a row or a range of rows. A merged cell that reaches further keeps its text."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "t1/r3#91d4"}

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "row", "range", "cell")
        if target.kind == "cell":
            target = table.row_node(table.place_of(target).top)
        stretches = table.stretches_of(target, "rows")
        named = {row for rows in stretches for row in rows}
        if all(row in named or table.is_deleted(row) for row in range(len(table.grid.rows))):
            edit.warn("No row was left, so the table was deleted.")
            table.delete(edit)
            return
        for row in sorted(named):
            edit.deleting(table.row_node(row))
        for rows in reversed(stretches):
            self._delete(edit, table, rows)

    def _delete(self, edit: Edit, table: BaseTable, rows: range) -> None:
        count, going = len(table.grid.rows), table.grid.rows[rows.start : rows.stop]
        table.delete_rows(edit, rows)
        table.settle(edit)
        # Under tracking the rows stay, marked, unless they were the author's own insertions.
        marked = range(rows.start, rows.stop - (count - len(table.grid.rows)))
        is_marked = all(map(table.is_deleted, marked))
        staying = set(table.grid.rows[marked.start : marked.stop])
        is_gone = all(row in staying or not edit.package.part_of(row) for row in going)
        edit.confirm(marked.stop >= marked.start and is_marked and is_gone, "only those rows are gone")


def _model(table: BaseTable, at: int, like: int, values: Values) -> int:
    """The row that new ones copy: `like`, or the other neighbour if that is a header or lacks cells for the values."""
    grid, other = table.grid, at if like < at else at - 1
    if not 0 <= other < len(grid.rows) or table.is_header(other):
        return like
    if like < at and table.is_header(like):
        return other
    starts = [cell.area.left for cell in grid.across(like)]
    is_cramped = any(value and column not in starts for column, value in enumerate(values))
    return other if is_cramped and len(starts) < len(values) == len(grid.across(other)) else like
