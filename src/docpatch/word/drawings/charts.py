"""Charts, counted in document order. A chart node's element is its `c:chart` or `cx:chart`."""

from docpatch.charts import chart as charts
from docpatch.charts.texts import spans, text
from docpatch.package import xml
from docpatch.package.namespaces import C
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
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


def identity(model: WordModel, node: Node) -> object:
    return charts.part_of(model.package, node)


KIND = NodeKind(nodes, text, identity, spans)
