"""Formatting a chart or one of its parts."""

from typing import ClassVar

from msgspec.structs import replace

from docpatch.charts.format_fields import ChartFormat
from docpatch.charts.formatter import Formatter
from docpatch.protocol.edit import Edit
from docpatch.text import content
from docpatch.text.model import format_model


class FormatChart(ChartFormat, tag="format_chart", kw_only=True):
    """Format a chart or the targeted part, which appears if it was not shown.

    Parts: /title, /legend, /plot, /table, /labels; /axis:value and /axis:category (value2 if secondary), each
    with /title, /gridlines, /minor_gridlines; /series2 with /labels, /error_bars, /trendline, /point3,
    /point3/labels.
    """

    risk = "medium"
    text_field, needs_text = "text", False
    example: ClassVar = {"target": "s3/sh5#a3f9/axis:value", "min": 0, "max": 100, "title": "Share"}

    def run(self, edit: Edit) -> None:
        if self.marked is not None:
            self._run_marked(edit)
            return
        chart, part = self.open(edit)
        self.require_suited(part)
        getattr(formatter := Formatter(edit, chart, part, self), part.name)()
        formatter.keep_labels_readable()

    def _run_marked(self, edit: Edit) -> None:
        """Tags stand for the text that is there, so that is rewritten before anything else changes it."""
        from docpatch.text.rewriter import rewrite

        model, lines = format_model(edit), content.paragraphs(content.either(None, self.marked))
        plain = replace(self, text="\n".join(line.plain for line in lines), marked=None)
        rest = replace(plain, text=None)
        plain.require_suited(self.open(edit)[1])
        is_new = not plain.text or len(model.spans(edit.target())) != len(lines)
        if is_new:
            plain.run(edit)
        if plain.text:
            with edit.steps.as_author(None):  # Under tracking, only a chart that the patch added gets here.
                rewrite(edit, model.spans(edit.target()), lines)
        if not is_new and (rest.given or rest.clear):
            rest.run(edit)
