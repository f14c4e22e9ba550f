"""Lets text operations edit a slide's comment. Its paragraphs have no address, so they go by the comment's."""

from collections.abc import Sequence
from typing import NoReturn, Self

from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import spliced
from docpatch.protocol.model import Model, Node
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.paragraph import Paragraph, PlacedHunk
from docpatch.text.stream import ParagraphMark, Piece, Stream


class ModernParagraph(SlideParagraph):
    @property
    def node(self) -> Node:
        related = self.model.package.related
        slide = next(part for part in self.model.parts("slide") if self.part in related(part, "comments"))
        return Node("comment", self.part, xml.parent_of(xml.parent_of(self.element)), detail=slide)


class PlainText(Paragraph):
    """The whole of a comment of the old kind, which is one string without formatting."""

    holds_marks = False

    def __init__(self, model: Model, comment: Node, element: Element) -> None:
        super().__init__(model, comment.part, element)
        self._comment = comment

    @property
    def node(self) -> Node:
        return self._comment

    def write(self, edit: Edit, text: str) -> None:
        edit.steps.set_text(self.element, text)
        edit.rewritten.add(self.element)

    def splice(self, edit: Edit, placed_hunks: Sequence[PlacedHunk]) -> None:
        self.write(edit, spliced(self.text, [placed.hunk for placed in placed_hunks]))

    def split(self, edit: Edit, offset: int) -> Self:
        self.write(edit, f"{self.text[:offset]}\n{self.text[offset:]}")
        return self

    def run_format(self, run: Element) -> bytes:
        return b""

    def _read(self) -> Stream:
        text = (self.element.text or "").replace("\r\n", "\n").replace("\r", "\n")
        pieces = [Piece(0, text, self.element, self.element)] if text else []
        return Stream([*pieces, ParagraphMark(len(text), "", self.element)])

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        message = "This deck's comments are of the old kind, which holds plain text only. Use edit_comment."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)

    isolate = mark_scripts = add = join = dissolve = format_runs = format = _splice = _split = _refuse
