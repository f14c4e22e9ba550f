"""Borders, shading, tab stops and text effects: writing them, and reading them back."""

from collections.abc import Iterator, Sequence
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W14, W, local_name
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.text.format_settings import Line, Rule, TabStop, TextEffects
from docpatch.word.formatting.colors import color_attributes
from docpatch.word.formatting.inheritance import Layer
from docpatch.word.model import WordModel

LINES = {"solid": "single", "dash": "dashed", "dot": "dotted", "double": "double", "none": "nil"}
LEADERS = {"dot": "dot", "hyphen": "hyphen", "line": "underscore", "none": "none"}
SIDES = ("top", "left", "bottom", "right")
_SIDES_IN_STRICT = {"left": "start", "right": "end"}
_WIDEST_TWIPS = 31680


def twips(length: float | str) -> int:
    found = round(units.emu(length) / units.EMU_PER_TWIP)
    if abs(found) > _WIDEST_TWIPS:
        raise DocpatchError("INVALID_REQUEST", f'A length of "{length}" is beyond Word\'s 22 inches.')
    return found


def line(model: WordModel, tag: str, wanted: Line, space_points: int = 0) -> Element:
    element = xml.make(tag, {W.val: LINES[wanted.style]})
    if wanted.style != "none":
        color = color_attributes(model, wanted.color, W.color, W.themeColor) if wanted.color else {}
        size = str(round(wanted.width * 8))
        element.attrib.update({W.sz: size, W.space: str(space_points), W.color: "auto", **color})
    return element


def shading(model: WordModel, color: str) -> Element:
    fill = {W.fill: "auto"} if color == "none" else color_attributes(model, color, W.fill, W.themeFill)
    return xml.make(W.shd, {W.val: "clear", W.color: "auto", **fill})


def ruled_sides(wanted: Rule | Sequence[Rule]) -> dict[str, Rule]:
    rules = [wanted] if isinstance(wanted, Rule) else wanted
    return {side: rule for rule in rules for side in (SIDES if rule.sides == "all" else [rule.sides])}


def write_borders(model: WordModel, properties: Element, wanted: Rule | Sequence[Rule]) -> None:
    for side, rule in ruled_sides(wanted).items():
        space = (4 if side in ("left", "right") else 1) if rule.space is None else rule.space
        order.put(order.ensure(properties, W.pBdr), line(model, W(side), rule, space))


def write_tabs(model: WordModel, properties: Element, wanted: Sequence[TabStop], layers: list[Layer]) -> None:
    """They take the place of all that the paragraph has or inherits."""
    order.drop(properties, W.tabs)
    stops = {position: {W.val: "clear"} for position in _tabs(layers)}
    for stop in wanted:
        side = _SIDES_IN_STRICT.get(stop.alignment) if model.package.is_strict else None
        leader = {W.leader: LEADERS[stop.leader]} if stop.leader else {}
        stops[twips(stop.position)] = {W.val: side or stop.alignment, **leader}
    if stops:
        made = (xml.make(W.tab, {**own, W.pos: str(position)}) for position, own in sorted(stops.items()))
        order.insert(properties, xml.make(W.tabs, None, *made))


def effects(wanted: TextEffects) -> Iterator[Element]:
    """The effects of Word 2010 and later."""

    def color(value: str, *changes: Element) -> Element:
        if value in units.THEME_SLOTS:
            return xml.make(W14.schemeClr, {W14.val: value}, *changes)
        return xml.make(W14.srgbClr, {W14.val: value.removeprefix("#").upper()}, *changes)

    def veiled(value: str) -> Element:
        return color(value, xml.make(W14.alpha, {W14.val: "50000"}))

    if wanted.glow:
        yield xml.make(W14.glow, {W14.rad: "101600"}, veiled(wanted.glow))
    if wanted.shadow:
        offset = {
            W14.blurRad: "50800",
            W14.dist: "38100",
            W14.dir: "2700000",
            W14.sx: "100000",
            W14.sy: "100000",
        }
        yield xml.make(W14.shadow, offset, veiled(wanted.shadow))
    if wanted.outline:
        yield xml.make(W14.textOutline, {W14.w: "9525"}, xml.make(W14.solidFill, None, color(wanted.outline)))
    if colors := wanted.gradient:
        shares = [str(100000 * n // (len(colors) - 1)) for n in range(len(colors))]
        stops = (xml.make(W14.gs, {W14.pos: at}, color(own)) for at, own in zip(shares, colors, strict=True))
        course = xml.make(W14.lin, {W14.ang: "5400000", W14.scaled: "0"})
        yield xml.make(
            W14.textFill, None, xml.make(W14.gradFill, None, xml.make(W14.gsLst, None, *stops), course)
        )


def read_tabs(layers: list[Layer]) -> list[dict[str, Any]]:
    leaders = {stored: name for name, stored in LEADERS.items() if name != "none"}
    sides = {stored: name for name, stored in _SIDES_IN_STRICT.items()}
    return [
        {"position": units.pixels(position * units.EMU_PER_TWIP)}
        | (
            {}
            if (kind := sides.get(own := tab.get(W.val, ""), own)) in ("left", "num")
            else {"alignment": kind}
        )
        | ({"leader": leaders[own]} if (own := tab.get(W.leader, "")) in leaders else {})
        for position, tab in sorted(_tabs(layers).items())
    ]


def read_sides(borders: Element) -> list[dict[str, Any]]:
    """As a request would give them, without what is usual."""
    styles = {stored: name for name, stored in LINES.items() if name != "solid"}
    found = []
    for own in borders.iterchildren(*map(W, SIDES)):
        eighths, color = own.get(W.sz, ""), own.get(W.color, "auto")
        width = units.tidy(max(int(eighths), 2) / 8) if eighths.isdecimal() else None
        rule = {"sides": local_name(str(own.tag)), "style": styles.get(own.get(W.val, "")), "width": width}
        if own.get(W.val) not in ("nil", "none"):
            found.append(
                {
                    name: value
                    for name, value in (rule | {"color": color}).items()
                    if value not in (None, "auto")
                }
            )
    return found


def _tabs(layers: list[Layer]) -> dict[int, Element]:
    found = {
        round((units.measure_emu(tab.get(W.pos), units.EMU_PER_TWIP) or 0) / units.EMU_PER_TWIP): tab
        for properties, _ in reversed(layers)
        for tab in properties.iterfind(f"{W.tabs}/{W.tab}")
    }
    return {position: tab for position, tab in found.items() if tab.get(W.val) != "clear"}
