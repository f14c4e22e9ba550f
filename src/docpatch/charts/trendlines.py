"""A series' trend line."""

from docpatch.charts import chart_style, chart_xml, data, kinds
from docpatch.drawing.fills import Line
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

TYPES = {
    "linear": "linear",
    "exponential": "exp",
    "logarithmic": "log",
    "polynomial": "poly",
    "power": "power",
    "moving_average": "movingAvg",
}


def put(edit: Edit, series: Element, trend: str | None, amount: float | None = None) -> Element:
    """Add or change the line. `amount` is a polynomial's order or an average's period."""
    kind, points = kinds.of_series(series), data.points_of(data.read(series))
    if kind.stacked or not (kind.name in ("column", "bar", "line", "area") or kind.is_xy):
        raise DocpatchError(
            "INVALID_REQUEST", f"A {'stacked ' if kind.stacked else ''}{kind.name} chart takes no trend line."
        )
    line = series.find(C.trendline)
    type_ = TYPES[trend] if trend else chart_xml.get(line, "trendlineType") or "linear"
    setting, most = {"poly": ("order", 6), "movingAvg": ("period", min(255, len(points) - 1))}.get(
        type_, ("", 0)
    )
    number = amount or chart_xml.parse_int(line, setting or "order") or 2
    if (amount and not setting) or (setting and not (2 <= number <= most and number == int(number))):
        message = '"amount" is a polynomial\'s order, 2 to 6, or the period of an average, below the number of points.'
        raise DocpatchError("INVALID_REQUEST", message)
    if type_ in ("exp", "power") and any(isinstance(value, int | float) and value <= 0 for value in points):
        raise DocpatchError("INVALID_REQUEST", 'That trend needs values above 0. Use "linear".')
    if line is None:
        line = edit.steps.add(series, chart_xml.make("trendline", dispRSqr=False, dispEq=False))
        chart_style.outline(edit, line, Line(color="tx1", width=1.75, dash="dash"))
        if kind.is_lines and (color := chart_style.color_of(series)) is not None:
            edit.steps.put(line, xml.make(A.solidFill, None, xml.clone(color)), within=(C.spPr, A.ln))
    chart_xml.drop(
        edit, line, "order", "period", *(("forward", "backward", "intercept") if type_ == "movingAvg" else ())
    )
    chart_xml.put(edit, line, trendlineType=type_, **({setting: number} if setting else {}))
    edit.confirm(
        chart_xml.get(series.find(C.trendline), "trendlineType") == type_, "the series has the trend line"
    )
    return line
