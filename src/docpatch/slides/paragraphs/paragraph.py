"""A paragraph on a slide, whose text edits also reach the second copy that some shapes keep."""

from collections.abc import Sequence
from typing import Self

from docpatch.drawing.paragraph import DrawingParagraph
from docpatch.drawing.part_copies import drawing_part
from docpatch.drawing.reader import text_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import DGM, A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.paragraphs import smartart
from docpatch.text import format_settings
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.paragraph import Paragraph, PlacedHunk, Span
from docpatch.text.splice_plan import plan


class SlideParagraph(DrawingParagraph):
    model: SlidesModel

    @property
    def is_smartart(self) -> bool:
        return xml.parent_of(self.element).tag == DGM.t

    def splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        twins = self.second_copies() if placed_hunks else []
        super().splice(edit, placed_hunks)
        with edit.steps.supporting():
            for twin in twins:
                twin.splice(edit, plan(Span.whole(twin), [placed.hunk for placed in placed_hunks]))

    def format_runs(self, edit: Edit, start: int, end: int, wanted: RunFormat) -> None:
        start, end = self.widened(start, end)
        super().format_runs(edit, start, end, wanted)
        if self._is_prompt and (start, end) == (0, len(self.text)):
            from docpatch.slides.formatting import text_styles

            text_styles.format_runs(edit, self.element, format_settings.settings(wanted, RunFormat))
        with edit.steps.supporting():
            for twin in self.second_copies():
                twin.format_runs(edit, start, end, wanted)

    def format(self, edit: Edit, wanted: ParagraphFormat) -> None:
        self.require_plain_shape()
        super().format(edit, wanted)
        if self._is_prompt:
            from docpatch.slides.formatting import text_styles

            text_styles.format_paragraph(
                edit, self.element, format_settings.settings(wanted, ParagraphFormat)
            )

    @property
    def _is_prompt(self) -> bool:
        """Whether it may stand for a text style."""
        return self.element.getroottree().getroot().tag in shapes.DESIGNS

    def add(self, edit: Edit, beside: Element, *, after: bool, style: str | None = None) -> Self:
        self.require_plain_shape()
        return super().add(edit, beside, after=after, style=style)

    def join(self, edit: Edit, following: Self) -> None:
        self.require_plain_shape()
        super().join(edit, following)

    def dissolve(self, edit: Edit) -> None:
        self.require_plain_shape()
        super().dissolve(edit)

    def require_plain_shape(self) -> None:
        if self.is_smartart:
            message = (
                "SmartArt's structure is kept, not edited. replace_text can change the words of its items."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)

    def _split(self, edit: Edit, offset: int) -> Self:
        self.require_plain_shape()
        return super()._split(edit, offset)

    def second_copies(self) -> Sequence[Paragraph]:
        if self.is_smartart:
            return self._drawn()
        shape = shapes.holder(self.element)
        second = None if shape is None else shapes.second_form(shape)
        if shape is None or second is None:
            return []
        pairs = zip(shape.iter(A.p), second.iter(A.p), strict=False)
        return [
            DrawingParagraph(self.model, self.part, b)
            for a, b in pairs
            if a is self.element and text_of(b) == self.text
        ]

    def _drawn(self) -> list[DrawingParagraph]:
        package = self.model.package
        part = drawing_part(package, self.model.frame_of(self.part).part, self.part)
        if part is None:
            return []
        found = smartart.drawn(package.xml(part), self.element)
        if not found and (not self.text or any(self.text in text_of(p) for p in package.xml(part).iter(A.p))):
            message = "That SmartArt item cannot be matched with its stored drawing. Change it in PowerPoint."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        return [DrawingParagraph(self.model, part, element) for element in found]
