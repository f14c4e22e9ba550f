"""The animation effects that can be written, each as the behaviours that PowerPoint gives it."""

from typing import Literal, NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element

Name = Literal[
    "appear", "fade", "fly", "wipe", "zoom", "float", "split", "blinds", "random_bars", "dissolve", "wheel",
    "box", "checkerboard", "circle", "diamond", "plus", "strips", "wedge", "peek", "stretch",
    "pulse", "spin", "grow", "font_color", "fill_color", "line_color", "move",
]  # fmt: skip
Kind = Literal["entrance", "emphasis", "exit"]
Direction = Literal["bottom", "left", "right", "top", "horizontal", "vertical"]

CLASSES = {
    "entrance": "entr",
    "emphasis": "emph",
    "exit": "exit",
    "motion_path": "path",
    "media": "mediacall",
}


class Preset(NamedTuple):
    id: int
    duration_ms: int
    variants: dict[str | None, tuple[int, str]]
    """By direction, the default first: the subtype, and the filter that reveals the shape if it has one."""


_PLAIN: dict[str | None, tuple[int, str]] = {None: (0, "")}
_ENTRANCES = {
    "appear": Preset(1, 0, _PLAIN),
    "fly": Preset(2, 500, {"bottom": (4, ""), "left": (8, ""), "right": (2, ""), "top": (1, "")}),
    "blinds": Preset(3, 500, {"horizontal": (10, "blinds(horizontal)"), "vertical": (5, "blinds(vertical)")}),
    "box": Preset(4, 2000, {None: (16, "box(in)")}),
    "checkerboard": Preset(5, 500, {None: (10, "checkerboard(across)")}),
    "circle": Preset(6, 2000, {None: (16, "circle(in)")}),
    "diamond": Preset(8, 2000, {None: (16, "diamond(in)")}),
    "peek": Preset(12, 500, {None: (4, "slide(fromBottom)")}),
    "plus": Preset(13, 2000, {None: (16, "plus(in)")}),
    "stretch": Preset(17, 500, {None: (10, "")}),
    "strips": Preset(18, 500, {None: (12, "strips(downLeft)")}),
    "wedge": Preset(20, 2000, {None: (0, "wedge")}),
    "dissolve": Preset(9, 500, {None: (0, "dissolve")}),
    "fade": Preset(10, 500, {None: (0, "fade")}),
    "random_bars": Preset(
        14, 500, {"horizontal": (10, "randombar(horizontal)"), "vertical": (5, "randombar(vertical)")}
    ),
    "split": Preset(
        16, 500, {"vertical": (21, "barn(inVertical)"), "horizontal": (26, "barn(inHorizontal)")}
    ),
    "wheel": Preset(21, 2000, {None: (1, "wheel(1)")}),
    "wipe": Preset(
        22,
        500,
        {
            "bottom": (4, "wipe(down)"),
            "left": (8, "wipe(left)"),
            "right": (2, "wipe(right)"),
            "top": (1, "wipe(up)"),
        },
    ),
    "float": Preset(42, 1000, {None: (0, "fade")}),
    "zoom": Preset(53, 500, {None: (16, "fade")}),
}
_EMPHASES = {
    "font_color": Preset(3, 2000, {None: (2, "")}),
    "fill_color": Preset(1, 2000, {None: (2, "")}),
    "line_color": Preset(7, 2000, {None: (2, "")}),
    "grow": Preset(6, 2000, _PLAIN),
    "spin": Preset(8, 2000, _PLAIN),
    "pulse": Preset(26, 500, _PLAIN),
}
_PATHS = {"move": Preset(0, 2000, _PLAIN)}
_PRESETS = {"entrance": _ENTRANCES, "exit": _ENTRANCES, "emphasis": _EMPHASES, "motion_path": _PATHS}
_COLORED = {"font_color": "style.color", "fill_color": "fillcolor", "line_color": "stroke.color"}
_USUAL_AMOUNTS = {"spin": "21600000", "grow": "150000", "pulse": "105000"}
_OFF_SLIDE = {
    "left": ("0-#ppt_w/2", "#ppt_y"),
    "right": ("1+#ppt_w/2", "#ppt_y"),
    "top": ("#ppt_x", "0-#ppt_h/2"),
    "bottom": ("#ppt_x", "1+#ppt_h/2"),
}


class Effect(NamedTuple):
    kind: str
    name: str | None
    """None for one that cannot be written."""
    direction: str | None


def read(effect: Element) -> Effect:
    stated = effect.get("presetClass", "custom")
    kind = next((kind for kind, class_ in CLASSES.items() if class_ == stated), stated)
    for name, preset in _PRESETS.get(kind, {}).items():
        if str(preset.id) == effect.get("presetID"):
            subtypes = {str(subtype): direction for direction, (subtype, _) in preset.variants.items()}
            return Effect(kind, name, subtypes.get(effect.get("presetSubtype", "")))
    return Effect(kind, None, None)


def chosen(name: str, kind: str | None, direction: str | None) -> Effect:
    """A request with its defaults filled in."""
    kinds = [each for each, presets in _PRESETS.items() if name in presets]
    if kind is not None and kind not in kinds:
        message = f'"{name}" is of the kind {" or ".join(kinds)}, not an {kind} effect.'
        raise DocpatchError("INVALID_REQUEST", message, valid=list(_PRESETS[kind]))
    offered = directions(name)
    if direction is not None and direction not in offered:
        message = f'"{name}" takes {"the direction " + " or ".join(offered) if offered else "no direction"}.'
        raise DocpatchError("INVALID_REQUEST", message)
    return Effect(kind or kinds[0], name, direction or next(iter(offered), None))


def directions(name: str) -> list[str]:
    return list(filter(None, (_ENTRANCES | _EMPHASES | _PATHS)[name].variants))


def usual_duration_ms(name: str) -> int:
    return (_ENTRANCES | _EMPHASES | _PATHS)[name].duration_ms


def amount_of(effect: Element, wanted: Effect) -> Element | str:
    """The colour, angle or scale that an effect has if it is already the one wanted, else the usual one."""
    is_same = read(effect).name == wanted.name
    if wanted.name == "move":
        return xml.attribute(effect, f".//{P.animMotion}", "path") or ""
    if wanted.name in _COLORED:
        color = effect.find(f".//{P.animClr}/{P.to}/*") if is_same else None
        return xml.make(A.schemeClr, {"val": "accent2"}) if color is None else color
    stated = xml.attribute(effect, f".//{P.animRot}", "by") or xml.attribute(effect, f".//{P.by}", "x")
    return stated if is_same and stated else _USUAL_AMOUNTS.get(wanted.name or "", "")


def write(effect: Element, wanted: Effect, target: Element, duration_ms: int, amount: Element | str) -> None:
    """Make an effect's `p:cTn` play `wanted` on a `p:tgtEl`. `amount` is an emphasis's colour, scale or angle."""
    preset = _PRESETS[wanted.kind][wanted.name or ""]
    subtype, filter_ = preset.variants[wanted.direction]
    if (wanted.kind, wanted.name) == ("exit", "zoom"):
        subtype = 32
    effect.attrib.update(
        {"presetID": str(preset.id), "presetClass": CLASSES[wanted.kind], "presetSubtype": str(subtype)}
    )
    maker = _Behaviours(target, duration_ms)
    behaviours = (
        maker.passage(wanted, filter_)
        if wanted.kind in ("entrance", "exit")
        else maker.emphasis(wanted, amount)
    )
    next(effect.iterchildren(P.childTnLst))[:] = behaviours


class _Behaviours:
    def __init__(self, target: Element, duration_ms: int) -> None:
        self._target, self._duration_ms = target, duration_ms

    def passage(self, wanted: Effect, filter_: str) -> list[Element]:
        """An exit is its entrance run backwards."""
        leaves = wanted.kind == "exit"
        away: dict[str, str] = {}
        if wanted.name == "fly":
            away = dict(zip(("ppt_x", "ppt_y"), _OFF_SLIDE[wanted.direction or ""], strict=True))
        elif wanted.name == "float":
            away = {"ppt_x": "#ppt_x", "ppt_y": "#ppt_y+.1"}
        elif wanted.name == "stretch":
            away = {"ppt_w": "0", "ppt_h": "#ppt_h"}
        elif wanted.name == "zoom":
            away = {"ppt_w": "0", "ppt_h": "0"}
        behaviours = [self._tween(name, value, wanted) for name, value in away.items()]
        if filter_:
            attributes = {"transition": "out" if leaves else "in", "filter": filter_}
            reveal = xml.make(P.animEffect, attributes, self._behaviour({}))
            behaviours.insert(len(behaviours) if wanted.name == "zoom" else 0, reveal)
        switch = self._behaviour({"dur": "1", "fill": "hold"}, "style.visibility")
        delay = str(max(0, self._duration_ms - 1) if leaves else 0)
        switch[0].append(xml.make(P.stCondLst, None, xml.make(P.cond, {"delay": delay})))
        shown = xml.make(P.to, None, xml.make(P.strVal, {"val": "hidden" if leaves else "visible"}))
        behaviours.insert(len(behaviours) if leaves else 0, xml.make(P.set, None, switch, shown))
        return behaviours

    def emphasis(self, wanted: Effect, amount: Element | str) -> list[Element]:
        held = {"fill": "hold"}
        if not isinstance(amount, str):
            behaviour = self._behaviour(held, _COLORED[wanted.name or ""])
            if wanted.name == "font_color":
                behaviour.set("override", "childStyle")
            color = xml.make(P.to, None, xml.clone(amount))
            return [xml.make(P.animClr, {"clrSpc": "rgb", "dir": "cw"}, behaviour, color)]
        if wanted.name == "move":
            behaviour = self._behaviour(held, "ppt_x")
            behaviour[-1].append(xml.make(P.attrName, text="ppt_y"))
            return [
                xml.make(
                    P.animMotion, {"origin": "layout", "path": amount, "pathEditMode": "relative"}, behaviour
                )
            ]
        if wanted.name == "spin":
            return [xml.make(P.animRot, {"by": amount}, self._behaviour(held, "r"))]
        scale = xml.make(P.by, {"x": amount, "y": amount})
        if wanted.name == "grow":
            return [xml.make(P.animScale, None, self._behaviour(held), scale)]
        dimming = self._behaviour({"tmFilter": "0, 0; .2, .5; .8, .5; 1, 0"})
        swelling = self._behaviour({"dur": str(self._duration_ms // 2), "autoRev": "1", **held})
        return [
            xml.make(P.animEffect, {"transition": "out", "filter": "fade"}, dimming),
            xml.make(P.animScale, None, swelling, scale),
        ]

    def _tween(self, name: str, away: str, wanted: Effect) -> Element:
        leaves = wanted.kind == "exit"
        ends = [name, away.replace("#", "")] if leaves else [away, f"#{name}"]
        behaviour = self._behaviour({} if leaves else {"fill": "hold"}, name)
        if wanted.name == "fly":
            behaviour.set("additive", "base")
        points = []
        for moment, value in zip(("0", "100000"), ends, strict=True):
            stated = xml.make(P.fltVal if value == "0" else P.strVal, {"val": value})
            points.append(xml.make(P.tav, {"tm": moment}, xml.make(P.val, None, stated)))
        attributes = {"calcmode": "lin", "valueType": "num"}
        return xml.make(P.anim, attributes, behaviour, xml.make(P.tavLst, None, *points))

    def _behaviour(self, timing: dict[str, str], name: str = "") -> Element:
        node = xml.make(P.cTn, {"id": "", "dur": str(self._duration_ms), **timing})
        behaviour = xml.make(P.cBhvr, None, node, xml.clone(self._target))
        if name:
            behaviour.append(xml.make(P.attrNameLst, None, xml.make(P.attrName, text=name)))
        return behaviour
