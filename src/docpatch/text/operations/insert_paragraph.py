"""Inserting paragraphs."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text import content
from docpatch.text.content import WithText
from docpatch.text.model import format_model
from docpatch.text.rewriter import fill


class InsertParagraph(WithText, kw_only=True):
    risk = "medium_high"
    paragraph_fields = ("target",)
    is_after: ClassVar[bool]

    style: str | None = None
    markdown: (
        Annotated[str, Meta(description="For Word: headings, lists, tables, links, footnotes.")] | None
    ) = None

    def run(self, edit: Edit) -> Node:
        model, anchor = format_model(edit), edit.target()
        if anchor.kind == "range":
            anchor = anchor.members[-1 if self.is_after else 0]
        if self.markdown is not None:
            if self.style is not None:
                raise DocpatchError(
                    "INVALID_REQUEST", 'Markdown takes the document\'s own styles. Leave out "style".'
                )
            return model.insert_markdown(edit, anchor, self.markdown, after=self.is_after)
        latest, side = model.latest_inserts, (anchor.kind, anchor.element, self.is_after)
        if side in latest and (latest[side].element.getparent() is None or latest[side].element in edit.gone):
            del latest[side]
        nodes = []
        for item in content.paragraphs(self.given):
            style = item.style or self.style
            if item.level is not None and style is None:
                new = model.add_item(edit, anchor, latest.get(side), after=self.is_after, level=item.level)
            else:
                new = model.add_paragraph(edit, anchor, latest.get(side), after=self.is_after, style=style)
            latest[side] = new
            fill(edit, latest[side], replace(item, style=None))
            nodes.append(edit.created(latest[side].node))
        return one_or_range(nodes)


class InsertParagraphAfter(InsertParagraph, tag="insert_paragraph_after", kw_only=True):
    """Insert paragraphs after a paragraph, table or heading's section, or at the end of a cell or shape.

    They take the neighbour's main formatting and its list. After a heading that is a title, not a whole clause, they
    take its next style.
    """

    is_after = True
    example: ClassVar = {"target": "p5#a3f9", "text": "Late fees apply."}


class InsertParagraphBefore(InsertParagraph, tag="insert_paragraph_before", kw_only=True):
    """Insert paragraphs before a paragraph, table or heading, or at the start of a cell or shape.

    They take the neighbour's formatting and list.
    """

    is_after = False
    example: ClassVar = {"target": "p5#a3f9", "text": "Definitions", "style": "Heading 1"}
