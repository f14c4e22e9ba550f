"""Finds, for an element of one version, the element that stands for it in another."""

from collections.abc import Collection

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element


class Counterparts:
    """A block or page that is the same in both is not listed element by element."""

    def __init__(self, source: Package, target: Package) -> None:
        self.source, self.target = source, target
        self.elements: dict[Element, Element] = {}
        self.identical: set[Element] = set()
        """Those of `elements`, of both versions, that have the same markup all through."""
        self.apart: Collection[Element] = ()
        """Comments that are to have no counterpart."""
        self.blocks: dict[int, int] = {}
        """The top-level blocks of a Word body, by number."""
        self.parts: dict[str, str] = {}
        self.lists: dict[str, str] = {}
        """The ids of Word's lists."""
        self._unchanged: dict[Element, Element] = {}
        self._opened: set[Element] = set()

    @classmethod
    def same(cls, source: Package, target: Package) -> "Counterparts":
        """Between two openings of one file."""
        found = cls(source, target)
        found.parts = {part: part for part in source.parts}
        found.blocks = {n: n for n in range(len(source.blocks))} if source.format == "word" else {}
        return found

    def of(self, element: Element) -> Element | None:
        if element in self.elements:
            return self.elements[element]
        parent = element.getparent()
        if parent is None:
            part = self.parts.get(self.source.part_of(element) or "")
            return self.target.xml(part) if part else None
        if element.tag == W.body:
            return self.target.body.element
        if parent.tag == W.body:
            number = self.blocks.get(self.source.body.numbers.get(element, -1))
            return None if number is None else self.target.body.block(number)
        paired = next((holder for holder in element.iterancestors() if holder in self.elements), None)
        if paired is not None and paired not in self.identical:
            return None  # It was compared in detail, and found no counterpart.
        if parent not in self._opened and (other := self.of(parent)) is not None:
            self._opened.add(parent)
            pairs = zip(xml.children(parent), xml.children(other), strict=False)
            self._unchanged.update(pair for pair in pairs if pair[0].tag == pair[1].tag)
        return self._unchanged.get(element)

    def reversed(self) -> "Counterparts":
        back = Counterparts(self.target, self.source)
        back.elements = {other: own for own, other in self.elements.items()}
        back.identical = self.identical
        back.blocks = {other: own for own, other in self.blocks.items()}
        back.parts = {other: own for own, other in self.parts.items()}
        back.lists = {other: own for own, other in self.lists.items()}
        return back
