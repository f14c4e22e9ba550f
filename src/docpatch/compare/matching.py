"""Finds the counterparts of one version's items in another: equal, moved or edited."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeVar

from docpatch.text import alignment
from docpatch.text.alignment import Pair
from docpatch.text.words import tokens

T = TypeVar("T")

_ALIKE = 0.4
_NEARLY_THE_SAME, _FEWEST_TELLING_WORDS = 0.7, 6
_MOST_LEFT_OVER_PAIRS = 100_000


class Key(NamedTuple):
    """What an item is recognised by. Only items of one kind are paired."""

    kind: str
    text: str
    rest: Hashable = None


class Match(NamedTuple):
    old: int | None
    new: int | None
    moved: bool = False


def align(old: Sequence[Key], new: Sequence[Key]) -> Iterator[Match]:
    """Equal items, then moved ones, then similar ones are paired. What is left was removed or added."""
    equal = alignment.common(old, new)
    gaps = list(alignment.gaps(equal, range(len(old)), range(len(new))))
    left = [i for olds, _ in gaps for i in olds if old[i].text.strip()]
    come = [j for _, news in gaps for j in news if new[j].text.strip()]
    once = Counter(chain(old, new)) if left and come else {}
    sources = {old[i]: i for i in left if once.get(old[i]) == 2}
    moves = {j: sources[new[j]] for j in come if new[j] in sources}
    moved = set(moves.values())
    similar = []
    for olds, news in gaps:
        if olds and news:
            rest = [i for i in olds if i not in moved], [j for j in news if j not in moves]
            similar += _similar(old, new, *rest)
    taken_old, taken_new = moved | {i for i, _ in similar}, {*moves, *(j for _, j in similar)}
    moves |= _moved_and_edited(
        old, new, [i for i in left if i not in taken_old], [j for j in come if j not in taken_new]
    )
    moved = set(moves.values())
    pairs = sorted([*equal, *similar])
    for (olds, news), pair in zip(
        alignment.gaps(pairs, range(len(old)), range(len(new))), [*pairs, None], strict=True
    ):
        yield from (Match(i, None) for i in olds if i not in moved)
        yield from (Match(moves.get(j), j, j in moves) for j in news)
        if pair:
            yield Match(*pair)


def by_keys(old: Sequence[T], new: Sequence[T], *keys: Callable[[T], Hashable]) -> dict[int, int]:
    """For each new item that has one, its old counterpart: by the first key, then by the next. None fits nothing."""
    found: dict[int, int] = {}
    for key in keys:
        taken = set(found.values())
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for i, item in enumerate(old):
            if i not in taken and len(found) < len(new) and (value := key(item)) is not None:
                waiting[value].append(i)
        for j, item in enumerate(new):
            if waiting and j not in found and (queue := waiting.get(key(item))):
                found[j] = queue.popleft()
    return found


def paired(
    old: Sequence[T], new: Sequence[T], counterparts: dict[int, int]
) -> list[tuple[T | None, T | None]]:
    """The old items that have no counterpart, and then each new item after its own, if it has one."""
    kept = set(counterparts.values())
    return [
        *((item, None) for i, item in enumerate(old) if i not in kept),
        *((old[counterparts[j]] if j in counterparts else None, item) for j, item in enumerate(new)),
    ]


def in_order(counterparts: dict[int, int]) -> Iterator[tuple[int, int, bool]]:
    """Each old and new index, and whether it is among the fewest that must have moved."""
    pairs = [(counterparts[j], j) for j in sorted(counterparts)]
    stayed = set(alignment.rising(pairs))
    return ((i, j, (i, j) not in stayed) for i, j in pairs)


def _words(text: str) -> frozenset[str]:
    return frozenset(token for token in tokens(text.lower()) if token[0].isalnum())


def _moved_and_edited(
    old: Sequence[Key], new: Sequence[Key], olds: list[int], news: list[int]
) -> dict[int, int]:
    """For new paragraphs that are left over, an old one from elsewhere with nearly the same words."""
    if len(olds) * len(news) > _MOST_LEFT_OVER_PAIRS:
        return {}
    sources = {i: _words(old[i].text) for i in olds if old[i].kind == "paragraph" and not old[i].rest}
    found = {}
    for j in (j for j in news if new[j].kind == "paragraph" and not new[j].rest):
        own = _words(new[j].text)
        score, i = max(
            ((len(own & other) / (len(own | other) or 1), i) for i, other in sources.items()), default=(0, 0)
        )
        if score >= _NEARLY_THE_SAME and len(own) >= _FEWEST_TELLING_WORDS:
            found[j] = i
            del sources[i]
    return found


def _similar(old: Sequence[Key], new: Sequence[Key], olds: list[int], news: list[int]) -> list[Pair]:
    if (
        len(olds) == len(news) == 1
    ):  # Alike or not, they are paired, so a long table's words need not be read.
        return [(olds[0], news[0])] * (old[olds[0]].kind == new[news[0]].kind)
    words = cache(_words)

    def likeness(i: int, j: int) -> float:
        if old[i].kind != new[j].kind:
            return 0
        a, b = words(old[i].text), words(new[j].text)
        shared = len(a & b)
        score = shared / (len(a) + len(b)) + shared / min(len(a), len(b)) / 2 if shared else 0
        if score >= _ALIKE:
            return score
        # Unlike items are still paired where that leaves nothing over, as when one was rewritten.
        return 0.01 if len(olds) == len(news) or not (a or b) or old[i].kind != "paragraph" else 0

    if len(olds) == len(news) and all(likeness(i, j) > 0.6 for i, j in zip(olds, news, strict=True)):
        return list(zip(olds, news, strict=True))
    return alignment.most_alike(olds, news, likeness)
