"""The addresses of a table's rows and cells."""

from collections.abc import Iterator

from docpatch.errors import DocpatchError
from docpatch.protocol import addresses
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.table import grid


def path(model: WordModel, node: Node) -> str:
    if node.kind == "cell":
        row = Node("row", node.part, grid.row_of(node.element))
        return f"{path(model, row)}/c{grid.placed(node.element).column + 1}"
    table = Node("table", node.part, grid.table_of(node.element))
    return f"{model.path(table)}/r{model.position(model.rows(table.element), node.element)}"


def peers(model: WordModel, node: Node) -> Iterator[Node]:
    tables = model.story_of(node.element).tables
    rows = (row for table in tables for row in model.rows(table))
    cells = (cell.element for row in rows for cell in grid.cells(row))
    return (Node(node.kind, node.part, e) for e in {"table": tables, "row": rows, "cell": cells}[node.kind])


def cell(row: Node, column: int) -> Node:
    found = grid.cell_at(row.element, column - 1)
    if found is None:
        valid = ", ".join(f"c{cell.column + 1}" for cell in grid.cells(row.element))
        raise DocpatchError(
            "TARGET_NOT_FOUND", f"The row has no cell in grid column {column}. It has {valid}."
        )
    return Node("cell", row.part, found.element)


def cell_range(model: WordModel, first: Node, last: Node) -> Node:
    """The cells that start within a rectangle. `detail` is (top, left, bottom, right), from 0 and inclusive."""
    rows = model.rows(grid.table_of(first.element))
    if grid.row_of(last.element) not in rows:
        return addresses.range_of([])
    top, bottom = rows.index(grid.row_of(first.element)), rows.index(grid.row_of(last.element))
    end = grid.placed(last.element)
    left, right = grid.placed(first.element).column, end.column + end.span - 1
    cells = [c for row in rows[top : bottom + 1] for c in grid.cells(row) if left <= c.column <= right]
    found = addresses.range_of([Node("cell", first.part, cell.element) for cell in cells])
    return found._replace(detail=(top, left, bottom, right))
