"""How much room there is for something that stands at a place in a Word document."""

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import WP, W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.word.model import WordModel
from docpatch.word.pages import page_setup, sections
from docpatch.word.table import grid

_CELL_MARGINS_EMU = 216 * EMU_PER_TWIP
_BOX_INSETS_EMU = 182880
_LEAST_EMU = 228600


def size_emu(model: WordModel, element: Element) -> tuple[int, int]:
    """The width of the column, cell or text box, and the height between the page's margins."""
    section = sections.governing(model, element)
    width, height = (twips * EMU_PER_TWIP for twips in page_setup.text_twips(section))
    holder = xml.ancestor(element, W.tc, W.txbxContent, W.body)
    if holder is not None and holder.tag == W.body:
        columns = max(1, int(values.number(xml.attribute(section, W.cols, W.num))))
        width = (width - (columns - 1) * _emu(section, W.cols, W.space, 720)) // columns
    elif holder is not None and holder.tag == W.tc:
        width = (_cell_width_emu(holder) or width) - _CELL_MARGINS_EMU
    elif holder is not None:
        frame = xml.ancestor(holder, WP.inline, WP.anchor)
        width = values.emu(xml.attribute(frame, WP.extent, "cx"), width) - _BOX_INSETS_EMU
    return max(width, _LEAST_EMU), max(height, _LEAST_EMU)


def _cell_width_emu(cell: Element) -> int:
    placed = grid.placed(cell)
    columns = grid.table_of(cell).findall(f"{W.tblGrid}/{W.gridCol}")
    return sum(_emu(column, ".", W.w) for column in columns[placed.column :][: placed.span])


def _emu(parent: Element | None, path: str, name: str, usual_twips: int = 0) -> int:
    return page_setup.twips(parent, path, name, usual_twips) * EMU_PER_TWIP
