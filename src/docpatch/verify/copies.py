"""The verifier's own copy of a package, and the copy's twin of each element that is being edited."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.places import OUTSIDE_BLOCKS, Place
from docpatch.package.xml import Element
from docpatch.verify.canonical import Mask, is_masked

if TYPE_CHECKING:
    from docpatch.verify.long_blocks import LongBlock


class Copy:
    """It is parsed from the file's bytes, a block or a part at a time, and changed by the verifier alone."""

    def __init__(self, edited: Package) -> None:
        self.edited = edited
        self.package = Package(edited.archive)
        if edited.is_body(edited.main):
            self.package.blocks = edited.blocks
        self._as_opened: dict[tuple[str, int], list[Element]] = {}
        self._twins: dict[Element, Element] = {}
        self.long_blocks: dict[int, LongBlock] = {}
        """Those of a Word body that are parsed in part, by number."""
        self.unparsed: set[str] = set()
        """Parts that were written as bytes, whose elements have no twins yet."""

    @cached_property
    def shell(self) -> Element:
        """A Word document's main part without its blocks."""
        return xml.parse(self.package.blocks.head + self.package.blocks.tail, self.package.main)

    def twin(self, element: Element, *, whole: bool = True) -> Element | None:
        """None for an element that no step has put in the document.

        Unless `whole`, a long table or control may come with stand-ins for its rows or paragraphs.
        """
        found = self._twin(element)
        place = self.place(element) if whole and self.long_blocks else None
        if found is not None and place is not None and place.block in self.long_blocks:
            self.long_blocks[place.block].complete(found)
        return found

    def _twin(self, element: Element) -> Element | None:
        if (found := self._twins.get(element)) is not None:
            return found
        if (place := self.place(element)) is not None:
            found = self.twin_at(place)
            return self.package.body.element if found.tag == W.body else found
        if self.unparsed and (part := self.edited.part_of(element)) in self.unparsed:
            self.unparsed.remove(part)
            self._pair(self.edited.xml(part), self.package.xml(part))
        return self._twins.get(element)

    def place(self, element: Element) -> Place | None:
        """Where an edited element stood in the file as opened."""
        if element.tag == UNLOADED:
            return Place(self.edited.main, self.edited.body.numbers[element], 0)
        return self.edited.places.get(element)

    def twin_at(self, place: Place) -> Element:
        """The twin of what stood at a place, which may have been discarded since."""
        return self._elements(place.part, place.block)[place.ordinal]

    def place_of_twin(self, twin: Element) -> Place | None:
        """That of the nearest element, from `twin` upwards, that the file as opened has."""
        places = {
            e: Place(*key, n) for key, elements in self._as_opened.items() for n, e in enumerate(elements)
        }
        for number, block in self.long_blocks.items():
            places |= {e: Place(self.package.main, number, n) for n, e in block.elements.items()}
        return next((places[e] for e in (twin, *twin.iterancestors()) if e in places), None)

    def make_twin(self, element: Element) -> Element:
        twin = deepcopy(element)
        twin.tail = None
        self._pair(element, twin)
        return twin

    def attach(self, twin: Element, parent: Element, previous: Element | None) -> None:
        """Put a twin into the twin `parent`, after the twin of `previous` or of the nearest sibling before it."""
        for sibling in _backwards(previous):
            if (own := self._twin(sibling)) is not None and own is not twin and own.getparent() is parent:
                own.addnext(twin)
                return
        parent.insert(0, twin)

    def discard(self, twin: Element) -> None:
        xml.take_apart(twin)  # lxml detaches and frees a large element in quadratic time.
        xml.remove(twin)

    def adopt(self, element: Element, twin: Element) -> None:
        """Make the twin equal to an element whose change has been checked."""
        xml.take_apart(twin)
        twin.clear(keep_tail=True)
        copy = self.make_twin(element)
        twin.attrib.update(copy.attrib)
        twin.text = copy.text
        for parent, piece in xml.take_apart(copy):
            (twin if parent is copy else parent).append(piece)
        twin.extend(copy[:])
        self._twins[element] = twin

    def adopt_properties(self, element: Element, twin: Element, mask: Mask) -> None:
        """Take over what a mask names, and nothing else."""
        self._twins[element] = twin
        for name in (name[1:] for name in mask if name[0] == "@"):
            value = element.get(name)
            twin.attrib.pop(name, "") if value is None else twin.set(name, value)
        if not (tags := [name for name in mask if name[0] != "@"]):
            return
        left = list(twin.iterchildren(*tags))
        for old in left:
            if is_masked(old, mask):
                self.discard(old)
        left = [old for old in left if old.getparent() is twin]
        for child in element.iterchildren(*tags):
            own = next((old for old in left if old.tag == child.tag), None)
            if own is not None:
                left.remove(own)
                self.adopt_properties(child, own, mask[str(child.tag)])
            elif is_masked(child, mask):
                self.attach(self.make_twin(child), twin, child.getprevious())

    def _pair(self, element: Element, twin: Element) -> None:
        self._twins.update(zip(element.iter("*"), twin.iter("*"), strict=False))

    def _elements(self, part: str, block: int) -> "list[Element] | LongBlock":
        if block in self.long_blocks:
            return self.long_blocks[block]
        if (part, block) not in self._as_opened:
            if block != OUTSIDE_BLOCKS:
                if not self.package.body.is_loaded(block) and (pieces := self.package.blocks.pieces(block)):
                    from docpatch.verify.long_blocks import LongBlock

                    self.long_blocks[block] = LongBlock(self.package.body, block, pieces)
                    return self.long_blocks[block]
                root = self._block(block)
            else:
                root = self.shell if self.package.is_body(part) else self.package.xml(part)
            self._as_opened[part, block] = list(root.iter("*"))
        return self._as_opened[part, block]

    def _block(self, number: int) -> Element:
        """Each parse has a cost of its own, so a long patch gets the next blocks that its editor has read too."""
        body, edited = self.package.body, self.edited.body
        if not body.is_loaded(number):
            ahead = range(number + 1, min(number + len(self._as_opened), len(body.index)))
            body.load([number, *(n for n in ahead if edited.is_loaded(n) and not body.index.is_long(n))])
        return body.block(number)


def _backwards(element: Element | None) -> Iterator[Element]:
    while element is not None:
        yield element
        element = element.getprevious()
