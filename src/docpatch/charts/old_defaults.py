"""Office 2007 leaves out a chart's switches that are off, while in later files a missing one counts as on."""

from docpatch.charts import chart_xml
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_LABELS = "showLegendKey showVal showCatName showSerName showPercent showBubbleSize"
_SWITCHES = {
    C.chartSpace: "roundedCorners",
    C.chart: "autoTitleDeleted",
    **dict.fromkeys((C.dLbls, C.dLbl), _LABELS),
    **dict.fromkeys((C.catAx, C.valAx, C.dateAx, C.serAx), "delete"),
    **dict.fromkeys((C.title, C.legend), "overlay"),
    **dict.fromkeys(
        (C.barChart, C.bar3DChart, C.lineChart, C.areaChart, C.scatterChart, C.radarChart), "varyColors"
    ),
}


def state(edit: Edit, root: Element) -> None:
    """Write out those switches, for a chart that leaves its file."""
    for element in list(root.iter(*_SWITCHES, C.ser)):
        names = _SWITCHES.get(xml.tag_of(element), "").split()
        if element.tag == C.ser:
            names = {C.lineChart: ["smooth"], C.barChart: ["invertIfNegative"]}.get(
                xml.tag_of(xml.parent_of(element)), []
            )
        if not chart_xml.is_on(element, "delete"):
            chart_xml.put(edit, element, **{name: False for name in names if element.find(C(name)) is None})
