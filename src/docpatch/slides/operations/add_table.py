"""A new table on a slide."""

from typing import ClassVar

from docpatch.drawing.placement import Placement
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import FontPoints, Length
from docpatch.slides.design import readability
from docpatch.slides.model import slides_model
from docpatch.slides.objects import insertion, transforms
from docpatch.slides.table import builtin_table_styles, table_frames, table_grid
from docpatch.slides.table.tables import Table
from docpatch.tables.content import NewTable
from docpatch.tables.grid import shared_out

_URI = "http://schemas.openxmlformats.org/drawingml/2006/table"
_AIR_EMU = 91440
"""What a row gets beyond the height of its text, where there is room."""
_SMALLER_POINTS = (16, 14, 12)


class AddTable(NewTable, tag="add_table", kw_only=True):
    """Add a table to a slide, or into an empty placeholder.

    By default it takes the free room, with columns that suit their content, figures aligned right, and text
    as small as 12 points if it must be to fit.
    """

    example: ClassVar = {"target": "s3#9f2c", "rows": [["Item", "Price"], ["Support", "$400"]]}

    x: Length | None = None
    y: Length | None = None
    height: Length | None = None
    size: FontPoints | None = None
    name: str | None = None

    def run(self, edit: Edit) -> Node:
        contents, stated = self.contents(), self.stated_width_emu()
        wanted = Placement(x=self.x, y=self.y, width=f"{stated}emu" if stated else None, height=self.height)
        spot = insertion.spot(edit, wanted, role="table")
        element = self._made(edit, self.widths_emu(contents, spot.box.width))
        node = insertion.add(edit, spot, insertion.graphic_frame(_URI, element), "Table", self.name)
        table, cells = Table(slides_model(edit), node, element), [cell for row in contents for cell in row]
        for cell, paragraphs in zip(table.grid.cells, cells, strict=True):
            table.fill(edit, cell, paragraphs)
        with edit.steps.deep_properties(element, "@sz"):
            heights = self._fitted(edit, table, spot.box.height)
        table.set_heights(edit, dict(enumerate(heights)))
        transforms.write(edit, node.element, spot.box._replace(height=sum(heights)))
        readability.recolor(edit, node.part, [node.element], spare_stated=True)
        return node

    def _made(self, edit: Edit, widths_emu: list[int]) -> Element:
        style = xml.make(A.tableStyleId, text=builtin_table_styles.ensure(edit, self.style))
        options = {"firstRow": "1", "bandRow": "1"} if self.header_row else {"bandRow": "1"}
        columns = [xml.make(A.gridCol, {"w": str(width)}) for width in widths_emu]
        rows = [xml.make(A.tr, {"h": "0"}, *(table_grid.blank_cell() for _ in columns)) for _ in self.rows]
        table = xml.make(
            A.tbl, None, xml.make(A.tblPr, options, style), xml.make(A.tblGrid, None, *columns), *rows
        )
        table_grid.identify(edit, table, columns, "colId")
        table_grid.identify(edit, table, rows, "rowId")
        for properties in table.iter(A.tcPr):
            properties.set("anchor", "ctr")
        return table

    def _fitted(self, edit: Edit, table: Table, room_emu: int) -> list[int]:
        """Choose the size of text that states none, and give the rows' heights."""
        runs = (order.ensure(run, A.rPr) for run in list(table.element.iter(A.r, A.br)))
        ends = (order.ensure(paragraph, A.endParaRPr) for paragraph in list(table.element.iter(A.p)))
        unsized = [own for own in (*runs, *ends) if own.get("sz") is None]
        for points in (self.size,) if self.size else (None, *_SMALLER_POINTS):
            for properties in unsized if points else ():
                properties.set("sz", str(round((points or 0) * 100)))
            needed = table_frames.needed_heights_emu(edit, table)
            if sum(needed) <= room_emu:
                break
        spare = max(room_emu - sum(needed), 0)
        if self.height is None:
            spare = min(spare, len(needed) * _AIR_EMU)
        return [
            least + more for least, more in zip(needed, shared_out(spare, [1] * len(needed)), strict=True)
        ]
