"""Inserts and removes the fields of a deck: slide numbers and dates."""

from collections.abc import Sequence

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.slides.guids import guid
from docpatch.slides.model import slides_model
from docpatch.slides.pages import placeholders
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text import fields
from docpatch.text.field_request import FieldRequest
from docpatch.text.paragraph import Span

_DATE_TYPES = {"short": "datetime1", "day_first": "datetime3", "long": "datetime4"}


def insert(edit: Edit, span: Span, wanted: FieldRequest) -> Span:
    paragraph = _plain(span)
    if paragraph.widened(span.start, span.end) != (span.start, span.end):
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That text lies partly in a field. Take all of it or none."
        )
    if wanted.kind == "date":
        date_format = wanted.date_format or "short"
        if date_format == "iso":
            raise DocpatchError(
                "INVALID_REQUEST", 'PowerPoint has no "iso" date. Use "short", "long" or "day_first".'
            )
        type_, text = _DATE_TYPES[date_format], fields.today(edit, date_format)
    elif wanted.kind in ("slide_number", "page"):
        model = slides_model(edit)
        type_, text = "slidenum", placeholders.number_shown(model, model.page(paragraph.part))
    else:
        raise DocpatchError("INVALID_REQUEST", 'Slides have only "slide_number" and "date" fields.')
    result = fields.write_result(edit, span, text)
    field, *rest = runs = paragraph.isolate(edit, result.start, result.end)
    hunk = Hunk(result.start, result.end, text, result.start)  # A field is one run, formatted as the first.
    replaced = [run for run in runs if run.tag == A.fld]
    with edit.steps.splice(paragraph.element, paragraph.text, [hunk], adds=[A.fld], drops=replaced):
        for run in rest:
            xml.remove(run)
        field.tag = A.fld
        field.set("id", guid(edit, paragraph.part, type_))
        field.set("type", type_)
        field[-1].text = text
    return result


def remove(edit: Edit, spans: Sequence[Span], *, keep_text: bool) -> bool:
    """Returns whether there was a field."""
    found = [
        (_plain(span), field)
        for span in spans
        for field in span.paragraph.element.iterchildren(A.fld)
        if span.is_whole
        or any(piece.run is field for piece in span.paragraph.pieces_in(span.start, span.end))
    ]
    for paragraph, field in found:
        own = [Hunk(piece.start, piece.end, "") for piece in paragraph.pieces if piece.run is field]
        with edit.steps.splice(paragraph.element, paragraph.text, [] if keep_text else own, drops=[field]):
            if keep_text and own:
                field.addprevious(xml.make(A.r, None, *field.iterchildren(A.rPr, A.t)))
            xml.remove(field)
        if not keep_text:
            edit.rewritten.add(paragraph.element)
    edit.confirm(all(field.getparent() is None for _, field in found), "the fields are gone")
    return bool(found)


def _plain(span: Span) -> SlideParagraph:
    if not isinstance(span.paragraph, SlideParagraph):
        raise DocpatchError("UNSUPPORTED_OPERATION", "A chart's fields are kept, not edited.")
    span.paragraph.require_plain_shape()
    return span.paragraph
