"""Brings controls' state and bound XML into step with what resolving revisions has left of them."""

from base64 import b64encode
from collections.abc import Sequence

from docpatch.package import xml
from docpatch.package.namespaces import PIC, W14, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.drawings import images
from docpatch.word.forms import bindings, controls, repeating_sections, tracked_dates
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader
from docpatch.word.revisions.revision_list import CONTROL_RANGES
from docpatch.word.stories import story_root


class Controls:
    """Those around some revisions. Make it before they are resolved, and `follow` afterwards."""

    def __init__(self, model: WordModel, marks: Sequence[Element]) -> None:
        self._model = model
        around = dict.fromkeys(control for mark in marks for control in mark.iterancestors(W.sdt))
        nodes = [
            Node("control", model.package.part_of(c) or "", c) for c in around if story_root(c) is not None
        ]
        # A control that was deleted whole, and not edited first, has kept the state that fits its content.
        whole = {xml.parent_of(mark).getparent() for mark in marks if mark.tag in CONTROL_RANGES}
        intact = {c for c in around if c in whole and next(c.iter(*reader.INSERTED), None) is None}
        self._shown = {node: self._shown_by(node) for node in nodes if node.element not in intact}
        self._numbers = {n: repeating_sections.numbers(n.element, controls.items(n.element)) for n in nodes}
        self._dates = {n: held for n in nodes if (held := tracked_dates.former(model.package, n.element))}

    def follow(self, edit: Edit, *, accept: bool) -> None:
        touched = (
            element for touch in edit.steps.of_operation for element in touch.lineage if element.tag == W.sdt
        )
        word_state(edit).handled_controls.update(touched)
        with edit.steps.supporting():
            for section, numbers in self._numbers.items():
                if edit.is_there(section):
                    _drop_items(edit, section.element, numbers)
            for node, old in self._shown.items():
                if edit.is_there(node) and (shown := self._shown_by(node)) != old:
                    store = bindings.store_of(edit.package, node.element)
                    value = self._restore(edit, node.element, shown, store.value if store else "")
                    if store:
                        bindings.write(edit, store, value)
            for node, held in self._dates.items():
                if edit.is_there(node) and bindings.store_of(edit.package, node.element):
                    tracked_dates.settle(edit, self._model, node, held, accept=accept)

    def _shown_by(self, node: Node) -> str:
        """Its text; of a picture control, the part that holds the picture."""
        if controls.type_of(node.element) != "picture":
            return self._model.text(node)
        ids = (
            images.id_of(own) for own in node.element.iter(PIC.pic) if images.revision_of(own) != "deleted"
        )
        return self._model.package.target(node.part, next(ids, None)) or ""

    def _restore(self, edit: Edit, control: Element, shown: str, stored: str) -> str:
        """Word tracks what a control shows but not its state, so that is worked out. Returns the value to store."""
        type_, own = controls.type_of(control), controls.settings(control)
        if type_ == "picture":
            return b64encode(edit.package.current(shown)).decode() if shown else ""
        edit.steps.drop(control.find(W.sdtPr), W.showingPlcHdr)
        if own is not None and type_ in ("date", "dropdown", "combo"):
            edit.steps.set(own, {W.fullDate if type_ == "date" else W.lastValue: None})
        if self._is_prompt(control, shown):
            edit.steps.put(control, xml.make(W.showingPlcHdr), within=[W.sdtPr])
            return ""
        if own is not None and type_ == "checkbox":
            return _restore_checkbox(edit, own, shown)
        if own is not None and type_ == "date":
            return _restore_date(edit, own, shown, stored)
        value = controls.choices(control).get(shown, shown.replace("\v", "\n"))
        if own is not None and type_ in ("dropdown", "combo"):
            edit.steps.set(own, {W.lastValue: value})
        return value

    def _is_prompt(self, control: Element, text: str) -> bool:
        """By its style or, as cover pages' prompts have none, by the building block that holds its words."""
        package, styles = self._model.package, self._model.styles
        ids = {reader.value(run, W.rPr, W.rStyle) for run in control.iter(W.r) if run.find(W.t) is not None}
        if {styles.name(id_).casefold() for id_ in ids} == {"placeholder text"}:
            return True
        name = reader.value(control, W.sdtPr, W.placeholder, W.docPart)
        return any(
            "\n".join(map(reader.text_of, reader.paragraphs_in(block))) == text
            for part in (package.related(package.main, "glossaryDocument") if name else ())
            for block in package.xml(part).iterfind(f"{W.docParts}/{W.docPart}")
            if reader.value(block, W.docPartPr, W.name) == name
        )


def _drop_items(edit: Edit, section: Element, numbers: dict[Element, int]) -> None:
    """An item of a repeating section goes with its last row, and its bound element with it."""
    for item in controls.items(section):
        if next(item.iter(W.p), None) is None:
            edit.steps.remove(item)
    if gone := {item: n for item, n in numbers.items() if edit.package.part_of(item) is None}:
        word_state(edit).handled_controls.update(gone)
        repeating_sections.unbind(edit, section, gone)


def _restore_checkbox(edit: Edit, own: Element, text: str) -> str:
    code = (xml.attribute(own, W14.checkedState, W14.val) or "2612").upper().lstrip("0")
    is_checked = text != "" and code in (f"{ord(text[0]):X}", f"{ord(text[0]) & 0xFF:X}")
    for state in own.iterchildren(W14.checked):
        edit.steps.set(state, {W14.val: str(int(is_checked))})
    return str(is_checked).lower()


def _restore_date(edit: Edit, own: Element, text: str, stored: str) -> str:
    """Text that is no date is stored as it is."""
    from docpatch.word.forms import dates

    moment = dates.read(own, text, stored)
    return text if moment is None else dates.put(edit, own, moment, text)
