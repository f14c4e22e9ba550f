"""Works out, for a rewrite in plain text, which of the new words each link, note and formatting belongs on."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from docpatch.package.xml import Element
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.text.alignment import common_ends
from docpatch.text.marks import Atom, Formatting, Mark, Reading
from docpatch.text.model import FormatModel
from docpatch.text.paragraph import Span
from docpatch.text.rewording import Rewording, Style, gap
from docpatch.text.thing_placer import ThingPlacer
from docpatch.text.thing_places import SHORT, DoubtError
from docpatch.text.word_matching import Replacement, Word


def place(
    model: FormatModel, changes: Sequence[tuple[Span, Sequence[Hunk]]], *, states_formatting: bool = False
) -> tuple[Reading, list[Atom]]:
    """A paragraph as it is, and its atoms once its spans are changed. Raises `DoubtError` or `InFieldError`.

    If the request `states_formatting` of its own, emphasis that is in doubt is left off.
    """
    reading = Reading(model.markup(changes[0][0].paragraph))
    spans = [Hunk(span.start, span.end, spliced(span.text, hunks)) for span, hunks in changes]
    placer = _Placer(Rewording(reading, spans), states_formatting)
    return reading, placer.atoms([span.within for span, _ in changes])


class _Placer:
    def __init__(self, rewording: Rewording, states_formatting: bool) -> None:
        self._rewording, self._states_formatting = rewording, states_formatting
        self._reading, self._matching = rewording.reading, rewording.matching
        self._new: dict[int, Atom] = {}
        """By offset."""

    def atoms(self, controls: Sequence[Element | None]) -> list[Atom]:
        """`controls` has, for each span, the control whose text it is."""
        matching = self._matching
        for j, word in enumerate(matching.new):
            if j in matching.source:
                self._copy(matching.old[matching.source[j]], word)
        replaced = [own for own in matching.replacements if own.new]
        for replacement in sorted(replaced, key=lambda own: not own.old):
            self._replace(replacement) if replacement.old else self._insert(replacement.new)
        self._fill_spaces()
        self._keep_inside(controls)
        for offset, start in self._rewording.untouched.items():
            self._new[offset] = self._rewording.characters[start]._replace(
                text=self._rewording.text[offset], thing=None, start=start
            )
        atoms = ThingPlacer(self._rewording, self._new).atoms()
        self._require_sound(atoms)
        return atoms

    def _put(self, start: int, end: int, style: Style, near: Sequence[Word] = ()) -> None:
        """New text follows the nearest old text of its formatting, whose language it then has too."""
        likes = (w.start for w in near if self._rewording.characters[w.start][1:4] == (*style, None))
        like = next(likes, -1)
        if "symbol" in style.formatting.values and any(
            c.isascii() and c.isalpha() for c in self._rewording.text[start:end]
        ):
            style, like = style._replace(formatting=self._ordinary(style.around)), -1
        for offset in range(start, end):
            self._new[offset] = Atom(self._rewording.text[offset], *style, like=like)

    def _ordinary(self, around: Sequence[Mark]) -> Formatting:
        base = self._reading.base_in(around)
        return self._reading.base if base.is_special else base

    def _shared(self, sides: Sequence[Style | Atom], around: tuple[Mark, ...]) -> Formatting:
        """For text between others: the formatting of one that has no emphasis which another lacks."""
        ordinary = self._ordinary(around)
        fitting = (
            own.formatting
            for own in (sides if len(sides) > 1 else ())
            if own.around == around
            and not own.formatting.is_special
            and (emphasis := own.formatting.emphasis_over(ordinary))
            and all(emphasis.isdisjoint(own.formatting.emphasis_over(side.formatting)) for side in sides)
        )
        return next(fitting, ordinary)

    def _copy(self, old: Word, new: Word) -> None:
        if old.end - old.start != new.end - new.start:
            self._put(new.start, new.end, self._rewording.main([old]), [old])
            return
        for offset, start in zip(range(new.start, new.end), range(old.start, old.end), strict=True):
            atom = self._rewording.characters[start]
            self._new[offset] = Atom(
                self._rewording.text[offset], *atom[1:3], like=-1 if atom.thing else start
            )

    def _replace_word(self, old: Word, new: Word) -> None:
        """In a word of mixed formatting that mostly stays ("H₂O" to "H₂O₂"), the letters that stay keep theirs."""
        self._put(new.start, new.end, self._rewording.main([old]), [old])
        head, tail = common_ends(
            self._rewording.old_text[old.start : old.end], self._rewording.text[new.start : new.end]
        )
        atoms = self._rewording.characters[old.start : old.end]
        changed = atoms[head : len(atoms) - tail]
        keeps_special = any(a.formatting.is_special for a in atoms) and not any(
            a.formatting.is_special for a in changed
        )
        if 2 * (head + tail) >= len(atoms) or keeps_special:
            self._copy(old._replace(end=old.start + head), new._replace(end=new.start + head))
            self._copy(old._replace(start=old.end - tail), new._replace(start=new.end - tail))
            if changed:
                middle = old._replace(start=old.start + head, end=old.end - tail)
                self._put(new.start + head, new.end - tail, self._rewording.main([middle]), [middle])

    def _replace(self, replacement: Replacement) -> None:
        matching = self._matching
        olds, news = (
            [side[n] for n in own]
            for side, own in zip((matching.old, matching.new), replacement, strict=True)
        )
        shown = [
            word for word in olds if "hidden" not in self._rewording.characters[word.start].formatting.values
        ] or olds
        is_alike = [word.is_word for word in shown] == [word.is_word for word in news]
        if is_alike and (len(news) <= SHORT or self._are_related(shown, news)):
            for old, new in zip(shown, news, strict=True):
                self._replace_word(old, new)
            return
        style = self._rewording.main(shown)
        is_figure = "hidden" not in style.formatting.values and news[-1].end - news[0].start <= 4
        if style.formatting.is_special and not is_figure and style not in self._beside(replacement):
            style = style._replace(formatting=self._ordinary(style.around))
        atoms = [
            atom
            for word in shown
            if word.is_word
            for atom in self._rewording.characters[word.start : word.end]
        ]
        if len({atom[1:3] for atom in atoms}) > 1:
            style = self._of_mixed(replacement, atoms, style)
        self._put(news[0].start, news[-1].end, style, shown)

    def _beside(self, replacement: Replacement) -> list[Style]:
        sides = (replacement.old.start - 1, replacement.old.stop)
        return [self._rewording.style(index) for index in sides if 0 <= index < len(self._matching.old)]

    def _are_related(self, olds: Sequence[Word], news: Sequence[Word]) -> bool:
        return all(old.key[:3] == new.key[:3] for old, new in zip(olds, news, strict=True))

    def _of_mixed(self, replacement: Replacement, atoms: list[Atom], main: Style) -> Style:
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
        is_all = replacement.old == self._rewording.region_of(replacement.new.start).old
        may_vanish = not is_all and main.formatting is self._reading.base_in(shared)
        doubtful = (
            own
            for own in formats
            if not is_short or (may_vanish and all(own is not s.formatting for s in beside))
        )
        if any(own.emphasis_over(main.formatting) for own in doubtful):
            if not self._states_formatting:
                raise DoubtError
            return Style(self._ordinary(shared), shared)
        is_lost = (own.is_special and all(own is not side.formatting for side in beside) for own in formats)
        if any(is_lost) and not self._states_formatting:
            raise DoubtError
        return main

    def _insert(self, indexes: range) -> None:
        """New words join a link or an emphasis that lies on both their sides, or all over what is being edited."""
        matching, region = self._matching, self._rewording.region_of(indexes.start)
        new = matching.new
        start, end = new[indexes[0]].start, new[indexes[-1]].end
        scope = range(len(new)) if region.is_whole or not region.old else region.new
        ends = [(indexes.start - 1, -1), (indexes.stop, 0)]
        beside = [self._new[range(new[j].start, new[j].end)[side]] for j, side in ends if j in scope]
        styles = [Style(*atom[1:3]) for atom in beside]
        if len(styles) == 1 and not (
            self._rewording.lead_in >= 0 and not indexes.start and new[indexes[-1]].is_word
        ):
            others = [
                self._rewording.style(i)
                for i in (region.old or range(len(matching.old)))
                if matching.old[i].is_word
            ]
            styles += others if region.is_whole or region.old else [Style(styles[0].formatting)]
        styles = (
            styles
            or [Style(*atom[1:3]) for atom in self._rewording.characters[:1]]
            or [Style(self._reading.base)]
        )
        around = tuple(mark for mark in styles[0].around if all(mark in style.around for style in styles))
        formatting, ordinary = styles[0].formatting, self._ordinary(around)
        is_shared = not any(formatting.emphasis_over(style.formatting) for style in styles)
        leaves_link = any(mark.kind == "link" and mark not in around for mark in styles[0].around)
        is_inside = len(beside) == 2 and beside[0].formatting is beside[1].formatting
        if leaves_link or (formatting.is_special and not is_inside):
            formatting = ordinary
        elif not is_shared:
            formatting = self._shared(styles, around)
        sources = [matching.source.get(j, -1) for j, _ in ends]
        self._put(
            start,
            end,
            Style(formatting, around),
            [matching.old[i] for i in sources if 0 <= i < len(matching.old)],
        )

    def _fill_spaces(self) -> None:
        """A space between words that were neighbours stays as it was. Any other has what its sides share."""
        matching = self._matching
        replaced = [own for own in matching.replacements if own.old and own.new]
        lasts = matching.source | {own.new[-1]: own.old[-1] for own in replaced}
        firsts = matching.source | {own.new[0]: own.old[0] for own in replaced}
        for j in range(len(matching.new) + 1):
            start, end = gap(matching.new, j, self._rewording.text)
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
            first, last = (0, 0) if before is None else gap(matching.old, before, self._rewording.old_text)
            around = tuple(
                m for atom in beside[:1] for m in atom.around if all(m in a.around for a in beside)
            )
            is_same = len(beside) == 2 and beside[0].formatting is beside[1].formatting
            style = Style(beside[0].formatting if is_same else self._shared(beside, around), around)
            if first < last:
                was = Style(*self._rewording.characters[first][1:3])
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

    def _keep_inside(self, controls: Sequence[Element | None]) -> None:
        """All the new text of a control lies in it, also a space at its edge."""
        growth = 0
        for span, control in zip(self._rewording.spans, controls, strict=True):
            start = span.start + growth
            growth += len(span.text) - (span.end - span.start)
            if control is None or span.start == span.end:
                continue
            around = self._rewording.characters[span.start].around
            depth = next((n for n, mark in enumerate(around, 1) if mark.first is control), 0)
            for offset in range(start, start + len(span.text)) if depth else ():
                if around[depth - 1] not in self._new[offset].around:
                    self._new[offset] = self._new[offset]._replace(around=around[:depth])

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
        for region in self._rewording.regions:
            words = [i for i in region.old if matching.old[i].is_word and i > self._rewording.lead_in]
            is_new = min(len(words), len(region.new)) > SHORT and 10 * sum(
                i in matching.target for i in words
            ) < 3 * len(words)
            for style, group in groupby(words, self._rewording.style):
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
