"""Keeps a content control's state, its bound XML and the other controls bound there consistent with its text.

Word reloads a bound control from the XML on opening, which would undo an edit to the visible text alone.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from lxml import etree

from docpatch.errors import DocpatchError
from docpatch.package import relationships, xml
from docpatch.package.namespaces import W, local_name, qualified
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.step_log import Step
from docpatch.protocol.steps import Steps
from docpatch.text.content import paragraphs
from docpatch.word.forms import control_text, controls
from docpatch.word.model import WordModel

_BUILT_IN_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
_DRAWINGS = (W.drawing, W.pict, W.object)
_CONTENT = (W.p, W.tbl, W.tr, W.tc, W.t, W.tab, W.br, W.sym, W.noBreakHyphen, *_DRAWINGS)
_DELETED_EDGES = (W.customXmlDelRangeEnd, W.customXmlMoveFromRangeEnd)
# Word writes nothing but plain paths, and anything else could take unbounded time.
_PLAIN_PATH = r"(?:/{1,2}@?[\w.:*-]+(?:\[[^\[\]/]{1,200}\])*+)++"


class Store(NamedTuple):
    """The element, or its attribute, that a control is bound to."""

    element: Element
    attribute: str | None

    @property
    def value(self) -> str:
        return (self.element.text if self.attribute is None else self.element.get(self.attribute)) or ""


def follow(edit: Edit, model: WordModel) -> None:
    """Update the controls whose text the current operation has changed."""
    steps, state = [step for step in edit.steps.of_operation if not step.supporting], model.state
    touched = dict.fromkeys(control for step in steps for control in _changed_controls(step))
    state.retyped_controls.update(control for control in touched if control in edit.package.places)
    with edit.steps.supporting():
        for control in touched:
            if control not in state.handled_controls and (part := edit.package.part_of(control)):
                take_text(edit, model, Node("control", part, control))


def forget_removed(edit: Edit, model: WordModel) -> None:
    """Empty each bound value whose last control the patch removed."""
    package = edit.package
    stores = dict.fromkeys(
        store
        for step in edit.steps.log
        if step.kind in ("remove", "unwrap")
        for control in step.element.iter(W.sdt)
        if package.part_of(control) is None
        and (store := store_of(package, control))
        and (step.kind == "remove" or not _shows(package, step.lineage[1], store.value))
    )
    shown = {store_of(package, node.element) for node in model.counted("control")} if stores else set()
    with edit.steps.supporting():
        for store in stores:
            if store not in shown:
                clear(edit.steps, store)


def _shows(package: Package, holder: Element, value: str) -> bool:
    """Whether the text of an unwrapped control is still where the control was."""
    texts = (leaf.text or "" for leaf in holder.iter(W.t))
    return package.part_of(holder) is not None and "".join(value.split()) in "".join("".join(texts).split())


def clear(steps: Steps, store: Store) -> None:
    if store.value.strip() and store.attribute is None:
        steps.set_text(store.element, "")
    elif store.value.strip() and store.attribute is not None:
        steps.set(store.element, {store.attribute: ""})


def _changed_controls(step: Step) -> list[Element]:
    """A marker that comes or goes, or a change inside a drawing, leaves the value of a control around it as it is."""
    if step.kind not in ("splice", "insert", "remove"):
        return []
    is_removal = step.kind == "remove"
    elements = (step.element,) if is_removal else step.new
    if elements and not any(True for element in elements for _ in element.iter(*_CONTENT)):
        return []
    holders = takewhile(lambda holder: holder.tag not in _DRAWINGS, step.lineage[is_removal:])
    inner = (control for hunk in step.hunks for control in hunk.controls)
    return [control for control in (*holders, *inner) if control.tag == W.sdt]


def take_text(edit: Edit, model: WordModel, node: Node) -> None:
    """Make the control's text its value."""
    control = node.element
    store = store_of(edit.package, control)
    control_text.drop_placeholder_state(edit, control)
    date = control.find(f"{W.sdtPr}/{W.date}")
    is_typed = controls.type_of(control) in ("checkbox", "dropdown")
    if store is None and date is None and not is_typed:
        return
    text = model.text(node)
    choices = controls.choices(control)
    is_picture = controls.type_of(control) == "picture"
    if (
        (is_typed and text not in choices)
        or (date is not None and store is not None)
        or (is_picture and text)
    ):
        message = (
            f"{model.path(node)} holds a date, choice, checkbox or picture. Use set_content_control_value."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
    if date is not None:
        from docpatch.word.forms import dates

        edit.steps.set(date, {W.fullDate: None})
        if moment := dates.read(date, text, ""):
            dates.put(edit, date, moment, text)
    if store is not None:
        write(edit, store, choices.get(text, text.replace("\v", "\n")))
        for other in bound_to(model, store):
            if other.element is not control:
                show(edit, model, other, text)


def show(edit: Edit, model: WordModel, control: Node, text: str) -> None:
    """Make a bound control read as its store now does."""
    if model.text(control) != text:
        edit.changing(control)
        control_text.fill(edit, model, control, paragraphs(text))


def binding_of(control: Element) -> Element | None:
    return control.find(f"{W.sdtPr}/{{*}}dataBinding")


def store_of(package: Package, control: Element) -> Store | None:
    """None also for a binding that leads nowhere, which Word ignores."""
    binding = binding_of(control)
    if binding is None or controls.type_of(control) == "repeating_section":
        return None
    return store_at(package, binding, binding.get(W.xpath, "").strip())


def is_bound(package: Package, control: Element) -> bool:
    binding = binding_of(control)
    return binding is not None and store_at(package, binding, binding.get(W.xpath, "").strip()) is not None


def store_at(package: Package, binding: Element, path: str) -> Store | None:
    if not re.fullmatch(_PLAIN_PATH, path) or path.count("//") > 2:
        return None
    prefixes = dict(re.findall(r"""xmlns:([\w.-]+)\s*=\s*["']([^"']+)""", binding.get(W.prefixMappings, "")))
    for part in _stores(package, binding.get(W.storeItemID, "").upper()):
        try:
            found = package.xml(part).xpath(path, namespaces=prefixes)
        except etree.XPathError:
            return None
        if found:
            is_attribute = isinstance(found[0], str)
            return Store(found[0].getparent(), found[0].attrname) if is_attribute else Store(found[0], None)
    return None


def bound_to(model: WordModel, store: Store) -> list[Node]:
    # Following every control's path costs far more than seeing that it cannot end there.
    name = local_name(store.attribute or xml.tag_of(store.element))
    paths = ((n, xml.attribute(binding_of(n.element), ".", W.xpath) or "") for n in model.counted("control"))
    return [
        node
        for node, path in paths
        if (name in path or "*" in path or "." in path)
        and store_of(model.package, node.element) == store
        and not _is_deleted(node.element)
    ]


def _is_deleted(control: Element) -> bool:
    """Its opening edge is enclosed by a tracked range, which ends just inside it."""
    first = control.find(f"{W.sdtContent}/*")
    return first is not None and first.tag in _DELETED_EDGES


def write(edit: Edit, store: Store, value: str) -> None:
    element, attribute = store
    if attribute is None and (len(element) or (element.text or "").lstrip().startswith("<?xml")):
        message = (
            "That control is bound to formatted XML, which Word would reload over the edit. Unwrap it first."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if attribute is None:
        edit.steps.set_text(element, value)
        edit.steps.set(element, {qualified("xsi:nil"): None})
    else:
        edit.steps.set(element, {attribute: value})


def _stores(package: Package, item_id: str) -> list[str]:
    if item_id in _BUILT_IN_STORES:
        return package.related(relationships.ROOT, _BUILT_IN_STORES[item_id])

    def id_of(item: str) -> str:
        properties = package.first_related(item, "customXmlProps")
        return package.xml(properties).get(qualified("ds:itemID"), "").upper() if properties else ""

    items = package.related(package.main, "customXml")
    return [item for item in items if id_of(item) == item_id] or [item for item in items if not item_id]
