"""A chart's axes: which are which, and keeping them in step with the plots that use them."""

from docpatch.charts import categories, chart_style, chart_xml, data, kinds
from docpatch.charts.chart import Chart
from docpatch.charts.kinds import Kind
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

TAGS = (C.catAx, C.dateAx, C.valAx, C.serAx)

_OWN_CHILDREN = {
    C.catAx: ("auto", "lblAlgn", "lblOffset", "tickLblSkip", "tickMarkSkip", "noMultiLvlLbl"),
    C.dateAx: (
        "auto",
        "lblOffset",
        "baseTimeUnit",
        "majorUnit",
        "majorTimeUnit",
        "minorUnit",
        "minorTimeUnit",
    ),
    C.valAx: ("crossBetween", "majorUnit", "minorUnit", "dispUnits"),
}
QUARTER_TURN_LEFT = "-5400000"
_TURNED = {"b": "l", "l": "b", "t": "r", "r": "t"}


def of_plot(plot: Element) -> list[Element]:
    """The category (or x) axis, the value axis, and in some 3-D charts the series axis."""
    by_id = {chart_xml.get(axis, "axId"): axis for axis in xml.parent_of(plot).iterchildren(*TAGS)}
    found = [by_id[id_] for each in plot.iterchildren(C.axId) if (id_ := each.get("val")) in by_id]
    return (
        sorted(found, key=lambda axis: (axis.tag == C.serAx, axis.tag == C.valAx)) if len(found) > 1 else []
    )


def groups(chart: Chart) -> list[list[Element]]:
    """The primary axes, then the secondary ones."""
    found = {axes[1]: axes for plot in chart.plots if (axes := of_plot(plot))}
    return sorted(
        found.values(), key=lambda axes: min(map(chart.area.index, axes[:2])) + chart.area.index(axes[1])
    )


def is_secondary(chart: Chart, plot: Element) -> bool:
    own = of_plot(plot)
    return bool(own) and own[1] is not groups(chart)[0][1]


def named(chart: Chart) -> dict[str, Element]:
    return {
        name + suffix: axis
        for suffix, group in zip(("", "2"), groups(chart), strict=False)
        for name, axis in zip(("category", "value", "series"), group, strict=False)
    }


def add_pair(edit: Edit, chart: Chart, *, secondary: bool) -> list[Element]:
    """Axes for upright columns; `adapt` makes them suit another kind."""
    taken = {chart_xml.get(axis, "axId") for axis in chart.area.iterchildren(*TAGS)}
    ids = [id_ for id_ in map(str, range(1001, 1003 + len(taken))) if id_ not in taken][:2]
    pair = [chart_xml.make("catAx", axPos="b"), chart_xml.make("valAx", axPos="r" if secondary else "l")]
    for axis, own, other in zip(pair, ids, ids[::-1], strict=True):
        chart_xml.put(edit, axis, axId=own, crossAx=other, delete=False, crosses="autoZero")
        chart_xml.put(edit, axis, majorTickMark="none", minorTickMark="none", tickLblPos="nextTo")
        edit.steps.add(axis, chart_xml.make("scaling", orientation="minMax"))
        set_number_format(edit, axis, None)
        edit.steps.add(chart.area, axis)
    category, value = pair
    chart_xml.put(
        edit,
        category,
        delete=secondary,
        tickLblPos="low",
        auto=True,
        lblAlgn="ctr",
        lblOffset=100,
        noMultiLvlLbl=False,
    )
    chart_xml.put(edit, value, crosses="max" if secondary else "autoZero", crossBetween="between")
    chart_style.outline(edit, category, chart_style.AXIS_LINE)
    chart_style.outline(edit, value, "none")
    if not secondary:
        edit.steps.add(value, chart_style.outline(edit, xml.make(C.majorGridlines), chart_style.GRIDLINE))
    return pair


def adapt(edit: Edit, pair: list[Element], old: Kind, new: Kind) -> None:
    """Make axes suit another kind of chart. Their titles, bounds and formatting stay where they still apply."""
    category, value = pair[:2]
    if (old.flat == "bar") != (new.flat == "bar"):
        for axis in (category, value):
            chart_xml.put(edit, axis, axPos=_TURNED.get(chart_xml.get(axis, "axPos") or "", "b"))
            for body in axis.iterfind(f"{C.title}//{{*}}bodyPr"):
                edit.steps.set(body, {"rot": QUARTER_TURN_LEFT if is_upright(axis) else "0"})
        # Bars are read from the top, and columns from the left.
        _run_backwards(edit, pair, new.flat == "bar")
    if old.is_xy != new.is_xy:
        retag(edit, category, C.valAx if new.is_xy else C.catAx)
    if (old.stacked == "percent") != (new.stacked == "percent"):
        chart_xml.drop(edit, value.find(C.scaling), "min", "max", "logBase")
        chart_xml.drop(edit, value, "majorUnit", "minorUnit", "dispUnits")
        set_number_format(edit, value, "0%" if new.stacked == "percent" else None)
    if new.name == "radar" and category.find(C.majorGridlines) is None:
        edit.steps.add(category, chart_style.outline(edit, xml.make(C.majorGridlines), chart_style.GRIDLINE))
    elif old.name == "radar" != new.name:
        chart_xml.drop(edit, category, "majorGridlines")


def is_upright(axis: Element) -> bool:
    return chart_xml.get(axis, "axPos") in ("l", "r")


def follow(edit: Edit, pair: list[Element], primary: list[Element]) -> None:
    """Make a secondary pair lay its categories out as the primary one does."""
    retag(edit, pair[0], xml.tag_of(primary[0]))
    _run_backwards(edit, pair, chart_xml.get(primary[0].find(C.scaling), "orientation") == "maxMin")


def _run_backwards(edit: Edit, pair: list[Element], backwards: bool) -> None:
    """The value axis would change sides with the categories, so it is sent back."""
    scaling, orientation = edit.steps.ensure(pair[0], C.scaling), "maxMin" if backwards else "minMax"
    if (chart_xml.get(scaling, "orientation") or "minMax") != orientation:
        chart_xml.put(edit, scaling, orientation=orientation)
        chart_xml.put(
            edit, pair[1], crosses="autoZero" if chart_xml.get(pair[1], "crosses") == "max" else "max"
        )


def fit_crossing(edit: Edit, chart: Chart) -> None:
    """Areas run from edge to edge, unless they share the chart with columns or lines."""
    is_edge_to_edge = all(kind.name == "area" or kind.is_xy for kind in map(kinds.of_plot, chart.plots))
    for axis in chart.area.iterchildren(C.valAx):
        chart_xml.put(edit, axis, crossBetween="midCat" if is_edge_to_edge else "between")


def misfits(chart: Chart) -> list[Element]:
    """Date axes whose categories are text, and would be shown as 1, 2, 3."""
    return [
        pair[0]
        for plot in chart.plots
        if (pair := of_plot(plot)) and pair[0].tag == C.dateAx
        for element in plot.findall(C.ser)[:1]
        if (column := data.read(element).get("categories")) and not categories.are_dates(column)
    ]


def retag(edit: Edit, axis: Element, tag: str) -> None:
    if axis.tag != tag:
        chart_xml.drop(edit, axis, *_OWN_CHILDREN.get(xml.tag_of(axis), ()))
        chart_xml.drop(edit, axis.find(C.scaling), "min", "max", "logBase")
        edit.steps.rename(axis, tag)
        set_number_format(edit, axis, None)


def set_number_format(edit: Edit, element: Element, code: str | None) -> None:
    """For an axis or labels. None follows the data's own format."""
    edit.steps.put(
        element,
        xml.make(C.numFmt, {"formatCode": code or data.GENERAL, "sourceLinked": "0" if code else "1"}),
    )


def drop_unused(edit: Edit, chart: Chart, primary: list[Element]) -> None:
    """Remove axes that lost their plots. If the `primary` ones did, the others take their place."""
    left = groups(chart)
    if primary and len(left) == 1 and left[0][1] is not primary[1]:
        category, value = primary[0], left[0][1]
        old_id, new_id = chart_xml.get(left[0][0], "axId"), chart_xml.get(category, "axId") or ""
        if category.tag == left[0][0].tag:
            for reference in (each for plot in chart.plots for each in plot.iterchildren(C.axId)):
                if reference.get("val") == old_id:
                    edit.steps.set(reference, {"val": new_id})
            chart_xml.put(edit, category, crossAx=chart_xml.get(value, "axId") or "")
            chart_xml.put(
                edit,
                value,
                crossAx=new_id,
                crosses="autoZero",
                axPos=chart_xml.get(primary[1], "axPos") or "l",
            )
            for gridlines in primary[1].findall(C.majorGridlines):
                chart_xml.drop(edit, value, "majorGridlines")
                chart_xml.move_last(edit, gridlines, value)
    used = {axis for plot in chart.plots for axis in of_plot(plot)}
    edit.steps.remove(*(axis for axis in chart.area.iterchildren(*TAGS) if axis not in used))
