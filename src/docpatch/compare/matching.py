"""Pairs the items of two sequences, in time that grows with their length and not with its square."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from docpatch.text.words import tokens

T = TypeVar("T")
Pair = tuple[int, int]

_EDITS_AT_ONCE = 100
_COMPARED_AT_ONCE = 60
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
    equal = common(old, new)
    gaps = list(_gaps(equal, range(len(old)), range(len(new))))
    left = [i for olds, _ in gaps for i in olds if old[i].text.strip()]
    come = [j for _, news in gaps for j in news if new[j].text.strip()]
    once = Counter(old) + Counter(new) if left and come else {}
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
        _gaps(pairs, range(len(old)), range(len(new))), [*pairs, None], strict=True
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


def in_order(counterparts: dict[int, int]) -> Iterator[tuple[int, int, bool]]:
    """Each old and new index, and whether it is among the fewest that must have moved."""
    pairs = [(counterparts[j], j) for j in sorted(counterparts)]
    stayed = set(_rising(pairs))
    return ((i, j, (i, j) not in stayed) for i, j in pairs)


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Equal items in the same order, anchored on those that occur once on each side."""
    pairs: list[Pair] = []
    waiting = [(range(len(old)), range(len(new)), 0)]
    while waiting:
        olds, news, depth = waiting.pop()
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            while olds and news and old[olds[end]] == new[news[end]]:
                pairs.append((olds[end], news[end]))
                olds, news = olds[rest], news[rest]
        if not olds or not news:
            continue
        before, after = Counter(old[i] for i in olds), Counter(new[j] for j in news)
        unique = {old[i]: i for i in olds if before[old[i]] == 1 == after[old[i]]}
        if unique and depth < 8:
            anchors = _rising([(unique[new[j]], j) for j in news if new[j] in unique])
            pairs += anchors
            waiting += [(*gap, depth + 1) for gap in _gaps(anchors, olds, news) if all(gap)]
        elif not before.keys().isdisjoint(after):
            pairs += _fewest_edits(old, new, olds, news)
    return sorted(pairs)


def _gaps(pairs: Sequence[Pair], olds: range, news: range) -> Iterator[tuple[range, range]]:
    i, j = olds.start, news.start
    for next_i, next_j in [*pairs, (olds.stop, news.stop)]:
        yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def _rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The longest chain of pairs whose old indexes rise."""
    ends: list[int] = []
    chains: list[Pair] = []
    previous: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[0])
        previous[pair] = chains[length - 1] if length else None
        ends[length : length + 1], chains[length : length + 1] = [pair[0]], [pair]
    found, last = [], chains[-1] if chains else None
    while last is not None:
        found.append(last)
        last = previous[last]
    return found[::-1]


class _Path(NamedTuple):
    i: int
    j: int
    equal: int
    """How many equal items lead up to `i` and `j`."""
    previous: "_Path | None"


def _fewest_edits(old: Sequence[Hashable], new: Sequence[Hashable], olds: range, news: range) -> list[Pair]:
    """Ukkonen's edit distance, for repeated items. Every so often it settles for the path that got farthest."""
    best = _Path(olds.start, news.start, 0, None)
    while best.i < olds.stop and best.j < news.stop:
        front = {best.i - best.j: best}
        for _ in range(_EDITS_AT_ONCE):
            starts: dict[int, tuple[int, int, _Path]] = {}
            for path in front.values():
                for i, j in ((path.i + 1, path.j + 1), (path.i + 1, path.j), (path.i, path.j + 1)):
                    if i <= olds.stop and j <= news.stop and i > starts.get(i - j, (-1,))[0]:
                        starts[i - j] = (i, j, path)
            for diagonal, (i, j, path) in starts.items():
                size = 0
                while i + size < olds.stop and j + size < news.stop and old[i + size] == new[j + size]:
                    size += 1
                front[diagonal] = _Path(i + size, j + size, size, path)
            best = max(front.values(), key=lambda path: path.i + path.j)
            if (best.i, best.j) == (olds.stop, news.stop):
                break
    pairs, step = [], best
    while step.previous is not None:
        pairs += [(step.i - back, step.j - back) for back in range(1, step.equal + 1)]
        step = step.previous
    return pairs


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
    pieces = min(len(olds), len(news)) // _COMPARED_AT_ONCE + 1
    return [
        pair
        for n in range(pieces)
        for pair in _best_pairs(
            olds[len(olds) * n // pieces : len(olds) * (n + 1) // pieces],
            news[len(news) * n // pieces : len(news) * (n + 1) // pieces],
            likeness,
        )
    ]


def _best_pairs(olds: list[int], news: list[int], likeness: Callable[[int, int], float]) -> list[Pair]:
    above: list[tuple[float, tuple[Pair, ...]]] = [(0, ())] * (len(news) + 1)
    for i in olds:
        row = above[:1]
        for column, j in enumerate(news):
            best = max(row[-1], above[column + 1], key=lambda cell: cell[0])
            if (score := likeness(i, j)) and above[column][0] + score > best[0]:
                best = (above[column][0] + score, (*above[column][1], (i, j)))
            row.append(best)
        above = row
    return list(above[-1][1])
