"""The look of new charts and series, in the document's theme colours."""

from docpatch.charts import chart_xml, kinds
from docpatch.charts.kinds import Kind
from docpatch.drawing import fills
from docpatch.drawing.fills import Line, Paint
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.package.package import Package
from docpatch.package.xml import Element

# Thinned rather than lightened, so that they suit dark slides too.
GRIDLINE = Line(color="tx1", opacity=0.15, width=0.75)
AXIS_LINE = Line(color="tx1", opacity=0.35, width=0.75)
TEXT = Paint(color="tx1", brightness=0.25)

_ACCENTS = 6
_BRIGHTNESS_BY_ROUND = (None, -0.4, 0.4, -0.2, 0.6, -0.6, 0.2)
_MARKED_UP_TO = 12
_WITHOUT_THEME = {
    "tx1": "000000", "bg1": "FFFFFF", "accent1": "4472C4", "accent2": "ED7D31", "accent3": "A5A5A5",
    "accent4": "FFC000", "accent5": "5B9BD5", "accent6": "70AD47",
}  # fmt: skip


def accent(number: int) -> Paint:
    """As in Office, the accents come round again darker and lighter."""
    brightness = _BRIGHTNESS_BY_ROUND[number // _ACCENTS % len(_BRIGHTNESS_BY_ROUND)]
    return Paint(color=f"accent{number % _ACCENTS + 1}", brightness=brightness)


def spell_out_colors(package: Package, element: Element) -> None:
    """Generated Word files often have no theme, and a slot is then drawn in no colour at all."""
    if package.format == "word" and not package.related(package.main, "theme"):
        for color in list(element.iter(A.schemeClr)):
            if digits := _WITHOUT_THEME.get(color.get("val", "")):
                color.tag = A.srgbClr
                color.set("val", digits)


def outline(package: Package, element: Element, line: str | Line) -> Element:
    fills.put_line(package, order.ensure(element, C.spPr), line)
    return element


def text_properties(element: Element) -> Element:
    """The `a:defRPr` that sets the look of a part's text."""
    body = order.ensure(element, C.txPr)
    order.ensure(body, A.bodyPr)
    order.ensure(body, A.lstStyle)
    return order.ensure(body, A.p, A.pPr, A.defRPr)


def color_of(element: Element) -> Element | None:
    """The stated colour of a series."""
    paths = [f"{C.spPr}/{A.solidFill}/*", f"{C.spPr}/{A.gradFill}/{A.gsLst}/*/*"]
    if kinds.of_series(element).is_lines:
        paths = [f"{C.spPr}/{A.ln}/{A.solidFill}/*", f"{C.marker}/{C.spPr}/{A.solidFill}/*"]
    return next((color for path in paths for color in element.iterfind(path)), None)


def free_color(package: Package, series: list[Element]) -> Element:
    """The first accent that no series has. One without a colour of its own has that of its index."""
    taken = set()
    for element in series:
        color = color_of(element)
        taken.add(
            _key(
                fills.color(package, accent(chart_xml.parse_int(element, "idx"))) if color is None else color
            )
        )
    colors = (fills.color(package, accent(number)) for number in range(len(series) + 1))
    return next(
        (color for color in colors if _key(color) not in taken), fills.color(package, accent(len(series)))
    )


def dress(package: Package, element: Element, kind: Kind, color: Element, points: int) -> None:
    """Give a series the usual look of its kind."""
    chart_xml.drop(
        element,
        "spPr",
        "marker",
        "invertIfNegative",
        "smooth",
        "explosion",
        "dPt",
        "pictureOptions",
        "shape",
        "bubble3D",
    )
    if kind.is_round:
        for index in range(points):
            point = outline(
                package, chart_xml.make("dPt", idx=index, bubble3D=False), Line(color="bg1", width=1.5)
            )
            fills.put_fill(package, order.ensure(point, C.spPr), accent(index))
            order.insert(element, point)
        return
    if kind.is_lines:
        outline(package, element, "none" if kind.name == "scatter" else Line(color="tx1", width=2.25))
        is_marked = kind.name == "scatter" or (kind.name == "line" and points <= _MARKED_UP_TO)
        marker = order.insert(element, chart_xml.make("marker", symbol="circle" if is_marked else "none"))
        if is_marked:
            chart_xml.put(marker, size=8 if kind.name == "scatter" else 6)
    if kind.name in ("line", "scatter"):
        chart_xml.put(element, smooth=False)
    if kind.is_bars or kind.name == "bubble":
        chart_xml.put(element, invertIfNegative=False)
    if kind.name == "bubble":
        chart_xml.put(element, bubble3D=False)
    if kind.name == "bubble" or (kind.name == "area" and not kind.stacked):  # These hide one another.
        color = xml.clone(color)
        order.drop(color, A.alpha)
        color.append(xml.make(A.alpha, {"val": fills.percent(package, 0.75)}))
    paint(element, kind, color)


def paint(element: Element, kind: Kind, color: Element) -> None:
    """Colour a series or a point: its fill, or its line and markers."""
    holders = []
    if not kind.is_lines:
        holders.append(order.ensure(element, C.spPr))
    elif element.find(f"{C.spPr}/{A.ln}/{A.noFill}") is None:
        holders.append(order.ensure(element, C.spPr, A.ln))
    if kind.is_lines and chart_xml.get(element.find(C.marker), "symbol") != "none":
        marker = order.ensure(element, C.marker, C.spPr)
        holders += [marker, order.ensure(marker, A.ln)]
    for holder in holders:
        order.put(holder, xml.make(A.solidFill, None, xml.clone(color)))


def _key(color: Element) -> tuple[str | None, ...]:
    value = color.get("val", "")
    return (
        _WITHOUT_THEME.get(value, value),
        xml.attribute(color, A.lumMod, "val"),
        xml.attribute(color, A.lumOff, "val"),
    )
