"""Brings a control's state and bound value into step with the text that rejecting a change has restored."""

from collections.abc import Sequence

from docpatch.package import order, xml
from docpatch.package.namespaces import W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.forms import bindings
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reading
from docpatch.word.stories import story_root


def texts(model: WordModel, marks: Sequence[Element]) -> dict[Node, str]:
    """The controls around some revisions, as they read now."""
    controls = dict.fromkeys(control for mark in marks for control in mark.iterancestors(W.sdt))
    nodes = [
        Node("control", model.package.part_of(c) or "", c) for c in controls if story_root(c) is not None
    ]
    return {node: model.text(node) for node in nodes}


def follow(edit: Edit, model: WordModel, before: dict[Node, str]) -> None:
    edit.kept(bindings.handled).update(e for touch in edit.touches for e in touch.lineage if e.tag == W.sdt)
    with edit.allow.supporting():
        for node, old in before.items():
            if edit.is_there(node) and (text := model.text(node)) != old:
                value = _restore_state(edit, model, node.element, text)
                if store := bindings.store_of(edit.package, node.element):
                    bindings.write(edit, store, value)


def _restore_state(edit: Edit, model: WordModel, control: Element, text: str) -> str:
    """Returns the value that the text stands for."""
    edit.allow.properties(control, W.sdtPr)
    properties = order.ensure(control, W.sdtPr)
    styles = {reading.value(run, W.rPr, W.rStyle) for run in control.iter(W.r) if run.find(W.t) is not None}
    is_placeholder = bool(styles) and {model.styles.name(id_).casefold() for id_ in styles} == {
        "placeholder text"
    }
    order.drop(properties, W.showingPlcHdr)
    for date in properties.iterchildren(W.date):
        date.attrib.pop(W.fullDate, "")
    if is_placeholder:
        order.insert(properties, xml.make(W.showingPlcHdr))
        return ""
    for checkbox in properties.iterchildren(W14.checkbox):
        code = xml.attribute(checkbox, W14.checkedState, W14.val) or "2612"
        is_checked = text[:1] != "" and code.upper().lstrip("0") in (
            f"{ord(text[0]):X}",
            f"{ord(text[0]) & 0xFF:X}",
        )
        for state in checkbox.iterchildren(W14.checked):
            state.set(W14.val, str(int(is_checked)))
        return str(is_checked).lower()
    for item in properties.iterfind(f"*/{W.listItem}"):
        if item.get(W.displayText, item.get(W.value)) == text:
            if xml.parent_of(item).get(W.lastValue) is not None:
                xml.parent_of(item).set(W.lastValue, item.get(W.value, ""))
            return item.get(W.value, "")
    return text.replace("\v", "\n")
