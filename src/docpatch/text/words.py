"""Compares two texts word by word, and character by character in Chinese and Japanese."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import accumulate

from docpatch.protocol.hunks import Hunk
from docpatch.text.alignment import Pair, common, common_ends

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
GOING, NEW = "\0", "\1"
"""Stand-ins for what is not text, in an old text and in a new one. They match nothing."""
_ASCII_PUNCTUATION = r"\x00\x01!-/:-@\[-^`{-~"
_PUNCTUATION = "\xa1-\xa9\xab-\xb1\xb6\xb7\xbb\xbf\u060c\u061b\u061f\u0964\u2010-\u205e\u20a0-\u20cf"
_SLIGHT = 4
_TOKEN = "(?:[^\\s%s]+|(?<=[0-9])[.,](?=[0-9])%s)+|."
_APOSTROPHE = "|(?<=[^\\W\\d])['%s](?=[A-Za-z\xc0-\xff])"
_THAI = "[\u0e01-\u0e4e]+"


def tokens(text: str, *, splits_at_apostrophes: bool = False) -> list[str]:
    """Words and numbers; every other character stands alone."""
    # The wide ranges take milliseconds to compile, which a short command would notice.
    alone = _ASCII_PUNCTUATION if text.isascii() else _ASCII_PUNCTUATION + _PUNCTUATION
    if not text.isascii() and max(text) >= _IDEOGRAPHS[0]:
        alone += _IDEOGRAPHS
    joining = "" if splits_at_apostrophes else _APOSTROPHE % ("" if text.isascii() else "\u2019")
    found: list[str] = re.findall(_TOKEN % (alone, joining), text, re.DOTALL)
    if text.isascii() or not re.search(_THAI, text):
        return found
    return [
        word for token in found for word in (_thai_words()(token) if re.search(_THAI, token) else [token])
    ]


@cache
def _thai_words() -> Callable[[str], list[str]]:
    import budoux

    return budoux.load_default_thai_parser().parse


def difference(old: str, new: str, *, splits_at_apostrophes: bool = False) -> list[Hunk]:
    """The replacements that turn `old` into `new`. Words that are replaced one for one have a hunk each."""
    if old == new:
        return []
    before, after = (tokens(text, splits_at_apostrophes=splits_at_apostrophes) for text in (old, new))
    starts = [0, *accumulate(map(len, before))]
    hunks = []
    i = j = 0
    for next_i, next_j in [*_kept_words(before, after), (len(before), len(after))]:
        if before[i:next_i] != after[j:next_j]:
            for first, last, text in _replacements(before[i:next_i], after[j:next_j]):
                hunks.append(Hunk(starts[i + first], starts[i + last], text))
        i, j = next_i + 1, next_j + 1
    return hunks


def phrases(old: str, new: str) -> list[Hunk]:
    """Like `difference`, but a rewrite is one hunk, so that it reads as the old phrase and then the new."""
    found: list[Hunk] = []
    for hunk in difference(old, new):
        between = old[found[-1].end : hunk.start] if found else ""
        # A stray "of" or "the" that both versions have does not divide a rewrite.
        is_slight = (
            found
            and len(between.split()) <= 1
            and len(between.strip()) <= min(_SLIGHT, len(found[-1].text + hunk.text) // 3)
        )
        if is_slight:
            last = found.pop()
            hunk = Hunk(last.start, hunk.end, last.text + between + hunk.text)
        found.append(hunk)
    return found


def similarity(first: str, second: str) -> float:
    """The share of their words that two texts have in common, from 0 to 1."""
    a, b = ({token for token in tokens(text.lower()) if not token.isspace()} for text in (first, second))
    return len(a & b) / len(a | b) if a or b else 1.0


def _kept_words(before: list[str], after: list[str]) -> list[Pair]:
    """Pairs of equal words. Spaces take no part, as any space would match any other."""
    old_at, new_at = ([n for n, token in enumerate(side) if not token.isspace()] for side in (before, after))
    old, new = [before[n] for n in old_at], [after[n] for n in new_at]
    return [(old_at[i], new_at[j]) for i, j in matches(old, new)]


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Pairs of equal words, or of whatever stands among words."""
    head, tail = common_ends(old, new)
    middle = _matches(old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        *((n, n) for n in range(head)),
        *((head + i, head + j) for i, j in middle),
        *((len(old) - n, len(new) - n) for n in range(tail, 0, -1)),
    ]


def _matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Words that stand where they stood are preferred, and so is a phrase that is kept whole."""
    if set(old).isdisjoint(new):
        return []
    in_place = [(n, n) for n, word in enumerate(old) if word == new[n]] if len(old) == len(new) else []
    if len(in_place) >= len(old) - 2 and in_place:
        return in_place
    if old[0] in new and new[(at := new.index(old[0])) : at + len(old)] == old:
        return [(n, at + n) for n in range(len(old))]
    return max(in_place, common(old, new), key=len)


def _replacements(old: list[str], new: list[str]) -> Iterator[tuple[int, int, str]]:
    """A changed stretch is replaced word for word if each has a counterpart, and otherwise whole."""
    head, tail = common_ends(old, new)
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(before) == len(after) and all(
        a == b or (_is_word(a) and _is_word(b)) for a, b in zip(before, after, strict=True)
    ):
        yield from ((n, n + 1, new[n]) for n in range(head, head + len(before)) if old[n] != new[n])
    else:
        yield head, len(old) - tail, "".join(after)


def _is_word(token: str) -> bool:
    return token[0].isalnum()
