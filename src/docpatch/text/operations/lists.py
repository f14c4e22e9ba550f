"""Making and changing lists."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Color
from docpatch.text.content import Level
from docpatch.text.list_request import ListRequest, MarkerText, parsed
from docpatch.text.model import format_model


class SetList(Operation, tag="set_list", kw_only=True):
    """Make the target's paragraphs bullets, numbers or neither; or change their level, or restart their count.

    `marker` is a bullet, or the first label: "1.", "(a)", "I.", "一、", and in Word also "1.1" or "Article I".
    `restart` counts from 1 again, and `start` from any number. In Word, new items carry on a list of their kind
    right above them, or that of the paragraph `continue_from`.
    """

    risk = "medium"
    address_fields = ("continue_from",)
    paragraph_fields = ("target",)
    example: ClassVar = {"target": "p5#a3f9..p7#10bc", "kind": "number", "marker": "(a)"}

    kind: Literal["bullet", "number", "none"] | None = None
    marker: MarkerText | None = None
    level: Level | None = None
    restart: bool = False
    start: Annotated[int, Meta(ge=1, le=32767)] | None = None
    continue_from: str | None = None
    color: Annotated[Color, Meta(description="Of a slide's bullets or numbers.")] | None = None

    def run(self, edit: Edit) -> None:
        start = self.start or (1 if self.restart else None)
        marker = None if self.marker is None else parsed(self.marker, self.kind)
        given = [self.kind, marker, self.level, start, self.continue_from, self.color]
        if self.color and edit.model.format == "word":
            raise DocpatchError("UNSUPPORTED_OPERATION", 'Only the bullets of a slide take a "color".')
        count = len(given) - given.count(None)
        if problem := self._contradiction(
            count, is_bullet=self.kind == "bullet" or bool(marker and marker.is_bullet)
        ):
            raise DocpatchError("INVALID_REQUEST", problem)
        kind = self.kind if marker is None else "bullet" if marker.is_bullet else "number"
        place = None if self.continue_from is None else edit.node(self.continue_from, "paragraph", "range")
        continued = place and place.each[-1]
        model, target = format_model(edit), edit.target()
        paragraphs = [span.paragraph for span in model.spans(target) or model.writable_spans(edit, target)]
        # As in Office, the blank lines among the items stay blank.
        items = [p for p in paragraphs if p.text or kind == "none"] or paragraphs
        model.set_list(edit, items, ListRequest(kind, marker, self.level, start, continued, self.color))

    def _contradiction(self, count: int, *, is_bullet: bool) -> str | None:
        restarts = self.restart or self.start is not None
        if not count:
            return 'Give "kind", "marker", "level", "restart", "start" or "continue_from".'
        if self.kind == "none" and count > 1:
            return '"kind":"none" takes no other field.'
        if is_bullet and restarts:
            return 'Bullets have no count to restart. Use "kind":"number".'
        if self.continue_from is not None and (restarts or self.marker or self.kind):
            return '"continue_from" takes the other list\'s markers and count, so it goes only with "level".'
        return None
