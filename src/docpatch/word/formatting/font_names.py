"""Gives another font to the Word text that shows in one, wherever that one is named."""

from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.paragraph import Span
from docpatch.word.formatting import direct_format, effective, inheritance, properties
from docpatch.word.model import word_model


def replace_in_text(edit: Edit, target: Node | None, old: str, new: str) -> set[str]:
    """`old` is case-folded. Returns the fonts that were there."""
    model, used = word_model(edit), set[str]()
    theme = theme_of(edit.package, edit.package.main)
    scopes = [story.node for story in model.stories()] if target is None else [target]
    for span in (
        span for scope in scopes for span in model.spans(scope) if span.paragraph.element.tag == W.p
    ):
        paragraph, changes = span.paragraph, list[tuple[int, int, list[str]]]()
        for piece in paragraph.pieces_in(span.start, span.end):
            layers = inheritance.of_run(model, paragraph.element, piece.run)
            fonts = {
                slot: own.value
                for slot in properties.FONT_SLOTS
                if (own := effective.font(layers, theme, slot))
            }
            used.update(fonts.values())
            if slots := [slot for slot, family in fonts.items() if family.casefold() == old]:
                start, end = max(piece.start, span.start), min(piece.end, span.end)
                # Each step reads its whole paragraph, so neighbouring runs share one.
                if changes and changes[-1][1:] == (start, slots):
                    start = changes.pop()[0]
                changes.append((start, end, slots))
        for start, end, slots in changes:
            _write(edit, Span(paragraph, start, end), slots, new)
    return used


def _write(edit: Edit, span: Span, slots: list[str], family: str) -> None:
    paragraph = span.paragraph
    with edit.steps.format(paragraph.element, paragraph.text, span.start, span.end, W.rFonts, W.rPrChange):
        for run in paragraph.isolate(edit, span.start, span.end):
            with direct_format.reformatting_run(edit, run) as own:
                properties.write_font(own, slots, family)
            edit.confirm(xml.attribute(own, W.rFonts, W(slots[0])) == family, "the text has the new font")
