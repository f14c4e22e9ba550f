"""The operations that put values into blanks. They are not in the registry: only a template sends them."""

from collections.abc import Callable
from itertools import accumulate, groupby, starmap
from typing import Any

from docpatch.compose.templates import (
    attributes,
    blanks,
    conditions,
    formats,
    pictures,
    sections,
    tags,
    values,
)
from docpatch.compose.templates.blanks import Blank
from docpatch.compose.templates.matcher import Matcher, Pair
from docpatch.compose.templates.values import Values, text_of
from docpatch.errors import DocpatchError
from docpatch.package import fields, xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text.hunk_writer import split_at
from docpatch.text.model import FormatModel, format_model
from docpatch.text.paragraph import Paragraph, PlacedHunk, Span
from docpatch.word import anchors
from docpatch.word.drawings import images
from docpatch.word.fields import field_results, field_writer
from docpatch.word.forms import control_text, control_values, controls, form_fields
from docpatch.word.model import word_model
from docpatch.word.paragraphs import block_deletion, extents, reader, runs

_OBJECTS = (W.footnoteReference, W.endnoteReference, W.drawing, W.pict, W.object, M.oMath)
_KEEP_FIELDS = ("field", "merge_field", "picture")


class FillFields(Operation, tag="fill_fields", kw_only=True):
    risk = "high"

    find: Callable[[FormatModel], list[Blank]]
    values: Values
    pairs: list[Pair]
    """Receives each blank with its value, for `FillControls` and `unfilled`."""

    def run(self, edit: Edit) -> None:
        matcher = Matcher(edit)
        for own, found in self._scoped(edit).items():
            matcher.match(found, own)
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
        by_paragraph: dict[Element, list[Pair]] = {}
        by_node: dict[Node, list[Pair]] = {}
        for pair in pairs:
            if pair.blank.span is not None:
                by_paragraph.setdefault(pair.blank.node.element, []).append(pair)
            elif pair.blank.kind == "attribute":
                by_node.setdefault(pair.blank.node, []).append(pair)
        unsure = {pair.blank.node.element for pair in pairs if not pair.blank.is_value}
        certain = (pair for pair in pairs if pair.blank.node.element not in unsure)
        if absent := [pair.blank.names[0] + pair.item for pair in certain if pair.value is None]:
            raise values.missing(absent, self.values.record)
        for group in by_paragraph.values():
            texts = _texts(edit, [pair.blank for pair in group], group[0].values)
            (_substitute if all(starmap(_is_simple, texts)) else _write)(edit, texts[0][0].paragraph, texts)
        for node, group in by_node.items():
            _fill_attribute(edit, node, group)
        if merged := [pair for pair in pairs if pair.blank.kind == "merge_field"]:
            for pair in merged:
                if edit.is_there(pair.blank.node):  # One condition can hold several.
                    _merge(edit, pair)
            _end_mail_merge(edit)
        matcher.settle()

    def _scoped(self, edit: Edit) -> dict[Values, list[Blank]]:
        """The blanks that are left once sections are dropped and repeated, by the values that hold there."""
        model = format_model(edit)
        found = self.find(model)
        if all(blank.is_value for blank in found):
            return {self.values: found}
        expander = sections.Expander(edit)
        expander.expand(found, self.values)
        scoped: dict[Values, list[Blank]] = {}
        for blank in blanks.survey(model).blanks:
            scoped.setdefault(expander.values_at(blank.node.element) or self.values, []).append(blank)
        return scoped


class FillControls(Operation, tag="set_content_control_value", kw_only=True):
    """Runs after `FillFields`. Under this name, a document that is protected as a form permits it."""

    risk = "medium"

    pairs: list[Pair]

    def run(self, edit: Edit) -> None:
        for blank, value, item, _ in self.pairs:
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


def _texts(edit: Edit, found: list[Blank], own: Values) -> list[tuple[Span, str]]:
    """What takes the place of each field, and of each section, within one paragraph."""
    texts: dict[Span, str] = {}
    left = {blank.span: blank for blank in found if blank.span}
    for section in sections.outermost(found):
        inside = section.start._replace(start=section.start.end, end=section.end.start)
        inner = [left.pop(span) for span in list(left) if inside.start <= span.start < inside.end]
        each = [_texts(edit, inner, values_) for values_ in sections.showings(edit, section.tag, own)]
        if len(each) == 1:
            texts.update(each[0])
        elif inside.text:
            texts[inside] = "".join(_applied(inside, one) for one in each)
        if not each:
            _drop_objects(edit, inside)
    for span, blank in left.items():
        value = own.find(blank.names) if blank.is_value else ""
        if value is None:
            raise values.missing(blank.names, own.record)
        if pictures.is_wanted(blank):
            pictures.put(edit, blank, value)
        texts[span] = _text(blank, value) if blank.is_value else ""
    return sorted(texts.items(), key=lambda pair: pair[0].start)


def _text(blank: Blank, value: Any) -> str:
    return (
        ""
        if pictures.is_wanted(blank)
        else formats.text(value, blank.names[0], blank.tag.option if blank.tag else "")
    )


def _applied(inside: Span, texts: list[tuple[Span, str]]) -> str:
    text = inside.text
    for span, new in reversed(texts):
        text = text[: span.start - inside.start] + new + text[span.end - inside.start :]
    return text


def _drop_objects(edit: Edit, span: Span) -> None:
    """The notes, pictures and equations among text that goes would otherwise stay."""
    element, whole = span.paragraph.element, Span.whole(span.paragraph)
    leaves = [
        leaf
        for leaf in reader.own(element, *_OBJECTS)
        if span.start <= anchors.offset_of(whole, leaf, -1) <= span.end
    ]
    if leaves:
        going = [
            extents.own_run(edit, images.leaf_of(leaf)) if leaf.tag != M.oMath else leaf for leaf in leaves
        ]
        block_deletion.remove(edit, word_model(edit), going)


def _fill_attribute(edit: Edit, node: Node, pairs: list[Pair]) -> None:
    for pair in pairs:
        if pictures.is_wanted(pair.blank) and edit.is_there(node):
            pictures.put(edit, pair.blank, pair.value)
    texts = {pair.blank.tag: _text(pair.blank, pair.value) for pair in pairs}
    if edit.is_there(node):
        attributes.fill(edit, node, lambda field: texts.get(tags.parsed(field), field))


def _is_simple(span: Span, text: str) -> bool:
    """Whether a field lies in one plain `w:t`, and its value can stand there as it is."""
    piece = span.paragraph.piece_at(span.start)
    return (
        piece.element.tag == W.t
        and span.end <= piece.end
        and len(piece.element.text or "") == piece.end - piece.start
        and not piece.enclosures
        and piece.run.getparent() is span.paragraph.element
        and xml.ancestor(piece.run, W.sdt) is None
        and not reader.symbol_font(piece.run.find(W.rPr))
        and text.isprintable()
        and text == text.strip() != ""
        and max(text) <= "\uffff"
        and "\u2011" not in text
    )


def _substitute(edit: Edit, paragraph: Paragraph, texts: list[tuple[Span, str]]) -> None:
    """What `_write` does, for simple fields. The verifier repeats this step in a fraction of a splice's time."""
    hunks = [Hunk(span.start, span.end, text, span.start) for span, text in texts]
    for piece, hunk in [(paragraph.piece_at(hunk.start), hunk) for hunk in reversed(hunks)]:
        edit.steps.substitute(
            piece.element, None, [Hunk(hunk.start - piece.start, hunk.end - piece.start, hunk.text)]
        )
    paragraph.mark_scripts(edit, hunks)


def _write(edit: Edit, paragraph: Paragraph, texts: list[tuple[Span, str]]) -> None:
    """A value takes the formatting of its field's name. A list alone in a paragraph repeats that paragraph."""
    hunks: list[PlacedHunk] = []
    breaks: list[int] = []
    for span, text in texts:
        around = [e for piece in paragraph.pieces_in(span.start, span.end) for e in piece.enclosures]
        if "\n" in text and span.is_whole and not around:
            breaks = list(accumulate(map(len, text.split("\n")[:-1])))
        name_at = span.end - len(span.text.removeprefix("{{").lstrip() or span.text)
        inside = tuple(dict.fromkeys(e.first for e in around if e.kind == "control" and e.first is not None))
        hunks.append(
            PlacedHunk(
                Hunk(span.start, span.end, text.replace("\n", "" if breaks else "\v"), name_at, inside)
            )
        )
        for control in paragraph.piece_at(name_at).run.iterancestors(W.sdt):
            control_text.drop_placeholder_state(edit, control)
    paragraph.splice(edit, hunks)
    split_at(edit, paragraph, breaks)


def _merge(edit: Edit, pair: Pair) -> None:
    """As Word's own merge does, leave plain text in place of the field."""
    model, node, name = word_model(edit), pair.blank.node, pair.blank.names[0]
    field = field_results.of_marker(node.element)
    if condition := conditions.read(conditions.outermost(field)):
        _choose(edit, condition, pair.values)
        return
    if not field_results.write_result(edit, model, node.part, field, _merged_text(field, name, pair.value)):
        message = f'The merge field "{name}" runs over several paragraphs. Type {{{{{name}}}}} in its place.'
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    field_writer.unlink_fields(edit, model, [field_results.of_marker(node.element)])


def _merged_text(field: fields.Field, name: str, value: Any) -> str:
    switches = fields.arguments(field.instruction)
    format_ = switches.get("\\#") or switches.get("\\@", "")
    text = field.cased(formats.text(value, name, format_).replace("\n", "\v"))
    if text and field.name == "MERGEFIELD":
        return switches.get("\\b", "") + text + switches.get("\\f", "")
    return text


def _choose(edit: Edit, condition: conditions.Condition, own: Values) -> None:
    """Put the text that a condition chooses, formatted as in its code, in the condition's place."""

    def merged(field: fields.Field) -> str:
        name = fields.arguments(field.instruction).get("", "")
        if (value := own.find([name])) is None:
            raise values.missing([name], own.record)
        return _merged_text(field, name, value)

    pieces = [piece for piece in condition.result(merged) if piece.text]
    made = [
        runs.make_run("".join(piece.text for piece in group), formatting)
        for formatting, group in groupby(pieces, lambda piece: piece.formatting)
    ]
    field_writer.replace(
        edit, word_model(edit), condition.field, made, "".join(piece.text for piece in pieces)
    )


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
            control_values.put(edit, model, node, pictures.file_of(value))
    elif node.kind == "form_field":
        form_fields.put(edit, model, node, text_of(value, blank.names[0]))
    elif text := text_of(value, blank.names[0]):
        control_values.put(edit, model, node, text)
    else:
        control_values.clear(edit, model, node)
