"""Charts, counted in document order. A chart node's element is its reference, and its `detail` its part."""

from docpatch.package.namespaces import C, R, W
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel


def nodes(model: WordModel) -> list[Node]:
    return [
        Node("chart", story.part, element, detail=model.package.target(story.part, element.get(R.id)))
        for story in model.stories()
        for element in story.find(C.chart)
    ]


def text(model: WordModel, node: Node) -> str:
    return "".join(leaf.text or "" for leaf in node.element.iter(W.t, W.delText))


def identity(model: WordModel, node: Node) -> object:
    return model.position(model.counted("chart"), node)
