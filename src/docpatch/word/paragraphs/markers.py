"""Puts something that has no text, such as a bookmark's end or a note's reference, at an edge of some text."""

from collections.abc import Sequence

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.paragraph import Span
from docpatch.word.paragraphs import extents, reader, runs
from docpatch.word.revisions import tracking


def require_word_text(spans: Sequence[Span]) -> None:
    if not spans or spans[0].paragraph.element.tag != W.p:
        raise DocpatchError("INVALID_REQUEST", "Address a paragraph, or something that holds text.")


def put(edit: Edit, span: Span, element: Element, *, at_end: bool) -> None:
    """It goes outside any revision, and outside a link, field or control that has its edge there."""
    paragraph, offset = span.paragraph, span.end if at_end else span.start
    leaves = [xml.tag_of(leaf) for leaf in element.iter(*reader.NOTE_REFERENCES, W.drawing)]
    with edit.steps.inline(paragraph.element, *(leaves or [xml.tag_of(element)])):
        if offset == len(paragraph.text) and (at_end or offset):
            paragraph.element.append(element)
        elif offset == 0:
            paragraph.element.insert(reader.content_start(paragraph.element), element)
        else:
            anchor = _anchor(edit, span, offset, after=at_end)
            while xml.parent_of(anchor).tag in tracking.MARKS:
                anchor = tracking.step_out(edit, anchor, after=at_end)
            anchor.addnext(element) if at_end else anchor.addprevious(element)


def _anchor(edit: Edit, span: Span, offset: int, *, after: bool) -> Element:
    piece, other = (span.paragraph.piece_at(offset - side) for side in (after, not after))
    edges = (e.last if after else e.first for e in piece.enclosures if e not in other.enclosures)
    if (edge := next((found for found in edges if found is not None), None)) is None:
        return runs.divide(edit, piece, offset, after=after)
    return extents.own_run(edit, edge) if edge.tag == W.fldChar else edge
