"""Two Word versions without the rows or paragraphs that their long tables and controls share.

A redline is made and proved on those. Each stretch that is left out leaves one piece with words of its own, which
hold its place through the proof.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docpatch.package.blocks import BlockIndex, Stretch
from docpatch.package.package import Package
from docpatch.verify import members
from docpatch.verify.integrity import hunks, new_faults

_CONTEXT = 3
_FEWEST = 20
# What ties a piece to others, or can mean something else in each version.
_TIES = (rb"id(?<=[:\s]id)[\s=]", b"numId", b"fldChar", b"vMerge", b"sectPr")
_TEXT = re.compile(rb'<w:t(?: xml:space="preserve")?>')
_WORDS = b"docpatch stretch %d. "


class _Cut(NamedTuple):
    stretch: Stretch
    """In the old version, and shifted in the new."""
    start: int
    end: int
    holder: bytes


class Abridged:
    def __init__(self, old: Package, new: Package) -> None:
        self._old, self._new = old, new
        stretches = _shared(old.blocks, new.blocks) if _is_as_stored(old) and _is_as_stored(new) else ()
        self._cuts = [cut for number, own in enumerate(stretches) if (cut := _cut(own, number))]

    def __bool__(self) -> bool:
        return bool(self._cuts)

    def versions(self) -> tuple[Package, Package]:
        olds = [(cut.start, cut.end, cut.holder) for cut in self._cuts]
        news = [
            (cut.start + cut.stretch.shift, cut.end + cut.stretch.shift, cut.holder) for cut in self._cuts
        ]
        return Package(_with_replaced(self._old, olds)), Package(_with_replaced(self._new, news))

    def restored(self, data: bytes) -> bytes | None:
        """A file made from the old version, with the stretches back. None if it changed what holds their places."""
        short, old = Package(data), self._old
        body = short.read(short.main)
        spans, unchanged, growth, reached = [], [], 0, 0
        for stretch, start, end, holder in self._cuts:
            if (found := body.find(holder, reached)) < 0:
                return None
            spans.append((found, reached := found + len(holder), old.blocks.data[start:end]))
            unchanged.append(stretch._replace(shift=found + growth - start))
            growth += end - start - len(holder)
        if body.count(_WORDS.partition(b"%")[0]) != len(spans):
            return None
        whole = Package(data := _with_replaced(short, spans))
        whole.blocks_like(old)
        changed = members.changed_members(old, whole, {part: part for part in old.parts if whole.has(part)})
        return None if new_faults(old, whole, changed, [self._new], unchanged) else data


def _is_as_stored(package: Package) -> bool:
    return not package.is_strict and package.size(package.main) == len(package.blocks.data)


def _shared(old: BlockIndex, new: BlockIndex) -> Iterator[Stretch]:
    for before, after in hunks.between(old, new):
        long = list(filter(old.is_long, before)), list(filter(new.is_long, after))
        for i, j in zip(*long, strict=False):
            if (olds := old.pieces(i)) and (news := new.pieces(j)):
                yield from _shared_pieces(olds, news)


def _shared_pieces(old: BlockIndex, new: BlockIndex) -> Iterator[Stretch]:
    """Runs of siblings with the same bytes in both, but for a few at each end."""
    breaks = {number for tie in _TIES for number in old.numbers_matching(tie)}
    ends = (range(len(old), len(old)), range(len(new), len(new)))
    for (before, after), (following, _) in pairwise([(range(0), range(0)), *hunks.between(old, new), ends]):
        apart = [n for n in range(before.stop, following.start) if n in breaks or old.lead(n).strip()]
        for first, last in pairwise([before.stop - 1, *apart, following.start]):
            if len(numbers := range(first + 1 + _CONTEXT, last - _CONTEXT)) >= _FEWEST:
                start, end = old.starts[numbers[0]], old.ends[numbers[-1]]
                other = new.starts[numbers[0] + after.stop - before.stop]
                if new.data.startswith(memoryview(old.data)[start:end], other):
                    yield Stretch(old, numbers, other - start)


def _cut(stretch: Stretch, number: int) -> _Cut | None:
    pieces, numbers, _ = stretch
    start, end = pieces.starts[numbers[0]], pieces.ends[numbers[-1]]
    if (text := _TEXT.search(pieces.data, start, end)) is None:
        return None
    own = next(n for n in numbers if pieces.ends[n] > text.end())
    head, tail = pieces.data[pieces.starts[own] : text.end()], pieces.data[text.end() : pieces.ends[own]]
    return _Cut(stretch, start, end, head + _WORDS % number + tail)


def _with_replaced(package: Package, spans: Sequence[tuple[int, int, bytes]]) -> bytes:
    """The file, with other bytes for some spans of its main part."""
    data, parts, reached = package.blocks.data, [], 0
    for start, end, new in spans:
        parts += [data[reached:start], new]
        reached = end
    changed = Package(package.archive)
    changed.write(changed.main, b"".join([*parts, data[reached:]]))
    return changed.to_bytes()
