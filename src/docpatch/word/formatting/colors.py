"""Colours as Word stores them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.stories import story_parts

if TYPE_CHECKING:
    from docpatch.drawing.colors import Color

THEME_COLORS = {
    "dk1": "dark1", "lt1": "light1", "dk2": "dark2", "lt2": "light2", "tx1": "text1", "bg1": "background1",
    "tx2": "text2", "bg2": "background2", "hlink": "hyperlink", "folHlink": "followedHyperlink",
}  # fmt: skip
_SIDES = ("top", "left", "start", "bottom", "right", "end", "between", "bar", "insideH", "insideV")
COLORED = (W.color, W.shd, W.u, W.bdr, W.tl2br, W.tr2bl, *map(W, _SIDES))


class Attributes(NamedTuple):
    """The names of those that make up one colour."""

    value: str
    theme: str
    tint: str
    shade: str


_OF_TEXT = Attributes(W.val, W.themeColor, W.themeTint, W.themeShade)
_OF_LINE = _OF_TEXT._replace(value=W.color)
_OF_FILL = Attributes(W.fill, W.themeFill, W.themeFillTint, W.themeFillShade)


def color_attributes(model: WordModel, color: str, plain: str, themed: str) -> dict[str, str]:
    """A theme colour is stored with its present value, for programs that know no themes."""
    if color not in units.THEME_SLOTS:
        return {plain: color.removeprefix("#").upper()}
    from docpatch.drawing import colors, theme

    scheme = theme.theme_of(model.package, model.package.main)
    if (resolved := colors.resolve(scheme.slot(color), scheme)) is None:
        message = f'The document has no theme, and so no "{color}". Give a colour such as "1F4E79".'
        raise DocpatchError("INVALID_REQUEST", message)
    return {plain: resolved.hex, themed: THEME_COLORS.get(color, color)}


def stored_colors(element: Element) -> Iterator[tuple[Attributes, "Color"]]:
    """The colours whose digits one of the `COLORED` elements holds."""
    from docpatch.drawing import colors

    for names in (_OF_TEXT,) if element.tag == W.color else (_OF_LINE, _OF_FILL):
        if color := colors.from_hex(element.get(names.value)):
            yield names, color


def shade_of(model: WordModel, element: Element, names: Attributes = _OF_TEXT) -> str | None:
    """The digits that an element which names a theme colour comes to; None without that colour."""
    from docpatch.drawing import colors, theme

    name = element.get(names.theme, "")
    slot = next((slot for slot, own in THEME_COLORS.items() if own == name), name)
    scheme = theme.theme_of(model.package, model.package.main)
    if (color := colors.resolve(scheme.slot(slot), scheme)) is None:
        return None
    change = element.get(names.tint) or element.get(names.shade) or ""
    step = 1 - int(change, 16) / 255 if re.fullmatch("[0-9A-Fa-f]{1,2}", change) else 0
    return colors.brightened(color, step if element.get(names.tint) else -step).hex


def follow_theme(edit: Edit, model: WordModel) -> None:
    """Renew the digits that are stored beside theme colours, for programs that know no themes."""
    package, parts = edit.package, story_parts(edit.package, "styles", "numbering")
    found = [element for part in parts for element in package.xml(part).iter(*COLORED)]
    found += package.body.find(*COLORED) if re.search(b"theme(Color|Fill)", package.blocks.data) else []
    shades: dict[object, str | None] = {}
    with edit.steps.supporting():
        for element, names, color in ((own, *stored) for own in found for stored in stored_colors(own)):
            if names.theme in element.attrib:
                if (key := (names, *element.items())) not in shades:
                    shades[key] = shade_of(model, element, names)
                if shades[key] not in (None, color.hex):
                    edit.steps.set(element, {names.value: shades[key]})
