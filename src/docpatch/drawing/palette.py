"""The colours of a theme that can be seen and read on a given ground."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from docpatch.drawing import colors
from docpatch.drawing.colors import Color
from docpatch.drawing.fills import Paint
from docpatch.drawing.theme import ACCENTS, Theme

GOOD_CONTRAST = 4.5
LARGE_TEXT_CONTRAST = 3.0
VISIBLE_CONTRAST = 1.45
"""What a filled area needs. Office's own gold has 1.7 on white."""
LINE_CONTRAST = 2.4
"""What a thin line needs."""
_LEAST_DISTANCE = 0.16


class Swatch(NamedTuple):
    """A colour as it is written, and as it is seen."""

    paint: Paint
    color: Color

    @property
    def name(self) -> str:
        """Its slot, or its digits if it is a shade of one."""
        return self.color.hex if self.paint.brightness or self.paint.color is None else self.paint.color


class Palette:
    def __init__(self, theme: Theme, grounds: Sequence[Color] = ()) -> None:
        """`grounds` are samples of what lies behind; by default the theme's background."""
        self.theme = theme
        ranked = sorted(grounds or [self.swatch("bg1").color], key=lambda color: color.luminance)
        self.ground = ranked[len(ranked) // 2]
        spared = len(ranked) // 8  # A stray sample may have hit a rule or an ornament.
        self._grounds = [ranked[spared], self.ground, ranked[-1 - spared]]

    def swatch(self, slot: str, brightness: float = 0) -> Swatch:
        color = colors.resolve(self.theme.slot(slot), self.theme) or colors.from_hex(slot)
        color = color or (colors.WHITE if slot in ("bg1", "bg2") else colors.BLACK)
        return Swatch(Paint(color=slot, brightness=brightness or None), colors.brightened(color, brightness))

    def contrast(self, color: Color) -> float:
        return min(colors.contrast(color, ground) for ground in self._grounds)

    def on(self, fill: Color) -> "Palette":
        return Palette(self.theme, [fill.over(ground) for ground in self._grounds])

    @property
    def is_dark(self) -> bool:
        return self.text.color.luminance > self.ground.luminance

    @cached_property
    def text(self) -> Swatch:
        """The colour for plain text."""
        own = [self.swatch(slot) for slot in ("tx1", "bg1", "tx2", "bg2")]
        plain = [self.swatch("000000"), self.swatch("FFFFFF")]
        good = (each for each in own if self.contrast(each.color) >= GOOD_CONTRAST)
        return next(good, None) or max([*own, *plain], key=lambda each: round(self.contrast(each.color), 1))

    def label_on(self, fill: Color) -> Swatch:
        """The colour for short, bold text on a fill: a light one if that can be read, as designers prefer."""
        inner = self.on(fill)
        light = max(self.swatch("bg1"), self.swatch("tx1"), key=lambda each: each.color.luminance)
        return light if inner.contrast(light.color) >= 3.6 else inner.text

    def shade(self, slot: str, least: float) -> Swatch:
        """The slot, made darker or lighter as far as it takes to reach a contrast; else the text colour."""
        steps = (0, 0.25, 0.4, 0.6, 0.8) if self.is_dark else (0, -0.25, -0.5, -0.65)
        shades = (self.swatch(slot, step) for step in steps)
        return next((each for each in shades if self.contrast(each.color) >= least), self.text)

    def accents(self, least: float = VISIBLE_CONTRAST) -> Iterator[Swatch]:
        """Endless colours for series: the accents, then shades of them. Each is visible and unlike the last few."""
        used: list[Color] = []
        for turn in count():
            for slot in ACCENTS:
                steps = [(0, -0.4, 0.4, -0.25, 0.2)[turn % 5], -0.25, -0.5, 0.4, 0.6, -0.7]
                visible = [
                    each for step in steps if self.contrast((each := self.swatch(slot, step)).color) >= least
                ]
                distinct = (
                    e
                    for e in visible
                    if all(math.dist(e.color[:3], c[:3]) >= _LEAST_DISTANCE for c in used[-5:])
                )
                chosen = next(distinct, None) or next(iter(visible), self.text)
                used.append(chosen.color)
                yield chosen

    @cached_property
    def accent(self) -> Swatch:
        """The colour that carries the design: the first accent that stands out as it is, or a shade of the first."""
        own = map(self.swatch, ACCENTS)
        fitting = (
            e for e in own if self.contrast(e.color) >= 2 and max(e.color[:3]) - min(e.color[:3]) > 0.12
        )
        return next(fitting, None) or self.shade("accent1", 2.2)

    @cached_property
    def accent_text(self) -> Swatch:
        """The accent for headings and figures, readable on the ground and on a panel."""
        return self.on(self.panel.color).shade(self.accent.paint.color or "accent1", 3.4)

    @cached_property
    def panel(self) -> Swatch:
        """A quiet fill for cards. It hides a ground that is too uneven to read on."""
        if self.contrast(self.text.color) < LARGE_TEXT_CONTRAST:
            return Palette(self.theme, [self.text.color]).text
        return self.veil(0.12 if self.is_dark else 0.06)

    def veil(self, opacity: float) -> Swatch:
        """The text colour, thinned: for panels and rules that suit any ground."""
        return Swatch(
            Paint(color=self.text.paint.color, opacity=opacity), self.text.color._replace(alpha=opacity)
        )
