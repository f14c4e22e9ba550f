"""Pairs the items of two sequences in order, in time that grows with their length and not with its square.

Words, paragraphs, rows and slides are all aligned here. `difflib` serves for short sequences only: like the libraries
for the longest common subsequence, it takes quadratic time.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

import msgspec

Pair = tuple[int, int]
"""An index in the old sequence, and one in the new."""

_LONGEST_FOR_DIFFLIB = 2000
_EDITS_AT_ONCE = 100
_COMPARED_AT_ONCE = 60


def common_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    """How many items are the same at the start, and then at the end."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    return head, next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Equal items in the same order, anchored on those that occur once on each side (patience diff)."""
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
            anchors = rising([(unique[new[j]], j) for j in news if new[j] in unique])
            pairs += anchors
            waiting += [(*gap, depth + 1) for gap in gaps(anchors, olds, news) if all(gap)]
        elif not before.keys().isdisjoint(after):
            pairs += _fewest_edits(old, new, olds, news)
    return sorted(pairs)


def common_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Like `common`, but the longest unbroken runs of equal items come first, which keeps phrases whole."""
    if max(len(old), len(new)) > _LONGEST_FOR_DIFFLIB:
        return common(old, new)
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(None, old, new, autojunk=len(new) > 500).get_matching_blocks()
    return [(i + n, j + n) for i, j, size in blocks for n in range(size)]


def gaps(pairs: Sequence[Pair], olds: range, news: range) -> Iterator[tuple[range, range]]:
    """The old and new indexes before each pair, and those after the last."""
    i, j = olds.start, news.start
    for next_i, next_j in [*pairs, (olds.stop, news.stop)]:
        yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def rising(pairs: Sequence[Pair]) -> list[Pair]:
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


def most_alike(olds: Sequence[int], news: Sequence[int], likeness: Callable[[int, int], float]) -> list[Pair]:
    """The pairs whose likeness adds up to the most; 0 keeps two items apart. Long lists are paired piece by piece."""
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


def _best_pairs(
    olds: Sequence[int], news: Sequence[int], likeness: Callable[[int, int], float]
) -> list[Pair]:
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


class _Path(msgspec.Struct, frozen=True):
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
