"""A deck's nodes and their traits, for `select`."""

from collections.abc import Iterable, Sequence
from typing import Any

from docpatch.drawing import colors, graphic_text, pictures, reader, text_format
from docpatch.drawing.colors import FILLS
from docpatch.drawing.paragraph import level_of
from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import effective
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import images, shape_rows, shapes
from docpatch.slides.pages import layout_names
from docpatch.text.catalogue import Catalogue, no_such_kind
from docpatch.text.paragraph import Paragraph


class SlidesCatalogue(Catalogue):
    def __init__(self, model: SlidesModel) -> None:
        self._model = model

    def nodes(self, kind: str, scopes: list[Node]) -> Iterable[Node]:
        model = self._model
        scopes = scopes or model.slides()
        slides = [scope for scope in scopes if scope.kind == "slide"]
        match kind:
            case "control":
                raise no_such_kind(kind, "Decks")
            case "slide":
                return slides
            case "notes":
                return [notes for notes in map(model.notes, slides) if model.text(notes).strip()]
            case "comment":
                return [comment for slide in slides for comment in model.children(slide, kind)]
            case "paragraph":
                every = (span.paragraph for scope in scopes for span in model.spans(scope))
                return [paragraph.node for paragraph in every if model.holder(paragraph) == paragraph.node]
            case "row" | "cell":
                tag = A.tr if kind == "row" else A.tc
                found = (Node(kind, scope.part, e) for scope in scopes for e in scope.element.iter(tag))
                return [node for node in found if not shapes.is_covered(node.element)]
        inside = list(shape_rows.within(model, scopes))
        if kind == "shape":  # A group is its members, which would otherwise be changed twice.
            return [node for node in inside if node.element.tag != P.grpSp]
        return [node for node in inside if kind in _kinds(node.element)]

    def trait(self, node: Node, name: str) -> Sequence[object]:
        model, element = self._model, node.element
        if node.kind == "slide":
            if name == "name":
                return [layout_names.behind(model.package, node.part)]
            return [shapes.role(shape.element) for shape in model.shapes(node)] if name == "role" else []
        shape = shapes.holder(element)
        if name == "kinds":
            around = [] if shape is None else [shape, *shape.iterancestors(P.grpSp)]
            return [node.kind, *(kind for each in around for kind in _kinds(each))]
        if name == "level":
            return [level_of(element)] if node.kind == "paragraph" else []
        if shape is None:
            return []
        if name == "style":
            table = model.table_type.holding(model, node)
            return [table.style_name()] if table else []
        return [shapes.role(shape) if name == "role" else shapes.properties(shape).get("name")]

    def picture(self, node: Node) -> bytes | None:
        package = self._model.package
        fill = images.fill_of(node.element) if node.kind == "shape" else None
        part = None if fill is None else package.target(node.part, pictures.id_of(fill))
        return package.current(part) if part else None

    def run_values(self, paragraph: Paragraph, run: Element) -> dict[str, Any]:
        package, element = self._model.package, paragraph.element
        own = run.find(A.endParaRPr if run is element else A.rPr)
        if shapes.holder(element) is None:  # A chart or SmartArt.
            return {"size": size} if (size := graphic_text.size_points(element, run)) else {}
        layers = TextStyles(package, paragraph.part, xml.parent_of(element)).run(element, own)
        theme = theme_of(package, paragraph.part)
        text = "" if run is element else reader.characters(run)
        found = {name: value.value for name, value in effective.of_run(Run(text, layers), theme).items()}
        fill = layers.child(*FILLS)
        color = colors.resolve(fill.element, theme) if fill and fill.element.tag == A.solidFill else None
        return found | {"rgb": color and color.hex}

    def textless(self, paragraph: Paragraph) -> list[Element]:
        element = paragraph.element
        if element.tag != A.p:
            return []
        blank = [run for run in element.iterchildren(A.r) if not reader.characters(run)]
        return blank + [element] * (not paragraph.text or element.find(A.endParaRPr) is not None)

    def resize_textless(self, edit: Edit, paragraph: Paragraph, run: Element, size: float) -> None:
        tag, path = (A.endParaRPr, "a:endParaRPr") if run is paragraph.element else (A.rPr, "a:rPr")
        with edit.steps.supporting(), edit.steps.properties(run, f"{path}/@sz"):
            text_format.write_run(edit, order.ensure(run, tag), {"size": size})


def _kinds(shape: Element) -> list[str]:
    return [shapes.kind(shape), *["placeholder"] * (shapes.placeholder(shape) is not None)]
