"""Pairs joined and split paragraphs by their bookmarks, since a tracked change cannot move a bookmark."""

from collections.abc import Callable, Sequence
from itertools import count, takewhile

from docpatch.compare.facts import Side
from docpatch.compare.matching import Match
from docpatch.compare.word_content import OF_WORD_ITSELF
from docpatch.compare.word_ties import name_of
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader


def followed(
    matches: Sequence[Match], sides: Sequence[Side], blocks: Sequence[Callable[[int], Element]]
) -> list[Match]:
    """A paragraph that shares no bookmark with its counterpart takes an unpaired neighbour of that which does."""

    def names(side: int, index: int) -> set[str]:
        block = blocks[side](index)
        markers = reader.own(block, W.bookmarkStart, W.bookmarkEnd) if block.tag == W.p else ()
        every = (name_of(sides[side], marker)[1] for marker in markers)
        return {name for name in every if name and not name.startswith(OF_WORD_ITSELF)}

    found = list(matches)
    unpaired = (
        {i: at for at, (i, j, _) in enumerate(matches) if i is not None and j is None},
        {j: at for at, (i, j, _) in enumerate(matches) if i is None and j is not None},
    )
    for at, (i, j, is_moved) in enumerate(matches if any(unpaired) else ()):
        if i is None or j is None or is_moved:
            continue
        held = names(0, i), names(1, j)
        if not any(held) or held[0] & held[1]:
            continue
        holders = (
            (side, index)
            for side, own in enumerate((i, j))
            for step in (1, -1)
            for index in takewhile(unpaired[side].__contains__, count(own + step, step))
            if names(side, index) & held[1 - side]
        )
        if holder := next(holders, None):
            other = unpaired[holder[0]].pop(holder[1])
            found[at], found[other] = Match(found[other].old, j), Match(i, found[other].new)
    return found
