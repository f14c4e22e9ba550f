"""Inserting and removing fields: text that Office works out."""

import re
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import text_matches
from docpatch.text.field_request import FieldRequest
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span
from docpatch.text.text_matches import Range

_OWNERS = {
    "to": ("reference",),
    "show": ("reference",),
    "name": ("sequence", "property", "formula", "heading"),
    "date_format": ("date",),
    "format": ("date", "page", "page_count", "section_page_count", "sequence", "formula"),
}
_REQUIRED = {"reference": "to", "sequence": "name", "property": "name", "formula": "name"}


class InsertField(Operation, tag="insert_field", kw_only=True):
    """Put a field in place of the text `find` or a `range`, or else at the end of the target.

    A "reference" shows the text, list number, caption label or page of what `to` names. `name` is that of a
    "sequence" ("Figure"), a "property" ("Title"), the style of the current "heading", or a cell's "formula"
    ("SUM(ABOVE)"). `format` is like "yyyy年M月d日", "#,##0.00" or "I". Slides have only "slide_number" and "date".
    """

    risk = "medium_high"
    needs_target = False
    address_fields = ("to",)
    paragraph_fields = ("to",)
    example: ClassVar = {
        "target": "p5#a3f9",
        "find": "4.2",
        "kind": "reference",
        "to": "h:Payment",
        "show": "number",
    }

    kind: Literal[
        "page",
        "page_count",
        "slide_number",
        "date",
        "reference",
        "sequence",
        "section_page_count",
        "heading",
        "property",
        "formula",
    ]
    find: str | None = None
    range: Range | None = None
    to: str | None = None
    show: Literal["text", "number", "label", "page"] | None = None
    name: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,255}$")] | None = None
    date_format: Literal["short", "long", "day_first", "iso"] | None = None
    format: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,64}$")] | None = None

    def run(self, edit: Edit) -> Node:
        for name, kinds in _OWNERS.items():
            is_given = getattr(self, name) is not None
            if (self.kind not in kinds) if is_given else (_REQUIRED.get(self.kind) == name):
                raise DocpatchError(
                    "INVALID_REQUEST",
                    f'"{name}" goes with "kind":"{self.kind if not is_given else kinds[0]}".',
                )
        if self.kind == "sequence" and not re.fullmatch(r"[^\W\d_]\w{0,39}", self.name or ""):
            raise DocpatchError("INVALID_REQUEST", 'A sequence\'s "name" is one word, such as "Figure".')
        if self.format and (self.date_format or edit.model.format != "word"):
            raise DocpatchError("INVALID_REQUEST", '"format" is for Word, in place of "date_format".')
        span, wanted = (
            self._span(edit),
            FieldRequest(self.kind, self.to, self.show, self.name, self.date_format, self.format),
        )
        edit.changing(holder := format_model(edit).holder(span.paragraph))
        result = format_model(edit).insert_field(edit, span, wanted)
        pieces = list(span.paragraph.pieces_in(result.start, result.end))
        is_field = all(any(e.kind == "field" for e in piece.enclosures) for piece in pieces)
        edit.confirm(bool(pieces) and is_field, "the text is a field's result")
        return holder

    def _span(self, edit: Edit) -> Span:
        writable = format_model(edit).writable_spans(edit, edit.target()) if self.find is None else []
        if self.find is None and self.range is None:
            return writable[-1]._replace(start=writable[-1].end)
        spans = text_matches.selected(edit, self.find, self.range)[0]
        if len(spans) > 1:
            raise DocpatchError("INVALID_REQUEST", "A field takes the place of text within one paragraph.")
        return spans[0]


class RemoveField(Operation, tag="remove_field", kw_only=True):
    """Delete the fields on the text `find`, a `range` or the whole target; or with `keep_text`, make them plain text.

    A field goes whole, so any part of a table of contents stands for all of it. Links and form fields stay.
    """

    risk = "medium_high"
    overwrites = True
    needs_target = False
    example: ClassVar = {"target": "p5#a3f9", "find": "12 March 2026", "keep_text": True}

    find: str | None = None
    range: Range | None = None
    keep_text: bool = False

    def run(self, edit: Edit) -> None:
        spans = text_matches.selected(edit, self.find, self.range)[0]
        if self.target is None:
            edit.changing(format_model(edit).holder(spans[0].paragraph))
        if not format_model(edit).remove_fields(edit, spans, keep_text=self.keep_text):
            raise DocpatchError("TARGET_NOT_FOUND", "There is no field there.")
