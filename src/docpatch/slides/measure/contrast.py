"""How well each run of a text stands out from what lies behind it."""

from functools import lru_cache
from typing import NamedTuple

from docpatch.drawing import colors
from docpatch.drawing.colors import FILLS, Color
from docpatch.package.namespaces import A
from docpatch.slides.formatting.inheritance import Fill
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnText
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.shaped_text import Run

# Below WCAG's 3, which Office's own themes miss with white text on most of their accents.
LEAST_CONTRAST = 2.4
_SAMPLES = (0.1, 0.3, 0.5, 0.7, 0.9)


class Rating(NamedTuple):
    ratio: float
    color: Color
    ground: Color
    run: Run


def ratings(ground: Ground, text: DrawnText) -> list[Rating]:
    """One for each run whose contrast is known. A line counts by its middling part, as a picture varies."""
    lines, items = text.layout.lines, ground.behind(text.item, text.ink)
    cell = text.holder if text.item.table else None
    sampled = []
    for line in dict.fromkeys((lines[0], lines[len(lines) // 2], lines[-1])):
        points = [
            line.placed((line.x + share * line.width, line.center[1]))
            for share in ((0.5,) if text.item.table else _SAMPLES)
        ]
        known = [color for point in points if (color := ground.at(point, items, cell))]
        if 2 * len(known) > len(points):
            sampled.append(known)
    inked = [(run, inks) for run in text.frame.text.runs if (inks := _inks(ground.page, run))]
    # Which line a run is on is not known, so among several colours each is judged where it does best.
    pick = min if len({tuple(inks) for _, inks in inked}) == 1 else max
    found = []
    for run, inks in inked if sampled else ():
        highlight = run.properties.child(A.highlight)
        backs = (
            [[colors.resolve(highlight.element, ground.page.theme) or colors.WHITE]] if highlight else sampled
        )
        found.append(Rating(*pick(_middling(tuple(inks), tuple(line)) for line in backs), run))
    return found


@lru_cache(maxsize=256)  # A deck has few colours.
def _middling(inks: tuple[Color, ...], backs: tuple[Color, ...]) -> tuple[float, Color, Color]:
    rated = sorted(
        max((colors.contrast(ink.over(back), back), ink.over(back), back) for ink in inks) for back in backs
    )
    return rated[len(rated) // 2]


def _inks(page: DrawnPage, run: Run) -> list[Color]:
    """The colours of a run's letters; none if they are not known, or an effect sets them off."""
    properties, painter = run.properties, Painter(page)
    if properties.below(A.ln).child(A.solidFill, A.gradFill) or properties.below(A.effectLst).child(A.glow):
        return []
    fill = properties.child(*FILLS)
    inks = painter.of_fill(Fill(*fill)) if fill else painter.of_slot("tx1")
    if properties.child(A.hlinkClick) and not properties.below(A.hlinkClick).child(A.extLst):
        inks = painter.of_slot("hlink")
    return [] if any(ink.red < 0 for ink in inks) else [ink for ink in inks if ink.alpha]
