"""Tells colours apart by their hue."""

import colorsys

from docpatch.drawing.colors import Color

SAME_HUE = 0.055


def hue(color: Color) -> float:
    """From 0 to 1, around the colour circle."""
    return colorsys.rgb_to_hls(*color[:3])[0]


def apart(one: float, other: float) -> float:
    return min(abs(one - other), 1 - abs(one - other))


def is_grey(color: Color) -> bool:
    _, lightness, saturation = colorsys.rgb_to_hls(*color[:3])
    return saturation < 0.2 or not 0.13 < lightness < 0.96
