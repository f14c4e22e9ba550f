"""Turns the fonts and colours that content states for itself into those of a theme."""

import colorsys
from collections import Counter
from collections.abc import Iterator

from docpatch.drawing import colors, fills, hues
from docpatch.drawing.colors import Color
from docpatch.drawing.fills import Paint
from docpatch.drawing.measure.fonts import is_special
from docpatch.drawing.palette import Palette
from docpatch.drawing.theme import ACCENTS, Theme
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit

_FIXED = (A.srgbClr, A.sysClr, A.prstClr, A.scrgbClr, A.hslClr)
_NOT_PAINT = (A.blip, A.effectLst, A.highlight, A.sp3d)
_NEAR_HUE = 0.09


def fixed_colors(root: Element) -> Iterator[tuple[Element, Color]]:
    """Each colour that is not the theme's, before its transforms. Shadows and pictures' effects are left out."""
    for element in list(root.iter(*_FIXED)):
        if xml.ancestor(element, *_NOT_PAINT) is None and (color := colors.untransformed(element)):
            yield element, color


class ColorTies:
    """Gives each family of hues its own accent, so that what was told apart by colour still is."""

    def __init__(self, used: Counter[Color], old: Theme, new: Palette) -> None:
        self._new = new
        self._families: dict[float, str] = {}
        slots = {slot: colors.resolve(old.slot(slot), old) for slot in ACCENTS}
        self._old_slots = {
            color.hex: slot for slot, color in reversed(slots.items()) if color and not hues.is_grey(color)
        }
        accents = {slot: new.swatch(slot).color for slot in ACCENTS}
        vivid = [
            slot for slot in ACCENTS if not hues.is_grey(accents[slot]) and new.contrast(accents[slot]) > 1.3
        ] or ACCENTS
        for color, _ in used.most_common():
            if not hues.is_grey(color) and color.hex not in self._old_slots and self._family(color) is None:
                free = [slot for slot in vivid if slot not in self._families.values()]
                near = min(
                    free or vivid, key=lambda slot: hues.apart(hues.hue(accents[slot]), hues.hue(color))
                )
                # The commonest colour was the old brand's. Of the others, a red or a green may carry a meaning.
                is_kept = (
                    not free
                    or (self._families and hues.apart(hues.hue(accents[near]), hues.hue(color)) < _NEAR_HUE)
                    or not _is_brand(color)
                )
                self._families[hues.hue(color)] = near if is_kept else free[0]

    def paint(self, color: Color, *, was_dark: bool) -> Paint:
        """`was_dark` says what ground the colour was chosen for."""
        lightness = colorsys.rgb_to_hls(*color[:3])[1]
        toward_ground = 1 - lightness if was_dark else lightness
        sign = -1 if self._new.is_dark else 1
        if hues.is_grey(color):
            ink = self._new.text.paint.color or "tx1"
            paper = Palette(self._new.theme, [self._new.text.color]).text.paint.color
            slot, step = (ink, toward_ground) if toward_ground < 0.5 else (paper, toward_ground - 1)
            return Paint(
                color=slot,
                brightness=round(sign * step * 20) / 20
                if abs(step) > (0.2 if slot == ink else 0.02)
                else None,
            )
        slot = self._old_slots.get(color.hex)
        step = (
            0
            if slot
            else 0.8
            if toward_ground > 0.82
            else 0.5
            if toward_ground > 0.7
            else -0.4
            if toward_ground < 0.24
            else 0
        )
        return Paint(color=slot or self._family(color) or "accent1", brightness=sign * step or None)

    def color_of(self, paint: Paint) -> Color:
        return self._new.swatch(paint.color or "tx1").color

    def _family(self, color: Color) -> str | None:
        return next(
            (
                slot
                for hue, slot in self._families.items()
                if hues.apart(hue, hues.hue(color)) < hues.SAME_HUE
            ),
            None,
        )


def tie_colors(edit: Edit, root: Element, ties: ColorTies, *, was_dark: bool, keeps_signals: bool) -> None:
    """With `keeps_signals`, a red or a green stays as it is unless its accent is one too."""
    if next(root.iter(*_FIXED), None) is None:
        return
    with edit.steps.deep_properties(root, *_FIXED, A.schemeClr):
        for element, color in fixed_colors(root):
            paint = ties.paint(color, was_dark=was_dark)
            if keeps_signals and _signal(color) not in (None, _signal(ties.color_of(paint))):
                continue
            new = fills.color(edit.package, paint)
            new.extend(list(element))
            xml.parent_of(element).replace(element, new)


def has_signals(roots: list[Element]) -> bool:
    """Whether content states both a red and a green, which then mean bad and good."""
    return {"red", "green"} <= {_signal(color) for root in roots for _, color in fixed_colors(root)}


def _signal(color: Color) -> str | None:
    if hues.is_grey(color):
        return None
    hue = hues.hue(color)
    return "red" if hues.apart(hue, 0) < 0.04 else "green" if 0.22 < hue < 0.44 else None


def tie_fonts(edit: Edit, root: Element) -> None:
    named = ((font, font.get("typeface", "+")) for font in root.iter(A.latin, A.ea, A.cs))
    if stated := [font for font, family in named if not family.startswith("+") and not is_special(family)]:
        with edit.steps.deep_properties(root, A.latin, A.ea, A.cs):
            for font in stated:
                font.attrib.clear()
                font.set("typeface", "+mn-" + {A.latin: "lt", A.ea: "ea", A.cs: "cs"}[xml.tag_of(font)])


def _is_brand(color: Color) -> bool:
    """Whether it is neither a red nor a green, which often mean bad and good."""
    return 0.05 < hues.hue(color) < 0.2 or 0.47 < hues.hue(color) < 0.93
