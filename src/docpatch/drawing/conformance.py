"""Percentages, which Strict files write as "50%" and Transitional ones as whole numbers."""

import re

from docpatch.package.namespaces import qualified
from docpatch.package.xml import Element

_THOUSANDTHS = {
    "a:alpha a:alphaMod a:alphaOff a:lum a:lumMod a:lumOff a:sat a:satMod a:satOff a:hueMod a:shade a:tint "
    "a:red a:redMod a:redOff a:green a:greenMod a:greenOff a:blue a:blueMod a:blueOff a:spcPct a:buSzPct "
    "p:tmPct p:progress": "val bright contrast amt",
    "a:srcRect a:fillRect a:fillToRect a:tileRect": "l t r b",
    "a:scrgbClr": "r g b",
    "a:hslClr a:hsl": "sat lum",
    "a:gs": "pos",
    "a:alphaModFix": "amt",
    "a:biLevel a:alphaBiLevel": "thresh",
    "a:miter": "lim",
    "a:ds": "d sp",
    "a:camera": "zoom",
    "a:tile a:outerShdw a:reflection": "sx sy stA stPos endA endPos",
    "a:normAutofit": "fontScale lnSpcReduction",
    "a:rPr a:defRPr a:endParaRPr": "baseline",
    "p:cTn": "accel decel spd",
    "p:tav": "tm",
    "p:by p:from p:to p:rCtr": "x y",
    "p:cMediaNode": "vol",
}
_WHOLE = (
    "c:gapWidth c:gapDepth c:overlap c:lblOffset c:holeSize c:bubbleScale c:secondPieSize c:depthPercent "
    "c:hPercent c:thickness"
)
_PERCENTAGES = {
    qualified(tag): (names.split(), per_percent)
    for table, per_percent in ((_THOUSANDTHS, 1000), ({_WHOLE: "val"}, 1))
    for tags, names in table.items()
    for tag in tags.split()
}
ATTRIBUTES = {f"@{name}" for names, _ in _PERCENTAGES.values() for name in names}
"""All that `converted` may change."""


def converted(root: Element, *, with_signs: bool) -> Element:
    """Respell every percentage under `root`, in place."""
    for element in root.iter(*_PERCENTAGES):
        names, per_percent = _PERCENTAGES[str(element.tag)]
        for name in names:
            value = element.get(name, "")
            if with_signs and re.fullmatch(r"-?\d{1,12}", value):
                element.set(name, f"{int(value) / per_percent:.3f}".rstrip("0").rstrip(".") + "%")
            elif not with_signs and re.fullmatch(r"-?\d{1,12}(\.\d+)?%", value):
                element.set(name, str(round(float(value[:-1]) * per_percent)))
    return root
