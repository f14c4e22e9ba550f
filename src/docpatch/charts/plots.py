"""Puts series into plots of a kind. A combination chart has a plot for each kind and pair of axes."""

from collections.abc import Collection
from typing import NamedTuple

from docpatch.charts import axes, bounds, chart_style, chart_xml, data, kinds, label_colors
from docpatch.charts.chart import Chart
from docpatch.charts.chart_xml import Setting
from docpatch.charts.kinds import Kind
from docpatch.drawing import fills
from docpatch.drawing.palette import Palette
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_UPRIGHT = Kind("column")
_BACK_TO_FRONT = (C.areaChart, C.barChart, C.lineChart)
SETTINGS: dict[str, dict[str, Setting]] = {
    "column": {"barDir": "col", "gapWidth": 60},
    "bar": {"barDir": "bar", "gapWidth": 60},
    "line": {"marker": True},
    "area": {},
    "pie": {"firstSliceAng": 0},
    "doughnut": {"firstSliceAng": 0, "holeSize": 60},
    "scatter": {"scatterStyle": "lineMarker"},
    "bubble": {"bubbleScale": 100, "showNegBubbles": False},
    "radar": {"radarStyle": "marker"},
}


class Group(NamedTuple):
    """What decides the plot that a series belongs in."""

    kind: Kind
    secondary: bool = False


def group_of(chart: Chart, element: Element) -> Group:
    return Group(kinds.of_series(element), axes.is_secondary(chart, xml.parent_of(element)))


def joining(groups: Collection[Group], name: str, *, secondary: bool) -> Group:
    """The group of that kind on that axis, stacked if the one among `groups` is."""
    known = (group for group in groups if (group.kind.name, group.secondary) == (name, secondary))
    return next(known, Group(Kind(name), secondary))


def require_possible(groups: Collection[Group]) -> None:
    """Refuse what Office cannot draw in one chart."""
    names = sorted({group.kind.name for group in groups})
    problem = None
    if unstackable := [g.kind.name for g in groups if g.kind.stacked and not g.kind.can_stack]:
        problem = f'A {unstackable[0]} chart cannot be "stacked".'
    elif len(names) > 1 and not set(names) <= set(kinds.COMBINABLE):
        problem = f"Only column, line and area combine in one chart, not {' and '.join(names)}."
    elif any(
        group.secondary and (group.kind.is_round or group.kind.name not in SETTINGS) for group in groups
    ):
        problem = f"A {names[0]} chart has no secondary axis."
    elif all(group.secondary for group in groups):
        problem = "At least one series must be on the primary axis."
    elif len(set(groups)) > len({(group.kind.name, group.secondary) for group in groups}):
        problem = "Series of one kind on one axis are either all stacked or none is."
    if problem:
        raise DocpatchError("INVALID_REQUEST", problem)


def add(edit: Edit, chart: Chart, element: Element, group: Group) -> None:
    """Put a series last in the plot of its group, which is made, with axes, if need be."""
    plot = _find(chart, group)
    if plot is None:
        pair = [] if group.kind.is_round else next(iter(axes.groups(chart)[group.secondary :]), [])
        if not pair and not group.kind.is_round:
            pair = axes.add_pair(edit, chart, secondary=group.secondary)
            axes.adapt(edit, pair, _UPRIGHT, group.kind)
            for primary in axes.groups(chart)[:1]:
                axes.follow(edit, pair, primary)
        plot = _insert(edit, chart, group, pair)
        axes.fit_crossing(edit, chart)
    if element.getparent() is None:
        edit.steps.add(plot, element)
    else:
        chart_xml.move_last(edit, element, plot)


def rearrange(edit: Edit, chart: Chart, wanted: dict[Element, Group]) -> None:
    """Move series to other groups. `wanted` has every series of the chart."""
    old = {element: group_of(chart, element) for element in wanted}
    moving = [element for element in wanted if wanted[element] != old[element]]
    pairs, first, palette = axes.groups(chart), next(iter(wanted)), chart_style.palette_of(edit, chart.part)
    for secondary, pair in enumerate(pairs[:2]):
        before = next((g.kind for g in old.values() if g.secondary == secondary), _UPRIGHT)
        after = [g.kind for g in wanted.values() if g.secondary == secondary]
        if after and before not in after:
            axes.adapt(edit, pair, before, after[0])
    for element in moving:
        color = chart_style.color_of(element)
        color = fills.color(edit.package, chart_style.automatic_color(element)) if color is None else color
        plot = xml.parent_of(element)
        if element.find(C.dLbls) is None and (labels := plot.find(C.dLbls)) is not None:
            edit.steps.add(element, xml.clone(labels), copy_of=[labels])
        add(edit, chart, element, wanted[element])
        _convert(edit, element, old[element].kind, wanted[element].kind, color, palette)
    drop_empty(edit, chart, pairs[0] if pairs else [])
    if moving:
        axes.fit_crossing(edit, chart)
        if not any(group.kind.is_bars for group in old.values()):
            bounds.start_bars_at_zero(edit, chart)
        for element in moving:
            label_colors.make_readable(edit, element, palette)
        chart_xml.drop(edit, chart.body, "view3D", "floor", "sideWall", "backWall")
    if wanted[first].kind.name not in ("bar", *kinds.COMBINABLE):
        chart_xml.drop(edit, chart.area, "dTable")


def has_text_as_x(chart: Chart) -> bool:
    columns = (data.read(element).get("categories") for element in chart.series if data.is_xy(element))
    return any(column and column.number_format is None for column in columns)


def hidden_by_pie(chart: Chart) -> int:
    """How many series are not drawn, since a pie shows only its first."""
    pies = (plot for plot in chart.plots if kinds.of_plot(plot).flat in ("pie", "of_pie"))
    return sum(len(plot.findall(C.ser)[1:]) for plot in pies)


def require_drawn(chart: Chart, *, had_text_as_x: bool, was_hidden: int) -> None:
    """Refuse a change after which the chart shows its data less truly than it did."""
    if hidden_by_pie(chart) > was_hidden:
        message = "A pie shows only its first series. Use a doughnut or stacked columns, or keep one series."
        raise DocpatchError("INVALID_REQUEST", message)
    if not had_text_as_x and has_text_as_x(chart):
        message = "Text as x values would be drawn as 1, 2, 3. Give numbers or dates, or use a line chart."
        raise DocpatchError("INVALID_REQUEST", message)


def drop_empty(edit: Edit, chart: Chart, primary: list[Element]) -> None:
    empty = [plot for plot in chart.plots if plot.find(C.ser) is None]
    edit.steps.remove(*empty)
    if empty:
        axes.drop_unused(edit, chart, primary)


def _find(chart: Chart, group: Group) -> Element | None:
    return next(
        (p for p in chart.plots if Group(kinds.of_plot(p), axes.is_secondary(chart, p)) == group), None
    )


def _insert(edit: Edit, chart: Chart, group: Group, pair: list[Element]) -> Element:
    kind = group.kind
    plot = chart_xml.make(
        "barChart" if kind.is_bars else f"{kind.name}Chart", varyColors=kind.is_round, **SETTINGS[kind.name]
    )
    if kind.can_stack:
        chart_xml.put(
            edit,
            plot,
            grouping=kinds.GROUPINGS.get(kind.stacked, "clustered" if kind.is_bars else "standard"),
        )
    if kind.is_bars and kind.stacked:
        chart_xml.put(edit, plot, overlap=100)
    for axis in pair[:2]:
        edit.steps.add(plot, xml.make(C.axId, {"val": chart_xml.get(axis, "axId") or ""}))

    def depth(each: Element) -> tuple[bool, int]:
        return axes.is_secondary(chart, each), _BACK_TO_FRONT.index(
            each.tag
        ) if each.tag in _BACK_TO_FRONT else 0

    edit.steps.add(chart.area, plot)
    if (front := next((each for each in chart.plots if depth(each) > depth(plot)), None)) is not None:
        edit.steps.move(plot, before=front)
    return plot


def _convert(edit: Edit, element: Element, old: Kind, new: Kind, color: Element, palette: Palette) -> None:
    """Leave a series only what its new kind allows."""
    if new.name == "bubble" and "sizes" not in data.slots(element):
        raise DocpatchError("INVALID_REQUEST", 'A bubble chart needs "sizes". Make a new one with add_chart.')
    for role, slot in data.slots(element).items():
        edit.steps.rename(slot, C(data.slot_name(element, role)))
    if new.name != "bubble":
        chart_xml.drop(edit, element, "bubbleSize")
    if (old.is_bars and new.is_bars) or (old.is_round and new.is_round) or old.name == new.name:
        chart_xml.drop(edit, element, "shape")
    else:
        chart_style.dress(edit, element, new, color, len(data.points_of(data.read(element))), palette)
        chart_xml.drop(edit, element, "extLst")
    if new.is_round or new.name == "radar" or new.stacked:
        chart_xml.drop(edit, element, "trendline")
    if new.is_round or new.name == "radar":
        chart_xml.drop(edit, element, "errBars")
    for bars in element.findall(C.errBars):
        if chart_xml.get(bars, "errDir") == "x" and not new.is_xy:
            edit.steps.remove(bars)
    for labels in list(element.iter(C.dLbls, C.dLbl)):
        if chart_xml.get(labels, "dLblPos") not in new.label_positions.values():
            chart_xml.drop(edit, labels, "dLblPos")
        if not new.is_round:
            chart_xml.drop(edit, labels, "showLeaderLines", "leaderLines")
        if not new.is_round and chart_xml.is_on(labels, "showPercent"):
            chart_xml.put(edit, labels, showPercent=False, showVal=True)
            chart_xml.drop(edit, labels, "numFmt")
