"""Finds the largest text that fits a shape or a table's room, or the box that a text needs."""

from bisect import bisect_left
from collections.abc import Callable

from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.measure.shaped_text import Autofit, Run
from docpatch.slides.measure.table_layout import Table
from docpatch.slides.measure.text_layout import TextFrame
from docpatch.slides.objects import geometry
from docpatch.slides.objects.geometry import Box

SMALLEST_SIZE = 6
READABLE_SIZE = 9
TABLE_MARGIN_EMU = 228600

_LEAST_ROW_EMU = 3 * EMU_PER_POINT
_SLACK_POINTS = 0.5
_ROOM_IN_DOUBT = 0.93
_MOST_GROWTH_STEPS = 16
_SCALES = [round(1 - step * 0.025, 3) for step in range(39)]


def shrunk(frame: TextFrame, box: Box, smallest_size: float = SMALLEST_SIZE) -> Autofit | None:
    """The mildest shrinking with which the text fits, if there is one."""
    box = _with_doubt(frame, box)
    steps = [Autofit(scale) for scale in _SCALES]
    if frame.wraps:  # As in PowerPoint, lines first close up a little.
        steps[1:] = [Autofit(scale, 0.1) for scale in _SCALES]
    return _first(steps, frame.text.runs, smallest_size, lambda step: fits(frame, box, step))


def fits(frame: TextFrame, box: Box, autofit: Autofit | None = None) -> bool:
    layout = frame.layout(box, autofit)
    return layout.spare_height > -_SLACK_POINTS and max(layout.overflow) < _SLACK_POINTS


def grown(frame: TextFrame, box: Box) -> Box:
    """The box that holds the text, which stays where it is. It is never smaller than before."""
    # A shape that is not a rectangle gives its text only a share of what it gains, so this is repeated.
    for _ in range(_MOST_GROWTH_STEPS):
        if fits(frame, box):
            break
        box = _grown_once(frame, box)
    return box


def table_room_emu(frame: Box, slide_height_emu: int) -> int:
    """A table may reach down to a margin, or as far as it was meant to if that is still on the slide."""
    below = slide_height_emu - frame.y
    return max(below - TABLE_MARGIN_EMU, frame.height if frame.height <= below else 0)


def shrunk_table(
    table: Table, room_emu: int, smallest_size: float = SMALLEST_SIZE
) -> tuple[Autofit, list[int]] | None:
    """The scale of the text and the rows' heights. Rows give up their spare height before text shrinks."""
    stated = table.stated_heights_emu
    # Learning by measuring that hundreds of rows cannot fit would take seconds.
    filled = {cell.rows.start for cell in table.cells if len(cell.rows) == 1 and not cell.frame.turn}
    if len(filled) * _LEAST_ROW_EMU > room_emu:
        return None
    nothing = [0] * len(stated)
    runs = [run for cell in table.cells for run in cell.frame.text.runs]
    steps = [Autofit(scale) for scale in _SCALES]
    step = _first(steps, runs, smallest_size, lambda step: sum(table.heights_emu(nothing, step)) <= room_emu)
    if step is None:
        return None
    needed = table.heights_emu(nothing, step)
    spare = [max(0, height - need) for height, need in zip(stated, needed, strict=True)]
    kept = min(1, (room_emu - sum(needed)) / (sum(spare) or 1))
    return step, [need + int(extra * kept) for need, extra in zip(needed, spare, strict=True)]


def smallest(runs: list[Run], autofit: Autofit) -> float:
    return min((autofit.scaled(run.size) for run in runs), default=float("inf"))


def _first(
    steps: list[Autofit], runs: list[Run], smallest_size: float, is_enough: Callable[[Autofit], bool]
) -> Autofit | None:
    steps = [step for step in steps if step.font_scale == 1 or smallest(runs, step) >= smallest_size]
    index = bisect_left(steps, True, key=is_enough)
    return steps[index] if index < len(steps) else None


def _grown_once(frame: TextFrame, box: Box) -> Box:
    layout = frame.layout(box)
    more = max(0, -layout.spare_height * EMU_PER_POINT)
    before, after = more * frame.anchor, more * (1 - frame.anchor)
    # Lines stack downwards, or sideways when the text is vertical.
    growth = {0: [0, before, 0, after], 90: [after, 0, before, 0], 270: [before, 0, after, 0]}[frame.turn]
    if not frame.wraps:
        for side in (1, 3) if frame.turn else (0, 2):
            growth[side] = max(0, (layout.overflow[side] + frame.insets[side]) * EMU_PER_POINT)
    left, top, right, bottom = map(round, growth)
    return geometry.carried(Box(-left, -top, box.width + left + right, box.height + top + bottom), box)


def _with_doubt(frame: TextFrame, box: Box) -> Box:
    """A missing font may be wider than its stand-in, so its lines are given less room."""
    if not frame.text.substitutions():
        return box
    if frame.turn:
        return box._replace(height=round(box.height * _ROOM_IN_DOUBT))
    return box._replace(width=round(box.width * _ROOM_IN_DOUBT))
