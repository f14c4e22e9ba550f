"""Pairs the items of two sequences in order, in time that grows with their length and not with its square.

`common` aligns words, paragraphs, rows and slides. It cuts the sequences at the items that occur once, and leaves to
RapidFuzz only what has none. `most_alike` then pairs items that are not equal, by a measure of the caller's.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import compress
from operator import ne

Pair = tuple[int, int]
"""An index in the old sequence, and one in the new."""

_EDITED_AT_ONCE = 20_000
_COMPARED_AT_ONCE = 60


def common_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    """How many items are the same at the start, and then at the end."""
    most = min(len(old), len(new))
    head = next(compress(range(most), map(ne, old, new)), most)
    return head, next(compress(range(most - head), map(ne, reversed(old), reversed(new))), most - head)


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
    return [pair for own in _pieces(olds, news, _COMPARED_AT_ONCE) for pair in _best_pairs(*own, likeness)]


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


def _fewest_edits(
    old: Sequence[Hashable], new: Sequence[Hashable], olds: range, news: range
) -> Iterator[Pair]:
    """For a stretch in which every shared item is repeated."""
    from rapidfuzz.distance import Levenshtein

    numbers: dict[Hashable, int] = {}  # It would take items with one hash for equal.
    for pieces in _pieces(olds, news, _EDITED_AT_ONCE):
        one, other = (
            [numbers.setdefault(side[n], len(numbers)) for n in own]
            for side, own in zip((old, new), pieces, strict=True)
        )
        for i, j, size in Levenshtein.editops(one, other).as_matching_blocks():
            yield from zip(pieces[0][i : i + size], pieces[1][j : j + size], strict=True)


def _pieces(
    olds: Sequence[int], news: Sequence[int], size: int
) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Both lists in as many parts, so that those of the shorter have at most `size` items."""
    count = min(len(olds), len(news)) // size + 1
    for n in range(count):
        yield (
            olds[len(olds) * n // count : len(olds) * (n + 1) // count],
            news[len(news) * n // count : len(news) * (n + 1) // count],
        )
