"""Setting and removing hyperlinks."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import text_matches
from docpatch.text.links import Destination, links_in, safe
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span
from docpatch.text.text_matches import Count, Range


class LinkedText(Operation, kw_only=True):
    risk = "medium"
    needs_target = False

    find: str | None = None
    range: Range | None = None
    expect_count: Count = 1

    def whole_object(self, edit: Edit) -> Node | None:
        """The shape or picture that is meant itself, rather than any text in it."""
        is_whole = self.find is None and self.range is None
        return edit.target() if is_whole and edit.target().kind in ("shape", "image") else None

    def spans(self, edit: Edit) -> list[Span]:
        found = text_matches.selected(edit, self.find, self.range, self.expect_count)
        spans = [span for occurrence in found for span in occurrence if span.text]
        holders = dict.fromkeys(format_model(edit).holder(span.paragraph) for span in spans)
        for holder in holders if self.target is None else ():
            edit.changing(holder)
        return spans


class SetHyperlink(LinkedText, tag="set_hyperlink", kw_only=True):
    """Link the text `find`, a `range` or the whole target to a `url`, or `to` a place in the file.

    `url` is http, https, mailto or tel. `to` is a slide; or a bookmark, heading, paragraph, table or picture. A link
    that is already there is replaced. A shape or picture without `find` or `range` becomes clickable whole.
    On slides, an `action` makes a button that moves through the show.
    """

    address_fields = ("to",)
    paragraph_fields = ("to",)
    example: ClassVar = {"target": "p5#a3f9", "find": "price list", "url": "https://example.com/prices"}

    url: Annotated[str, Meta(max_length=2048)] | None = None
    to: str | None = None
    action: Literal["next", "previous", "first", "last", "back", "end_show"] | None = None
    tooltip: Annotated[str, Meta(max_length=255, pattern=r"^[^\x00-\x1f]*$")] | None = None

    def run(self, edit: Edit) -> None:
        if [self.url, self.to, self.action].count(None) != 2 or (self.action and edit.model.format == "word"):
            raise DocpatchError("INVALID_REQUEST", 'Give either "url" or "to", or on a slide an "action".')
        url, place = self.url and safe(self.url), edit.node(self.to) if self.to is not None else None
        if self.url is not None and not url:
            raise DocpatchError("INVALID_REQUEST", '"url" is empty. remove_hyperlink removes a link.')
        destination, model = Destination(url, place, self.tooltip, self.action), format_model(edit)
        if node := self.whole_object(edit):
            model.link_object(edit, node, destination)
            return
        if not (spans := self.spans(edit)):
            raise DocpatchError("INVALID_REQUEST", "There is no text there to link.")
        for span in spans:
            model.link(edit, span, destination)
            pieces = span.paragraph.pieces_in(span.start, span.end)
            edit.confirm(
                all(any(e.kind == "link" for e in p.enclosures) for p in pieces), "the text is a link"
            )


class RemoveHyperlink(LinkedText, tag="remove_hyperlink", kw_only=True):
    """Turn the links on the text `find`, a `range` or the whole target into plain text."""

    example: ClassVar = {"target": "p5#a3f9", "find": "price list"}

    def run(self, edit: Edit) -> None:
        model, node = format_model(edit), self.whole_object(edit)
        found = node is not None and model.link_object(edit, node, None)
        for span in self.spans(edit):
            if links_in(span):
                found = True
                model.unlink(edit, span)
                edit.confirm(not links_in(span), "the text is no link")
        if not found:
            raise DocpatchError("TARGET_NOT_FOUND", "There is no link there. The hyperlinks view lists them.")
