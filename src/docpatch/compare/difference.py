"""One difference between two versions. Differences that cannot stand apart make one change."""

import re
from collections.abc import Hashable
from typing import Literal, NamedTuple

from docpatch.protocol.model import Node

Aspect = Literal[
    "", "whole", "place", "content", "formatting", "properties", "anchors", "section", "geometry",
    "animation", "transition", "background", "layout", "comments", "part", "style", "list",
]  # fmt: skip
"""The side of a node that differs, which is what is carried to another version. Empty if others carry it."""

_SINGLE_PROPERTY = re.compile(r"(p|sect|tbl|tr|tc)Pr/(?!\w+Change|ins$|del$|cell(Ins|Del|Merge))\w+")

BOUND_DATA = ("data", "")
"""The tie between a store of data and the controls that show it."""


class Difference(NamedTuple):
    change: str
    """"added", "removed", "moved", "text", "tracked" (text, as tracked changes), or the name of what else
    differs: "style", "format", "picture", "geometry", "link", "animation", "part" and so on."""
    old: Node | None
    """In the old version; None for something added, or without an address."""
    new: Node | None
    before: str = ""
    """The whole text where `is_text`; else the properties that differ."""
    after: str = ""
    holds: str = ""
    """What an added or removed node holds besides text, or whose tracked move it is."""
    part: str = ""
    """Names the place of a difference that has no node, or the thread of a slide's comment."""
    lines: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """The facts that only the old side has, and only the new, which `before` and `after` put briefly."""
    aspect: Aspect = ""
    subjects: tuple[object, object] = (None, None)
    """The old and new element or part, where the nodes are only what lies around them."""
    ties: frozenset[Hashable] = frozenset()
    """Differences that share one of these go together."""
    needs: frozenset[Hashable] = frozenset()
    """It goes with the difference, if there is one, that has one of these among its ties."""
    is_upkeep: bool = False
    """Whether it merely follows from another difference of its change, which says enough."""

    @property
    def is_text(self) -> bool:
        return self.change in ("added", "removed", "moved", "text", "tracked")

    @property
    def kind(self) -> str:
        """That of its node."""
        node = self.new or self.old
        return node.kind if node else "part"

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node is not None
        return node

    @property
    def old_subject(self) -> object:
        return self.old.element if self.subjects[0] is None and self.old else self.subjects[0]

    @property
    def new_subject(self) -> object:
        return self.new.element if self.subjects[1] is None and self.new else self.subjects[1]

    @property
    def properties(self) -> frozenset[str]:
        """The names, such as "pPr/jc", of the Word properties that differ. Empty if they cannot be taken singly."""
        names = frozenset(
            "/".join(line.partition(" ")[0].split("/")[:2]) for side in self.lines for line in side
        )
        return names if all(map(_SINGLE_PROPERTY.fullmatch, names)) else frozenset()

    def tied(self, *ties: Hashable) -> "Difference":
        return self._replace(ties=self.ties.union(ties))
