"""Titles, legends and data labels: made, shown and hidden."""

from collections.abc import Collection
from typing import Literal

from docpatch.charts import axes, chart_xml, kinds, texts
from docpatch.charts.chart import Chart
from docpatch.drawing.paragraph import make_runs
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.claims import ChartText
from docpatch.protocol.edit import Edit

LegendPosition = Literal["top", "bottom", "left", "right", "top_right", "none"]
LabelContent = Literal["value", "category", "series", "percent", "size", "key"]

LEGEND_POSITIONS = {"top": "t", "bottom": "b", "left": "l", "right": "r", "top_right": "tr"}
LABEL_FLAGS = {
    "key": "showLegendKey", "value": "showVal", "category": "showCatName", "series": "showSerName",
    "percent": "showPercent", "size": "showBubbleSize",
}  # fmt: skip


def title_of(owner: Element) -> str:
    return texts.own_text(owner.find(f"{C.title}/{C.tx}"))


def set_title(edit: Edit, owner: Element, text: str) -> None:
    """Title a `c:chart` or an axis, formatted as the old title is. An empty text removes it."""
    if owner.tag == C.chart:
        chart_xml.put(edit, owner, autoTitleDeleted=not text)
    if not text:
        chart_xml.drop(edit, owner, "title")
        return
    if (title := owner.find(C.title)) is None:
        title = edit.steps.add(owner, chart_xml.make("title", overlay=False))
        edit.steps.add(title, xml.make(C.tx, None, _new_text(owner)))
    set_text(edit, title, text)


def set_text(edit: Edit, holder: Element, text: str) -> None:
    """The typed text of a title or of one point's label."""
    steps = edit.steps
    if (body := holder.find(f"{C.tx}/{C.rich}")) is None:
        usual = holder.findall(C.txPr)[:1]
        body = xml.make(C.rich, None, *(xml.clone(child) for each in usual for child in xml.children(each)))
        chart_xml.drop(edit, holder, "tx")
        steps.add(holder, xml.make(C.tx, None, body), copy_of=usual)
    steps.ensure(body, A.bodyPr)
    properties, formatting = body.findall(f"{A.p}/{A.pPr}")[:1], body.find(f"{A.p}/{A.r}/{A.rPr}")
    with steps.rewrite(ChartText(body, text)):
        order.drop(body, A.p)
        for line in text.split("\n"):
            body.append(xml.make(A.p, None, *map(xml.clone, properties), *make_runs(line, formatting)))


def set_legend(edit: Edit, chart: Chart, position: str) -> None:
    if position == "none":
        chart_xml.drop(edit, chart.body, "legend")
        return
    if (legend := chart.body.find(C.legend)) is None:
        legend = edit.steps.add(chart.body, chart_xml.make("legend", overlay=False))
    chart_xml.drop(edit, legend, "layout")  # A legend that was dragged would stay where it is.
    chart_xml.put(edit, legend, legendPos=LEGEND_POSITIONS[position])


def content_of(labels: Element | None) -> list[str]:
    return [name for name, flag in LABEL_FLAGS.items() if chart_xml.is_on(labels, flag)]


def shows_cells(holder: Element) -> bool:
    """Whether the labels in it show a range of cells."""
    return any(xml.flag(flag.get("val")) for flag in holder.iter("{*}showDataLabelsRange"))


def are_shown(labels: Element | None) -> bool:
    return labels is not None and (bool(content_of(labels)) or shows_cells(labels))


def set_content(edit: Edit, labels: Element, content: Collection[str]) -> None:
    """Office takes a missing flag for a set one, so all are written."""
    chart_xml.drop(edit, labels, "delete")
    chart_xml.put(edit, labels, **{flag: name in content for name, flag in LABEL_FLAGS.items()})


def labels_of(edit: Edit, series: Element) -> Element:
    """A series' own labels, which start as those of its plot."""
    if (labels := series.find(C.dLbls)) is None:
        shared = xml.parent_of(series).findall(C.dLbls)[:1]
        labels = edit.steps.add(series, xml.clone(shared[0]) if shared else xml.make(C.dLbls), copy_of=shared)
    set_content(edit, labels, content_of(labels))
    return labels


def show_labels(edit: Edit, series: Element, *, show: bool) -> Element:
    labels = labels_of(edit, series)
    if not show:
        chart_xml.drop(edit, labels, "dLbl")
        set_content(edit, labels, [])
        for from_cells in labels.iter("{*}showDataLabelsRange"):
            edit.steps.set(from_cells, {"val": "0"})
    elif not are_shown(labels):
        kind = kinds.of_series(series)
        set_content(edit, labels, ["percent" if kind.is_round else "value"])
        if labels.find(C.dLblPos) is None:
            for position in {"outEnd", "t"} & set(kind.label_positions.values()):
                chart_xml.put(edit, labels, dLblPos=position)
    return labels


def _new_text(owner: Element) -> Element:
    """Without a size, Office draws a title larger than the chart's other text; without `b`, bold."""
    frame = xml.make(
        A.bodyPr, {"rot": axes.QUARTER_TURN_LEFT, "vert": "horz"} if axes.is_upright(owner) else None
    )
    font = xml.make(A.defRPr, {"b": "1" if owner.tag == C.chart else "0"})
    usual = xml.attribute(owner.getroottree().getroot(), f"{C.txPr}/{A.p}/{A.pPr}/{A.defRPr}", "sz") or ""
    if usual.isdecimal():
        font.set("sz", str(min(int(usual) + 400, 400_000) if owner.tag == C.chart else usual))
    return xml.make(C.rich, None, frame, xml.make(A.p, None, xml.make(A.pPr, None, font)))
