"""The box, preset and adjustments with which a connector runs from one point to another."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from docpatch.slides.objects.geometry import Box, Point

Kind = Literal["straight", "elbow", "curved"]

_CLEARANCE_EMU = 228600
# Adjustments are shares of the box, which so cannot be empty. LibreOffice rounds lengths to multiples of 360.
_LEAST_EMU = 720


class End(NamedTuple):
    point: Point
    direction: float | None = None
    """In degrees, away from the shape that it is attached to."""


class Route(NamedTuple):
    box: Box
    preset: str
    adjustments: dict[str, float]


def route(
    kind: Kind, start: End, end: End, clearances_emu: tuple[float, float] = (_CLEARANCE_EMU, _CLEARANCE_EMU)
) -> Route:
    """`clearances_emu` say how far it runs from its start, and from its end, before it may turn back."""
    dx, dy = end.point[0] - start.point[0], end.point[1] - start.point[1]
    if kind == "straight":
        return Route(_box(start.point, dx, dy, is_turned=False), "straightConnector1", {})
    # A bent preset sets out along its own x axis, so one that leaves up or down is turned by 90 degrees.
    known = [each.direction for each in (start, end) if each.direction is not None]
    is_turned = bool(round(known[0] / 90) % 2) if known else abs(dy) > abs(dx)
    along, across = (dy, -dx) if is_turned else (dx, dy)
    leaving = _heading(start, is_turned=is_turned) or (math.copysign(1, along), 0)
    arriving = _heading(end, is_turned=is_turned) or (-math.copysign(1, along), 0)
    bends = _bends(along, across, leaving[0], arriving, *clearances_emu)
    lengths = [along, across]
    for axis, bend in enumerate(bends):
        if bend and abs(lengths[axis % 2]) < _LEAST_EMU:
            lengths[axis % 2] = _LEAST_EMU
    shares = [100_000 * bend / lengths[axis % 2] if bend else 0 for axis, bend in enumerate(bends)]
    return Route(
        _box(start.point, lengths[0], lengths[1], is_turned=is_turned),
        f"{'bent' if kind == 'elbow' else 'curved'}Connector{len(bends) + 2}",
        {f"adj{number}": share for number, share in enumerate(shares, 1)},
    )


def with_bends_of(new: Route, usual: Route, drawn: Route) -> Route:
    """Keep the bends that a person moved. `drawn` is the old connector, and `usual` the route between its ends.

    A bend between the ends keeps its share of the way, and one beyond them its distance from the usual place.
    """
    if len({(each.preset, round(each.box.rotation / 90) % 2) for each in (new, usual, drawn)}) > 1:
        return new
    shares = dict(new.adjustments)
    for index, (name, share) in enumerate(new.adjustments.items()):
        stated, old = drawn.adjustments.get(name, 50_000), usual.adjustments[name]
        before, after = (_signed_length(each.box, index % 2) for each in (usual, new))
        if after and abs((stated - old) * before) > 100_000 * _LEAST_EMU:
            is_between = all(0 <= each <= 100_000 for each in (stated, old, share))
            shares[name] = stated if is_between else share + (stated - old) * before / after
    return new._replace(adjustments=shares)


def _signed_length(box: Box, axis: int) -> int:
    length, is_flipped = (box.height, box.flip_vertical) if axis else (box.width, box.flip_horizontal)
    return -length if is_flipped else length


def points(drawn: Route) -> list[Point]:
    """The corners of a connector on the slide, from its start to its end. A curve counts as its elbow."""
    box, shares = drawn.box, [0.0, 0.0]
    bends = int(drawn.preset[-1]) - 2 if drawn.preset.startswith(("bentConnector", "curvedConnector")) else -1
    found = [(0.0, 0.0)]
    for index in range(bends + 1):
        shares[index % 2] = drawn.adjustments.get(f"adj{index + 1}", 50_000) / 100_000 if index < bends else 1
        found.append((shares[0], shares[1]))
    return [box.placed((box.x + x * box.width, box.y + y * box.height)) for x, y in (*found, (1, 1))]


def crosses(path: list[Point], box: Box) -> bool:
    """Whether a path runs through a box. One that starts or ends well inside it lies on a backdrop, and does not."""
    margin = min(box.width, box.height) / 8

    def is_inside(point: Point) -> bool:
        x, y = box.unplaced(point) if box.rotation else point
        return (
            box.x + margin < x < box.x + box.width - margin
            and box.y + margin < y < box.y + box.height - margin
        )

    if is_inside(path[0]) or is_inside(path[-1]):
        return False
    left, top, width, height = (box.bounds() if box.rotation else box)[:4]
    for start, end in pairwise(path):
        xs, ys = sorted((start[0], end[0])), sorted((start[1], end[1]))
        if xs[1] < left or xs[0] > left + width or ys[1] < top or ys[0] > top + height:
            continue
        count = min(200, int(math.dist(start, end) / max(3 * margin, 1)) + 1)
        if any(
            is_inside(
                (start[0] + (end[0] - start[0]) * n / count, start[1] + (end[1] - start[1]) * n / count)
            )
            for n in range(count)
        ):
            return True
    return False


def cost(kind: Kind, start: End, end: End, obstacles: Sequence[Box] = ()) -> float:
    """How bad a pair of ends is. A connector should be short, leave each shape forwards, and cross nothing."""
    bearing = math.atan2(end.point[1] - start.point[1], end.point[0] - start.point[0])
    aims = [
        math.cos(math.radians(each.direction) - bearing) * sign
        for each, sign in ((start, 1), (end, -1))
        if each.direction is not None
    ]
    total = math.dist(start.point, end.point) * (1 + sum((aim < 0) + (1 - aim) / 2 for aim in aims))
    # Between rows, as in an organisation chart, an elbow runs from one's bottom to the other's top.
    headings = [_heading(each, is_turned=False) for each in (start, end)]
    down = math.copysign(1, end.point[1] - start.point[1])
    if (
        kind != "straight"
        and headings == [(0, down), (0, -down)]
        and abs(end.point[1] - start.point[1]) > _CLEARANCE_EMU
    ):
        total *= 0.4
    path = points(route(kind, start, end)) if obstacles else []
    return total * (1 + 20 * sum(crosses(path, box) for box in obstacles))


def _heading(end: End, *, is_turned: bool) -> Point | None:
    if end.direction is None:
        return None
    return ((1, 0), (0, 1), (-1, 0), (0, -1))[(round(end.direction / 90) - is_turned) % 4]


def _bends(
    along: float, across: float, leaving: float, arriving: Point, first_emu: float, last_emu: float
) -> list[float]:
    """Where each inner segment lies, measured from the start: along, across, and along again."""
    is_ahead, stub = leaving * along > 0, leaving * first_emu
    if arriving[0] == leaving:
        return [stub + (along if is_ahead else 0)]
    if arriving[0]:
        middle = across / 2 if abs(across) > 2 * _CLEARANCE_EMU else -3 * _CLEARANCE_EMU
        return [along / 2] if is_ahead else [stub, middle, along - leaving * last_emu]
    is_facing = arriving[1] * across < 0
    if is_ahead and is_facing:
        return []
    return [
        along / 2 if is_ahead else stub,
        across / 2 if is_facing else across + arriving[1] * last_emu,
    ]


def _box(start: Point, along: float, across: float, *, is_turned: bool) -> Box:
    dx, dy = (-across, along) if is_turned else (along, across)
    width, height = round(abs(along)), round(abs(across))
    x, y = round(start[0] + (dx - width) / 2), round(start[1] + (dy - height) / 2)
    return Box(x, y, width, height, 90 if is_turned else 0, along < 0, across < 0)
