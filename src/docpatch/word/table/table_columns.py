"""Adds, deletes and sizes the columns of a Word table, through merged and ragged rows."""

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.tables.grid import Area, Grid, shared_out
from docpatch.tables.table import BaseTable
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import block_deletion
from docpatch.word.table import grid
from docpatch.word.table import table_properties as markup


def insert(edit: Edit, table: BaseTable, at: int, *, joined: bool) -> None:
    before = table.grid
    for number, row in enumerate(before.rows):
        if not (cells := before.across(number)):
            continue
        start, end = cells[0].area.left, cells[-1].area.right
        if at < start + joined:
            _set_skipped(edit, row, W.gridBefore, start + 1)
        elif at <= end:
            like = before.at(number, at - 1) or cells[0]
            beside = before.stored_at(number, like)
            if joined or like.area.left < at < like.area.right:
                markup.set_span(edit, beside, len(like.area.columns) + 1)
                continue
            new = markup.cell_like(edit, table.node.part, like.element)
            order.drop(new.find(W.tcPr), W.gridSpan)
            order.drop(new.find(f"{W.p}/{W.pPr}"), W.numPr)  # It would renumber the list.
            markup.place_cell(edit, new, beside, after=at > start)


def delete(edit: Edit, table: BaseTable, columns: range) -> None:
    going: list[Element] = []
    for row in table.grid.rows:
        cells, lost = grid.cells(row), []
        for cell in cells:
            span = sum(column not in columns for column in range(cell.column, cell.column + cell.span))
            if not span:
                lost.append(cell.element)
            elif span != cell.span:
                markup.set_span(edit, cell.element, span)
        if cells and cells[0].column > columns.start:
            _set_skipped(edit, row, W.gridBefore, sum(c not in columns for c in range(cells[0].column)))
        going += markup.with_controls([row] if len(lost) == len(cells) else lost)
    block_deletion.remove(edit, word_model(edit), going)


def state_widths(edit: Edit, table: BaseTable, widths_emu: list[int], *, exact: bool = False) -> None:
    """Write the grid, and make each row and cell agree with it. Unless `exact`, cells keep their kind of width."""
    twips = shared_out(round(sum(widths_emu) / EMU_PER_TWIP), widths_emu)
    _state_grid(edit, table.element, [max(each, 1) * EMU_PER_TWIP for each in twips])
    stated = table.grid
    for number, row in enumerate(stated.rows):
        if cells := stated.across(number):
            _state_skipped(edit, stated, row, cells[0].area.left, cells[-1].area.right)
    for cell, area in stated.stored_in(stated.area).items():
        _state_cell(edit, table, stated, cell, area, exact=exact)


def state_cells(edit: Edit, table: BaseTable, area: Area) -> None:
    """Make the widths of an area's cells agree with their spans."""
    stated = table.grid
    for cell, own in stated.stored_in(area).items():
        _state_cell(edit, table, stated, cell, own, exact=False)


def resize(edit: Edit, table: BaseTable, widths_emu: list[int]) -> None:
    total = sum(widths_emu)
    markup.require_possible(total)
    is_share = xml.attribute(table.element, f"{W.tblPr}/{W.tblW}", W.type) == "pct"
    with markup.changing(edit, table.element, W.tblW, W.tblLayout) as properties:
        if not is_share or total != sum(table.grid.widths_emu):
            order.put(properties, markup.width(W.tblW, total))
        # Otherwise Word takes widths as mere wishes.
        order.put(properties, xml.make(W.tblLayout, {W.type: "fixed"}))
    state_widths(edit, table, widths_emu, exact=True)


def _state_grid(edit: Edit, table: Element, widths_emu: list[int]) -> None:
    old = table.findall(f"{W.tblGrid}/{W.gridCol}")
    if [grid.length_emu(column) for column in old] == widths_emu:
        return
    with edit.steps.properties(table, "w:tblGrid/w:gridCol", "w:tblGrid/w:tblGridChange"):
        columns = order.ensure(table, W.tblGrid)
        order.drop(columns, W.gridCol)
        columns[:0] = [xml.make(W.gridCol, {W.w: markup.in_twips(width)}) for width in widths_emu]
        if edit.author is not None and columns.find(W.tblGridChange) is None:
            id_ = {W.id: word_state(edit).ids.annotation()}
            columns.append(xml.make(W.tblGridChange, id_, xml.make(W.tblGrid, None, *old)))


def _set_skipped(edit: Edit, row: Element, tag: str, count: int) -> None:
    with markup.changing(edit, row, tag) as properties:
        markup.put_count(properties, tag, count, 0)


def _state_skipped(edit: Edit, stated: Grid, row: Element, start: int, end: int) -> None:
    after = range(end, stated.area.right)
    for count, width, columns in ((W.gridBefore, W.wBefore, range(start)), (W.gridAfter, W.wAfter, after)):
        if columns or any(row.find(f"{W.trPr}/{tag}") is not None for tag in (count, width)):
            with markup.changing(edit, row, count, width) as properties:
                markup.put_count(properties, count, len(columns), 0)
                order.drop(properties, width)
                if columns:
                    order.insert(properties, markup.width(width, stated.width_emu(columns)))


def _state_cell(
    edit: Edit, table: BaseTable, stated: Grid, cell: Element, area: Area, *, exact: bool
) -> None:
    old, width = cell.find(f"{W.tcPr}/{W.tcW}"), stated.width_emu(area.columns)
    is_share = not exact and old is not None and old.get(W.type) == "pct"
    if is_share or ((exact or grid.length_emu(old)) and grid.length_emu(old) != width):
        with markup.changing(edit, cell, W.tcW) as properties:
            share = markup.share(W.tcW, width / sum(stated.widths_emu))
            order.put(properties, share if is_share else markup.width(W.tcW, width))
    for inner in grid.through_wrappers(cell, W.tbl):
        nested = table.holding(table.model, Node("table", table.node.part, inner))
        assert nested is not None
        room = max(width - markup.CELL_MARGINS_EMU, width // 2)
        is_fixed = xml.attribute(inner, f"{W.tblPr}/{W.tblW}", W.type) != "pct"
        if is_fixed and sum(nested.grid.widths_emu) > width and width < grid.length_emu(old):
            resize(edit, nested, shared_out(room, nested.grid.widths_emu))
