"""Tables that run off the paper."""

from collections.abc import Iterator

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_TWIP, measure_emu, pixels
from docpatch.qa.finding import Finding
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reading

# A table's edge lies a cell margin outside its text, so this much may be lost with no letter cut off.
_TOLERANCE_EMU = 8 * EMU_PER_PIXEL
_USUAL_PAGE_TWIPS, _USUAL_MARGIN_TWIPS = 12240, 1440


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
    page = _length_emu(section, W.pgSz, W.w, _USUAL_PAGE_TWIPS)
    left, right = (_length_emu(section, W.pgMar, side, _USUAL_MARGIN_TWIPS) for side in (W.left, W.right))
    between_margins = page - left - right
    properties = table.find(W.tblPr)
    width, indent = _width_emu(table, between_margins), _length_emu(properties, W.tblInd, W.w)
    if reading.is_on(table.find(f"{W.tblPr}/{W.bidiVisual}")):
        left, right = right, left
    alignment = reading.value(properties, W.jc)
    if (
        table.find(f"{W.tblPr}/{W.tblpPr}") is not None
    ):  # It floats, and Word keeps it on the paper if it can.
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
    columns = sum(_length_emu(column, ".", W.w) for column in table.iterfind(f"{W.tblGrid}/{W.gridCol}"))
    preferred = _length_emu(table, stated, W.w) if xml.attribute(table, stated, W.type) == "dxa" else 0
    is_fixed = xml.attribute(table, f"{W.tblPr}/{W.tblLayout}", W.type) == "fixed"
    return max(preferred, columns) if is_fixed else preferred or columns


def _length_emu(parent: Element | None, path: str, name: str, usual_twips: int = 0) -> float:
    length = measure_emu(xml.attribute(parent, path, name), EMU_PER_TWIP)
    return usual_twips * EMU_PER_TWIP if length is None else length
