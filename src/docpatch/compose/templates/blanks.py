"""Finds what a template leaves to be filled."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from docpatch.compose.templates import attributes, conditions, tags
from docpatch.compose.templates.tags import Tag
from docpatch.package import xml
from docpatch.package.fields import Field, arguments
from docpatch.package.namespaces import MC, A, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.qa.finding import TEMPLATE_FIELD
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span
from docpatch.word import anchors
from docpatch.word.fields import field_codes, field_writer
from docpatch.word.forms import controls, form_fields
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_OPENING = Needle("{{", exact=True)
_OPENING.fragment = "{"
_COMPOSED = {"GREETINGLINE": "GreetingLine", "ADDRESSBLOCK": "AddressBlock"}
_OF_OTHER_ROWS = ("NEXT", "NEXTIF", "SKIPIF")
_HOLDERS = ("group", "repeating_section", "repeating_item", "building_block")


class Blank(NamedTuple):
    kind: Literal["field", "merge_field", "control", "attribute"]
    names: tuple[str, ...]
    """A control answers to its tag, and else to its title; one with neither, to its address."""
    node: Node
    span: Span | None = None
    """Where a `{{field}}` stands."""
    tag: Tag | None = None
    """What it says."""

    @property
    def is_value(self) -> bool:
        """Whether it is no edge of a section."""
        return self.tag is None or self.tag.role == "value"

    @property
    def rows(self) -> list[Element]:
        """The table rows around it, innermost first."""
        return list(self.node.element.iterancestors(W.tr, A.tr))


class Survey(NamedTuple):
    blanks: list[Blank]
    left: list[tuple[str, str]]
    """The address or part, and the name, of fields that cannot be filled, as in a formula's code."""


def survey(model: FormatModel) -> Survey:
    blanks = list(_fields(model.paragraphs_for(_OPENING)))
    left = list(_in_links(model.package))
    for node, text in model.texts_aside(_OPENING):
        if node.kind != "comment" and (written := TEMPLATE_FIELD.findall(text)):
            own = list(_fields(span.paragraph for span in model.spans(node)))
            reached = {blank.span.text for blank in own if blank.span}
            left += [(model.path(node), name_of(field)) for field in written if field not in reached]
            blanks += own
    if isinstance(model, WordModel):
        blanks += _controls([*model.seen_controls(), *model.counted("form_field")], model.path)
        for story in model.stories():
            fields = field_writer.fields_of(story)
            blanks += _merge_fields(story.part, fields)
            left += [(story.part, name) for name in _in_codes(fields)]
    outside = list(_in_attributes(model.package, attributes.everywhere(model.package)))
    names = {blank.names[0] for blank in outside}
    once = {(blank.node, blank.span and blank.span.start, blank.tag): blank for blank in (*blanks, *outside)}
    return Survey(list(once.values()), [own for own in dict.fromkeys(left) if own[1] not in names])


def in_paragraphs(model: FormatModel, part: str, blocks: Iterable[Element]) -> Iterator[Blank]:
    """The `{{fields}}` of paragraphs, tables or rows."""
    for block in filter(model.package.part_of, blocks):
        yield from _fields(
            span.paragraph for p in own_paragraphs(block) for span in model.spans(Node("paragraph", part, p))
        )


def own_paragraphs(block: Element) -> list[Element]:
    return reader.own(block, W.p, A.p)


def has_words(text: str) -> bool:
    """Whether there is more than the edges of sections."""
    return bool(
        TEMPLATE_FIELD.sub(lambda field: field[0] * (tags.parsed(field[0]).role == "value"), text).strip()
    )


def in_row(model: FormatModel, row: Node) -> list[Blank]:
    """The blanks of a row that has just been copied."""
    outside = list(_in_attributes(model.package, attributes.within(model.package, row.part, [row.element])))
    if not isinstance(model, WordModel):
        return [*_fields(span.paragraph for span in model.spans(row)), *outside]

    def inside(tag: str) -> list[Element]:
        second_copies = {e for fallback in row.element.iter(MC.Fallback) for e in fallback.iter(tag)}
        return [element for element in row.element.iter(tag) if element not in second_copies]

    paragraphs = inside(W.p)
    nodes = [Node("control", row.part, control) for control in inside(W.sdt)]
    nodes += [Node("form_field", row.part, xml.parent_of(data)) for data in inside(W.ffData)]
    return [
        *_fields(model.paragraph(row.part, p) for p in paragraphs if "{{" in reader.text_of(p)),
        *_controls(nodes, lambda _: ""),
        *_merge_fields(row.part, field_codes.fields_in(paragraphs)),
        *outside,
    ]


def again(first: FormatModel, blanks: list[Blank], model: FormatModel) -> list[Blank]:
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
        found.append(blank._replace(node=blank.node._replace(element=element), span=span))
    return found


def name_of(field: str) -> str:
    return tags.parsed(field).name


def type_of(blank: Blank) -> str:
    if blank.kind != "control":
        return blank.kind
    type_ = form_fields.type_of if blank.node.kind == "form_field" else controls.type_of
    return type_(blank.node.element)


def _fields(paragraphs: Iterable[Paragraph]) -> Iterator[Blank]:
    for paragraph in paragraphs:
        for found in TEMPLATE_FIELD.finditer(paragraph.text):
            if (tag := tags.parsed(found[0])).name or tag.role == "end":
                yield Blank("field", (tag.name,), paragraph.node, Span(paragraph, *found.span()), tag)


def _in_attributes(package: Package, nodes: Iterable[Node]) -> Iterator[Blank]:
    for node in nodes:
        for tag in map(tags.parsed, TEMPLATE_FIELD.findall(attributes.text_of(package, node))):
            if tag.name and tag.role == "value":
                yield Blank("attribute", (tag.name,), node, None, tag)


def _controls(nodes: Iterable[Node], address: Callable[[Node], str]) -> Iterator[Blank]:
    for node in nodes:
        element = node.element
        if node.kind == "form_field":
            names = [form_fields.name_of(element)]
        elif controls.type_of(element) in _HOLDERS or next(element.iterdescendants(W.sdt), None) is not None:
            continue
        else:
            names = [anchors.tag_of(element), reader.value(element, W.sdtPr, W.alias) or ""]
        names = names if any(names) else [address(node)]
        if any(names) and xml.ancestor(element, *reader.REMOVED) is None:
            yield Blank("control", tuple(dict.fromkeys(filter(None, names))), node)


def _merge_fields(part: str, fields: list[Field]) -> Iterator[Blank]:
    for field in fields:
        if (name := _merged_name(field)) and field.begin is not None and _can_merge(field):
            yield Blank("merge_field", (name,), Node("field", part, field.begin))


def _in_codes(fields: list[Field]) -> Iterator[str]:
    for field in fields:
        yield from map(name_of, TEMPLATE_FIELD.findall(unquote(field.instruction)))
        if (name := _merged_name(field)) and not _can_merge(field):
            yield name
        elif field.name in _OF_OTHER_ROWS:
            yield field.name


def _can_merge(field: Field) -> bool:
    return field.host is None or conditions.is_workable(conditions.outermost(field))


def _in_links(package: Package) -> Iterator[tuple[str, str]]:
    for part in package.reachable():
        for link in package.relationships(part):
            if link.external:
                yield from ((part, name_of(field)) for field in TEMPLATE_FIELD.findall(unquote(link.target)))


def _merged_name(field: Field) -> str | None:
    if field.name == "MERGEFIELD":
        return arguments(field.instruction).get("")
    return _COMPOSED.get(field.name)
