"""Where a line may end: after spaces and hyphens, and between Chinese and Japanese characters."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from unicodedata import category

SPACES = " \u3000\u200b"
HANGING = "、。，．"
"""Punctuation that may stand past the end of a line."""

_HYPHENS = "-‐–—"
# The usual rules (kinsoku): no line starts with the first of these, and none ends with the second.
_CLOSING = frozenset(
    "!%),.:;?]}¢°’”‰′″℃…‥、。々〉》」』】〕〗〙〞ゝゞ・ーヽヾ！％），．：；？］｝｡｣､･ｰ～"
    "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ"
)
_OPENING = frozenset("$([{£¥‘“〈《「『【〔〖〘〝＄（［｛｢￡￥")


def is_east_asian(character: str) -> bool:
    return character >= "\u2e80" and (
        character <= "\ud7af"
        or "\uf900" <= character <= "\ufaff"
        or "\ufe30" <= character <= "\uffef"
        or character >= "\U00020000"
    )


def ends(text: str) -> Iterator[int]:
    """Each offset at which a line may end, the end of the text last."""
    for offset, (before, after) in enumerate(pairwise(text), 1):
        if after == "\v":
            continue
        if before in "\v\t" or (after not in SPACES and _may_part(before, after)):
            yield offset
    yield len(text)


@lru_cache(maxsize=4096)
def _may_part(before: str, after: str) -> bool:
    if before in SPACES or after == "\t":
        return True
    if after in _CLOSING or before in _OPENING:
        return False
    if before in _HYPHENS:
        return after not in _HYPHENS
    return (_needs_no_spaces(before) or _needs_no_spaces(after)) and category(after)[0] != "M"


def _needs_no_spaces(character: str) -> bool:
    """Korean is written with spaces. Thai and Lao break between words, which is taken as anywhere."""
    return "\u0e00" <= character <= "\u0eff" or (
        is_east_asian(character) and not "\uac00" <= character <= "\ud7af"
    )
