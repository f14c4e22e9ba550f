"""Adding and deleting columns."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length
from docpatch.tables import cell_values
from docpatch.tables.content import MOST_COLUMNS, Value, positive_emu
from docpatch.tables.grid import shared_out
from docpatch.tables.model import column_numbers, targeted
from docpatch.tables.table import BaseTable


class InsertTableColumn(Operation, tag="insert_table_column", kw_only=True):
    """Insert a column `after` a grid column (0: first; default: last). The table keeps its width.

    It looks like its left neighbour. A merged cell across the place grows; give its row null in `cells`.
    """

    risk = "high"
    trackable = False
    example: ClassVar = {"target": "t1#7c2e", "after": 2, "cells": ["Q3", "120", "95"]}

    after: Annotated[int, Meta(ge=0)] | None = None
    cells: list[Value] | None = None
    width: Length | None = None

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "cell")
        if target.kind == "cell" and self.after is not None:
            raise DocpatchError("INVALID_REQUEST", 'Target a cell, or the table with "after", not both.')
        widths, numbers = table.grid.widths_emu, column_numbers(edit, table)
        at = table.area_of(target).right if self.after is None else numbers.after(self.after)
        require_room(table, 1)
        edit.changing(table.node)
        table.insert_column(edit, at, self._widths_emu(widths, at))
        numbers.inserted(at)
        grid = table.grid
        every = [(row, at) for row in grid.area.rows]
        own = [(cell.area.top, at) for cell in grid.cells if cell.area.left == at]
        cell_values.fill(edit, table, self.cells or [], own, every)
        table.settle(edit)
        edit.confirm(len(grid.widths_emu) == len(widths) + 1, "the table has one more column")

    def _widths_emu(self, widths: list[int], at: int) -> list[int]:
        total = sum(widths)
        if self.width is None:
            # A neighbour that is only a sliver of the grid, or a wide column of labels, is no model.
            usual = total // len(widths)
            like = min(max(widths[max(at - 1, 0)], usual // 2), usual)
            return shared_out(total, [*widths[:at], like, *widths[at:]])
        if (own := positive_emu(self.width)) >= total:
            raise DocpatchError("INVALID_REQUEST", '"width" leaves no room for the other columns.')
        others = shared_out(total - own, widths)
        return [*others[:at], own, *others[at:]]


class DeleteTableColumn(Operation, tag="delete_table_column", kw_only=True):
    """Delete a table's grid `column`, or the columns of a cell or range. The table keeps its width.

    A merged cell that reaches further keeps its text.
    """

    risk = "high"
    trackable = False
    overwrites = True
    example: ClassVar = {"target": "t1#7c2e", "column": 3}

    column: Annotated[int, Meta(ge=1)] | None = None

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "cell", "range")
        if (target == table.node) != (self.column is not None):
            raise DocpatchError("INVALID_REQUEST", 'Target the table and give "column", or target a cell.')
        numbers = column_numbers(edit, table)
        stretches = (
            table.stretches_of(target, "columns") if self.column is None else [numbers.now(self.column)]
        )
        named, count = {column for columns in stretches for column in columns}, len(table.grid.widths_emu)
        if all(named.issuperset(cell.area.columns) for cell in table.grid.cells):
            edit.warn("No column was left, so the table was deleted.")
            table.delete(edit)
            return
        edit.changing(table.node)
        for columns in reversed(stretches):
            widths = table.grid.widths_emu
            staying = widths[: columns.start] + widths[columns.stop :]
            table.delete_columns(edit, columns, shared_out(sum(widths), staying))
            numbers.deleted(columns)
            table.settle(edit)
        edit.confirm(len(table.grid.widths_emu) == count - len(named), "only those columns are gone")


def require_room(table: BaseTable, more: int) -> None:
    if more > 0 and max(len(table.grid.across(row)) for row in table.grid.area.rows) + more > MOST_COLUMNS:
        raise DocpatchError("LIMIT_EXCEEDED", f"A row holds at most {MOST_COLUMNS} cells. Divide the table.")
