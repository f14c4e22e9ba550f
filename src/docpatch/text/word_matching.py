"""Finds where each word of a text went in a rewrite of it, wherever that is."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from docpatch.text.alignment import common, rising
from docpatch.text.folding import fold
from docpatch.text.words import tokens

STOPS = frozenset(".!?")
_WIDE = str.maketrans("。．！？：；，、（）", "..!?:;,,()")


class Word(NamedTuple):
    """A word, a number, a punctuation mark or a Chinese character."""

    start: int
    end: int
    key: str
    """The same for words that differ only in case or typography."""

    @property
    def is_word(self) -> bool:
        return self.key[0].isalnum()


class Replacement(NamedTuple):
    """Indexes of words. Either side may be empty."""

    old: range
    new: range


def words_in(text: str, start: int, end: int) -> Iterator[Word]:
    for token in tokens(text[start:end]):
        if not token.isspace():
            yield Word(start, start + len(token), fold(token).translate(_WIDE).casefold())
        start += len(token)


class Matching:
    def __init__(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        self.old, self.new = old, new
        self.target: dict[int, int] = {-1: -1, len(old): len(new)}
        """For each old word that is still there, its index among the new. The ends count as words."""
        self.source: dict[int, int] = {-1: -1, len(new): len(old)}
        self.replacements: list[Replacement] = []
        self.fate: dict[int, Replacement] = {}
        """For each other old word, what became of it."""

    def pair(self, i: int, j: int) -> None:
        self.target[i], self.source[j] = j, i

    def match_phrases(self, olds: range, news: range, marked: Container[int]) -> None:
        """Grow a phrase from each word that occurs once on both sides. A short word alone is not taken to move."""
        old, new = self.old, self.new
        if len(olds) == len(news):
            differing = [(i, j) for i, j in zip(olds, news, strict=True) if old[i].key != new[j].key]
            if len(differing) <= 2 and {old[i].key for i, _ in differing}.isdisjoint(
                new[j].key for _, j in differing
            ):
                for i, j in zip(olds, news, strict=True):
                    if (i, j) not in differing:
                        self.pair(i, j)
                return
        before, after = Counter(old[i].key for i in olds), Counter(new[j].key for j in news)
        once = {
            old[i].key: i for i in olds if before[old[i].key] == 1 == after[old[i].key] and old[i].is_word
        }
        seeds = [(once[new[j].key], j) for j in news if new[j].key in once]
        in_order = set(rising(seeds))

        def is_same(i: int, j: int) -> bool:
            return i in olds and j in news and old[i].key == new[j].key

        seeds = [
            (i, j)
            for i, j in seeds
            if (i, j) in in_order
            or i in marked
            or len(old[i].key) > 3
            or is_same(i - 1, j - 1)
            or is_same(i + 1, j + 1)
        ]
        for seed in seeds:
            self.pair(*seed)
        # A phrase takes the rest of its own sentence before any other may.
        for step, within_sentence in ((1, True), (-1, True), (1, False), (-1, False)):
            for i, j in [(i, self.target[i]) for i in olds if i in self.target]:
                while (
                    is_same(i + step, j + step)
                    and i + step not in self.target
                    and j + step not in self.source
                ):
                    if (
                        within_sentence
                        and old[min(i, i + step)].key in STOPS
                        and old[max(i, i + step)].is_word
                    ):
                        break
                    i, j = i + step, j + step
                    self.pair(i, j)

    def finish(self) -> None:
        """Match what is the same between those phrases, and call the rest replaced, inserted or deleted."""
        for olds, news in self._open():
            keys = [self.old[i].key for i in olds], [self.new[j].key for j in news]
            for i, j in common(*keys) if olds and news else ():
                self.pair(olds[i], news[j])
        self.replacements = self._open()
        self.fate = {i: own for own in self.replacements for i in own.old}

    def _open(self) -> list[Replacement]:
        """Unmatched new words stand for the unmatched old ones that have the same neighbour."""
        olds = list(_unmatched(self.target, len(self.old)))
        by_left, by_right = {own.start - 1: own for own in olds}, {own.stop: own for own in olds}
        found, taken = {}, set()
        news = list(_unmatched(self.source, len(self.new)))
        for needs_both in (True, False):
            for new in (own for own in news if own not in found):
                left, right = by_left.get(self.source[new.start - 1]), by_right.get(self.source[new.stop])
                free = [own for own in (left, right) if own is not None and own not in taken]
                if free and (left == right or not needs_both):
                    found[new] = free[0]
                    taken.add(free[0])
        inserted = [Replacement(found.get(new, range(0)), new) for new in news]
        return inserted + [Replacement(own, range(0)) for own in olds if own not in taken]


def _unmatched(matched: Container[int], count: int) -> Iterator[range]:
    start = 0
    for index in range(count + 1):
        if index in matched:
            yield from [range(start, index)] if start < index else []
            start = index + 1
