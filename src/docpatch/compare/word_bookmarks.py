"""Pairs paragraphs by their bookmarks and note references, which a tracked change cannot move."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count, product, takewhile

from docpatch.compare.facts import Side
from docpatch.compare.matching import Match
from docpatch.compare.word_content import OF_WORD_ITSELF
from docpatch.compare.word_side import is_struck
from docpatch.compare.word_ties import Tie, name_of
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.word.paragraphs import reader


def followed(
    matches: Sequence[Match], sides: Sequence[Side], blocks: Sequence[Callable[[int], Element]]
) -> list[Match]:
    """A paragraph that shares no bookmark with its counterpart takes an unpaired neighbour of that which does.

    If one of the pair has no words to keep, a shared note counts too, which would otherwise go and come again.
    """

    def names(side: int, index: int, tags: Collection[str]) -> set[Tie]:
        block = blocks[side](index)
        markers = reader.own(block, *tags) if block.tag == W.p else ()
        every = (name_of(sides[side], marker) for marker in markers)
        return {tie for tie in every if tie[1] and not tie[1].startswith(OF_WORD_ITSELF)}

    def holders(
        pair: tuple[int, int], tags: Collection[str], can_pass: Callable[[Element], bool] | None = None
    ) -> Iterator[tuple[int, int]]:
        held = names(0, pair[0], tags), names(1, pair[1], tags)
        if not any(held) or held[0] & held[1]:
            return
        for (side, own), step in product(enumerate(pair), (1, -1)):
            for index in takewhile(unpaired[side].__contains__, count(own + step, step)):
                if can_pass and not can_pass(blocks[side](index)):
                    break
                if names(side, index, tags) & held[1 - side]:
                    yield side, index

    found = list(matches)
    unpaired = (
        {i: at for at, (i, j, _) in enumerate(matches) if i is not None and j is None},
        {j: at for at, (i, j, _) in enumerate(matches) if i is None and j is not None},
    )
    for at, (i, j, is_moved) in enumerate(matches if any(unpaired) else ()):
        if i is None or j is None or is_moved:
            continue
        holder = next(holders((i, j), (W.bookmarkStart, W.bookmarkEnd)), None)
        pair = blocks[0](i), blocks[1](j)
        is_wordless = any(own.tag == W.p and own.find(f".//{W.t}") is None for own in pair)
        if holder is None and is_wordless and all(map(_is_plain, pair)):
            holder = next(holders((i, j), reader.NOTE_REFERENCES, _is_plain), None)
        if holder:
            other = unpaired[holder[0]].pop(holder[1])
            found[at], found[other] = Match(found[other].old, j), Match(i, found[other].new)
    return found


def _is_plain(block: Element) -> bool:
    """Whether the revision of a story's last paragraph mark can be handed back across it."""
    return block.tag in (W.p, W.tbl) and not is_struck(block) and block.find(f"{W.pPr}/{W.sectPr}") is None
