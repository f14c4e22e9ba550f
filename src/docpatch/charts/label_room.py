"""Keeps the labels of a new chart off each other."""

from docpatch.charts import axes, chart_style, chart_xml, data, kinds, number_text
from docpatch.charts.chart import Chart
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_PLOT_SHARE = 0.85
_DIGIT_EMS = 0.56
_LEAST_POINTS = 9


def make(edit: Edit, chart: Chart, width_points: float, font_points: float) -> None:
    """Labels that are wider than their columns shrink, or else stand upright."""
    for plot in chart.plots:
        labelled = [series for series in plot.iterchildren(C.ser) if series.find(C.dLbls) is not None]
        kind = kinds.of_plot(plot)
        if not labelled or kind.name != "column":
            continue
        count = max(len(data.points_of(data.read(series))) for series in labelled)
        gap = chart_xml.parse_int(plot, "gapWidth") / 100
        side_by_side = 1 if kind.stacked or len(labelled) == 1 else len(labelled) + gap
        room = _PLOT_SHARE * width_points / max(1, count) / side_by_side
        fitting = int(room / _DIGIT_EMS / max(map(_longest, labelled)))
        is_upright = fitting < _LEAST_POINTS
        size = min(font_points, max(_LEAST_POINTS, int(room / 1.1)) if is_upright else fitting)
        for labels in (series.findall(C.dLbls)[0] for series in labelled if fitting < font_points):
            edit.steps.set(chart_style.text_properties(edit, labels), {"sz": str(round(size * 100))})
            if is_upright:
                frame = edit.steps.ensure(labels, C.txPr, A.bodyPr)
                edit.steps.set(frame, {"rot": axes.QUARTER_TURN_LEFT, "vert": "horz"})


def _longest(series: Element) -> int:
    """How many characters its longest label has."""
    values = data.read(series)["values"]
    numbers = {value for value in values.points if isinstance(value, int | float)}
    return max([1, *(len(number_text.label(n, values.number_format or data.GENERAL)) for n in numbers)])
