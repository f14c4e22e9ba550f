"""Digests of text, with enough context to tell empty and repeated neighbours apart."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
        self._unique: dict[int, str] = {}
        self._contexts: dict[int, tuple[object, ...]] = {}

    def __getitem__(self, index: int) -> str:
        text = self._texts[index]
        if text and self._counts[text] == 1:
            if index not in self._unique:  # A long paragraph is asked for once for each match in it.
                self._unique[index] = digest(text)
            return self._unique[index]
        if index not in self._contexts:
            self._contexts.update(self._contexts_of(text))
        return digest(*self._contexts[index])

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, text in enumerate(self._texts):
            found[text].append(index)
        return found

    def _contexts_of(self, text: str) -> Iterator[tuple[int, tuple[object, ...]]]:
        """Wherever a text stands: the different texts on both sides, and its number among twins nearby."""
        indexes = self._indexes[text]
        befores, afters = self._nearest_others(indexes, -1), self._nearest_others(indexes[::-1], 1)
        latest: dict[tuple[object, ...], tuple[int, int]] = {}
        for index, (before, at), (after, _) in zip(indexes, befores, afters[::-1], strict=True):
            context = (text, before, index - at, after)
            twin, number = latest.get(context, (index, -1))
            number = number + 1 if index - twin <= _NEAR else 0
            latest[context] = (index, number)
            yield index, (*context, number)

    def _nearest_others(self, indexes: list[int], step: int) -> list[tuple[str, int]]:
        """For each place of one text, the nearest text in one direction that is different and not empty."""
        texts, found = self._texts, []
        edge = -1 if step < 0 else len(texts)
        other = ("", edge)
        for index in indexes:
            for at in range(index + step, edge, step):
                if texts[at]:
                    other = (texts[at], at)
                    break
            found.append(other)
            edge = index
        return found
