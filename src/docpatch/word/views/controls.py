"""Content controls and legacy form fields, with their types, values and choices."""

from functools import partial

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word import anchors
from docpatch.word.forms import bindings, controls, form_fields, tracked_dates
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    nodes = within(model, [*model.seen_controls(), *model.counted("form_field")], targets)
    rows = (partial(_control if node.kind == "control" else _form_field, model, node) for node in nodes)
    return Listing(
        ["at", "tag", "type", "text", "title", "state", "value", "choices"], rows, ["date_format", "xpath"]
    )


def _control(model: WordModel, node: Node) -> Row:
    control, own = node.element, controls.settings(node.element)
    type_, binding = controls.type_of(control), bindings.binding_of(control)
    states = {
        "placeholder": controls.shows_placeholder(control),
        "bound": bindings.is_bound(model.package, control),
        "locked": anchors.is_content_locked(control),
    }
    store = (
        bindings.store_of(model.package, control) if tracked_dates.former(model.package, control) else None
    )
    date = store.value if store else xml.attribute(own, ".", W.fullDate) or ""
    holds_controls = next(control.iterdescendants(W.sdt), None) is not None
    return {
        "at": node,
        "tag": anchors.tag_of(control),
        "type": type_,
        "text": None if holds_controls and type_ != "rich_text" else model.text(node),
        "title": reader.value(control, W.sdtPr, W.alias),
        "state": " ".join(state for state, holds in states.items() if holds),
        "value": controls.is_checked(control)
        if type_ == "checkbox"
        else date.removesuffix("Z").removesuffix("T00:00:00"),
        "choices": list(controls.choices(control)),
        "date_format": reader.value(own, W.dateFormat),
        "xpath": xml.attribute(binding, ".", W.xpath),
    }


def _form_field(model: WordModel, node: Node) -> Row:
    type_, text = form_fields.type_of(node.element), model.text(node)
    return {
        "at": node,
        "tag": form_fields.name_of(node.element),
        "type": type_,
        "text": text,
        "state": "legacy",
        "value": text == "☒" if type_ == "checkbox" else None,
        "choices": form_fields.choices(node.element),
    }
