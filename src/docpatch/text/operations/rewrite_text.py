"""Replacing text by where it is, or whole."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text import blanks, content, text_matches
from docpatch.text.content import Content, WithText
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span
from docpatch.text.rewriter import rewrite
from docpatch.text.text_matches import Range


class ReplaceTextRange(WithText, tag="replace_text_range", kw_only=True):
    """Replace a range of the target's text. An empty range inserts."""

    risk = "medium"
    overwrites = True
    example: ClassVar = {"target": "p5#a3f9", "range": [20, 22], "text": "45"}

    range: Range

    def run(self, edit: Edit) -> None:
        spans = format_model(edit).writable_spans(edit, edit.target())
        spans = text_matches.in_range(edit, spans, self.range)
        with blanks.filling(edit, (span.paragraph for span in spans)):
            rewrite(edit, spans, _fitted(spans, content.paragraphs(self.given)))


class ReplaceWhole(WithText, kw_only=True):
    """Gives a node new text. Only the words that differ are touched."""

    risk = "medium"
    overwrites = True
    kinds: ClassVar[tuple[str, ...]]

    def run(self, edit: Edit) -> Node | None:
        target = edit.target(*self.kinds)
        spans = format_model(edit).writable_spans(edit, target)
        text_matches.require_unchanged(edit, spans)
        _require_plain_paragraphs(edit, target, spans, len(content.paragraphs(self.given)))
        with blanks.filling(edit, (span.paragraph for span in spans)):
            return self._rewrite(edit, target, spans)

    def _rewrite(self, edit: Edit, target: Node, spans: list[Span]) -> Node | None:
        if target.kind not in ("paragraph", "range", "heading"):
            rewrite(edit, spans, _fitted(spans, content.paragraphs(self.given)))
            return None
        for span in spans:
            edit.changing(span.paragraph.node)
        paragraphs = rewrite(edit, spans, content.paragraphs(self.given))
        old = {span.paragraph for span in spans}
        for paragraph in paragraphs:
            if paragraph not in old:
                edit.created(paragraph.node)
        return paragraphs[0].node if len(paragraphs) == 1 else range_of([p.node for p in paragraphs])


class ReplaceParagraphText(ReplaceWhole, tag="replace_paragraph_text", kw_only=True):
    """Give a paragraph, or a range of them, new text. Only the words that differ are touched."""

    kinds = (
        "paragraph",
        "range",
        "heading",
        "cell",
        "bookmark",
        "control",
        "note",
        "header",
        "footer",
        "box",
        "shape",
        "notes",
    )
    example: ClassVar = {"target": "p5#a3f9", "text": "Fees are due within 45 days."}


def _fitted(spans: Sequence[Span], contents: list[Content]) -> list[Content]:
    """One line of plain text that fills a blank, without a full stop that already follows the blank."""
    if len(spans) != 1 or len(contents) != 1 or type(contents[0]) is not Content or not contents[0].text:
        return contents
    text = blanks.without_double_stop(spans[0].paragraph.text, spans[0].start, spans[0].end, contents[0].text)
    return [replace(contents[0], text=text)]


def _require_plain_paragraphs(edit: Edit, target: Node, spans: list[Span], lines: int) -> None:
    """Fewer lines than paragraphs delete some, which must be what was meant."""
    if target.kind == "heading" and len(spans) > 1 == lines:
        candidates = [edit.model.address(node) for node in (target.members[0], range_of(target.members))]
        message = "That is the heading's whole section. Address the heading as {}, or all of it as {}."
        raise DocpatchError("AMBIGUOUS_TARGET", message.format(*candidates), candidates=candidates)
    if len(spans) != lines and len({span.paragraph.element.getparent() for span in spans}) > 1:
        message = (
            f"That text reaches into a table or control. Give {len(spans)} paragraphs, or address one part."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
    edit.is_high_risk = bool(target.members) and lines < len(spans)
