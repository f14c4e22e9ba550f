"""Changing a chart's data and series."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from docpatch.charts import (
    axes,
    chart_elements,
    chart_xml,
    data,
    kinds,
    parts,
    plots,
    requests,
    source_range,
    waterfall,
)
from docpatch.charts import categories as category_lists
from docpatch.charts.chart import Chart
from docpatch.charts.chart_operation import ChartOperation
from docpatch.charts.data import Column, Series
from docpatch.charts.kinds import Kind
from docpatch.charts.parts import Part
from docpatch.charts.requests import Categories, DateFormat, SeriesData
from docpatch.charts.series_editor import Editor
from docpatch.charts.waterfall_sheet import Waterfall
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node


class DataOperation(ChartOperation, kw_only=True):
    embed: Annotated[
        bool, Meta(description="Give a new workbook to a chart whose own is linked or missing.")
    ] = False


class SetChartData(DataOperation, tag="set_chart_data", kw_only=True):
    """Replace a chart's data, in the chart and its workbook.

    Without `categories`, the series named are updated or added, and the others stay. With them, `series` is the
    whole list. Series keep their formatting, and points keep theirs by category.
    """

    risk = "medium"
    overwrites = True
    example: ClassVar = {
        "target": "s3/sh5#a3f9",
        "categories": ["Q1", "Q2"],
        "series": [{"name": "Sales", "values": [4.2, 5.1]}],
    }

    categories: Categories | None = None
    series: Annotated[list[SeriesData], Meta(min_length=1, max_length=requests.MOST_SERIES)] | None = None
    date_format: DateFormat | None = None
    source: requests.Source | None = None
    totals: requests.Totals | None = None

    def run(self, edit: Edit) -> None:
        if (self.categories is None and self.series is None and self.totals is None) == (
            self.source is None
        ) and not (self.source and self.totals):
            raise DocpatchError("INVALID_REQUEST", 'Give "categories", "series" or both; or else a "source".')
        if self.source is not None:
            table = source_range.read(edit, self.source)
            series: list[SeriesData] = [*table.series]
            replace(
                self,
                source=None,
                categories=table.categories,
                series=series,
                date_format=self.date_format or table.date_format,
            ).run(edit)
            return
        chart, _ = self.open(edit, "chart")
        if steps := waterfall.read(chart):
            self._set_waterfall(edit, chart, steps)
        elif self.totals is not None:
            raise DocpatchError("INVALID_REQUEST", '"totals" is for a waterfall.')
        else:
            self._set(edit, Editor(edit, chart, embed=self.embed))

    def _set_waterfall(self, edit: Edit, chart: Chart, old: Waterfall) -> None:
        if len(self.series or ()) > 1:
            raise DocpatchError("INVALID_REQUEST", "A waterfall takes one series: its totals and changes.")
        before = {"name": data.named(old.name), "categories": old.categories, "values": old.values}
        shared = requests.categories_of(self.categories, before, self.date_format, from_1904=chart.from_1904)
        series = requests.series_of(
            self.series[0] if self.series else _as_it_is(before), shared, before, Kind("column")
        )
        names = set(map(data.text_of, data.points_of(series, "categories")))
        # The old totals hold as long as they are all still there.
        totals = old.total_names if self.totals is None and names.issuperset(old.total_names) else self.totals
        has_labels = chart_elements.are_shown(chart.series[-1].find(C.dLbls))
        waterfall.write(edit, chart, waterfall.of(series, totals), labels=has_labels, embed=self.embed)

    def _set(self, edit: Edit, editor: Editor) -> None:
        chart, old = editor.chart, editor.old
        first = next((one for one in old.values() if "categories" in one), {})
        shared = requests.categories_of(self.categories, first, self.date_format, from_1904=chart.from_1904)
        requested = self.series or [_as_it_is(one) for one in old.values()]
        if not requested:
            raise DocpatchError("INVALID_REQUEST", 'The chart is empty, so give "series" too.')
        is_partial = self.categories is None and self.series is not None
        matched = _named(requested, old) if is_partial else _matched(requested, old)
        wanted: dict[Element, Series] = dict(old) if is_partial else {}
        staying = list(dict.fromkeys([*wanted, *(element for element in matched if element is not None)]))
        for number, (request, element) in enumerate(zip(requested, matched, strict=True), 1):
            if element is None:
                group = plots.group_of(chart, [*wanted][-1]) if wanted else editor.last_group
                element = editor.add(group, len(request.values), staying)
                staying.append(element)
                if is_partial and request.name and old:
                    edit.warn(
                        f'The series "{request.name[:80]}" is new. To rename one, give "categories" too.'
                    )
            before = old.get(element) or _like([*old.values()][-1] if old else {}, number)
            wanted[element] = requests.series_of(request, shared, before, kinds.of_series(element))
        editor.write(wanted)
        for pair in axes.groups(chart)[:1] if self.date_format else ():
            axes.set_number_format(edit, pair[0], self.date_format)


class AddChartSeries(DataOperation, tag="add_chart_series", kw_only=True):
    """Add a series to a chart. It is like the last one, unless `kind` or `secondary` says otherwise."""

    risk = "medium_high"
    example: ClassVar = {"target": "s3/sh5#a3f9", "name": "Target", "values": [5, 5], "kind": "line"}

    name: str
    values: requests.Numbers
    x: requests.Numbers | None = None
    sizes: requests.Numbers | None = None
    number_format: requests.NumberFormat | None = None
    kind: kinds.Name | None = None
    secondary: bool | None = None

    def run(self, edit: Edit) -> Node:
        chart, _ = self.open(edit, "chart")
        editor = Editor(edit, chart, embed=self.embed)
        old, group = editor.old, editor.last_group
        if self.kind is not None or self.secondary is not None:
            groups = [plots.group_of(chart, element) for element in old]
            group = plots.joining(groups, self.kind or group.kind.name, secondary=bool(self.secondary))
            if group not in groups:
                plots.require_possible([*groups, group])
        request = SeriesData(**{name: getattr(self, name) for name in SeriesData.__struct_fields__})
        peers = [
            one for element, one in old.items() if plots.group_of(chart, element).secondary == group.secondary
        ]
        like = _like(
            peers[-1]
            if peers
            else {r: c for one in old.values() for r, c in one.items() if r == "categories"},
            0,
        )
        series = requests.series_of(request, None, like, group.kind)
        element = editor.add(group, len(self.values), list(old))
        editor.write({**old, element: series})
        return parts.node_for(edit.target(), Part("series", series=element))


class DeleteChartSeries(DataOperation, tag="delete_chart_series", kw_only=True):
    """Delete a series from a chart and its workbook."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "s3/sh5#a3f9/series2"}

    def run(self, edit: Edit) -> Node:
        chart, part = self.open(edit, "series")
        doomed = parts.require_series(chart, part)
        if len(chart.series) == 1:
            raise DocpatchError(
                "INVALID_REQUEST", "This is the chart's only series. Delete the chart instead."
            )
        editor = Editor(edit, chart, embed=self.embed)
        editor.write({element: one for element, one in editor.old.items() if element is not doomed})
        return parts.frame(edit.target())


class SwitchChartRowsColumns(DataOperation, tag="switch_chart_rows_columns", kw_only=True):
    """Make a chart's categories its series, and its series its categories."""

    risk = "medium"
    example: ClassVar = {"target": "s3/sh5#a3f9"}

    def run(self, edit: Edit) -> None:
        chart, _ = self.open(edit, "chart")
        kind = kinds.of_plot(chart.plots[0]) if len(chart.plots) == 1 else None
        if kind is None or kind.is_xy or kind.name == "stock" or not any(map(data.points_of, chart.read())):
            message = (
                "Scatter, bubble, stock, combined and empty charts cannot be switched. Use set_chart_data."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        editor = Editor(edit, chart, embed=self.embed)
        series = _transposed(list(editor.old.values()), from_1904=chart.from_1904)
        elements = list(editor.old)[: len(series)]
        for element in (
            elements if not kind.is_round else ()
        ):  # What marked out one point would now mark another.
            chart_xml.drop(edit, element, "dPt")
            chart_xml.drop(edit, element.find(C.dLbls), "dLbl")
        while len(elements) < len(series):
            elements.append(editor.add(editor.last_group, len(editor.old), elements))
        editor.write(dict(zip(elements, series, strict=True)), transposed=True)


def _as_it_is(series: Series) -> SeriesData:
    return SeriesData(values=[None if isinstance(value, str) else value for value in data.points_of(series)])


def _like(series: Series, number: int) -> Series:
    """What a new series takes from its neighbour: the categories, and the format of the values."""
    like = {role: column for role, column in series.items() if role == "categories"}
    if "values" in series:
        like["values"] = series["values"]
    return like | {"name": data.named(f"Series {number}")}


def _named(requested: Sequence[SeriesData], old: dict[Element, Series]) -> list[Element | None]:
    """Each series by its name, or by its place if the request gives none. None for a new one."""
    free, found = list(old), list[Element | None]()
    for request in requested:
        fitting = (
            e
            for e in free
            if request.name and data.name_of(old[e]).strip().casefold() == request.name.strip().casefold()
        )
        found.append(element := next(fitting, None))
        free = [each for each in free if each is not element]
    for index, (request, element) in enumerate(zip(requested, old, strict=False)):
        if found[index] is None and element in free and not (request.name and data.name_of(old[element])):
            found[index] = element
    return found


def _matched(requested: Sequence[SeriesData], old: dict[Element, Series]) -> list[Element | None]:
    by_name = {data.name_of(one): element for element, one in old.items()}
    names = {request.name for request in requested}
    is_distinct = len(by_name) == len(old) and len(names) == len(requested) and None not in names
    if is_distinct and (names <= by_name.keys() or names >= by_name.keys()):
        return [by_name.get(request.name or "") for request in requested]
    return [*old, *[None] * len(requested)][: len(requested)]


def _transposed(series: list[Series], *, from_1904: bool) -> list[Series]:
    first = next(one for one in series if "values" in one)
    labels = category_lists.shown(first.get("categories"), from_1904=from_1904)
    count = max(len(data.points_of(one)) for one in series)
    requests.require_size(count, 0)
    names = Column((tuple(data.name_of(one) or None for one in series),))
    found = []
    for index in range(count):
        label = labels[index] if index < len(labels) else None
        name = category_lists.text_of(label)
        values = tuple(next(iter(data.points_of(one)[index : index + 1]), None) for one in series)
        one = {"categories": names, "values": Column((values,), first["values"].number_format)}
        found.append(one | ({"name": data.named(name)} if name else {}))
    return found
