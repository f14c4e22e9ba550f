"""Formats a Word document's text and paragraphs, as tracked changes when the patch is tracked."""

from collections.abc import Iterator
from contextlib import contextmanager

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text import content
from docpatch.text.content import ParagraphFormat, RunFormat, Settings
from docpatch.word import inheritance, properties, reading, tracking
from docpatch.word.paragraph import WordParagraph


def format_runs(edit: Edit, paragraph: WordParagraph, start: int, end: int, wanted: RunFormat) -> None:
    settings = content.settings(wanted, RunFormat)
    write_runs(edit, paragraph, start, end, settings)
    if (start, end) == (0, len(paragraph.text)) and _mark_shows(paragraph, settings):
        with edit.allow.supporting():
            _format_mark(edit, paragraph, settings)


def write_runs(edit: Edit, paragraph: WordParagraph, start: int, end: int, settings: Settings) -> None:
    if start == end:
        return
    paths = [*properties.claimed(settings), "w:rPrChange"]
    edit.allow.looks(paragraph.element, paragraph.text, start, end, *paths)
    runs = paragraph.isolate(edit, start, end)
    for run in _field_codes(paragraph, start, end):
        edit.allow.properties(run, *(f"w:rPr/{path}" for path in paths))
        runs.append(run)
    for run in runs:
        with restyling(edit, run) as look:
            properties.write_run(edit, paragraph.model, look, content.sparing_symbols(settings, _text(run)))


def format_paragraph(edit: Edit, paragraph: WordParagraph, wanted: ParagraphFormat) -> None:
    settings, model = content.settings(wanted, ParagraphFormat), paragraph.model
    with reformatting(edit, paragraph.element, *properties.claimed(settings)) as own:
        if "style" in settings:
            set_style(paragraph, None if wanted.style is None else model.style_id(edit, wanted.style))
        if "level" in settings:
            from docpatch.word import lists

            lists.set_level(edit, paragraph, wanted.level or 0)
        properties.write_paragraph(model, own, settings, inheritance.of_paragraph(model, paragraph.element))


def set_style(paragraph: WordParagraph, style_id: str | None) -> None:
    """Call it within `reformatting`."""
    own = order.ensure(paragraph.element, W.pPr)
    order.drop(own, W.pStyle)
    if style_id not in (None, paragraph.model.styles.default_id):
        order.insert(own, xml.make(W.pStyle, {W.val: style_id or ""}))


@contextmanager
def reformatting(edit: Edit, paragraph: Element, *children: str) -> Iterator[Element]:
    """Gives the paragraph's `w:pPr`, of which `children` may change, and records the change."""
    edit.allow.properties(paragraph, *(f"w:pPr/{child}" for child in (*children, "w:pPrChange")))
    with _recording(edit, paragraph, W.pPr, tracking.mark_of(paragraph, W.ins)) as own:
        yield own


@contextmanager
def restyling(edit: Edit, run: Element) -> Iterator[Element]:
    """Gives the `w:rPr` of a claimed run, and records the change."""
    with _recording(edit, run, W.rPr, xml.ancestor(run, W.ins, W.p)) as look:
        yield look


@contextmanager
def _recording(edit: Edit, holder: Element, tag: str, insertion: Element | None) -> Iterator[Element]:
    """Rejecting the author's own insertion takes its formatting along, so that needs no record."""
    own = order.ensure(holder, tag)
    before = tracking.recordable(own)
    yield own
    if not tracking.is_own_insertion(edit, insertion):
        tracking.record_change(edit, own, before)
    if not len(own):
        holder.remove(own)


def _mark_shows(paragraph: WordParagraph, settings: Settings) -> bool:
    """The mark gives an empty paragraph and a list label their look, and the last line its height."""
    from docpatch.word.numbering import Numbering

    return not paragraph.text or "size" in settings or bool(Numbering(paragraph.model).of(paragraph.element))


def _format_mark(edit: Edit, paragraph: WordParagraph, settings: Settings) -> None:
    element = paragraph.element
    paths = (*properties.claimed(settings), "w:rPrChange")
    edit.allow.properties(element, *(f"w:pPr/w:rPr/{path}" for path in paths))
    own = order.ensure(element, W.pPr)
    with _recording(edit, own, W.rPr, tracking.mark_of(element, W.ins)) as look:
        properties.write_run(edit, paragraph.model, look, settings)
    if not len(own):
        element.remove(own)


def _field_codes(paragraph: WordParagraph, start: int, end: int) -> list[Element]:
    """The code of each field that a range covers whole: an updated result takes its look."""
    inside = {e for piece in paragraph.pieces_in(start, end) for e in piece.enclosures if e.kind == "field"}
    if not inside:
        return []
    inside -= {e for piece in paragraph.pieces if not start <= piece.start < end for e in piece.enclosures}
    leaves = reading.own(paragraph.element, W.fldChar, W.instrText)
    codes = {
        leaf
        for field in inside
        if field.first in leaves and field.last in leaves
        for leaf in leaves[leaves.index(field.first) : leaves.index(field.last) + 1]
    }
    runs = dict.fromkeys(xml.parent_of(leaf) for leaf in leaves if leaf in codes)
    return [run for run in runs if not _text(run) and xml.ancestor(run, *reading.REMOVED) is None]


def _text(run: Element) -> str:
    return "".join(map(reading.characters, run))
