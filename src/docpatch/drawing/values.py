"""Reads DrawingML attribute values, in their Transitional ("50000") and Strict ("50%", "12pt") spellings."""

import math

from docpatch.protocol.units import EMU_PER_POINT, EMU_PER_UNIT


def number(value: str | None, default: float = 0) -> float:
    try:
        parsed = float(value) if value else default
    except ValueError:
        return default
    return parsed if math.isfinite(parsed) else default


def emu(value: str | None, default: int = 0) -> int:
    if value is None or (value.isdecimal() and len(value) < 16):
        return int(value or default)
    if value and (unit := EMU_PER_UNIT.get(value[-2:])):
        return round(number(value[:-2]) * unit)
    return round(number(value, default))


def points(value: str | None, default: float = 0) -> float:
    """A font size or spacing, which is written in hundredths of a point."""
    if value and value[-2:] in EMU_PER_UNIT:
        return emu(value) / EMU_PER_POINT
    return number(value, default * 100) / 100


def fraction(value: str | None, default: float = 0) -> float:
    """A percentage, with 1 for the whole."""
    if value and value.endswith("%"):
        return number(value[:-1], default * 100) / 100
    return number(value, default * 100000) / 100000


def degrees(value: str | None) -> float:
    return number(value) / 60000
