"""Keeps content off the bands, swooshes and logos that a design draws, also inside its background picture."""

import math
from itertools import product

from docpatch.slides.measure.ground import Ground
from docpatch.slides.objects.geometry import Box

_COUNT = 16
_MOST_CUT = 4
_DIFFERENT = 0.22


def within(ground: Ground, area: Box) -> Box:
    """The area without those strips at its edges where the ground changes abruptly."""
    cell_width, cell_height = area.width / _COUNT, area.height / _COUNT
    grid = [
        [
            ground.at((area.x + (x + 0.5) * cell_width, area.y + (y + 0.5) * cell_height), ground.artwork)
            for x in range(_COUNT)
        ]
        for y in range(_COUNT)
    ]
    inner = [color for row in grid[_MOST_CUT:-_MOST_CUT] for color in row[_MOST_CUT:-_MOST_CUT] if color]
    if not inner:
        return area
    usual = sorted(inner, key=lambda color: color.luminance)[len(inner) // 2]
    spread = max(math.dist(color[:3], usual[:3]) for color in inner)
    # A gradient strays from its middle by degrees, and twice as far at the edges.
    odd = {
        (x, y)
        for y, row in enumerate(grid)
        for x, color in enumerate(row)
        if color and math.dist(color[:3], usual[:3]) > _DIFFERENT + 2.5 * spread
    }

    def merit(cuts: tuple[int, ...]) -> int:
        left, top, right, bottom = cuts
        left_in = sum(left <= x < _COUNT - right and top <= y < _COUNT - bottom for x, y in odd)
        return (_COUNT - left - right) * (_COUNT - top - bottom) - 20 * left_in

    left, top, right, bottom = (
        max(product(range(_MOST_CUT + 1), repeat=4), key=merit) if odd else (0, 0, 0, 0)
    )
    return Box(
        round(area.x + left * cell_width),
        round(area.y + top * cell_height),
        round(area.width - (left + right) * cell_width),
        round(area.height - (top + bottom) * cell_height),
    )
