"""Adds and deletes the rows of a Word table, keeping vertical merges whole."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W15, W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.grid import Cell
from docpatch.tables.table import BaseTable
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import block_deletion, block_moves, reader
from docpatch.word.revisions import tracked_blocks, tracking
from docpatch.word.table import grid, table_merges
from docpatch.word.table import table_properties as markup

_FORMATTING_OF_MERGE = (W.shd, W.noWrap, W.tcMar, W.textDirection, W.vAlign)


def insert(edit: Edit, table: BaseTable, at: int, count: int, like: int, *, joined: bool) -> None:
    rows, growing = table.grid.rows, table.grid.growing(at, like, joined=joined)
    after = at > 0
    beside = markup.outermost(rows[at - after], before=not after, after=after)
    is_item = beside.find(f"{W.sdtPr}/{W15.repeatingSectionItem}") is not None
    if is_item and (section := xml.ancestor(beside, W.sdt)) is not None and _is_bound(edit, section):
        _add_bound_items(edit, table, beside, count, is_merged=bool(growing))
        return
    model = _row_like(edit, table, like, growing)
    for cell in growing:
        if len(cell.area.rows) == 1:
            markup.set_merge(edit, cell.element, 0, 2)
    # Word repeats only an unbroken run of header rows from the top.
    if not joined and not (at < len(rows) and repeats(rows[at])):
        order.drop(model.find(W.trPr), W.tblHeader)
    new = [xml.clone(model) for _ in range(count)]
    if is_item:
        new = [_as_item(edit, row) for row in new]
    markup.place(edit, new, beside, after=after)


def repeats(row: Element) -> bool:
    return reader.is_on(row.find(f"{W.trPr}/{W.tblHeader}"))


def delete(edit: Edit, table: BaseTable, rows: range) -> None:
    going = [table.grid.rows[row] for row in rows if edit.author is None or not table.is_deleted(row)]
    for cell in table.grid.meeting(table.grid.area_of_rows(rows)):
        staying = [row for row in cell.area.rows if row not in rows and not table.is_deleted(row)]
        if staying and cell.area.top in rows:
            # Content in a row that someone has proposed would go when that row is rejected.
            first = next((row for row in staying if not _is_proposed(edit, table.grid.rows[row])), staying[0])
            # Rows whose deletion is only tracked are still part of the merge.
            left = [row for row in cell.area.rows if edit.author is not None or row not in rows]
            if passed := [row for row in left if staying[0] <= row < first]:
                markup.set_merge(edit, table.grid.stored_at(passed[0], cell), 0, len(passed))
                edit.warn("A merged cell's content moved past rows whose insertion is still tracked.")
            _pass_on(edit, table, cell, table.grid.stored_at(first, cell), sum(row >= first for row in left))
        elif staying and edit.author is None and all(row in rows for row in cell.area.rows[1:]):
            markup.set_merge(edit, cell.element, 0, 1)
    if edit.author is None:
        going = markup.with_controls(going)
        _unbind_sections(edit, going)
    block_deletion.delete(edit, word_model(edit), going)


def _is_proposed(edit: Edit, row: Element) -> bool:
    """Whether another author's insertion of the row is pending."""
    mark = row.find(f"{W.trPr}/{W.ins}")
    return mark is not None and not tracking.is_own_insertion(edit, mark)


def _unbind_sections(edit: Edit, going: list[Element]) -> None:
    """A repeating section goes with its last item, and the items' data must not stay behind."""
    for section in (own for own in going if own.find(f"{W.sdtPr}/{W15.repeatingSection}") is not None):
        from docpatch.word.forms import controls, repeating_sections

        with edit.steps.supporting():
            repeating_sections.unbind(
                edit, section, repeating_sections.numbers(section, controls.items(section))
            )


def _row_like(edit: Edit, table: BaseTable, like: int, growing: list[Cell]) -> Element:
    row, source, cells = xml.make(W.tr), table.grid.rows[like], table.grid.across(like)
    for exceptions in source.findall(W.tblPrEx):
        row.append(copy := xml.clone(exceptions))
        order.drop(copy, W.tblPrExChange)
    own = source.find(W.trPr)
    row.append(properties := xml.make(W.trPr) if own is None else tracking.recordable(own))
    order.drop(properties, W.cnfStyle, W.hidden)
    end = cells[-1].area.right if cells else 0
    if columns := len(table.grid.stated_widths_emu):
        markup.put_count(properties, W.gridAfter, max(columns - end, 0), 0)
    for cell in cells:
        row.append(new := markup.cell_like(edit, table.node.part, cell.element))
        markup.put_count(order.ensure(new, W.tcPr), W.gridSpan, len(cell.area.columns), 1)
        if cell in growing:
            markup.put_merge(order.ensure(new, W.tcPr), 1, 2)
            new.replace(new[-1], xml.make(W.p))  # A hidden list item would still be counted.
    if not len(properties):
        row.remove(properties)
    return row


def _as_item(edit: Edit, row: Element) -> Element:
    """A repeating section holds nothing but items."""
    id_ = xml.make(W.id, {W.val: word_state(edit).ids.control()})
    properties = xml.make(W.sdtPr, None, id_, xml.make(W15.repeatingSectionItem))
    return xml.make(W.sdt, None, properties, xml.make(W.sdtContent, None, row))


def _is_bound(edit: Edit, section: Element) -> bool:
    from docpatch.word.forms import repeating_sections

    return repeating_sections.store_of_item(edit, section, 1) is not None


def _add_bound_items(edit: Edit, table: BaseTable, item: Element, count: int, *, is_merged: bool) -> None:
    """Word rebuilds a bound section from its XML, so a row without an element there would be lost."""
    from docpatch.word.operations.content_controls import AddRepeatingItem

    if is_merged or len(grid.rows(item)) != 1:
        message = "Those rows are items of a repeating section that is bound to XML. Use add_repeating_item."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    reported = len(edit.changes)
    with edit.aimed_at(Node("control", table.node.part, item)):
        for _ in range(count):
            AddRepeatingItem().run(edit)
    del edit.changes[reported:]


def _pass_on(edit: Edit, table: BaseTable, cell: Cell, heir: Element, count: int) -> None:
    """The top of a merge goes, so the next of its cells takes its place, formatting and its content."""
    with markup.changing(edit, heir, W.vMerge, *_FORMATTING_OF_MERGE) as properties:
        markup.put_merge(properties, 0, count)
        for own in (
            found for tag in _FORMATTING_OF_MERGE for found in cell.element.iterfind(f"{W.tcPr}/{tag}")
        ):
            order.put(properties, xml.clone(own))
    if edit.author is None:
        table_merges.absorb(edit, heir, cell.element)
    elif not table_merges.is_blank(cell.element):
        # The deletion is the real change. A bound control must not take the copying for an edit of its text.
        with edit.steps.supporting():
            kept = [] if table_merges.is_blank(heir) else table_merges.blocks(heir)
            _move_down(edit, table, cell, heir)
            _copy_control(edit, cell, heir, kept)


def _move_down(edit: Edit, table: BaseTable, cell: Cell, heir: Element) -> None:
    """Under tracking the content stays, deleted, and the heir gets a copy of it as an insertion."""
    model, part = word_model(edit), table.node.part
    was_blank, old = table_merges.is_blank(heir), reader.paragraphs_in(heir)
    content = range_of([Node("paragraph", part, p) for p in reader.paragraphs_in(cell.element)])
    warnings = list(edit.warnings)
    moved = block_moves.move(edit, model, content, Node("paragraph", part, old[-1]), after=not was_blank)
    # The empty paragraph that a move leaves in a cell goes with the row.
    edit.warnings[:] = [w for w in edit.warnings if w in warnings or not w.startswith("An empty paragraph")]
    if was_blank:
        block_deletion.delete_blocks(edit, model, old[:-1])
        if (last := moved.each[-1].element).getparent() is heir:
            model.paragraph(part, last).join(edit, model.paragraph(part, old[-1]))


def _copy_control(edit: Edit, cell: Cell, heir: Element, kept: list[Element]) -> None:
    """A control around the cell goes with its row, so one like it is put around the content's copy."""
    control = markup.outermost(cell.element)
    if control.tag != W.sdt:
        return
    copy = word_state(edit).ids.renew(xml.make(W.sdt, None, *map(xml.clone, control.findall(W.sdtPr))))
    copy.append(content := xml.make(W.sdtContent))
    moved = [block for block in table_merges.blocks(heir) if block not in kept]
    edit.steps.insert(copy, into=heir)
    edit.steps.move(moved, into=content)
    tracked_blocks.mark_control(edit, copy, W.ins)
