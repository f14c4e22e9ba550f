"""Lengths and colours as requests give them and views print them."""

import re
from typing import Annotated

from msgspec import Meta

from docpatch.errors import DocpatchError

EMU_PER_PIXEL = 9525
EMU_PER_POINT = 12700
EMU_PER_TWIP = 635
LARGEST_EMU = 2**31 - 1

EMU_PER_UNIT = {"mm": 36000, "cm": 360000, "in": 914400, "pt": EMU_PER_POINT, "pc": 152400, "pi": 152400}
"""The units in which a file may state a length."""
_EMU_PER = EMU_PER_UNIT | {"px": EMU_PER_PIXEL, "emu": 1, "磅": EMU_PER_POINT, "厘米": 360000, "毫米": 36000}

THEME_SLOTS = (
    "dk1", "lt1", "dk2", "lt2", "tx1", "bg1", "tx2", "bg2",
    "accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink",
)  # fmt: skip

Length = Annotated[float | str, Meta(description='Pixels at 96 an inch, or a string such as "2.5cm".')]
Color = Annotated[
    str,
    Meta(pattern=f"^(#?[0-9A-Fa-f]{{6}}|{'|'.join(THEME_SLOTS)})$", description='"1F4E79" or a theme slot.'),
]
Fraction = Annotated[float, Meta(ge=0, le=1)]
FontPoints = Annotated[float, Meta(ge=1, le=1638)]


def emu(length: float | str, old_emu: int | None = None) -> int:
    """A requested length. Where there is an old one, a string with a sign or a percentage is relative to it."""
    if isinstance(length, str) and old_emu is not None:
        if re.fullmatch(r"\d{1,4}(\.\d+)?%", length):
            return emu(f"{old_emu * float(length[:-1]) / 100:.0f}emu")
        if length.startswith(("+", "-")):
            return emu(f"{old_emu + emu(length.removeprefix('+'))}emu")
    if isinstance(length, str) and length.startswith("+"):
        raise DocpatchError(
            "INVALID_REQUEST", f'This length cannot be relative, as "{length}" is. Give all of it.'
        )
    value = measure_emu(length, EMU_PER_PIXEL) if isinstance(length, str) else length * EMU_PER_PIXEL
    if value is None or not abs(value) <= LARGEST_EMU:
        message = f'"{length}" is not a usable length. Give pixels, or a number with px, pt, in, cm or mm.'
        raise DocpatchError("INVALID_REQUEST", message)
    return round(value)


def measure_emu(value: str | None, emu_per_unit: float) -> float | None:
    """A length as files store it: a number that may have a fraction, or in Strict files "12pt"."""
    match = re.fullmatch(r"\s*([-+]?(?:\d{1,15}\.?\d*|\.\d+))\s*([a-z磅厘毫米]*)\s*", (value or "").lower())
    if match is None or (match[2] and match[2] not in _EMU_PER):
        return None
    return float(match[1]) * _EMU_PER.get(match[2], emu_per_unit)


def pixels(length_emu: float) -> float:
    """A length as views print it."""
    return tidy(length_emu / EMU_PER_PIXEL)


def tidy(number: float, digits: int = 2) -> float:
    """Rounded, and an integer where it is whole, to print short."""
    rounded = round(number, digits)
    return int(rounded) if rounded == int(rounded) else rounded
