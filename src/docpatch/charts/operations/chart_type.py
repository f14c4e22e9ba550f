"""Changing the kind of a chart, or of one series."""

from collections.abc import Iterable
from typing import ClassVar

from docpatch.charts import chart_style, kinds, parts, plots
from docpatch.charts.chart_operation import ChartOperation
from docpatch.charts.kinds import Kind
from docpatch.charts.plots import Group
from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit


class SetChartType(ChartOperation, tag="set_chart_type", kw_only=True):
    """Change the kind of a chart, or of one series to combine column, line and area.

    Data, titles and series colours stay. `secondary` puts a series on a second value axis.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3/sh5#a3f9", "kind": "bar", "stacked": True}

    kind: kinds.Name | None = None
    stacked: kinds.Stacked | None = None
    secondary: bool | None = None

    def run(self, edit: Edit) -> None:
        if (self.kind, self.stacked, self.secondary) == (None, None, None):
            raise DocpatchError("INVALID_REQUEST", 'Give "kind", "stacked" or "secondary".')
        chart, part = self.open(edit, "chart", "series")
        old = {element: plots.group_of(chart, element) for element in chart.series}
        if not old:
            raise DocpatchError("UNSUPPORTED_OPERATION", "The chart has no series. Use set_chart_data first.")
        chosen = list(old) if part.series is None else [parts.require_series(chart, part)]
        if part.series is None and self.kind is None:  # In a combination, the first kind is meant.
            chosen = [element for element in chosen if old[element] == old[chosen[0]]]
        others = [group for element, group in old.items() if element not in chosen]
        wanted = old | {element: self._group(old[element], others) for element in chosen}
        plots.require_possible(wanted.values())
        colors = _colors(e for e in old if not wanted[e].kind.is_round)
        had_text_as_x, was_hidden = plots.has_text_as_x(chart), plots.hidden_by_pie(chart)
        plots.rearrange(edit, chart, wanted)
        edit.confirm(
            {e: plots.group_of(chart, e) for e in chart.series} == wanted, "each series is of its kind"
        )
        edit.confirm(_colors(colors) == colors, "each series keeps its colour")
        plots.require_drawn(chart, had_text_as_x=had_text_as_x, was_hidden=was_hidden)

    def _group(self, old: Group, others: list[Group]) -> Group:
        name = self.kind or old.kind.name
        if name not in plots.SETTINGS:
            raise DocpatchError("INVALID_REQUEST", f'A {name} chart can only become another. Give a "kind".')
        keeps_axis = old.secondary and (bool(others) or self.kind is None)
        group = plots.joining(
            others, name, secondary=keeps_axis if self.secondary is None else self.secondary
        )
        if self.stacked is not None:
            return group._replace(kind=Kind(name, self.stacked))
        stays_stacked = group not in others and (
            name == old.kind.flat or (group.kind.is_bars and old.kind.is_bars)
        )
        return group._replace(kind=Kind(name, old.kind.stacked)) if stays_stacked else group


def _colors(series: Iterable[Element]) -> dict[Element, object]:
    """The colour of each series that states one."""
    stated = {element: chart_style.color_of(element) for element in series}
    return {element: chart_style.color_key(color) for element, color in stated.items() if color is not None}
