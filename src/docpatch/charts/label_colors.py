"""Keeps the labels that lie on bars and slices readable."""

from docpatch.charts import chart_elements, chart_style, chart_xml, kinds
from docpatch.drawing import colors, fills
from docpatch.drawing.fills import Paint
from docpatch.drawing.palette import LARGE_TEXT_CONTRAST, Palette
from docpatch.package.namespaces import A, C
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit


def are_inside(series: Element, labels: Element) -> bool:
    kind, position = kinds.of_series(series), chart_xml.get(labels, "dLblPos")
    if position is None:
        return not kind.is_lines and (bool(kind.stacked) or kind.is_round or kind.flat in ("area", "bubble"))
    return not kind.is_lines and position in ("ctr", "inEnd", "inBase", "bestFit")


def make_readable(edit: Edit, series: Element, palette: Palette) -> None:
    """On one colour, the text takes another. On several, it gets a ground of its own."""
    labels = series.find(C.dLbls)
    if (
        labels is None
        or not chart_elements.are_shown(labels)
        or labels.find(f"{C.spPr}/{A.solidFill}") is not None
    ):
        return
    path = f"{C.txPr}//{A.defRPr}/{A.solidFill}"
    stated = next(
        (
            found
            for holder in (labels, series.getroottree().getroot())
            if (found := holder.find(path)) is not None
        ),
        None,
    )
    ink = colors.resolve(stated, palette.theme) or palette.swatch("tx1").color
    grounds = [palette.ground]
    if are_inside(series, labels):
        kind = kinds.of_series(series)
        # An area's first and last labels lie half outside it.
        if series.find(C.dPt) is not None or kind.is_round or kind.flat == "area":
            chart_style.put_fill(
                edit, labels, Paint(color=Palette(palette.theme, [ink]).text.paint.color, opacity=0.8)
            )
            return
        grounds = [
            color.over(palette.ground)
            for color in [colors.resolve(chart_style.color_of(series), palette.theme)]
            if color
        ]
    if grounds and colors.contrast(ink, grounds[0]) < LARGE_TEXT_CONTRAST + 1:
        paint = palette.label_on(grounds[0]).paint if grounds != [palette.ground] else palette.text.paint
        edit.steps.put(chart_style.text_properties(edit, labels), fills.fill(edit.package, paint))
