"""A Word table, as the shared table operations see it."""

from collections.abc import Iterator, Sequence
from typing import Self

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.format_fields import Border, Side
from docpatch.tables.grid import Area, Cell, Grid
from docpatch.tables.table import BaseTable
from docpatch.text.content import Content
from docpatch.text.format_settings import Settings
from docpatch.text.paragraph import joined
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, reader
from docpatch.word.table import grid, table_columns, table_format, table_merges, table_rows
from docpatch.word.table import table_properties as markup


class Table(BaseTable):
    model: WordModel

    def __init__(self, model: WordModel, node: Node) -> None:
        self.model, self.node, self.element = model, node, node.element

    @classmethod
    def holding(cls, model: WordModel, node: Node) -> Self | None:
        if node.kind in ("row", "cell"):
            node = Node("table", node.part, grid.table_of(node.element))
        return cls(model, node) if node.kind == "table" else None

    @classmethod
    def within(cls, model: WordModel, scope: Node | None) -> Iterator[Self]:
        if scope is None:
            found = (Node("table", story.part, t) for story in model.stories() for t in story.tables)
        else:
            is_flow = scope.kind in ("paragraph", "bookmark")
            holders = [span.paragraph.element for span in model.spans(scope)] if is_flow else []
            tables = [t for holder in holders for t in holder.iterancestors(W.tbl)]
            found = (
                Node("table", scope.part, t)
                for t in dict.fromkeys(tables or reader.own(scope.element, W.tbl))
            )
        return (cls(model, node) for node in found)

    @property
    def grid(self) -> Grid:
        return self.model.table_state.grid(self.element, lambda own: grid.Grid(own, self.model.rows(own)))

    def own_text(self, cell: Cell) -> str:
        return joined(markup.own_spans(self.model, self.cell_node(cell)))

    def write(self, edit: Edit, cell: Node, contents: Sequence[Content]) -> None:
        if (
            xml.parent_of(cell.element).tag == W.tr
            and next(cell.element.iter(W.tbl, *grid.WRAPPERS), None) is None
        ):
            super().write(edit, cell, contents)
        else:
            from docpatch.word.table import cell_text

            cell_text.write(edit, self.model, cell, contents)

    def style_name(self) -> str:
        return self.model.styles.name(reader.value(self.element, W.tblPr, W.tblStyle))

    def is_deleted(self, row: int) -> bool:
        return self.grid.rows[row].find(f"{W.trPr}/{W.del_}") is not None

    def is_header(self, row: int) -> bool:
        """Many headers are not marked as such; they are just bold or shaded where the next rows are not."""
        if table_rows.repeats(self.grid.rows[row]):
            return True
        if row or len(self.grid.rows) < 3 or len(self.grid.across(0)) != len(self.grid.across(1)):
            return False
        return bool(self._emphasis(0) - self._emphasis(1) - self._emphasis(2))

    def _emphasis(self, row: int) -> set[str]:
        """The fill that all of a row's cells have, and "bold" if all of its text is."""
        cells = [cell.element for cell in self.grid.across(row)]
        fills = {xml.attribute(cell, f"{W.tcPr}/{W.shd}", W.fill) or "auto" for cell in cells}
        runs = [run for cell in cells for run in cell.iter(W.r) if (run.findtext(W.t) or "").strip()]
        is_bold = bool(runs) and all(reader.is_on(run.find(f"{W.rPr}/{W.b}")) for run in runs)
        return (fills - {"auto", "FFFFFF"} if len(fills) == 1 else set()) | ({"bold"} if is_bold else set())

    def heights_emu(self) -> list[int]:
        return [grid.length_emu(row.find(f"{W.trPr}/{W.trHeight}"), W.val) for row in self.grid.rows]

    def delete(self, edit: Edit) -> None:
        edit.deleting(self.node)
        block_deletion.delete_blocks(edit, self.model, [self.element])
        is_gone = self.element.getparent() is None or all(map(self.is_deleted, self.grid.area.rows))
        edit.confirm(is_gone, "the table is deleted")

    def insert_rows(self, edit: Edit, at: int, count: int, like: int, *, joined: bool = False) -> None:
        table_rows.insert(edit, self, at, count, like, joined=joined)

    def delete_rows(self, edit: Edit, rows: range) -> None:
        table_rows.delete(edit, self, rows)

    def insert_column(self, edit: Edit, at: int, widths_emu: list[int], *, joined: bool = False) -> None:
        table_merges.use_spans(edit, self)
        table_columns.insert(edit, self, at, joined=joined)
        table_columns.state_widths(edit, self, widths_emu)

    def delete_columns(self, edit: Edit, columns: range, widths_emu: list[int]) -> None:
        table_merges.use_spans(edit, self)
        table_columns.delete(edit, self, columns)
        table_columns.state_widths(edit, self, widths_emu)

    def merge(self, edit: Edit, area: Area) -> None:
        table_merges.use_spans(edit, self)
        table_merges.merge(edit, self, area)
        table_columns.state_cells(edit, self, area)

    def split(self, edit: Edit, cell: Cell, areas: list[Area]) -> None:
        table_merges.use_spans(edit, self)
        table_merges.split(edit, self, self.grid.meeting(cell.area)[0], areas)
        table_columns.state_cells(edit, self, cell.area)

    def set_widths(self, edit: Edit, widths_emu: list[int]) -> None:
        table_columns.resize(edit, self, widths_emu)

    def set_heights(self, edit: Edit, heights_emu: dict[int, int]) -> None:
        for row, height_emu in heights_emu.items():
            markup.require_possible(height_emu)
            with markup.changing(edit, self.grid.rows[row], f"{W.trHeight}/@{W.val}") as properties:
                order.ensure(properties, W.trHeight).set(W.val, markup.in_twips(height_emu))

    def format_cell(
        self, edit: Edit, cell: Cell, settings: Settings, borders: dict[Side, Border | None]
    ) -> None:
        table_format.format_cell(edit, self, cell, settings, borders)

    def format(self, edit: Edit, settings: Settings) -> None:
        table_format.format_table(edit, self, settings)
