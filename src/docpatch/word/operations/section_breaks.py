"""Page, column and section breaks."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text.content import ParagraphFormat
from docpatch.word.drawings import picture_runs
from docpatch.word.model import word_model, word_state
from docpatch.word.pages import page_setup, sections
from docpatch.word.pages.page_setup import STARTS, Start
from docpatch.word.paragraphs import block_deletion, reader
from docpatch.word.paragraphs.paragraph_marks import (
    blank_paragraph,
    ends_section,
    has_plain_mark,
    place_block,
)
from docpatch.word.revisions import tracking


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


class DeleteBreak(Operation, tag="delete_break", kw_only=True):
    """Delete the page, column and section breaks in the target's paragraphs, or the break that ends a section.

    As in Word, the text before a section break takes the page setup of the section after it.
    """

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "p12#e3b0"}

    kind: Literal["page", "column", "section"] | None = None

    def run(self, edit: Edit) -> None:
        model, target = word_model(edit), edit.target()
        kinds = [self.kind] if self.kind else ["page", "column", "section"]
        if target.each[0].kind == "section":
            kinds, paragraphs = (
                ["section"],
                [p for own in target.each for p in own.element.iterancestors(W.p)],
            )
        else:
            paragraphs = [span.paragraph.element for span in model.spans(target)]
        found = {paragraph: breaks for paragraph in paragraphs if (breaks := _breaks(paragraph, kinds))}
        if not found:
            message = f"{model.path(target)} holds no such break. The last section has none of its own."
            raise DocpatchError("TARGET_NOT_FOUND", message)
        for paragraph, breaks in found.items():
            edit.changing(Node("paragraph", target.part, paragraph))
            for own in breaks:
                if own.tag == W.br:
                    picture_runs.delete(edit, own)
                elif own.tag == W.sectPr:
                    self._join_sections(edit, paragraph, own)
                else:
                    model.paragraph(target.part, paragraph).format(
                        edit, ParagraphFormat(page_break_before=False)
                    )
            is_bare = not reader.shows_anything(paragraph) and not reader.is_mark_deleted(paragraph)
            if is_bare and not ends_section(paragraph) and breaks[-1].tag != W.pageBreakBefore:
                block_deletion.delete_blocks(edit, model, [paragraph])
        edit.confirm(
            not any(_breaks(p, kinds) for p in found if edit.package.part_of(p)), "the breaks are gone"
        )

    def _join_sections(self, edit: Edit, paragraph: Element, section: Element) -> None:
        model = word_model(edit)
        every = [node.element for node in page_setup.every_section(edit, model)]
        following = every[every.index(section) + 1]
        block_deletion.pass_on_headers(edit, model, paragraph)
        with edit.steps.supporting(), page_setup.changing(edit, following, "w:type"):
            order.drop(following, W.type)
            for start in section.findall(W.type):
                order.insert(following, xml.clone(start))
        if edit.author is None:
            edit.steps.drop(paragraph.find(W.pPr), W.sectPr)
        elif reader.shows_anything(paragraph) and has_plain_mark(paragraph):
            # Only a mark can be tracked as deleted, so the break gets one of its own.
            place_block(edit, own := blank_paragraph(), paragraph, after=True, in_section=True)
            tracking.mark_paragraph(edit, own, W.del_)
        else:
            tracking.mark_paragraph(edit, paragraph, W.del_)


def _breaks(paragraph: Element, kinds: Sequence[str]) -> list[Element]:
    found = [
        own for own in reader.own(paragraph, W.br) if own.get(W.type) in kinds and not reader.is_removed(own)
    ]
    if "page" in kinds:
        found += filter(reader.is_on, paragraph.findall(f"{W.pPr}/{W.pageBreakBefore}"))
    if "section" in kinds and not reader.is_mark_deleted(paragraph):
        found += paragraph.findall(f"{W.pPr}/{W.sectPr}")
    return found
