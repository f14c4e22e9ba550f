"""How far each character advances the pen, in ems."""

import unicodedata
from functools import cache
from typing import Any

from docpatch.drawing.measure import fonts
from docpatch.drawing.measure.fonts import Font
from docpatch.drawing.measure.installed import Face

# PowerPoint forms no optional ligatures.
_FEATURES = {"liga": False, "clig": False, "dlig": False}
# Arial's widths, in classes, for characters that no installed font has.
_ESTIMATES = {
    character: ems
    for characters, ems in (
        ("ijl'|‘’", 0.22),
        (" \xa0!,./:;I[\\]ft", 0.28),
        ('"()-`r{}*“”', 0.34),
        ("Jcksvxyz", 0.5),
        ("wCDGHNOQRU", 0.74),
        ("mM%", 0.84),
        ("W@—…", 0.97),
    )
    for character in characters
}
# The missing font is usually a little narrower, and a doubt should not become a finding.
_STAND_IN_SCALE = 0.97
_BOLD_WIDENING = 1.06
_MONOSPACED_EMS = 0.6


def advances(text: str, font: Font, *, kerning: bool = True) -> list[float]:
    """One width a character. A cluster's whole width goes to its first character."""
    choice = fonts.choose(font)
    if choice.face is None:
        return [_estimate(character, choice.width, font.bold) for character in text]
    import uharfbuzz as hb

    shaper, units_per_em = _shaper(choice.face, font.bold)
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    hb.shape(shaper, buffer, {**_FEATURES, "kern": kerning})
    widths = [0.0] * len(text)
    scale = (1 if choice.is_exact or not choice.width else _STAND_IN_SCALE) / units_per_em
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
        if glyph.codepoint:
            widths[glyph.cluster] += position.x_advance * scale
        else:
            widths[glyph.cluster] = _estimate(text[glyph.cluster], choice.width, font.bold)
    return widths


def _estimate(character: str, width: float, bold: bool) -> float:
    """A width without a font. For Chinese and Japanese it is exact, as their characters are square."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf", "Cc"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    ems = _ESTIMATES.get(character) or (0.66 if character.isupper() else 0.556)
    return ems * width * (_BOLD_WIDENING if bold else 1) or _MONOSPACED_EMS


@cache
def _shaper(face: Face, bold: bool) -> tuple[Any, int]:
    import uharfbuzz as hb

    loaded = hb.Face(hb.Blob.from_file_path(face.path), face.number)
    shaper = hb.Font(loaded)
    if loaded.has_var_data:
        shaper.set_variations({"wght": 700 if bold else 400})
    return shaper, loaded.upem
