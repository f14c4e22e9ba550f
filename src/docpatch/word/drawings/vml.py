"""A picture in VML, as Word 2003 wrote it: a `v:imagedata` in a shape whose size is CSS."""

import re
from typing import Any

from docpatch.drawing import pictures, values
from docpatch.drawing.picture_requests import FormatImageFields
from docpatch.drawing.pictures import Cut, Size
from docpatch.package import xml
from docpatch.package.namespaces import R, V, W, qualified
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT, measure_emu, tidy

_NEWER_FORM = qualified("o:gfxdata")
_SOURCES = (R.id, qualified("o:relid"), R.href, R.pict)


def id_of(picture: Element) -> str | None:
    return next(filter(None, map(picture.get, _SOURCES)), None)


def style(shape: Element) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in shape.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def size_emu(picture: Element) -> Size:
    shape = xml.parent_of(picture)
    width, height = (
        round(measure_emu(style(shape).get(name), unit) or 0)
        for name, unit in zip(("width", "height"), _units_emu(shape), strict=True)
    )
    return width, height


def resize(edit: Edit, picture: Element, size: Size) -> None:
    shape = xml.parent_of(picture)
    if xml.parent_of(shape).tag == V.group:
        lengths = [str(round(emu / unit)) for emu, unit in zip(size, _units_emu(shape), strict=True)]
    else:
        lengths = [f"{tidy(emu / EMU_PER_POINT)}pt" for emu in size]
    restyle(edit, shape, {"width": lengths[0], "height": lengths[1]})


def restyle(edit: Edit, shape: Element, wanted: dict[str, str]) -> None:
    declarations = (f"{name}:{value}" for name, value in (style(shape) | wanted).items())
    edit.steps.set(shape, {"style": ";".join(declarations)})


def cut_of(picture: Element) -> Cut:
    return Cut(*(_fraction(picture.get(f"crop{side}")) for side in Cut._fields))


def crop(edit: Edit, picture: Element, cut: Cut) -> None:
    if cut != cut_of(picture):
        edit.steps.set(picture, {f"crop{side}": _fixed(share) for side, share in cut._asdict().items()})


def repoint(edit: Edit, picture: Element, id_: str, cut: Cut) -> None:
    stale = dict.fromkeys((*_SOURCES, "src", "chromakey", qualified("o:href"), qualified("o:title")))
    edit.steps.set(picture, stale | {R.id: id_})
    forget_newer_form(edit, picture)
    crop(edit, picture, cut)


def forget_newer_form(edit: Edit, picture: Element) -> None:
    """A shape or group may carry a packed copy of itself in DrawingML, with its pictures."""
    for holder in picture.iterancestors(V.shape, V.rect, V.group):
        if holder.get(_NEWER_FORM) is not None and xml.ancestor(holder, W.r) is xml.ancestor(picture, W.r):
            edit.steps.set(holder, {_NEWER_FORM: None})


def put_effects(edit: Edit, picture: Element, request: FormatImageFields) -> None:
    """VML has no opacity and no duotone for pictures."""
    if request.asks("recolor"):
        is_gray, is_bilevel = (
            request.recolor in ("grayscale", "black_white"),
            request.recolor == "black_white",
        )
        edit.steps.set(
            picture, {"grayscale": "t" if is_gray else None, "bilevel": "t" if is_bilevel else None}
        )
    if (light := pictures.wanted_light(request, _light(picture))) != _light(picture):
        gain = 1 + light[1] if light[1] <= 0 else 1 / max(1 - light[1], 0.001)
        stated = {
            "gain": None if gain == 1 else f"{round(gain * 65536)}f",
            "blacklevel": _fixed(light[0] / 2),
        }
        edit.steps.set(picture, stated)


def effects_of(picture: Element) -> dict[str, Any]:
    found = pictures.light_effects(_light(picture))
    for attribute, name in (("grayscale", "grayscale"), ("bilevel", "black_white")):
        if picture.get(attribute) in ("t", "true"):
            found["recolor"] = name
    return found


def _light(picture: Element) -> tuple[float, float]:
    gain = _fraction(picture.get("gain", "1"))
    return round(2 * _fraction(picture.get("blacklevel")), 3), round(
        gain - 1 if gain <= 1 else 1 - 1 / gain, 3
    )


def _units_emu(shape: Element) -> tuple[float, float]:
    """What a bare number measures, across and down. A group has units of its own."""
    group = xml.parent_of(shape)
    if group.tag != V.group:
        return EMU_PER_PIXEL, EMU_PER_PIXEL
    counts = [*re.findall(r"[\d.]+", group.get("coordsize", "")), "1000", "1000"]
    across, down = (
        (measure_emu(style(group).get(name), unit) or 1) / (values.number(count) or 1)
        for name, unit, count in zip(("width", "height"), _units_emu(group), counts, strict=False)
    )
    return across, down


def _fraction(value: str | None) -> float:
    """A number, a percentage, or with "f" so many 65536ths."""
    unit = {"f": 65536, "%": 100}.get((value or " ")[-1], 1)
    return values.number((value or "").rstrip("f%")) / unit


def _fixed(fraction: float) -> str | None:
    return f"{round(fraction * 65536)}f" if fraction else None


def drop_known_types(package: Package, part: str, new: Element) -> None:
    """A part defines each type of shape once. `new` is not in it yet."""
    if types := list(new.iter(V.shapetype)):
        own = package.body.find(V.shapetype) if package.is_body(part) else package.xml(part).iter(V.shapetype)
        known = {each.get("id") for each in own}
        for type_ in types:
            xml.remove(type_) if type_.get("id") in known else known.add(type_.get("id"))
