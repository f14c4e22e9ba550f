"""Keeps the text of a moved slide's SmartArt readable."""

from docpatch.drawing import colors, fills, values
from docpatch.drawing.colors import FILLS
from docpatch.drawing.palette import Palette
from docpatch.drawing.part_copies import drawing_part
from docpatch.drawing.theme import theme_of
from docpatch.package import xml
from docpatch.package.namespaces import DSP, A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.design import readability
from docpatch.slides.measure import contrast
from docpatch.slides.model import slides_model
from docpatch.slides.paragraphs import smartart


def recolor(edit: Edit, slide: Node) -> None:
    """Recolour text that cannot be read on its shape or on the slide, in the data and in the drawing."""
    model, package = slides_model(edit), edit.package
    for node in model.shapes(slide):
        data = smartart.data_part(package, slide.part, node.element)
        if data is None or (drawing := drawing_part(package, slide.part, data)) is None:
            continue
        on_slide = Palette(theme_of(package, slide.part), readability.behind(model, node))
        for paragraph in smartart.paragraphs(package, data):
            drawn = smartart.drawn(package.xml(drawing), paragraph)
            if drawn and (ground := _ground_if_faint(drawn[0], on_slide)):
                for run in [run for own in (paragraph, *drawn) for run in own.iterchildren(A.r)]:
                    edit.steps.put(run, fills.fill(package, ground.text.paint), within=[A.rPr])


def _ground_if_faint(paragraph: Element, on_slide: Palette) -> Palette | None:
    """The colours for what lies behind a drawn paragraph, if that is one plain colour and hides the text."""
    shape, theme, ground = next(paragraph.iterancestors(DSP.sp)), on_slide.theme, on_slide
    # A label often has no fill, and lies on another shape.
    beneath = (own for own in (shape, *shape.itersiblings(DSP.sp, preceding=True)) if _covers(own, shape))
    stated = (own for each in beneath for own in each.iterfind(f"{DSP.spPr}/*") if own.tag in FILLS)
    if (fill := next((own for own in stated if own.tag != A.noFill), None)) is not None:
        back = colors.resolve(fill, theme) if fill.tag == A.solidFill else None
        if back is None or fill.find(f".//{A.alpha}") is not None:
            return None
        ground = Palette(theme, [back])
    usual = colors.resolve(shape.find(f"{DSP.style}/{A.fontRef}"), theme) or on_slide.swatch("tx1").color
    inks = (colors.resolve(run.find(f"{A.rPr}/{A.solidFill}"), theme) for run in paragraph.iterchildren(A.r))
    return ground if any(ground.contrast(ink or usual) < contrast.LEAST_CONTRAST for ink in inks) else None


def _covers(shape: Element, label: Element) -> bool:
    """Whether a shape's box holds the middle of a label's."""
    for edge, side in (("x", "cx"), ("y", "cy")):
        (start, size), (own_start, own_size) = (
            [
                values.number(xml.attribute(own, f"{DSP.spPr}/{A.xfrm}/{tag}", name))
                for tag, name in ((A.off, edge), (A.ext, side))
            ]
            for own in (shape, label)
        )
        if not start <= own_start + own_size / 2 <= start + size:
            return False
    return True
