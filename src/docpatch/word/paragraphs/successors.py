"""Lets later operations of a tracked patch find text that an earlier one moved or joined.

A direct edit takes the elements along. A tracked move makes a copy, and a tracked join leaves both paragraphs.
"""

from collections.abc import Iterator

from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.paragraphs import reading
from docpatch.word.stories import neighbour


class Successors:
    """Get it with `edit.kept(Successors)`."""

    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self.copies: dict[Element, Element] = {}
        self.joined: set[Element] = set()
        """Paragraphs that now run on into the next."""

    def of(self, node: Node) -> Node:
        members = tuple(dict.fromkeys(own for member in node.each for own in self._parts(member)))
        if len(members) == 1 and not node.members:
            return members[0]
        return Node(
            node.kind if node.members else "range", node.part, members[0].element, members, node.detail
        )

    def _parts(self, node: Node) -> Iterator[Node]:
        element: Element | None = node.element
        while element in self.copies:
            element = self.copies[element]
        while element is not None:
            yield node._replace(element=element)
            runs_on = element in self.joined and reading.is_mark_deleted(element)
            element = neighbour(self._edit.package, element, after=True) if runs_on else None
            if element in self._edit.gone or (element is not None and element.tag != node.element.tag):
                return
