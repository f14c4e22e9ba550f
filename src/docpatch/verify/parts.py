"""Compares the two versions of one XML part. A Word body is compared block by block."""

from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.blocks import BlockIndex
from docpatch.package.namespaces import W
from docpatch.package.places import OUTSIDE_BLOCKS
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Entry, Kept, Route, elements_at
from docpatch.verify import canonical, long_blocks
from docpatch.verify.alignment import Siblings, align
from docpatch.verify.difference import Difference, DifferenceError
from docpatch.verify.trees import Trees

MOST_REPORTED = 20


class Finding(NamedTuple):
    outside: list[Difference]
    inside: list[Difference]
    """Those in the blocks or parts that the digest covers."""
    digest: str
    """Of the canonical form of each block or part that has an entry, and of the new blocks, as they now are."""


def compare_part(part: str, old: Element, new: Element, entries: list[Entry]) -> Finding:
    found = _compare(part, OUTSIDE_BLOCKS, old, new, entries)
    return Finding([], found, canonical.digest([new])) if entries else Finding(found, [], "")


def compare_shapes(
    part: str, old: Element, new: Element, entries: list[Entry], routes: list[Route]
) -> Finding:
    """Like `compare_part`, where the digest covers only some shapes."""
    try:
        shapes, digest = set(elements_at(old, routes)), canonical.digest(elements_at(new, routes))
    except IndexError:
        return Finding([Difference(part, "a shape that the patch changed is missing")], [], "")
    ordinals = (n for n, element in enumerate(old.iter("*")) if element in shapes)
    free = [Entry(part, OUTSIDE_BLOCKS, ordinal, subtree=True) for ordinal in ordinals]
    outside, inside = (_compare(part, OUTSIDE_BLOCKS, old, new, own) for own in (free, entries))
    return Finding(outside, [] if outside else inside, digest)


def _compare(part: str, block: int, old: Element, new: Element, entries: list[Entry]) -> list[Difference]:
    trees, elements = Trees(), list(old.iter("*"))
    try:
        trees.learn(elements, entries)
        trees.compare(old, new)
    except DifferenceError as error:
        return [error.located(part, block, elements)]
    return []


class Bodies:
    def __init__(
        self, part: str, old: BlockIndex, new: BlockIndex, entries: list[Entry], kept: list[Kept]
    ) -> None:
        self._kept = kept
        self._part, self._old, self._new = part, old, new
        self._entries: dict[int, list[Entry]] = {}
        for entry in entries:
            self._entries.setdefault(entry.block, []).append(entry)
        self._on_blocks = {e.block: e for e in entries if e.ordinal == 0 and e.block != OUTSIDE_BLOCKS}
        self._differences: list[Difference] = []

    def compare(self) -> Finding:
        first_gap = self._compare_shells()
        if max(self._entries, default=0) >= max(1, len(self._old)):
            return Finding([Difference(self._part, "the footprint is not of this file")], [], "")
        pairs, fillers = self._pair(first_gap)
        numbers = sorted([*(new for _, new in pairs), *fillers])
        news = dict(zip(numbers, self._new.parse(numbers), strict=True))
        inside: list[Difference] = []
        for (old, new), block in zip(pairs, self._old.parse([old for old, _ in pairs]), strict=True):
            entries = self._entries.get(old, [])
            (inside if entries else self._differences).extend(
                _compare(self._part, old, block, news[new], entries)
            )
            if kept := [own for own in self._kept if own.block == old]:
                long_blocks.fold(block, news[new], kept)
        covered = sorted([*(new for old, new in pairs if old in self._entries), *fillers])
        digest = canonical.digest(news[number] for number in covered)
        return Finding(self._differences[:MOST_REPORTED], inside[:MOST_REPORTED], digest)

    def _compare_shells(self) -> int:
        """Compare what stands around the blocks. Returns the gap before the first block."""
        entries = self._entries.pop(OUTSIDE_BLOCKS, [])
        old, new = (xml.parse(index.head + index.tail, self._part) for index in (self._old, self._new))
        elements = list(old.iter("*"))
        on_body = [c for c in entries if c.ordinal < len(elements) and elements[c.ordinal].tag == W.body]
        self._appended = [tag for entry in on_body for tag in entry.appended]
        self._differences += _compare(
            self._part, OUTSIDE_BLOCKS, old, new, [c for c in entries if c not in on_body]
        )
        return sum(entry.first for entry in on_body)

    def _pair(self, first_gap: int) -> tuple[list[tuple[int, int]], list[int]]:
        """The pairs of blocks that need a closer look, and the new blocks that fill gaps."""
        pairs, fillers = [], []
        rules = Siblings[int](self._on_blocks.get, self._same, self._is_appended)
        for old, new, claimed in align(range(len(self._old)), range(len(self._new)), first_gap, rules):
            if not claimed:
                what = "a block was added" if new is not None else "a block is missing"
                self._differences.append(Difference(self._part, what, *(() if old is None else (old, 0))))
                break
            assert new is not None
            if old is None:
                fillers.append(new)
            elif old in self._entries or self._old.block(old) != self._new.block(new):
                pairs.append((old, new))
        return pairs, fillers

    def _same(self, old: int, new: int) -> bool:
        return self._old.block(old) == self._new.block(new) or Trees().same(
            *self._old.parse([old]), *self._new.parse([new])
        )

    def _is_appended(self, new: int) -> bool:
        return bool(self._appended) and self._new.parse([new])[0].tag in self._appended
