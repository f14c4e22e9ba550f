"""Text that passes the edge of its box, and text, tables and charts that pass the edge of the slide."""

from collections.abc import Iterator
from functools import partial

from docpatch.drawing.measure.frames import Rectangle
from docpatch.package.namespaces import A
from docpatch.qa.deck import fixes
from docpatch.qa.deck.scene import Scene
from docpatch.qa.finding import Finding
from docpatch.slides.measure.drawn_page import DrawnShape, DrawnText
from docpatch.slides.measure.paint import Painter
from docpatch.slides.measure.text_layout import rectangle

TOLERANCE_POINTS = 3
_EDGE_TOLERANCE_POINTS = 1.5
_CHART_TOLERANCE = 0.1
_SIDES = ("left edge", "top", "right edge", "bottom")


def findings(scene: Scene, painter: Painter) -> Iterator[Finding]:
    for item in scene.subjects:
        for text in () if item.table else scene.texts_of(item):
            yield from _of_text(scene, painter, text)
    for item in scene.subjects:
        if (item.table or item.is_graphic) and not scene.is_animated(item, "path"):
            yield from _of_frame(scene, item)


def allowance(painter: Painter, text: DrawnText) -> Rectangle:
    """In points: how far text may pass each edge of its box before a person would call it a fault."""
    along = across = float(TOLERANCE_POINTS)
    if not painter.shows_edges(text.item):
        box = rectangle(text.box._replace(rotation=0))
        length, depth = (box.height, box.width) if text.frame.turn else (box.width, box.height)
        size = max(text.frame.autofit.scaled(run.size) for run in text.frame.text.runs)
        across = max(across, size / 2)
        if not text.frame.wraps:
            along = max(size, length)
        # Nobody sees the box of a lone line, and one that follows its text is refitted at the next keystroke.
        if len(text.layout.lines) == 1 or text.frame.fitting == A.spAutoFit:
            across = max(size * 1.5, depth)
    return (
        Rectangle(across, along, across, along)
        if text.frame.turn
        else Rectangle(along, across, along, across)
    )


def _of_text(scene: Scene, painter: Painter, text: DrawnText) -> Iterator[Finding]:
    if max(text.layout.overflow) > TOLERANCE_POINTS:
        sides = zip(text.layout.overflow, allowance(painter, text), strict=True)
        points, where = _worst(Rectangle(*(past if past > allowed else 0 for past, allowed in sides)))
        if points:
            message = f"The text runs {where} of its box.{_substitutions([text])}"
            yield scene.finding("text_overflow", text, message, points, partial(fixes.fit, scene, text))
    points, where = _worst(text.ink.beyond(scene.bounds))
    # What travels along a path may start anywhere.
    if points > _EDGE_TOLERANCE_POINTS and not scene.is_animated(text.item, "path"):
        message = f"The text runs {where} of the slide.{_substitutions([text])}"
        yield scene.finding(
            "text_off_slide", text, message, points, partial(fixes.text_on_slide, scene, text)
        )


def _of_frame(scene: Scene, item: DrawnShape) -> Iterator[Finding]:
    area = rectangle(item.box)
    points, where = _worst(area.beyond(scene.bounds))
    if item.table and points > TOLERANCE_POINTS:
        has_grown = item.box.height > sum(item.table.stated_heights_emu) * 1.01 and where.endswith("bottom")
        cause = ", as its rows grow to hold their text" if has_grown else ""
        note = _substitutions(scene.texts_of(item) if has_grown else [])
        message = f"The table runs {where} of the slide{cause}.{note}"
        yield scene.finding(
            "table_off_slide", item, message, points, partial(fixes.table_on_slide, scene, item)
        )
    # The rim of a chart's frame is mostly empty.
    elif not item.table and points > _CHART_TOLERANCE * min(area.width, area.height):
        message = f"The chart or diagram runs {where} of the slide."
        yield scene.finding(
            "chart_off_slide", item, message, points, partial(fixes.on_slide, scene, item, area)
        )


def _worst(beyond: Rectangle) -> tuple[float, str]:
    points, side = max(zip(beyond, _SIDES, strict=True))
    return points, f"{round(points * 96 / 72)} px past the {side}"


def _substitutions(texts: list[DrawnText]) -> str:
    used = {
        family: stand_in for text in texts for family, stand_in in text.frame.text.substitutions().items()
    }
    return "".join(
        f" {family} is not installed; {name} was substituted to measure it." for family, name in used.items()
    )
