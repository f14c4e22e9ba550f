"""Formats a Word document's text and paragraphs, as tracked changes when the patch is tracked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docpatch.drawing.theme import NO_THEME
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol import units
from docpatch.protocol.edit import Edit
from docpatch.text import format_settings, measures
from docpatch.text.content import ParagraphFormat, RunFormat
from docpatch.text.format_settings import Settings
from docpatch.text.paragraph import Paragraph
from docpatch.word.formatting import decorations, effective, inheritance, properties
from docpatch.word.formatting.effective import Value
from docpatch.word.formatting.inheritance import DIRECT, Layer
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.paragraph_marks import last_of_joined, take_format
from docpatch.word.revisions import tracking

_NARROWEST_PAGE_PIXELS = 300
_SHARING = {"underline": ["underline_color"]}
_NOT_PRINTED = (
    "style",
    "level",
    "character_style",
    "language",
    "highlight",
    "east_asian_font",
    "complex_font",
    "text_border",
    "effects",
    "widow_control",
    "snap_to_grid",
    "borders",
)


def format_runs(edit: Edit, paragraph: Paragraph, start: int, end: int, wanted: RunFormat) -> None:
    settings = format_settings.settings(wanted, RunFormat)
    write_runs(edit, paragraph, start, end, settings)
    if (start, end) == (0, len(paragraph.text)) and _mark_shows(edit, paragraph, settings):
        with edit.steps.supporting():
            _format_mark(edit, paragraph, settings)


def write_runs(edit: Edit, paragraph: Paragraph, start: int, end: int, settings: Settings) -> None:
    if start == end:
        return
    paths = [*properties.children_for(settings), "w:rPrChange"]
    with edit.steps.format(paragraph.element, paragraph.text, start, end, *paths):
        for run in paragraph.isolate(edit, start, end):
            _write_run(edit, run, settings)
    for run in _field_codes(paragraph, start, end):
        with edit.steps.properties(run, *(f"w:rPr/{path}" for path in paths)):
            _write_run(edit, run, settings)


def format_textless(edit: Edit, paragraph: Paragraph, run: Element, settings: Settings) -> None:
    """Format an empty run, or given the paragraph's own element its mark."""
    with edit.steps.supporting():
        if run is paragraph.element:
            _format_mark(edit, paragraph, settings)
            return
        with edit.steps.properties(
            run, *(f"w:rPr/{p}" for p in (*properties.children_for(settings), "w:rPrChange"))
        ):
            _write_run(edit, run, settings)


def _write_run(edit: Edit, run: Element, settings: Settings) -> None:
    own = format_settings.sparing_symbols(
        settings, reader.run_text(run), is_symbol=bool(reader.symbol_font(run.find(W.rPr)))
    )
    with reformatting_run(edit, run) as written:
        properties.write_run(edit, word_model(edit), written, own)
    found = effective.run_values([Layer(written, DIRECT)], NO_THEME)
    if "complex_font" in own:  # It is the font of right-to-left text.
        own = {name: wanted for name, wanted in own.items() if name != "font"}
    edit.confirm(_agrees(found, own), "the text has that formatting")


def format_paragraph(edit: Edit, paragraph: Paragraph, wanted: ParagraphFormat) -> None:
    settings, model = format_settings.settings(wanted, ParagraphFormat), word_model(edit)
    with reformatting(edit, paragraph.element, *properties.children_for(settings)) as own:
        if "style" in settings:
            properties.write_style(
                model, paragraph.element, None if wanted.style is None else model.style_id(edit, wanted.style)
            )
        if "level" in settings:
            from docpatch.word.formatting import lists

            lists.set_level(edit, paragraph, wanted.level or 0)
        properties.write_paragraph(model, own, settings, inheritance.of_paragraph(model, paragraph.element))
    found = effective.paragraph_values(inheritance.of_paragraph(model, paragraph.element))
    edit.confirm(_agrees(found, settings), "the paragraph has that formatting")
    if settings.keys() & {"left_indent", "right_indent"}:
        _require_room(model, paragraph.element, found)
    if wanted.style and paragraph.text and paragraph.element in edit.package.places:
        from docpatch.word.formatting import overrides

        overrides.warn_of_paragraph(edit, model, paragraph.element)


def _require_room(model: WordModel, paragraph: Element, found: dict[str, Value]) -> None:
    from docpatch.word.pages import page_setup, sections

    indents = (found[name].value for name in ("left_indent", "right_indent") if name in found)
    total = sum(pixels for pixels in indents if isinstance(pixels, int | float))
    if total > _NARROWEST_PAGE_PIXELS and (section := sections.governing(model, paragraph)) is not None:
        margins = sum(page_setup.margin_twips(section, side) for side in ("left", "right"))
        if total * units.EMU_PER_PIXEL >= (page_setup.size_twips(section)[0] - margins) * units.EMU_PER_TWIP:
            message = f'Indents of {total:g} pixels leave no room for text. Give a unit, as in "36pt".'
            raise DocpatchError("INVALID_REQUEST", message)


@contextmanager
def reformatting(edit: Edit, paragraph: Element, *children: str) -> Iterator[Element]:
    """Gives the paragraph's `w:pPr`, of which `children` may change, and records the change."""
    with (
        edit.steps.properties(paragraph, *(f"w:pPr/{child}" for child in (*children, "w:pPrChange"))),
        _recording(edit, paragraph, W.pPr, tracking.mark_of(paragraph, W.ins)) as own,
    ):
        yield own
    if (last := last_of_joined(edit, paragraph)) is not paragraph:
        with edit.steps.supporting():
            take_format(edit, last, paragraph)  # Its mark is the one that will format the whole.


@contextmanager
def reformatting_run(edit: Edit, run: Element) -> Iterator[Element]:
    """Within a `format` step: gives a run's `w:rPr`, and records the change."""
    with _recording(edit, run, W.rPr, xml.ancestor(run, W.ins, W.p)) as own:
        yield own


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


def _agrees(found: dict[str, Value], settings: Settings) -> bool:
    """Whether what the format view would print is what was asked for, as nearly as Word stores it."""

    def agrees(name: str, wanted: Any) -> bool:
        own = found.get(name)
        if wanted is None:
            is_replaced = any(settings.get(other) is not None for other in _SHARING.get(name, ()))
            return own is None or own.source != DIRECT or is_replaced
        shown = own.value if own else "ltr" if name == "direction" else False
        if name == "tab_stops":
            return len(own.value if own else ()) == len({decorations.twips(stop.position) for stop in wanted})
        if (count := measures.counted(wanted)) is not None:
            return abs((measures.counted(shown) or 0) - count) < 0.01
        if (name, wanted) == ("letter_scale", 100):
            return not shown
        if name.endswith("indent"):
            wanted = units.emu(wanted) / units.EMU_PER_PIXEL
        if isinstance(wanted, str) and name.endswith("line_spacing"):
            wanted, shown = (float(str(each).removesuffix("pt")) for each in (wanted, shown))
        if isinstance(wanted, str):
            return str(shown).casefold() in (wanted.casefold(), wanted.removeprefix("#").casefold())
        return shown is wanted if isinstance(wanted, bool) else bool(abs(shown - wanted) <= 0.25)

    return all(agrees(name, wanted) for name, wanted in settings.items() if name not in _NOT_PRINTED)


def _mark_shows(edit: Edit, paragraph: Paragraph, settings: Settings) -> bool:
    """The mark gives an empty paragraph and a list label their formatting, and the last line its height."""
    return not paragraph.text or "size" in settings or bool(Numbering(word_model(edit)).of(paragraph.element))


def _format_mark(edit: Edit, paragraph: Paragraph, settings: Settings) -> None:
    element = paragraph.element
    paths = (*properties.children_for(settings), "w:rPrChange")
    with edit.steps.properties(element, *(f"w:pPr/w:rPr/{path}" for path in paths)):
        own = order.ensure(element, W.pPr)
        with _recording(edit, own, W.rPr, tracking.mark_of(element, W.ins)) as written:
            properties.write_run(edit, word_model(edit), written, settings)
        if not len(own):
            element.remove(own)


def _field_codes(paragraph: Paragraph, start: int, end: int) -> list[Element]:
    """The code of each field that a range covers whole: an updated result takes its formatting."""
    inside = {e for piece in paragraph.pieces_in(start, end) for e in piece.enclosures if e.kind == "field"}
    if not inside:
        return []
    inside -= {e for piece in paragraph.pieces if not start <= piece.start < end for e in piece.enclosures}
    leaves = reader.own(paragraph.element, W.fldChar, W.instrText)
    codes = {
        leaf
        for field in inside
        if field.first in leaves and field.last in leaves
        for leaf in leaves[leaves.index(field.first) : leaves.index(field.last) + 1]
    }
    runs = dict.fromkeys(xml.parent_of(leaf) for leaf in leaves if leaf in codes)
    return [run for run in runs if not reader.run_text(run) and not reader.is_removed(run)]
