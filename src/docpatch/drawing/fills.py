"""Colours, fills, lines and shadows: as requests give them, and written as DrawingML.

The writers make no steps: call them on new markup, or inside a step that names the fill, line or effects.
"""

from typing import Annotated, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.fields import Fields
from docpatch.protocol.units import EMU_PER_POINT, THEME_SLOTS, Color, Fraction, Length, emu

SHADOWS = (A.outerShdw, A.innerShdw, A.prstShdw)
DASHES = {
    "solid": "solid", "dot": "sysDot", "dash": "dash", "short_dash": "sysDash", "long_dash": "lgDash",
    "dash_dot": "dashDot", "long_dash_dot": "lgDashDot",
}  # fmt: skip

ColorOrNone = Annotated[
    str,
    Meta(
        pattern=f"^(#?[0-9A-Fa-f]{{6}}|none|{'|'.join(THEME_SLOTS)})$",
        description='"1F4E79", a theme slot or "none".',
    ),
]
Degrees = Annotated[float, Meta(ge=-3600, le=3600)]
Arrowhead = Literal["none", "triangle", "arrow", "stealth", "diamond", "oval"]


class Paint(Fields, kw_only=True):
    """A colour with its transforms."""

    color: Color | None = None
    brightness: Annotated[float, Meta(ge=-1, le=1, description="0.4 is Office's Lighter 40%.")] | None = None
    tint: Fraction | None = None
    shade: Fraction | None = None
    opacity: Fraction | None = None


class Stop(Paint, kw_only=True):
    position: Fraction | None = None


class Fill(Paint, kw_only=True):
    """A `color` or a `gradient`."""

    gradient: Annotated[list[Color | Stop], Meta(min_length=2, max_length=10)] | None = None
    angle: Annotated[Degrees, Meta(description="0 runs left to right; the default, 90, down.")] | None = None
    radial: bool | None = None


class Line(Paint, kw_only=True):
    width: Annotated[float, Meta(ge=0, le=1584, description="Points.")] | None = None
    dash: Literal["solid", "dot", "dash", "short_dash", "long_dash", "dash_dot", "long_dash_dot"] | None = (
        None
    )
    start_arrow: Arrowhead | None = None
    end_arrow: Arrowhead | None = None


class Shadow(Paint, kw_only=True):
    blur: Length | None = None
    distance: Length | None = None
    angle: Degrees | None = None


AnyFill = ColorOrNone | Fill
AnyLine = ColorOrNone | Line
AnyShadow = bool | Shadow


def percent(package: Package, fraction: float) -> str:
    """A percentage as this kind of file spells it."""
    thousandths = round(fraction * 100_000)
    if package.writes_percent_signs:
        return f"{thousandths / 1000:.3f}".rstrip("0").rstrip(".") + "%"
    return str(thousandths)


def angle(degrees: float) -> str:
    return str(round(degrees * 60_000) % 21_600_000)


def color(package: Package, wanted: str | Paint) -> Element:
    """An `a:srgbClr` or `a:schemeClr`."""
    paint = Paint(color=wanted) if isinstance(wanted, str) else wanted
    if paint.color is None:
        raise DocpatchError("INVALID_REQUEST", 'Give a "color" too: brightness and opacity change one.')
    if paint.color in THEME_SLOTS:
        element = xml.make(A.schemeClr, {"val": paint.color})
    else:
        element = xml.make(A.srgbClr, {"val": paint.color.lstrip("#").upper()})
    transforms = [(A.tint, paint.tint), (A.shade, paint.shade)]
    if paint.brightness:
        transforms.append((A.lumMod, 1 - abs(paint.brightness)))
        transforms.append((A.lumOff, paint.brightness if paint.brightness > 0 else None))
    transforms.append((A.alpha, None if paint.opacity == 1 else paint.opacity))
    element.extend(xml.make(tag, {"val": percent(package, v)}) for tag, v in transforms if v is not None)
    return element


def fill(package: Package, wanted: str | Paint) -> Element:
    """An `a:noFill`, `a:solidFill` or `a:gradFill`."""
    if wanted == "none":
        return xml.make(A.noFill)
    if isinstance(wanted, Fill) and wanted.gradient:
        return _gradient(package, wanted, wanted.gradient)
    if isinstance(wanted, Fill) and (wanted.angle is not None or wanted.radial):
        raise DocpatchError("INVALID_REQUEST", '"angle" and "radial" need a "gradient" of colours.')
    return xml.make(A.solidFill, None, color(package, wanted))


def put_fill(package: Package, holder: Element, wanted: str | Paint) -> Element:
    """Fill an `spPr`, `a:tcPr`, `p:bgPr`, `a:ln` or `a:rPr`, in place of whichever fill it had."""
    return order.put(holder, fill(package, wanted))


def put_line(package: Package, holder: Element, wanted: str | Line, tag: str = A.ln) -> Element:
    """Change the `a:ln` of an `spPr`, or a cell's border. What the request leaves out stays."""
    line = order.ensure(holder, tag)
    if isinstance(wanted, str) or has_paint(wanted):
        put_fill(package, line, wanted)
    if isinstance(wanted, str):
        return line
    if wanted.width is not None:
        line.set("w", str(round(wanted.width * EMU_PER_POINT)))
    if wanted.dash:
        order.put(line, xml.make(A.prstDash, {"val": DASHES[wanted.dash]}))
    for end, arrow in ((A.headEnd, wanted.start_arrow), (A.tailEnd, wanted.end_arrow)):
        if arrow:
            order.ensure(line, end).set("type", arrow)
    return line


def put_shadow(package: Package, holder: Element, wanted: bool | Shadow) -> None:
    """Give an `spPr` an outer shadow, or none. An empty list of effects turns off the theme's."""
    if holder.find(A.effectLst) is None:
        order.put(holder, xml.make(A.effectLst))
    effects = order.ensure(holder, A.effectLst)
    order.drop(effects, *SHADOWS)
    if wanted is False:
        return
    shadow = Shadow() if wanted is True else wanted
    blur, distance = (emu(4 if length is None else length) for length in (shadow.blur, shadow.distance))
    if min(blur, distance) < 0:
        raise DocpatchError("INVALID_REQUEST", 'A shadow\'s "blur" and "distance" cannot be negative.')
    paint = Paint(
        color=shadow.color or "000000",
        brightness=shadow.brightness,
        tint=shadow.tint,
        shade=shadow.shade,
        opacity=0.4 if shadow.opacity is None else shadow.opacity,
    )
    direction = angle(45 if shadow.angle is None else shadow.angle)
    attributes = {"blurRad": str(blur), "dist": str(distance), "dir": direction, "rotWithShape": "0"}
    order.insert(effects, xml.make(A.outerShdw, attributes, color(package, paint)))


def has_paint(wanted: Paint) -> bool:
    return any(getattr(wanted, name) is not None for name in Paint.__struct_fields__)


def _gradient(package: Package, wanted: Fill, colors: list[str | Stop]) -> Element:
    if has_paint(wanted) or (wanted.radial and wanted.angle is not None):
        message = 'A "gradient" takes its colours and opacity from its stops, and "angle" or "radial".'
        raise DocpatchError("INVALID_REQUEST", message)
    stops = [Stop(color=stop) if isinstance(stop, str) else stop for stop in colors]
    positions = [n / (len(stops) - 1) if s.position is None else s.position for n, s in enumerate(stops)]
    if positions != sorted(positions):
        raise DocpatchError("INVALID_REQUEST", "Give a gradient's stops in the order of their positions.")
    listed = [
        xml.make(A.gs, {"pos": percent(package, position)}, color(package, stop))
        for position, stop in zip(positions, stops, strict=True)
    ]
    if wanted.radial:
        center = xml.make(A.fillToRect, dict.fromkeys("ltrb", percent(package, 0.5)))
        course = xml.make(A.path, {"path": "circle"}, center)
    else:
        course = xml.make(A.lin, {"ang": angle(90 if wanted.angle is None else wanted.angle), "scaled": "0"})
    return xml.make(A.gradFill, {"rotWithShape": "1"}, xml.make(A.gsLst, None, *listed), course)
