"""Formatting text and paragraphs."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node
from docpatch.protocol.units import FontPoints
from docpatch.text import format_settings, measures, text_matches
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span
from docpatch.text.text_matches import Count, Range

_Size = Annotated[str, Meta(pattern=f"^({measures.RELATIVE_SIZE_PATTERN}|{measures.SIZE_PATTERN})$")]


class FormatText(format_settings.operation_with(RunFormat), tag="format_text", kw_only=True):  # type: ignore[misc,call-arg]
    """Format the text `find`, a `range` or the whole target.

    `font` serves every script, unless `east_asian_font` or `complex_font` is given. `clear` resets fields to what
    the text inherits. `character_style` is for Word. A `size` of "+2", "-2" or "90%" is relative to each run's.
    A name such as "三号" is a size too. `case` changes the letters themselves. "clear":["all"] clears all.
    """

    risk = "medium"
    needs_target = False
    example: ClassVar = {"target": "p5#a3f9", "find": "30 days", "bold": True, "color": "C00000"}

    find: str | None = None
    range: Range | None = None
    expect_count: Count = 1
    regex: bool = False
    ignore_case: bool = False
    whole_word: bool = False
    size: FontPoints | _Size | None = None
    case: Literal["upper", "lower", "title", "sentence", "full_width", "half_width"] | None = None

    def run(self, edit: Edit) -> Node | None:
        if self.case is None:
            _require_settings(self, RunFormat)
        model = format_model(edit)
        if self.find is None and self.range is None:
            spans = _spans(edit)
        else:
            options = {"regex": self.regex, "ignore_case": self.ignore_case, "whole_word": self.whole_word}
            found = text_matches.selected(edit, self.find, self.range, self.expect_count, **options)
            spans = [span for occurrence in found for span in occurrence if span.text]
        if not spans:
            raise DocpatchError("INVALID_REQUEST", "That range holds no text to format.")
        holders = list(dict.fromkeys(model.holder(span.paragraph) for span in spans))
        for holder in holders if self.target is None else ():
            edit.changing(holder)
        if isinstance(self.size, str) and self.size[:2] not in measures.SIZE_NAMES:
            from docpatch.text import relative_size

            relative_size.format_spans(edit, spans, self, self.size)
        elif format_settings.settings(self, RunFormat):
            for span in spans:
                span.paragraph.format_runs(edit, span.start, span.end, self)
        if self.case is not None:
            from docpatch.text import letter_case

            letter_case.change(edit, spans, self.case)
        return holders[0] if self.target is None and len(holders) == 1 else None


class FormatParagraph(format_settings.operation_with(ParagraphFormat), tag="format_paragraph", kw_only=True):  # type: ignore[misc,call-arg]
    """Format every paragraph of the target.

    A negative `first_line_indent` hangs. Word takes indents in characters ("2ch") and spacing in lines ("0.5lines").
    `line_spacing` is a multiple, or exact as "14pt". In right-to-left text
    `left_indent` is where lines start. `clear` resets fields to what the paragraph inherits. `style`, the `keep_`
    fields and `page_break_before` are for Word, which adds a built-in style that the document lacks.
    """

    risk = "medium"
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9", "alignment": "center", "space_after": 12}

    def run(self, edit: Edit) -> None:
        _require_settings(self, ParagraphFormat)
        for paragraph in dict.fromkeys(span.paragraph for span in _spans(edit)):
            paragraph.format(edit, self)


def _spans(edit: Edit) -> list[Span]:
    model, target = format_model(edit), edit.target()
    return model.spans(target) or model.writable_spans(edit, target)


def _require_settings(operation: Fields, kind: type[Fields]) -> None:
    if not format_settings.settings(operation, kind):
        valid = list(kind.__struct_fields__)
        raise DocpatchError("INVALID_REQUEST", 'Give at least one field to set or to "clear".', valid=valid)
