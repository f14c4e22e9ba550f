"""Finds the stretches of blocks whose bytes differ between two Word bodies."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from docpatch.package.blocks import BlockIndex

Hunk = tuple[range, range]

_FEW_BLOCKS = 64


def between(old: BlockIndex, new: BlockIndex) -> list[Hunk]:
    """Pairs of old and new block numbers. Outside them the blocks are equal and in the same order."""
    return list(_within(old, new, range(len(old)), range(len(new))))


def _within(old: BlockIndex, new: BlockIndex, before: range, after: range) -> Iterator[Hunk]:
    head = _equal_run(old, new, before, after)
    before, after = before[head:], after[head:]
    tail = _equal_run(old, new, before[::-1], after[::-1])
    before, after = before[: len(before) - tail], after[: len(after) - tail]
    half = len(before) // 2
    # Splitting at a shared block spares hashing all that lies between two distant edits.
    for other in (half, half + len(after) - len(before)) if half > _FEW_BLOCKS else ():
        if 0 <= other < len(after) and old.block(before[half]) == new.block(after[other]):
            yield from _within(old, new, before[:half], after[:other])
            yield from _within(old, new, before[half + 1 :], after[other + 1 :])
            return
    for a, b in _align(list(map(old.block, before)), list(map(new.block, after))):
        yield before[a.start : a.stop], after[b.start : b.stop]


def _equal_run(old: BlockIndex, new: BlockIndex, before: range, after: range) -> int:
    """How many blocks are equal from the start of both ranges, found by halving, without copying bytes."""
    low, high = 0, min(len(before), len(after))
    while low < high:
        middle = (low + high + 1) // 2
        stretch, other = _span(old, before[low:middle]), _span(new, after[low:middle])
        if other.stop - other.start == stretch.stop - stretch.start and new.data.startswith(
            memoryview(old.data)[stretch], other.start
        ):
            low = middle
        else:
            high = middle - 1
    return low


def _span(index: BlockIndex, numbers: range) -> slice:
    first, last = sorted((numbers[0], numbers[-1]))
    return slice(index.starts[first], index.ends[last])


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
