"""The formatting of new charts and series, in the document's theme colours."""

import math
from itertools import islice

from docpatch.charts import chart_xml, kinds
from docpatch.charts.kinds import Kind
from docpatch.drawing import colors, fills, values
from docpatch.drawing.colors import FILLS, Color
from docpatch.drawing.fills import Line, Paint
from docpatch.drawing.palette import LINE_CONTRAST, Palette
from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.model import format_model

# Thinned rather than lightened, so that they suit dark slides too.
GRIDLINE = Line(color="tx1", opacity=0.15, width=0.75)
AXIS_LINE = Line(color="tx1", opacity=0.35, width=0.75)
TEXT = Paint(color="tx1", brightness=0.25)

_ACCENTS = 6
_BRIGHTNESS_BY_ROUND = (None, -0.4, 0.4, -0.2, 0.6, -0.6, 0.2)
_GREY_TINTS = (0.885, 0.55, 0.75, 0.985, 0.3, 0.6, 0.8)
_MARKED_UP_TO = 12
_DISTANCE_FROM_BARS = 0.45
_WITHOUT_THEME = {
    "tx1": "000000", "bg1": "FFFFFF", "accent1": "4472C4", "accent2": "ED7D31", "accent3": "A5A5A5",
    "accent4": "FFC000", "accent5": "5B9BD5", "accent6": "70AD47",
}  # fmt: skip


def palette_of(edit: Edit, chart_part: str) -> Palette:
    """For the chart that the operation targets."""
    frame = edit.target()
    grounds = [Color(*ground) for ground in format_model(edit).grounds(frame)]
    return Palette(theme_of(edit.package, chart_part, frame.part), grounds)


def accent(number: int, palette: Palette | None = None) -> Paint:
    """As in Office, the accents come round again darker and lighter. With a palette, each can be seen."""
    if palette is not None and palette.theme.color_scheme is not None:
        return next(islice(palette.accents(), number % (5 * _ACCENTS), None)).paint
    brightness = _BRIGHTNESS_BY_ROUND[number // _ACCENTS % len(_BRIGHTNESS_BY_ROUND)]
    return Paint(color=f"accent{number % _ACCENTS + 1}", brightness=brightness)


def automatic_color(element: Element) -> Paint:
    """What the chart's style gives a series that states no colour.

    The 48 styles are rows of eight: greys, all the accents, and then each accent alone, from dark to light.
    """
    root, number = element.getroottree().getroot(), chart_xml.parse_int(element, "idx")
    column = (int(values.number(xml.attribute(root, f".//{C.style}", "val"), 2)) - 1) % 8
    if column == 0:
        return Paint(color="tx1", tint=_GREY_TINTS[number % len(_GREY_TINTS)])
    if column == 1:
        return accent(number)
    last = max(chart_xml.parse_int(each, "idx") for each in root.iter(C.ser))
    step = round(1.4 * (max(number, 0) + 1) / (max(last, 0) + 2) - 0.7, 2)
    return Paint(
        color=f"accent{column - 1}", shade=1 + step if step < 0 else None, tint=1 - step if step > 0 else None
    )


def spell_out_colors(edit: Edit, element: Element) -> None:
    """Generated Word files often have no theme, and a slot is then drawn in no colour at all."""
    if edit.package.format == "word" and not edit.package.related(edit.package.main, "theme"):
        for color in list(element.iter(A.schemeClr)):
            if digits := _WITHOUT_THEME.get(color.get("val", "")):
                edit.steps.rename(color, A.srgbClr)
                edit.steps.set(color, {"val": digits})


def outline(edit: Edit, element: Element, line: str | Line) -> Element:
    """What `line` leaves out stays."""
    names = list(FILLS) if isinstance(line, str) or fills.has_paint(line) else []
    if isinstance(line, Line):
        names += ["@w"] if line.width is not None else []
        names += [A.prstDash, A.custDash] if line.dash else []
        names += [f"{A.headEnd}/@type"] if line.start_arrow else []
        names += [f"{A.tailEnd}/@type"] if line.end_arrow else []
    holder = edit.steps.ensure(element, C.spPr)
    with edit.steps.properties(edit.steps.ensure(holder, A.ln), *names):
        fills.put_line(edit.package, holder, line)
    return element


def put_fill(edit: Edit, element: Element, fill: str | Paint) -> None:
    edit.steps.put(edit.steps.ensure(element, C.spPr), fills.fill(edit.package, fill))


def text_properties(edit: Edit, element: Element) -> Element:
    """The `a:defRPr` that formats a part's text."""
    body = edit.steps.ensure(element, C.txPr)
    edit.steps.ensure(body, A.bodyPr)
    edit.steps.ensure(body, A.lstStyle)
    return edit.steps.ensure(edit.steps.ensure(body, A.p), A.pPr, A.defRPr)


def color_of(element: Element) -> Element | None:
    """The stated colour of a series."""
    paths = [f"{C.spPr}/{A.solidFill}/*", f"{C.spPr}/{A.gradFill}/{A.gsLst}/*/*"]
    if kinds.of_series(element).is_lines:
        paths = [f"{C.spPr}/{A.ln}/{A.solidFill}/*", f"{C.marker}/{C.spPr}/{A.solidFill}/*"]
    return next((color for path in paths for color in element.iterfind(path)), None)


def free_color(package: Package, series: list[Element], palette: Palette) -> Element:
    """The first accent that no series has. One without a colour of its own has that of its index."""
    taken = set()
    for element in series:
        color = color_of(element)
        taken.add(
            color_key(
                fills.color(package, accent(chart_xml.parse_int(element, "idx"))) if color is None else color
            )
        )
    accents = (fills.color(package, accent(number, palette)) for number in range(len(series) + 1))
    return next(
        (color for color in accents if color_key(color) not in taken),
        fills.color(package, accent(len(series), palette)),
    )


def line_color(package: Package, bars: list[Element], palette: Palette) -> Element | None:
    """For the first line over bars or areas: an accent that shows both on them and on the ground."""
    fills_ = [color for each in bars if (color := colors.resolve(color_of(each), palette.theme))]
    if not fills_ or any(kinds.of_series(each).is_lines for each in bars):
        return None
    fitting = (
        each
        for each in islice(palette.accents(LINE_CONTRAST), 2 * _ACCENTS)
        if all(math.dist(each.color[:3], fill[:3]) > _DISTANCE_FROM_BARS for fill in fills_)
    )
    return fills.color(package, next(fitting, palette.text).paint)


def dress(edit: Edit, element: Element, kind: Kind, color: Element, points: int, palette: Palette) -> None:
    """Give a series the usual formatting of its kind."""
    chart_xml.drop(
        edit,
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
            point = chart_xml.make("dPt", idx=index, bubble3D=False)
            fills.put_line(edit.package, order.ensure(point, C.spPr), Line(color="bg1", width=1.5))
            fills.put_fill(edit.package, order.ensure(point, C.spPr), accent(index, palette))
            edit.steps.add(element, point)
        return
    if kind.is_lines:
        outline(edit, element, "none" if kind.name == "scatter" else Line(color="tx1", width=2.25))
        is_marked = kind.name == "scatter" or (kind.name == "line" and points <= _MARKED_UP_TO)
        marker = edit.steps.add(element, chart_xml.make("marker", symbol="circle" if is_marked else "none"))
        if is_marked:
            chart_xml.put(edit, marker, size=8 if kind.name == "scatter" else 6)
    if kind.name in ("line", "scatter"):
        chart_xml.put(edit, element, smooth=False)
    if kind.is_bars or kind.name == "bubble":
        chart_xml.put(edit, element, invertIfNegative=False)
    if kind.name == "bubble":
        chart_xml.put(edit, element, bubble3D=False)
    if kind.name == "bubble" or (kind.name == "area" and not kind.stacked):  # These hide one another.
        color = xml.clone(color)
        order.drop(color, A.alpha)
        color.append(xml.make(A.alpha, {"val": fills.percent(edit.package, 0.75)}))
    paint(edit, element, kind, color)


def paint(edit: Edit, element: Element, kind: Kind, color: Element) -> None:
    """Colour a series or a point: its fill, or its line and markers."""
    holders = []
    if not kind.is_lines:
        holders.append(edit.steps.ensure(element, C.spPr))
    elif element.find(f"{C.spPr}/{A.ln}/{A.noFill}") is None:
        holders.append(edit.steps.ensure(element, C.spPr, A.ln))
    if kind.is_lines and chart_xml.get(element.find(C.marker), "symbol") != "none":
        marker = edit.steps.ensure(element, C.marker, C.spPr)
        holders += [marker, edit.steps.ensure(marker, A.ln)]
    for holder in holders:
        edit.steps.put(holder, xml.make(A.solidFill, None, xml.clone(color)))


def color_key(color: Element) -> tuple[str | None, ...]:
    """Equal for two colours that differ at most in opacity."""
    value = color.get("val", "")
    return (
        _WITHOUT_THEME.get(value, value),
        xml.attribute(color, A.lumMod, "val"),
        xml.attribute(color, A.lumOff, "val"),
    )
