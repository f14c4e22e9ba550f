"""Finds words that a patch cuts in one place and types in another, leaving their link or note behind."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.protocol.model import Node
from docpatch.text.marks import NOTES, Atom, Claim, Mark, Reading
from docpatch.text.model import Departure, FormatModel, format_model
from docpatch.text.paragraph import Span
from docpatch.text.splice_plan import MarksNeededError
from docpatch.text.word_matching import words_in

_STOP = r"[.!?][\"'”’)]*\s|[。！？]"
_LONGEST = 200
"""How many characters on each side of a mark can belong to its sentence."""

Place = tuple[int, Node | None, Node]
"""An operation's position and target, and the paragraph."""
_Phrase = tuple[str, ...]


def claims(reading: Reading, atoms: Sequence[Atom] | None = None) -> Iterator[Claim]:
    """Those of a paragraph as it was read, or of its new `atoms`, where emphasis is left out."""
    tags = reading.tags if atoms is None else [atom.around for atom in atoms]
    atoms = reading.atoms if atoms is None else atoms
    text, offsets = "".join(a.text for a in atoms), [0, *accumulate(len(a.text) for a in atoms)]
    stops = [0, *(found.end() for found in re.finditer(_STOP, text)), len(text)]
    extents: dict[Mark, list[int]] = {}
    for index, atom in enumerate(atoms):
        for mark in filter(None, (*tags[index], atom.thing)):
            extents.setdefault(mark, [offsets[index], 0])[1] = offsets[index + 1]
    for mark, (start, end) in extents.items():
        is_emphasis = (
            mark.kind == "formatting" and mark.formatting and mark.formatting.emphasis_over(reading.base)
        )
        if is_emphasis or (
            mark.kind in (*NOTES, "link", "comment", "equation", "field") and not mark.is_fixed
        ):
            index = min(bisect_right(stops, max(start - (mark.kind in NOTES), 0)), len(stops) - 1)
            last = end if mark.kind in NOTES else min(max(stops[index], end), end + _LONGEST)
            sentence = words_of(text[max(stops[index - 1], start - _LONGEST) : last])
            yield Claim(mark.name, mark.kind, mark.first, words_of(text[start:end]), sentence)


def note_changes(edit: Edit, reading: Reading, atoms: Sequence[Atom], *, is_plain: bool) -> None:
    """Call it before a paragraph gets these atoms."""
    model, place = format_model(edit), (edit.position, edit.optional_target, reading.paragraph.node)
    old, new = _phrases(reading.paragraph.text), _phrases("".join(atom.text for atom in atoms))
    left = old - new
    kept = {mark.first for atom in atoms for mark in atom.around}
    for claim in claims(reading):
        own = _pairs(claim.words)
        stays = (claim.kind == "formatting" or claim.element in kept) and all(pair in new for pair in own)
        # Emphasis stays on whatever replaces its words, unless the rest of their sentence goes too.
        rest = [(word,) for word in claim.sentence if word not in claim.words]
        is_replaced = claim.kind == "formatting" and rest and not _is_mostly_in(rest, left)
        if _is_mostly_in(own or _pairs(claim.sentence), left) and not (own and stays) and not is_replaced:
            model.departures.append(Departure(*place, claim, is_plain))
    for claim in () if is_plain else claims(reading, atoms):
        words = claim.words or claim.sentence
        if not all(pair in old for pair in _pairs(words)):
            model.retagged[claim.name, words] = place


def note_plain_changes(edit: Edit, changes: Sequence[tuple[Span, Sequence[Hunk]]]) -> None:
    """Likewise. Refuses if one of several replacements types the words that another takes from a mark."""
    reading = Reading(format_model(edit).markup(changes[0][0].paragraph))
    atoms, position = list[Atom](), 0
    starts = [atom.start for atom in reading.atoms]
    for span, hunk in ((span, hunk) for span, hunks in changes for hunk in hunks):
        first, last = (
            max(bisect_left(starts, span.start + edge), position) for edge in (hunk.start, hunk.end)
        )
        old = reading.atoms[first:last]
        new = Atom(hunk.text, reading.base, next((atom.around for atom in old if atom.text), ()))
        things = [atom._replace(text="") for atom in old if atom.thing]
        leading = [atom for atom in things if atom.start == span.start + hunk.start]
        atoms += [*reading.atoms[position:first], *leading, new, *things[len(leading) :]]
        position = last
    atoms += reading.atoms[position:]
    note_changes(edit, reading, atoms, is_plain=True)
    if len(changes) > 1:
        arrived = _phrases(" ".join(spliced(span.text, hunks) for span, hunks in changes))
        now = {own.element: _phrases(" ".join(own.words or own.sentence)) for own in claims(reading, atoms)}
        for claim in (own for own in claims(reading) if own.kind not in ("formatting", "field")):
            pairs = _pairs(claim.words or claim.sentence[-2:])
            if _is_mostly_in(pairs, arrived) and not _is_mostly_in(pairs, now.get(claim.element, Counter())):
                raise MarksNeededError(reading.paragraph.node)


def strays(edit: Edit, deleted: Iterable[tuple[int, Node]]) -> Iterator[tuple[Departure, Place]]:
    """Each mark whose words arrived elsewhere without it. `deleted` has the nodes that operations deleted."""
    model = format_model(edit)
    arrived = [_phrases(spliced(own.old, own.hunks)) - _phrases(own.old) for own in model.typed]
    holders: dict[_Phrase, list[int]] = {}
    for number, phrases in enumerate(arrived):
        for phrase in phrases:
            holders.setdefault(phrase, []).append(number)
    for departure in (*model.departures, *_of_deleted(model, deleted, holders.keys())):
        claim, here = departure.claim, (departure.position, departure.paragraph)
        if claim.element in model.borrowed_markup:
            continue
        # A tag of the same name in the other paragraph stands for another thing.
        if (place := model.retagged.get((claim.name, claim.words or claim.sentence))) and place[0] != here[0]:
            yield departure, place
        # Emphasis, a figure or a short word is known only by its sentence.
        is_telling = claim.kind != "formatting" and sum(map(str.isalpha, "".join(claim.words))) > 3
        pairs = _pairs(claim.words if is_telling else claim.sentence) if departure.is_plain else []
        rarest = sorted((holders.get(pair, ()) for pair in pairs), key=len)[: len(pairs) // 2 + 1]
        for number in sorted({number for own in rarest for number in own}):
            typed = model.typed[number]
            if (
                (typed.position, typed.paragraph) != here
                and not (typed.states_formatting and claim.kind == "formatting")
                and _is_mostly_in(pairs, arrived[number])
                and _is_mostly_in([(word,) for word in claim.words] or pairs, arrived[number])
            ):
                yield departure, typed[:3]
                break


def _of_deleted(
    model: FormatModel, deleted: Iterable[tuple[int, Node]], arrived: Iterable[_Phrase]
) -> Iterator[Departure]:
    """One linked word of a deleted paragraph may well turn up again by chance, and its emphasis is not missed."""
    wanted, base = set(arrived), model.base
    lent = {
        (original.element, loan.mark.name)
        for loan in model.loans.values()
        if (original := model.in_base(loan.mark.paragraph.node))
    }
    for position, node in deleted if wanted else ():
        original = model.in_base(node)
        for paragraph in (span.paragraph for span in (base.spans(original) if original else ())):
            if not paragraph.is_plain(0, len(paragraph.text), 1) and not wanted.isdisjoint(
                _phrases(paragraph.text)
            ):
                for claim in claims(Reading(base.markup(paragraph))):
                    if (
                        claim.kind not in ("formatting", "field")
                        and (paragraph.element, claim.name) not in lent
                    ):
                        known = claim if len(claim.words) > 1 else claim._replace(words=())
                        yield Departure(position, None, paragraph.node, known)


def words_of(text: str) -> _Phrase:
    return tuple(word.key for word in words_in(text, 0, len(text)) if word.is_word)


def _pairs(words: _Phrase) -> list[_Phrase]:
    """Each two neighbours, or the only word."""
    return list(pairwise(words)) or ([words] if words else [])


def _phrases(text: str) -> Counter[_Phrase]:
    own = words_of(text)
    return Counter([*zip(own), *pairwise(own)])


def _is_mostly_in(phrases: Sequence[_Phrase], among: Counter[_Phrase]) -> bool:
    return 2 * sum(phrase in among for phrase in phrases) >= len(phrases) > 0
