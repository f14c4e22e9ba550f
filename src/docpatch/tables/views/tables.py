"""Each table, then its cells. `span` is rows and columns: a table's size, or what a merged cell covers."""

from collections.abc import Callable, Iterator
from functools import partial

from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.units import pixels
from docpatch.tables.grid import Cell
from docpatch.tables.model import table_type
from docpatch.tables.table import BaseTable
from docpatch.text.model import FormatModel


def view(model: FormatModel, targets: list[Node]) -> Listing:
    more = ["width", "column_widths", "row_heights"]
    return Listing(["at", "text", "span", "style"], _rows(model, targets), more)


def _rows(model: FormatModel, targets: list[Node]) -> Iterator[Callable[[], Row]]:
    kind = table_type(model)
    scopes: list[Node | None] = [*members_of(targets)]
    for scope in scopes or [None]:
        if scope is not None and scope.kind in ("row", "cell") and (own := kind.holding(model, scope)):
            cells = own.grid.meeting(own.area_of(scope))
            is_covered = scope.kind == "cell" and cells[0].element is not scope.element
            if not is_covered or scope in targets:
                yield from (partial(_cell, own, cell) for cell in cells)
        for table in kind.within(model, scope):
            yield partial(_table, table)
            shown = (cell for cell in table.grid.cells if not table.is_deleted(cell.area.top))
            yield from (partial(_cell, table, cell) for cell in shown)


def _table(table: BaseTable) -> Row:
    grid = table.grid
    return {
        "at": table.node,
        "span": [len(grid.rows), len(grid.widths_emu)],
        "style": table.style_name(),
        "width": pixels(sum(grid.widths_emu)),
        "column_widths": [pixels(width) for width in grid.widths_emu],
        "row_heights": [pixels(height) or None for height in table.heights_emu()],
    }


def _cell(table: BaseTable, cell: Cell) -> Row:
    area = cell.area
    return {
        "at": table.cell_node(cell),
        "text": table.own_text(cell),
        "span": [len(area.rows), len(area.columns)] if area.size > 1 else None,
        "width": pixels(table.grid.width_emu(area.columns)),
    }
