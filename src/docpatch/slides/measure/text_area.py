"""The part of a preset shape that holds its text, after the `rect` of each preset in ECMA-376."""

from docpatch.drawing import values
from docpatch.drawing.measure.frames import Rectangle
from docpatch.package.namespaces import A
from docpatch.package.xml import Element

_ROUND = (0.14645, 0.14645, 0.85355, 0.85355)
_HALF = (0.25, 0.25, 0.75, 0.75)
# Shares of the width and height, at the presets' usual adjustments.
_SHARES = {
    **dict.fromkeys(("ellipse", "flowChartConnector", "wedgeEllipseCallout", "donut", "teardrop"), _ROUND),
    **dict.fromkeys(("diamond", "flowChartDecision", "flowChartSort", "flowChartCollate"), _HALF),
    **dict.fromkeys(("cloud", "cloudCallout"), (0.138, 0.151, 0.791, 0.803)),
    **dict.fromkeys(("triangle", "flowChartExtract"), (0.25, 0.5, 0.75, 1)),
    **dict.fromkeys(("flowChartInputOutput", "flowChartPreparation"), (0.2, 0, 0.8, 1)),
    **dict.fromkeys(("star6", "star7", "star8", "star10"), (0.21, 0.21, 0.79, 0.79)),
    **dict.fromkeys(("star12", "star16", "star24", "star32"), (0.235, 0.235, 0.765, 0.765)),
    "can": (0, 0.25, 1, 0.875),
    "flowChartDocument": (0, 0, 1, 0.802),
    "flowChartMagneticDisk": (0, 0.333, 1, 0.833),
    "flowChartMerge": (0.25, 0, 0.75, 0.5),
    "flowChartPredefinedProcess": (0.125, 0, 0.875, 1),
    "flowChartTerminator": (0.047, 0.146, 0.953, 0.854),
    "hexagon": (0.155, 0.155, 0.845, 0.845),
    "octagon": _ROUND,
    "parallelogram": (0.15, 0.15, 0.85, 0.85),
    "pentagon": (0.191, 0.236, 0.809, 1),
    "rtTriangle": (0.083, 0.583, 0.583, 0.917),
    "star5": (0.309, 0.382, 0.691, 0.764),
    "trapezoid": (0.12, 0.12, 0.88, 1),
}
_CORNER_INSET = 0.29289
_ROUNDED = ("roundRect", "flowChartAlternateProcess", "wedgeRoundRectCallout")
_ARROWS = ("rightArrow", "leftArrow", "leftRightArrow", "upArrow", "downArrow")
_SQUARE = ("rect", "flowChartProcess", "wedgeRectCallout", "foldedCorner")


def is_filled(preset: str) -> bool:
    """Whether the preset's fill is known to cover all of the area that `within` gives."""
    return preset != "donut" and preset in (*_SHARES, *_ROUNDED, *_ARROWS, *_SQUARE, "homePlate", "chevron")


def within(geometry: Element | None, width: float, height: float) -> Rectangle:
    """The text area of an `a:prstGeom` of this size. For any other geometry it is the whole box."""
    if geometry is None or min(width, height) <= 0:
        return Rectangle(0, 0, width, height)
    preset, short_side = geometry.get("prst", ""), min(width, height)
    guides = {guide.get("name"): guide.get("fmla", "") for guide in geometry.iter(A.gd)}

    def adjustment(name: str, default: float, most: float = 1) -> float:
        return min(most, max(0, values.fraction(guides.get(name, "").removeprefix("val "), default)))

    match preset:
        case _ if preset in _ROUNDED:
            name = "adj" if preset == "roundRect" else "adj3"
            inset = short_side * adjustment(name, 1 / 6, 0.5) * _CORNER_INSET
            return Rectangle(inset, inset, width - inset, height - inset)
        case "homePlate":
            return Rectangle(0, 0, width - short_side * adjustment("adj", 0.5) / 2, height)
        case "chevron":
            point = short_side * adjustment("adj", 0.5)
            point = point if 2 * point < width else 0
            return Rectangle(point, 0, width - point, height)
        case _ if preset in _ARROWS:
            shaft = adjustment("adj1", 0.5)
            return _in_arrow(preset, width, height, shaft, short_side * adjustment("adj2", 0.5) * shaft)
    left, top, right, bottom = _SHARES.get(preset, (0, 0, 1, 1))
    return Rectangle(left * width, top * height, right * width, bottom * height)


def _in_arrow(preset: str, width: float, height: float, shaft: float, tip: float) -> Rectangle:
    start = tip if preset.startswith(("left", "up")) else 0
    end = 0 if preset in ("leftArrow", "upArrow") else tip
    if preset in ("upArrow", "downArrow"):
        return Rectangle(width * (1 - shaft) / 2, start, width * (1 + shaft) / 2, height - end)
    return Rectangle(start, height * (1 - shaft) / 2, width - end, height * (1 + shaft) / 2)
