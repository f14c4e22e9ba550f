"""The page setup of sections."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_TWIP, Color, Length, emu
from docpatch.text.format_settings import Rule
from docpatch.word.model import WordModel, word_model
from docpatch.word.pages import page_design, page_parts, page_setup
from docpatch.word.pages.page_design import Grid, LineNumbers, Notes, NumberFormat
from docpatch.word.pages.page_setup import PAPERS_TWIPS, STARTS, Start

_LARGEST_PAGE_TWIPS, _LEAST_TEXT_TWIPS = 31680, 720
_LEAST_PIXELS = 6
_CLEARED = {
    "grid": W.docGrid, "line_numbers": W.lnNumType, "page_borders": W.pgBorders,
    "footnotes": W.footnotePr, "endnotes": W.endnotePr,
}  # fmt: skip


class Margins(Fields, kw_only=True):
    top: Length | None = None
    right: Length | None = None
    bottom: Length | None = None
    left: Length | None = None
    header: Length | None = None
    footer: Length | None = None
    gutter: Length | None = None


class FormatSection(Operation, tag="format_section", kw_only=True):
    """Set a section's page size, margins, columns and page numbers; without a target, every section's.

    `mirror_margins`, `book_fold`, `hyphenation` and `page_color` hold for the whole document.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"target": "sec2#1c9e", "orientation": "landscape", "margins": {"left": "2cm"}}

    paper: Literal["A3", "A4", "A5", "Letter", "Legal"] | None = None
    width: Length | None = None
    height: Length | None = None
    orientation: Literal["portrait", "landscape"] | None = None
    margins: Margins | None = None
    columns: Annotated[int, Meta(ge=1, le=12)] | None = None
    column_gap: Length | None = None
    start: Start | None = None
    different_first_page: bool | None = None
    first_page_number: Annotated[int, Meta(ge=0, le=32767)] | None = None
    page_number_format: NumberFormat | Literal["numberInDash"] | None = None
    column_widths: Annotated[list[Length], Meta(min_length=2, max_length=12)] | None = None
    column_line: bool | None = None
    vertical_alignment: Literal["top", "center", "bottom", "justify"] | None = None
    grid: Grid | None = None
    line_numbers: LineNumbers | None = None
    page_borders: Rule | list[Rule] | None = None
    footnotes: Notes | None = None
    endnotes: Notes | None = None
    mirror_margins: bool | None = None
    book_fold: bool | None = None
    hyphenation: bool | None = None
    page_color: Color | None = None
    clear: list[
        Literal[
            "first_page_number", "grid", "line_numbers", "page_borders", "footnotes", "endnotes", "page_color"
        ]
    ] = []  # noqa: RUF012 (msgspec copies it)

    def run(self, edit: Edit) -> None:
        if self.paper and (self.width, self.height) != (None, None):
            raise DocpatchError("INVALID_REQUEST", 'Give "paper", or "width" and "height".')
        if self.column_widths and self.columns not in (None, len(self.column_widths)):
            raise DocpatchError("INVALID_REQUEST", 'Give as many "column_widths" as "columns".')
        model = word_model(edit)
        switches = {W.mirrorMargins: self.mirror_margins, W.bookFoldPrinting: self.book_fold}
        page_design.set_switches(edit, switches | {W.autoHyphenation: self.hyphenation})
        if self.page_color or "page_color" in self.clear:
            page_design.set_color(edit, model, self.page_color)
        if self.endnotes and self.endnotes.position:
            page_design.place_endnotes(edit, self.endnotes)
        designed = [
            tag for name, tag in _CLEARED.items() if getattr(self, name) is not None or name in self.clear
        ]
        targets = page_setup.targeted_sections(edit, model)
        if self.different_first_page:
            page_parts.keep_watermark(edit, [node.element for node in targets], "first")
        for node in targets:
            edit.changing(node)
            wanted = self._wanted(node.element)
            with page_setup.changing(
                edit,
                node.element,
                *wanted,
                *designed,
                "w:titlePg" if self.different_first_page is not None else "w:sectPrChange",
            ):
                self._write(node.element, wanted)
                _require_room(node.element)
                self._design(model, node.element)
            if W.docGrid in designed:
                page_design.note_grid(model, node.element, self.grid)
            written = all(
                xml.attribute(node.element, t, name) == v
                for t, own in wanted.items()
                for name, v in own.items()
            )
            edit.confirm(written, "the section has that setup")

    def _wanted(self, section: Element) -> dict[str, dict[str, str | None]]:
        """Attributes by element; None removes one."""
        margins = {side: getattr(self.margins, side, None) for side in Margins.__struct_fields__}
        given = {W(side): str(_twips(length)) for side, length in margins.items() if length is not None}
        usual = {W(side): str(page_setup.margin_twips(section, side)) for side in margins}
        gap = None if self.column_gap is None else _twips(self.column_gap)
        line = None if self.column_line is None else int(self.column_line)
        wanted: dict[str, dict[str, object]] = {
            W.pgSz: {**self._page(section)},
            W.pgMar: {**usual, **given} if given else {},
            W.cols: {W.num: len(self.column_widths or ()) or self.columns, W.space: gap, W.sep: line},
            W.vAlign: {W.val: self.vertical_alignment and self.vertical_alignment.replace("justify", "both")},
            W.type: {W.val: self.start and STARTS[self.start]},
            W.pgNumType: {W.start: self.first_page_number, W.fmt: self.page_number_format},
        }
        found: dict[str, dict[str, str | None]] = {
            tag: {name: str(value) for name, value in own.items() if value is not None}
            for tag, own in wanted.items()
        }
        found[W.cols] |= (
            {W.equalWidth: "0"} if self.column_widths else {W.equalWidth: None} if self.columns else {}
        )
        found[W.pgSz] |= {W.code: None} if found[W.pgSz] else {}
        found[W.pgNumType] |= {W.start: None} if "first_page_number" in self.clear else {}
        return {tag: own for tag, own in found.items() if own}

    def _page(self, section: Element) -> dict[str, object]:
        if (self.paper, self.width, self.height, self.orientation) == (None,) * 4:
            return {}
        old = page_setup.size_twips(section)
        width, height = sorted(PAPERS_TWIPS[self.paper], reverse=old[0] > old[1]) if self.paper else old
        width, height = (
            size if given is None else _twips(given)
            for size, given in ((width, self.width), (height, self.height))
        )
        if self.orientation and (width > height) != (self.orientation == "landscape"):
            if (self.width, self.height) != (None, None):
                raise DocpatchError("INVALID_REQUEST", f"That width and height are not {self.orientation}.")
            width, height = height, width
        return {W.w: width, W.h: height, W.orient: "landscape" if width > height else "portrait"}

    def _write(self, section: Element, wanted: dict[str, dict[str, str | None]]) -> None:
        for tag, attributes in wanted.items():
            element = order.ensure(section, tag)
            xml.set_attributes(element, attributes)
        if self.columns or self.column_widths:
            order.drop(columns := order.ensure(section, W.cols), W.col)
            gap = str(page_setup.twips(section, W.cols, W.space, 720))
            columns.extend(
                xml.make(W.col, {W.w: str(_twips(own)), W.space: gap}) for own in self.column_widths or ()
            )
            room = page_setup.text_twips(section)[0] - int(gap) * (len(columns) - 1)
            if sum(map(_twips, self.column_widths or ())) > room * 1.01:
                message = f"Those columns are wider than the {room / 15:.0f} pixels that the margins and gaps leave."
                raise DocpatchError("INVALID_REQUEST", message)
        if self.different_first_page is not None:
            order.drop(section, W.titlePg)
        if self.different_first_page:
            order.insert(section, xml.make(W.titlePg))

    def _design(self, model: WordModel, section: Element) -> None:
        order.drop(section, *(tag for name, tag in _CLEARED.items() if name in self.clear))
        if self.grid:
            order.put(section, page_design.grid(model, section, self.grid))
        if self.line_numbers:
            order.put(section, page_design.line_numbers(self.line_numbers))
        if self.page_borders:
            order.put(section, page_design.borders(model, self.page_borders))
        for tag, notes in ((W.footnotePr, self.footnotes), (W.endnotePr, self.endnotes)):
            if notes:
                page_design.write_notes(order.ensure(section, tag), notes)


def _twips(length: Length) -> int:
    if not isinstance(length, str) and 0 < length < _LEAST_PIXELS:
        message = (
            f'A page measure of {length:g} is in pixels. Give its unit: "{length:g}cm" or "{length:g}px".'
        )
        raise DocpatchError("INVALID_REQUEST", message)
    twips = round(emu(length) / EMU_PER_TWIP)
    if not 0 <= twips <= _LARGEST_PAGE_TWIPS:
        raise DocpatchError("INVALID_REQUEST", f"Page measures run from 0 to 22 inches; {length} does not.")
    return twips


def _require_room(section: Element) -> None:
    if min(page_setup.text_twips(section)) < _LEAST_TEXT_TWIPS:
        raise DocpatchError(
            "INVALID_REQUEST", "Those margins leave less than half an inch of the page for text."
        )
