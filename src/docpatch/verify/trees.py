"""Compares an element of the base with its counterpart, allowing only what was claimed."""

from collections.abc import Iterable

from lxml import etree

from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element
from docpatch.protocol.claims import ANY, Claim
from docpatch.verify import paragraphs
from docpatch.verify.alignment import Siblings, align
from docpatch.verify.canonical import Mask, attributes, mask_of, own_text
from docpatch.verify.difference import DifferenceError


class Trees:
    """One part's comparison."""

    def __init__(self) -> None:
        self.claims: dict[Element, Claim] = {}
        self._holding_claims: set[Element] = set()
        self.moved: list[Element] = []
        self.free: list[Element] = []
        """New elements that claims left unchecked, among which moved ones must be found."""

    def learn(self, elements: list[Element], claims: Iterable[Claim]) -> None:
        """Tie claims to the base's elements, given in document order."""
        for claim in claims:
            if claim.ordinal >= len(elements):
                raise DifferenceError(elements[0], "the footprint is not of this file")
            element = elements[claim.ordinal]
            self.claims[element] = claim
            self._holding_claims.update((element, *element.iterancestors()))

    def compare(self, old: Element, new: Element, inherited: Mask | None = None) -> None:
        if old.tag != new.tag:
            raise DifferenceError(old, f"{_name(old)} became {_name(new)}")
        if old not in self._holding_claims and _bytes(old) == _bytes(new):
            return
        claim = self.claims.get(old)
        if claim is not None and claim.subtree:
            self.free.append(new)
            return
        mask = mask_of(claim.properties, inherited) if claim else inherited or {}
        self.compare_attributes(old, new, mask)
        if "text()" not in mask and own_text(old) != own_text(new):
            raise DifferenceError(old, "its text changed")
        olds, news = list(old.iterchildren("*")), list(new.iterchildren("*"))
        if claim is not None and claim.text is not None:
            paragraphs.compare(self, old, new, claim.text)
            olds, news = (
                [child for child in side if child.tag in paragraphs.PROPERTIES] for side in (olds, news)
            )
        self._compare_children(old, olds, news, mask)

    def compare_attributes(self, old: Element, new: Element, mask: Mask) -> None:
        if attributes(old, mask) != attributes(new, mask):
            raise DifferenceError(old, f"an attribute of {_name(old)} changed")

    def same(self, old: Element, new: Element) -> bool:
        marks = len(self.moved), len(self.free)
        try:
            self.compare(old, new)
        except DifferenceError:
            del self.moved[marks[0] :], self.free[marks[1] :]
            return False
        return True

    def require_moved_intact(self) -> None:
        """Each moved element must be among the new ones, unchanged but for its own claims."""
        candidates: dict[object, list[Element]] = {}
        # One that may change freely fits any candidate, and must not take another's.
        self.moved.sort(key=lambda old: self.claims[old].subtree)
        while self.moved:
            old = self.moved.pop(0)
            if old.tag not in candidates:
                candidates[old.tag] = [found for root in self.free for found in root.iter(str(old.tag))]
            found = next((new for new in candidates[old.tag] if self.same(old, new)), None)
            if found is None:
                raise DifferenceError(old, f"the moved {_name(old)} is missing or changed")
            candidates[old.tag].remove(found)

    def _compare_children(
        self, parent: Element, olds: list[Element], news: list[Element], mask: Mask
    ) -> None:
        claim = self.claims.get(parent)
        appended = claim.appended if claim else []
        self.moved += [old for old in olds if old in self.claims and self.claims[old].moved]
        self.free += [new for new in news if _is_masked(new, mask)]
        news = [new for new in news if not _is_masked(new, mask)]

        def absent(old: Element, new: Element | None) -> bool:
            return _is_masked(old, mask) or ((new is None or new.tag != old.tag) and self._is_emptied(old))

        rules = Siblings(self.claims.get, absent, self.same, lambda new: new.tag in appended)
        # A masked sibling stays in the list for the gap that may follow it, and so must not count.
        olds = [
            old
            for old in olds
            if not _is_masked(old, mask) or (old in self.claims and self.claims[old].after)
        ]
        for old, new, claimed in align(olds, news, claim.first if claim else 0, rules):
            if old is not None and new is not None:
                self.compare(old, new, mask.get(str(old.tag)))
            elif not claimed:
                what = f"{_name(new)} was added" if new is not None else f"{_name(old)} is missing"
                raise DifferenceError(parent if old is None else old, what)
            elif new is not None:
                self.free.append(new)

    def _is_emptied(self, old: Element) -> bool:
        """Whether a list of properties holds only what may be removed, and so may go itself."""
        if old not in self._holding_claims or not str(old.tag).endswith(("Pr", "Lst")):
            return False
        claim = self.claims.get(old)
        mask = mask_of(claim.properties) if claim else {}
        return not attributes(old, mask) and all(
            _is_masked(child, mask)
            or self._is_emptied(child)
            or (child in self.claims and self.claims[child].removed)
            for child in old.iterchildren("*")
        )


def _is_masked(element: Element, mask: Mask) -> bool:
    """Whether nothing of an element is left once the properties that may differ are taken away."""
    inner = mask.get(str(element.tag), mask.get(ANY)) if mask else None
    if inner is None or inner is True:
        return bool(inner)
    has_text = "text()" not in inner and own_text(element)
    return (
        not attributes(element, inner)
        and not has_text
        and all(_is_masked(c, inner) for c in element.iterchildren("*"))
    )


def _bytes(element: Element) -> bytes:
    return etree.tostring(element, with_tail=False)


def _name(element: Element | None) -> str:
    return "a new element" if element is None else f"<{local_name(str(element.tag))}>"
