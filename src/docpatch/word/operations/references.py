"""Captions, and turning typed references into fields."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text.content import Content, ParagraphFormat, paragraphs
from docpatch.text.field_request import FieldRequest
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import fill, rewrite
from docpatch.word.fields import captions, computed_fields, field_writer, renumbering, typed_references
from docpatch.word.formatting import effective
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import word_model
from docpatch.word.paragraphs import node_text
from docpatch.word.scope import within
from docpatch.word.stories import neighbour


class InsertCaption(Operation, tag="insert_caption", kw_only=True):
    """Add a numbered caption above a table or below a picture, or on the side that `before` says.

    `label` is by default "Table" or "Figure". With `chapter` it counts within each numbered Heading 1, as in
    "Figure 2-1". Later captions are renumbered.
    """

    risk = "medium_high"
    paragraph_fields = ("target",)
    text_field = "text"
    needs_text = False
    example: ClassVar = {"target": "img1#41b0", "text": "Site plan"}

    text: Annotated[str, Meta(pattern=r"^[^\n]*$")] = ""
    marked: Annotated[str, Meta(pattern=r"^[^\n]*$")] | None = None
    label: Annotated[str, Meta(pattern=r"^[^\W\d_]\w{0,39}$")] | None = None
    before: bool | None = None
    chapter: bool = False

    def run(self, edit: Edit) -> Node:
        model, anchor = word_model(edit), edit.target("table", "paragraph")
        is_table, is_chinese = (
            anchor.kind == "table",
            any("\u3400" <= c <= "\u9fff" for c in self.label or self.marked or self.text),
        )
        label = self.label or (("Figure", "Table"), ("图", "表"))[is_chinese][is_table]
        before = is_table if self.before is None else self.before
        beside = neighbour(edit.package, anchor.element, after=not before)
        old = None if beside is None or beside.tag != W.p else captions.label_of(model, anchor.part, beside)
        if old is not None and old.text.startswith(label):
            edit.warn(
                f'The caption "{old.text}" already stood there, and may be of the same {label.lower()}.'
            )
        caption = node_text.add_paragraph(edit, model, anchor, None, after=not before, style="Caption")
        number, gap = ("1-1" if self.chapter else "1"), " " if is_chinese else ": "
        fill(
            edit, caption, Content(text=f"{label} {number}{gap * bool(self.text or self.marked)}{self.text}")
        )
        for line in paragraphs([Content(marked=self.marked)]) if self.marked else ():
            rewrite(edit, [Span(caption, len(caption.text), len(caption.text))], [line])
            edit.rewritten.discard(caption.element)
        start = len(label) + 1
        counter = FieldRequest("sequence", name=label, is_by_chapter=self.chapter)
        computed_fields.insert(edit, Span(caption, start + len(number) - 1, start + len(number)), counter)
        if self.chapter:
            computed_fields.insert(edit, Span(caption, start, start + 1), FieldRequest("chapter"))
        if before:
            caption.format(edit, ParagraphFormat(keep_with_next=True))
        if not is_table:
            picture = model.paragraph(anchor.part, anchor.element)
            side = effective.of_paragraph(model, Numbering(model), anchor.element).get("alignment")
            if side and side.value in ("center", "right"):
                caption.format(edit, ParagraphFormat(alignment=side.value))
            with edit.steps.supporting():
                picture.format(edit, ParagraphFormat(keep_with_next=None if before else True))
        edit.confirm(
            captions.label_of(model, anchor.part, caption.element) is not None, "the caption has a number"
        )
        return edit.created(caption.node)


class LinkReferences(Operation, tag="link_references", kw_only=True):
    """Turn typed references such as "Section 5.2" or "Figure 3" into fields, in the target or everywhere.

    They then follow their clause when it is renumbered. The references view lists them.
    """

    risk = "medium"
    needs_target = False
    reports_itself = True
    example: ClassVar = {}

    def run(self, edit: Edit) -> None:
        model, target = word_model(edit), edit.optional_target
        found = list(typed_references.Finder(model).references())
        wanted = set(within(model, (own.span.paragraph.node for own in found), [target] if target else []))
        # One that was typed before this patch renumbered its clause still means that clause.
        moved = typed_references.renumbered(model, model.base) if edit.steps.log else ()
        meant = {(own.span.paragraph.element, own.span.start): place for own, place in moved}
        is_restored = bool(meant) and renumbering.by_rejecting(edit, model)
        left, linked = list[str](), set[Element]()
        for reference in reversed([own for own in found if own.span.paragraph.node in wanted]):
            paragraph = reference.span.paragraph
            place = meant.get((paragraph.element, reference.span.start))
            if place and is_restored:  # It may mean either clause, and the patch ends by saying so.
                continue
            is_exact = (
                reference.place
                and reference.shown_by(reference.place).text.split() == reference.place.label.split()
            )
            place = place or (reference.place if is_exact else None)
            if place is None or place.show is None:
                left.append(f'"{reference.span.text}" in {model.path(paragraph.node)}')
                continue
            if paragraph.element not in linked:
                linked.add(paragraph.element)
                edit.changing(paragraph.node)
            to = Node("paragraph", model.body.part, place.paragraph)
            field_writer.insert_reference(edit, reference.shown_by(place), to, place.show)
        if left:
            edit.warn(
                f"{len(left)} left as typed; the references view says why: {', '.join(left[::-1][:10])}."
            )
        elif not (linked or is_restored):
            raise DocpatchError("TARGET_NOT_FOUND", "There is no typed reference there.")
        edit.confirm(all(next(own.iter(W.fldChar), None) is not None for own in linked), "they are fields")
