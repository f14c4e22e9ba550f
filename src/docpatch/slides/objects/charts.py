"""Charts on slides. A chart is a shape; its parts have kinds that start with "chart"."""

from docpatch.charts import parts, texts
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.text.paragraph import Span


def step(model: SlidesModel, parent: Node, token: str) -> list[Node]:
    return parts.step(model.package, parent, token)


def path(model: SlidesModel, node: Node) -> str:
    return "/".join([model.path(parts.frame(node)), *parts.steps(model.package, node)])


def text(model: SlidesModel, node: Node) -> str:
    return texts.text(model.package, node)


def spans(model: SlidesModel, node: Node) -> list[Span]:
    return texts.spans(model.package, node)


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(node.part), shapes.id_of(node.element), node.kind
