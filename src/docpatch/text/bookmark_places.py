"""A bookmark has no tag, so it follows its words, or its note's mark, when those move."""

from collections.abc import Iterator, Sequence

from docpatch.text.alignment import common_ends
from docpatch.text.marks import Atom, Bound, Item, Mark, Reading
from docpatch.text.words import tokens

_FIRST_SIGN = 0xF0000
"""Things are spelled with the private characters from this one on."""
_CONTEXT, _TELLING_CONTEXT, _BESIDE = 40, 8, 3
"""Numbers of characters on each side of a bookmark."""


def extents(items: Sequence[Item]) -> dict[Mark, range]:
    """The indexes of the atoms in each bookmark."""
    found: dict[Mark, range] = {}
    count = 0
    for item in items:
        if isinstance(item, Atom):
            count += 1
        elif item.mark.kind == "bookmark":
            found[item.mark] = range(count if item.is_opening else found[item.mark].start, count)
    return found


def follow(readings: Sequence[Reading], paragraphs: Sequence[Sequence[Atom]]) -> list[list[Atom]]:
    """Puts each bookmark whose words move, or get other neighbours, around their new atoms.

    Its bounds join its reading's items. Any other bookmark stays, and the text changes around it.
    """
    signs: dict[Mark, str] = {}

    def spelled(atoms: Sequence[Atom]) -> str:
        return "".join(
            signs.setdefault(atom.thing, chr(_FIRST_SIGN + len(signs))) if atom.thing else atom.text or " "
            for atom in atoms
        )

    placed = [list(atoms) for atoms in paragraphs]
    olds: list[str] = []
    news: list[str] = []
    for number, reading in enumerate(readings):
        items, moved = reading.markup.with_bookmarks(reading.items), set()
        untouched = {atom.start for atom in paragraphs[number] if not atom.thing}
        for mark, extent in extents(items).items():
            if not olds:
                olds, news = [spelled(own.atoms) for own in readings], list(map(spelled, paragraphs))
            # An edit of nothing but the bookmark's own text may add to it.
            beside = (n for n in (extent.start - 1, extent.stop) if 0 <= n < len(reading.atoms))
            may_grow = all(reading.atoms[n].start in untouched for n in beside)
            place = _new_place(olds, news, number, extent, may_grow=may_grow)
            if place is None and not may_grow and olds[number] != news[number]:
                place = _place_of_tag(reading, extent, paragraphs)
            if place:
                atoms = placed[place[0]]
                for index in place[1]:
                    atoms[index] = atoms[index]._replace(around=(*atoms[index].around, mark))
                moved.add(mark)
        reading.items = [
            own
            for own in items
            if not isinstance(own, Bound) or own.mark.kind != "bookmark" or own.mark in moved
        ]
    return placed


def _new_place(
    olds: list[str], news: list[str], number: int, extent: range, *, may_grow: bool
) -> tuple[int, range] | None:
    """The new paragraph and place of some atoms of paragraph `number`, if they moved or got other neighbours."""
    old = olds[number]
    if old == news[number] or not (words := old[extent.start : extent.stop].strip()):
        return None
    start = old.index(words, extent.start)
    before, after = old[:start], old[start + len(words) :]
    has_left = news[number].count(words) < old.count(words)
    holders = (
        [n for n, new in enumerate(news) if new.count(words) > olds[n].count(words)] if has_left else [number]
    )

    def context(new: str, at: int) -> int:
        """How many characters beside the words are still the same."""
        left = common_ends(before[: -_CONTEXT - 1 : -1], new[max(at - _CONTEXT, 0) : at][::-1])[0]
        return left + common_ends(after[:_CONTEXT], new[at + len(words) : at + len(words) + _CONTEXT])[0]

    ranked = sorted(
        ((context(news[n], at), n, at) for n in holders for at in _offsets(news[n], words)), reverse=True
    )
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None
    (same, holder, at), has_thing = ranked[0], max(words) >= chr(_FIRST_SIGN)
    # A figure that turns up elsewhere may be another one, unless its neighbours came along.
    is_telling = has_thing or sum(map(str.isalpha, words)) > 3 or same >= _TELLING_CONTEXT
    new_before, new_after = news[holder][:at], news[holder][at + len(words) :]
    is_beside_others = (before[-_BESIDE:], after[:_BESIDE]) != (new_before[-_BESIDE:], new_after[:_BESIDE])
    is_note = has_thing and len(words) == 1
    is_moved = (
        holder != number
        or (is_beside_others and (is_note or not may_grow))
        or _is_passed(before, after, new_before, new_after)
    )
    return (holder, range(at, at + len(words))) if is_telling and is_moved else None


def _place_of_tag(
    reading: Reading, extent: range, paragraphs: Sequence[Sequence[Atom]]
) -> tuple[int, range] | None:
    """A bookmark on just the words of a tag, such as a defined term in bold, goes where that tag does."""
    words = [n for n in extent if reading.atoms[n].text.strip()]
    for tag in reading.tags[words[0]] if words else ():
        if words != [n for n, own in enumerate(reading.tags) if tag in own and reading.atoms[n].text.strip()]:
            continue
        offsets = range(reading.atoms[words[0]].start, reading.atoms[words[-1]].start + 1)
        for number, atoms in enumerate(paragraphs):
            found = [
                n
                for n, atom in enumerate(atoms)
                if (tag in atom.around or (atom.formatting is tag.formatting and atom.like in offsets))
                and atom.text.strip()
            ]
            if found and not any(atoms[n].text.strip() for n in set(range(found[0], found[-1])) - set(found)):
                return number, range(found[0], found[-1] + 1)
    return None


def _offsets(text: str, words: str) -> Iterator[int]:
    at = -1
    while (at := text.find(words, at + 1)) >= 0:
        yield at


def _is_passed(*sides: str) -> bool:
    """Whether a word has gone from one side to the other. The sides are before and after, old and then new."""
    before, after, new_before, new_after = (
        {w for w in tokens(side.casefold()) if w[0].isalnum()} for side in sides
    )
    return bool((before - after) & (new_after - new_before) or (after - before) & (new_before - new_after))
