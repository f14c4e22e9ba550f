"""What `select`, relative sizes and the summaries need to know of a format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Paragraph


class Catalogue(ABC):
    @abstractmethod
    def nodes(self, kind: str, scopes: list[Node]) -> Iterable[Node]:
        """The nodes of a kind that `select` names, in the scopes or else the whole document."""

    @abstractmethod
    def trait(self, node: Node, name: str) -> Sequence[object]:
        """The values that a node has for "role", "style", "level" or "name"; or the "kinds" that it is or lies in."""

    @abstractmethod
    def picture(self, node: Node) -> bytes | None:
        """The content of the picture that a node shows."""

    @abstractmethod
    def run_values(self, paragraph: Paragraph, run: Element) -> dict[str, Any]:
        """A run's effective formatting, by the names that requests use, and its colour's digits as "rgb".

        The paragraph's own element stands for its mark.
        """

    @abstractmethod
    def textless(self, paragraph: Paragraph) -> list[Element]:
        """A paragraph's empty runs, and its own element if its mark has formatting."""

    @abstractmethod
    def resize_textless(self, edit: Edit, paragraph: Paragraph, run: Element, size: float) -> None: ...


def no_such_kind(kind: str, files: str) -> DocpatchError:
    return DocpatchError("INVALID_REQUEST", f'{files} have nothing of kind "{kind}" to select.')
