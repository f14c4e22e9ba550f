"""Adding, changing and removing a watermark."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.drawing import picture_files, pictures
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File, Marked
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color
from docpatch.text.content import Name
from docpatch.word.drawings import picture_runs, vml, watermarks
from docpatch.word.formatting.colors import color_attributes
from docpatch.word.model import WordModel, word_model, word_state
from docpatch.word.pages import page_parts, page_setup, sections
from docpatch.word.paragraphs import reader


class SetWatermark(Operation, tag="set_watermark", kw_only=True):
    """Put `text` or a washed-out picture behind every page, in place of any watermark; or `remove` it."""

    risk = "medium"
    needs_target = False
    text_field, needs_text, takes_tags = "text", False, False
    example: ClassVar = {"text": "DRAFT"}

    text: (
        Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*[^\s\x00-\x1f][^\x00-\x1f]*$", max_length=255)] | None
    ) = None
    marked: Marked | None = None
    file: File | None = None
    font: Name | None = None
    color: Color = "C0C0C0"
    diagonal: bool = True
    remove: bool = False

    def run(self, edit: Edit) -> None:
        if [self.text is not None, self.file is not None, self.remove].count(True) != 1 or self.target:
            raise DocpatchError(
                "INVALID_REQUEST", 'Give one of "text", "file" and "remove", and no "target".'
            )
        model = word_model(edit)
        shown = {} if self.remove else _headers(edit, model)
        old = {
            node: found for node in model.counted("header") if (found := watermarks.in_header(node.element))
        }
        if self.remove and not old:
            raise DocpatchError(
                "TARGET_NOT_FOUND", "The document has no watermark. The images view lists other pictures."
            )
        for node in dict.fromkeys([*old, *shown]):
            edit.changing(node)
            for leaf in old.get(node, ()):
                picture_runs.delete(edit, leaf)
            if node in shown:
                paragraph = _host(node.element)
                vml.drop_known_types(
                    edit.package, node.part, mark := self._mark(edit, model, node.part, shown[node])
                )
                picture_runs.insert(edit, paragraph, mark, at_end=True)
            edit.confirm(
                len(watermarks.in_header(node.element)) == (node in shown), "the header has the watermark"
            )

    def _mark(self, edit: Edit, model: WordModel, part: str, section: Element) -> Element:
        number = word_state(edit).ids.drawing()
        width, height = (twips // 20 for twips in page_setup.text_twips(section))
        if self.file is not None:
            picture = picture_files.load(edit, self.file)
            size = pictures.fitted(picture.aspect, (width, height), "contain")[0]
            return watermarks.of_picture(number, picture_files.embed(edit, part, picture), *size)
        text, color = self.text or "", color_attributes(model, self.color, W.val, W.themeColor)[W.val]
        font = self.font or (
            "宋体" if any("\u3400" <= character <= "\u9fff" for character in text) else "Calibri"
        )
        return watermarks.of_text(number, text, font, color, min(width, height), is_diagonal=self.diagonal)


def _host(header: Element) -> Element:
    """A paragraph outside tables and frames, in which a shape is placed by the page."""
    own = [p for p in reader.paragraphs_in(header) if xml.ancestor(p, W.tbl) is None]
    free = (p for p in own if p.getparent() is header and p.find(f"{W.pPr}/{W.framePr}") is None)
    return next(free, (own or reader.paragraphs_in(header))[-1])


def _headers(edit: Edit, model: WordModel) -> dict[Node, Element]:
    """Every header that some page shows, with its first section. Pages that have none get one."""
    every = [node.element for node in page_setup.every_section(edit, model)]
    has_even = model.settings is not None and reader.is_on(model.settings.find(W.evenAndOddHeaders))
    found: dict[Node, Element] = {}
    for pages in ("default", "first", "even") if has_even else ("default", "first"):
        added = None
        for section, part in zip(every, sections.in_use(model, "header", pages), strict=True):
            if pages == "first" and not reader.is_on(section.find(W.titlePg)):
                continue
            is_bare = part is not None and not reader.paragraphs_in(edit.package.xml(part))
            if (part := (None if is_bare else part) or added) is None:
                with edit.steps.supporting():
                    edit.steps.remove(*section.findall(f"{W.headerReference}[@{W.type}='{pages}']"))
                    part = added = page_parts.empty(edit, "header", model.style_id(edit, "header"))
                    page_parts.show(edit, section, "header", pages, part)
            found.setdefault(Node("header", part, edit.package.xml(part)), section)
    return found
