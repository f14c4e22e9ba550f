"""Gives new and moved content colours that can be read on its ground."""

from collections.abc import Collection, Iterator

from docpatch.drawing import colors, fills
from docpatch.drawing.colors import Color
from docpatch.drawing.palette import GOOD_CONTRAST, LARGE_TEXT_CONTRAST, VISIBLE_CONTRAST, Palette
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import Layers, TextStyles
from docpatch.slides.measure import contrast
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.ground import Ground
from docpatch.slides.measure.text_layout import rectangle
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import geometry, transforms
from docpatch.slides.objects.geometry import Box

_FOOTER_CONTRAST = 1.6  # Designs make them faint on purpose.
# Without this, a link has the theme's colour whatever its run says.
_OWN_LINK_COLOR = """
<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}">
<hlinkClr xmlns="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/>
</a:ext></a:extLst>"""


def palette(model: SlidesModel, part: str, box: Box, *, only_backdrops: bool = False) -> Palette:
    """The colours for something that is about to be put on a page, or else behind its content."""
    ground = Ground(DrawnPage(model, part, box))
    items = [
        item
        for item in ground.artwork
        if not only_backdrops
        or item.part != part
        or (item.element.tag == P.sp and item.box.width * item.box.height > box.width * box.height)
    ]
    return Palette(ground.page.theme, ground.across(box, items))


def behind(model: SlidesModel, node: Node) -> list[Color]:
    """Samples of what lies behind a shape."""
    ground = Ground(DrawnPage(model, node.part))
    own = next((item for item in ground.page.items if item.element is node.element), None)
    return ground.across(own.box, [item for item in ground.artwork if item.depth < own.depth]) if own else []


def recolor(
    edit: Edit, part: str, only: Collection[Element] | None = None, *, spare_stated: bool = False
) -> None:
    """Recolour the text of a page, or of `only` some shapes, that cannot be read.

    With `spare_stated`, text that has a colour of its own keeps it.
    """
    boxes = [box for shape in only or () if (box := geometry.box(edit.package, part, shape))]
    if only is not None and not boxes:
        return
    page = DrawnPage(slides_model(edit), part, transforms.union(boxes) if boxes else None)
    ground = Ground(page)
    for item in (item for item in page.own if only is None or item.element in only):
        least = (
            _FOOTER_CONTRAST
            if item.role in inheritance.FOOTER_TYPES
            else LARGE_TEXT_CONTRAST
            if item.table
            else contrast.LEAST_CONTRAST
        )
        ratings = [rating for text in page.texts_of(item) for rating in contrast.ratings(ground, text)]
        # What is barely better goes along, or the bands of a table would have text of two colours.
        faint = {rating.color for rating in ratings if rating.ratio < least}
        for ratio, color, back, run in ratings:
            if run.element is not None and (paragraph := xml.ancestor(run.element, A.p)) is not None:
                _recolor_number(edit, page, paragraph, back)
            if (
                run.element is None
                or run.element.tag not in (A.r, A.fld)
                or color not in faint
                or ratio >= GOOD_CONTRAST
            ):
                continue
            if not spare_stated or run.element.find(f"{A.rPr}/{A.solidFill}") is None:
                _recolor_run(edit, run.element, run.properties, Palette(page.theme, [back]))


def seen_lines(model: SlidesModel, part: str) -> set[Element]:
    """The connectors and unfilled outlines of a page that stand out from their ground."""
    return {
        shape for shape, color, palette in _lines(model, part) if palette.contrast(color) >= VISIBLE_CONTRAST
    }


def recolor_lines(edit: Edit, part: str, seen: Collection[Element]) -> None:
    """Give the text colour to those of the lines that have vanished since they were `seen`."""
    for shape, color, on_ground in list(_lines(slides_model(edit), part)) if seen else ():
        if shape in seen and on_ground.contrast(color) < VISIBLE_CONTRAST:
            edit.steps.put(shape, fills.fill(edit.package, on_ground.text.paint), within=[P.spPr, A.ln])


def _lines(model: SlidesModel, part: str) -> Iterator[tuple[Element, Color, Palette]]:
    """Each shape that shows only a line of a stated colour, with that colour and the colours for its ground."""
    ground = Ground(DrawnPage(model, part))
    for item in ground.page.own:
        is_bare = (
            item.element.tag == P.cxnSp
            or (fill := inheritance.fill(model.package, part, item.element)) is None
            or fill.element.tag == A.noFill
        )
        color = colors.resolve(item.element.find(f"{P.spPr}/{A.ln}/{A.solidFill}"), ground.page.theme)
        if is_bare and color and item.element.tag in (P.sp, P.cxnSp):
            backs = ground.across(item.box, ground.behind(item, rectangle(item.box))[:-1], 2)
            yield item.element, color, Palette(ground.page.theme, backs)


def _recolor_number(edit: Edit, page: DrawnPage, paragraph: Element, back: Color) -> None:
    """A colour that will do for a bullet may be too faint for a number, which then follows its text."""
    if paragraph.find(f"{A.pPr}/{A.buAutoNum}") is None or paragraph.find(f"{A.pPr}/{A.buClr}") is not None:
        return
    layers = TextStyles(edit.package, page.part, xml.parent_of(paragraph)).paragraph(paragraph)
    stated = layers.child(A.buClr, A.buClrTx)
    color = colors.resolve(stated.element, page.theme) if stated and stated.element.tag == A.buClr else None
    if color and colors.contrast(color, back) < contrast.LEAST_CONTRAST:
        edit.steps.put(paragraph, xml.make(A.buClrTx), within=[A.pPr])


def _recolor_run(edit: Edit, run: Element, properties: Layers, on_ground: Palette) -> None:
    fill = properties.child(A.solidFill)
    slot = xml.attribute(fill.element, A.schemeClr, "val") if fill else None
    # An accent keeps its hue, so that what was stressed still is.
    chosen = on_ground.shade(slot, GOOD_CONTRAST) if slot and slot.startswith("accent") else on_ground.text
    edit.steps.put(run, fills.fill(edit.package, chosen.paint), within=[A.rPr])
    for link in run.iterfind(f"{A.rPr}/{A.hlinkClick}"):
        edit.steps.put(link, xml.fragment(_OWN_LINK_COLOR))
