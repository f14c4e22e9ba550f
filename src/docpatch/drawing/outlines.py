"""Whether a point lies inside a shape's outline. Points are shares of the shape's width and height."""

import math
from itertools import pairwise

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element

Point = tuple[float, float]
_STEPS = 8
_POLYGONS: dict[str, list[Point]] = {
    "rtTriangle": [(0, 0), (1, 1), (0, 1)],
    "triangle": [(0.5, 0), (1, 1), (0, 1)],
    "diamond": [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
}


def contains(geometry: Element, place: Point) -> bool | None:
    """For an `a:prstGeom` or `a:custGeom`. None where the outline is not known."""
    preset = geometry.get("prst", "")
    if geometry.tag == A.custGeom:
        paths = [_polygons(path) for path in geometry.iter(A.path) if path.get("fill") != "none"]
        if any(path is None for path in paths):
            return None
        return any(sum(_encloses(polygon, place) for polygon in path or ()) % 2 for path in paths)
    if preset in _POLYGONS:
        return _encloses(_POLYGONS[preset], place)
    if preset in ("ellipse", "pieWedge"):
        return math.dist(place, (0.5, 0.5)) <= 0.5 if preset == "ellipse" else math.dist(place, (1, 1)) <= 1
    if preset.startswith(("line", "straightConnector", "bentConnector", "curvedConnector")):
        return False
    return True if preset.endswith(("rect", "Rect")) else None


def _polygons(path: Element) -> list[list[Point]] | None:
    """None for a path that is stated with formulas."""
    width, height = (values.number(path.get(name)) for name in "wh")
    if not (width and height):
        return None
    polygons: list[list[Point]] = [[(0, 0)]]
    for step in xml.children(path):
        points = [
            (values.number(p.get("x"), math.nan) / width, values.number(p.get("y"), math.nan) / height)
            for p in step.iterchildren(A.pt)
        ]
        if any(math.isnan(x + y) for x, y in points):
            return None
        if step.tag == A.moveTo:
            polygons.append(points or [(0, 0)])
        elif step.tag == A.arcTo:
            polygons[-1] += _arc(step, polygons[-1][-1], width, height)
        elif len(points) > 1:
            controls = [polygons[-1][-1], *points]
            polygons[-1] += [_on_curve(controls, (n + 1) / _STEPS) for n in range(_STEPS)]
        else:
            polygons[-1] += points
    return polygons


def _arc(step: Element, start: Point, width: float, height: float) -> list[Point]:
    across, down = values.number(step.get("wR")) / width, values.number(step.get("hR")) / height
    first, sweep = (math.radians(values.degrees(step.get(name))) for name in ("stAng", "swAng"))
    x, y = start[0] - across * math.cos(first), start[1] - down * math.sin(first)
    angles = (first + sweep * (n + 1) / _STEPS for n in range(_STEPS))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def _on_curve(controls: list[Point], share: float) -> Point:
    while len(controls) > 1:
        controls = [
            (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share) for a, b in pairwise(controls)
        ]
    return controls[0]


def _encloses(polygon: list[Point], place: Point) -> bool:
    x, y = place
    edges = pairwise([*polygon, polygon[0]])
    return (
        sum(
            (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
            for a, b in edges
        )
        % 2
        == 1
    )
