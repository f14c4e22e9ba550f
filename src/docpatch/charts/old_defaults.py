"""Office 2007 leaves out a chart's switches that are off, while in later files a missing one counts as on."""

from docpatch.charts import chart_xml
from docpatch.package import xml
from docpatch.package.namespaces import C, qualified
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_LABELS = "showLegendKey showVal showCatName showSerName showPercent showBubbleSize"
_AXES = (C.catAx, C.valAx, C.dateAx, C.serAx)
_SWITCHES = {
    C.chartSpace: "roundedCorners",
    C.chart: "autoTitleDeleted",
    C.trendline: "dispRSqr dispEq",
    C.errBars: "noEndCap",
    **dict.fromkeys((C.dLbls, C.dLbl), _LABELS),
    **dict.fromkeys(_AXES, "delete"),
    **dict.fromkeys((C.title, C.legend), "overlay"),
    **dict.fromkeys(
        (C.barChart, C.bar3DChart, C.lineChart, C.areaChart, C.scatterChart, C.radarChart), "varyColors"
    ),
}
_OF_SERIES = {
    **dict.fromkeys((C.lineChart, C.scatterChart), "smooth"),
    **dict.fromkeys((C.barChart, C.bar3DChart), "invertIfNegative"),
}
# Choices whose default changed too.
_CHOICES = {
    C.chart: {"dispBlanksAs": "gap"},
    **{tag: {"majorTickMark": "out", "minorTickMark": "none"} for tag in _AXES},
}


def apply_to(package: Package) -> bool:
    versions = (
        package.xml(part).findtext(qualified("ep:AppVersion"), "")
        for part in package.related(ROOT, "extended-properties")
    )
    return any(version.startswith("12.") for version in versions)


def state(edit: Edit, root: Element) -> None:
    """Write out those switches, for a chart that leaves its file."""
    for element in list(root.iter(*_SWITCHES, C.ser)):
        names = _SWITCHES.get(xml.tag_of(element), "").split()
        if element.tag == C.ser:
            names = _OF_SERIES.get(xml.tag_of(xml.parent_of(element)), "").split()
        if not chart_xml.is_on(element, "delete"):
            old: dict[str, chart_xml.Setting] = {
                **dict.fromkeys(names, False),
                **_CHOICES.get(xml.tag_of(element), {}),
            }
            missing = {name: value for name, value in old.items() if element.find(C(name)) is None}
            chart_xml.put(edit, element, **missing)
