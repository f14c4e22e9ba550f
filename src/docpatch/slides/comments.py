"""A slide's comments, of the old kind and the modern one."""

from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel


def nodes(model: SlidesModel, slide: Node) -> list[Node]:
    parts = model.package.related(slide.part, "comments")
    return [
        Node("comment", p, e, detail=slide.part) for p in parts for e in model.package.xml(p).iter("{*}cm")
    ]


def text(model: SlidesModel, node: Node) -> str:
    return "".join(leaf.text or "" for leaf in node.element.iter("{*}text", "{*}t"))


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(str(node.detail)), node.element.get("id"), node.element.get("idx")
