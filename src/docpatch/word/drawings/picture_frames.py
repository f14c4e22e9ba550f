"""The frame of a Word picture: its size, and whether it stands in the line or floats."""

import math
from typing import Literal

from docpatch.drawing import pictures, values
from docpatch.drawing.pictures import Cut, Size
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import PIC, WP, A, V, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import EMU_PER_POINT, measure_emu, tidy
from docpatch.word.drawings import images, vml
from docpatch.word.model import word_state

Wrap = Literal["inline", "square", "tight", "through", "top_and_bottom", "behind", "in_front"]
Position = tuple[int | None, int | None]

_WRAPS = {
    WP.wrapSquare: "square", WP.wrapTight: "tight", WP.wrapThrough: "through",
    WP.wrapTopAndBottom: "top_and_bottom", WP.wrapNone: "in_front",
}  # fmt: skip
_AXES = ((WP.positionH, "column", "margin-left"), (WP.positionV, "paragraph", "margin-top"))
_ANCHOR = {
    "distT": "0", "distB": "0", "distL": "114300", "distR": "114300", "simplePos": "0",
    "relativeHeight": "251659264", "behindDoc": "0", "locked": "0", "layoutInCell": "1", "allowOverlap": "1",
}  # fmt: skip
_CORNERS = (("0", "0"), ("0", "21600"), ("21600", "21600"), ("21600", "0"), ("0", "0"))
_SHARED = (WP.extent, WP.effectExtent, WP.docPr, WP.cNvGraphicFramePr, A.graphic)
_TRANSFORM = f"{PIC.spPr}/{A.xfrm}"


def new_frame(edit: Edit, label: str, content: Element, size: Size) -> Element:
    """A `w:drawing` that shows a picture or a chart in the line."""
    number, lock = word_state(edit).ids.drawing(), ' noChangeAspect="1"' * (content.tag == PIC.pic)
    drawing = xml.fragment(f"""
        <w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
        <wp:extent cx="{size[0]}" cy="{size[1]}"/>
        <wp:effectExtent l="0" t="0" r="0" b="0"/><wp:docPr id="{number}" name="{label} {number}"/>
        <wp:cNvGraphicFramePr><a:graphicFrameLocks{lock}/></wp:cNvGraphicFramePr>
        <a:graphic><a:graphicData uri="{content.nsmap[content.prefix]}"/></a:graphic></wp:inline></w:drawing>""")
    next(drawing.iter(A.graphicData)).append(content)
    return drawing


def new_drawing(edit: Edit, id_: str, size: Size, cut: Cut) -> Element:
    """A `w:drawing` with an inline picture that shows the relationship `id_`."""
    picture = xml.fragment(f"""
        <pic:pic><pic:nvPicPr><pic:cNvPr/><pic:cNvPicPr/></pic:nvPicPr>
        <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{size[0]}" cy="{size[1]}"/></a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>""")
    picture.insert(1, pictures.new_fill(edit.package, PIC.blipFill, id_, cut))
    drawing = new_frame(edit, "Picture", picture, size)
    next(picture.iter(PIC.cNvPr)).attrib.update(next(drawing.iter(WP.docPr)).items())
    return drawing


def size_emu(picture: Element) -> Size:
    if picture.tag == V.imagedata:
        return vml.size_emu(picture)
    if not images.is_grouped(picture):
        return _extent(images.frame_of(picture), WP.extent)
    (width, height), (across, down) = _extent(picture, f"{_TRANSFORM}/{A.ext}"), _scales(picture)
    return round(width * across), round(height * down)


def resize(edit: Edit, picture: Element, size: Size) -> None:
    old, frame = size_emu(picture), images.frame_of(picture)
    if size == old:
        return
    if picture.tag == V.imagedata:
        vml.resize(edit, picture, size)
        return
    across, down = _scales(picture)
    extents = picture.findall(f"{_TRANSFORM}/{A.ext}")
    if frame is not None and not images.is_grouped(picture):
        extents += frame.findall(WP.extent)
        _keep_room_to_turn(edit, frame, values.degrees(xml.attribute(picture, _TRANSFORM, "rot")), old, size)
        # A size relative to the page would win over the stated one.
        for share in frame.iterfind("*/{*}pctWidth"), frame.iterfind("*/{*}pctHeight"):
            for each in (each for each in share if each.text != "0"):
                edit.steps.set_text(each, "0%" if edit.package.is_strict else "0")
    for extent in extents:
        edit.steps.set(extent, {"cx": str(round(size[0] / across)), "cy": str(round(size[1] / down))})
    edit.confirm(math.dist(size_emu(picture), size) <= 2 + across + down, "the picture has its size")


def wrap_of(picture: Element) -> str:
    frame = images.frame_of(picture)
    if frame is None:
        shape = _outermost_shape(picture)
        style, stated = vml.style(shape), xml.attribute(shape, "{*}wrap", "type") or "none"
        unwrapped = "behind" if style.get("z-index", "").startswith("-") else "in_front"
        floating = {"topAndBottom": "top_and_bottom", "none": unwrapped}.get(stated, stated)
        return floating if style.get("position") == "absolute" else "inline"
    name = next((_WRAPS[xml.tag_of(child)] for child in frame.iterchildren(*_WRAPS)), "in_front")
    is_behind = name == "in_front" and xml.flag(frame.get("behindDoc"))
    return "inline" if frame.tag == WP.inline else "behind" if is_behind else name


def position_emu(picture: Element) -> Position:
    """From whatever each axis is measured from; None where the picture is aligned or in the line."""
    if (frame := images.frame_of(picture)) is None:
        style = vml.style(_outermost_shape(picture))
        lengths = [measure_emu(style.get(name), EMU_PER_POINT) for _, _, name in _AXES]
    else:
        lengths = [measure_emu(frame.findtext(f"{tag}/{WP.posOffset}"), 1) for tag, _, _ in _AXES]
    x, y = (None if length is None else round(length) for length in lengths)
    return x, y


def origin_of(picture: Element) -> str | None:
    frame = images.frame_of(picture)
    return " ".join(filter(None, (xml.attribute(frame, tag, "relativeFrom") for tag, _, _ in _AXES))) or None


def arrange(edit: Edit, picture: Element, wrap: Wrap | None, position: Position) -> None:
    """A picture that is given a position floats, with text around it unless `wrap` says otherwise."""
    old, frame, is_moved = wrap_of(picture), images.frame_of(picture), position != (None, None)
    if wrap == "inline" and is_moved:
        raise DocpatchError("INVALID_REQUEST", 'An inline picture has no "x" or "y". Choose another "wrap".')
    wrap = wrap or ("square" if is_moved and old == "inline" else None)
    if wrap in (None, old) and not is_moved:
        return
    if images.is_grouped(picture) or (frame is None and wrap not in (None, old)):
        message = (
            "That picture is in a group or in Word's older format. Delete it and use add_image to place it."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if frame is None:
        _move_shape(edit, xml.parent_of(picture), position)
        return
    if wrap is not None and wrap != old:
        frame = _rewrap(edit, frame, wrap)
    for (tag, _, _), offset in zip(_AXES, position, strict=True):
        for axis in list(frame.iter(tag)) if offset is not None else ():
            with edit.steps.properties(axis, WP.posOffset, *map(xml.tag_of, xml.children(axis))):
                axis[:] = [xml.make(WP.posOffset, text=str(offset))]
            edit.steps.set(frame, {"simplePos": "0"})
    edit.confirm(wrap in (None, wrap_of(picture)), "text wraps as requested")


def _rewrap(edit: Edit, frame: Element, wrap: Wrap) -> Element:
    """Returns the frame, which is a new one if the picture starts or stops floating."""
    if wrap == "inline":
        return _reframe(edit, frame, xml.make(WP.inline))
    if frame.tag == WP.inline:
        axes = [xml.make(tag, {"relativeFrom": at}, xml.make(WP.posOffset, text="0")) for tag, at, _ in _AXES]
        origin = xml.make(WP.simplePos, {"x": "0", "y": "0"})
        frame = _reframe(edit, frame, xml.make(WP.anchor, dict(frame.items()) | _ANCHOR, origin, *axes))
    edit.steps.drop(frame, *_WRAPS)
    tag = next((tag for tag, name in _WRAPS.items() if name == wrap), WP.wrapNone)
    new = xml.make(tag, {"wrapText": "bothSides"} if wrap in ("square", "tight", "through") else None)
    if wrap in ("tight", "through"):  # Word traces the picture's own outline once it is moved.
        points = (
            xml.make(WP.lineTo if n else WP.start, {"x": x, "y": y}) for n, (x, y) in enumerate(_CORNERS)
        )
        new.append(xml.make(WP.wrapPolygon, {"edited": "0"}, *points))
    for label in frame.findall(WP.docPr)[:1]:
        edit.steps.insert(new, before=label)
    edit.steps.set(frame, {"behindDoc": str(int(wrap == "behind"))})
    return frame


def _reframe(edit: Edit, old: Element, new: Element) -> Element:
    edit.steps.insert(new, before=old)
    edit.steps.move(list(old.iterchildren(*_SHARED)), into=new)
    edit.steps.remove(old)
    return new


def _move_shape(edit: Edit, shape: Element, position: Position) -> None:
    for (_, _, name), axis, offset in zip(_AXES, ("horizontal", "vertical"), position, strict=True):
        if offset is not None:
            wanted = {name: f"{tidy(offset / EMU_PER_POINT)}pt", f"mso-position-{axis}": "absolute"}
            vml.restyle(edit, shape, wanted)


def _outermost_shape(picture: Element) -> Element:
    lineage = (picture, *picture.iterancestors())
    return next((e for e in lineage[:-1] if xml.parent_of(e).tag in (W.pict, W.object)), picture)


def _extent(holder: Element | None, path: str) -> Size:
    return values.emu(xml.attribute(holder, path, "cx")), values.emu(xml.attribute(holder, path, "cy"))


def _scales(picture: Element) -> tuple[float, float]:
    """By how much the groups around a picture stretch it."""
    across = down = 1.0
    for group in picture.iterancestors():
        if group.tag in (A.graphicData, W.r):
            break
        outer, inner = (_extent(group, f"{{*}}grpSpPr/{A.xfrm}/{tag}") for tag in (A.ext, A.chExt))
        if min(*outer, *inner) > 0:
            across, down = across * outer[0] / inner[0], down * outer[1] / inner[1]
    return across, down


def _keep_room_to_turn(edit: Edit, frame: Element, degrees: float, old: Size, new: Size) -> None:
    """The margin that a turned picture's corners need grows with it."""
    for margins in frame.findall(WP.effectExtent) if degrees % 180 and min(old) > 0 else ():
        grown = {side: values.emu(margins.get(side)) * max(new) / max(old) for side in "ltrb"}
        edit.steps.set(margins, {side: str(round(emu)) for side, emu in grown.items()})
