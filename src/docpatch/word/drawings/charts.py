"""Charts, counted in document order. A chart node's element is its `c:chart` or `cx:chart`."""

from docpatch.charts import chart as charts
from docpatch.charts import parts, texts
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.model import WordModel


def nodes(model: WordModel) -> list[Node]:
    return [
        Node("chart", story.part, element)
        for story in model.stories(with_comments=True)
        for element in story.find(C.chart, charts.EXTENDED)
        if not xml.in_fallback(element)
    ]


def showing(model: WordModel, part: str) -> Node:
    return next(node for node in model.counted("chart") if charts.part_of(model.package, node) == part)


def step(model: WordModel, parent: Node, token: str) -> list[Node]:
    return parts.step(model.package, parent, token)


def path(model: WordModel, node: Node) -> str:
    return "/".join([model.path(parts.frame(node)), *parts.steps(model.package, node)])


def text(model: WordModel, node: Node) -> str:
    return texts.text(model.package, node)


def spans(model: WordModel, node: Node) -> list[Span]:
    return texts.spans(model.package, node)


def identity(model: WordModel, node: Node) -> object:
    return charts.part_of(model.package, node)
