"""Symbol fonts draw other signs than their character codes name. These are those signs in Unicode."""

import json
from functools import cache
from pathlib import Path

_PRIVATE = 0xF000
"""Symbol fonts also answer to their codes plus this."""


@cache
def _tables() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8")))


def decoded(text: str, font: str, *, only_private: bool = False) -> str:
    """What a reader sees of text in a font. It has the same length."""
    table = _tables().get(font.lower(), "")

    def sign(character: str) -> str:
        is_private = ord(character) >> 8 == _PRIVATE >> 8
        index = ord(character) - _PRIVATE * is_private - 32
        return table[index] if 0 <= index < len(table) and (is_private or not only_private) else character

    return "".join(map(sign, text))


def code(character: str, font: str) -> int | None:
    """The private code at which a font has a sign."""
    index = _tables().get(font.lower(), "").find(character)
    return None if index < 0 else _PRIVATE + 32 + index


def encoded(text: str, font: str) -> str:
    """Text to store in a font, so that it reads the same. Digits and spaces need no code of their own."""
    return "".join(c if c.isascii() and decoded(c, font) == c else chr(code(c, font) or ord(c)) for c in text)


def font_for(character: str) -> str | None:
    """The symbol font of a sign that ordinary fonts and emoji fonts lack."""
    from unicodedata import east_asian_width

    fonts = (
        font for font in ("Wingdings", "Wingdings 2", "Wingdings 3", "Webdings") if code(character, font)
    )
    return next(fonts, None) if character > "\uffff" and east_asian_width(character) != "W" else None
