"""The parts of a chart as addresses name them. A part has an address even while it is not shown.

A part's node keeps the part and element of its chart's own node, and has a `Part` as its `detail`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from docpatch.charts import axes, categories, chart_xml, data
from docpatch.charts import chart as charts
from docpatch.charts.chart import Chart
from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol import addresses
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node

_INSIDE = {
    "chart": ("title", "legend", "plot", "labels", "table", "gridlines"),
    "axis": ("title", "gridlines", "minor_gridlines"),
    "series": ("labels", "error_bars", "trendline"),
    "point": ("labels",),
}
_NUMBERED = {"chart": ("series1", "series:NAME", "axis:value", "axis:category"), "series": ("point1",)}
_ALIASES = {"x": "category", "y": "value", "x2": "category2", "y2": "value2"}


class Part(NamedTuple):
    name: str = "chart"
    axis: str | None = None
    series: Element | None = None
    point: int | None = None
    """From 0."""


def of(node: Node) -> Part:
    return node.detail if isinstance(node.detail, Part) else Part()


def node_for(chart: Node, part: Part) -> Node:
    return Node(f"chart_{part.name}", chart.part, chart.element, detail=part)


def frame(node: Node) -> Node:
    """The node of the whole chart."""
    if not isinstance(node.detail, Part):
        return node
    return Node(
        "chart" if node.element.tag in (C.chart, charts.EXTENDED) else "shape", node.part, node.element
    )


def lookup(model: Model, parent: Node, token: str) -> list[Node]:
    chart, part = charts.require(model.package, parent), of(parent)
    prefix, number = addresses.numbered(token) or ("", 0)
    scheme, _, name = token.partition(":")
    if part.name == "chart" and token == "gridlines":
        found = [_axis(chart, "value")._replace(name=token)]
    elif token in _INSIDE.get(part.name, ()):
        found = [part._replace(name=token)]
    elif part.name == "chart" and prefix == "series":
        found = [Part("series", series=addresses.nth(chart.series, prefix, number))]
    elif part.name == "chart" and scheme == "series":
        found = _series_named(chart, name)
    elif part.name == "chart" and scheme == "axis":
        found = [_axis(chart, _ALIASES.get(name, name))]
    elif part.name == "series" and prefix == "point":
        count = len(data.points_of(data.read(require_series(chart, part))))
        found = [part._replace(name="point", point=addresses.nth(range(count), prefix, number))]
    else:
        valid = [*_NUMBERED.get(part.name, ()), *_INSIDE.get(part.name, ())]
        raise addresses.unknown(token, ", ".join(valid) or f"nothing after {part.name}")
    return [node_for(parent, each) for each in found]


def path(model: Model, node: Node) -> str:
    return "/".join([model.path(frame(node)), *_steps(charts.find(model.package, node), of(node))])


def _steps(chart: Chart | None, part: Part) -> list[str]:
    """What follows the chart's own address; nothing for a series that has been deleted."""
    found = [f"axis:{part.axis}"] if part.axis else []
    if part.series is not None:
        if chart is None or (element := series_in(chart, part)) is None:
            return []
        found.append(f"series{chart.series.index(element) + 1}")
    if part.point is not None:
        found.append(f"point{part.point + 1}")
    return found if part.name in _INSIDE else [*found, part.name]


def series_in(chart: Chart, part: Part) -> Element | None:
    """The part's series. Where a shared chart was copied for editing, its counterpart in the copy."""
    if part.series is None or part.series in chart.series:
        return part.series
    if part.series.getparent() is None:
        return None
    return next(
        (e for e in chart.series if chart_xml.get(e, "idx") == chart_xml.get(part.series, "idx")), None
    )


def require_series(chart: Chart, part: Part) -> Element:
    if (element := series_in(chart, part)) is None:
        raise DocpatchError("STALE_TARGET", "An earlier operation of this patch deleted that series.")
    if part.point is not None and part.point >= len(data.points_of(data.read(element))):
        raise DocpatchError("STALE_TARGET", "An earlier operation of this patch deleted that point.")
    return element


def require_axis(chart: Chart, part: Part) -> Element:
    if (axis := axes.named(chart).get(part.axis or "")) is None:
        raise DocpatchError("STALE_TARGET", "An earlier operation of this patch removed that axis.")
    return axis


def for_point(holder: Element | None, tag: str, index: int | None) -> Element | None:
    """The `c:dPt` or `c:dLbl` of one point."""
    found = () if holder is None else holder.iterchildren(tag)
    return next((each for each in found if chart_xml.parse_int(each, "idx") == index), None)


def element_of(chart: Chart, part: Part) -> Element | None:
    """The markup of those parts that can hold text, if they are there."""
    owner = axes.named(chart).get(part.axis) if part.axis else chart.body
    if part.series is not None:
        owner = series_in(chart, part)
    if owner is None or part.name not in ("chart", "axis", "series", "title", "labels", "point"):
        return None
    if part.point is not None:
        return for_point(owner.find(C.dLbls), C.dLbl, part.point)
    return {"title": owner.find(C.title), "labels": owner.find(C.dLbls)}.get(part.name, owner)


def data_lines(chart: Chart, part: Part) -> list[str]:
    """The data that a part shows, a line for the categories and one for each series."""
    element = series_in(chart, part)
    if part.name not in ("chart", "series", "point") or (part.name != "chart" and element is None):
        return []
    lines, previous = [], None
    shown = slice(None) if part.point is None else slice(part.point, part.point + 1)
    for one in chart.read() if element is None else [data.read(element)]:
        labels = categories.shown(one.get("categories"), from_1904=chart.from_1904)[shown]
        if labels and labels != previous:
            lines.append("\t".join(["", *map(categories.text_of, labels)]))
        previous = labels
        values = [*data.points_of(one)[shown], *data.points_of(one, "sizes")[shown]]
        lines.append("\t".join([data.name_of(one), *map(data.text_of, values)]))
    return lines


def _series_named(chart: Chart, name: str) -> list[Part]:
    names = [data.name_of(one).strip() for one in chart.read()]
    if name.strip() not in names:
        raise DocpatchError(
            "TARGET_NOT_FOUND", f'The chart has no series "{name}".{nearest(name, names)}', valid=names
        )
    return [
        Part("series", series=e) for e, own in zip(chart.series, names, strict=True) if own == name.strip()
    ]


def _axis(chart: Chart, name: str) -> Part:
    valid = [f"axis:{each}" for each in axes.named(chart)]
    if f"axis:{name}" not in valid:
        message = f"The chart has no axis:{name}. It has {', '.join(valid) or 'no axes'}."
        raise DocpatchError("TARGET_NOT_FOUND", message, valid=valid)
    return Part("axis", axis=name)


def insert_by_index(edit: Edit, parent: Element, child: Element, copy_of: Sequence[Element] = ()) -> None:
    """Put a point's formatting or label among the others, which stand in the order of their points."""
    index = chart_xml.parse_int(child, "idx")
    later = next(
        (each for each in parent.iterchildren(xml.tag_of(child)) if chart_xml.parse_int(each, "idx") > index),
        None,
    )
    if later is None:
        edit.steps.add(parent, child, copy_of=copy_of)
    else:
        edit.steps.insert(child, before=later, copy_of=copy_of)
