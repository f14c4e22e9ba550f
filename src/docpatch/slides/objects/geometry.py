"""Where a shape is on its slide, inherited from placeholders and carried through groups."""

import math
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import P14, A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import shapes

Point = tuple[float, float]

Groups = dict[Element, list[tuple["Box", "Box"]]]
"""Remembers how the groups of an unchanging page carry their members, for one who asks for many boxes."""

_FRAME_TRANSFORMS = (P.xfrm, P14.xfrm)
_HOLDERS = (P.spPr, P.grpSpPr)


class Box(NamedTuple):
    """A rectangle in EMU, flipped and then turned clockwise about its centre."""

    x: int
    y: int
    width: int
    height: int
    rotation: float = 0
    """In degrees."""
    flip_horizontal: bool = False
    flip_vertical: bool = False
    owner: str = ""
    """The part that states the position: the shape's own, its layout or its master."""

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def placed(self, point: Point) -> Point:
        """Where a point of the upright rectangle ends up once the box is flipped and turned."""
        if not any(self[4:7]):
            return point
        x, y = self.center
        dx, dy = _turned(self._flipped((point[0] - x, point[1] - y)), self.rotation)
        return x + dx, y + dy

    def unplaced(self, point: Point) -> Point:
        """The inverse of `placed`."""
        if not any(self[4:7]):
            return point
        x, y = self.center
        dx, dy = self._flipped(_turned((point[0] - x, point[1] - y), -self.rotation))
        return x + dx, y + dy

    def corners(self) -> list[Point]:
        right, bottom = self.x + self.width, self.y + self.height
        return [
            self.placed(p) for p in ((self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom))
        ]

    def bounds(self) -> "Box":
        """The smallest upright box that holds this one."""
        xs, ys = zip(*self.corners(), strict=True)
        left, top = round(min(xs)), round(min(ys))
        return Box(left, top, round(max(xs)) - left, round(max(ys)) - top, owner=self.owner)

    def holding(self, size: tuple[int, int]) -> "Box":
        """A box of that size in the middle of this one."""
        x, y = self.x + (self.width - size[0]) // 2, self.y + (self.height - size[1]) // 2
        return self._replace(x=x, y=y, width=size[0], height=size[1])

    def middle_of_side(self, degrees: float) -> Point:
        """Of the upright box's side that faces in a direction: 0 is right, and 90 down."""
        (x, y), angle = self.center, math.radians(degrees)
        return x + math.cos(angle) * self.width / 2, y + math.sin(angle) * self.height / 2

    def _flipped(self, offset: Point) -> Point:
        x, y = offset
        return -x if self.flip_horizontal else x, -y if self.flip_vertical else y


def slide_size(package: Package) -> tuple[int, int]:
    """Width and height in EMU."""
    return _stated_size(package, P.sldSz, (9144000, 6858000))


def paper_size(package: Package) -> tuple[int, int]:
    """That of notes and handouts."""
    return _stated_size(package, P.notesSz, (6858000, 9144000))


def page_size(package: Package, part: str) -> tuple[int, int]:
    is_printed = package.xml(part).tag in (P.notes, P.notesMaster, P.handoutMaster)
    return paper_size(package) if is_printed else slide_size(package)


def _stated_size(package: Package, tag: str, usual: tuple[int, int]) -> tuple[int, int]:
    width, height = (values.emu(xml.attribute(package.xml(package.main), tag, name)) for name in ("cx", "cy"))
    return width or usual[0], height or usual[1]


def transform(shape: Element) -> Element | None:
    """The shape's own `a:xfrm` or `p:xfrm`."""
    for child in shape:  # A map has thousands of shapes, and `find` is five times slower.
        if (tag := child.tag) in _FRAME_TRANSFORMS:
            return child
        if tag in _HOLDERS and (found := next(child.iterchildren(A.xfrm), None)) is not None:
            return found
    return None


def stated_box(shape: Element, owner: str = "") -> Box | None:
    """The box as the shape itself states it, in the coordinates of its group."""
    stated = transform(shape)
    x, y, width, height = rectangle(stated, A.off, A.ext)
    if stated is None or not (width or height or stated.find(A.ext) is not None):
        return None
    if not stated.keys():
        return Box(x, y, width, height, 0.0, False, False, owner)
    flips = xml.flag(stated.get("flipH")), xml.flag(stated.get("flipV"))
    return Box(x, y, width, height, values.degrees(stated.get("rot")) % 360, *flips, owner)


def box(package: Package, part: str, shape: Element, known: Groups | None = None) -> Box | None:
    """The box in slide coordinates; None if neither the shape nor a placeholder behind it has one."""
    stated = stated_box(shape, part)
    if stated and (stated.width or stated.height):
        return to_slide(stated, xml.parent_of(shape), known)
    for element, owner in inheritance.chain(package, part, shape):
        stated = stated_box(element, owner)
        # Some producers give a placeholder's frame an empty box and mean the layout's.
        if stated and (stated.width or stated.height or shapes.placeholder(element) is None):
            return to_slide(stated, xml.parent_of(element))
    return None


def to_slide(inner: Box, parent: Element, known: Groups | None = None) -> Box:
    """A box in the coordinates of `parent` (a group, or the shape tree) as slide coordinates."""
    if parent.tag == P.spTree:
        return inner
    for frame, inside in _carrying_groups(parent, {} if known is None else known):
        inner = carried(rescaled(inner, inside, frame._replace(x=0, y=0)), frame)
    return inner


def to_group(outer: Box, parent: Element) -> Box:
    """The inverse of `to_slide`: what a child of `parent` must state in order to be seen at `outer`."""
    for frame, inside in reversed(_groups(parent)):
        upright = _oriented(outer, frame, outer.rotation - frame.rotation, 0)
        outer = rescaled(_centered(upright, frame.unplaced(outer.center)), frame, inside)
    return outer


def carried(inner: Box, frame: Box) -> Box:
    """A box measured from the top left corner of the upright `frame`, in the frame's own coordinates."""
    moved = inner._replace(x=inner.x + frame.x, y=inner.y + frame.y)
    if not any(frame[4:7]):
        return moved
    return _centered(_oriented(moved, frame, moved.rotation, frame.rotation), frame.placed(moved.center))


def _groups(parent: Element) -> list[tuple[Box, Box]]:
    """The `group_boxes`, from the innermost group outwards."""
    outwards = () if parent.tag == P.spTree else (parent, *parent.iterancestors())
    return list(filter(None, map(group_boxes, outwards)))


def _carrying_groups(parent: Element, known: Groups) -> list[tuple[Box, Box]]:
    """Those of `_groups` that move, scale, turn or flip their members. Most do not."""
    if parent not in known:
        outer = None if parent.tag == P.spTree else parent.getparent()
        found = [] if outer is None else _carrying_groups(outer, known)
        own = group_boxes(parent)
        known[parent] = [own, *found] if own and (own[0] != own[1] or any(own[0][4:7])) else found
    return known[parent]


def group_boxes(group: Element) -> tuple[Box, Box] | None:
    """A group's own box, and the same rectangle in its members' units. None if it states none, or is no group."""
    if group.tag != P.grpSp or (frame := stated_box(group)) is None:
        return None
    stated = transform(group)
    has_own_units = stated is not None and next(stated.iterchildren(A.chExt), None) is not None
    return frame, Box(*rectangle(stated, A.chOff, A.chExt)) if has_own_units else frame


def rectangle(stated: Element | None, offset: str, extent: str) -> tuple[int, int, int, int]:
    x = y = width = height = 0
    for child in () if stated is None else stated[:]:
        if (tag := child.tag) == offset:
            x, y = values.emu(child.get("x")), values.emu(child.get("y"))
        elif tag == extent:
            width, height = values.emu(child.get("cx")), values.emu(child.get("cy"))
    return x, y, width, height


def rescaled(child: Box, old: Box, new: Box) -> Box:
    across = new.width / old.width if old.width and new.width else 1
    down = new.height / old.height if old.height and new.height else 1
    x, y = child.center
    center = new.x + (x - old.x) * across, new.y + (y - old.y) * down
    # Office never skews a shape: one that lies nearer to its side takes the two scales swapped.
    if 45 <= child.rotation % 180 < 135:
        across, down = down, across
    return _centered(
        child._replace(width=round(child.width * across), height=round(child.height * down)), center
    )


def _oriented(child: Box, frame: Box, turn_inside: float, turn_outside: float) -> Box:
    mirrored = frame.flip_horizontal != frame.flip_vertical
    return child._replace(
        rotation=((-turn_inside if mirrored else turn_inside) + turn_outside) % 360,
        flip_horizontal=child.flip_horizontal != frame.flip_horizontal,
        flip_vertical=child.flip_vertical != frame.flip_vertical,
    )


def _centered(child: Box, center: Point) -> Box:
    return child._replace(x=round(center[0] - child.width / 2), y=round(center[1] - child.height / 2))


def _turned(offset: Point, degrees: float) -> Point:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return offset[0] * cos - offset[1] * sin, offset[0] * sin + offset[1] * cos
