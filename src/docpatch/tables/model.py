"""The part of a format's interface that concerns tables, and finding the table that an operation is on."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from docpatch.errors import DocpatchError
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node
from docpatch.tables.state import TableState
from docpatch.text.model import FormatModel, format_model

if TYPE_CHECKING:
    from docpatch.tables.column_numbers import ColumnNumbers
    from docpatch.tables.table import BaseTable


class TableModel(FormatModel):
    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self.table_state = TableState()

    @property
    @abstractmethod
    def table_type(self) -> "type[BaseTable]": ...


def table_type(model: Model) -> "type[BaseTable]":
    assert isinstance(model, TableModel)
    return model.table_type


def table_state(edit: Edit) -> TableState:
    assert isinstance(edit.model, TableModel)
    return edit.model.table_state


def column_numbers(edit: Edit, table: "BaseTable") -> "ColumnNumbers":
    """Call it before changing the table's columns."""
    from docpatch.tables.column_numbers import ColumnNumbers

    return table_state(edit).column_numbers.setdefault(table.node, ColumnNumbers(len(table.grid.widths_emu)))


def targeted(edit: Edit, *kinds: str) -> "tuple[BaseTable, Node]":
    """The operation's target, of one of `kinds`, and its table."""
    target = edit.target()
    table = table_type(edit.model).holding(format_model(edit), target.each[0])
    kind = "table" if table is not None and table.node == target.each[0] else target.each[0].kind
    if table is None or kind not in kinds or (target.members and ("range" not in kinds or kind == "table")):
        message = f"{edit.model.path(target)} is not a {' or '.join(kinds)}. The tables view lists them."
        raise DocpatchError("INVALID_REQUEST", message)
    if not any(map(table.grid.across, range(len(table.grid.rows)))) and kinds != ("table",):
        raise DocpatchError("UNSUPPORTED_OPERATION", "The table has no cells. Use delete_table.")
    return table, target
