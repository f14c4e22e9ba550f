"""Works out, for a rewrite in plain text, which of the new words each link, note and formatting belongs on."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from docpatch.protocol.hunks import Hunk, spliced
from docpatch.text import thing_places
from docpatch.text.alignment import common_ends
from docpatch.text.marks import NOTES, Atom, Formatting, Mark, Reading
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import Span
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Enclosure
from docpatch.text.thing_places import SHORT, DoubtError
from docpatch.text.word_matching import STOPS, Matching, Replacement, Word, words_in


class _Style(NamedTuple):
    formatting: Formatting
    around: tuple[Mark, ...] = ()


class _Region(NamedTuple):
    """The indexes of the old and new words in one edited span."""

    old: range
    new: range
    is_whole: bool


def place(
    model: FormatModel, changes: Sequence[tuple[Span, Sequence[Hunk]]], *, states_formatting: bool = False
) -> tuple[Reading, list[Atom]]:
    """A paragraph as it is, and its atoms once its spans are changed. Raises `DoubtError` or `InFieldError`.

    If the request `states_formatting` of its own, emphasis that is in doubt is left off.
    """
    reading = Reading(model.markup(changes[0][0].paragraph))
    spans = [Hunk(span.start, span.end, spliced(span.text, hunks)) for span, hunks in changes]
    return reading, _Placer(reading, spans, states_formatting).atoms()


class _Placer:
    def __init__(self, reading: Reading, spans: Sequence[Hunk], states_formatting: bool) -> None:
        self._reading, self._states_formatting = reading, states_formatting
        self._old_text, self._spans = reading.paragraph.text, spans
        self._text = spliced(self._old_text, spans)
        self._characters = [atom for atom in reading.atoms for _ in atom.text]
        self._untouched: dict[int, int] = {}
        """The old offset of each new character outside the spans."""
        self._new: dict[int, Atom] = {}
        """By offset."""
        self._lead_in = -1
        self._regions: list[_Region] = []
        self._matching = self._match()

    def atoms(self) -> list[Atom]:
        matching = self._matching
        for j, word in enumerate(matching.new):
            if j in matching.source:
                self._copy(matching.old[matching.source[j]], word)
        replaced = [own for own in matching.replacements if own.new]
        for replacement in sorted(replaced, key=lambda own: not own.old):
            self._replace(replacement) if replacement.old else self._insert(replacement.new)
        self._fill_spaces()
        for offset, start in self._untouched.items():
            self._new[offset] = self._characters[start]._replace(
                text=self._text[offset], thing=None, start=start
            )
        atoms = self._with_things()
        self._require_sound(atoms)
        return atoms

    # Matching

    def _match(self) -> Matching:
        edges = sorted(
            {e for a in self._reading.atoms if a.thing and a.text for e in (a.start, a.start + len(a.text))}
        )
        old: list[Word] = []
        new: list[Word] = []
        fixed, position, growth = [], 0, 0
        for span in (*self._spans, Hunk(len(self._old_text), len(self._old_text), "")):
            for word in self._old_words(edges, position, span.start):
                fixed.append((len(old), len(new)))
                old.append(word)
                new.append(word._replace(start=word.start + growth, end=word.end + growth))
            self._untouched |= {offset + growth: offset for offset in range(position, span.start)}
            i, j = len(old), len(new)
            old += self._old_words(edges, span.start, span.end)
            new += words_in(self._text, span.start + growth, span.start + growth + len(span.text))
            is_whole = (span.start, span.end) == (0, len(self._old_text))
            self._regions.append(_Region(range(i, len(old)), range(j, len(new)), is_whole))
            position, growth = span.end, growth + len(span.text) - (span.end - span.start)
        matching = self._matching = Matching(old, new)
        for pair in fixed:
            matching.pair(*pair)
        marked = {i for i in range(len(old)) if self._style(i) != _Style(self._reading.base)}
        for region in self._regions:
            matching.match_phrases(region.old, region.new, marked)
        self._match_lead_in()
        matching.finish()
        return matching

    def _old_words(self, edges: list[int], start: int, end: int) -> Iterator[Word]:
        inside = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
        for first, last in pairwise([start, *inside, end]):
            yield from words_in(self._old_text, first, last)

    def _match_lead_in(self) -> None:
        """A label in a formatting of its own ends at its colon or stop, in any language."""
        matching = self._matching
        old, new = matching.old, matching.new
        end = next((i for i in range(len(old)) if self._style(i) != self._style(0)), 0)
        for i in (end - 1, end) if end else ():
            if i and (old[i].key == ":" or old[i].key in STOPS) and i < len(old) - 1:
                earlier = sum(word.key == old[i].key for word in old[:i])
                j = next(iter([j for j, word in enumerate(new) if word.key == old[i].key][earlier:]), -1)
                if 0 < j < len(new) - 1 and i not in matching.target and j not in matching.source:
                    matching.pair(i, j)
                self._lead_in = i if i in matching.target else -1
                return

    def _style(self, index: int) -> _Style:
        """The main one of an old word."""
        word = self._matching.old[index]
        first, last = self._characters[word.start], self._characters[word.end - 1]
        return _Style(*first[1:3]) if first[1:3] == last[1:3] else self._main([word])

    def _main(self, words: Sequence[Word]) -> _Style:
        """Visible and ordinary text outweighs any other, and letters outweigh punctuation."""
        lengths: Counter[_Style] = Counter()
        for word in words:
            for atom in self._characters[word.start : word.end]:
                lengths[_Style(*atom[1:3])] += 100 if word.is_word else 1
        return max(lengths, key=lambda style: (not style.formatting.is_special, lengths[style]))

    def _region_of(self, index: int) -> _Region:
        return self._regions[bisect_left(self._regions, index + 1, key=lambda region: region.new.stop)]

    # New characters

    def _put(self, start: int, end: int, style: _Style, near: Sequence[Word] = ()) -> None:
        """New text follows the nearest old text of its formatting, whose language it then has too."""
        likes = (w.start for w in near if self._characters[w.start][1:4] == (*style, None))
        like = next(likes, -1)
        if "symbol" in style.formatting.values and any(
            c.isascii() and c.isalpha() for c in self._text[start:end]
        ):
            style, like = style._replace(formatting=self._ordinary(style.around)), -1
        for offset in range(start, end):
            self._new[offset] = Atom(self._text[offset], *style, like=like)

    def _ordinary(self, around: Sequence[Mark]) -> Formatting:
        base = self._reading.base_in(around)
        return self._reading.base if base.is_special else base

    def _copy(self, old: Word, new: Word) -> None:
        if old.end - old.start != new.end - new.start:
            self._put(new.start, new.end, self._main([old]), [old])
            return
        for offset, start in zip(range(new.start, new.end), range(old.start, old.end), strict=True):
            atom = self._characters[start]
            self._new[offset] = Atom(self._text[offset], *atom[1:3], like=-1 if atom.thing else start)

    def _replace_word(self, old: Word, new: Word) -> None:
        """In a word of mixed formatting that mostly stays ("H₂O" to "H₂O₂"), the letters that stay keep theirs."""
        self._put(new.start, new.end, self._main([old]), [old])
        head, tail = common_ends(self._old_text[old.start : old.end], self._text[new.start : new.end])
        atoms = self._characters[old.start : old.end]
        changed = atoms[head : len(atoms) - tail]
        keeps_special = any(a.formatting.is_special for a in atoms) and not any(
            a.formatting.is_special for a in changed
        )
        if 2 * (head + tail) >= len(atoms) or keeps_special:
            self._copy(old._replace(end=old.start + head), new._replace(end=new.start + head))
            self._copy(old._replace(start=old.end - tail), new._replace(start=new.end - tail))
            if changed:
                middle = old._replace(start=old.start + head, end=old.end - tail)
                self._put(new.start + head, new.end - tail, self._main([middle]), [middle])

    def _replace(self, replacement: Replacement) -> None:
        matching = self._matching
        olds, news = (
            [side[n] for n in own]
            for side, own in zip((matching.old, matching.new), replacement, strict=True)
        )
        shown = [
            word for word in olds if "hidden" not in self._characters[word.start].formatting.values
        ] or olds
        is_alike = [word.is_word for word in shown] == [word.is_word for word in news]
        if is_alike and (len(news) <= SHORT or self._are_related(shown, news)):
            for old, new in zip(shown, news, strict=True):
                self._replace_word(old, new)
            return
        style = self._main(shown)
        is_figure = "hidden" not in style.formatting.values and news[-1].end - news[0].start <= 4
        if style.formatting.is_special and not is_figure and style not in self._beside(replacement):
            style = style._replace(formatting=self._ordinary(style.around))
        atoms = [atom for word in shown if word.is_word for atom in self._characters[word.start : word.end]]
        if len({atom[1:3] for atom in atoms}) > 1:
            style = self._of_mixed(replacement, atoms, style)
        self._put(news[0].start, news[-1].end, style, shown)

    def _beside(self, replacement: Replacement) -> list[_Style]:
        sides = (replacement.old.start - 1, replacement.old.stop)
        return [self._style(index) for index in sides if 0 <= index < len(self._matching.old)]

    def _are_related(self, olds: Sequence[Word], news: Sequence[Word]) -> bool:
        return all(old.key[:3] == new.key[:3] for old, new in zip(olds, news, strict=True))

    def _of_mixed(self, replacement: Replacement, atoms: list[Atom], main: _Style) -> _Style:
        """One style for what replaces several, unless a link or an emphasized phrase would be lost or spread."""
        matching = self._matching
        beside = self._beside(replacement)
        before, after = (
            sum(word.is_word for word in side[own.start : own.stop])
            for side, own in zip((matching.old, matching.new), replacement, strict=True)
        )
        is_short = before <= 2 * SHORT and after <= SHORT
        shared = tuple(mark for mark in main.around if all(mark in atom.around for atom in atoms))
        marks = {mark for atom in atoms for mark in atom.around if mark not in shared}
        if marks and not (is_short and all(any(mark in own.around for own in beside) for mark in marks)):
            if not is_short or any(mark.kind != "comment" for mark in marks):
                raise DoubtError
            return main._replace(around=tuple(dict.fromkeys(mark for atom in atoms for mark in atom.around)))
        formats = {atom.formatting for atom in atoms}
        # Within a longer rewrite, an emphasized word may have been replaced and its neighbour cut.
        is_all = replacement.old == self._region_of(replacement.new.start).old
        may_vanish = not is_all and main.formatting is self._reading.base_in(shared)
        doubtful = (
            own
            for own in formats
            if not is_short or (may_vanish and all(own is not s.formatting for s in beside))
        )
        if any(own.emphasis_over(main.formatting) for own in doubtful):
            if not self._states_formatting:
                raise DoubtError
            return _Style(self._ordinary(shared), shared)
        is_lost = (own.is_special and all(own is not side.formatting for side in beside) for own in formats)
        if any(is_lost) and not self._states_formatting:
            raise DoubtError
        return main

    def _insert(self, indexes: range) -> None:
        """New words join a link or an emphasis that lies on both their sides, or all over what is being edited."""
        matching, region = self._matching, self._region_of(indexes.start)
        new = matching.new
        start, end = new[indexes[0]].start, new[indexes[-1]].end
        scope = range(len(new)) if region.is_whole or not region.old else region.new
        ends = [(indexes.start - 1, -1), (indexes.stop, 0)]
        beside = [self._new[range(new[j].start, new[j].end)[side]] for j, side in ends if j in scope]
        styles = [_Style(*atom[1:3]) for atom in beside]
        if len(styles) == 1 and not (self._lead_in >= 0 and not indexes.start and new[indexes[-1]].is_word):
            others = [
                self._style(i) for i in (region.old or range(len(matching.old))) if matching.old[i].is_word
            ]
            styles += others if region.is_whole or region.old else [_Style(styles[0].formatting)]
        styles = (
            styles or [_Style(*atom[1:3]) for atom in self._characters[:1]] or [_Style(self._reading.base)]
        )
        around = tuple(mark for mark in styles[0].around if all(mark in style.around for style in styles))
        formatting, ordinary = styles[0].formatting, self._ordinary(around)
        is_shared = not any(formatting.emphasis_over(style.formatting) for style in styles)
        leaves_link = any(mark.kind == "link" and mark not in around for mark in styles[0].around)
        is_inside = len(beside) == 2 and beside[0].formatting is beside[1].formatting
        if not is_shared or leaves_link or (formatting.is_special and not is_inside):
            formatting = ordinary
        sources = [matching.source.get(j, -1) for j, _ in ends]
        self._put(
            start,
            end,
            _Style(formatting, around),
            [matching.old[i] for i in sources if 0 <= i < len(matching.old)],
        )

    def _fill_spaces(self) -> None:
        """A space between words that were neighbours stays as it was. Any other has what its sides share."""
        matching = self._matching
        replaced = [own for own in matching.replacements if own.old and own.new]
        lasts = matching.source | {own.new[-1]: own.old[-1] for own in replaced}
        firsts = matching.source | {own.new[0]: own.old[0] for own in replaced}
        for j in range(len(matching.new) + 1):
            start, end = _gap(matching.new, j, self._text)
            if start == end or start in self._new:
                continue
            beside = [self._new[offset] for offset in (start - 1, end) if offset in self._new]
            left, right = lasts.get(j - 1), firsts.get(j)
            before = (
                left + 1
                if left is not None and right in (None, left + 1)
                else right
                if left is None
                else None
            )
            first, last = (0, 0) if before is None else _gap(matching.old, before, self._old_text)
            around = tuple(
                m for atom in beside[:1] for m in atom.around if all(m in a.around for a in beside)
            )
            is_same = len(beside) == 2 and beside[0].formatting is beside[1].formatting
            style = _Style(beside[0].formatting if is_same else self._ordinary(around), around)
            if first < last:
                was = _Style(*self._characters[first][1:3])
                are_kept = j - 1 in matching.source and j in matching.source
                fits = are_kept or was == style or was in [atom[1:3] for atom in beside]
                is_between_same = left is not None and right is not None and fits
                if is_between_same and last - first == end - start:
                    self._copy(Word(first, last, " "), Word(start, end, " "))
                    continue
                if (
                    not was.formatting.is_special
                    and set(around) <= set(was.around)
                    and was in [a[1:3] for a in beside]
                ):
                    style = was
            self._put(start, end, style)

    # Things

    def _with_things(self) -> list[Atom]:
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
            if offset is not None and atom.text and self._text.startswith(atom.text, offset):
                starting[offset] = atom
            elif offset is not None and not atom.text:
                standing.setdefault(offset, []).append(atom)
        self._keep_emptied_controls(standing)
        atoms: list[Atom] = []
        covered = 0
        for offset in range(len(self._text) + 1):
            beside = [self._new[n].around for n in (offset - 1, offset) if n in self._new]
            atoms += [_among(atom, beside) for atom in standing.get(offset, ())]
            if offset in starting:
                atoms.append(starting[offset]._replace(around=self._new[offset].around))
                covered = offset + len(starting[offset].text)
            elif covered <= offset < len(self._text):
                atoms.append(self._new[offset])
        return atoms

    def _shifted(self, offset: int) -> int:
        """The new place of an old one, or of the end of the span that it lies in."""
        growth = 0
        for span in self._spans:
            if span.start < offset:
                growth += len(span.text) - (min(span.end, offset) - span.start)
        return offset + growth

    def _is_edited(self, start: int, end: int) -> bool:
        index = bisect_left(self._spans, start, key=lambda span: span.end)
        return index < len(self._spans) and self._spans[index].start <= end

    def _place_of_result(self, atom: Atom, before: int, taken: dict[int, Atom]) -> int | None:
        """A field or ruby stays where its text does, and goes if all its text goes."""
        matching, end = self._matching, atom.start + len(atom.text)
        own = range(before, bisect_left(matching.old, end, key=lambda word: word.start))
        if (first := matching.target.get(before)) is not None:
            offset = matching.new[first].start - (matching.old[before].start - atom.start)
            if offset >= 0 and self._text.startswith(atom.text, offset):
                return offset
        free = [
            offset
            for offset in _occurrences(self._text, atom.text)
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
        start, end = _gap(matching.new, at + 1, self._text)
        return min(start + atom.start - _gap(matching.old, before, self._old_text)[0], end)

    def _place_of_object(self, atom: Atom, before: int) -> int | None:
        """It stays in its gap between words. Only an equation is part of its sentence, and goes with that."""
        matching = self._matching
        first, last = _gap(matching.old, before, self._old_text)
        if not self._is_edited(atom.start, atom.start):
            return self._shifted(atom.start)
        is_equation = atom.thing is not None and atom.thing.kind == "equation"
        if not is_equation and atom.start in (0, len(self._old_text)):
            return atom.start and len(self._text)
        lead, trail = atom.start - first, last - atom.start
        left, right = thing_places.sides(matching, before)
        fate = matching.fate.get(before)
        for side in (left, right) if trail or not lead else (right, left):
            if side is not None:
                start, end = _gap(matching.new, side, self._text)
                ends_phrase = side == len(matching.new) or not matching.new[side].is_word
                if (
                    left == right
                    or not is_equation
                    or end - start >= bool(lead) + (bool(trail) and not ends_phrase)
                ):
                    return min(start + lead, end)
        if not is_equation:
            kept = next(i for i in range(before - 1, -2, -1) if i in matching.target)
            return _gap(
                matching.new, fate.new.stop if fate and fate.new else matching.target[kept] + 1, self._text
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

    # Doubts

    def _require_sound(self, atoms: Sequence[Atom]) -> None:
        """No link is torn apart, none went whose words merely changed, and none rests on a text wholly new."""
        matching, base = self._matching, self._reading.base
        stretches = Counter(mark for own, _ in groupby(atoms, _wrappers) for mark in own[-1:])
        were = Counter(mark for own, _ in groupby(self._reading.atoms, _wrappers) for mark in own[-1:])
        if any(count > max(were[mark], 1) for mark, count in stretches.items()):
            raise DoubtError
        stems = {
            word.key[:4]
            for j, word in enumerate(matching.new)
            if j not in matching.source and len(word.key) > 3
        }
        for region in self._regions:
            words = [i for i in region.old if matching.old[i].is_word and i > self._lead_in]
            is_new = min(len(words), len(region.new)) > SHORT and 10 * sum(
                i in matching.target for i in words
            ) < 3 * len(words)
            for style, group in groupby(words, self._style):
                own = list(group)
                is_emphasis = bool(style.formatting.emphasis_over(base)) and not self._states_formatting
                if (
                    len(own) == len(words)
                    or not (style.around or is_emphasis)
                    or "hidden" in style.formatting.values
                ):
                    continue
                if not any(i in matching.target for i in own):
                    here = {j for i in own for j in matching.fate[i].new}
                    wanted = {matching.old[i].key[:4] for i in own}
                    is_elsewhere = wanted & stems and wanted.isdisjoint(matching.new[j].key[:4] for j in here)
                    if is_elsewhere or (is_new and here):
                        raise DoubtError


def _wrappers(atom: Atom) -> tuple[Mark, ...]:
    return tuple(mark for mark in atom.around if mark.kind != "comment")


def _among(atom: Atom, beside: list[tuple[Mark, ...]]) -> Atom:
    """A thing lies in what it lay in, and in whatever is on both its sides."""
    shared = [mark for mark in beside[0] if mark in beside[1]] if len(beside) == 2 else []
    return atom._replace(around=tuple(dict.fromkeys([*shared, *atom.around])))


def _gap(words: Sequence[Word], before: int, text: str) -> tuple[int, int]:
    """The white space after so many words."""
    return words[before - 1].end if before else 0, words[before].start if before < len(words) else len(text)


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    """But not within a longer number."""
    offset = text.find(wanted)
    while offset >= 0:
        edges = (text[max(edge - 1, 0) : edge + 1] for edge in (offset, offset + len(wanted)))
        if not any(len(pair) == 2 and pair.isdigit() for pair in edges):
            yield offset
        offset = text.find(wanted, offset + 1)
