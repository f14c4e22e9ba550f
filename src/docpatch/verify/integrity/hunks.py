"""Finds the stretches of blocks whose bytes differ between two Word bodies."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from docpatch.package.blocks import BlockIndex

Hunk = tuple[range, range]


def between(old: BlockIndex, new: BlockIndex) -> list[Hunk]:
    """Pairs of old and new block numbers. Outside them the blocks are equal and in the same order."""
    shorter = min(len(old), len(new))
    head = _equal_run(old, new, shorter, from_end=False)
    tail = _equal_run(old, new, shorter - head, from_end=True)
    before, after = ([index.block(n) for n in range(head, len(index) - tail)] for index in (old, new))
    return [
        (range(head + a.start, head + a.stop), range(head + b.start, head + b.stop))
        for a, b in _align(before, after)
    ]


def _equal_run(old: BlockIndex, new: BlockIndex, most: int, *, from_end: bool) -> int:
    """How many blocks at one end are equal, found by halving, without copying their bytes."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        first, last = (-middle, -low - 1) if from_end else (low, middle - 1)
        stretch = memoryview(old.data)[old.starts[first] : old.ends[last]]
        start, end = new.starts[first], new.ends[last]
        if end - start == len(stretch) and new.data.startswith(stretch, start):
            low = middle
        else:
            high = middle - 1
    return low


def _align(old: list[bytes], new: list[bytes]) -> Iterator[Hunk]:
    """At a difference, skip on the side where less must be skipped. Not minimal, but never quadratic."""
    in_old, in_new = _places(old), _places(new)
    i = j = hunk_i = hunk_j = 0
    while i < len(old) and j < len(new):
        if old[i] == new[j]:
            if (i, j) != (hunk_i, hunk_j):
                yield range(hunk_i, i), range(hunk_j, j)
            hunk_i, hunk_j = i, j = i + 1, j + 1
        elif _distance(in_new[old[i]], j) >= _distance(in_old[new[j]], i):
            i += 1
        else:
            j += 1
    if (hunk_i, hunk_j) != (len(old), len(new)):
        yield range(hunk_i, len(old)), range(hunk_j, len(new))


def _places(blocks: list[bytes]) -> dict[bytes, list[int]]:
    places = defaultdict(list)
    for number, block in enumerate(blocks):
        places[block].append(number)
    return places


def _distance(places: list[int], start: int) -> float:
    at = bisect_left(places, start)
    return places[at] - start if at < len(places) else float("inf")
