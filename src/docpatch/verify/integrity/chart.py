"""Rules for a chart part: axes, series, cached points and label positions."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import C, local_name
from docpatch.package.order_table import PLOTS
from docpatch.package.xml import Element
from docpatch.verify.integrity.fault import Finding, parse_int, repeated

_AROUND_A_POINT = ("ctr", "l", "r", "t", "b")
_IN_A_BAR = ("ctr", "inEnd", "inBase")
_IN_A_SLICE = ("ctr", "inEnd", "outEnd", "bestFit")
_LABEL_POSITIONS = {
    "barChart": (*_IN_A_BAR, "outEnd"),
    "stacked barChart": _IN_A_BAR,
    **dict.fromkeys(["lineChart", "scatterChart", "bubbleChart", "stockChart"], _AROUND_A_POINT),
    **dict.fromkeys(["pieChart", "pie3DChart", "ofPieChart"], _IN_A_SLICE),
}
_WITHOUT_AXES = ("pieChart", "pie3DChart", "ofPieChart", "doughnutChart")


def findings(root: Element) -> Iterator[Finding]:
    plots = list(root.iter(*map(C, PLOTS)))
    yield from _axes(root, plots)
    for name in ("idx", "order"):
        values = (xml.attribute(series, C(name), "val") for plot in plots for series in plot.findall(C.ser))
        if twice := repeated(values):
            yield "chart-series", f"Two series have the same c:{name}: {twice[0]}."
    for cache in root.iter(C.numCache, C.strCache, C.numLit, C.strLit, C.lvl):
        yield from _points(cache)
    for plot in plots:
        yield from _labels(plot)


def _axes(root: Element, plots: list[Element]) -> Iterator[Finding]:
    axes = list(root.iter(C.catAx, C.valAx, C.dateAx, C.serAx))
    ids = [xml.attribute(axis, C.axId, "val") for axis in axes]
    for id_ in repeated(ids):
        yield "chart-axis", f"Axis id {id_} is repeated."
    named = [xml.attribute(axis, C.crossAx, "val") for axis in axes]
    for plot in plots:
        own = [reference.get("val") for reference in plot.findall(C.axId)]
        named += own[:2] + [id_ for id_ in own[2:] if id_ != "0"]  # Office writes 0 for no depth axis.
        if len(own) < 2 and local_name(xml.tag_of(plot)) not in _WITHOUT_AXES:
            yield "chart-axis", "A plot names fewer than two axes."
    for missing in named:
        if missing not in ids:
            yield "chart-axis", f"There is no axis with the id {missing}."


def _points(cache: Element) -> Iterator[Finding]:
    counted = xml.parent_of(cache) if cache.tag == C.lvl else cache
    count = parse_int(xml.attribute(counted, C.ptCount, "val"), -1)
    indexes = [point.get("idx") for point in cache.iterchildren(C.pt)]
    if repeated(indexes):
        yield "chart-points", "Two cached points have the same index."
    if count >= 0 and any(parse_int(index, count) >= count for index in indexes):
        yield "chart-points", "A cached point lies beyond c:ptCount."


def _labels(plot: Element) -> Iterator[Finding]:
    kind = local_name(xml.tag_of(plot))
    if kind == "barChart" and xml.attribute(plot, C.grouping, "val") in ("stacked", "percentStacked"):
        kind = "stacked barChart"
    for position in plot.iter(C.dLblPos):
        if (value := position.get("val")) not in _LABEL_POSITIONS.get(kind, ()):
            yield "label-position", f"A {kind} cannot have labels at {value}."
