"""Remembers where each element stood in the file as opened."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from docpatch.package.xml import Element

OUTSIDE_BLOCKS = -1


class Place(NamedTuple):
    """Where an element stood in the file as opened."""

    part: str
    block: int
    """The top-level block of a Word body, else `OUTSIDE_BLOCKS`."""
    ordinal: int
    """Its position in document order within that block or part, counting elements only."""


class Places(Mapping[Element, Place]):
    """Every element that is parsed is entered, and few are asked for, so each is only given a serial number."""

    def __init__(self) -> None:
        self._serials: dict[Element, int] = {}
        self._firsts: list[int] = []
        self._trees: list[tuple[str, int]] = []

    def enter(self, part: str, block: int, elements: Iterable[Element]) -> None:
        """`elements` are all those of a block or a part, in document order."""
        self._firsts.append(first := len(self._serials))
        self._trees.append((part, block))
        self._serials.update(zip(elements, count(first)))

    def __getitem__(self, element: Element) -> Place:
        serial = self._serials[element]
        tree = bisect_right(self._firsts, serial) - 1
        return Place(*self._trees[tree], serial - self._firsts[tree])

    def __contains__(self, element: Any) -> bool:
        return element in self._serials

    def __iter__(self) -> Iterator[Element]:
        return iter(self._serials)

    def __len__(self) -> int:
        return len(self._serials)
