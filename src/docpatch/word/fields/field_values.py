"""Works out what the fields that follow from the document itself should show."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from docpatch.package import relationships, xml
from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word import anchors
from docpatch.word.fields import formulas
from docpatch.word.fields.field_results import result_span, write_result, write_shifts
from docpatch.word.fields.field_writer import fields_of
from docpatch.word.formatting import numbering
from docpatch.word.formatting.number_formats import formatted
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import hidden_text, reader
from docpatch.word.paragraphs.hidden_text import shown_text
from docpatch.word.paragraphs.node_text import inline_holder

_PROPERTIES = {
    "title": "title", "subject": "subject", "author": "creator", "keywords": "keywords", "comments": "description",
    "lastsavedby": "lastModifiedBy", "category": "category", "company": "Company", "manager": "Manager",
}  # fmt: skip
STAGES = (("SEQ", "STYLEREF", "NOTEREF", "DOCPROPERTY", "=", *map(str.upper, _PROPERTIES)), ("REF",))
"""A reference may show the results of the fields before it here."""
NUMBER_FORMATS = {
    "ROMAN": "upperRoman", "Roman": "upperRoman", "roman": "lowerRoman", "ALPHABETIC": "upperLetter",
    "Alphabetic": "upperLetter", "alphabetic": "lowerLetter", "CHINESENUM3": "chineseCounting",
}  # fmt: skip
_NUMBER_SWITCHES = {"\\r", "\\w", "\\n"}


def of(
    model: WordModel, names: Collection[str], references: Callable[[Field], bool] = bool
) -> Iterator[tuple[str, Field, str | None]]:
    """Each such field with its part and its due result, which is None if it cannot be worked out.

    `references` chooses among the REF fields, of which there may be thousands.
    """
    values = _Values(model)
    for story in list(model.stories()):
        for field in fields_of(story):
            if field.name.startswith("=") and "=" in names and field.begin is not None:
                yield story.part, field, formulas.result(field.begin, field.instruction)
                continue
            if field.name not in names or (field.name == "STYLEREF" and story is not model.body):
                continue  # In a header, Word works that one out for each page.
            if field.name == "REF" and not references(field):
                continue
            switches = arguments(field.instruction)
            work_out = {
                "SEQ": values.sequence, "STYLEREF": values.heading, "NOTEREF": values.note, "REF": values.reference,
            }.get(field.name, values.document_property)  # fmt: skip
            text = work_out(story.part, field, switches)
            if field.name != "SEQ" or "\\h" not in switches:
                yield story.part, field, text and field.cased(text)


def bookmarks(model: WordModel) -> dict[str, Node]:
    return {node.element.get(W.name, "").casefold(): node for node in model.counted("bookmark")}


def write(edit: Edit, model: WordModel, part: str, field: Field, text: str) -> bool:
    """As `write_result`. A reference also takes the raised and lowered characters of its bookmark."""
    if not write_result(edit, model, part, field, text):
        return False
    switches = arguments(field.instruction)
    if field.name == "REF" and field.begin is not None and not switches.keys() & _NUMBER_SWITCHES:
        source = anchors.bookmarks_named(model, switches.get("", ""))[0]
        if span := result_span(model, part, field.begin):
            write_shifts(edit, model, span, hidden_text.shifts(model, model.spans(source)[0]))
    return True


def is_locked(field: Field) -> bool:
    return field.begin is not None and xml.flag(field.begin.get(W.fldLock))


def shown(model: WordModel, part: str, field: Field) -> str:
    """A field's result as it stands, without the marks of direction that Word puts before a number."""
    span = None if field.begin is None else result_span(model, part, field.begin)
    return "" if span is None else span.text.strip("\u200e\u200f")


class _Values:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._counts: Counter[str] = Counter()
        self._chapters: dict[str, int] = {}

    def sequence(self, part: str, field: Field, switches: dict[str, str]) -> str:
        name, level = switches.get("", "").casefold(), switches.get("\\s")
        here, deepest = -1 if level is None else self._index(field), numbering.parse_int(level, 1)
        chapter = max((self._last_heading(own, here) for own in range(1, min(deepest, 9) + 1)), default=-1)
        if self._chapters.setdefault(name, chapter) != chapter:
            self._chapters[name], self._counts[name] = chapter, 0
        self._counts[name] = numbering.parse_int(
            switches.get("\\r"), self._counts[name] + ("\\c" not in switches)
        )
        return formatted(
            self._counts[name], next(filter(None, map(NUMBER_FORMATS.get, field.formats)), "decimal")
        )

    def heading(self, part: str, field: Field, switches: dict[str, str]) -> str | None:
        """The number or the text of the last heading of a level, or in a style."""
        model, name, here = self._model, switches.get("", ""), self._index(field)
        level = (
            int(name) if name in list("123456789") else model.styles.level_of_style(model.styles.find(name))
        )
        if (index := self._last_heading(level, here)) < 0 or "\\p" in switches:
            return None
        paragraph = model.body.paragraph(index)
        if not switches.keys() & {"\\s", *_NUMBER_SWITCHES}:
            return shown_text(model, Span.whole(model.paragraph(part, paragraph)))
        if (item := self._items.get(paragraph)) is None:
            return None
        number = (item.label if "\\n" in switches else item.full).rstrip(".")
        if switches.keys() & {"\\s", "\\t"}:  # Without words such as "Chapter".
            return next(
                reversed(re.findall(r"[0-9A-Za-z]+(?:[.-][0-9A-Za-z]+)*", number)), number.strip("第章、")
            )
        return number

    def reference(self, part: str, field: Field, switches: dict[str, str]) -> str | None:
        bookmark = self._bookmarks.get(switches.get("", "").casefold())
        spans = self._model.spans(bookmark) if bookmark else []
        if not spans or switches.keys() & {"\\p", "\\t", "\\d", "\\f", "\\#", "\\@"}:
            return None
        if not switches.keys() & _NUMBER_SWITCHES:
            return shown_text(self._model, spans[0]) if len(spans) == 1 else None
        if (item := self._items.get(spans[0].paragraph.element)) is None:
            return None
        # A relative number leaves out what the reader already knows, so one that was short stays short.
        was_short = "\\r" in switches and re.fullmatch(r"\(\w+\)", shown(self._model, part, field))
        return (item.label if "\\n" in switches or was_short else item.full).rstrip(".")

    def note(self, part: str, field: Field, switches: dict[str, str]) -> str | None:
        bookmark = self._bookmarks.get(switches.get("", "").casefold())
        holder = None if bookmark is None or "\\p" in switches else inline_holder(bookmark.element)
        if bookmark is None or holder is None:
            return None
        found = list(holder.iter(W.bookmarkStart, W.bookmarkEnd, *reader.NOTE_REFERENCES))
        end = anchors.bookmark_end(self._model, bookmark.element)
        inside = found[found.index(bookmark.element) : found.index(end) if end in found else None]
        return next((self._note_numbers[own] for own in inside if own in self._note_numbers), None)

    def document_property(self, part: str, field: Field, switches: dict[str, str]) -> str | None:
        name = (switches.get("", "") if field.name == "DOCPROPERTY" else field.name).casefold()
        package = self._model.package
        for kind in ("custom-properties", "core-properties", "extended-properties"):
            holder = package.first_related(relationships.ROOT, kind)
            for own in () if holder is None else xml.children(package.xml(holder)):
                if local_name(xml.tag_of(own)) == _PROPERTIES.get(name):
                    return own.text or ""
                is_named = field.name == "DOCPROPERTY" and own.get("name", "").casefold() == name and len(own)
                if is_named and not switches.keys() & {"\\#", "\\@"}:
                    type_, text = local_name(xml.tag_of(own[0])), own[0].text or ""
                    as_shown = {"bool": "Y" if text in ("1", "true") else "N", "filetime": None}
                    return as_shown.get(type_, text)
        return None

    def _last_heading(self, level: int | None, here: int) -> int:
        """The index of the last heading of a level up to a paragraph, or -1."""
        indexes = self._headings.get(level, []) if here >= 0 else []
        count = bisect_right(indexes, here)
        return indexes[count - 1] if count else -1

    @cached_property
    def _headings(self) -> dict[int | None, list[int]]:
        found: dict[int | None, list[int]] = {}
        for index, level in self._model.headings.items():
            found.setdefault(level, []).append(index)
        return found

    def _index(self, field: Field) -> int:
        """That of its paragraph in the body, or -1."""
        model, holder = self._model, None if field.begin is None else inline_holder(field.begin)
        return -1 if holder is None or model.story_of(holder) is not model.body else model.body.index(holder)

    @cached_property
    def _bookmarks(self) -> dict[str, Node]:
        return bookmarks(self._model)

    @cached_property
    def _items(self) -> dict[Element, numbering.Item]:
        return numbering.items(self._model)

    @cached_property
    def _note_numbers(self) -> dict[Element, str]:
        """Of each note's mark, unless the count restarts on each page or in each section."""
        body, found = self._model.body, {}
        for tag, kind in reader.NOTE_REFERENCES.items():
            holders = [
                *body.find(W.sectPr),
                *([] if self._model.settings is None else [self._model.settings]),
            ]
            format_, start, restart = (
                next(filter(None, (reader.value(own, W(f"{kind}Pr"), name) for own in holders)), None)
                for name in (W.numFmt, W.numStart, W.numRestart)
            )
            live = (own for own in body.find(tag) if not reader.is_removed(own))
            counted = (own for own in live if not xml.flag(own.get(W.customMarkFollows)))
            for number, own in enumerate(
                counted if restart in (None, "continuous") else (), numbering.parse_int(start, 1)
            ):
                found[own] = formatted(number, format_ or ("decimal" if kind == "footnote" else "lowerRoman"))
        return found
