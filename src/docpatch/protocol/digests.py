"""Digests of text, with enough context to tell empty and repeated neighbours apart."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

# Twins farther apart than this are not neighbours. Counting them too would let an edit on one page
# change the checks on all later ones.
_NEAR = 100


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode("utf-8", "surrogatepass")).hexdigest()


def read_check(revision: str) -> str:
    """The one check of a compact read, which stands for those of all its addresses.

    Only reads give it, so addresses that were read before a patch cannot be sent with the revision after it.
    """
    return str(int(digest("read", revision[:16].lower())[:8], 16) % 900_000 + 100_000)


class Digests:
    """The digest of each text in a sequence. That of a text that occurs once is of the text alone."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._counts = Counter(texts)

    def __getitem__(self, index: int) -> str:
        text = self._texts[index]
        if text and self._counts[text] == 1:
            return digest(text)
        return digest(*self._contexts[index])

    @cached_property
    def _contexts(self) -> list[tuple[object, ...]]:
        """Each text with the different texts on both sides, and its number among twins nearby."""
        before = _nearest_other(self._texts)
        after = _nearest_other(self._texts[::-1])[::-1]
        latest: dict[tuple[object, ...], tuple[int, int]] = {}
        contexts: list[tuple[object, ...]] = []
        for index, text in enumerate(self._texts):
            context = (text, *before[index], after[index][0])
            twin, number = latest.get(context, (index, -1))
            number = number + 1 if index - twin <= _NEAR else 0
            latest[context] = (index, number)
            contexts.append((*context, number))
        return contexts


def _nearest_other(texts: Sequence[str]) -> list[tuple[str, int]]:
    """For each text, the nearest earlier one that is different and not empty, and how far back it is."""
    found = []
    last, last_index, other, other_index = "", -1, "", -1
    for index, text in enumerate(texts):
        found.append((other, index - other_index) if text == last else (last, index - last_index))
        if text:
            if text != last:
                other, other_index = last, last_index
            last, last_index = text, index
    return found
