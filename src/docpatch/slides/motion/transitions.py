"""How a slide comes in, and when the show moves on from it."""

from typing import Annotated, Any, Literal

from lxml import etree
from msgspec import Meta

from docpatch.drawing import values
from docpatch.errors import DocpatchError
from docpatch.package import limits, order, xml
from docpatch.package.namespaces import MC, P14, URIS, P, R, local_name, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields, File

_MORPH = (
    '<p159:morph xmlns:p159="http://schemas.microsoft.com/office/powerpoint/2015/09/main" option="byObject"/>'
)
# The file says where a slide moves to. Requests say where it comes from, as PowerPoint's menu does.
_SIDES = {"right": "l", "left": "r", "bottom": "u", "top": "d"}
_AXES = {"horizontal": "horz", "vertical": "vert"}
_ELEMENTS = {"uncover": "pull", "random_bars": "randomBar", "cube": "prism"}
# Those of PowerPoint 2010, with what each has to state, and the presets of 2013.
_NEWER: dict[str, dict[str, str]] = {
    **{
        name: {}
        for name in (
            "cube",
            "doors",
            "window",
            "ripple",
            "honeycomb",
            "glitter",
            "vortex",
            "shred",
            "flash",
            "reveal",
            "pan",
        )
    },
    **{name: {"dir": "l"} for name in ("flip", "switch", "gallery", "conveyor", "ferris")},
}
_PRESETS = {
    "page_curl": "pageCurlDouble", "peel_off": "peelOff", "fall_over": "fallOver", "curtains": "curtains",
    "drape": "drape", "wind": "wind", "fracture": "fracture", "origami": "origami", "airplane": "airplane",
}  # fmt: skip
# By element: the attribute for the direction, and its values with the default first.
_DIRECTIONS = {
    **dict.fromkeys(("push", "wipe", "cover", "pull"), ("dir", _SIDES)),
    **dict.fromkeys(("blinds", "checker", "randomBar"), ("dir", _AXES)),
    "split": ("orient", _AXES),
    "zoom": ("dir", {"out": "out", "in": "in"}),
}


class Transition(Fields, kw_only=True):
    """What is left out stays. `direction` is the side that the slide comes from."""

    effect: (
        Literal[
            "none", "cut", "fade", "push", "wipe", "split", "cover", "uncover", "dissolve", "zoom", "blinds",
            "checker", "random_bars", "circle", "wheel", "morph", "comb", "diamond", "plus", "wedge", "random",
            "cube", "doors", "window", "ripple", "honeycomb", "glitter", "vortex", "shred", "flash", "reveal", "pan",
            "flip", "switch", "gallery", "conveyor", "ferris", "page_curl", "peel_off", "fall_over", "curtains",
            "drape", "wind", "fracture", "origami", "airplane",
        ]
        | None
    ) = None  # fmt: skip
    direction: Literal["left", "right", "top", "bottom", "horizontal", "vertical", "in", "out"] | None = None
    duration: Annotated[int, Meta(ge=0, le=59_000)] | None = None
    advance_after: Annotated[int, Meta(ge=0, le=86_399_000)] | None = None
    advance_on_click: bool | None = None
    sound: Annotated[File, Meta(description="A WAV file.")] | None = None


def forms(root: Element) -> list[Element]:
    """The page's `p:transition`, then the one for older programs if it has two."""
    return root.findall(P.transition) or root.findall(f"{MC.AlternateContent}/*/{P.transition}")


def printed(root: Element) -> dict[str, Any] | None:
    if not (stored := forms(root)):
        return None
    transition, effect = stored[0], _effect(stored[0])
    name = "none" if effect is None else local_name(xml.tag_of(effect))
    attribute, directions = _DIRECTIONS.get(name, ("", {}))
    stated = effect.get(attribute) if attribute and effect is not None else None
    name = name if effect is None else effect.get("prst", name)
    found = {
        "effect": next((ours for ours, theirs in (_ELEMENTS | _PRESETS).items() if theirs == name), name),
        "direction": next((ours for ours, theirs in directions.items() if stated in (None, theirs)), None),
        "duration": _milliseconds(transition.get(P14.dur)),
        "advance_after": _milliseconds(transition.get("advTm")),
        "advance_on_click": None if xml.flag(transition.get("advClick"), True) else False,
    }
    return {field: value for field, value in found.items() if value is not None}


def remove(edit: Edit, root: Element) -> None:
    for old in forms(root)[:1]:
        slot = old if old.getparent() is root else xml.parent_of(xml.parent_of(old))
        edit.steps.remove(slot)


def write(edit: Edit, root: Element, wanted: Transition) -> None:
    stored = forms(root) or [xml.make(P.transition)]
    rich, plain = (_changed(xml.clone(form), wanted) for form in (stored[0], stored[-1]))
    if wanted.sound:
        id_ = _sound(edit, root, wanted.sound)
        for form in (rich, plain):
            order.drop(form, P.sndAc)
            played = xml.make(P.stSnd, None, xml.make(P.snd, {R.embed: id_, "name": "sound.wav"}))
            form.insert(int(_effect(form) is not None), xml.make(P.sndAc, None, played))
    if wanted.direction:
        _aim(rich, wanted.direction)
    effect = _effect(rich)
    is_newer = effect is not None and not xml.tag_of(effect).startswith(P(""))
    if wanted.effect or not is_newer:
        plain = xml.clone(rich)
        if is_newer:
            plain[0] = xml.make(P.fade)
    plain.attrib.pop(P14.dur, None)
    before = printed(root) or {}
    remove(edit, root)
    new = _in_two_forms(root, rich, plain, is_newer=is_newer) if is_newer or P14.dur in rich.attrib else plain
    edit.steps.insert(new, after=order.previous(root, P.transition), into=root)
    seen = {"advance_on_click": True} | (printed(root) or {})
    if wanted.effect:
        before.pop("direction", None)
    asked = {
        field: value for field in wanted.__struct_fields__ if (value := getattr(wanted, field)) is not None
    }
    asked.pop("sound", None)
    edit.confirm((before | asked).items() <= seen.items(), "the transition is as requested")


def _sound(edit: Edit, root: Element, file: File) -> str:
    package, data = edit.package, edit.file(file, limits.MEDIA_BYTES)
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise DocpatchError("UNSUPPORTED_FILE", "A transition plays only WAV files. Convert the sound.")
    stored = (part for part in package.parts if part.endswith(".wav") and package.read(part) == data)
    part = next(stored, None) or edit.steps.add_part("ppt/media/audio{}.wav", data, "audio/x-wav")
    return edit.steps.relate(package.part_of(root) or "", "audio", part)


def _in_two_forms(root: Element, rich: Element, plain: Element, *, is_newer: bool) -> Element:
    effect = _effect(rich)
    prefix = (effect.prefix if is_newer and effect is not None else None) or "p14"
    uri = (rich[0].nsmap if is_newer else URIS)[prefix]
    # Once on the page, a namespace that the page declares goes by the page's prefix.
    required = next((own for own, known in root.nsmap.items() if own and known == uri), prefix)
    wrapper = xml.make(MC.AlternateContent)
    choice = etree.SubElement(wrapper, MC.Choice, {"Requires": required}, {required: uri, "p14": URIS["p14"]})
    choice.append(rich)
    wrapper.append(xml.make(MC.Fallback, None, plain))
    return wrapper


def _changed(transition: Element, wanted: Transition) -> Element:
    if wanted.effect:
        if (old := _effect(transition)) is not None:
            transition.remove(old)
        if wanted.effect == "morph":
            transition.insert(0, xml.fragment(_MORPH))
        elif wanted.effect in _NEWER:
            transition.insert(
                0, xml.make(P14(_ELEMENTS.get(wanted.effect, wanted.effect)), _NEWER[wanted.effect])
            )
        elif wanted.effect in _PRESETS:
            transition.insert(0, xml.make(qualified("p15:prstTrans"), {"prst": _PRESETS[wanted.effect]}))
        elif wanted.effect != "none":
            transition.insert(0, xml.make(P(_ELEMENTS.get(wanted.effect, wanted.effect))))
    if wanted.duration is not None:
        transition.set(
            "spd", "fast" if wanted.duration <= 500 else "med" if wanted.duration < 1000 else "slow"
        )
        transition.set(P14.dur, str(wanted.duration))
    if wanted.advance_on_click is not None:
        transition.set("advClick", str(int(wanted.advance_on_click)))
    if wanted.advance_after is not None:
        transition.set("advTm", str(wanted.advance_after))
    return transition


def _aim(transition: Element, direction: str) -> None:
    effect = _effect(transition)
    name = "none" if effect is None else xml.tag_of(effect).removeprefix(P(""))
    attribute, directions = _DIRECTIONS.get(name, ("", {}))
    if effect is None or direction not in directions:
        offered = "the direction " + " or ".join(directions) if directions else "no direction"
        raise DocpatchError("INVALID_REQUEST", f"That transition takes {offered}.")
    effect.set(attribute, directions[direction])


def _effect(transition: Element) -> Element | None:
    return next((child for child in xml.children(transition) if child.tag not in (P.sndAc, P.extLst)), None)


def _milliseconds(value: str | None) -> int | None:
    return None if value is None else round(values.number(value))
