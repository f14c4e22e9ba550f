"""Callers count UTF-16 units, as JavaScript and Office do. Inside, offsets count code points."""

from collections.abc import Sequence

from docpatch.errors import DocpatchError


def units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def offsets(text: str, range_: Sequence[int]) -> tuple[int, int]:
    """A caller's `[start, end)` in code points."""
    start, end = range_
    if not 0 <= start <= end <= units(text):
        message = f"The range [{start},{end}) must lie in order within the text's {units(text)} UTF-16 units."
        raise DocpatchError("INVALID_REQUEST", message, length=units(text))
    data = text.encode("utf-16-le")
    try:
        return len(data[: 2 * start].decode("utf-16-le")), len(data[: 2 * end].decode("utf-16-le"))
    except UnicodeDecodeError:
        message = f"The range [{start},{end}) splits a surrogate pair. Take in the whole character."
        raise DocpatchError("INVALID_REQUEST", message) from None
