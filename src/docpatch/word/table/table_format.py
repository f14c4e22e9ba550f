"""Formats a Word table and its cells, as tracked changes when the patch is tracked."""

from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import emu
from docpatch.tables.format_fields import Border, Side
from docpatch.tables.grid import Cell, shared_out
from docpatch.tables.table import BaseTable
from docpatch.text.format_settings import Settings
from docpatch.word.formatting import decorations
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import text_area
from docpatch.word.paragraphs import reader
from docpatch.word.table import style_options, table_rows
from docpatch.word.table import table_properties as markup

_CELL_TAGS = {
    "fill": W.shd,
    "margins": W.tcMar,
    "vertical_alignment": W.vAlign,
    "text_direction": W.textDirection,
}
_TABLE_TAGS = {"style": W.tblStyle, "alignment": W.jc, "alt_text": W.tblDescription}
_DIRECTIONS = {"horizontal": ("lrTb", "tb"), "up": ("btLr", "lr"), "down": ("tbRl", "rl")}
"""As Transitional and Strict files spell them."""
_WIDEST_SPACING_EMU = 914400


def format_cell(
    edit: Edit, table: BaseTable, cell: Cell, settings: Settings, borders: dict[Side, Border | None]
) -> None:
    paths = [_CELL_TAGS[name] for name in settings]
    for side in borders:
        paths += [
            f"{W.tcBorders}/{tag}" for tag in order.rivals(W.tcBorders, W(markup.side_name(edit, side)))
        ]
    # Word draws each stored cell of a merge by its own properties.
    for element in cell.stored:
        with markup.changing(edit, element, *paths) as properties:
            for name, wanted in settings.items():
                _set(edit, word_model(edit), properties, name, wanted)
            for side, border in borders.items():
                _set_border(edit, word_model(edit), properties, side, border)
    found = {name: cell.element.find(f"{W.tcPr}/{_CELL_TAGS[name]}") is not None for name in settings}
    edit.confirm(
        found == {name: v is not None for name, v in settings.items()}, "the cell has its new formatting"
    )


def format_table(edit: Edit, table: BaseTable, settings: Settings) -> None:
    element = table.element
    stated = {_TABLE_TAGS[n]: _stated(edit, table, n, v) for n, v in settings.items() if n in _TABLE_TAGS}
    options = {name: wanted for name, wanted in settings.items() if name in style_options.OPTIONS}
    with markup.changing(edit, element, *stated, *([W.tblLook] if options else [])) as properties:
        for tag, wanted in stated.items():
            order.put(properties, xml.make(tag, {W.val: wanted})) if wanted else order.drop(properties, tag)
        if options:
            order.put(properties, style_options.made(edit, style_options.read(element) | options))
    for row in table.grid.rows if "alignment" in settings else ():
        if row.find(f"{W.trPr}/{W.jc}") is not None:  # It would win over the table's.
            with markup.changing(edit, row, W.jc) as properties:
                order.drop(properties, W.jc)
    _lay_out(edit, table, settings)
    if "header_row" in options:
        _repeat_header(edit, table, options["header_row"])
    is_stated = all(reader.value(element, W.tblPr, tag) == (v or None) for tag, v in stated.items())
    edit.confirm(
        is_stated and options.items() <= style_options.read(element).items(),
        "the table has its new formatting",
    )


def _lay_out(edit: Edit, table: BaseTable, settings: Settings) -> None:
    if (spacing := settings.get("cell_spacing")) is not None:
        if not 0 <= emu(spacing) <= _WIDEST_SPACING_EMU:
            raise DocpatchError("INVALID_REQUEST", '"cell_spacing" is 0 to 1 inch.')
        with markup.changing(edit, table.element, W.tblCellSpacing) as properties:
            order.put(properties, markup.width(W.tblCellSpacing, emu(spacing) // 2))  # Each cell has half.
    for row in table.grid.rows if "keep_rows_together" in settings else ():
        with markup.changing(edit, row, W.cantSplit) as properties:
            order.drop(properties, W.cantSplit)
            if settings["keep_rows_together"]:
                order.insert(properties, xml.make(W.cantSplit))
    if (fit := settings.get("autofit")) is None:
        return
    widths = table.grid.widths_emu
    if fit == "window":
        widths = shared_out(text_area.size_emu(word_model(edit), table.element)[0], widths)
    table.set_widths(edit, widths)
    if fit != "fixed":
        with markup.changing(edit, table.element, W.tblW, W.tblLayout, W.tblInd) as properties:
            order.drop(properties, W.tblLayout, *([W.tblInd] if fit == "window" else []))
            order.put(properties, markup.share(W.tblW, 1) if fit == "window" else _automatic(W.tblW))
    for cell in table.grid.stored_in(table.grid.area) if fit == "contents" else ():
        with markup.changing(edit, cell, W.tcW) as properties:
            order.put(properties, _automatic(W.tcW))


def _automatic(tag: str) -> Element:
    return xml.make(tag, {W.w: "0", W.type: "auto"})


def _repeat_header(edit: Edit, table: BaseTable, on: bool) -> None:
    first = table.grid.across(0) if table.grid.rows else []
    depth = max((cell.area.bottom for cell in first), default=0)
    for row in table.grid.rows[: depth if depth < len(table.grid.rows) else 1] if on else table.grid.rows:
        if table_rows.repeats(row) != on:
            with markup.changing(edit, row, W.tblHeader) as properties:
                order.put(properties, xml.make(W.tblHeader)) if on else order.drop(properties, W.tblHeader)


def _stated(edit: Edit, table: BaseTable, name: str, wanted: str | None) -> str | None:
    if wanted is None or name == "alt_text":
        return wanted
    if name == "style":
        return word_model(edit).style_id(edit, wanted, "table")
    is_mirrored = reader.is_on(table.element.find(f"{W.tblPr}/{W.bidiVisual}"))
    return markup.side_name(
        edit, {"left": "right", "right": "left"}.get(wanted, wanted) if is_mirrored else wanted
    )


def _set(edit: Edit, model: WordModel, properties: Element, name: str, wanted: Any) -> None:
    tag = _CELL_TAGS[name]
    if wanted is None:
        order.drop(properties, tag)
    elif name == "fill":
        order.put(properties, decorations.shading(model, wanted))
    elif name == "margins":
        for side, length_emu in wanted.items():
            order.put(
                order.ensure(properties, tag), markup.width(W(markup.side_name(edit, side)), length_emu)
            )
    elif name == "text_direction":
        order.put(properties, xml.make(tag, {W.val: _DIRECTIONS[wanted][edit.package.is_strict]}))
    else:
        order.put(properties, xml.make(tag, {W.val: wanted.replace("middle", "center")}))


def _set_border(edit: Edit, model: WordModel, properties: Element, side: Side, border: Border | None) -> None:
    sides, tag = order.ensure(properties, W.tcBorders), W(markup.side_name(edit, side))
    order.drop(sides, *order.rivals(W.tcBorders, tag))
    if border is not None:
        order.insert(sides, decorations.line(model, tag, border))
    if not len(sides):
        properties.remove(sides)
