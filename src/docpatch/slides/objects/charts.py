"""Charts on slides. A chart is a shape; its parts have kinds that start with "chart"."""

from docpatch.charts.texts import spans, text
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.text.model import NodeKind


def nodes(model: SlidesModel, slide: Node) -> list[Node]:
    return [node for node in model.shapes(slide) if shapes.kind(node.element) == "chart"]


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(node.part), shapes.id_of(node.element), node.kind


KIND = NodeKind(nodes, text, identity, spans)
