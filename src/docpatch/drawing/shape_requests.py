"""The fields that shapes have in both formats."""

from typing import Literal

from docpatch.drawing.fills import AnyFill, AnyLine, AnyShadow, Degrees
from docpatch.drawing.placement import Placement
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Marked
from docpatch.protocol.units import Color, FontPoints
from docpatch.text import content
from docpatch.text.content import Name, ParagraphFormat, RunFormat, Text
from docpatch.text.paragraph import Paragraph


class ShapeFields(Placement, kw_only=True):
    fill: AnyFill | None = None
    line: AnyLine | None = None
    shadow: AnyShadow | None = None
    rotation: Degrees | None = None


class NewShapeFields(ShapeFields, kw_only=True):
    risk = "medium_high"

    text_field = "text"
    needs_text = False

    text: Text | None = None
    marked: Marked | None = None
    size: FontPoints | None = None
    font: Name | None = None
    color: Color | None = None
    bold: bool | None = None
    alignment: Literal["left", "center", "right", "justify"] | None = None

    def format_empty(self, edit: Edit, paragraph: Paragraph) -> None:
        """Format the new shape's paragraph. Its text then takes this formatting, unless it has its own."""
        wanted = RunFormat(size=self.size, font=self.font, color=self.color, bold=self.bold)
        if content.is_set(wanted, RunFormat):
            paragraph.format_runs(edit, 0, 0, wanted)
        if self.alignment:
            paragraph.format(edit, ParagraphFormat(alignment=self.alignment))
