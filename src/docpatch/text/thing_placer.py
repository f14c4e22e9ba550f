"""Puts a paragraph's notes, fields, equations and pictures among its reworded text."""

from bisect import bisect_left
from collections.abc import Iterator

from docpatch.text import thing_places
from docpatch.text.marks import NOTES, Atom, Mark
from docpatch.text.rewording import Rewording, gap
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Enclosure
from docpatch.text.thing_places import DoubtError


class ThingPlacer:
    def __init__(self, rewording: Rewording, new: dict[int, Atom]) -> None:
        """`new` has an atom for each character of the new text."""
        self._rewording, self._new = rewording, new
        self._reading, self._matching = rewording.reading, rewording.matching

    def atoms(self) -> list[Atom]:
        starting: dict[int, Atom] = {}
        standing: dict[int, list[Atom]] = {}
        floor = last_note = 0
        for atom in (atom for atom in self._reading.atoms if atom.thing):
            before = bisect_left(self._matching.old, atom.start, key=lambda word: word.start)
            if atom.text.strip():
                if (offset := self._place_of_result(atom, before, starting)) is not None:
                    starting[offset] = atom
                continue
            if atom.thing and atom.thing.kind in NOTES:
                if any(word.is_word for word in self._matching.old[last_note:before]):
                    floor = last_note
                last_note, offset = before, self._place_of_note(atom, before, floor)
            else:
                offset = self._place_of_object(atom, before)
            if offset is not None and atom.text and self._rewording.text.startswith(atom.text, offset):
                starting[offset] = atom
            elif offset is not None and not atom.text:
                standing.setdefault(offset, []).append(atom)
        self._keep_emptied_controls(standing)
        atoms: list[Atom] = []
        covered = 0
        for offset in range(len(self._rewording.text) + 1):
            beside = [self._new[n].around for n in (offset - 1, offset) if n in self._new]
            atoms += [_among(atom, beside) for atom in standing.get(offset, ())]
            if offset in starting:
                atoms.append(starting[offset]._replace(around=self._new[offset].around))
                covered = offset + len(starting[offset].text)
            elif covered <= offset < len(self._rewording.text):
                atoms.append(self._new[offset])
        return atoms

    def _shifted(self, offset: int) -> int:
        """The new place of an old one, or of the end of the span that it lies in."""
        growth = 0
        for span in self._rewording.spans:
            if span.start < offset:
                growth += len(span.text) - (min(span.end, offset) - span.start)
        return offset + growth

    def _is_edited(self, start: int, end: int) -> bool:
        index = bisect_left(self._rewording.spans, start, key=lambda span: span.end)
        return index < len(self._rewording.spans) and self._rewording.spans[index].start <= end

    def _place_of_result(self, atom: Atom, before: int, taken: dict[int, Atom]) -> int | None:
        """A field or ruby stays where its text does, and goes if all its text goes."""
        matching, end = self._matching, atom.start + len(atom.text)
        own = range(before, bisect_left(matching.old, end, key=lambda word: word.start))
        if (first := matching.target.get(before)) is not None:
            offset = matching.new[first].start - (matching.old[before].start - atom.start)
            if offset >= 0 and self._rewording.text.startswith(atom.text, offset):
                return offset
        free = [
            offset
            for offset in _occurrences(self._rewording.text, atom.text)
            if offset not in taken
            and matching.source.get(bisect_left(matching.new, offset + 1, key=lambda word: word.end), before)
            in own
        ]
        assert atom.thing is not None
        if len(free) == 1 or atom.thing.kind == "ruby":
            return free[0] if len(free) == 1 else None
        words = [i for i in own if matching.old[i].is_word] or list(own)
        fates = {matching.fate.get(i) for i in words}
        if not atom.thing.is_fixed and None not in fates:
            if not any(matching.new[j].is_word for fate in fates if fate for j in fate.new):
                return None
            if any(i not in own and matching.old[i].is_word for fate in fates if fate for i in fate.old):
                raise DoubtError
        raise InFieldError(Enclosure("field", None, None, atom.thing.shows))

    def _place_of_note(self, atom: Atom, before: int, floor: int) -> int | None:
        matching = self._matching
        if not self._is_edited(matching.old[floor].start if floor < before else atom.start, atom.start + 1):
            return self._shifted(atom.start)
        if (at := thing_places.after_note_word(matching, before, floor)) is None:
            return None
        start, end = gap(matching.new, at + 1, self._rewording.text)
        return min(start + atom.start - gap(matching.old, before, self._rewording.old_text)[0], end)

    def _place_of_object(self, atom: Atom, before: int) -> int | None:
        """It stays in its gap between words. Only an equation is part of its sentence, and goes with that."""
        matching = self._matching
        first, last = gap(matching.old, before, self._rewording.old_text)
        if not self._is_edited(atom.start, atom.start):
            return self._shifted(atom.start)
        is_equation = atom.thing is not None and atom.thing.kind == "equation"
        if not is_equation and atom.start in (0, len(self._rewording.old_text)):
            return atom.start and len(self._rewording.text)
        lead, trail = atom.start - first, last - atom.start
        left, right = thing_places.sides(matching, before)
        fate = matching.fate.get(before)
        for side in (left, right) if trail or not lead else (right, left):
            if side is not None:
                start, end = gap(matching.new, side, self._rewording.text)
                ends_phrase = side == len(matching.new) or not matching.new[side].is_word
                if (
                    left == right
                    or not is_equation
                    or end - start >= bool(lead) + (bool(trail) and not ends_phrase)
                ):
                    return min(start + lead, end)
        if not is_equation:
            kept = next(i for i in range(before - 1, -2, -1) if i in matching.target)
            return gap(
                matching.new,
                fate.new.stop if fate and fate.new else matching.target[kept] + 1,
                self._rewording.text,
            )[0]
        if fate is not None and not fate.new and fate is matching.fate.get(before - 1):
            return None
        raise DoubtError

    def _keep_emptied_controls(self, standing: dict[int, list[Atom]]) -> None:
        """A control whose text alone is deleted stays, to be filled again."""
        kept = {mark for atom in self._new.values() for mark in atom.around}
        for mark in self._reading.marks.values():
            if mark.kind == "control" and mark not in kept:
                own = [atom for atom in self._reading.atoms if mark in atom.around]
                start, end = (own[0].start, own[-1].start + len(own[-1].text)) if own else (0, 0)
                before = bisect_left(self._matching.old, start, key=lambda word: word.start)
                fate = self._matching.fate.get(before)
                if own and (
                    fate is None or all(start <= self._matching.old[i].start < end for i in fate.old)
                ):
                    offset = self._place_of_object(own[0], before) or 0
                    standing.setdefault(offset, []).append(Atom("", own[0].formatting, own[0].around))


def _among(atom: Atom, beside: list[tuple[Mark, ...]]) -> Atom:
    """A thing lies in what it lay in, and in whatever is on both its sides."""
    shared = [mark for mark in beside[0] if mark in beside[1]] if len(beside) == 2 else []
    return atom._replace(around=tuple(dict.fromkeys([*shared, *atom.around])))


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    """But not within a longer number."""
    offset = text.find(wanted)
    while offset >= 0:
        edges = (text[max(edge - 1, 0) : edge + 1] for edge in (offset, offset + len(wanted)))
        if not any(len(pair) == 2 and pair.isdigit() for pair in edges):
            yield offset
        offset = text.find(wanted, offset + 1)
