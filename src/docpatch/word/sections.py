"""Sections, counted in document order."""

from docpatch.package.namespaces import W
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel


def nodes(model: WordModel) -> list[Node]:
    return [
        Node("section", story.part, element) for story in model.stories() for element in story.find(W.sectPr)
    ]


def text(model: WordModel, node: Node) -> str:
    return "".join(leaf.text or "" for leaf in node.element.iter(W.t, W.delText))


def identity(model: WordModel, node: Node) -> object:
    return model.position(model.counted("section"), node)
