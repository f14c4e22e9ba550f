"""Compares the two versions of one XML part. A Word body is compared block by block."""

from typing import NamedTuple

from docpatch.package import xml
from docpatch.package.blocks import BlockIndex
from docpatch.package.namespaces import W
from docpatch.package.package import OUTSIDE_BLOCKS
from docpatch.package.xml import Element
from docpatch.protocol.claims import Claim
from docpatch.verify import canonical
from docpatch.verify.alignment import Siblings, align
from docpatch.verify.difference import Difference, DifferenceError
from docpatch.verify.trees import Trees

MOST_REPORTED = 20


class Finding(NamedTuple):
    differences: list[Difference]
    digest: str
    """Of the canonical form of what the claims covered, as it now is."""


def compare_part(part: str, old: Element, new: Element, claims: list[Claim]) -> Finding:
    trees, elements = Trees(), list(old.iter("*"))
    try:
        trees.learn(elements, claims)
        trees.compare(old, new)
        trees.require_moved_intact()
    except DifferenceError as error:
        return Finding([error.located(part, OUTSIDE_BLOCKS, elements)], "")
    return Finding([], canonical.digest([new]))


class Bodies:
    """With `exact`, a block without a claim must have the same bytes; otherwise the same canonical form."""

    def __init__(
        self, part: str, old: BlockIndex, new: BlockIndex, claims: list[Claim], *, exact: bool
    ) -> None:
        self._part, self._old, self._new, self._exact = part, old, new, exact
        self._claims: dict[int, list[Claim]] = {}
        for claim in claims:
            self._claims.setdefault(claim.block, []).append(claim)
        self._on_blocks = {c.block: c for c in claims if c.ordinal == 0 and c.block != OUTSIDE_BLOCKS}
        self._trees = Trees()
        self._differences: list[Difference] = []

    def compare(self) -> Finding:
        first_gap = self._compare_shells()
        if max(self._claims, default=0) >= max(1, len(self._old)):
            return Finding([Difference(self._part, "the footprint is not of this file")], "")
        pairs, fillers = self._pair(first_gap)
        moved = [number for number, claim in self._on_blocks.items() if claim.moved]
        numbers = [*(old for old, _ in pairs), *moved]
        olds = dict(zip(numbers, self._old.parse(numbers), strict=True))
        numbers = sorted([*(new for _, new in pairs), *fillers])
        news = dict(zip(numbers, self._new.parse(numbers), strict=True))
        self._trees.free += [news[number] for number in fillers]
        self._trees.moved += [olds[number] for number in moved]
        for old, new in [*pairs, *((number, None) for number in moved)]:
            elements = list(olds[old].iter("*"))
            try:
                self._trees.learn(elements, self._claims.get(old, []))
                if new is not None:
                    self._trees.compare(olds[old], news[new])
            except DifferenceError as error:
                self._differences.append(error.located(self._part, old, elements))
        try:
            self._trees.require_moved_intact()
        except DifferenceError as error:
            self._differences.append(Difference(self._part, error.message))
        covered = sorted([*(new for old, new in pairs if old in self._claims), *fillers])
        return Finding(
            self._differences[:MOST_REPORTED], canonical.digest(news[number] for number in covered)
        )

    def _compare_shells(self) -> int:
        """Compare what stands around the blocks. Returns the gap claimed before the first block."""
        claims = self._claims.pop(OUTSIDE_BLOCKS, [])
        old, new = (xml.parse(index.head + index.tail, self._part) for index in (self._old, self._new))
        elements = list(old.iter("*"))
        on_body = [c for c in claims if c.ordinal < len(elements) and elements[c.ordinal].tag == W.body]
        self._appended = [tag for claim in on_body for tag in claim.appended]
        self._differences += compare_part(
            self._part, old, new, [c for c in claims if c not in on_body]
        ).differences
        return sum(claim.first for claim in on_body)

    def _pair(self, first_gap: int) -> tuple[list[tuple[int, int]], list[int]]:
        """The pairs of blocks that need a closer look, and the new blocks that fill gaps."""
        pairs, fillers = [], []
        rules = Siblings[int](self._on_blocks.get, lambda _old, _new: False, self._same, self._is_appended)
        for old, new, claimed in align(range(len(self._old)), range(len(self._new)), first_gap, rules):
            if not claimed:
                what = "a block was added" if new is not None else "a block is missing"
                self._differences.append(Difference(self._part, what, *(() if old is None else (old, 0))))
                break
            assert new is not None
            if old is None:
                fillers.append(new)
            elif old in self._claims:
                pairs.append((old, new))
            elif self._old.block(old) != self._new.block(new):
                pairs.append((old, new))
                if self._exact and len(self._differences) < MOST_REPORTED:
                    self._differences.append(
                        Difference(self._part, "a block outside the footprint changed", old, 0)
                    )
        return pairs, fillers

    def _same(self, old: int, new: int) -> bool:
        return self._old.block(old) == self._new.block(new) or Trees().same(
            *self._old.parse([old]), *self._new.parse([new])
        )

    def _is_appended(self, new: int) -> bool:
        return bool(self._appended) and self._new.parse([new])[0].tag in self._appended
