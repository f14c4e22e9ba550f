"""A new table in a Word document."""

from typing import ClassVar

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.tables.content import NewTable
from docpatch.tables.grid import shared_out
from docpatch.word.formatting import builtin_styles
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import text_area
from docpatch.word.paragraphs import node_text, reader
from docpatch.word.paragraphs.paragraph_marks import (
    blank_paragraph,
    ends_section,
    ends_section_with_text,
    last_of_joined,
    place_block,
    shown_neighbour,
)
from docpatch.word.stories import EMPTY_SECTION, neighbour
from docpatch.word.table import grid, style_options
from docpatch.word.table import table_properties as markup
from docpatch.word.table.tables import Table

_DEFAULT_STYLE = "Data Table"


class AddTable(NewTable, tag="add_table", kw_only=True):
    """Add a table after, or `before`, a paragraph, table or heading's section; without a target, at the end.

    A cell as target nests it. By default it spans the text, with columns that suit their content and
    figures aligned right.
    """

    needs_target = False
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "rows": [["Item", "Price"], ["Support", "$400"]]}

    before: bool = False

    def run(self, edit: Edit) -> Node:
        model, contents = word_model(edit), self.contents()
        anchor = edit.optional_target or model.body.node
        after = not self.before or anchor.detail == EMPTY_SECTION
        if anchor.kind == "range":
            anchor = anchor.members[-1 if after else 0]
        node_text.fill_if_bare(edit, anchor)
        is_body = anchor.kind == "body"
        beside = (
            node_text.body_edge(edit, model, after=after)
            if is_body
            else node_text.edge(model, anchor, after=after)[1]
        )
        stated = self.stated_width_emu()
        markup.require_possible(stated or 0)
        total = stated or text_area.size_emu(model, beside)[0]
        twips = shared_out(round(total / EMU_PER_TWIP), self.widths_emu(contents, total))
        widths_emu = [max(each, 1) * EMU_PER_TWIP for each in twips]
        element = self._without_rows(edit, model, widths_emu, is_sized=bool(stated))
        if after and not is_body:
            beside = node_text.in_turn(edit, anchor, last_of_joined(edit, beside), element)
        is_spare = anchor.kind != "paragraph" and _is_spare(edit, beside)
        _put(edit, element, beside, after=after and not is_spare, in_section=anchor.detail != EMPTY_SECTION)
        markup.place(edit, self._empty_rows(widths_emu), element[-1], after=True)
        table = Table(model, Node("table", anchor.part, element))
        cells = [cell for row in contents for cell in row]
        for cell, paragraphs in zip(table.grid.cells, cells, strict=True):
            table.fill(edit, cell, paragraphs)
        return edit.created(table.node)

    def _without_rows(
        self, edit: Edit, model: WordModel, widths_emu: list[int], *, is_sized: bool
    ) -> Element:
        is_default = self.style in (None, _DEFAULT_STYLE)
        style = _default_style(edit, model) if is_default else model.style_id(edit, self.style or "", "table")
        width = markup.width(W.tblW, sum(widths_emu)) if is_sized else markup.share(W.tblW, 1)
        options = style_options.made(edit, {"header_row": self.header_row, "banded_rows": True})
        properties = xml.make(W.tblPr, None, xml.make(W.tblStyle, {W.val: style}), width, options)
        if self.column_widths:
            order.insert(properties, xml.make(W.tblLayout, {W.type: "fixed"}))
        columns = (xml.make(W.gridCol, {W.w: markup.in_twips(each)}) for each in widths_emu)
        return xml.make(W.tbl, None, properties, xml.make(W.tblGrid, None, *columns))

    def _empty_rows(self, widths_emu: list[int]) -> list[Element]:
        sizes = (xml.make(W.tcPr, None, markup.width(W.tcW, each)) for each in widths_emu)
        row = xml.make(W.tr, None, *(xml.make(W.tc, None, size, xml.make(W.p)) for size in sizes))
        rows = [xml.clone(row) for _ in self.rows]
        if self.header_row:
            order.ensure(rows[0], W.trPr, W.tblHeader)
        return rows


def _is_spare(edit: Edit, block: Element) -> bool:
    """Whether it is the empty last paragraph of a cell or story, which may as well follow the table."""
    is_empty = block.tag == W.p and block.find(f".//{W.r}") is None and not ends_section(block)
    return is_empty and neighbour(edit.package, block, after=True) is None


def _put(edit: Edit, table: Element, beside: Element, *, after: bool, in_section: bool) -> None:
    """Tables that touch fuse into one, and a cell or story must end with a paragraph.

    A body that ended with imported content gets that paragraph from Word: one added here could not be rejected.
    """
    other = shown_neighbour(edit, beside, after=after)
    previous, following = (beside, other) if after else (other, beside)
    in_cell = xml.ancestor(beside, W.tc) is not None
    if after and in_section and ends_section_with_text(edit, beside):
        place_block(edit, spacer := blank_paragraph(), beside, after=True, in_section=True)
        beside, after = spacer, False
    elif _is_table(following, 0) if following is not None else beside.tag != W.altChunk or in_cell:
        place_block(edit, spacer := blank_paragraph(), beside, after=after)
        beside, after = spacer, False
    markup.place(edit, [table], beside, after=after)
    if previous is not None and _is_table(previous, -1):
        place_block(edit, blank_paragraph(), table, after=False)


def _is_table(block: Element, edge: int) -> bool:
    """Whether a block is a table, or a control that starts (0) or ends (-1) with one."""
    while block.tag in grid.WRAPPERS and (inner := list(block.iterchildren(W.p, W.tbl, *grid.WRAPPERS))):
        block = inner[edge]
    return block.tag == W.tbl


def _default_style(edit: Edit, model: WordModel) -> str:
    """The one that the document asks for, or else quiet rules, some air and a shaded header."""
    asked = reader.value(model.settings, W.defaultTableStyle)
    if id_ := (asked and model.styles.find(asked, "table")) or model.styles.find(_DEFAULT_STYLE, "table"):
        return id_
    sides = [markup.side_name(edit, side) for side in ("top", "left", "bottom", "right")]
    rules = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="BFBFBF"/>'
        for side in (*sides, "insideH", "insideV")
    )
    margins = "".join(
        f'<w:{side} w:w="{twips}" w:type="dxa"/>'
        for side, twips in zip(sides, (58, 108, 58, 108), strict=True)
    )
    bold = "<w:rPr><w:b/><w:bCs/></w:rPr>"
    edges = "".join(
        f'<w:tblStylePr w:type="{part}">{bold}</w:tblStylePr>' for part in ("lastRow", "firstCol", "lastCol")
    )
    style = xml.fragment(
        f'<w:style w:type="table" w:customStyle="1"><w:name w:val="{_DEFAULT_STYLE}"/><w:uiPriority w:val="40"/>'
        '<w:pPr><w:spacing w:before="0" w:after="0" w:line="240" w:lineRule="auto"/></w:pPr>'
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f'<w:tblStylePr w:type="firstRow">{bold}<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="F2F2F2"/>'
        f"</w:tcPr></w:tblStylePr>{edges}</w:style>"
    )
    with edit.steps.supporting():
        return builtin_styles.add(edit, model, style)
