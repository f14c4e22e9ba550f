"""Lets later operations of a tracked patch find text that an earlier one moved or joined.

A direct edit takes the elements along. A tracked move makes a copy, and a tracked join leaves both paragraphs.
"""

from collections.abc import Container, Iterator

from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.paragraphs import joins


class Successors:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.copies: dict[Element, Element] = {}
        self.joined: set[Element] = set()
        """Paragraphs that now run on into the next."""

    def of(self, node: Node, gone: Container[Element]) -> Node:
        if not (self.copies or self.joined):
            return node
        members = tuple(dict.fromkeys(own for member in node.each for own in self._parts(member, gone)))
        if len(members) == 1 and not node.members:
            return members[0]
        return Node(
            node.kind if node.members else "range", node.part, members[0].element, members, node.detail
        )

    def _parts(self, node: Node, gone: Container[Element]) -> Iterator[Node]:
        element = node.element
        while element in self.copies:
            element = self.copies[element]
        yield node._replace(element=element)
        for following in joins.run_on(self._package, element):
            if element not in self.joined:
                return
            element = following
            if element not in gone:
                yield node._replace(element=element)
