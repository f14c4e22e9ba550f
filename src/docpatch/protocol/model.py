"""What a format offers the rest of the product: nodes, their text, their addresses and their checks."""

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable
from typing import ClassVar, NamedTuple, Self

from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.shifts import Shift
from docpatch.protocol.step_log import Step

CHECK_DIGITS = 4
PAGE_KINDS = ("slide", "layout", "master", "notesmaster", "handoutmaster")
"""The kinds of node in a deck on which shapes can be placed."""


class Node(NamedTuple):
    """Something that an address names. A range or a heading's section has `members`."""

    kind: str
    part: str
    element: Element
    members: tuple["Node", ...] = ()
    detail: Hashable = None
    """Whatever else tells this node from another on the same element; the meaning depends on the kind."""

    @property
    def each(self) -> tuple["Node", ...]:
        return self.members or (self,)


class Model(ABC):
    """A document's structure. Reading through a model never changes the package."""

    format: ClassVar[str]
    """The package under `docpatch` that holds this format's operations and views."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.versions: dict[Element, int] = {}
        """For each paragraph that steps have changed, a number that each of them raises."""

    def has(self, node: Node) -> bool:
        """Whether a node of an edited version, carried over to this version's element, is one here too."""
        return True

    def address(self, node: Node) -> str:
        """The node's address with its check, as views print it."""
        if node.kind == "range":
            return f"{self.address(node.members[0])}..{self.address(node.members[-1])}"
        return f"{self.path(node)}#{self.digest(node)[:CHECK_DIGITS]}"

    @abstractmethod
    def lookup(self, parent: Node | None, token: str) -> list[Node]:
        """The nodes that one segment of an address fits. Raises `TARGET_NOT_FOUND` rather than fit none."""

    @abstractmethod
    def between(self, first: Node, last: Node) -> Node:
        """The node of kind "range" from `first` to `last`."""

    @abstractmethod
    def path(self, node: Node) -> str:
        """The node's address without a check."""

    @abstractmethod
    def text(self, node: Node) -> str:
        """What a reader sees of the node with all tracked changes accepted."""

    @abstractmethod
    def digest(self, node: Node) -> str:
        """The node's `sha256` field."""

    @abstractmethod
    def peers(self, node: Node) -> Iterable[Node]:
        """The nodes among which one expected in the place of `node` may now be."""

    @abstractmethod
    def shifts(self, base: Self, parts: Container[str | None], /) -> list[Shift]:
        """The positions that differ from those in `base`, an editable package as opened.

        Only in `parts` have elements come, gone or moved.
        """

    @abstractmethod
    def outdate(self, step: Step) -> None:
        """Forget whatever was worked out from the tree and may be wrong after a step."""

    @abstractmethod
    def outdate_part(self, part: str) -> None:
        """Likewise after a part was written or removed, or its relationships changed."""

    def successor(self, node: Node, gone: Container[Element]) -> Node:
        """What stands for a node after the operations that have run. `gone` is what they deleted."""
        return node

    def as_paragraphs(self, node: Node) -> Node:
        """The paragraphs that hold or make up a node with no text of its own; any other node as it is."""
        return node

    def expect(self, addresses: Iterable[str]) -> None:  # noqa: B027 (optional)
        """These addresses are about to be resolved, which may be quicker together."""
