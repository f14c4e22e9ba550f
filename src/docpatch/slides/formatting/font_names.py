"""Gives another font to the slide text that shows in one, wherever that one is named."""

from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.model import slides_model
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.paragraph import Span

_SLOTS = (A.latin, A.ea, A.cs)


def replace_in_text(edit: Edit, target: Node, old: str, new: str) -> set[str]:
    """`old` is case-folded. Returns the fonts that were there."""
    used: set[str] = set()
    for span in slides_model(edit).spans(target):
        paragraph, changes = span.paragraph, {}
        if not isinstance(paragraph, SlideParagraph) or paragraph.is_smartart:
            edit.warn("Fonts in charts and SmartArt change only when replace_fonts has no target.")
            continue
        theme = theme_of(edit.package, paragraph.part)
        styles = TextStyles(edit.package, paragraph.part, xml.parent_of(paragraph.element))
        for piece in paragraph.pieces_in(span.start, span.end):
            layers = styles.run(paragraph.element, piece.run.find(A.rPr))
            fonts = {
                tag: theme.font(own.element.get("typeface", ""))
                for tag in _SLOTS
                if (own := layers.child(tag))
            }
            used.update(fonts.values())
            if tags := [tag for tag, family in fonts.items() if family.casefold() == old]:
                changes[max(piece.start, span.start), min(piece.end, span.end)] = tags
        for (start, end), tags in changes.items():
            _write(edit, Span(paragraph, start, end), tags, new)
    return used


def _write(edit: Edit, span: Span, tags: list[str], family: str) -> None:
    paragraph = span.paragraph
    with edit.steps.format(paragraph.element, paragraph.text, span.start, span.end, *tags):
        for run in paragraph.isolate(edit, span.start, span.end):
            for tag in tags:
                order.put(order.ensure(run, A.rPr), xml.make(tag, {"typeface": family}))
            written = xml.attribute(run, f"{A.rPr}/{tags[0]}", "typeface")
            edit.confirm(written == family, "the text has the new font")
