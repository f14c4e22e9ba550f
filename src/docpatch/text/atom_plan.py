"""Works out the fewest changes that give a paragraph the wanted atoms.

Things and the bounds of links, controls and comments stay where they are if their order allows it, and the text
changes around them. Only those that pass one another move.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.protocol.claims import FormatRange, Origin
from docpatch.protocol.hunks import Hunk
from docpatch.text.alignment import Pair, gaps, rising
from docpatch.text.marks import (
    RANGES,
    WRAPPERS,
    Atom,
    Bound,
    Change,
    Item,
    Mark,
    Plan,
    Reading,
    link_of,
    marks_of,
)
from docpatch.text.words import GOING, NEW, difference


def plan(reading: Reading, atoms: Sequence[Atom], wanted: set[Mark]) -> tuple[Plan, list[tuple[int, Atom]]]:
    """Also gives the characters that stay but change their formatting, each with its new offset."""
    wraps = reading.markup.wraps_links
    old = [item for item in reading.items if wraps or isinstance(item, Atom)]
    new: list[Item] = (
        _with_bounds(atoms, old) if wraps else [atom for atom in atoms if atom.text or atom.thing]
    )
    changes: list[Change] = []
    reformatted: list[tuple[int, Atom]] = []
    i = j = offset = new_offset = 0
    for next_i, next_j in [*_kept(old, new), (len(old), len(new))]:
        if next_i > i or next_j > j:
            changes.append(Change(offset, old[i:next_i], new[j:next_j], old[next_i - 1] if next_i else None))
        offset += sum(len(item.text) for item in old[i : next_i + 1])
        new_offset += sum(len(item.text) for item in new[j:next_j])
        if next_i < len(old):
            before, after = old[next_i], new[next_j]
            if isinstance(before, Atom) and isinstance(after, Atom) and not after.thing:
                is_relinked = not wraps and link_of(before) is not link_of(after)
                if before.formatting is not after.formatting or is_relinked:
                    reformatted.append((new_offset, after))
            new_offset += len(after.text)
        i, j = next_i + 1, next_j + 1
    if fixed := [mark for change in changes for mark in marks_of(change.old) if mark.is_fixed]:
        message = f"<{fixed[0].name}/> is a field that reaches into other paragraphs. Leave it where it is."
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
    return Plan(changes, *_hunks(reading, changes), wanted), reformatted


def stretches(items: Sequence[Item]) -> Iterator[tuple[Item, str]]:
    """Each bound and thing, and the first of each row of like characters with all their text."""

    def kind(pair: tuple[int, Item]) -> object:
        number, item = pair
        return number if isinstance(item, Bound) or item.thing else (item.formatting, item.around)

    for _, group in groupby(enumerate(items), kind):
        own = [item for _, item in group]
        yield own[0], "".join(item.text for item in own)


def _with_bounds(atoms: Sequence[Atom], old: Sequence[Item]) -> list[Item]:
    """A comment covers one range, from its first atom to its last. Bounds in one place keep their old order."""
    extents: list[tuple[Mark, list[int]]] = []
    latest: dict[Mark, list[int]] = {}
    for index, atom in enumerate(atoms):
        for mark in atom.around:
            if mark not in latest or (mark.kind in WRAPPERS and latest[mark][1] < index):
                latest[mark] = [index, index]
                extents.append((mark, latest[mark]))
            latest[mark][1] = index + 1
    order = {item[:2]: number for number, item in enumerate(old) if isinstance(item, Bound)}
    placed: list[tuple[tuple[int, ...], Item]] = [
        ((index, 2), atom) for index, atom in enumerate(atoms) if atom.text or atom.thing
    ]
    for number, (mark, (start, end)) in enumerate(extents):
        placed.append(((start, 1, -end, order.get((mark, True), len(old) + number)), Bound(mark, True)))
        placed.append(((end, 0, -start, order.get((mark, False), -number)), Bound(mark, False)))
    items = (item for _, item in sorted(placed, key=lambda pair: pair[0]))
    groups = groupby(items, lambda item: isinstance(item, Bound))
    return [
        item for are_bounds, own in groups for item in (_as_before(list(own), order) if are_bounds else own)
    ]


def _as_before(bounds: list[Item], order: Mapping[Any, int]) -> list[Item]:
    """A range need not nest with a link or control, so old bounds go in their old order if the wrappers still nest."""
    if any(bound[:2] not in order for bound in bounds):
        return bounds
    old = sorted(bounds, key=lambda bound: order[bound[:2]])
    wrappers = ([own for own in marks_of(side) if own.kind in WRAPPERS] for side in (old, bounds))
    return old if next(wrappers) == next(wrappers) else bounds


def _key(item: Item) -> tuple[Mark, bool] | None:
    if isinstance(item, Bound):
        return item.mark, item.is_opening
    return None if item.thing is None else (item.thing, True)


def _kept(old: Sequence[Item], new: Sequence[Item]) -> list[Pair]:
    firm = _firm(old, new)
    pairs = list(firm)
    for olds, news in gaps(firm, range(len(old)), range(len(new))):
        pairs += _kept_text(old, new, olds, news)
    return sorted(pairs)


def _firm(old: Sequence[Item], new: Sequence[Item]) -> list[Pair]:
    """The things and bounds that stay. Both bounds of a mark do or neither, and nothing in a wrapper that moves."""
    places = {key: i for i, item in enumerate(old) if (key := _key(item))}
    found = {(places.pop(key), j): key[0] for j, item in enumerate(new) if (key := _key(item)) in places}
    # Word cannot track the move of a comment or bookmark, so others give way to it.
    ranges = rising([pair for pair, mark in found.items() if mark.kind in RANGES])
    olds, news = [i for i, _ in ranges], [j for _, j in ranges]
    pairs = rising([(i, j) for i, j in found if bisect_left(olds, i) == bisect_left(news, j)])
    while True:
        sides = ((old, {i for i, _ in pairs}), (new, {j for _, j in pairs}))
        loose = {key[0] for items, firm in sides for key in _loose(items, firm)}
        kept = [(i, j) for i, j in pairs if (key := _key(old[i])) and key[0] not in loose]
        if len(kept) == len(pairs):
            return pairs
        pairs = kept


def _loose(items: Sequence[Item], firm: set[int]) -> Iterator[tuple[Mark, bool]]:
    for group in _grouped(items, range(len(items)), firm):
        for index in group:
            if (key := _key(items[index])) and (index not in firm or len(group) > 1):
                yield key


def _grouped(items: Sequence[Item], indexes: range, firm: set[int]) -> Iterator[range]:
    """Each index alone, but for a wrapper that comes or goes, which is one with all that it holds."""
    start, depth = indexes.start, 0
    for index in indexes:
        item = items[index]
        if (
            isinstance(item, Bound)
            and item.mark.kind in WRAPPERS
            and (depth or (item.is_opening and index not in firm))
        ):
            depth += 1 if item.is_opening else -1
        if not depth:
            yield range(start, index + 1)
            start = index + 1


def _kept_text(old: Sequence[Item], new: Sequence[Item], olds: range, news: range) -> list[Pair]:
    """Characters outside what is being edited stay, and so do the words that are the same."""
    before, after = list(_grouped(old, olds, set())), list(_grouped(new, news, set()))
    one = "".join(GOING if _key(old[own[0]]) else old[own[0]].text for own in before)
    other = "".join(NEW if _key(new[own[0]]) else new[own[0]].text for own in after)
    untouched = {old[own[0]].start: n for n, own in enumerate(before) if one[n] != GOING}
    same = [
        (untouched[start], n)
        for n, own in enumerate(after)
        if other[n] != NEW and (start := new[own[0]].start) in untouched
    ]
    same = rising(same)
    for left, right in list(gaps(same, range(len(one)), range(len(other)))):
        if left and right:
            same += _same_words(
                one[left.start : left.stop], other[right.start : right.stop], left.start, right.start
            )
    return [(before[i][0], after[j][0]) for i, j in same]


def _same_words(one: str, other: str, i: int, j: int) -> Iterator[Pair]:
    position = 0
    for hunk in [*difference(one, other), Hunk(len(one), len(one), "")]:
        yield from ((i + n, j + n - position) for n in range(position, hunk.start))
        j += hunk.start - position + len(hunk.text)
        position = hunk.end


def _hunks(reading: Reading, changes: Sequence[Change]) -> tuple[list[Hunk], list[FormatRange]]:
    hunks, formats, growth = [], [], 0
    for change in changes:
        marks = [
            mark for item in (*change.old, *change.new) if isinstance(item, Atom) for mark in item.around
        ]
        controls = tuple(dict.fromkeys(m.first for m in marks if m.kind == "control" and m.first is not None))
        start, end = change.start, change.end
        for item, text in stretches(change.new):
            if isinstance(item, Atom) and text:
                like = like_of(reading, item)
                hunks.append(Hunk(start, end, text, like, controls))
                if like < 0:
                    formats.append(taking(reading, item, start + growth, start + growth + len(text)))
                start, growth = end, growth + len(text) - (end - start)
        if start < end:
            hunks.append(Hunk(start, end, "", start, controls))
            growth -= end - start
    return hunks, formats


def taking(reading: Reading, atom: Atom, start: int, end: int) -> FormatRange:
    """The claim that a range of the new text has the formatting of an atom."""
    formatting, markup = atom.formatting, reading.markup
    assert formatting.lender is not None
    if atom.thing:
        return FormatRange(start, end, frozenset(), Origin(formatting.lender, atom.start, is_copy=True))
    if formatting.source is None:  # The paragraph has no text.
        return FormatRange(start, end, frozenset())
    is_here = atom.like >= 0 and formatting.paragraph is reading.paragraph
    names = markup.never_taken | (markup.not_derived if formatting.is_derived else frozenset())
    return FormatRange(
        start, end, names, Origin(formatting.lender, atom.like if is_here else formatting.source.start)
    )


def like_of(reading: Reading, atom: Atom) -> int:
    """The offset of a character whose properties a new one has, or -1."""
    formatting = atom.formatting
    if (
        atom.thing
        or formatting.is_derived
        or formatting.paragraph is not reading.paragraph
        or not formatting.source
    ):
        return -1
    like = formatting.source.start if atom.like < 0 else atom.like
    if reading.markup.wraps_links:
        return like
    is_linked = link_of(atom) or any(e.kind == "link" for e in reading.paragraph.piece_at(like).enclosures)
    return -1 if is_linked else like
