"""Compares two versions of an element, allowing only what a footprint's entries name."""

from collections.abc import Iterable

from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element
from docpatch.protocol.claims import OWN_TEXT
from docpatch.protocol.footprint import Entry
from docpatch.verify.alignment import Siblings, align
from docpatch.verify.canonical import attributes, has_same_bytes, own_text
from docpatch.verify.difference import DifferenceError


class Trees:
    def __init__(self) -> None:
        self._entries: dict[Element, Entry] = {}

    def learn(self, elements: list[Element], entries: Iterable[Entry]) -> None:
        """Find the entries' elements among those of the base, given in document order."""
        for entry in entries:
            if entry.ordinal >= len(elements):
                raise DifferenceError(elements[0], "the footprint is not of this file")
            self._entries[elements[entry.ordinal]] = entry

    def compare(self, old: Element, new: Element) -> None:
        if old.tag != new.tag:
            raise DifferenceError(old, f"{_name(old)} became {_name(new)}")
        entry = self._entries.get(old)
        if (entry is not None and entry.subtree) or has_same_bytes(old, new):
            return
        free = {path[0]: True for path in entry.properties} if entry else {}
        if attributes(old, free) != attributes(new, free):
            raise DifferenceError(old, f"an attribute of {_name(old)} changed")
        if OWN_TEXT not in free and own_text(old) != own_text(new):
            raise DifferenceError(old, "its text changed")
        olds, news = (
            [child for child in side.iterchildren("*") if child.tag not in free] for side in (old, new)
        )
        rules = Siblings(self._entries.get, self.same, lambda own: bool(entry and own.tag in entry.appended))
        for before, after, is_allowed in align(olds, news, entry.first if entry else 0, rules):
            if before is not None and after is not None:
                self.compare(before, after)
            elif not is_allowed:
                what = f"{_name(after)} was added" if after is not None else f"{_name(before)} is missing"
                raise DifferenceError(old if before is None else before, what)

    def same(self, old: Element, new: Element) -> bool:
        try:
            self.compare(old, new)
        except DifferenceError:
            return False
        return True


def _name(element: Element | None) -> str:
    return "a new element" if element is None else f"<{local_name(str(element.tag))}>"
