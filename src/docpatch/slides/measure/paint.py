"""What colour a shape, cell, picture or background puts at a point of the slide."""

import io
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, cast

from docpatch.drawing import colors, values
from docpatch.drawing.colors import FILLS, Color
from docpatch.drawing.measure.frames import Rectangle
from docpatch.drawing.theme import Theme
from docpatch.package import xml
from docpatch.package.namespaces import A, P, R
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import Fill
from docpatch.slides.measure import text_area
from docpatch.slides.measure.drawn_page import DrawnPage, DrawnShape, shares_in
from docpatch.slides.objects.geometry import Point

if TYPE_CHECKING:
    from PIL.Image import Image

_OPAQUE = 0.9
UNKNOWN = Color(-1, -1, -1, 0)
"""Something is drawn here, but its colours and whether it hides what is behind are not known."""
PICTURE = Color(-1, -1, -1, 1)
"""An opaque picture."""
CLEAR = Color(1, 1, 1, 0)

_GREY = Color(0.5, 0.5, 0.5)
_MOST_PIXELS = 25_000_000
_KEPT_SIDE = 1000
_ORIENTATION = 274
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")


class Picture:
    """An `a:blipFill` or `p:blipFill`."""

    def __init__(self, scene: DrawnPage, part: str, fill: Element) -> None:
        self._package = scene.package
        self._fill = fill
        self._blurred: Image | None = None
        self._media = scene.package.target(part, xml.attribute(fill, A.blip, R.embed))
        self.crop = [values.fraction(xml.attribute(fill, A.srcRect, side)) for side in "ltrb"]

    @cached_property
    def image(self) -> "Image | None":
        """With only its header read. None for a drawing, or a picture that is linked or damaged."""
        from PIL import Image

        if self._media is None or self._package.size(self._media) > _MOST_PIXELS:
            return None
        try:
            return Image.open(io.BytesIO(self._package.read(self._media)), formats=_FORMATS)
        except (OSError, ValueError, Image.DecompressionBombError):
            return None

    @property
    def is_stored_sideways(self) -> bool:
        """Whether a photograph asks to be turned, which some programs do and others do not."""
        image = self.image
        return (
            image is not None and image.format != "PNG" and image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)
        )

    def at(self, across: float, down: float) -> Color:
        """At these shares of the shape's width and height."""
        if (place := self._uncropped(across, down)) is None:
            return CLEAR
        if self._is_see_through or self.image is None:
            return UNKNOWN
        if not self.image.has_transparency_data:
            return PICTURE
        return PICTURE if self._pixels and _pixel(self._pixels, *place).alpha > 0.79 else UNKNOWN

    def pixel(self, across: float, down: float) -> Color:
        """The colour itself, which takes decoding the picture. A drawing is taken for grey."""
        if (place := self._uncropped(across, down)) is None or self._is_see_through:
            return CLEAR
        return _pixel(self._pixels, *place) if self._pixels else _GREY

    def color(self, across: float, down: float, theme: Theme, style_color: Color | None) -> Color | None:
        """The colour that is seen there, blurred as the eye blurs a texture. None if it is not known."""
        if (place := self._uncropped(across, down)) is None:
            return CLEAR
        if not self._pixels or self._fill.find(f"{A.blip}/{A.clrChange}") is not None:
            return None
        is_tiled = self._fill.find(A.tile) is not None
        if self._blurred is None:
            self._blurred = self._pixels.resize((1, 1) if is_tiled else (96, 54))
        color = _pixel(self._blurred, *place)
        for effect in self._fill.iterfind(f"{A.blip}/*"):
            color = _with_effect(color, effect, theme, style_color)
        return color

    def _uncropped(self, across: float, down: float) -> Point | None:
        left, top, right, bottom = self.crop
        across, down = left + across * (1 - left - right), top + down * (1 - top - bottom)
        return (across, down) if 0 <= across < 1 and 0 <= down < 1 else None

    @cached_property
    def _is_see_through(self) -> bool:
        opacity = values.fraction(xml.attribute(self._fill, f"{A.blip}/{A.alphaModFix}", "amt"), 1)
        return opacity < 0.8 or self._fill.find(f"{A.blip}/{A.clrChange}") is not None

    @cached_property
    def _pixels(self) -> "Image | None":
        if self._media is None or self.image is None or self.image.width * self.image.height > _MOST_PIXELS:
            return None
        return _decoded(self._package.read(self._media))


@lru_cache(maxsize=8)  # Most slides of a deck show the same background and logo.
def _decoded(data: bytes) -> "Image | None":
    from PIL import Image

    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        image.draft(None, (_KEPT_SIDE // 2, _KEPT_SIDE // 2))
        if image.mode.startswith("I"):  # Converting would clip 16-bit greys to white.
            image = image.point(lambda level: level / 256)
        pixels = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        return None
    return pixels.reduce(max(pixels.size) // _KEPT_SIDE + 1)


def _with_effect(color: Color, effect: Element, theme: Theme, style_color: Color | None) -> Color:
    grey = 0.3 * color.red + 0.59 * color.green + 0.11 * color.blue
    if effect.tag == A.alphaModFix:
        return color._replace(alpha=color.alpha * values.fraction(effect.get("amt"), 1))
    if effect.tag == A.grayscl:
        return Color(grey, grey, grey, color.alpha)
    if effect.tag == A.duotone and len(effect) == 2:
        dark, light = (colors.resolve(end, theme, style_color) or color for end in effect)
        return dark.mixed(light, grey)._replace(alpha=color.alpha)
    if effect.tag == A.lum:
        bright, contrast = (values.fraction(effect.get(name)) for name in ("bright", "contrast"))
        red, green, blue = (
            min(1, max(0, (c - 0.5) * (1 + contrast) + 0.5 + bright * (1 + contrast / 2))) for c in color[:3]
        )
        return Color(red, green, blue, color.alpha)
    return color


class Painter:
    """Gives the colours that a slide's shapes have at a point."""

    def __init__(self, scene: DrawnPage) -> None:
        self._scene = scene
        self._paints: dict[Element, list[Color] | Picture] = {}
        self._filled: dict[Element, Rectangle | None] = {}

    def is_clear(self, item: DrawnShape) -> bool:
        """Whether it has no fill anywhere, as a connector or a plain text box."""
        return not (item.table or self._paint(item.part, item.element))

    def hides(self, item: DrawnShape, point: Point) -> bool:
        paint = self.at(item, point)
        return bool(paint) and all(color.alpha >= _OPAQUE for color in paint)

    def at(self, item: DrawnShape, point: Point) -> list[Color]:
        """The colours that the item may have there: none, one, or each of a gradient's."""
        place = shares_in(item.box, point)
        if place is None:
            return []
        if item.table:
            paint = [] if (cell := item.cell_at(point)) is None else self._paint(item.part, cell)
            return [PICTURE] if isinstance(paint, Picture) else paint
        paint = self._paint(item.part, item.element)
        if paint and not self.is_surely_inside(item, place):
            return [UNKNOWN]
        return [paint.at(*place)] if isinstance(paint, Picture) else paint

    def pixel(self, item: DrawnShape, point: Point) -> Color | None:
        """The colour of a picture there; None outside it."""
        place, paint = shares_in(item.box, point), self._paint(item.part, item.element)
        return paint.pixel(*place) if place and isinstance(paint, Picture) else None

    def of_fill(self, fill: Fill | None) -> list[Color]:
        if fill is None or fill.element.tag == A.noFill:
            return []
        theme = self._scene.theme
        style_color = colors.resolve(fill.style_color, theme)
        holders = [fill.element] if fill.element.tag == A.solidFill else fill.element.iter(A.gs)
        return [colors.resolve(holder, theme, style_color) or UNKNOWN for holder in holders] or [UNKNOWN]

    def of_slot(self, name: str) -> list[Color]:
        return [colors.resolve(self._scene.theme.slot(name), self._scene.theme) or UNKNOWN]

    def shows_edges(self, item: DrawnShape) -> bool:
        """Whether a fill or an outline shows where the box ends."""
        if self._paint(item.part, item.element):
            return True
        line = inheritance.outline(self._scene.package, item.part, item.element)[0].child(*FILLS)
        return bool(line and line.element.tag != A.noFill)

    def _paint(self, part: str, element: Element) -> list[Color] | Picture:
        if element not in self._paints:
            self._paints[element] = self._look_up(part, element)
        return self._paints[element]

    def _look_up(self, part: str, element: Element) -> list[Color] | Picture:
        if (picture := element.find(P.blipFill)) is not None:
            return Picture(self._scene, part, picture)
        if element.tag in (P.graphicFrame, P.cxnSp):
            return [UNKNOWN] if element.tag == P.graphicFrame else []
        fill = self._scene.fill(part, element)
        if fill and fill.element.tag == A.blipFill:
            return Picture(self._scene, fill.owner, fill.element)
        return self.of_fill(fill)

    def is_surely_inside(self, item: DrawnShape, place: Point) -> bool:
        if item.element not in self._filled:
            self._filled[item.element] = self._surely_filled(item)
        area = self._filled[item.element]
        x, y = place[0] * item.box.width, place[1] * item.box.height
        return area is not None and area.left <= x <= area.right and area.top <= y <= area.bottom

    def _surely_filled(self, item: DrawnShape) -> Rectangle | None:
        shapes = inheritance.chain(self._scene.package, item.part, item.element)
        outline = shapes.below(P.spPr).child(A.prstGeom, A.custGeom)
        if outline is not None and not text_area.is_filled(outline.element.get("prst", "")):
            return None
        return text_area.within(outline.element if outline else None, item.box.width, item.box.height)


def _pixel(image: "Image", across: float, down: float) -> Color:
    found = image.getpixel((int(across * image.width), int(down * image.height)))
    return Color(*(channel / 255 for channel in cast("tuple[int, ...]", found)))
