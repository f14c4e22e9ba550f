"""Finds what a template leaves to be filled."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from docpatch.package import xml
from docpatch.package.namespaces import MC, A, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.qa.finding import TEMPLATE_FIELD
from docpatch.text.model import TextModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span
from docpatch.word import anchors, controls, field_editing, field_markup, form_fields, reading
from docpatch.word.model import WordModel

_OPENING = Needle("{{", exact=True)
_OPENING.fragment = "{"
_HOLDERS = ("group", "repeating_section", "repeating_item", "building_block")


class Blank(NamedTuple):
    kind: Literal["field", "merge_field", "control"]
    names: tuple[str, ...]
    """A control answers to its tag, and else to its title."""
    node: Node
    span: Span | None = None
    """Where a `{{field}}` stands."""

    @property
    def rows(self) -> list[Element]:
        """The table rows around it, innermost first."""
        return list(self.node.element.iterancestors(W.tr, A.tr))


class Survey(NamedTuple):
    blanks: list[Blank]
    left: list[tuple[Node, str]]
    """Fields in places that hold data rather than text, such as a chart's categories."""


def survey(model: TextModel) -> Survey:
    blanks = list(_fields(model.paragraphs_for(_OPENING)))
    left = []
    for node, text in model.texts_aside(_OPENING):
        if node.kind != "comment" and (written := TEMPLATE_FIELD.findall(text)):
            own = list(_fields(span.paragraph for span in model.spans(node)))
            reached = {blank.span.text for blank in own if blank.span}
            left += [(node, field) for field in dict.fromkeys(written) if field not in reached]
            blanks += own
    if isinstance(model, WordModel):
        blanks += _controls([*model.counted("control"), *model.counted("form_field")])
        for story in model.stories():
            blanks += _merge_fields(story.part, field_editing.fields_of(story))
    once = {(blank.node.element, blank.span and blank.span.start): blank for blank in blanks}
    return Survey(list(once.values()), left)


def in_row(model: TextModel, row: Node) -> list[Blank]:
    """The blanks of a row that has just been copied."""
    if not isinstance(model, WordModel):
        return list(_fields(span.paragraph for span in model.spans(row)))

    def inside(tag: str) -> list[Element]:
        second_copies = {e for fallback in row.element.iter(MC.Fallback) for e in fallback.iter(tag)}
        return [element for element in row.element.iter(tag) if element not in second_copies]

    paragraphs = inside(W.p)
    nodes = [Node("control", row.part, control) for control in inside(W.sdt)]
    nodes += [Node("form_field", row.part, xml.parent_of(data)) for data in inside(W.ffData)]
    return [
        *_fields(model.paragraph(row.part, p) for p in paragraphs if "{{" in reading.text_of(p)),
        *_controls(nodes),
        *_merge_fields(row.part, field_markup.fields_in(paragraphs)),
    ]


def again(first: TextModel, blanks: list[Blank], model: TextModel) -> list[Blank]:
    """The blanks of `first` in another opening of the same file. A Word story is not searched twice."""
    if not isinstance(model, WordModel) or any(blank.node.element.tag == A.p for blank in blanks):
        return survey(model).blanks
    found = []
    paragraphs: dict[Element, Paragraph] = {}
    for blank in blanks:
        element, span = model.package.element_at(first.package.places[blank.node.element]), blank.span
        if span is not None:
            paragraph = paragraphs.setdefault(element, model.paragraph(blank.node.part, element))
            span = Span(paragraph, span.start, span.end)
        found.append(Blank(blank.kind, blank.names, Node(blank.node.kind, blank.node.part, element), span))
    return found


def type_of(blank: Blank) -> str:
    if blank.kind != "control":
        return blank.kind
    type_ = form_fields.type_of if blank.node.kind == "form_field" else controls.type_of
    return type_(blank.node.element)


def _fields(paragraphs: Iterable[Paragraph]) -> Iterator[Blank]:
    for paragraph in paragraphs:
        for found in TEMPLATE_FIELD.finditer(paragraph.text):
            if name := found[0][2:-2].strip():
                yield Blank("field", (name,), paragraph.node, Span(paragraph, *found.span()))


def _controls(nodes: Iterable[Node]) -> Iterator[Blank]:
    for node in nodes:
        element = node.element
        if node.kind == "form_field":
            names = [form_fields.name_of(element)]
        elif controls.type_of(element) in _HOLDERS or next(element.iterdescendants(W.sdt), None) is not None:
            continue
        else:
            names = [anchors.tag_of(element), reading.value(element, W.sdtPr, W.alias) or ""]
        if any(names) and xml.ancestor(element, *reading.REMOVED) is None:
            yield Blank("control", tuple(dict.fromkeys(filter(None, names))), node)


def _merge_fields(part: str, fields: list[field_markup.Field]) -> Iterator[Blank]:
    """Not those in the code of another field, such as a condition, which only Word can work out."""
    in_code = {leaf for field in fields for leaf in field.leaves[1:]}
    for field in fields:
        name = field_markup.arguments(field.instruction).get("") if field.name == "MERGEFIELD" else None
        if name and field.begin is not None and field.begin not in in_code:
            yield Blank("merge_field", (name,), Node("field", part, field.begin))
