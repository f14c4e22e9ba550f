"""Repeats table rows, with all that they hold, once for each item of a list."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.grid import Cell
from docpatch.tables.model import table_type
from docpatch.tables.operations.table_rows import DeleteTableRow
from docpatch.tables.table import BaseTable


def table_of(edit: Edit, row: Node) -> BaseTable:
    table = table_type(edit.model).holding(edit.model, row)
    assert table is not None
    return table


def repeat(edit: Edit, table: BaseTable, rows: range, count: int) -> list[list[Node]]:
    """Make adjacent rows stand `count` times. Returns the rows of each copy that was added."""
    if count == 0:
        nodes = [table.row_node(row) for row in rows]
        with edit.aimed_at(one_or_range(nodes)):
            DeleteTableRow().run(edit)
    if count <= 1:
        return []
    before, growing = len(table.grid.rows), _growing(table, rows)
    copy = _copy_in_word if edit.model.format == "word" else _copy_on_slide
    copy(edit, table, rows, count - 1, growing)
    edit.confirm(len(table.grid.rows) == before + len(rows) * (count - 1), "the table has the new rows")
    starts = range(rows.stop, rows.start + len(rows) * count, len(rows))
    return [[table.row_node(row) for row in range(start, start + len(rows))] for start in starts]


def _growing(table: BaseTable, rows: range) -> list[Cell]:
    """The merged cells that reach beyond the rows, and so span the copies too."""
    block = table.grid.area._replace(top=rows.start, bottom=rows.stop)
    growing = [cell for cell in table.grid.meeting(block) if not block.holds(cell.area)]
    for cell in growing:
        if rows.start < cell.area.top or cell.area.bottom < rows.stop:
            message = (
                f"The merged cell {cell.area} of {table.model.path(table.node)} reaches out of the rows that "
                "repeat. Split it in the template."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
    return growing


def _copy_in_word(edit: Edit, table: BaseTable, rows: range, count: int, growing: list[Cell]) -> None:
    from docpatch.word.forms import repeating_sections
    from docpatch.word.table import grid, table_properties

    own = [table.grid.rows[row] for row in rows]
    models = [table_properties.outermost(row) for row in own]
    heads = {cell.element: cell.area.left for cell in growing if cell.area.top in rows}
    copies: list[Element] = []
    for _ in range(count):
        for row, model in zip(rows, models, strict=True):
            copies.append(copy := repeating_sections.copy_of(edit, model))
            for properties in copy.iter(W.sdtPr):
                # A copy bound to the same place would mirror its source.
                order.drop(properties, "{*}dataBinding")
            for cell in grid.cells(next(copy.iter(W.tr))) if row == rows.start and heads else ():
                if cell.column in heads.values():
                    table_properties.put_merge(properties := order.ensure(cell.element, W.tcPr), 1, 2)
                    cell.element[:] = [properties, xml.make(W.p)]
    originals = [cell.element for row in own for cell in grid.cells(row) if cell.element not in heads]
    edit.steps.insert(
        copies, after=table_properties.outermost(own[-1], before=False), copy_of=originals * count
    )


def _copy_on_slide(edit: Edit, table: BaseTable, rows: range, count: int, growing: list[Cell]) -> None:
    from docpatch.slides.table import table_grid

    grid = table.grid
    copies = [xml.clone(grid.rows[row]) for _ in range(count) for row in rows]
    for copy in copies:
        order.drop(copy, A.extLst)
    heads = {cell.element: cell for cell in growing if cell.area.top in rows}
    for cell in heads.values():
        for copy in copies[:: len(rows)]:
            copy.replace(copy.findall(A.tc)[cell.area.left], table_grid.blank_cell())
    table_grid.identify(edit, table.element, copies, "rowId")
    originals = [cell for row in rows for cell in grid.rows[row].iterchildren(A.tc) if cell not in heads]
    edit.steps.insert(copies, after=grid.rows[rows[-1]], copy_of=originals * count)
    grown = [cell.area._replace(bottom=cell.area.bottom + len(copies)) for cell in growing]
    table_grid.state_merges(edit, table.element, grown)
