"""Finds room on a slide for something new."""

from collections.abc import Collection, Iterable

from docpatch.drawing.theme import owners
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import geometry, shapes, transforms
from docpatch.slides.objects.geometry import Box

_GAP_EMU = 114300
_MOST_OBSTACLES = 40


def is_empty_placeholder(shape: Element) -> bool:
    """Whether the shape only shows a prompt, and so nothing in a slide show."""
    if shape.tag != P.sp or shapes.placeholder(shape) is None or shapes.slot(shape) is not shape:
        return False
    return shape.find(f"{P.spPr}/{A.blipFill}") is None and not any(t.text for t in shape.iter("{*}t"))


def content_area(
    package: Package, part: str, moved_title: Box | None = None, floor_emu: int | None = None
) -> Box:
    """Where the design puts content: inside its margins, and clear of the title, the footers and logos."""
    width, height = geometry.page_size(package, part)
    left, top, right, bottom = width // 20, height // 15, width - width // 20, height - height // 12
    chain = owners(package, part)
    layout = chain[max(0, len(chain) - 2)]
    titles = [moved_title] if moved_title else _boxes_of_role(package, part, "title")[:1]
    for owner in dict.fromkeys((layout, chain[-1])):
        bodies = _boxes_of_role(package, owner, "body")
        body = transforms.union(bodies) if bodies else None
        if body and body.width > width * 0.6 and body.x > 0 and body.x + body.width < width:
            left, right = body.x, body.x + body.width
            top = max(top, body.y) if body.y < height * 0.3 and titles else top
            bottom = (
                min(body.y + body.height, height * 19 // 20)
                if body.y + body.height > height * 0.75
                else bottom
            )
            break
    area = Box(left, top, right - left, min(bottom, floor_emu or bottom) - top)
    for title in titles:
        pieces = [piece for piece in _around(area, title, _GAP_EMU // 2) if piece.height >= height // 4]
        area = max(pieces, key=_size, default=area)
    furniture = [
        box for role in ("date", "footer", "number") for box in _boxes_of_role(package, layout, role)
    ]
    for obstacle in (*furniture, *_obstacles(package, part, with_own=False)):
        best = max(_around(area, obstacle, _GAP_EMU // 4), key=_size, default=area)
        area = best if _size(best) >= 0.78 * _size(area) else area
    return area


def room_of(package: Package, part: str, shape: Element, area: Box | None = None) -> Box | None:
    """A placeholder's box. One that is a few lines tall, and is meant to grow with its text, reaches down."""
    box = geometry.box(package, part, shape)
    if (
        box is None
        or shapes.role(shape) != "body"
        or box.rotation
        or (box.owner == part and shape.getroottree().getroot().tag == P.sld)
    ):
        return box
    if box.height >= geometry.slide_size(package)[1] * 0.4:
        return box
    area = area or content_area(package, part)
    others = (
        s
        for s in shapes.walk(package.xml(part))
        if s is not shape and shapes.role(s) not in ("date", "footer", "number")
    )
    beneath = [
        other.y - _GAP_EMU
        for each in others
        if (other := geometry.box(package, part, each))
        and other.y > box.center[1]
        and other.x < box.x + box.width
        and other.x + other.width > box.x
    ]
    return box._replace(height=max(box.height, min([area.y + area.height, *beneath]) - box.y))


def clear_stretch(package: Package, part: str, box: Box) -> Box:
    """A footer's box, or the nearest stretch of its line that the design's own words and logos leave free."""
    width, height = geometry.slide_size(package)
    drawn = [
        (shape, found.bounds())
        for owner in inheritance.shown_owners(package, part)[:-1]
        for shape in shapes.walk(package.xml(owner))
        if shapes.placeholder(shape) is None and (found := geometry.box(package, owner, shape))
    ]
    # A small box on a picture is a badge.
    taken = [
        other
        for shape, other in drawn
        if other.y < box.center[1] < other.y + other.height
        and other.width < width / 2
        and other.height < height / 5
        and (
            (shape.tag == P.pic and box.width > width / 8)
            or (shape.tag == P.sp and any((t.text or "").strip() for t in shape.iter("{*}t")))
        )
    ]
    if not any(other.x < box.center[0] < other.x + other.width for other in taken):
        return box
    free = [Box(width // 30, box.y, width - width // 15, box.height)]
    for other in taken:
        free = [
            piece
            for each in free
            for piece in (
                each._replace(width=min(each.width, other.x - each.x)),
                each._replace(
                    x=max(each.x, other.x + other.width),
                    width=each.x + each.width - max(each.x, other.x + other.width),
                ),
            )
            if piece.width > width // 8
        ]
    best = min(free, key=lambda each: abs(each.center[0] - box.center[0]) - each.width, default=box)
    return best._replace(width=min(best.width, box.width))


def _size(box: Box) -> int:
    return box.width * box.height


def free_areas(package: Package, part: str, ignored: Collection[Element] = ()) -> list[Box]:
    """The largest rectangles of the content area that nothing visible reaches into."""
    return areas_around(content_area(package, part), _obstacles(package, part, ignored))


def areas_around(whole: Box, obstacles: Iterable[Box]) -> list[Box]:
    free = [whole]
    for obstacle in obstacles:
        pieces = list(dict.fromkeys(piece for area in free for piece in _around(area, obstacle)))
        free = [a for a in pieces if not any(a is not b and _holds(b, a) for b in pieces)]
    return free


def _boxes_of_role(package: Package, part: str, role: str) -> list[Box]:
    holders = (shapes.holder(mark) for mark in package.xml(part).iter(P.ph))
    found = (shape for shape in holders if shape is not None and shapes.role(shape) == role)
    return [box.bounds() for shape in found if (box := geometry.box(package, part, shape))]


def _obstacles(
    package: Package, part: str, ignored: Collection[Element] = (), *, with_own: bool = True
) -> list[Box]:
    width, height = geometry.slide_size(package)
    found = []
    for owner in inheritance.shown_owners(package, part):
        for shape in shapes.members(shapes.tree(package.xml(owner))):
            is_unseen = shape in ignored or xml.flag(shapes.properties(shape).get("hidden"))
            is_own = owner == part and (with_own or package.xml(part).tag == P.sld)
            is_unseen |= not with_own if is_own else shapes.placeholder(shape) is not None
            box = None if is_unseen else geometry.box(package, owner, shape)
            # What covers much of a layout, or all of a slide, is a backdrop.
            if box and box.width * box.height < width * height * (0.9 if is_own else 0.1):
                found.append(box.bounds())
    return sorted(found, key=lambda box: -box.width * box.height)[:_MOST_OBSTACLES]


def _around(area: Box, obstacle: Box, gap_emu: int = _GAP_EMU) -> list[Box]:
    left, top = obstacle.x - gap_emu, obstacle.y - gap_emu
    right, bottom = obstacle.x + obstacle.width + gap_emu, obstacle.y + obstacle.height + gap_emu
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
