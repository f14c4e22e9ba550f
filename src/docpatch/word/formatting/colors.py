"""Colours as Word stores them."""

import re

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, W
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel

THEME_COLORS = {
    "dk1": "dark1", "lt1": "light1", "dk2": "dark2", "lt2": "light2", "tx1": "text1", "bg1": "background1",
    "tx2": "text2", "bg2": "background2", "hlink": "hyperlink", "folHlink": "followedHyperlink",
}  # fmt: skip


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


def shade_of(model: WordModel, element: Element) -> str | None:
    """The digits that a `w:color` which names a theme colour comes to; None without that colour."""
    from docpatch.drawing import colors, theme

    name = element.get(W.themeColor, "")
    slot = next((slot for slot, own in THEME_COLORS.items() if own == name), name)
    reference = xml.make(A.schemeClr, {"val": slot})
    change = element.get(W.themeShade) or element.get(W.themeTint) or ""
    if re.fullmatch("[0-9A-Fa-f]{1,2}", change):
        share = int(change, 16) * 100000 // 255
        reference.append(xml.make(A.lumMod, {"val": str(share)}))
        if element.get(W.themeTint):
            reference.append(xml.make(A.lumOff, {"val": str(100000 - share)}))
    resolved = colors.resolve(reference, theme.theme_of(model.package, model.package.main))
    return resolved.hex if resolved else None


def follow_theme(edit: Edit, model: WordModel) -> None:
    """Renew the values that are stored beside theme colours, for programs that know no themes."""
    package = edit.package
    parts = (part for kind in ("styles", "header", "footer") for part in package.related(package.main, kind))
    found = [*(color for part in parts for color in package.xml(part).iter(W.color))]
    found += package.body.find(W.color) if b"themeColor" in package.blocks.data else []
    shades: dict[object, str | None] = {}
    with edit.steps.supporting():
        for color in (color for color in found if color.get(W.themeColor)):
            if (key := tuple(color.items())) not in shades:
                shades[key] = shade_of(model, color)
            if shades[key] not in (None, color.get(W.val)):
                edit.steps.set(color, {W.val: shades[key]})
