"""Grants of one part of a chart. New data may move other series' cells, so it is compared before and after."""

from collections.abc import Sequence

from lxml import etree

from docpatch.charts import chart as charts
from docpatch.charts import chart_xml, data, parts
from docpatch.package import order, xml
from docpatch.package.namespaces import C
from docpatch.package.package import Package
from docpatch.protocol.model import Node

_DATA = ("order", "tx", "cat", "val", "xVal", "yVal", "bubbleSize")


class ChartScope:
    """The granted parts of the chart that one operation targets."""

    def __init__(self, package: Package, granted: Sequence[Node], target: Node) -> None:
        self._package, self._target = package, target
        self._granted = [parts.of(node) for node in granted if node.element is target.element]
        self._series = {chart_xml.get(part.series, "idx") for part in self._granted if part.name == "series"}
        self._before = self._rest()

    def admits(self, op: str) -> bool:
        """Whether the operation may start. After `set_chart_data`, only granted series may differ."""
        if op == "set_chart_data":
            return bool(self._series)
        return any(_is_within(parts.of(self._target), part) for part in self._granted)

    def kept_the_rest(self, op: str) -> bool:
        return op == "format_chart" or self._rest() == self._before

    def parts(self) -> set[str]:
        chart = charts.require(self._package, self._target)
        return {chart.part, *self._package.related(chart.part, "package")}

    def _rest(self) -> tuple[bytes, list[data.Series]]:
        """The chart without its granted series. Data is compared by value, as its cells may move."""
        chart = charts.require(self._package, self._target)
        others = [data.read(each) for each in chart.series if chart_xml.get(each, "idx") not in self._series]
        root = xml.clone(chart.root)
        order.drop(root, C.externalData)
        for series in list(root.iter(C.ser)):
            if chart_xml.get(series, "idx") in self._series:
                xml.remove(series)
            else:
                order.drop(series, *map(C, _DATA))
        return etree.tostring(root), others


def _is_within(inner: parts.Part, outer: parts.Part) -> bool:
    same_series = chart_xml.get(inner.series, "idx") == chart_xml.get(outer.series, "idx")
    if not same_series or inner.axis != outer.axis:
        return False
    if outer.name in ("series", "axis"):
        return True
    return inner.point == outer.point and outer.name in ("point", inner.name)
