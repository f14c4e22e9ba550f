"""The formatting that Word text really has, under the names that requests use, and where each value comes from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from docpatch.drawing.theme import Theme
from docpatch.package.namespaces import W, qualified
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.word.formatting import decorations, inheritance, properties
from docpatch.word.formatting.colors import THEME_COLORS
from docpatch.word.formatting.inheritance import DIRECT, Layer, nearest
from docpatch.word.formatting.numbering import Numbering, parse_int
from docpatch.word.model import WordModel
from docpatch.word.paragraphs.reader import is_on

_TOGGLES = ("bold", "italic", "strike", "all_caps", "small_caps")
_KEEPS = ("keep_with_next", "keep_together", "page_break_before")
_UNDERLINES = {stored: name for name, stored in properties.UNDERLINES.items()}
_EMPHASES = {stored: name for name, stored in properties.EMPHASES.items()}
_THEME_COLORS = {stored: slot for slot, stored in THEME_COLORS.items()}
_THEME_SCRIPTS = {"EastAsia": "ea", "Bidi": "cs"}
_SCRIPT_CODES = {
    "ja": "Jpan",
    "ko": "Hang",
    "zh-TW": "Hant",
    "zh-HK": "Hant",
    "zh": "Hans",
    "ar": "Arab",
    "he": "Hebr",
}
_ALIGNMENTS = {
    "start": "left",
    "end": "right",
    "both": "justify",
    "center": "center",
    "distribute": "distribute",
}
_MIRRORED = {"left": "right", "right": "left"}


class Value(NamedTuple):
    value: Any
    source: str


def of_paragraph(model: WordModel, numbering: Numbering, paragraph: Element) -> dict[str, Value]:
    place = numbering.of(paragraph)
    level = None if place is None else numbering.level(place)
    return paragraph_values(inheritance.of_paragraph(model, paragraph, level.element if level else None))


def paragraph_values(layers: list[Layer]) -> dict[str, Value]:
    """What is off, zero or not set anywhere is left out."""
    found = {name: _switch(layers, name) for name in _KEEPS} | dict(_measures(layers))
    is_mirrored = inheritance.is_right_to_left(layers)
    if (bidi := nearest(layers, W.bidi)) and is_mirrored:
        found["direction"] = Value("rtl", bidi.source)
    if own := nearest(layers, W.jc, W.val):
        stored = own.properties.get(W.val, "")
        side = _ALIGNMENTS.get(stored, stored if stored in _MIRRORED else "justify")
        found["alignment"] = Value(_MIRRORED.get(side, side) if is_mirrored else side, own.source)
    if own := nearest(layers, W.tabs):
        found["tab_stops"] = Value(decorations.read_tabs(layers), own.source)
    if own := nearest(layers, W.pBdr):
        found["borders"] = Value(decorations.read_sides(own.properties), own.source)
    found["shading"] = _color(nearest(layers, W.shd), W.fill, W.themeFill)
    if (own := nearest(layers, W.outlineLvl)) and own.source == DIRECT:
        found["outline_level"] = Value((parse_int(own.properties.get(W.val), 9) + 1) % 10, DIRECT)
    return {name: own for name, own in found.items() if own is not None and own.value}


def run_values(layers: list[Layer], theme: Theme, text: str = "") -> dict[str, Value]:
    """Right-to-left text has its own properties for bold, italic, size and font."""
    is_complex = any((own := nearest(layers, tag)) and is_on(own.properties) for tag in (W.rtl, W.cs))
    found = {"font": font(layers, theme, "cs" if is_complex else "ascii")}
    if any(map(is_east_asian, text)):
        found["east_asian_font"] = font(layers, theme, "eastAsia")
    if size := nearest(layers, W.szCs if is_complex else W.sz, W.val):
        half_points = units.measure_emu(size.properties.get(W.val), units.EMU_PER_POINT / 2) or 0
        found["size"] = Value(units.tidy(half_points / units.EMU_PER_POINT), size.source)
    found |= {
        name: _switch(layers, name, is_complex=is_complex and name in ("bold", "italic")) for name in _TOGGLES
    }
    if spacing := nearest(layers, W.spacing, W.val):
        spacing_emu = units.measure_emu(spacing.properties.get(W.val), units.EMU_PER_TWIP) or 0
        found["letter_spacing"] = Value(units.tidy(spacing_emu / units.EMU_PER_POINT), spacing.source)
    if line := nearest(layers, W.u, W.val):
        found["underline"] = Value(_UNDERLINES.get(line.properties.get(W.val, ""), True), line.source)
    if (raised := nearest(layers, W.vertAlign)) and (name := raised.properties.get(W.val, "")).endswith(
        "script"
    ):
        found[name] = Value(True, raised.source)
    found["color"] = _color(nearest(layers, W.color), W.val, W.themeColor)
    found["highlight"] = _color(nearest(layers, W.highlight), W.val, "") or _color(
        nearest(layers, W.shd), W.fill, W.themeFill
    )
    if line and found["underline"] and found["underline"].value:
        found["underline_color"] = _color(line, W.color, W.themeColor)
    if mark := nearest(layers, W.em, W.val):
        found["emphasis"] = Value(_EMPHASES.get(mark.properties.get(W.val, ""), True), mark.source)
    if (own := nearest(layers, W.w, W.val)) and (scale := own.properties.get(W.val, "").rstrip("%")) != "100":
        found["letter_scale"] = Value(parse_int(scale, 0), own.source)
    if own := nearest(layers, W.position, W.val):
        emu = units.measure_emu(own.properties.get(W.val), units.EMU_PER_POINT / 2) or 0
        found["raised"] = Value(units.tidy(emu / units.EMU_PER_POINT), own.source)
    if hidden := nearest(layers, W.vanish):
        found["hidden"] = Value(is_on(hidden.properties), hidden.source)
    return {name: own for name, own in found.items() if own is not None and own.value}


def font(layers: list[Layer], theme: Theme, slot: str) -> Value | None:
    """The family in one of `properties.FONT_SLOTS`."""
    themed = W(properties.FONT_SLOTS[slot])
    if (own := nearest(layers, W.rFonts, W(slot), themed)) is None:
        return None
    if (reference := own.properties.get(themed)) is None:
        return Value(own.properties.get(W(slot)), own.source)
    kind = W.eastAsia if slot == "eastAsia" else W.bidi
    language = (found.properties.get(kind, "") if (found := nearest(layers, W.lang, kind)) else "").strip()
    script = _SCRIPT_CODES.get(language) or _SCRIPT_CODES.get(language[:2])
    name = f"{'+mj' if reference.startswith('major') else '+mn'}-{_THEME_SCRIPTS.get(reference[5:], 'lt')}"
    return Value(theme.font(name, script), own.source)


def is_east_asian(character: str) -> bool:
    return "\u2e80" <= character <= "\ud7af" or "\uff00" <= character <= "\uffef"


def _switch(layers: list[Layer], name: str, *, is_complex: bool = False) -> Value | None:
    tag = qualified(properties.CHILDREN[name].split()[is_complex])
    own = nearest(layers, tag)
    if own is None or own.source == DIRECT or name not in _TOGGLES:
        return own and Value(is_on(own.properties), own.source)
    # Set by both a character style and a paragraph style, these cancel out (ECMA-376, 17.7.3).
    by_type: dict[str | None, bool] = {}
    for layer, _ in layers:
        style = layer.getparent()
        if style is not None and style.tag == W.style and (found := layer.find(tag)) is not None:
            by_type.setdefault(style.get(W.type), is_on(found))
    cancels = by_type.get("character") and by_type.get("paragraph")
    return Value(is_on(own.properties) and not cancels, own.source)


def _color(own: Layer | None, plain: str, themed: str) -> Value | None:
    if own is None:
        return None
    slot = own.properties.get(themed, "none") if themed else "none"
    if slot != "none" and not any(name.endswith(("Tint", "Shade")) for name, _ in own.properties.items()):
        return Value(_THEME_COLORS.get(slot, slot), own.source)
    stored = own.properties.get(plain, "auto")
    return None if stored in ("auto", "none") else Value(stored, own.source)


def _counted(layers: list[Layer], name: str, attributes: list[str]) -> Value | None:
    """An indent in characters, or a spacing in lines, which wins over a length."""
    own = nearest(layers, qualified(properties.CHILDREN[name]), *attributes) if attributes else None
    for attribute in reversed(attributes) if own else ():
        if own and (count := parse_int(own.properties.get(attribute), 0)):
            count *= -1 if attribute == W.hangingChars else 1
            return Value(f"{count / 100:g}{'ch' if name.endswith('indent') else 'lines'}", own.source)
    return None


def _measures(layers: list[Layer]) -> Iterator[tuple[str, Value]]:
    for name, (names, rivals) in properties.MEASURES.items():
        if name == "least_line_spacing":  # It is read with the other kinds.
            continue
        if counted := _counted(layers, name, [W(local) for local in rivals.split() if "Auto" not in local]):
            yield name, counted
            continue
        attributes = [W(local) for local in names.split() if local != "lineRule"]
        own = nearest(layers, qualified(properties.CHILDREN[name]), *attributes)
        if own is None:
            continue
        attribute = next(found for found in reversed(attributes) if found in own.properties.attrib)
        emu = units.measure_emu(own.properties.get(attribute), units.EMU_PER_TWIP) or 0
        points = units.tidy(emu / units.EMU_PER_POINT)
        if name.endswith("indent"):
            yield name, Value(units.pixels(-emu if attribute == W.hanging else emu), own.source)
        elif name != "line_spacing":
            yield name, Value(points, own.source)
        elif (rule := own.properties.get(W.lineRule, "auto")) == "auto":
            yield name, Value(units.tidy(emu / units.EMU_PER_TWIP / properties.SINGLE_LINE, 3), own.source)
        else:
            yield (
                "line_spacing" if rule == "exact" else "least_line_spacing",
                Value(f"{points}pt", own.source),
            )
