"""The fixed bounds of axes: bars start at zero, and new data is never cut off."""

import math

from docpatch.charts import axes, chart_xml, data, kinds
from docpatch.charts.chart import Chart
from docpatch.charts.data import Series
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

Span = tuple[float, float]
_MOST_TICKS = 25


def start_bars_at_zero(edit: Edit, chart: Chart) -> None:
    """Left to itself, Office starts the axis of values that are alike far above zero, which misleads."""
    spans = _spans({element: data.read(element) for element in chart.series})
    for plot in chart.plots:
        kind, pair = kinds.of_plot(plot), axes.of_plot(plot)
        if kind.is_bars and kind.stacked != "percent" and pair and pair[1] in spans:
            (low, high), scaling = spans[pair[1]], edit.steps.ensure(pair[1], C.scaling)
            end = "min" if low >= 0 < high else "max" if low < 0 >= high else None
            if end and chart_xml.get(scaling, end) is None and chart_xml.get(scaling, "logBase") is None:
                chart_xml.put(edit, scaling, **{end: 0})


def make_room(edit: Edit, old: dict[Element, Series], new: dict[Element, Series]) -> None:
    """Free each bound that would hide more than it did. A bound that cropped the old data on purpose stays."""
    before = _spans({element: one for element, one in old.items() if element in new})
    for axis, (low, high) in _spans(new).items():
        scaling = axis.find(C.scaling)
        least, most = (chart_xml.number_in(chart_xml.get(scaling, end)) for end in ("min", "max"))
        old_low, old_high = before.get(axis, (math.inf, -math.inf))
        freed = ["min"] if least is not None and low < min(least, old_low) else []
        freed += ["max"] if most is not None and high > max(most, old_high) else []
        if freed and axis.tag == C.dateAx and (low > old_low or high < old_high):
            freed = ["min", "max"]  # The period has moved on as a whole.
        if freed:
            chart_xml.drop(edit, scaling, *freed)
            unit = chart_xml.number_in(chart_xml.get(axis, "majorUnit"))
            if axis.tag == C.valAx and unit and (high - min(low, least or 0)) / unit > _MOST_TICKS:
                chart_xml.drop(edit, axis, "majorUnit", "minorUnit")
            edit.warn(f'The axis\'s fixed "{freed[-1]}" would have hidden new data, and is now automatic.')


def _spans(series: dict[Element, Series]) -> dict[Element, Span]:
    """The least and the greatest number that each axis has to show."""
    shown: dict[Element, list[float]] = {}
    stacks: dict[tuple[Element, int, bool], float] = {}
    for element, one in series.items():
        plot = xml.parent_of(element)
        if not (pair := axes.of_plot(plot)):
            continue
        kind = kinds.of_plot(plot)
        if pair[0].tag != C.catAx:
            shown.setdefault(pair[0], []).extend(
                x for x in data.points_of(one, "categories") if isinstance(x, int | float)
            )
        for index, value in enumerate(data.points_of(one) if kind.stacked != "percent" else ()):
            if isinstance(value, int | float):
                if kind.stacked:
                    key = plot, index, kind.is_bars and value < 0
                    value = stacks[key] = stacks.get(key, 0) + value
                shown.setdefault(pair[1], []).append(value)
    return {axis: (min(numbers), max(numbers)) for axis, numbers in shown.items() if numbers}
