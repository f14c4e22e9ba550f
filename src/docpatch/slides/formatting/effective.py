"""A run's and a paragraph's effective formatting in the words of the operations, with each value's owner."""

from typing import Any, NamedTuple

from docpatch.drawing import colors, values
from docpatch.drawing.colors import FILLS
from docpatch.drawing.measure.breaks import is_east_asian
from docpatch.drawing.measure.paragraphs import LINE_HEIGHT
from docpatch.drawing.text_format import CHOICES, INDENTS, SPACINGS
from docpatch.drawing.theme import Theme
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.protocol.units import pixels, tidy
from docpatch.slides.formatting.inheritance import Layers, Source
from docpatch.slides.measure.shaped_text import Run, family


class Value(NamedTuple):
    value: Any
    owner: str | None
    """None where nothing states it."""


Values = dict[str, Value]


def of_run(run: Run, theme: Theme) -> Values:
    """Font, size and colour always; the rest only where it is on."""
    layers = run.properties
    found = {
        "font": _font(layers, A.latin, theme),
        "size": _value(tidy(run.size), layers.holder("sz")),
        "color": _color(layers, theme),
    }
    if any(map(is_east_asian, run.text)):
        found["east_asian_font"] = _font(layers, A.ea, theme)
    for name in ("bold", "italic"):
        attribute = CHOICES[name][0]
        found[name] = _value(xml.flag(layers.get(attribute)), layers.holder(attribute))
    found |= {name: _choice(layers, name) for name in ("underline", "strike", "all_caps", "small_caps")}
    found["letter_spacing"] = _value(tidy(values.points(layers.get("spc"))), layers.holder("spc"))
    baseline = values.fraction(layers.get("baseline"))
    found["superscript" if baseline > 0 else "subscript"] = _value(bool(baseline), layers.holder("baseline"))
    if highlight := layers.child(A.highlight):
        found["highlight"] = _value(colors.printed(highlight.element, theme), highlight)
    return {name: value for name, value in found.items() if value.value}


def of_paragraph(layers: Layers, size: float) -> Values:
    """Alignment always; the rest only where it differs from plain text. `size` is that of its first run."""
    alignment = _choice(layers, "alignment")
    found = {
        "alignment": alignment._replace(value=alignment.value or "left"),
        "level": _value(int(values.number(layers.get("lvl"))), layers.holder("lvl")),
        "direction": _value(xml.flag(layers.get("rtl")) and "rtl", layers.holder("rtl")),
    }
    for name, attribute in INDENTS.items():
        found[name] = _value(pixels(values.emu(layers.get(attribute))), layers.holder(attribute))
    for name, tag in SPACINGS.items():
        if spacing := layers.child(tag):
            found[name] = _value(_spacing(spacing, name == "line_spacing", size), spacing)
    return {name: value for name, value in found.items() if value.value}


def _value(value: Any, source: Source | None) -> Value:
    return Value(value, source.owner if source else None)


def _choice(layers: Layers, name: str) -> Value:
    attribute, spelled = CHOICES[name]
    stated = layers.get(attribute)
    # There are more kinds of underline and strike than a request can name.
    otherwise = name in ("underline", "strike") and stated is not None
    return _value(
        next((word for word, own in spelled.items() if own == stated), otherwise), layers.holder(attribute)
    )


def _font(layers: Layers, tag: str, theme: Theme) -> Value:
    named = layers.child(tag)
    is_themes = named is None or named.element.get("typeface", "").startswith("+")
    return Value(family(layers, tag, theme), theme.part if is_themes or named is None else named.owner)


def _color(layers: Layers, theme: Theme) -> Value:
    fill = layers.child(*FILLS)
    if fill is None:
        return Value("tx1", None)
    return _value(colors.printed(fill.element, theme) if fill.element.tag == A.solidFill else None, fill)


def _spacing(spacing: Source, is_of_lines: bool, size: float) -> float | str:
    if (share := xml.attribute(spacing.element, A.spcPct, "val")) is not None:
        lines = values.fraction(share)
        return (0 if lines == 1 else tidy(lines)) if is_of_lines else tidy(lines * size * LINE_HEIGHT)
    points = tidy(values.points(xml.attribute(spacing.element, A.spcPts, "val")))
    return f"{points}pt" if is_of_lines and points >= 1 else points
