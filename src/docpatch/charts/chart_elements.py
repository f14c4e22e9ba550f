"""Titles, legends and data labels: made, shown and hidden. Nothing here claims."""

from collections.abc import Collection
from typing import Literal

from docpatch.charts import axes, chart_xml, kinds, texts
from docpatch.charts.chart import Chart
from docpatch.drawing.paragraph import make_runs
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element

LegendPosition = Literal["top", "bottom", "left", "right", "top_right", "none"]
LabelContent = Literal["value", "category", "series", "percent", "size", "key"]

LEGEND_POSITIONS = {"top": "t", "bottom": "b", "left": "l", "right": "r", "top_right": "tr"}
LABEL_FLAGS = {
    "key": "showLegendKey", "value": "showVal", "category": "showCatName", "series": "showSerName",
    "percent": "showPercent", "size": "showBubbleSize",
}  # fmt: skip


def title_of(owner: Element) -> str:
    return texts.own_text(owner.find(f"{C.title}/{C.tx}"))


def set_title(owner: Element, text: str) -> None:
    """Title a `c:chart` or an axis, in the look of the old title. An empty text removes it."""
    if owner.tag == C.chart:
        chart_xml.put(owner, autoTitleDeleted=not text)
    if not text:
        chart_xml.drop(owner, "title")
        return
    if (title := owner.find(C.title)) is None:
        title = order.insert(owner, chart_xml.make("title", overlay=False))
        order.insert(title, xml.make(C.tx, None, _new_text(owner)))
    set_text(title, text)


def set_text(holder: Element, text: str) -> None:
    """The typed text of a title or of one point's label."""
    body = next(
        (xml.clone(each) for path in (f"{C.tx}/{C.rich}", C.txPr) for each in holder.iterfind(path)), None
    )
    body = xml.make(C.rich) if body is None else body
    body.tag = C.rich
    order.ensure(body, A.bodyPr)
    properties, look = body.find(f"{A.p}/{A.pPr}"), body.find(f"{A.p}/{A.r}/{A.rPr}")
    order.drop(body, A.p)
    for line in text.split("\n"):
        first = [] if properties is None else [xml.clone(properties)]
        body.append(xml.make(A.p, None, *first, *make_runs(line, look)))
    order.put(holder, xml.make(C.tx, None, body))


def set_legend(chart: Chart, position: str) -> None:
    if position == "none":
        chart_xml.drop(chart.body, "legend")
        return
    if (legend := chart.body.find(C.legend)) is None:
        legend = order.insert(chart.body, chart_xml.make("legend", overlay=False))
    chart_xml.drop(legend, "layout")  # A legend that was dragged would stay where it is.
    chart_xml.put(legend, legendPos=LEGEND_POSITIONS[position])


def content_of(labels: Element | None) -> list[str]:
    return [name for name, flag in LABEL_FLAGS.items() if chart_xml.is_on(labels, flag)]


def set_content(labels: Element, content: Collection[str]) -> None:
    """Office takes a missing flag for a set one, so all are written."""
    chart_xml.drop(labels, "delete")
    chart_xml.put(labels, **{flag: name in content for name, flag in LABEL_FLAGS.items()})


def labels_of(series: Element) -> Element:
    """A series' own labels, which start as those of its plot."""
    if (labels := series.find(C.dLbls)) is None:
        shared = xml.parent_of(series).find(C.dLbls)
        labels = order.insert(series, xml.make(C.dLbls) if shared is None else xml.clone(shared))
    set_content(labels, content_of(labels))
    return labels


def show_labels(series: Element, *, show: bool) -> Element:
    labels = labels_of(series)
    if not show:
        chart_xml.drop(labels, "dLbl")
        set_content(labels, [])
    elif not content_of(labels):
        kind = kinds.of_series(series)
        set_content(labels, ["percent" if kind.is_round else "value"])
        if labels.find(C.dLblPos) is None:
            for position in {"outEnd", "t"} & set(kind.label_positions.values()):
                chart_xml.put(labels, dLblPos=position)
    return labels


def _new_text(owner: Element) -> Element:
    """Without a size, Office draws a title larger than the chart's other text; without `b`, bold."""
    frame = xml.make(
        A.bodyPr, {"rot": axes.QUARTER_TURN_LEFT, "vert": "horz"} if axes.is_upright(owner) else None
    )
    look = xml.make(A.defRPr, {"b": "1" if owner.tag == C.chart else "0"})
    usual = xml.attribute(owner.getroottree().getroot(), f"{C.txPr}/{A.p}/{A.pPr}/{A.defRPr}", "sz") or ""
    if usual.isdecimal():
        look.set("sz", str(min(int(usual) + 400, 400_000) if owner.tag == C.chart else usual))
    return xml.make(C.rich, None, frame, xml.make(A.p, None, xml.make(A.pPr, None, look)))
