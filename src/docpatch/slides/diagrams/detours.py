"""Routes a link that skips boxes or loops back: around the boxes, and off the lines that are already drawn."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from docpatch.drawing.measure.frames import Rectangle
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.objects import connector_routes
from docpatch.slides.objects.connector_routes import End, Route
from docpatch.slides.objects.geometry import Box, Point

LANE_POINTS = 20
"""From the boxes to a link that passes them, and from that link to the next."""
_LANE_EMU = LANE_POINTS * EMU_PER_POINT
_NEAR_EMU = 4 * EMU_PER_POINT
# What each fault costs, as a length of line.
_BEND, _CROSSING, _SHARED_LINE, _THROUGH_BOX = (n * _LANE_EMU for n in (2, 10, 200, 2000))

Path = list[Point]


class Link(NamedTuple):
    start: End
    end: End
    route: Route


def best(starts: list[End], ends: list[End], boxes: Sequence[Box], drawn: Sequence[Path], room: Box) -> Link:
    """The shortest elbow between two shapes' sites that has the fewest faults."""
    solids = [_around((box.x, box.y), (box.x + box.width, box.y + box.height), _NEAR_EMU) for box in boxes]
    links = [
        Link(start, end, connector_routes.route("elbow", start, end, clearances))
        for start, end in product(starts, ends)
        for clearances in product(_clearances(start, solids), _clearances(end, solids))
    ]
    paths = {tuple(connector_routes.points(link.route)): link for link in links}
    chosen, least = links[0], math.inf
    for path in sorted(paths, key=_length):
        cost = _length(path)
        for fault in _faults(path, solids, drawn, room) if cost < least else ():
            if (cost := cost + fault) >= least:
                break
        if cost < least:
            chosen, least = paths[path], cost
    return chosen


def _clearances(site: End, solids: Sequence[Rectangle]) -> set[float]:
    """Into the gap beside its box, and into the lanes beyond all boxes."""
    (x, y), side = site.point, round((site.direction or 0) / 90) % 4
    beyond = max((each.right - x, each.bottom - y, x - each.left, y - each.top)[side] for each in solids)
    return {_LANE_EMU * 0.4, _LANE_EMU, *(beyond - _NEAR_EMU + n * _LANE_EMU for n in (1, 2))}


def _length(path: Sequence[Point]) -> float:
    return sum(math.dist(*pair) + _BEND for pair in pairwise(path))


def _faults(
    path: Sequence[Point], solids: Sequence[Rectangle], drawn: Sequence[Path], room: Box
) -> Iterator[float]:
    lines = [_around(*pair, 1) for pair in pairwise(path)]
    yield _SHARED_LINE * any(
        not (room.x <= x <= room.x + room.width and room.y <= y <= room.y + room.height) for x, y in path
    )
    # A short stub leaves little room for an arrowhead or a label.
    yield _CROSSING * sum(math.dist(*pair) < _LANE_EMU / 2 for pair in (path[:2], path[-2:]))
    # The first and the last stretch each touch their own box.
    yield _THROUGH_BOX * (sum(line.meets(solid) for line in lines for solid in solids) - 2)
    for other in drawn:
        # Links may leave a box together, or reach one together.
        is_joined = min(math.dist(path[0], other[0]), math.dist(path[-1], other[-1])) < _NEAR_EMU
        for line, stretch in product(lines, (_around(*pair, _NEAR_EMU) for pair in pairwise(other))):
            if line.meets(stretch):
                is_along = _is_level(line) == _is_level(stretch)
                yield _SHARED_LINE if is_along and not is_joined else _CROSSING


def _around(one: Point, other: Point, margin: float) -> Rectangle:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
    return Rectangle(left - margin, top - margin, right + margin, bottom + margin)


def _is_level(line: Rectangle) -> bool:
    return line.right - line.left > line.bottom - line.top
