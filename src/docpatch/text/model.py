"""What the text operations need of a format."""

from abc import abstractmethod
from collections.abc import Iterable

from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model, Node
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Paragraph, Span


class TextModel(Model):
    @abstractmethod
    def spans(self, node: Node) -> list[Span]:
        """The node's editable text, a span for each paragraph."""

    @abstractmethod
    def paragraphs_for(self, needle: Needle) -> Iterable[Paragraph]:
        """In reading order, at least those paragraphs with a match that an edit without a target covers."""

    @abstractmethod
    def texts_aside(self, needle: Needle) -> Iterable[tuple[Node, str]]:
        """Likewise the text that is changed only when targeted: comments, charts, layouts and masters."""

    @abstractmethod
    def writable_spans(self, edit: Edit, node: Node) -> list[Span]:
        """As `spans`, but at least one: a node that could hold text is given a paragraph, or refused."""

    @abstractmethod
    def add_paragraph(
        self, edit: Edit, anchor: Node, previous: Paragraph | None, *, after: bool, style: str | None
    ) -> Paragraph:
        """An empty paragraph beside `anchor`, or after the one that was added there before."""

    def holder(self, paragraph: Paragraph) -> Node:
        """The node by which search results and receipts name a paragraph."""
        return paragraph.node


def text_model(edit: Edit) -> TextModel:
    assert isinstance(edit.model, TextModel)
    return edit.model
