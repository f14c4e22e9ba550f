"""Text and series of a chart that cannot be told from what lies behind them."""

from collections.abc import Iterator

from docpatch.drawing import colors, values
from docpatch.drawing.colors import FILLS, Color
from docpatch.drawing.palette import Palette
from docpatch.drawing.theme import Theme, theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, C, R, local_name
from docpatch.package.xml import Element
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding
from docpatch.slides.measure.contrast import LEAST_CONTRAST
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.text_layout import rectangle

_SERIES_CONTRAST = 1.12
_AXES = (C.catAx, C.valAx, C.dateAx)
_INSIDE = ("ctr", "inEnd", "inBase")
Pair = tuple[str, Color, Color, float]
"""What is drawn, its colour, the colour behind it, and the least contrast that it needs."""


def findings(scene: Scene, ground: Ground) -> Iterator[Finding]:
    for item in (item for item in scene.subjects if item.is_graphic):
        part = scene.package.target(scene.part, xml.attribute(item.element, f"{A.graphic}/*/{C.chart}", R.id))
        if part is None or not (
            backs := ground.across(item.box, ground.behind(item, rectangle(item.box))[:-1], 3)
        ):
            continue
        theme, root = theme_of(scene.package, part, scene.part), scene.package.xml(part)
        # The dark styles of Office 2007 draw a ground and light text without stating them.
        if values.number(xml.attribute(root, f".//{C.style}", "val")) > 40:
            continue
        back = _filled(root, theme, Palette(theme, backs).ground)
        pairs = [*_texts(root, theme, back), *_series(root, theme, back)] if back else []
        if faint := [
            (ratio, what, a, b)
            for what, a, b, least in pairs
            if (ratio := colors.contrast(a.over(b), b)) < least
        ]:
            ratio, what, color, behind = min(faint)
            message = (
                f"The chart's {what} in {color.hex} on {behind.hex} has a contrast of only {ratio:.1f} to 1."
            )
            yield scene.finding("low_contrast", item, message, -ratio)


def _filled(holder: Element | None, theme: Theme, back: Color) -> Color | None:
    """What a part of the chart shows on `back`. None for a gradient or a picture."""
    stated = () if holder is None else holder.iterfind(f"{C.spPr}/*")
    fill = next((own for own in stated if own.tag in FILLS), None)
    if fill is None or fill.tag == A.noFill:
        return back
    color = colors.resolve(fill, theme) if fill.tag == A.solidFill else None
    return color and color.over(back)


def _ink(holder: Element, theme: Theme) -> Color | None:
    stated = holder.find(f"{C.tx}/{C.rich}//{A.rPr}/{A.solidFill}")
    paths = (f"{C.tx}/{C.rich}//{A.defRPr}/{A.solidFill}", f"{C.txPr}//{A.defRPr}/{A.solidFill}")
    for owner, path in (*((holder, path) for path in paths), (holder.getroottree().getroot(), paths[1])):
        stated = owner.find(path) if stated is None else stated
    return colors.resolve(theme.slot("tx1") if stated is None else stated, theme)


def _is_on(holder: Element, tag: str) -> bool:
    return (flag := holder.find(tag)) is not None and xml.flag(flag.get("val"), True)


def _texts(root: Element, theme: Theme, back: Color) -> Iterator[Pair]:
    for holder in root.iter(C.title, C.legend, *_AXES):
        is_shown = not _is_on(holder, C.delete) and xml.attribute(holder, C.tickLblPos, "val") != "none"
        behind = back if holder.tag in _AXES else _filled(holder, theme, back)
        if is_shown and behind and (ink := _ink(holder, theme)):
            yield (
                "axis text" if holder.tag in _AXES else local_name(xml.tag_of(holder)),
                ink,
                behind,
                LEAST_CONTRAST,
            )


def _series(root: Element, theme: Theme, back: Color) -> Iterator[Pair]:
    if (plot_back := _filled(root.find(f"{C.chart}/{C.plotArea}"), theme, back)) is None:
        return
    for series in root.iter(C.ser):
        plot = xml.parent_of(series)
        is_line = plot.tag in (C.lineChart, C.scatterChart, C.radarChart)
        outline = colors.resolve(series.find(f"{C.spPr}/{A.ln}/{A.solidFill}"), theme)
        points = series.findall(C.dPt)
        own = [series] if not points or plot.tag == C.barChart else []
        painted = [
            c
            for each in (*own, *points)
            if (c := colors.resolve(each.find(f"{C.spPr}/{A.solidFill}"), theme))
        ]
        for color in [outline] if is_line else painted if outline is None else ():
            if color and color.alpha:
                yield "series", color, plot_back, _SERIES_CONTRAST
        labels = series.find(C.dLbls)
        if labels is None or not any(
            _is_on(labels, tag) for tag in (C.showVal, C.showPercent, C.showCatName)
        ):
            continue
        position = xml.attribute(labels, C.dLblPos, "val")
        is_stacked = xml.attribute(plot, C.grouping, "val") in ("stacked", "percentStacked")
        is_inside = not is_line and (
            position in _INSIDE or (position is None and (is_stacked or plot.tag == C.doughnutChart))
        )
        # Where points differ, their labels may too.
        grounds = ([] if labels.find(C.dLbl) is not None else painted) if is_inside else [plot_back]
        for behind in grounds:
            if (ink := _ink(labels, theme)) and (filled := _filled(labels, theme, behind.over(plot_back))):
                yield "label text", ink, filled, LEAST_CONTRAST
