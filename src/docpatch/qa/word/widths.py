"""Tables that run off the paper."""

from collections.abc import Iterator

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_TWIP, pixels
from docpatch.qa.finding import Finding
from docpatch.word.model import WordModel
from docpatch.word.pages import page_setup
from docpatch.word.paragraphs import reader

# A table's edge lies a cell margin outside its text, so this much may be lost with no letter cut off.
_TOLERANCE_EMU = 8 * EMU_PER_PIXEL


def too_wide(model: WordModel) -> Iterator[Finding]:
    waiting: list[Element] = []
    for element in model.body.find(W.tbl, W.sectPr):
        if element.tag == W.tbl:
            waiting += [element] if xml.ancestor(element, W.tc) is None else []
        elif xml.parent_of(element).tag != W.sectPrChange:
            yield from (finding for table in waiting for finding in _check(model, table, element))
            waiting = []
    yield from (finding for table in waiting for finding in _check(model, table, None))


def _check(model: WordModel, table: Element, section: Element | None) -> Iterator[Finding]:
    page = page_setup.size_twips(section)[0] * EMU_PER_TWIP
    left, right = (page_setup.margin_twips(section, side) * EMU_PER_TWIP for side in ("left", "right"))
    between_margins = page - left - right
    properties = table.find(W.tblPr)
    width, indent = _width_emu(table, between_margins), _length_emu(properties, W.tblInd)
    if reader.is_on(table.find(f"{W.tblPr}/{W.bidiVisual}")):
        left, right = right, left
    alignment = reader.value(properties, W.jc)
    # Word keeps a floating table on the paper if it can.
    if table.find(f"{W.tblPr}/{W.tblpPr}") is not None:
        past, indent = width - page, 0
    elif alignment == "center":
        past, indent = (width - between_margins) / 2 - min(left, right), 0
    elif alignment in ("right", "end"):
        past, indent = width + right - page, 0
    else:
        past = left + indent + width - page
    if past > _TOLERANCE_EMU and between_margins > 0:
        room = between_margins - max(0, indent)
        message = (
            f"The table runs {round(pixels(past))} px off the page: it is {round(pixels(width))} px wide, "
            f"with {round(pixels(between_margins))} px between the margins."
        )
        fix = {"op": "resize_table", "target": table, "width": int(pixels(room))}
        yield Finding(
            "table_too_wide", model.package.main, table, message, None, past, fix if room > 0 else None
        )


def _width_emu(table: Element, between_margins_emu: float) -> float:
    stated = f"{W.tblPr}/{W.tblW}"
    amount = xml.attribute(table, stated, W.w) or ""
    if xml.attribute(table, stated, W.type) == "pct":
        share = values.fraction(amount) if amount.endswith("%") else values.number(amount) / 5000
        if share:
            return between_margins_emu * share
    columns = sum(_length_emu(column, ".") for column in table.iterfind(f"{W.tblGrid}/{W.gridCol}"))
    preferred = _length_emu(table, stated) if xml.attribute(table, stated, W.type) == "dxa" else 0
    is_fixed = xml.attribute(table, f"{W.tblPr}/{W.tblLayout}", W.type) == "fixed"
    return max(preferred, columns) if is_fixed else preferred or columns


def _length_emu(parent: Element | None, path: str) -> float:
    return page_setup.twips(parent, path, W.w) * EMU_PER_TWIP
