"""Breaks, and the page setup of sections."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_TWIP, Length, emu
from docpatch.word.drawings import picture_runs
from docpatch.word.model import word_model, word_state
from docpatch.word.pages import page_setup, sections
from docpatch.word.pages.page_setup import PAPERS_TWIPS, STARTS
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, ends_section, place_block
from docpatch.word.revisions import tracking

Start = Literal["next_page", "continuous", "even_page", "odd_page"]
_LARGEST_PAGE_TWIPS, _LEAST_TEXT_TWIPS = 31680, 720


class InsertBreak(Operation, tag="insert_break", kw_only=True):
    """Insert a page, column or section break after the target, or `before` it.

    A section break's `result` is the section that follows it, whose `start` defaults to the next page.
    """

    risk = "medium_high"
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "kind": "page"}

    kind: Literal["page", "column", "section"] = "page"
    start: Start | None = None
    before: bool = False

    def run(self, edit: Edit) -> Node:
        anchor = edit.target()
        if self.start is not None and self.kind != "section":
            raise DocpatchError("INVALID_REQUEST", '"start" goes with "kind":"section".')
        if not self.before and ends_section(last := anchor.each[-1].element):
            place_block(edit, paragraph := blank_paragraph(), last, after=True)
        else:
            paragraph = picture_runs.new_paragraph(edit, anchor, after=not self.before)
        if any(
            holder.tag not in (W.sdt, W.sdtContent, W.body, W.document)
            for holder in paragraph.iterancestors()
        ):
            raise DocpatchError(
                "INVALID_REQUEST", "A break stands in the body, outside tables. Address the table."
            )
        node = edit.created(Node("paragraph", anchor.part, paragraph))
        if self.kind == "section":
            return self._end_section(edit, node)
        picture_runs.insert(edit, paragraph, xml.make(W.br, {W.type: self.kind}), at_end=True)
        edit.confirm(xml.attribute(paragraph, f".//{W.br}", W.type) == self.kind, "the break is there")
        return node

    def _end_section(self, edit: Edit, node: Node) -> Node:
        model = word_model(edit)
        if ends_section(node.element):
            raise DocpatchError(
                "INVALID_REQUEST", "A section ends there already. format_section changes how the next starts."
            )
        count = len(page_setup.every_section(edit, model))
        following = sections.governing(model, node.element)
        assert following is not None
        if edit.author is not None and tracking.mark_of(node.element, W.ins) is None:
            message = 'Word cannot track a section break at the very end. Put it "before" the last paragraph.'
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        first_half = word_state(edit).ids.renew(xml.clone(following))
        edit.replaced.append((following, edit.steps.put(node.element, first_half, within=[W.pPr])))
        # A section's properties stand at its end, but say how it starts.
        with edit.steps.supporting(), page_setup.changing(edit, following, "w:type", "w:pgNumType"):
            order.put(following, xml.make(W.type, {W.val: STARTS[self.start or "next_page"]}))
            for numbers in following.iterchildren(W.pgNumType):
                numbers.attrib.pop(W.start, "")
        edit.confirm(len(model.counted("section")) == count + 1, "there is one more section")
        return edit.created(Node("section", node.part, following))


class Margins(Fields, kw_only=True):
    top: Length | None = None
    right: Length | None = None
    bottom: Length | None = None
    left: Length | None = None
    header: Length | None = None
    footer: Length | None = None
    gutter: Length | None = None


class FormatSection(Operation, tag="format_section", kw_only=True):
    """Set a section's page size, margins, columns and page numbers; without a target, every section's."""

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
    page_number_format: (
        Literal["decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter"] | None
    ) = None
    clear: list[Literal["first_page_number"]] = []  # noqa: RUF012 (msgspec copies it)

    def run(self, edit: Edit) -> None:
        if self.paper and (self.width, self.height) != (None, None):
            raise DocpatchError("INVALID_REQUEST", 'Give "paper", or "width" and "height".')
        for node in page_setup.targeted_sections(edit, word_model(edit)):
            edit.changing(node)
            wanted = self._wanted(node.element)
            with page_setup.changing(
                edit,
                node.element,
                *wanted,
                "w:titlePg" if self.different_first_page is not None else "w:sectPrChange",
            ):
                self._write(node.element, wanted)
            _require_room(node.element)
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
        wanted: dict[str, dict[str, object]] = {
            W.pgSz: {**self._page(section)},
            W.pgMar: {**usual, **given} if given else {},
            W.cols: {W.num: self.columns, W.space: gap},
            W.type: {W.val: self.start and STARTS[self.start]},
            W.pgNumType: {W.start: self.first_page_number, W.fmt: self.page_number_format},
        }
        found: dict[str, dict[str, str | None]] = {
            tag: {name: str(value) for name, value in own.items() if value is not None}
            for tag, own in wanted.items()
        }
        found[W.cols] |= {W.equalWidth: None} if self.columns else {}
        found[W.pgSz] |= {W.code: None} if found[W.pgSz] else {}
        found[W.pgNumType] |= {W.start: None} if self.clear else {}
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
            for name, value in attributes.items():
                element.attrib.pop(name, "") if value is None else element.set(name, value)
        if self.columns:
            order.drop(section.find(W.cols), W.col)
        if self.different_first_page is not None:
            order.drop(section, W.titlePg)
        if self.different_first_page:
            order.insert(section, xml.make(W.titlePg))


def _twips(length: Length) -> int:
    twips = round(emu(length) / EMU_PER_TWIP)
    if not 0 <= twips <= _LARGEST_PAGE_TWIPS:
        raise DocpatchError("INVALID_REQUEST", f"Page measures run from 0 to 22 inches; {length} does not.")
    return twips


def _require_room(section: Element) -> None:
    width, height = page_setup.size_twips(section)
    across, down = (
        sum(page_setup.margin_twips(section, s) for s in sides)
        for sides in (("left", "right", "gutter"), ("top", "bottom"))
    )
    if min(width - across, height - down) < _LEAST_TEXT_TWIPS:
        raise DocpatchError(
            "INVALID_REQUEST", "Those margins leave less than half an inch of the page for text."
        )
