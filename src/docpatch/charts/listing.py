"""The `charts` view of either format."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from docpatch.charts import (
    axes,
    categories,
    chart_elements,
    chart_xml,
    data,
    data_writer,
    kinds,
    parts,
    waterfall,
)
from docpatch.charts import chart as charts
from docpatch.charts.chart import Chart
from docpatch.charts.data import Series
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node


def view(package: Package, nodes: Iterable[Node]) -> Listing:
    rows = (partial(_row, package, node) for node in dict.fromkeys(map(parts.frame, nodes)))
    fields = ["at", "kind", "categories", "series", "title", "stacked", "workbook"]
    return Listing(fields, rows, ["axes", "legend", "groups", "number_formats", "ranges", "totals"])


def _row(package: Package, node: Node) -> Row:
    chart = charts.find(package, node)
    if chart is None:
        is_there = charts.part_of(package, node) is not None
        return {
            "at": node,
            "kind": f"{charts.extended_kind(package, node)} (not editable)" if is_there else "missing",
        }
    series, every = chart.read(), list(map(kinds.of_plot, chart.plots))
    labels = [categories.shown(one.get("categories"), from_1904=chart.from_1904) for one in series]
    has_x = [
        data.is_xy(e) and all(isinstance(x, int | float | None) for x in own)
        for e, own in zip(chart.series, labels, strict=True)
    ]
    shared = next((own for own, is_x in zip(labels, has_x, strict=True) if own and not is_x), [])
    legend, state = chart.body.find(C.legend), data_writer.workbook_state(package, chart)
    positions = {value: name for name, value in chart_elements.LEGEND_POSITIONS.items()}
    row: dict[str, Any] = {
        "at": node,
        "kind": "+".join(dict.fromkeys(kind.name for kind in every)),
        "categories": shared,
        "series": [
            _series(one, own if is_x else []) for one, own, is_x in zip(series, labels, has_x, strict=True)
        ],
        "title": chart_elements.title_of(chart.body),
        "stacked": next((kind.stacked for kind in every if kind.stacked), None),
        "workbook": None if state == "embedded" else state,
        "axes": {name: _axis(axis) for name, axis in axes.named(chart).items()} or None,
        "legend": "none" if legend is None else positions.get(chart_xml.get(legend, "legendPos") or "r"),
        "groups": [_group(chart, element) for element in chart.series],
        "number_formats": [one["values"].number_format if "values" in one else None for one in series],
        "ranges": [
            {role: data.formula_of(slot) for role, slot in data.slots(e).items()} for e in chart.series
        ],
    }

    if steps := waterfall.read(chart):
        values = [chart_xml.number_in(data.text_of(value)) for value in steps.values.points]
        row |= {
            "kind": "waterfall",
            "stacked": None,
            "series": [{"name": steps.name, "values": values}],
            "totals": steps.total_names,
        }
    return row


def _series(one: Series, x: list[categories.Category]) -> dict[str, Any]:
    extra = {"x": x, "sizes": list(data.points_of(one, "sizes"))}
    return {"name": data.name_of(one), "values": list(data.points_of(one))} | {
        k: v for k, v in extra.items() if v
    }


def _group(chart: Chart, element: Element) -> str:
    is_secondary = axes.is_secondary(chart, xml.parent_of(element))
    return kinds.of_series(element).name + (" secondary" if is_secondary else "")


def _axis(axis: Element) -> dict[str, Any]:
    scaling, number_format = axis.find(C.scaling), axis.find(f"{C.numFmt}[@sourceLinked='0']")
    found = {
        "title": chart_elements.title_of(axis) or None,
        "min": chart_xml.number_in(chart_xml.get(scaling, "min")),
        "max": chart_xml.number_in(chart_xml.get(scaling, "max")),
        "major_unit": chart_xml.number_in(chart_xml.get(axis, "majorUnit")),
        "log_base": chart_xml.number_in(chart_xml.get(scaling, "logBase")),
        "number_format": None if number_format is None else number_format.get("formatCode"),
        "reverse": chart_xml.get(scaling, "orientation") == "maxMin" or None,
        "show": False if chart_xml.is_on(axis, "delete") else None,
    }
    return {name: value for name, value in found.items() if value is not None}
