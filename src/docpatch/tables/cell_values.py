"""Pairs a request's values with the cells that they are meant for."""

from collections.abc import Sequence

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.tables import content
from docpatch.tables.content import Value
from docpatch.tables.grid import Cell
from docpatch.tables.table import BaseTable

Place = tuple[int, int]


def fill_row(edit: Edit, table: BaseTable, row: int, values: Sequence[Value], *, exact: bool) -> None:
    grid = table.grid
    crossed = [(row, cell.area.left) for cell in grid.across(row)]
    own = [(row, cell.area.left) for cell in grid.across(row) if cell.area.top == row]
    every = [(row, column) for column in grid.area_of_rows(range(row, row + 1)).columns]
    fill(edit, table, values, own, crossed, every, exact=exact)


def fill(
    edit: Edit, table: BaseTable, values: Sequence[Value], *readings: list[Place], exact: bool = False
) -> None:
    """Write a new row or column. The number of values tells which of `readings` they follow.

    The first is its own cells, and the last all its places on the grid. Where those are the same, the last values
    may be left out, unless `exact`.
    """
    own, every = readings[0], readings[-1]
    places = next((places for places in readings if len(places) == len(values)), None)
    if places is None and values and (len(values) > len(every) or own != every or exact):
        by_grid = (
            f", or {len(every)} with null where a merge covers one"
            if own != every
            else ", with null for an empty one"
        )
        message = f"There are {len(values)} values for {len(own)} new cells. Give {len(own)}{by_grid}."
        raise DocpatchError("INVALID_REQUEST", message)
    for place, value in zip(places or own, values, strict=False):
        if (cell := cell_for(table, place, value)) is not None:
            table.fill(edit, cell, content.paragraphs(value))


def cell_for(table: BaseTable, place: Place, value: Value) -> Cell | None:
    """The cell that starts at a place, if there is something to write. Text that nobody would see is refused."""
    cell = table.grid.at(*place)
    if value is None:
        return None
    if cell is not None and cell.area[:2] == place:
        return cell
    text = content.plain(content.paragraphs(value))
    if not text or (cell is not None and text == table.text(cell)):
        return None
    why = "The row has no cell there" if cell is None else f"The merged cell {cell.area} covers it"
    message = f'"{text[:40]}" would go to r{place[0] + 1}/c{place[1] + 1}. {why}; give null in its place.'
    raise DocpatchError("INVALID_REQUEST", message)
