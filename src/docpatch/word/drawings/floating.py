"""Where a floating picture or shape stands: at a distance from, or aligned with, the page or its text."""

from typing import Literal, Protocol

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import WP
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.drawings import images, picture_frames
from docpatch.word.drawings.picture_frames import Position, Wrap

Origin = Literal["page", "margin", "text"]
_SIDES = {
    "x": {"left": "left", "center": "center", "right": "right"},
    "y": {"top": "top", "middle": "center", "center": "center", "bottom": "bottom"},
}


class Request(Protocol):
    x: float | str | None
    y: float | str | None
    wrap: Wrap | None
    relative_to: Origin | None


def sides(request: Request) -> dict[str, str]:
    """Those of `x` and `y` that name a side rather than a distance."""
    given = {"x": request.x, "y": request.y}
    return {
        axis: _SIDES[axis][own] for axis, own in given.items() if isinstance(own, str) and own in _SIDES[axis]
    }


def is_asked(request: Request) -> bool:
    return request.wrap not in (None, "inline") or (request.x, request.y, request.relative_to) != (None,) * 3


def place(edit: Edit, element: Element, request: Request, position: Position) -> None:
    """`position` is from those of the request's `x` and `y` that are distances."""
    aligned, wrap = sides(request), request.wrap
    if not aligned and request.relative_to is None:
        picture_frames.arrange(edit, element, wrap, position)
        return
    if wrap == "inline" or images.frame_of(element) is None or images.is_grouped(element):
        message = "What is inline, in a group or in Word's older format cannot be aligned with the page."
        raise DocpatchError("INVALID_REQUEST" if wrap == "inline" else "UNSUPPORTED_OPERATION", message)
    picture_frames.arrange(
        edit, element, wrap or ("square" if picture_frames.wrap_of(element) == "inline" else None), position
    )
    frame = images.frame_of(element)
    assert frame is not None
    for name, tag, of_text in (("x", WP.positionH, "column"), ("y", WP.positionV, "paragraph")):
        origin = of_text if request.relative_to == "text" else request.relative_to
        if name in aligned and origin in (None, "paragraph"):
            origin = "margin"  # Nothing can be aligned with a paragraph.
        for axis in list(frame.iter(tag)):
            if origin:
                edit.steps.set(axis, {"relativeFrom": origin})
            if name in aligned:
                with edit.steps.properties(axis, WP.align, *map(xml.tag_of, xml.children(axis))):
                    axis[:] = [xml.make(WP.align, text=aligned[name])]
    edit.steps.set(frame, {"simplePos": "0"})
