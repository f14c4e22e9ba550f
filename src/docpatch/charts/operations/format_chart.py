"""Formatting a chart or one of its parts."""

from typing import ClassVar

from docpatch.charts.format_fields import ChartFormat
from docpatch.charts.formatter import Formatter
from docpatch.protocol.edit import Edit


class FormatChart(ChartFormat, tag="format_chart", kw_only=True):
    """Format a chart or the targeted part, which appears if it was not shown.

    Parts: /title, /legend, /plot, /table, /labels; /axis:value and /axis:category (value2 if secondary), each
    with /title, /gridlines, /minor_gridlines; /series2 with /labels, /error_bars, /trendline, /point3,
    /point3/labels.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3/sh5#a3f9/axis:value", "min": 0, "max": 100, "title": "Share"}

    def run(self, edit: Edit) -> None:
        chart, part = self.open(edit)
        self.require_suited(part)
        getattr(formatter := Formatter(edit, chart, part, self), part.name)()
        formatter.keep_labels_readable()
