"""The marks of a paragraph on a slide, whose runs inherit their formatting."""

from collections.abc import Hashable

from docpatch.drawing.markup import DrawingMarkup
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.slides.formatting import effective
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.model import SlidesModel
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.paragraph import Paragraph
from docpatch.text.stream import Piece


def of(model: SlidesModel, paragraph: Paragraph) -> DrawingMarkup:
    if not isinstance(paragraph, SlideParagraph) or paragraph.is_smartart or not paragraph.pieces:
        return DrawingMarkup(paragraph)
    element, part = paragraph.element, paragraph.part
    styles, theme = TextStyles(model.package, part, xml.parent_of(element)), theme_of(model.package, part)

    def shown(piece: Piece) -> dict[str, Hashable]:
        run = Run(piece.text, styles.run(element, piece.run.find(A.rPr)))
        return {name: str(own.value) for name, own in effective.of_run(run, theme).items()}

    return DrawingMarkup(paragraph, shown)
