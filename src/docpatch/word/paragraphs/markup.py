"""Writes planned changes of atoms into a Word paragraph: text, and the marks that come, go or move."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text import atom_plan
from docpatch.text.marks import RANGES, Atom, Bound, Change, Item, Kind, Mark, Markup, Plan, marks_of
from docpatch.text.paragraph import Paragraph
from docpatch.text.stream import Piece
from docpatch.word import notes
from docpatch.word.fields import field_codes
from docpatch.word.formatting import direct_format
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import (
    block_deletion,
    dependents,
    extents,
    mark_reader,
    reader,
    runs,
)
from docpatch.word.revisions import move_anchors, tracked_blocks, tracked_move, tracking

_PLACE = W.proofErr
"""It holds a place for a moment, and is nothing to any reader."""
_NOT_INHERITED = (W.vanish, W.webHidden, W.vertAlign, W.position)


class WordMarkup(Markup):
    wraps_links = True
    never_taken = frozenset((W.lang, W.rtl, W.rFonts))
    not_derived = frozenset((*_NOT_INHERITED, W.rStyle, W.u, W.color))

    def __init__(self, model: WordModel, paragraph: Paragraph) -> None:
        super().__init__(paragraph)
        self._model = model
        self._lent_ranges: dict[Mark, list[Element]] = {}

    def read(self) -> Iterator[mark_reader.Found]:
        return mark_reader.read(self._model, self.paragraph)

    def with_bookmarks(self, items: list[Item]) -> list[Item]:
        return mark_reader.with_bookmarks(self.paragraph, items)

    def values(self, piece: Piece) -> dict[str, Hashable]:
        return mark_reader.values(self._model, self.paragraph.element, piece)

    def new_thing(
        self, edit: Edit, kind: Kind, content: str, was: Element | None
    ) -> tuple[Element, Paragraph | None]:
        if kind == "equation":
            from docpatch.equations.omml import equation

            return equation(content, was), None
        note = notes.add(edit, self._model, kind, self.paragraph.element)
        return notes.reference(edit, self._model, note), self._model.spans(note)[0].paragraph

    def lend(self, edit: Edit, mark: Mark) -> None:
        _note_old_place(edit, mark)
        mark.copy = mark.copy or self._copy(edit, mark)

    def withdraw(self, edit: Edit, mark: Mark) -> bool:
        for leaf in filter(edit.package.part_of, self._lent_ranges.get(mark, ())):
            dependents.take_out(edit, leaf)
        first = mark.first
        return (
            first is None
            or super().withdraw(edit, mark)
            or reader.is_removed(first)
            or not mark_reader.is_live(first)
        )

    def reformat(self, edit: Edit, start: int, end: int, like: Atom) -> None:
        wanted = self._properties(like)
        for run in self.paragraph.isolate(edit, start, end):
            # These say what the characters are, not how they look.
            has_symbols = reader.symbol_font(run.find(W.rPr)) or reader.symbol_font(wanted)
            own_tags = (W.lang, W.rtl, W.rPrChange, *([W.rFonts] if has_symbols else []))
            with direct_format.reformatting_run(edit, run) as own:
                own[:] = [child for child in own if child.tag in own_tags]
                for child in () if wanted is None else tracking.recordable(wanted):
                    if child.tag not in own_tags:
                        order.insert(own, child)

    def write(self, edit: Edit, plan: Plan) -> None:
        paragraph, steps = self.paragraph, edit.steps
        runs.require_showable(paragraph.element, (hunk.text for hunk in plan.hunks))
        pieces = paragraph.pieces
        likes = {id(item): self._properties(item) for c in plan.changes for item, _ in atom_plan.stretches(c.new)
                 if isinstance(item, Atom)}  # fmt: skip
        leaving = {
            mark: self._elements(edit, mark) for change in plan.changes for mark in marks_of(change.old)
        }
        arriving = marks_of(item for change in plan.changes for item in change.new)
        for mark in arriving:
            is_carried = mark in leaving and (
                mark.kind in RANGES or (edit.author is None and not _is_wrapper(mark))
            )
            if is_carried or mark.is_new:
                _note_old_place(edit, mark)
                mark.copy = (
                    leaving.pop(mark) if is_carried else [mark.first] if mark.first is not None else []
                )
            else:
                self.lend(edit, mark)
        openings = (
            mark
            for change in plan.changes
            for item in change.new
            if not isinstance(item, Bound) or item.is_opening
            for mark in marks_of([item])
        )
        adds = [xml.tag_of(inner) for mark in openings for own in mark.copy for inner in own.iter("*")]
        drops = [own for elements in (*leaving.values(), *(m.copy for m in arriving)) for own in elements]
        with steps.splice(
            paragraph.element, paragraph.text, plan.hunks, adds=adds, drops=drops, formats=plan.formats
        ):
            places, doomed = [], []
            for change in reversed(plan.changes):
                places.append(self._place(edit, pieces, change, plan.wanted))
                doomed += _isolated(edit, pieces, change)
            fonts = {piece.element.get(W.font, "") for piece in pieces if piece.element.tag == W.sym}
            for change, place in zip(plan.changes, reversed(places), strict=True):
                self._insert(edit, change, place, likes, sorted(fonts))
            for run in doomed:
                runs.delete(edit, run)
            for mark, elements in reversed(leaving.items()):
                self._remove(edit, mark, elements, is_wanted=mark in plan.wanted)
        for mark in (mark for mark in arriving if mark.move):
            move_anchors.enclose(edit, mark.copy[0], mark.copy[-1], W.moveToRangeStart, mark.move)

    # The markup of a mark

    def _elements(self, edit: Edit, mark: Mark) -> list[Element]:
        """All of a thing. Of a range, or of a link in a field's form, what stands at its two ends."""
        element, first, last = self.paragraph.element, mark.first, mark.last
        assert first is not None and last is not None
        if mark.kind == "bookmark":
            return [first, last]
        if mark.kind == "comment":
            (reference, *_) = (
                e for e in reader.own(element, W.commentReference) if e.get(W.id) == first.get(W.id)
            )
            return [first, last, extents.own_run(edit, reference)]
        if _is_wrapper(mark) and first.tag == W.fldChar:
            field = next(own for own in field_codes.fields_in([element]) if own.begin is first)
            return [extents.own_run(edit, leaf) for leaf in field.leaves]
        if mark.kind in ("footnote", "endnote") and first is not last:
            with edit.steps.divide(element):
                tracking.step_out(edit, last, after=True)
                return [tracking.step_out(edit, first, after=False)]
        return list(extents.stretch(element, _inline(edit, first), _inline(edit, last)))

    def _copy(self, edit: Edit, mark: Mark) -> list[Element]:
        elements = self._elements(edit, mark)
        if _is_wrapper(mark):
            return [_shell(edit, own) for own in elements]
        if edit.author is None or mark.kind in RANGES:
            self._lent_ranges[mark] = elements if mark.kind in RANGES else []
            word_state(edit).lent.update(inner for own in elements for inner in own.iter())
            return [xml.clone(own) for own in elements]
        anchors = {inner for own in elements for inner in own.iter(*dependents.ANCHORS, W.commentReference)}
        return list(tracked_move.copies_of(edit, self._model, elements, anchors)[0])

    def _remove(self, edit: Edit, mark: Mark, elements: list[Element], *, is_wanted: bool) -> None:
        elements = [own for own in elements if edit.package.part_of(own)]
        if is_wanted and (mark.kind in RANGES or (edit.author is None and not _is_wrapper(mark))):
            for element in elements:  # Its copy has the same note or comment.
                dependents.take_out(edit, element)
        elif edit.author is None and elements and _is_wrapper(mark) and elements[0].tag != W.r:
            edit.steps.unwrap(elements[0], content=elements[0].find(W.sdtContent))
        else:
            block_deletion.delete(edit, self._model, elements[-1:] if mark.kind == "comment" else elements)

    # New content

    def _properties(self, atom: Atom) -> Element | None:
        formatting, paragraph = atom.formatting, self.paragraph
        if formatting.source is None:
            return runs.typing_properties(paragraph.element)
        is_here = atom.like >= 0 and formatting.paragraph is paragraph
        found = (paragraph.piece_at(atom.like) if is_here else formatting.source).run.find(W.rPr)
        if found is not None and formatting.is_derived:
            found = xml.clone(found)
            is_linked = any(own.kind == "link" for own in formatting.source.enclosures)
            order.drop(found, *_NOT_INHERITED, W.rStyle, *([W.u, W.color] if is_linked else []))
            order.drop(found, *([W.rFonts] if reader.symbol_font(found) else []))
        return found

    def _place(self, edit: Edit, pieces: Sequence[Piece], change: Change, wanted: set[Mark]) -> Element:
        """An element where the new content goes. It lies in no revision, so that a wrapper may stand there."""
        item, place = change.previous, xml.make(_PLACE)
        if item is None:
            return self._place_first(place, {mark.first for mark in wanted})
        mark = item.mark if isinstance(item, Bound) else item.thing
        if mark is None:
            anchor = runs.divide(edit, _piece_at(pieces, item.start), item.start + 1, after=True)
        elif mark.last is None:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "Text cannot follow a field that runs on past its paragraph."
            )
        elif isinstance(item, Bound) and item.is_opening and mark.first is mark.last:
            holder = order.ensure(mark.last, W.sdtContent) if mark.last.tag == W.sdt else mark.last
            holder.insert(0, place)
            return place
        elif isinstance(item, Bound) and item.is_opening:
            anchor = self._elements(edit, mark)[0 if mark.kind in RANGES else -2]
        else:
            anchor = _inline(edit, mark.last)
            if mark.kind == "comment" and (reference := self._elements(edit, mark)[-1]) is anchor.getnext():
                anchor = reference
        tracking.step_out_of_marks(edit, anchor).addnext(place)
        return place

    def _place_first(self, place: Element, planned: set[Element | None]) -> Element:
        """After whatever opens the paragraph without being text or `planned`, such as a note's own number."""
        element = self.paragraph.element
        silent = (W.rPr, W.footnoteRef, W.endnoteRef, W.annotationRef, W.lastRenderedPageBreak)
        opening = (W.pPr, W.bookmarkStart, W.permStart, W.proofErr, *reader.REMOVED)
        if not self.paragraph.text:
            for blank in [run for run in element.iterchildren(W.r) if reader.is_bare_run(run)]:
                element.remove(blank)

        def opens(child: Element) -> bool:
            is_silent = child.tag == W.r and all(leaf.tag in silent for leaf in child)
            return is_silent or (child.tag in opening and child not in planned)

        element.insert(len(list(takewhile(opens, element))), place)
        return place

    def _insert(
        self, edit: Edit, change: Change, place: Element, likes: dict[int, Element | None], fonts: list[str]
    ) -> None:
        holders, tracked = [xml.make(W.p)], []
        for item, text in atom_plan.stretches(change.new):
            mark = item.mark if isinstance(item, Bound) else item.thing
            if mark is None:
                holders[-1].extend(tracking.as_inserted(edit, [runs.make_run(text, likes[id(item)], fonts)]))
                continue
            if isinstance(item, Atom):
                made = mark.copy
            elif mark.kind in RANGES:
                holders[-1].extend(mark.copy[:1] if item.is_opening else mark.copy[1:])
                continue
            elif mark.copy[0].tag == W.r:
                made = [xml.clone(own) for own in (mark.copy[:-1] if item.is_opening else mark.copy[-1:])]
            elif item.is_opening:
                holders[-1].append(shell := xml.clone(mark.copy[0]))
                if mark.first is not None and shell.tag == W.sdt:
                    edit.replaced.append((mark.first, shell))
                tracked += [shell] if len(holders) == 1 else []
                holders.append(order.ensure(shell, W.sdtContent) if shell.tag == W.sdt else shell)
                continue
            else:
                holders.pop()
                continue
            holders[-1].extend(made)
            tracked += made if len(holders) == 1 else []
        for element in list(holders[0]):
            place.addprevious(element)
        xml.remove(place)
        for element in tracked if edit.author is not None else ():
            tracked_blocks.mark_content(edit, element, W.ins, set(element.iter(W.commentReference)))


def _note_old_place(edit: Edit, mark: Mark) -> None:
    """A range that has to move under tracking does so as a tracked move, so that rejecting takes it back."""
    if mark.kind in RANGES and edit.author is not None and not mark.move:
        assert mark.first is not None and mark.last is not None
        mark.move = f"move{word_state(edit).ids.annotation()}"
        move_anchors.enclose(edit, mark.first, mark.last, W.moveFromRangeStart, mark.move)


def _is_wrapper(mark: Mark) -> bool:
    return mark.formatting is not None or mark.kind == "link"


def _inline(edit: Edit, element: Element) -> Element:
    """The element, or for a run's child a run that holds nothing else."""
    return extents.own_run(edit, element) if xml.parent_of(element).tag == W.r else element


def _shell(edit: Edit, element: Element) -> Element:
    """A copy of a wrapper without its content, or of one of a field's own runs."""
    copy = xml.clone(element)
    if element.tag == W.r:
        order.drop(copy.find(W.rPr), W.rPrChange)
    else:
        holder = order.ensure(copy, W.sdtContent) if copy.tag == W.sdt else copy
        holder[:] = []
    return copy if edit.author is None else word_state(edit).ids.renew(copy)


def _piece_at(pieces: Sequence[Piece], offset: int) -> Piece:
    return pieces[bisect_right(pieces, offset, key=lambda piece: piece.start) - 1]


def _isolated(edit: Edit, pieces: Sequence[Piece], change: Change) -> list[Element]:
    """Runs that hold exactly the characters that go."""
    found = []
    for item, text in reversed(list(atom_plan.stretches(change.old))):
        end = item.start + len(text)
        while isinstance(item, Atom) and not item.thing and end > item.start:
            piece = _piece_at(pieces, end - 1)
            found.append(runs.isolate(edit, piece, item.start, end))
            end = piece.start
    return found
