"""Inserts and removes a Word document's fields. Their code comes from a fixed list."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from docpatch.errors import DocpatchError
from docpatch.package.fields import LEAVES, Field, quoted, read_fields
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text import fields
from docpatch.text.field_request import FieldRequest
from docpatch.text.paragraph import Span
from docpatch.word import anchors
from docpatch.word.fields import captions, field_codes
from docpatch.word.fields.destinations import bookmark_at
from docpatch.word.fields.field_results import write_shifts
from docpatch.word.formatting import inheritance, numbering
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import block_deletion, extents, hidden_text, reader
from docpatch.word.paragraphs.blocks import blocks_of
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.stories import Story

_NOT_COMPUTED = ("HYPERLINK", "FORMTEXT", "FORMCHECKBOX", "FORMDROPDOWN")

Position = tuple[int, int]
"""A paragraph's index in its story, and an offset in its text."""


def insert(edit: Edit, span: Span, wanted: FieldRequest) -> Span:
    """A date or a reference. `computed_fields.insert` takes every kind."""
    if wanted.kind == "reference":
        return insert_reference(edit, span, edit.node(wanted.to or ""), wanted.show or "text")
    if wanted.kind != "date":
        raise DocpatchError("INVALID_REQUEST", 'A Word document has no slides. Use "kind":"page".')
    from docpatch.word.forms import dates

    picture = wanted.format or fields.DATE_PICTURES[wanted.date_format or "long"]
    paragraph = span.paragraph
    run = paragraph.piece_at(span.start).run if paragraph.pieces else paragraph.element
    language = "zh" if "年" in picture else inheritance.language(word_model(edit), paragraph.element, run)
    today = dates.in_picture(datetime.fromisoformat(edit.local_time[:19]), picture, language)
    return put(edit, span, f"DATE \\@ {quoted(picture)}", today)


def insert_reference(edit: Edit, span: Span, place: Node, show: str) -> Span:
    model = word_model(edit)
    instruction, text, shifts = _reference(edit, model, place, show)
    write_shifts(edit, model, result := put(edit, span, instruction, text), shifts)
    return result


def put(edit: Edit, span: Span, instruction: str, text: str) -> Span:
    paragraph = span.paragraph
    if paragraph.element.tag != W.p:
        raise DocpatchError("UNSUPPORTED_OPERATION", "A chart's fields are kept, not edited.")
    result = fields.write_result(edit, span, text)
    is_nested = any(
        e.kind == "field" for p in paragraph.pieces_in(result.start, result.end) for e in p.enclosures
    )
    if is_nested:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That text is a field already. remove_field makes it plain."
        )
    with edit.steps.inline(paragraph.element, *field_codes.MARKERS):
        runs = paragraph.isolate(edit, result.start, result.end)
        field_codes.enclose(edit, runs[0], runs[-1], instruction)
    return result


def remove(edit: Edit, spans: Sequence[Span], *, keep_text: bool) -> bool:
    """Returns whether there was a field."""
    model = word_model(edit)
    spans = [span for span in spans if span.paragraph.element.tag == W.p]
    if not spans:
        return False
    story = model.story_of(spans[0].paragraph.element)
    placed = [
        (field, _position(model, story, field.begin), _position(model, story, field.end, after=True))
        for field in fields_of(story)
        if field.begin is not None and field.end is not None and field.name not in _NOT_COMPUTED
    ]
    outermost: list[Field] = []
    chosen: list[Field] = []
    inner: set[Element | None] = set()
    for field, start, end in placed:
        if field.begin in inner:
            chosen.append(field)
        elif _overlaps(story, spans, start, end):
            outermost.append(field)
            inner.update(_markers_in(story, field))
    if not outermost:
        return False
    if keep_text:
        unlink_fields(edit, model, [*outermost, *chosen])
    for field in () if keep_text else outermost:
        delete(edit, model, field)
    left = {field.begin for field in fields_of(model.story_of(story.root))}
    edit.confirm(left.isdisjoint(field.begin for field in outermost), "the fields are gone")
    return True


def fields_of(story: Story) -> list[Field]:
    """A story's fields, but for those whose deletion is tracked."""
    found = read_fields(story.find(*LEAVES, W.fldSimple))
    return [f for f in found if f.begin is not None and not reader.is_removed(f.begin)]


def unlink_fields(edit: Edit, model: WordModel, doomed: list[Field]) -> None:
    """Delete the markers and code of fields, and leave their results."""
    leaves = {leaf: None for field in doomed for leaf in field_codes.in_long_form(edit, field).leaves}
    runs = [extents.own_run(edit, leaf) for leaf in leaves]
    paragraphs = dict.fromkeys(p for run in runs if (p := inline_holder(run)) is not None)
    story, wanted = model.story_of(runs[0]), set(runs)
    in_order = [run for p in sorted(paragraphs, key=story.index) for run in p.iter(W.r) if run in wanted]
    block_deletion.delete(edit, model, in_order)


def delete(edit: Edit, model: WordModel, field: Field) -> None:
    field = field_codes.in_long_form(edit, field)
    assert field.begin is not None and field.end is not None
    first, last = _paragraph_of(field.begin), _paragraph_of(field.end)
    begin, end = extents.own_run(edit, field.begin), extents.own_run(edit, field.end)
    edit.rewritten.update((first, last))
    if first is last:
        block_deletion.delete(edit, model, list(extents.stretch(first, begin, end)))
        return
    story = model.story_of(first)
    between = story.paragraphs(range(story.index(first) + 1, story.index(last)))
    # The end of an inner field whose deletion is tracked stays with that field's other markers.
    inner = {
        own.end
        for own in field_codes.fields_in([*between, last])
        if own.begin is not None and reader.is_removed(own.begin) and inline_holder(own.begin) is not last
    }
    tail = (own for own in extents.stretch(last, None, end) if inner.isdisjoint(own.iter(W.fldChar)))
    edges = [*extents.stretch(first, begin, None), *tail]
    block_deletion.delete_blocks(edit, model, blocks_of(between))
    block_deletion.delete(edit, model, edges)
    if not reader.text_of(first) and next(first.iter(W.drawing, W.pict, W.object), None) is None:
        block_deletion.delete_blocks(edit, model, [first])


def replace(edit: Edit, model: WordModel, field: Field, new: list[Element], text: str) -> None:
    """Put runs that read as `text` in the place of a field in its long form. It is never tracked."""
    assert field.begin is not None
    if new:
        edit.steps.insert(new, before=extents.own_run(edit, field.begin), text=text)
    delete(edit, model, field)


def _paragraph_of(leaf: Element) -> Element:
    paragraph = inline_holder(leaf)
    assert paragraph is not None
    return paragraph


def _markers_in(story: Story, field: Field) -> list[Element]:
    assert field.begin is not None and field.end is not None
    if field.begin.tag == W.fldSimple:
        return list(field.begin.iterdescendants(W.fldChar, W.fldSimple))
    first, last = (story.index(_paragraph_of(leaf)) for leaf in (field.begin, field.end))
    markers = [
        m for p in story.paragraphs(range(first, last + 1)) for m in reader.own(p, W.fldChar, W.fldSimple)
    ]
    return markers[markers.index(field.begin) + 1 : markers.index(field.end)]


def _position(model: WordModel, story: Story, marker: Element, *, after: bool = False) -> Position:
    paragraph = _paragraph_of(marker)
    offset = anchors.offset_of(Span.whole(model.paragraph(story.part, paragraph)), marker, 0)
    return story.index(paragraph), offset + (len(reader.text_of(marker)) if after else 0)


def _overlaps(story: Story, spans: Sequence[Span], start: Position, end: Position) -> bool:
    first = story.index(spans[0].paragraph.element), spans[0].start
    last = story.index(spans[-1].paragraph.element), spans[-1].end
    # A field without a result, such as an index entry, counts at the edges too.
    is_inclusive = start == end or all(span.is_whole for span in (spans[0], spans[-1]))
    return (start <= last and first <= end) if is_inclusive else (start < last and first < end)


def _reference(edit: Edit, model: WordModel, place: Node, show: str) -> tuple[str, str, list[str | None]]:
    """The field's code and result, and which of its characters are raised or lowered."""
    start = (captions.label_bookmark if show == "label" else bookmark_at)(edit, model, place)
    spans, name = model.spans(Node("bookmark", place.part, start)), start.get(W.name, "")
    name = name if name.isidentifier() else quoted(name)
    if show == "page":
        return f"PAGEREF {name} \\h", _page_of(edit, model, spans), []
    if show == "number":
        item = numbering.items(model).get(spans[0].paragraph.element) if spans else None
        if item is None or not any(character.isalnum() for character in item.full):
            raise DocpatchError(
                "INVALID_REQUEST", f'{model.path(place)} has no list number. Use "show":"text".'
            )
        return f"REF {name} \\w \\h", item.full.rstrip("."), []
    if (
        len(spans) != 1
        or not spans[0].text
        or (place.kind != "heading" and show != "label" and model.text(place) != spans[0].text)
    ):
        message = (
            f"A reference shows text of one paragraph, and {model.path(place)} is empty or holds several."
        )
        raise DocpatchError("INVALID_REQUEST", message)
    return (
        f"REF {name} \\h",
        hidden_text.shown_text(model, spans[0]) or " ",
        hidden_text.shifts(model, spans[0]),
    )


def _page_of(edit: Edit, model: WordModel, spans: list[Span]) -> str:
    if edit.page_numbers is not None and spans:
        with suppress(DocpatchError):
            (number,), _ = edit.page_numbers(model, [spans[0].paragraph.element])
            return str(number)
    edit.warn('The page of a reference could not be laid out, and shows "?" until fields are updated.')
    return "?"
