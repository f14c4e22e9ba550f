"""Charts on slides. A chart is a shape; its parts have kinds that start with "chart"."""

from docpatch.charts.parts import path, step
from docpatch.charts.texts import spans, text
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes

__all__ = ["identity", "path", "spans", "step", "text"]


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(node.part), shapes.id_of(node.element), node.kind
