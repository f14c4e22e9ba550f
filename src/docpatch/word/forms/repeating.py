"""Adds items to a repeating section, and keeps one element for each in the XML that it is bound to."""

import re

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.forms import bindings, controls
from docpatch.word.ids import Ids
from docpatch.word.paragraphs import reading, ties

_NOT_COPIED = (*ties.RANGE_MARKERS, *ties.NOTES, W.commentReference, *reading.REMOVED, W.sectPr)


def copy_of(edit: Edit, source: Element) -> Element:
    """A copy with ids of its own, and without revisions, bookmarks, notes and comments."""
    item = xml.clone(source)
    for element in list(item.iter(*_NOT_COPIED, W.rPrChange, W.pPrChange)):
        xml.remove(element)
    for insertion in list(item.iter(*reading.INSERTED)):
        for child in list(insertion):
            insertion.addprevious(child)
        xml.remove(insertion)
    return edit.kept(Ids).renew(item)


def add_item(edit: Edit, section: Element, after: Element) -> Element:
    """A copy of the item `after`."""
    item = copy_of(edit, after)
    edit.allow.insert(xml.parent_of(after), after)
    after.addnext(item)
    with edit.allow.supporting():
        _rebind(edit, section, item)
    return item


def unbind_removed(edit: Edit, section: Element, before: list[Element]) -> None:
    """Take the items that are gone out of the bound XML, from which Word would bring them back."""
    items = controls.items(section)
    remaining = set(items)
    stores = [_store(edit, section, n) for n, item in enumerate(before, 1) if item not in remaining]
    doomed = [store.element for store in stores if store and store.element.getparent() is not None]
    for element in doomed:
        edit.allow.remove(element)
        xml.remove(element)
    if doomed:
        _renumber(edit, section, items, 1)


def _rebind(edit: Edit, section: Element, item: Element) -> None:
    items = controls.items(section)
    position = items.index(item)
    store = _store(edit, section, position)
    if store is None:
        # A copy bound to the same place would mirror its source.
        for properties in item.iter(W.sdtPr):
            order.drop(properties, "{*}dataBinding")
        return
    if store.element.getparent() is None:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "That section is bound to the root of its XML, which cannot repeat."
        )
    edit.allow.insert(xml.parent_of(store.element), store.element)
    store.element.addnext(xml.clone(store.element))
    _renumber(edit, section, items[position:], position + 1)


def _path(section: Element) -> str:
    return re.sub(r"\[\d+\]$", "", (xml.attribute(bindings.binding_of(section), ".", W.xpath) or "").strip())


def _store(edit: Edit, section: Element, number: int) -> bindings.Store | None:
    """Word makes one item for each element that the section's path finds."""
    binding = bindings.binding_of(section)
    return (
        None if binding is None else bindings.store_at(edit.package, binding, f"{_path(section)}[{number}]")
    )


def _renumber(edit: Edit, section: Element, items: list[Element], first: int) -> None:
    path = _path(section)
    for number, each in enumerate(items, first):
        for inner in each.iter("{*}dataBinding"):
            edit.allow.properties(inner, "@w:xpath")
            old = inner.get(W.xpath, "")
            inner.set(W.xpath, re.sub(rf"^({re.escape(path)})\[\d+\]", rf"\1[{number}]", old))
