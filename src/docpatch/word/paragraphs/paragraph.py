"""A `w:p` as flat text, and the edits that add, split and join paragraphs."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Self

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.paragraph import Paragraph, PlacedHunk
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Piece, Stream
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader, runs
from docpatch.word.paragraphs.paragraph_marks import (
    blank_paragraph,
    ends_section,
    is_blank,
    last_of_joined,
    markers_between,
    place_block,
    take_format,
)
from docpatch.word.revisions import tracking
from docpatch.word.stories import neighbour

if TYPE_CHECKING:
    from docpatch.text.content import ParagraphFormat, RunFormat


class WordParagraph(Paragraph):
    def __init__(self, model: WordModel, part: str, element: Element) -> None:
        super().__init__(model, part, element)
        self.model = model

    def run_format(self, run: Element) -> bytes:
        own = next(run.iterchildren(W.rPr), None)
        kept = (
            () if own is None else (e for e in xml.children(own) if e.tag not in tracking.NOT_RECORDED[W.rPr])
        )
        every = (inner for each in kept for inner in (each.iter("*") if len(each) else (each,)))
        return msgspec.json.encode([(inner.tag, inner.items()) for inner in every])

    @property
    def is_deleted(self) -> bool:
        return reader.is_deleted(self.element)

    def ending(self, following: Paragraph) -> str:
        are_siblings = self.element.getparent() is following.element.getparent()
        return "" if reader.is_mark_deleted(self.element) and are_siblings else "\n"

    def mark_scripts(self, edit: Edit, hunks: Sequence[Hunk]) -> None:
        may_be_rtl = any(map(reader.is_on, self.element.iter(W.rtl)))
        if any(hunk.text and (may_be_rtl or max(hunk.text) >= "\u0590") for hunk in hunks):
            from docpatch.word.formatting import scripts

            scripts.mark(edit, self, hunks)

    def isolate(self, edit: Edit, start: int, end: int) -> list[Element]:
        with edit.steps.divide(self.element):
            found = [
                runs.isolate(edit, piece, start, end) for piece in reversed([*self.pieces_in(start, end)])
            ]
        return found[::-1]

    def prompt_styles(self) -> Collection[str]:
        return self.model.styles.of_prompts

    def format_runs(self, edit: Edit, start: int, end: int, wanted: "RunFormat") -> None:
        from docpatch.word.formatting import direct_format

        direct_format.format_runs(edit, self, start, end, wanted)

    def format(self, edit: Edit, wanted: "ParagraphFormat") -> None:
        from docpatch.word.formatting import direct_format

        direct_format.format_paragraph(edit, self, wanted)

    def add(self, edit: Edit, beside: Element, *, after: bool, style: str | None = None) -> Self:
        element = self.blank_like(edit, style, after=after)
        place_block(edit, element, beside, after=after, in_section=True)
        return type(self)(self.model, self.part, element)

    def join(self, edit: Edit, following: Self) -> None:
        first, second = self.element, following.element
        if neighbour(edit.package, first, after=True) is not second or ends_section(first):
            message = "Paragraphs cannot be joined across a table, a control's edge or a section break."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        edit.rewritten.update((first, second))
        if edit.author is not None and not tracking.is_own_insertion(edit, tracking.mark_of(first, W.ins)):
            # Once the first mark is gone, the second one formats the whole.
            tracking.mark_paragraph(edit, first, W.del_)
            for later in dict.fromkeys((second, last_of_joined(edit, second))):
                take_format(edit, later, first)
            word_state(edit).successors.joined.add(first)
            return
        if edit.author is not None:
            take_format(edit, second, first)
        edit.steps.move(markers_between(first, second), into=first)
        with edit.steps.join(first, second, len(self.text), keep=first):
            if edit.author is not None:
                order.drop(first, W.pPr)
                first[:0] = second.findall(W.pPr)
            else:
                _take_mark(first, second)
            first.extend([child for child in second if child.tag != W.pPr])

    def dissolve(self, edit: Edit) -> None:
        element = self.element
        following, previous = (neighbour(edit.package, element, after=side) for side in (True, False))
        if ends_section(element):
            return
        if following is not None and following.tag == W.p:
            self._dissolve_into(edit, following)
            return
        while edit.author and previous is not None and reader.is_mark_deleted(previous):
            previous = neighbour(edit.package, previous, after=False)
        if previous is not None and previous.tag == W.p and not ends_section(previous):
            if neighbour(edit.package, previous, after=True) is element:
                type(self)(self.model, self.part, previous).join(edit, self)
            else:
                tracking.mark_paragraph(edit, previous, W.del_)
                take_format(edit, element, previous)
            edit.gone.add(element)

    def _dissolve_into(self, edit: Edit, following: Element) -> None:
        element = self.element
        edit.gone.add(element)
        if edit.author is not None and not tracking.is_own_insertion(edit, tracking.mark_of(element, W.ins)):
            tracking.mark_paragraph(edit, element, W.del_)
            return
        if all(map(is_blank, xml.children(element))):
            edit.steps.remove(element)
            return
        edit.steps.move(markers_between(element, following), into=element)
        with edit.steps.join(element, following, len(self.text), keep=following):
            position = reader.content_start(following)
            following[position:position] = [child for child in xml.children(element) if not is_blank(child)]

    def _read(self) -> Stream:
        return reader.read(self.element, open_fields=self.model.open_fields(self.element))

    def _splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        runs.splice(edit, self, placed_hunks)

    def _split(self, edit: Edit, offset: int) -> Self:
        first = self.element
        ids = word_state(edit).ids
        second = ids.renew(xml.make(W.p, None, *map(xml.clone, first.findall(W.pPr))))
        with edit.steps.split(first, second, offset):
            ids.stamp(second)
            second.extend(self._children_from(edit, offset))
            # The old mark, with any section break or revision on it, now ends the second half.
            for section in first.findall(f"{W.pPr}/{W.sectPr}"):
                order.put(order.ensure(second, W.pPr), section)
            order.drop(first.find(f"{W.pPr}/{W.rPr}"), *tracking.MARKS)
            if edit.author is not None:
                order.put(order.ensure(first, W.pPr, W.rPr), tracking.revision(edit, W.ins))
        return type(self)(self.model, self.part, second)

    def _children_from(self, edit: Edit, offset: int) -> list[Element]:
        """Divide the paragraph's children at an offset, and give those after it."""
        if offset in (0, len(self.text)):
            return [child for child in self.element if child.tag != W.pPr] if self.text[offset:] else []
        left, right = self.piece_at(offset - 1), self.piece_at(offset)
        for enclosure in left.enclosures:
            if enclosure in right.enclosures and enclosure.kind == "field":
                raise InFieldError(enclosure)
        leaving = next((e.last for e in left.enclosures if e not in right.enclosures), None)
        anchor = runs.divide(edit, left, offset, after=True) if leaving is None else leaving
        while (parent := xml.parent_of(anchor)) is not self.element:
            if parent.tag == W.sdtContent and reader.is_unseen(xml.parent_of(parent)):
                edit.steps.unwrap(xml.parent_of(parent), content=parent)
                continue
            if parent.tag in (W.sdtContent, W.fldSimple, W.rubyBase):
                message = (
                    "A paragraph cannot end inside an inline control or field. Use \\u000b for a line break."
                )
                raise DocpatchError("UNSUPPORTED_OPERATION", message)
            anchor = tracking.step_out(edit, anchor, after=True)
        return list(runs.past_notes(anchor, " ").itersiblings())

    def blank_like(self, edit: Edit, style: str | None, *, after: bool) -> Element:
        styles, pieces = self.model.styles, self._joined_pieces(edit)
        own = styles.of(self.element)
        wanted = own if style is None else self.model.style_id(edit, style)
        is_heading = styles.heading_level(self.element) or styles.name(own) == "Title"
        text = "".join(piece.text for piece in pieces)
        if style is None and after and is_heading and not _reads_as_clause(text):
            wanted = reader.value(styles.by_id.get(own or ""), W.next) or own
        if wanted != own:
            return blank_paragraph(None if wanted == styles.default_id else wanted)
        element = xml.make(W.p)
        if (properties := self.element.find(W.pPr)) is not None:
            element.append(copy := tracking.recordable(properties))
            order.drop(copy, W.pageBreakBefore)
            if (mark := properties.find(W.rPr)) is not None:
                mark = order.insert(copy, tracking.recordable(mark))
                mark[:] = {own.tag: own for own in mark}.values()  # LibreOffice writes some of them twice.
                order.drop(mark, W.vanish, W.specVanish, W.vertAlign)
        if (run := self.usual_run(pieces)) is not None:
            element.append(runs.make_run("", run.find(W.rPr)))
        return element

    def _joined_pieces(self, edit: Edit) -> list[Piece]:
        """With those of the paragraphs that this patch has joined to it."""
        joined, pieces = word_state(edit).successors.joined, self.pieces
        earlier = self.element.itersiblings(W.p, preceding=True) if joined else ()
        for paragraph in takewhile(joined.__contains__, earlier):
            pieces = reader.read(paragraph).pieces + pieces
        return pieces


def _reads_as_clause(text: str) -> bool:
    """Contracts number their clauses through heading styles, and what follows a clause is another."""
    ending = text.rstrip().rstrip('"”’)').removesuffix(" and").removesuffix(" or")[-1:]
    return len(text) > 150 or (len(text) > 40 and ending in ".:,。") or ending in (";", "；")


def _take_mark(first: Element, second: Element) -> None:
    """The joined paragraph ends as the second did: with its section break, and any revision of its mark."""
    order.drop(first.find(f"{W.pPr}/{W.rPr}"), *tracking.MARKS)
    for section in second.findall(f"{W.pPr}/{W.sectPr}"):
        order.insert(order.ensure(first, W.pPr), section)
    for tag in tracking.MARKS:
        if (mark := tracking.mark_of(second, tag)) is not None:
            order.insert(order.ensure(first, W.pPr, W.rPr), mark)
