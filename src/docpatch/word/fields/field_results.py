"""Reads and rewrites the result of a field that lies in one paragraph."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from docpatch.package.fields import Field
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.content import RunFormat
from docpatch.text.paragraph import PlacedHunk, Span
from docpatch.word import anchors
from docpatch.word.fields import field_codes
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import extents, hidden_text, runs
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracking


def of_marker(begin: Element) -> Field:
    paragraph = inline_holder(begin)
    fields = field_codes.fields_in([] if paragraph is None else [paragraph])
    return next((field for field in fields if field.begin is begin), Field(begin))


def result_span(model: WordModel, part: str, begin: Element) -> Span | None:
    if (element := inline_holder(begin)) is None:
        return None
    whole = Span.whole(model.paragraph(part, element))
    own = [piece for piece in whole.paragraph.pieces if any(e.first is begin for e in piece.enclosures)]
    start = own[0].start if own else anchors.offset_of(whole, begin, 0)
    return whole._replace(start=start, end=own[-1].end if own else start)


def write_result(edit: Edit, model: WordModel, part: str, field: Field, text: str) -> bool:
    """Returns False, having done nothing, for a field that ends in another paragraph."""
    span = None if field.begin is None else result_span(model, part, field.begin)
    if span is None or field.end is None or inline_holder(field.end) is not span.paragraph.element:
        return False
    if span.text and span.text != text:
        span.paragraph.splice(edit, [PlacedHunk(Hunk(span.start, span.end, text, span.start))])
    elif text and not span.text:
        paragraph, hunk = span.paragraph, Hunk(span.start, span.end, text)
        adds = [W.fldChar] if field.separate is None else []
        with edit.steps.splice(paragraph.element, paragraph.text, [hunk], adds=adds):
            _start_result(edit, field, field.end, text)
        edit.rewritten.add(paragraph.element)
    return True


def write_shifts(edit: Edit, model: WordModel, span: Span, wanted: Sequence[str | None]) -> None:
    """Raise and lower a result's characters like those that it repeats, as in CO₂."""
    if not any(wanted) or not len(wanted) == len(span.text) == len(now := hidden_text.shifts(model, span)):
        return
    start = span.start
    for (shift, was), group in groupby(zip(wanted, now, strict=True)):
        end = start + len(list(group))
        if shift != was:
            setting = replace(RunFormat(), **{shift or was or "": shift is not None})
            span.paragraph.format_runs(edit, start, end, setting)
        start = end


def _start_result(edit: Edit, field: Field, end: Element, text: str) -> None:
    if end.tag == W.fldSimple:
        end.extend(tracking.as_inserted(edit, [runs.make_run(text)]))
        return
    last = extents.own_run(edit, end)
    if field.separate is None:
        last.addprevious(field_codes.make_field("", [], last.find(W.rPr))[2])
    tracking.insert_runs(edit, [runs.make_run(text, last.find(W.rPr))], last, after=False)
