"""A `w:p` as flat text, and the edits that add, split and join paragraphs."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Self

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.paragraph import Paragraph, Piece, Step
from docpatch.text.planning import InFieldError
from docpatch.word.ids import Ids
from docpatch.word.markup import tracking
from docpatch.word.paragraphs import reading, runs
from docpatch.word.paragraphs.successors import Successors
from docpatch.word.stories import neighbour

if TYPE_CHECKING:
    from docpatch.word.model import WordModel


class WordParagraph(Paragraph):
    def __init__(self, model: "WordModel", part: str, element: Element) -> None:
        super().__init__(part, element)
        self.model = model

    def look(self, run: Element) -> bytes:
        properties = run.find(W.rPr)
        return b"" if properties is None else b"".join(map(etree.tostring, tracking.recordable(properties)))

    @property
    def is_deleted(self) -> bool:
        return reading.is_deleted(self.element)

    def ending(self, following: Paragraph) -> str:
        are_siblings = self.element.getparent() is following.element.getparent()
        return "" if reading.is_mark_deleted(self.element) and are_siblings else "\n"

    def isolate(self, edit: Edit, start: int, end: int) -> list[Element]:
        found = [runs.isolate(edit, piece, start, end) for piece in reversed([*self.pieces_in(start, end)])]
        self.reread()
        return found[::-1]

    def format_runs(self, edit: Edit, start: int, end: int, wanted: RunFormat) -> None:
        from docpatch.word.looks import formatting

        formatting.format_runs(edit, self, start, end, wanted)

    def format(self, edit: Edit, wanted: ParagraphFormat) -> None:
        from docpatch.word.looks import formatting

        formatting.format_paragraph(edit, self, wanted)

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
            edit.kept(Successors).joined.add(first)
            return
        wanted = self._characters() + following._characters()
        edit.allow.subtree(first)
        edit.allow.remove(second)
        if edit.author is not None:
            take_format(edit, second, first)
            order.drop(first, W.pPr)
            first[:0] = second.findall(W.pPr)
        else:
            _take_mark(first, second)
        first.extend(
            [*taken_between(edit, first, second), *(child for child in second if child.tag != W.pPr)]
        )
        xml.remove(second)
        self.reread()
        edit.confirm(self._characters() == wanted, "the joined paragraph keeps all text and looks")

    def dissolve(self, edit: Edit) -> None:
        element = self.element
        following, previous = (neighbour(edit.package, element, after=side) for side in (True, False))
        if ends_section(element):
            return
        if following is not None and following.tag == W.p:
            self._dissolve_into(edit, following)
            return
        while edit.author and previous is not None and reading.is_mark_deleted(previous):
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
        markers = [child for child in xml.children(element) if not is_blank(child)]
        edit.allow.remove(element)
        if markers:
            markers += taken_between(edit, element, following)
            edit.allow.subtree(following)
            position = int(following.find(W.pPr) is not None)
            following[position:position] = markers
        xml.remove(element)

    def _read(self) -> list[Piece]:
        return reading.pieces(self.element, self.model.open_fields(self.element))

    def _splice(self, edit: Edit, steps: Sequence[Step]) -> None:
        runs.splice(edit, self, steps)

    def _split(self, edit: Edit, offset: int) -> Self:
        first = self.element
        edit.allow.subtree(first)
        edit.allow.insert(xml.parent_of(first), first)
        moving = self._children_from(edit, offset)
        second = xml.make(W.p, None, *map(xml.clone, first.findall(W.pPr)))
        first.addnext(edit.kept(Ids).renew(second))
        edit.kept(Ids).stamp(second)
        second.extend(moving)
        # The old mark, with any section break or revision on it, now ends the second half.
        order.drop(first.find(W.pPr), W.sectPr)
        order.drop(first.find(f"{W.pPr}/{W.rPr}"), *tracking.MARKS)
        if edit.author is not None:
            tracking.mark_paragraph(edit, first, W.ins)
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
            if parent.tag in (W.sdtContent, W.fldSimple, W.rubyBase):
                message = (
                    "A paragraph cannot end inside an inline control or field. Use \\u000b for a line break."
                )
                raise DocpatchError("UNSUPPORTED_OPERATION", message)
            anchor = tracking.step_out(edit, anchor, after=True)
        return list(runs.past_notes(anchor, " ").itersiblings())

    def blank_like(self, edit: Edit, style: str | None, *, after: bool) -> Element:
        styles, pieces = self.model.styles, self.pieces
        joined = edit.kept(Successors).joined
        for earlier in (
            takewhile(joined.__contains__, self.element.itersiblings(W.p, preceding=True)) if joined else ()
        ):
            pieces = reading.pieces(earlier) + pieces
        own = styles.of(self.element)
        wanted = own if style is None else self.model.style_id(edit, style)
        is_heading = styles.heading_level(self.element) or styles.name(own) == "Title"
        if (
            style is None
            and after
            and is_heading
            and not _reads_as_clause("".join(piece.text for piece in pieces))
        ):
            wanted = reading.value(styles.by_id.get(own or ""), W.next) or own
        if wanted != own:
            return blank_paragraph(None if wanted == styles.default_id else wanted)
        element = xml.make(W.p)
        if (properties := self.element.find(W.pPr)) is not None:
            element.append(copy := tracking.recordable(properties))
            order.drop(copy, W.pageBreakBefore)
            if (mark := properties.find(W.rPr)) is not None:
                order.insert(copy, tracking.recordable(mark))
        if (run := self.usual_run(pieces)) is not None:
            element.append(runs.make_run("", run.find(W.rPr)))
        return element


def _reads_as_clause(text: str) -> bool:
    """Contracts number their clauses through heading styles, and what follows a clause is another."""
    ending = text.rstrip().rstrip('"”’)').removesuffix(" and").removesuffix(" or")[-1:]
    return len(text) > 150 or (len(text) > 40 and ending in ".:,。") or ending in (";", "；")


def blank_paragraph(style_id: str | None = None) -> Element:
    if style_id is None:
        return xml.make(W.p)
    return xml.make(W.p, None, xml.make(W.pPr, None, xml.make(W.pStyle, {W.val: style_id})))


def place_block(
    edit: Edit, paragraph: Element, beside: Element, *, after: bool, in_section: bool = False
) -> None:
    """Put a new paragraph next to a block, and track its mark. `in_section`, it takes over a break after text."""
    if after:
        beside = last_of_joined(edit, beside)
        edit.allow.insert(xml.parent_of(beside), beside)
        beside.addnext(paragraph)
    else:
        edit.allow.insert_before(beside)
        beside.addprevious(paragraph)
    edit.kept(Ids).stamp(paragraph)
    takes_break = after and in_section and ends_section_with_text(edit, beside)
    if takes_break:
        with edit.allow.supporting():
            edit.allow.properties(beside, "w:pPr/w:sectPr")
        for section in beside.findall(f"{W.pPr}/{W.sectPr}"):
            order.insert(order.ensure(paragraph, W.pPr), xml.clone(section))
            xml.remove(section)
    if edit.author is None:
        return
    following = neighbour(edit.package, paragraph, after=True)
    is_last = following is None and xml.parent_of(paragraph).tag != W.sdtContent
    if takes_break or (is_last and has_plain_mark(beside) and not ends_section(beside)):
        # The last mark of a section, cell or story cannot be removed. As Word does, call the one before it
        # new, and let the last one remember the old formatting.
        with edit.allow.supporting():
            tracking.mark_paragraph(edit, beside, W.ins)
        old, own = order.ensure(beside, W.pPr), order.ensure(paragraph, W.pPr)
        for record in old.iterchildren(W.pPrChange):
            order.put(own, edit.kept(Ids).renew(xml.clone(record)))
        tracking.record_change(edit, own, tracking.recordable(old))
    else:
        tracking.mark_paragraph(edit, paragraph, W.ins)


def ends_section_with_text(edit: Edit, block: Element) -> bool:
    """Such a paragraph is the section's last. An empty one that was there is the break itself."""
    is_new = block not in edit.package.places
    return ends_section(block) and has_plain_mark(block) and (is_new or bool(reading.text_of(block)))


def has_plain_mark(block: Element) -> bool:
    return block.tag == W.p and all(tracking.mark_of(block, tag) is None for tag in tracking.MARKS)


def separate_tables(edit: Edit, blocks: list[Element]) -> None:
    """Word joins tables that touch, and a cell or story ends with a paragraph."""
    for block, after in ((blocks[0], False), (blocks[-1], True)):
        other = neighbour(edit.package, block, after=after)
        if block.tag == W.tbl and (after if other is None else other.tag == W.tbl):
            place_block(edit, blank_paragraph(), block, after=after)


def last_of_joined(edit: Edit, block: Element) -> Element:
    """Text whose mark is deleted ends with a later mark. A paragraph put before that would join it.

    Another author's join may yet be rejected, so no text is passed over for its sake.
    """
    if not (
        reading.is_mark_deleted(block) and (reading.text_of(block) or block in edit.kept(Successors).joined)
    ):
        return block
    while (mark := tracking.mark_of(block, W.del_)) is not None:
        following = neighbour(edit.package, block, after=True)
        if following is None or following.tag != W.p:
            break
        if mark.get(W.author) != edit.author and reading.text_of(following):
            break
        block = following
    return block


def taken_between(edit: Edit, first: Element, second: Element) -> list[Element]:
    """The markers between two paragraphs that become one. Left there, a range could end before it starts."""
    markers = list(takewhile(lambda sibling: sibling is not second, first.itersiblings("*")))
    for marker in markers:
        edit.allow.remove(marker)
    return markers


def ends_section(paragraph: Element) -> bool:
    return paragraph.find(f"{W.pPr}/{W.sectPr}") is not None


def is_blank(child: Element) -> bool:
    return child.tag in (W.pPr, W.proofErr) or (child.tag == W.r and all(c.tag == W.rPr for c in child))


def _take_mark(first: Element, second: Element) -> None:
    """The joined paragraph ends as the second did: with its section break, and any revision of its mark."""
    order.drop(first.find(f"{W.pPr}/{W.rPr}"), *tracking.MARKS)
    for section in second.findall(f"{W.pPr}/{W.sectPr}"):
        order.insert(order.ensure(first, W.pPr), section)
    for tag in tracking.MARKS:
        if (mark := tracking.mark_of(second, tag)) is not None:
            order.insert(order.ensure(first, W.pPr, W.rPr), mark)


def take_format(edit: Edit, paragraph: Element, model: Element) -> None:
    """Give a paragraph another's formatting, as a tracked change."""
    wanted = [child for properties in model.findall(W.pPr) for child in tracking.recordable(properties)]
    if not wanted and paragraph.find(W.pPr) is None:
        return
    edit.allow.properties(paragraph, "w:pPr")
    properties = order.ensure(paragraph, W.pPr)
    with tracking.changing(edit, properties):
        properties[:] = [*wanted, *properties.iterchildren(W.rPr, W.sectPr, W.pPrChange)]
