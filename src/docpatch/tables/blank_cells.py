"""The labels of a table's cells, and those cells that wait to be filled."""

from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.tables.table import BaseTable
from docpatch.text.blank_rows import LABEL, Blank
from docpatch.text.blanks import is_blank

_NARROWEST_EMU = 40 * EMU_PER_PIXEL  # Narrower cells only space others out.


def read(table: BaseTable) -> tuple[dict[Element, str], list[Blank]]:
    """A cell's label is the nearest words to its left, or else its column's heading. An empty cell has both."""
    labels, empty = {}, []
    headings: dict[int, str] = {}
    row, left = -1, ""
    for cell in table.grid.cells:
        area, text = cell.area, table.own_text(cell).strip()
        if area.top != row:
            row, left = area.top, ""
        above = headings.get(area.left, "")
        labels[cell.element] = left or above
        if text and not is_blank(text):
            left = excerpt(text.partition("\n")[0], LABEL)
            if row == 0 and len(area.columns) == 1:
                headings[area.left] = left
        elif not text and (left or above) and not table.is_deleted(row):
            is_wide = not 0 < table.grid.width_emu(area.columns) < _NARROWEST_EMU
            if is_wide and next(cell.element.iter("{*}drawing", "{*}pict", "{*}tbl", "{*}sdt"), None) is None:
                empty.append(Blank(table.cell_node(cell), "cell", "", ", ".join(filter(None, [left, above]))))
    return labels, empty
