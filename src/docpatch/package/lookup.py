"""Finds elements by an id or a name, without a search of the document for each operation of a long patch."""

from collections.abc import Iterable
from typing import NamedTuple

from docpatch.package.xml import Element

STORIES = ("body", "header", "footer", "footnotes", "endnotes")


class Key(NamedTuple):
    """The elements that are looked for, and where."""

    kinds: tuple[str, ...]
    """The parts, by the kind of their relationship, or "body"."""
    tag: str
    attribute: str
    """Its local name."""
    part: str = ""
    """The one part, in place of `kinds`."""


class Lookup:
    """Every element that has had a value. Those in `unread`, and all within them, are entered when it is asked."""

    def __init__(self, key: Key, roots: Iterable[Element]) -> None:
        self._tag, self._attribute, self._ending = key.tag, key.attribute, "}" + key.attribute
        self._elements: dict[str, dict[Element, None]] = {}
        self.unread = dict.fromkeys(roots)

    def having(self, value: str) -> list[Element]:
        """Those that have the value now, in either case. Some may have left the document."""
        for root in self.unread:
            for element in root.iter(self._tag):
                self._elements.setdefault(self._value_of(element), {})[element] = None
        self.unread.clear()
        value = value.upper()
        return [own for own in self._elements.get(value, ()) if value and self._value_of(own) == value]

    def _value_of(self, element: Element) -> str:
        qualified = (value for name, value in element.items() if name.endswith(self._ending))
        return next(qualified, element.get(self._attribute, "")).upper()
