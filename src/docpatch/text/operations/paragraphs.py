"""Deleting, moving, splitting and merging paragraphs."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import text_matches
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span

_KINDS = ("paragraph", "range", "heading")


class DeleteParagraph(Operation, tag="delete_paragraph", kw_only=True):
    """Delete a paragraph, a range of them or a heading's section.

    Tables, controls, notes, comments and bookmarks that lie wholly inside go too. A cell or shape keeps one empty
    paragraph, and a section break stays unless its whole section goes.
    """

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "p5#a3f9..p7#10bc"}

    def run(self, edit: Edit) -> None:
        target = edit.target(*_KINDS)
        edit.deleting(target)
        format_model(edit).delete_paragraphs(edit, target)


class MoveParagraph(Operation, tag="move_paragraph", kw_only=True):
    """Move a paragraph, a range of them or a heading's section `after` or `before` another place.

    The place is a paragraph, table or heading's section of the same story; or a paragraph, shape or cell of any
    slide. Tables, notes, comments and bookmarks move along; section breaks stay.
    """

    risk = "medium_high"
    address_fields = ("after", "before")
    paragraph_fields = ("target", "after", "before")
    example: ClassVar = {"target": "h:Payment", "after": "h:Term"}

    after: str | None = None
    before: str | None = None

    def run(self, edit: Edit) -> Node:
        if (self.after is None) == (self.before is None):
            raise DocpatchError("INVALID_REQUEST", 'Give either "after" or "before".')
        target, place = edit.target(*_KINDS), edit.node(self.after or self.before or "")
        edge = place.each[-1 if self.after else 0]
        if edge in target.each:
            raise DocpatchError(
                "INVALID_REQUEST", "That place lies within what is moved. Name one outside it."
            )
        wanted = edit.model.text(target).split()
        moved = format_model(edit).move_paragraphs(edit, target, place, after=self.after is not None)
        edit.confirm(edit.model.text(moved).split() == wanted, "the moved paragraphs keep their text")
        return moved


class SplitParagraph(Operation, tag="split_paragraph", kw_only=True):
    """Start a new paragraph before the text `find`, or at an `offset`. The result is the second half."""

    risk = "medium_high"
    needs_target = False
    example: ClassVar = {"target": "p5#a3f9", "find": "Late fees"}

    find: str | None = None
    offset: Annotated[int, Meta(ge=0, description="In UTF-16 units.")] | None = None

    def run(self, edit: Edit) -> Node:
        if (self.find is None) == (self.offset is None):
            raise DocpatchError("INVALID_REQUEST", 'Give either "find" or "offset".')
        range_ = None if self.offset is None else (self.offset, self.offset)
        spans = text_matches.selected(edit, self.find, range_)[0]
        if not spans:
            raise DocpatchError("INVALID_REQUEST", "The target has no text to split.")
        edit.changing(format_model(edit).holder(spans[0].paragraph))
        return edit.created(spans[0].paragraph.split(edit, spans[0].start).node)


class MergeParagraphs(Operation, tag="merge_paragraphs", kw_only=True):
    """Join a range of paragraphs, or one with the next. The first one's formatting holds.

    By default a space goes between two that would otherwise run together.
    """

    risk = "medium_high"
    example: ClassVar = {"target": "p5#a3f9..p6#10bc"}

    separator: Annotated[str, Meta(pattern=r"^[^\n]*$")] | None = None

    def run(self, edit: Edit) -> Node:
        target = edit.target(*_KINDS)
        paragraphs = format_model(edit).paragraphs_to_merge(edit, target)
        if len(paragraphs) < 2:
            raise DocpatchError(
                "INVALID_REQUEST", "No paragraph follows that one directly to be joined with it."
            )
        edit.changing(paragraphs[0].node)
        current, text = paragraphs[0], paragraphs[0].text
        written = current
        for following in paragraphs[1:]:
            is_unseen = following.is_deleted or not (following.text or current.ending(following))
            if separator := "" if is_unseen else self._between(text, following.text):
                end = len(written.text)
                apply_hunks(edit, [(Span.whole(written), [Hunk(end, end, separator)])])
            text += separator + following.text
            edit.changing(following.node)
            current.join(edit, following)
            # A tracked join leaves both in the file.
            current = current if following.element.getparent() is None else following
            written = written if is_unseen else current
        return paragraphs[0].node

    def _between(self, left: str, right: str) -> str:
        if self.separator is not None:
            return self.separator
        edges = left[-1:] + right[:1]
        is_unspaced = any("\u2e80" <= c <= "\u9fff" or "\uff00" <= c <= "\uffef" for c in edges)
        return "" if len(edges) < 2 or edges.strip() != edges or is_unspaced else " "
