"""Any DrawingML colour as red, green, blue and alpha, and as a view prints it."""

import colorsys
import re
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.theme import NO_THEME, Theme
from docpatch.package import xml
from docpatch.package.namespaces import A, local_name
from docpatch.package.xml import Element

TAGS = (A.srgbClr, A.schemeClr, A.sysClr, A.prstClr, A.scrgbClr, A.hslClr)
FILLS = (A.noFill, A.solidFill, A.gradFill, A.blipFill, A.pattFill, A.grpFill)

_Channels = tuple[float, float, float]
_PRESET_PREFIXES = {"dk": "dark", "lt": "light", "med": "medium"}
_LIGHT_SYSTEM_COLORS = ("window", "btnFace", "menu", "highlightText", "infoBk", "3dLight", "btnHighlight")
_CHANGE = re.compile(r"(hue|lum|sat|red|green|blue|alpha)(Mod|Off)?")


class Color(NamedTuple):
    """Channels from 0 to 1, in sRGB."""

    red: float
    green: float
    blue: float
    alpha: float = 1

    @property
    def hex(self) -> str:
        return "".join(f"{round(channel * 255):02X}" for channel in self[:3])

    @property
    def luminance(self) -> float:
        """Relative luminance, as WCAG defines it."""
        return 0.2126 * _linear(self.red) + 0.7152 * _linear(self.green) + 0.0722 * _linear(self.blue)

    def mixed(self, other: "Color", share: float) -> "Color":
        """This colour with that share of another in it."""
        return Color(*(a + (b - a) * share for a, b in zip(self, other, strict=True)))

    def over(self, back: "Color") -> "Color":
        """What is seen when this colour is painted on an opaque one."""
        return Color(
            *(a * self.alpha + b * (1 - self.alpha) for a, b in zip(self[:3], back[:3], strict=True))
        )


WHITE, BLACK = Color(1, 1, 1), Color(0, 0, 0)


def from_hex(digits: str | None) -> Color | None:
    if not digits or not re.fullmatch(r"[0-9A-Fa-f]{6}", digits):
        return None
    return Color(*(channel / 255 for channel in bytes.fromhex(digits)))


def element_in(holder: Element | None) -> Element | None:
    """The colour element of a holder such as `a:solidFill`, `a:gs` or `a:fontRef`, or the colour itself."""
    if holder is None or holder.tag in TAGS:
        return holder
    return next(holder.iterchildren(*TAGS), None)


def resolve(holder: Element | None, theme: Theme, style_color: Color | None = None) -> Color | None:
    """A colour with its transforms applied. `style_color` stands for "phClr" in the theme's own styles."""
    element = element_in(holder)
    if element is None:
        return None
    color = _base(element, theme, style_color)
    for transform in xml.children(element):
        color = color and _transformed(color, local_name(xml.tag_of(transform)), transform.get("val"))
    return color


def untransformed(element: Element) -> Color | None:
    """A colour element's own value, before its transforms. None for a slot of the theme."""
    return _base(element, NO_THEME, None)


def printed(holder: Element | None, theme: Theme) -> str | None:
    """A slot's name if that says it all, else six hex digits. Opacity is printed apart."""
    element = element_in(holder)
    if element is not None and element.tag == A.schemeClr and all(t.tag == A.alpha for t in element):
        return element.get("val")
    color = resolve(element, theme)
    return color.hex if color else None


def contrast(one: Color, other: Color) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted((one.luminance, other.luminance))
    return (lighter + 0.05) / (darker + 0.05)


def brightened(color: Color, brightness: float) -> Color:
    """As Office's "Lighter 40%" is for 0.4, and "Darker 25%" for -0.25."""
    darker = _with_channel(color, "lum", "Mod", 1 - abs(brightness))
    return _with_channel(darker, "lum", "Off", max(0, brightness))


def _base(element: Element, theme: Theme, style_color: Color | None) -> Color | None:
    value = element.get("val", "")
    match local_name(xml.tag_of(element)):
        case "srgbClr":
            return from_hex(value)
        case "schemeClr" if value == "phClr":
            return style_color
        case "schemeClr":
            # A slot holds a plain colour; leaving the scheme out ends a slot that names itself.
            return resolve(theme.slot(value), theme._replace(color_scheme=None))
        case "sysClr":
            return from_hex(element.get("lastClr")) or (WHITE if value in _LIGHT_SYSTEM_COLORS else BLACK)
        case "scrgbClr":
            return Color(*(_gamma(values.fraction(element.get(channel))) for channel in "rgb"))
        case "hslClr":
            lum, sat = (values.fraction(element.get(name)) for name in ("lum", "sat"))
            return Color(*_from_hls(values.degrees(element.get("hue")) / 360, lum, sat))
    return _preset(value)


def _preset(name: str) -> Color | None:
    """The preset names are those of CSS, some of them shortened."""
    if name in ("black", "white"):  # Every shadow has one, so they should not cost an import.
        return BLACK if name == "black" else WHITE
    from PIL.ImageColor import colormap, getrgb

    name = re.sub(r"^(dk|lt|med)(?=[A-Z])", lambda short: _PRESET_PREFIXES[short[0]], name).lower()
    return Color(*(channel / 255 for channel in getrgb(name))) if name in colormap else None


def _transformed(color: Color, name: str, value: str | None) -> Color:
    amount = values.degrees(value) / 360 if name in ("hue", "hueOff") else values.fraction(value)
    if change := _CHANGE.fullmatch(name):
        return _with_channel(color, change[1], change[2], amount)
    channels: list[float] | _Channels = color[:3]
    match name:
        # Office mixes tints and shades in linear light.
        case "tint":
            channels = [_gamma(1 - (1 - _linear(channel)) * amount) for channel in channels]
        case "shade":
            channels = [_gamma(_linear(channel) * amount) for channel in channels]
        case "inv":
            channels = [1 - channel for channel in channels]
        case "gray":
            channels = [_gamma(color.luminance)] * 3
        case "comp":
            return _with_channel(color, "hue", "Off", 0.5)
        case "gamma":
            channels = [_gamma(channel) for channel in channels]
        case "invGamma":
            channels = [_linear(channel) for channel in channels]
    return Color(channels[0], channels[1], channels[2], color.alpha)


def _with_channel(color: Color, channel: str, how: str | None, amount: float) -> Color:
    def changed(old: float) -> float:
        return old * amount if how == "Mod" else old + amount if how == "Off" else amount

    if channel == "alpha":
        return color._replace(alpha=_clamped(changed(color.alpha)))
    if channel in Color._fields:
        return color._replace(**{channel: _gamma(changed(_linear(getattr(color, channel))))})
    hls = dict(zip(("hue", "lum", "sat"), colorsys.rgb_to_hls(*color[:3]), strict=True))
    hls[channel] = changed(hls[channel])
    return Color(*_from_hls(**hls), color.alpha)


def _from_hls(hue: float, lum: float, sat: float) -> _Channels:
    return colorsys.hls_to_rgb(hue % 1, _clamped(lum), _clamped(sat))


def _clamped(value: float) -> float:
    return min(1.0, max(0.0, value))


def _linear(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else float(((channel + 0.055) / 1.055) ** 2.4)


def _gamma(channel: float) -> float:
    channel = _clamped(channel)
    return channel * 12.92 if channel <= 0.0031308 else float(1.055 * channel ** (1 / 2.4) - 0.055)
