"""Renews the results of the fields that follow from the document itself."""

from collections import Counter
from collections.abc import Iterator

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word import anchors
from docpatch.word.fields import contents, field_codes, field_values, field_writer
from docpatch.word.fields.field_results import result_span
from docpatch.word.formatting.number_formats import formatted
from docpatch.word.model import WordModel
from docpatch.word.pages import sections
from docpatch.word.paragraphs import block_deletion, extents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import ends_section, place_block
from docpatch.word.revisions import tracking


class Refresh:
    """`scope` is the paragraphs whose fields are wanted, or None for all."""

    def __init__(self, edit: Edit, model: WordModel, scope: set[Element] | None) -> None:
        self._edit, self._model, self._scope = edit, model, scope
        self._stale: Counter[str] = Counter()

    def results(self) -> None:
        """Of the fields that lie in one paragraph and need no layout."""
        for names in field_values.STAGES:
            for part, field, text in list(field_values.of(self._model, names)):
                if self._is_wanted(field):
                    self._write(part, field, text)

    def tables_of_contents(self) -> None:
        model = self._model
        for part, field in list(self._fields("TOC")):
            first, last = (None if end is None else inline_holder(end) for end in (field.begin, field.end))
            wanted = contents.entries(model, field.instruction)
            if wanted is None or first is None or last is None or model.story_of(first) is not model.body:
                self._stale["TOC"] += 1
                continue
            shown = contents.paragraphs_of(model, field, first, last)
            if not (contents.is_current(wanted, shown) and self._lead_somewhere(shown)):
                self.rebuild(part, field, wanted, first, last)

    def pages(self, *, lay_out: bool) -> None:
        fields, bookmarks, model = (
            list(self._fields("PAGEREF")),
            field_values.bookmarks(self._model),
            self._model,
        )
        places: dict[Field, Element] = {}
        for _, field in fields:
            switches = arguments(field.instruction)
            bookmark = bookmarks.get(switches.get("", "").casefold())
            holder = None if bookmark is None else anchors.paragraph_at(model, bookmark.element, after=True)
            if holder is not None and model.story_of(holder) is model.body and "\\p" not in switches:
                places[field] = holder
        numbers: dict[Field, int] = {}
        if places and lay_out and self._edit.page_numbers is not None:
            try:
                printed, application = self._edit.page_numbers(model, list(places.values()))
                numbers = dict(zip(places, printed, strict=True))
                doubt = "" if application == "Microsoft Word" else "; Word's may differ slightly"
                self._edit.warn(f"Page numbers come from {application}'s layout{doubt}.")
            except DocpatchError as error:
                self._edit.warn(f"Pages could not be laid out: {error.message}")
        for part, field in fields:
            page = _page(model, places[field], numbers[field]) if field in numbers else None
            self._write(part, field, page and field.cased(page))
        holders = (inline_holder(field.begin) for field in numbers if field.begin is not None)
        covered = {holder for holder in holders if holder is not None}
        if covered and covered >= {own for own in model.state.laid_out if self._edit.package.part_of(own)}:
            model.state.steps_at_layout = len(self._edit.steps.log)
        model.state.laid_out |= covered

    def report(self) -> None:
        if self._stale:
            listed = ", ".join(f"{count} {name}" for name, count in self._stale.items())
            self._edit.warn(f"Fields left stale: {listed}. Update them in Word.")

    def _fields(self, name: str) -> Iterator[tuple[str, Field]]:
        for story in list(self._model.stories()):
            for field in field_writer.fields_of(story):
                if field.name == name and self._is_wanted(field):
                    yield story.part, field

    def _is_wanted(self, field: Field) -> bool:
        if field.begin is None or field_values.is_locked(field):
            return False
        return self._scope is None or inline_holder(field.begin) in self._scope

    def _write(self, part: str, field: Field, text: str | None) -> None:
        span = None if field.begin is None else result_span(self._model, part, field.begin)
        if span is not None and text is not None and span.text.strip("\u200e\u200f") == text:
            return
        if span is not None and text and span.paragraph.element in self._edit.package.places:
            self._edit.changing(span.paragraph.node)
        if not text or not field_values.write(self._edit, self._model, part, field, text):
            self._stale[field.name] += 1

    def _lead_somewhere(self, shown: list[Element]) -> bool:
        fields = (field for field in field_codes.fields_in(shown) if field.name == "PAGEREF")
        return {arguments(f.instruction).get("", "").casefold() for f in fields} <= field_values.bookmarks(
            self._model
        ).keys()

    def rebuild(
        self, part: str, field: Field, wanted: list[contents.Entry], first: Element, last: Element
    ) -> None:
        edit, model = self._edit, self._model
        ends_apart = last not in contents.paragraphs_of(model, field, first, last)
        made = contents.paragraphs(edit, model, field.instruction, wanted, first, ends=not ends_apart)
        span = None if field.begin is None else result_span(model, part, field.begin)
        follows_text = span is not None and span.start > 0
        if follows_text:
            field_writer.delete(edit, model, field)
        if ends_apart:
            # A tracked field must lie wholly inside or outside the deleted one.
            _end_field(edit, last, after=None if follows_text else field.end)
        lines = list(zip(made, contents.texts(field.instruction, wanted), strict=True))
        for paragraph, text in reversed(lines) if follows_text else lines:
            place_block(edit, paragraph, first, after=follows_text, text=text)
        if not follows_text:
            field_writer.delete(edit, model, field)
        is_bare = not reader.text_of(last) and next(last.iter(W.br, W.drawing, W.pict), None) is None
        is_needed = ends_apart or ends_section(last)
        if is_bare and not is_needed and edit.is_there(Node("paragraph", part, last)):
            block_deletion.delete_blocks(edit, model, [last])
        edit.created(Node("range", part, made[0], tuple(Node("paragraph", part, each) for each in made)))
        for paragraphs in (self._scope, model.state.laid_out if first in model.state.laid_out else None):
            if paragraphs is not None:
                paragraphs.update(made)


def renew_pages(edit: Edit, model: WordModel) -> None:
    """Lay the pages out again if the patch went on after it asked for their numbers."""
    if model.state.steps_at_layout < len(edit.steps.log):
        refresh = Refresh(edit, model, set(model.state.laid_out))
        refresh.pages(lay_out=True)
        refresh.report()


def _end_field(edit: Edit, paragraph: Element, *, after: Element | None) -> None:
    """Put a field's end after another marker of the paragraph, or with None at its start."""
    (end,) = tracking.as_inserted(edit, field_codes.make_field("", [])[-1:])
    beside = None if after is None else extents.own_run(edit, after)
    with edit.steps.inline(paragraph, W.fldChar):
        while beside is not None and beside.getparent() is not paragraph:
            beside = tracking.step_out(edit, beside, after=True)
        paragraph.insert(
            reader.content_start(paragraph) if beside is None else paragraph.index(beside) + 1, end
        )


def _page(model: WordModel, paragraph: Element, number: int) -> str:
    section = sections.governing(model, paragraph)
    return formatted(number, xml.attribute(section, W.pgNumType, W.fmt) or "decimal")
