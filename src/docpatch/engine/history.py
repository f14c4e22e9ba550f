"""What the operations of a patch have made of the things that later operations address."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node

Use = Literal["search", "place", "whole"]
"""How an operation uses a paragraph: it finds words in it, puts something on or beside it, or changes all of it."""


class Known(msgspec.Struct, frozen=True):
    """A node as it was at some time of the patch."""

    node: Node
    time: int
    """How many operations had run."""


class _Event(NamedTuple):
    time: int
    element: Element


class History:
    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self.time = 0
        self._halves: dict[Element, list[_Event]] = {}
        """For each paragraph that was split, the second halves."""
        self._named_halves: set[Element] = set()
        """Those that were the result of their operation, and so count as paragraphs of their own."""
        self._joined_to: dict[Element, Element] = {}
        self._replacements: dict[Element, list[_Event]] = {}

    def record(self, result: Node | None) -> None:
        """Call it after each operation."""
        edit = self._edit
        self.time += 1
        for step in edit.steps.of_operation:
            if step.kind == "split" and step.other is not None:
                self._halves.setdefault(step.element, []).append(_Event(self.time, step.other))
                if result is not None and result.element is step.other:
                    self._named_halves.add(step.other)
            elif step.kind == "join" and step.other is not None and step.other not in edit.gone:
                self._joined_to[step.other] = step.element
        for old, new in edit.replaced:
            self._replacements.setdefault(old, []).append(_Event(self.time, new))

    def now(self, known: Known, use: Use) -> Node | None:
        """What stands for the node. Of a range, what is left of it. None if nothing is."""
        node, edit = known.node, self._edit
        if self._halves or self._joined_to or self._replacements:
            node = self._followed(known, use)
        return edit.remaining(edit.model.successor(node, edit.gone))

    def was_joined(self, node: Node) -> bool:
        return node.element in self._joined_to

    def _followed(self, known: Known, use: Use) -> Node:
        node, time = known.node, known.time
        found = []
        for index, member in enumerate(node.each, 1):
            # A split that lies inside a range takes nothing out of it.
            own_use = "search" if index < len(node.each) or node.kind == "heading" else use
            for element in self._pieces(self._replacement(member.element, time), time, own_use):
                while use != "whole" and element in self._joined_to:
                    element = self._joined_to[element]
                found.append(member._replace(element=element))
        members = tuple(dict.fromkeys(found))
        if node.members:
            return node._replace(element=members[0].element, members=members)
        return one_or_range(members)

    def _replacement(self, element: Element, time: int) -> Element:
        while event := next((e for e in self._replacements.get(element, ()) if e.time > time), None):
            time, element = event.time - 1, event.element  # One operation may replace it twice.
        return element

    def _pieces(self, paragraph: Element, time: int, use: Use) -> Iterator[Element]:
        """A paragraph and those that were split off it since, in order."""
        waiting = [paragraph]
        while waiting:
            yield (piece := waiting.pop())
            waiting += [
                half
                for when, half in self._halves.get(piece, ())
                if when > time and (use == "search" or half not in self._named_halves)
            ]
