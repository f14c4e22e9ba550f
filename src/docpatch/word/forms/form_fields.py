"""Legacy form fields, counted as `ff1`, `ff2`. A node's element is the marker that begins the field."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Span
from docpatch.word.fields.field_results import of_marker, result_span, write_result
from docpatch.word.forms.control_values import Value, as_text, chosen, truth
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

_TYPES = {W.textInput: "text", W.checkBox: "checkbox", W.ddList: "dropdown"}


def nodes(model: WordModel) -> list[Node]:
    found = (
        (story.part, data) for story in model.stories(with_comments=True) for data in story.find(W.ffData)
    )
    return [
        Node("form_field", part, xml.parent_of(data)) for part, data in found if not reader.is_removed(data)
    ]


def text(model: WordModel, node: Node) -> str:
    if type_of(node.element) == "checkbox":
        box = _settings(node.element)
        state = next((found for tag in (W.checked, W.default) if (found := box.find(tag)) is not None), None)
        return "☒" if reader.is_on(state) else "☐"
    if type_of(node.element) == "dropdown":
        own = _settings(node.element)
        index = reader.value(own, W.result) or reader.value(own, W.default) or "0"
        return dict(enumerate(choices(node.element))).get(int(index) if index.isdecimal() else 0, "")
    return "".join(span.text for span in spans(model, node))


def spans(model: WordModel, node: Node) -> list[Span]:
    span = result_span(model, node.part, node.element) if type_of(node.element) == "text" else None
    return [] if span is None else [span]


def identity(model: WordModel, node: Node) -> object:
    return name_of(node.element), model.position(model.counted("form_field"), node)


def name_of(marker: Element) -> str:
    return reader.value(marker, W.ffData, W.name) or ""


def type_of(marker: Element) -> str:
    return _TYPES.get(xml.tag_of(_settings(marker)), "text")


def choices(marker: Element) -> list[str]:
    return [entry.get(W.val, "") for entry in marker.iter(W.listEntry)]


def put(edit: Edit, model: WordModel, node: Node, value: Value) -> None:
    """Word keeps a box's or a list's state in the field's settings, and never tracks it."""
    own, type_ = _settings(node.element), type_of(node.element)
    if type_ == "text":
        wanted = as_text(value).replace("\n", "\v") or "\u2002" * 5  # What Word shows in an empty field.
        most = reader.value(own, W.maxLength) or "0"
        if most.isdecimal() and 0 < int(most) < len(as_text(value)):
            raise DocpatchError("INVALID_REQUEST", f"That form field takes at most {most} characters.")
        if not write_result(edit, model, node.part, of_marker(node.element), wanted):
            message = "That form field runs over several paragraphs. Edit their text instead."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
    else:
        tracking.require_direct(edit, "a legacy checkbox or list")
        entries = choices(node.element)
        wanted = "☐☒"[truth(value)] if type_ == "checkbox" else chosen(value, {own: own for own in entries})
        tag, number = (
            (W.checked, int(wanted == "☒")) if type_ == "checkbox" else (W.result, entries.index(wanted))
        )
        with edit.steps.properties(own, tag):
            order.put(own, xml.make(tag, {W.val: str(number)}))
    edit.confirm(text(model, node) == wanted, "the form field has its value")


def _settings(marker: Element) -> Element:
    return next(marker.iter(*_TYPES), marker)


KIND = NodeKind(nodes, text, identity, spans)
