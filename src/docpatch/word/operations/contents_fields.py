"""Tables of contents, and refreshing fields."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package.fields import quoted
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text.content import Content
from docpatch.text.rewriter import fill
from docpatch.word.fields import contents
from docpatch.word.fields.field_refresh import Refresh
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import node_text
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, place_block


class InsertTableOfContents(Operation, tag="insert_table_of_contents", kw_only=True):
    """Insert a linked table of contents after the target, or `before` it.

    With a `label` such as "Figure" it lists those captions. `styles` adds the paragraphs of styles, each at a level.
    Page numbers need an office application. Without one, or without `page_numbers`, they are "?" and reported stale.
    """

    risk = "medium_high"
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p1#0d7f", "title": "Contents"}

    levels: Annotated[int, Meta(ge=1, le=9)] = 3
    title: str | None = None
    label: Annotated[str, Meta(pattern=r"^[^\W\d_]\w{0,39}$")] | None = None
    styles: dict[str, Annotated[int, Meta(ge=1, le=9)]] | None = None
    before: bool = False
    page_numbers: bool = True

    def run(self, edit: Edit) -> Node:
        model, anchor = word_model(edit), edit.target()
        anchor = anchor.members[0 if self.before else -1] if anchor.kind == "range" else anchor
        beside = node_text.edge(model, anchor, after=not self.before)[1]
        if model.story_of(beside) is not model.body:
            raise DocpatchError("INVALID_REQUEST", "A table of contents stands in the body.")
        instruction = self._instruction(model)
        wanted = contents.entries(model, instruction) or []
        entries = contents.paragraphs(edit, model, instruction, wanted, beside)
        made = [blank_paragraph(model.style_id(edit, "TOC Heading")), *entries] if self.title else entries
        texts = dict(zip(entries, contents.texts(instruction, wanted), strict=True))
        for index, paragraph in enumerate(made):
            previous, after = (made[index - 1], True) if index else (beside, not self.before)
            place_block(edit, paragraph, previous, after=after, text=texts.get(paragraph, ""))
        if self.title:
            fill(edit, model.paragraph(anchor.part, made[0]), Content(text=self.title.replace("\n", "\v")))
        refresh = Refresh(edit, model, set(made))
        refresh.pages(lay_out=self.page_numbers)
        refresh.report()
        edit.confirm(not wanted or contents.is_current(wanted, entries), "every heading has its entry")
        return edit.created(range_of([Node("paragraph", anchor.part, paragraph) for paragraph in made]))

    def _instruction(self, model: WordModel) -> str:
        if self.label and self.styles:
            raise DocpatchError("INVALID_REQUEST", 'Give "label" or "styles", not both.')
        if self.label:
            return f"TOC \\h \\z \\c {quoted(self.label)}"
        named = (
            f"{model.styles.name(model.styles.require(name))},{level}"
            for name, level in (self.styles or {}).items()
        )
        return f'TOC \\o "1-{self.levels}" \\h \\z \\u' + (
            f" \\t {quoted(','.join(named))}" if self.styles else ""
        )


class RefreshFields(Operation, tag="refresh_fields", kw_only=True):
    """Renew caption numbers, references, property fields and tables of contents, in the target or everywhere.

    Page numbers need an office application. Without one, or without `page_numbers`, they are reported stale.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {}

    page_numbers: bool = True

    def run(self, edit: Edit) -> None:
        model, target = word_model(edit), edit.optional_target
        refresh = Refresh(edit, model, target and {span.paragraph.element for span in model.spans(target)})
        refresh.results()
        refresh.tables_of_contents()
        refresh.pages(lay_out=self.page_numbers)
        refresh.report()
