"""Merges and splits the cells of a Word table."""

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.tables.grid import Area, Cell
from docpatch.tables.table import BaseTable
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid
from docpatch.word.table import table_properties as markup


def merge(edit: Edit, table: BaseTable, area: Area) -> None:
    rows, (origin, *others) = table.grid.rows, table.grid.meeting(area)
    for cell in others:
        absorb(edit, origin.element, cell.element)
    for place, row in enumerate(area.rows):
        first, *rest = (c.element for c in grid.cells(rows[row]) if c.column in area.columns)
        _join(edit, first, rest, len(area.columns))
        markup.set_merge(edit, first, place, len(area.rows))


def split(edit: Edit, table: BaseTable, cell: Cell, areas: list[Area]) -> None:
    before = table.grid
    for row in cell.area.rows:
        previous = before.stored_at(row, cell)
        for area in (area for area in areas if row in area.rows):
            if area.left > cell.area.left:
                new = markup.cell_like(edit, table.node.part, cell.element)
                markup.place_cell(edit, new, previous, after=True)
                previous = new
            markup.set_span(edit, previous, len(area.columns))
            markup.set_merge(edit, previous, row - area.top, len(area.rows))


def use_spans(edit: Edit, table: BaseTable) -> None:
    """Restate the `w:hMerge` of old files as spans, as Word does on opening them."""
    if table.element.find(f".//{W.hMerge}") is None:
        return
    before = table.grid
    for number, row in enumerate(before.rows):
        for cell in before.across(number):
            first, *rest = (c.element for c in grid.cells(row) if c.column in cell.area.columns)
            if rest:
                _join(edit, first, rest, len(cell.area.columns))
                with markup.changing(edit, first, W.hMerge) as properties:
                    order.drop(properties, W.hMerge)


def absorb(edit: Edit, into: Element, cell: Element) -> None:
    """Move a cell's content, with any control around the cell, to the end of another. It is left empty."""
    control = markup.outermost(cell)
    if control is cell and is_blank(cell):
        return
    steps, moving, replaced = edit.steps, blocks(cell), blocks(into) if is_blank(into) else []
    if control is not cell:
        with (
            steps.supporting()
        ):  # The control keeps its content, so neither its lock nor its binding applies.
            steps.move(moving, into=xml.parent_of(cell))
            steps.move(cell, before=control)
        moving = [control]
    steps.move(moving, into=into)
    steps.remove(*replaced)
    steps.insert(xml.make(W.p), into=cell)


def is_blank(cell: Element) -> bool:
    """Whether it holds only empty paragraphs, without so much as a bookmark."""

    def is_nothing(child: Element) -> bool:
        return reader.is_empty_run(child) if child.tag == W.r else child.tag in (W.pPr, W.proofErr)

    return all(block.tag == W.p and all(map(is_nothing, xml.children(block))) for block in blocks(cell))


def blocks(cell: Element) -> list[Element]:
    return [child for child in xml.children(cell) if child.tag != W.tcPr]


def _join(edit: Edit, first: Element, rest: list[Element], span: int) -> None:
    """One stored cell takes the place of its right neighbours, and the far border of the last."""
    for cell in rest:
        absorb(edit, first, cell)
    far = [
        side
        for cell in rest[-1:]
        for tag in (W.right, W.end)
        for side in cell.iterfind(f"{W.tcPr}/{W.tcBorders}/{tag}")
    ]
    with markup.changing(edit, first, W.gridSpan, "w:tcBorders/w:right", "w:tcBorders/w:end") as properties:
        markup.put_count(properties, W.gridSpan, span, 1)
        if rest:
            order.drop(properties.find(W.tcBorders), W.right, W.end)
        for side in far:
            order.put(order.ensure(properties, W.tcBorders), xml.clone(side))
    edit.steps.remove(*markup.with_controls(rest))
