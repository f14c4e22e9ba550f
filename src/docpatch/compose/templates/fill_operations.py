"""The operations that put values into blanks. They are not in the registry: only a template sends them."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

from docpatch.compose.templates import blanks, values
from docpatch.compose.templates.blanks import Blank
from docpatch.compose.templates.matcher import Matcher, Pair
from docpatch.compose.templates.values import Values, text_of
from docpatch.errors import DocpatchError
from docpatch.package import fields, xml
from docpatch.package.namespaces import W
from docpatch.protocol import patch
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.operation import Operation
from docpatch.text.model import FormatModel, format_model
from docpatch.text.paragraph import Paragraph, PlacedHunk, Span
from docpatch.word.fields import field_results, field_writer
from docpatch.word.forms import control_text, control_values, controls, form_fields
from docpatch.word.model import word_model

_KEEP_FIELDS = ("field", "merge_field", "picture")


class FillFields(Operation, tag="fill_fields", kw_only=True):
    risk = "high"

    find: Callable[[FormatModel], list[Blank]]
    values: Values
    pairs: list[Pair]
    """Receives each blank with its value, for `FillControls` and `unfilled`."""

    def run(self, edit: Edit) -> None:
        matcher = Matcher(edit)
        matcher.match(self.find(format_model(edit)), self.values)
        self.pairs[:] = matcher.pairs
        filled = {
            p.blank.node.element
            for p in matcher.pairs
            if p.value is not None and blanks.type_of(p.blank) not in _KEEP_FIELDS
        }
        # A control's own value takes the place of any fields in it.
        pairs = [
            p for p in matcher.pairs if p.blank.kind != "control" and not (filled and _is_in(p.blank, filled))
        ]
        if absent := [pair.blank.names[0] + pair.item for pair in pairs if pair.value is None]:
            raise values.missing(absent, self.values.record)
        by_paragraph: dict[Paragraph, list[tuple[Span, str]]] = {}
        for blank, value, _ in pairs:
            if blank.span is not None:
                by_paragraph.setdefault(blank.span.paragraph, []).append(
                    (blank.span, text_of(value, blank.names[0]))
                )
        for paragraph, texts in by_paragraph.items():
            _write(edit, paragraph, texts)
        if merged := [pair for pair in pairs if pair.blank.kind == "merge_field"]:
            for pair in merged:
                _merge(edit, pair)
            _end_mail_merge(edit)
        matcher.settle()


class FillControls(Operation, tag="set_content_control_value", kw_only=True):
    """Runs after `FillFields`. Under this name, a document that is protected as a form permits it."""

    risk = "medium"

    pairs: list[Pair]

    def run(self, edit: Edit) -> None:
        for blank, value, item in self.pairs:
            if blank.kind == "control" and value is not None:
                try:
                    _set(edit, blank, value)
                except DocpatchError as error:
                    message = f'"{blank.names[0]}"{item}: {error.message}'
                    raise DocpatchError(error.code, message, **error.details) from None


def unfilled(pairs: list[Pair]) -> list[str]:
    """The controls that still show their prompt."""
    found = (pair.blank for pair in pairs if pair.blank.node.kind == "control")
    return [blank.names[0] for blank in found if controls.shows_placeholder(blank.node.element)]


def _is_in(blank: Blank, holders: set[xml.Element]) -> bool:
    start = blank.node.element if blank.span is None else blank.span.paragraph.piece_at(blank.span.start).run
    return not holders.isdisjoint(start.iterancestors())


def _write(edit: Edit, paragraph: Paragraph, texts: list[tuple[Span, str]]) -> None:
    """A value takes the formatting of its field's name. A list alone in a paragraph repeats that paragraph."""
    hunks: list[PlacedHunk] = []
    breaks: list[int] = []
    for span, text in texts:
        around = [e for piece in paragraph.pieces_in(span.start, span.end) for e in piece.enclosures]
        if "\n" in text and span.is_whole and not around:
            breaks = list(accumulate(map(len, text.split("\n")[:-1])))
        name_at = span.end - len(span.text[2:].lstrip())
        inside = tuple(dict.fromkeys(e.first for e in around if e.kind == "control" and e.first is not None))
        hunks.append(
            PlacedHunk(
                Hunk(span.start, span.end, text.replace("\n", "" if breaks else "\v"), name_at, inside)
            )
        )
        for control in paragraph.piece_at(name_at).run.iterancestors(W.sdt):
            control_text.drop_placeholder_state(edit, control)
    paragraph.splice(edit, hunks)
    for offset in reversed(breaks):
        paragraph.split(edit, offset)


def _merge(edit: Edit, pair: Pair) -> None:
    """As Word's own merge does, leave plain text in place of the field."""
    model, node, name = word_model(edit), pair.blank.node, pair.blank.names[0]
    field = field_results.of_marker(node.element)
    switches = fields.arguments(field.instruction)
    text = field.cased(text_of(pair.value, name).replace("\n", "\v"))
    if text and field.name == "MERGEFIELD":
        text = switches.get("\\b", "") + text + switches.get("\\f", "")
    if not field_results.write_result(edit, model, node.part, field, text):
        message = f'The merge field "{name}" runs over several paragraphs. Type {{{{{name}}}}} in its place.'
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    field_writer.unlink_fields(edit, model, [field_results.of_marker(node.element)])


def _end_mail_merge(edit: Edit) -> None:
    """A finished letter must not name the list of all recipients, which Word would also try to open."""
    settings = word_model(edit).settings
    if settings is not None and (source := settings.find(W.mailMerge)) is not None:
        with edit.steps.supporting():
            edit.steps.remove(source)


def _set(edit: Edit, blank: Blank, value: Any) -> None:
    model, node = word_model(edit), blank.node
    if blanks.type_of(blank) == "picture":
        if value != "":
            file = patch.convert(value if isinstance(value, Mapping) else {"path": value}, File)
            control_values.put(edit, model, node, file)
    elif node.kind == "form_field":
        form_fields.put(edit, model, node, text_of(value, blank.names[0]))
    elif text := text_of(value, blank.names[0]):
        control_values.put(edit, model, node, text)
    else:
        control_values.clear(edit, model, node)
