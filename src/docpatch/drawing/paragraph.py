"""An `a:p` as flat text, and the edits that add, split and join paragraphs."""

import re
from collections.abc import Sequence
from typing import Self

from lxml import etree

from docpatch.drawing import reader, values
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Model
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.paragraph import Paragraph, PlacedHunk
from docpatch.text.splice_plan import InFieldError
from docpatch.text.stream import Enclosure, Piece, Stream

_PROOFING = ("dirty", "err", "smtClean")


def level_of(paragraph: Element) -> int:
    """From 0 to 8."""
    return min(8, max(0, int(values.number(xml.attribute(paragraph, A.pPr, "lvl")))))


def make_runs(text: str, formatting: Element | None) -> list[Element]:
    """Runs and line breaks of literal text, formatted as an `a:rPr` or `a:endParaRPr` says."""
    found = []
    for font in [] if formatting is None else reader.symbol_fonts(formatting)[-1:]:
        from docpatch.package import symbols

        text = "".join(c if c.isascii() else symbols.encoded(c, font.get("typeface", "")) for c in text)
    for chunk in filter(None, re.split("(\v)", text)):
        run = xml.make(A.br) if chunk == "\v" else xml.make(A.r, None, xml.make(A.t, text=chunk))
        if formatting is not None:
            run.insert(0, renamed(formatting, A.rPr))
        found.append(run)
    return found


class DrawingParagraph(Paragraph):
    def __init__(self, model: Model, part: str, element: Element) -> None:
        super().__init__(model, part, element)
        self.model = model

    def run_format(self, run: Element) -> bytes:
        properties = run.find(A.rPr)
        if properties is None:
            return b""
        attributes = "".join(
            f"{name}={value};" for name, value in properties.items() if name not in _PROOFING
        )
        return attributes.encode() + b"".join(etree.tostring(child, with_tail=False) for child in properties)

    def mark_scripts(self, edit: Edit, hunks: Sequence[Hunk]) -> None:
        if any(hunk.text and max(hunk.text) >= "\u0590" for hunk in hunks):
            from docpatch.drawing import text_format

            text_format.mark_languages(edit, self, hunks)

    def isolate(self, edit: Edit, start: int, end: int) -> list[Element]:
        with edit.steps.divide(self.element):
            found = [isolate(piece, start, end) for piece in reversed([*self.pieces_in(start, end)])]
        return found[::-1]

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """A field is one run, so a range that cuts it takes all of it."""
        if start >= end:
            return start, end
        first, last = self.piece_at(start), self.piece_at(end - 1)
        return first.start if _is_field(first.run) else start, last.end if _is_field(last.run) else end

    def format_runs(self, edit: Edit, start: int, end: int, wanted: RunFormat) -> None:
        from docpatch.drawing import text_format

        text_format.format_runs(edit, self, start, end, wanted)

    def format(self, edit: Edit, wanted: ParagraphFormat) -> None:
        from docpatch.drawing import text_format

        text_format.format_paragraph(edit, self, wanted)

    def add(self, edit: Edit, beside: Element, *, after: bool, style: str | None = None) -> Self:
        if style is not None:
            raise DocpatchError("INVALID_REQUEST", 'Slides have no paragraph styles. Use "level" instead.')
        element = xml.make(A.p, None, *map(xml.clone, self.element.findall(A.pPr)))
        run = self.usual_run()
        formatting = self.element.find(A.endParaRPr) if run is None else run.find(A.rPr)
        if formatting is not None:
            element.append(renamed(formatting, A.endParaRPr))
        edit.steps.insert(element, after=beside) if after else edit.steps.insert(element, before=beside)
        return self._sibling(element)

    def join(self, edit: Edit, following: Self) -> None:
        first, second = self.element, following.element
        if next(first.itersiblings(A.p), None) is not second:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "Only neighbours in one shape or cell can be joined."
            )
        edit.rewritten.add(first)
        with edit.steps.join(first, second, len(self.text), keep=first):
            _append(first, content(second))

    def dissolve(self, edit: Edit) -> None:
        """A paragraph that still holds an equation stays, as does the last one."""
        element = self.element
        if len(xml.parent_of(element).findall(A.p)) > 1 and all(
            child.tag == A.r for child in content(element)
        ):
            edit.steps.remove(element)

    def _sibling(self, element: Element) -> Self:
        return type(self)(self.model, self.part, element)

    def _read(self) -> Stream:
        return reader.read(self.element)

    def _splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        """Work from the right, and remove nothing until the end, so that the pieces as read stay usable."""
        doomed: list[Element] = []
        for placed in reversed(placed_hunks):
            start, end, text, like, _ = placed.hunk
            host = self.piece_at(like) if like >= 0 else None
            leaf = None if host is None or not _fits_in_place(host, placed) else host.run.find(A.t)
            covered = [piece for piece in self.pieces_in(start, end) if leaf is None or piece is not host]
            runs = [isolate(piece, start, end) for piece in reversed(covered)]
            doomed += runs
            if host is not None and leaf is not None:
                old = leaf.text or ""
                leaf.text = old[: max(start - host.start, 0)] + text + old[min(end, host.end) - host.start :]
            elif text:
                self._insert(placed, host, runs[0] if runs else None)
        if doomed and len(doomed) == len(content(self.element)):
            keep_formatting(edit, self.element, doomed[-1])
        for run in doomed:
            xml.remove(run)

    def _insert(self, placed: PlacedHunk, host: Piece | None, replaced: Element | None) -> None:
        offset, text = placed.hunk.start, placed.hunk.text
        if not self.pieces:
            _append(self.element, make_runs(text, typing_properties(self.element)))
            return
        side = self.piece_at(offset - placed.after) if replaced is None else None
        formatting = (
            side.run if host is None and side is not None else host.run if host else self.element
        ).find(A.rPr)
        runs = make_runs(text, formatting)
        if host is None:  # Beside a link with no other text to follow.
            for run in runs:
                order.drop(run.find(A.rPr), A.hlinkClick)
        anchor = replaced if side is None else divide(side, offset, after=placed.after)
        assert anchor is not None
        for run in reversed(runs) if placed.after else runs:
            anchor.addnext(run) if placed.after else anchor.addprevious(run)

    def _split(self, edit: Edit, offset: int) -> Self:
        first = self.element
        second = xml.make(A.p, None, *map(xml.clone, first.iterchildren(A.pPr, A.endParaRPr)))
        last = self.pieces[-1].run.find(A.rPr) if self.pieces and offset == len(self.text) else None
        with edit.steps.split(first, second, offset):
            _append(second, self._content_from(offset))
        if last is not None:
            edit.steps.put(second, renamed(last, A.endParaRPr))
        return self._sibling(second)

    def _content_from(self, offset: int) -> list[Element]:
        """Divide the paragraph's content at an offset, and give what lies after it."""
        if offset in (0, len(self.text)):
            return content(self.element) if self.text[offset:] else []
        left = self.piece_at(offset - 1)
        if left.run.tag == A.fld and offset < left.end:
            raise InFieldError(Enclosure("field", None, None, left.run.get("type", "")))
        return [e for e in divide(left, offset, after=True).itersiblings("*") if e.tag != A.endParaRPr]


def formatting_holders(paragraph: Element) -> list[tuple[Element, str]]:
    """Each run, or else the empty paragraph itself, with the tag of its run properties."""
    return [(run, A.rPr) for run in paragraph.iterchildren(A.r, A.fld, A.br)] or [(paragraph, A.endParaRPr)]


def sized_holders(paragraph: Element) -> list[tuple[Element, str]]:
    """As `formatting_holders`, and the paragraph's end if that has properties, since its size takes room too."""
    ends = [(paragraph, A.endParaRPr) for _ in paragraph.findall(A.endParaRPr)]
    return list(dict.fromkeys([*formatting_holders(paragraph), *ends]))


def typing_properties(paragraph: Element) -> Element | None:
    """Those that text typed into an empty paragraph gets."""
    blank = paragraph.find(f"{A.r}/{A.rPr}")
    return paragraph.find(A.endParaRPr) if blank is None else blank


def keep_formatting(edit: Edit, paragraph: Element, run: Element) -> None:
    """An emptied paragraph remembers its formatting for whatever is typed there next."""
    if (formatting := run.find(A.rPr)) is not None and paragraph.find(A.endParaRPr) is None:
        edit.steps.put(paragraph, renamed(formatting, A.endParaRPr))


def content(paragraph: Element) -> list[Element]:
    return [child for child in xml.children(paragraph) if child.tag not in (A.pPr, A.endParaRPr)]


def _append(paragraph: Element, children: list[Element]) -> None:
    """A run after `a:endParaRPr` would not show."""
    paragraph.extend([*children, *paragraph.findall(A.endParaRPr)])


def renamed(formatting: Element, tag: str) -> Element:
    copy = xml.clone(formatting)
    copy.tag = tag
    if tag == A.endParaRPr or formatting.tag == A.endParaRPr:
        order.drop(copy, A.hlinkClick, A.hlinkMouseOver)
        copy.attrib.pop("err", "")
    return copy


def _fits_in_place(host: Piece, placed: PlacedHunk) -> bool:
    start, end, text, *_ = placed.hunk
    empties = not text and start <= host.start and host.end <= end
    return host.run.tag == A.r and host.start <= end and start <= host.end and not (empties or "\v" in text)


def _is_field(run: Element) -> bool:
    return run.tag == A.fld and bool(run.get("type"))


def divide(piece: Piece, offset: int, *, after: bool) -> Element:
    """Make a run end (`after`) or start at an offset. What lies before it stays in the same element."""
    run, at = piece.run, offset - piece.start
    text = run.findtext(A.t) or ""
    if not 0 < at < len(text) or _is_field(run):
        return run
    rest = xml.clone(run)
    order.ensure(run, A.t).text, order.ensure(rest, A.t).text = text[:at], text[at:]
    run.addnext(rest)
    return run if after else rest


def isolate(piece: Piece, start: int, end: int) -> Element:
    divide(piece, end, after=True)
    return divide(piece, start, after=False)
