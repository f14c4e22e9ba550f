"""A slide's animation effects, counted in the order in which they play."""

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides import shapes
from docpatch.slides.model import SlidesModel


def nodes(model: SlidesModel, slide: Node) -> list[Node]:
    effects = [node for node in slide.element.iter(P.cTn) if node.get("presetClass")]
    return [Node("animation", slide.part, effect, detail=slide.part) for effect in effects]


def text(model: SlidesModel, node: Node) -> str:
    return node.element.get("presetClass", "")


def identity(model: SlidesModel, node: Node) -> object:
    return model.identity(node.part), node.element.get("id")


def follow_paragraphs(edit: Edit, part: str, shape: Element) -> None:
    """Paragraph builds address text by index, which an insert or a removal shifts."""
    for target in edit.package.xml(part).iter(P.spTgt):
        if target.get("spid") == shapes.id_of(shape) and target.find(f".//{P.pRg}") is not None:
            raise DocpatchError("UNSUPPORTED_OPERATION", "That shape's paragraphs are animated one by one.")
