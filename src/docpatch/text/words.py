"""Compares two texts word by word, and character by character in Chinese and Japanese."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

from docpatch.protocol.hunks import Hunk
from docpatch.text.alignment import Pair, common_ends, common_runs

_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
_ASCII_PUNCTUATION = r"!-/:-@\[-^`{-~"
_PUNCTUATION = "\xa1-\xa9\xab-\xb1\xb6\xb7\xbb\xbf\u060c\u061b\u061f\u0964\u2010-\u205e\u20a0-\u20cf"
_SLIGHT = 4
_TOKEN = "(?:[^\\s%s]+|(?<=[0-9])[.,](?=[0-9]))+|."


def tokens(text: str) -> list[str]:
    """Words and numbers; every other character stands alone."""
    # The wide ranges take milliseconds to compile, which a short command would notice.
    alone = _ASCII_PUNCTUATION if text.isascii() else _ASCII_PUNCTUATION + _PUNCTUATION + _IDEOGRAPHS
    return re.findall(_TOKEN % alone, text, re.DOTALL)


def difference(old: str, new: str) -> list[Hunk]:
    """The replacements that turn `old` into `new`. Each replaced word has a hunk of its own."""
    if old == new:
        return []
    before, after = tokens(old), tokens(new)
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
    return max(in_place, common_runs(old, new), key=len)


def _replacements(old: list[str], new: list[str]) -> Iterator[tuple[int, int, str]]:
    """Within a changed stretch, pair words in order; what is left over is deleted or inserted."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    old_words = [n for n in range(head, old_end) if not old[n].isspace()]
    new_words = [n for n in range(head, new_end) if not new[n].isspace()]
    if len(old_words) != len(new_words):
        # With no one-to-one match, a comma is no replacement for a word.
        old_words = [n for n in old_words if old[n][0].isalnum()] or old_words
        new_words = [n for n in new_words if new[n][0].isalnum()] or new_words
    i = j = head
    for word, other in [*zip(old_words, new_words, strict=False), (old_end, new_end)]:
        same, same_end = common_ends(old[i:word], new[j:other])
        if old[i:word] != new[j:other]:
            yield i + same, word - same_end, "".join(new[j + same : other - same_end])
        if word < old_end and old[word] != new[other]:
            yield word, word + 1, new[other]
        i, j = word + 1, other + 1
