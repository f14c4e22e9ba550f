"""Adds items to a repeating section, and keeps one element for each in the XML that it is bound to."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.forms import bindings, controls
from docpatch.word.model import word_state
from docpatch.word.paragraphs import dependents, reader
from docpatch.word.revisions import settling

_BINDING = "{*}dataBinding"
_NOT_COPIED = (*dependents.RANGE_MARKERS, *reader.NOTE_REFERENCES, W.commentReference, W.sectPr)


def copy_of(edit: Edit, source: Element) -> Element:
    """A copy with ids of its own, and without revisions, bookmarks, notes and comments."""
    item = xml.clone(source)
    for element in list(item.iter(*_NOT_COPIED)):
        xml.remove(element)
    for properties in item.iter(W.trPr):  # A deleted row still serves as the pattern of a new one.
        order.drop(properties, W.del_)
    settling.accept_in_copy(edit, item)
    return word_state(edit).ids.renew(item)


def add_item(edit: Edit, section: Element, after: Element) -> Element:
    """A copy of the item `after`."""
    item = edit.steps.insert(copy_of(edit, after), after=after, copy_of=[after])
    with edit.steps.supporting():
        _rebind(edit, section, item)
    return item


def numbers(section: Element, items: Iterable[Element]) -> dict[Element, int]:
    """Which element of the bound XML each item stands for. A row that was inserted as such stands for none."""
    pattern = _numbered(section)
    found = (
        (item, re.match(pattern, inner.get(W.xpath, ""))) for item in items for inner in item.iter(_BINDING)
    )
    return {item: int(match[2]) for item, match in found if match}


def unbind(edit: Edit, section: Element, gone: dict[Element, int]) -> None:
    """Take removed items out of the bound XML, from which Word would bring them back."""
    staying = [item for item in controls.items(section) if item not in gone]
    unused = set(gone.values()) - set(numbers(section, staying).values())
    stores = {number: store_of_item(edit, section, number) for number in sorted(unused)}
    doomed = {
        n: store.element for n, store in stores.items() if store and store.element.getparent() is not None
    }
    edit.steps.remove(*doomed.values())
    removed = list(doomed)
    _renumber(edit, section, staying, lambda number: number - bisect(removed, number))


def follow(edit: Edit) -> None:
    """Unbind the items that an operation has deleted."""
    gone: dict[Element, list[Element]] = {}
    for step in edit.steps.of_operation:
        if (
            step.kind == "remove"
            and not step.supporting
            and step.element.tag == W.sdt
            and step.element not in word_state(edit).handled_controls
        ):
            section = next((holder for holder in step.lineage[1:] if holder.tag == W.sdt), None)
            if section is not None and controls.type_of(step.element) == "repeating_item":
                gone.setdefault(section, []).append(step.element)
    with edit.steps.supporting():
        for section, items in gone.items():
            if edit.package.part_of(section):
                unbind(edit, section, numbers(section, items))


def _rebind(edit: Edit, section: Element, item: Element) -> None:
    items = controls.items(section)
    position = items.index(item)
    copied = numbers(section, [item]).get(item, position)
    store = store_of_item(edit, section, copied)
    if store is None:
        # A copy bound to the same place would mirror its source.
        edit.steps.remove(*item.iter(_BINDING))
        return
    if store.element.getparent() is None:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That section is bound to the root of its XML, which cannot repeat."
        )
    edit.steps.insert(xml.clone(store.element), after=store.element, copy_of=[store.element])
    _renumber(edit, section, items[position:], lambda number: number + 1)


def _path(section: Element) -> str:
    return re.sub(r"\[\d+\]$", "", (xml.attribute(bindings.binding_of(section), ".", W.xpath) or "").strip())


def store_of_item(edit: Edit, section: Element, number: int) -> bindings.Store | None:
    """Word makes one item for each element that the section's path finds."""
    binding = bindings.binding_of(section)
    return (
        None if binding is None else bindings.store_at(edit.package, binding, f"{_path(section)}[{number}]")
    )


def _numbered(section: Element) -> str:
    return rf"({re.escape(_path(section))})\[(\d{{1,9}})\]"


def _renumber(edit: Edit, section: Element, items: list[Element], new: Callable[[int], int]) -> None:
    pattern = _numbered(section)
    for inner in (inner for item in items for inner in item.iter(_BINDING)):
        old = re.match(pattern, inner.get(W.xpath, ""))
        if old and (number := new(int(old[2]))) != int(old[2]):
            edit.steps.set(inner, {W.xpath: f"{old[1]}[{number}]{old.string[old.end() :]}"})
