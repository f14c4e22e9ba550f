"""Shortens a body's long blocks to what the rules need to see of them after an edit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from docpatch.package.blocks import BlockIndex, Stretch

_PARAGRAPH = re.compile(rb"[<:]p[\s/>]")
_MERGE_START = re.compile(rb"""vMerge\s+[\w.-]+:val=["']restart["']""")


def excerpt(index: BlockIndex, stretches: Sequence[Stretch], offsets: Iterable[int]) -> BlockIndex:
    """A body without the insides of unchanged stretches. The pieces that hold one of `offsets` stay."""
    wanted, spans = sorted(offsets), []
    for stretch in stretches:
        pieces, _, shift = stretch
        if inner := _inside(stretch):
            start, end = pieces.starts[inner[0]] + shift, pieces.ends[inner[-1]] + shift
            held = wanted[bisect_left(wanted, start) : bisect_left(wanted, end)]
            staying = (bisect_right(pieces.starts, offset - shift) - 1 for offset in held)
            spans += [
                (pieces.starts[before + 1] + shift, pieces.ends[after - 1] + shift)
                for before, after in pairwise([inner.start - 1, *staying, inner.stop])
                if after - before > 1
            ]
    return index.without(sorted(spans))


def _inside(stretch: Stretch) -> range:
    """All but a row or paragraph at each end, by which its neighbours are judged, and the start of its merges."""
    pieces, numbers, _ = stretch

    def with_text(numbers: range) -> Iterator[int]:
        return (number for number in numbers if _PARAGRAPH.search(pieces.block(number)))

    def is_unmerged(piece: bytes) -> bool:
        return piece.count(b"vMerge") == len(_MERGE_START.findall(piece))

    first = next(with_text(numbers), numbers.stop)
    last = next((number for number in with_text(numbers[::-1]) if is_unmerged(pieces.block(number))), first)
    return range(first + 1, last)
