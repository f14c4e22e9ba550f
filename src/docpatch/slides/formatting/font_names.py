"""Gives another font to the slide text that shows in one, wherever that one is named."""

from docpatch.charts.chart import is_shared
from docpatch.charts.chart_style import text_properties
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, C
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.model import slides_model
from docpatch.slides.objects import graphics
from docpatch.slides.paragraphs.paragraph import SlideParagraph
from docpatch.text.paragraph import Span

_SLOTS = (A.latin, A.ea, A.cs)


def replace_in_text(edit: Edit, target: Node, old: str, new: str) -> set[str]:
    """`old` is case-folded. Returns the fonts that were there."""
    used: set[str] = set()
    reached = [
        (node.part, part)
        for node in target.each
        if node.kind in ("slide", "layout", "master", "shape")
        for part in graphics.parts(edit.package, node.part, node.element)
    ]
    for page, part in reached:
        used |= _replace_in_graphic(edit, page, part, old, new)
    for span in slides_model(edit).spans(target):
        paragraph, changes = span.paragraph, {}
        if not isinstance(paragraph, SlideParagraph) or paragraph.is_smartart:
            if not reached:
                message = "Target the whole chart or SmartArt, or give this part a font with format_text."
                raise DocpatchError("UNSUPPORTED_OPERATION", message)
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


def _replace_in_graphic(edit: Edit, page: str, part: str, old: str, new: str) -> set[str]:
    """In a part of a chart or SmartArt, whose text has the theme's body font unless it names another."""
    root, theme = edit.package.xml(part), theme_of(edit.package, part, page)
    named = {font: theme.font(font.get("typeface", "")) for font in root.iter(*_SLOTS)}
    is_chart = root.tag == C.chartSpace
    own_font = f"{C.txPr}/{A.p}/{A.pPr}/{A.defRPr}/{A.latin}" if is_chart else f"{A.rPr}/{A.latin}"
    inheriting = [each for each in ([root] if is_chart else root.iter(A.r)) if each.find(own_font) is None]
    usual = theme.font("+mn-lt")
    used = {*named.values(), *(usual for _ in inheriting)}
    if old in map(str.casefold, used) and is_chart and is_shared(edit.package, part):
        message = "Another frame shows the same chart, and would change too. Use format_chart with its font."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    for font in (font for font, family in named.items() if family.casefold() == old):
        edit.steps.set(font, dict.fromkeys(font.keys()) | {"typeface": new})
    for each in inheriting if usual.casefold() == old else ():
        properties = text_properties(edit, each) if is_chart else edit.steps.ensure(each, A.rPr)
        edit.steps.put(properties, xml.make(A.latin, {"typeface": new}))
    return used


def _write(edit: Edit, span: Span, tags: list[str], family: str) -> None:
    with span.paragraph.formatting(edit, span.start, span.end, *tags) as runs:
        for run in runs:
            for tag in tags:
                order.put(order.ensure(run, A.rPr), xml.make(tag, {"typeface": family}))
            written = xml.attribute(run, f"{A.rPr}/{tags[0]}", "typeface")
            edit.confirm(written == family, "the text has the new font")
