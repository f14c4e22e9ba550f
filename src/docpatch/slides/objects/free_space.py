"""Finds room on a slide for something new."""

from docpatch.drawing import values
from docpatch.drawing.theme import owners
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry, shapes
from docpatch.slides.objects.geometry import Box

_GAP_EMU = 114300
_MOST_OBSTACLES = 40


def is_empty_placeholder(shape: Element) -> bool:
    """Whether the shape only shows a prompt, and so nothing in a slide show."""
    if shape.tag != P.sp or shapes.placeholder(shape) is None or shapes.slot(shape) is not shape:
        return False
    return shape.find(f"{P.spPr}/{A.blipFill}") is None and not any(t.text for t in shape.iter("{*}t"))


def content_area(package: Package, part: str) -> Box:
    """Inside the master's margins, and clear of the page's title."""
    width, height = geometry.slide_size(package)
    left, top, right, bottom = width // 20, height // 15, width - width // 20, height - height // 12
    master = owners(package, part)[-1]
    for body in _boxes_of_role(package, master, "body")[:1]:
        if body.width > width * 0.6 and body.x > 0 and body.x + body.width < width:
            left, right = body.x, body.x + body.width
    for title in _boxes_of_role(package, part, "title")[:1]:
        below = title.y + title.height + _GAP_EMU
        if bottom - below >= height // 4:
            top = max(top, below)
        elif title.y - _GAP_EMU - top >= height // 4:
            bottom = min(bottom, title.y - _GAP_EMU)
    return Box(left, top, right - left, bottom - top)


def free_areas(package: Package, part: str) -> list[Box]:
    """The largest rectangles of the content area that nothing visible reaches into."""
    free = [content_area(package, part)]
    for obstacle in _obstacles(package, part):
        pieces = list(dict.fromkeys(piece for area in free for piece in _around(area, obstacle)))
        free = [a for a in pieces if not any(a is not b and _holds(b, a) for b in pieces)]
    return free


def _boxes_of_role(package: Package, part: str, role: str) -> list[Box]:
    holders = (shapes.holder(mark) for mark in package.xml(part).iter(P.ph))
    found = (shape for shape in holders if shape is not None and shapes.role(shape) == role)
    return [box.bounds() for shape in found if (box := geometry.box(package, part, shape))]


def _obstacles(package: Package, part: str) -> list[Box]:
    width, height = geometry.slide_size(package)
    found = []
    for owner in inheritance.shown_owners(package, part):
        for shape in shapes.members(shapes.tree(package.xml(owner))):
            is_unseen = values.flag(shapes.properties(shape).get("hidden"))
            is_unseen |= owner != part and shapes.placeholder(shape) is not None
            box = None if is_unseen else geometry.box(package, owner, shape)
            # What covers much of a layout, or all of a slide, is a backdrop.
            if box and box.width * box.height < width * height * (0.9 if owner == part else 0.1):
                found.append(box.bounds())
    return sorted(found, key=lambda box: -box.width * box.height)[:_MOST_OBSTACLES]


def _around(area: Box, obstacle: Box) -> list[Box]:
    left, top = obstacle.x - _GAP_EMU, obstacle.y - _GAP_EMU
    right, bottom = obstacle.x + obstacle.width + _GAP_EMU, obstacle.y + obstacle.height + _GAP_EMU
    area_right, area_bottom = area.x + area.width, area.y + area.height
    if left >= area_right or right <= area.x or top >= area_bottom or bottom <= area.y:
        return [area]
    pieces = (
        area._replace(width=left - area.x),
        area._replace(x=right, width=area_right - right),
        area._replace(height=top - area.y),
        area._replace(y=bottom, height=area_bottom - bottom),
    )
    return [piece for piece in pieces if min(piece.width, piece.height) > 2 * _GAP_EMU]


def _holds(outer: Box, inner: Box) -> bool:
    return (
        outer.x <= inner.x <= outer.x + outer.width - inner.width
        and outer.y <= inner.y <= outer.y + outer.height - inner.height
    )
