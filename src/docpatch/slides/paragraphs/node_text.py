"""Where the text of each kind of slide node lies, and where a paragraph beside it goes."""

from docpatch.drawing.reader import characters, text_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides import addresses
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.paragraphs import smartart
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.model import NodeKind
from docpatch.text.paragraph import Paragraph, Span, joined


def own_paragraphs(model: SlidesModel, node: Node) -> list[SlideParagraph]:
    part, element = node.part, node.element
    if node.kind == "notes":
        bodies = [shape for shape in model.shapes(node) if shapes.role(shape.element) == "body"]
        return [paragraph for body in bodies for paragraph in own_paragraphs(model, body)]
    if element.tag == P.graphicFrame and (data := smartart.data_part(model.package, part, element)):
        return [SlideParagraph(model, data, p) for p in smartart.paragraphs(model.package, data)]
    return [SlideParagraph(model, part, p) for p in element.iterfind(f"{{*}}txBody/{A.p}")]


def spans(model: SlidesModel, node: Node) -> list[Span]:
    part, element = node.part, node.element
    if node.members:
        return [span for member in node.members for span in spans(model, member)]
    if node.kind == "paragraph":
        return [Span.whole(SlideParagraph(model, part, element))]
    if node.kind == "run":
        paragraph = SlideParagraph(model, part, xml.parent_of(element))
        before = set(element.itersiblings(preceding=True))
        start = sum(len(piece.text) for piece in paragraph.pieces if piece.run in before)
        return [Span(paragraph, start, start + len(characters(element)), element)]
    if kind := _kind(model, node):
        return kind.spans(model, node)
    if node.kind in addresses.PAGES or element.tag == P.grpSp:
        inner = [
            shape for shape in model.shapes(node) if shape.element.tag != P.grpSp and not _kind(model, shape)
        ]
        return [span for each in inner for span in spans(model, each)]
    if node.kind == "row" or (node.kind == "shape" and shapes.table(element) is not None):
        return [span for cell in shapes.cells(element) for span in spans(model, Node("cell", part, cell))]
    return [Span.whole(paragraph) for paragraph in own_paragraphs(model, node)]


def text(model: SlidesModel, node: Node) -> str:
    if node.kind == "paragraph":
        return text_of(node.element)
    if node.members:
        return "\n".join(text(model, member) for member in node.members)
    if node.kind == "shape" and node.element.tag == P.sp:
        return "\n".join(map(text_of, node.element.iter(A.p)))
    if kind := _kind(model, node):
        return kind.text(model, node)
    return joined(spans(model, node))


def writable_spans(edit: Edit, model: SlidesModel, node: Node) -> list[Span]:
    element = node.element
    if node.kind == "cell" and shapes.is_covered(element):
        message = f"{model.path(node)} is covered by a merge. Address the top left cell of the merge."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if element.tag in (P.sp, A.tc) and not own_paragraphs(model, node):
        tag = P.txBody if element.tag == P.sp else A.txBody
        edit.steps.ensure(element, tag, A.bodyPr)
        edit.steps.ensure(element, tag, A.p)
    is_container = node.kind in addresses.PAGES or element.tag == P.grpSp or node.kind == "row"
    found = [] if is_container or shapes.table(element) is not None else spans(model, node)
    if not found:
        advice = (
            "Use set_notes." if node.kind == "notes" else "Address a shape, cell or paragraph that has text."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", f"{model.path(node)} has no text of its own. {advice}")
    return found


def add_paragraph(
    edit: Edit,
    model: SlidesModel,
    anchor: Node,
    previous: Paragraph | None,
    *,
    after: bool,
    style: str | None,
) -> Paragraph:
    like = writable_spans(edit, model, anchor)[-1 if after else 0].paragraph
    if previous is None:
        return like.add(edit, like.element, after=after, style=style)
    return like.add(edit, previous.element, after=True, style=style)


def _kind(model: SlidesModel, node: Node) -> NodeKind[SlidesModel, [Node]] | None:
    is_chart = node.kind == "shape" and shapes.kind(node.element) == "chart"
    return model.kind("chart" if is_chart else node.kind)
