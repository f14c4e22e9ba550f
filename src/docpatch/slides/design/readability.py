"""Gives new and moved content colours that can be read on its ground."""

from collections.abc import Collection

from docpatch.drawing import fills
from docpatch.drawing.colors import Color
from docpatch.drawing.palette import GOOD_CONTRAST, LARGE_TEXT_CONTRAST, Palette
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting.inheritance import Layers
from docpatch.slides.measure import contrast
from docpatch.slides.measure.drawn_page import DrawnPage
from docpatch.slides.measure.ground import Ground
from docpatch.slides.model import SlidesModel, slides_model
from docpatch.slides.objects import geometry, transforms
from docpatch.slides.objects.geometry import Box

_FOOTERS = ("dt", "ftr", "sldNum", "hdr")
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
            if item.role in _FOOTERS
            else LARGE_TEXT_CONTRAST
            if item.table
            else contrast.LEAST_CONTRAST
        )
        ratings = [rating for text in page.texts_of(item) for rating in contrast.ratings(ground, text)]
        # What is barely better goes along, or the bands of a table would have text of two colours.
        faint = {rating.color for rating in ratings if rating.ratio < least}
        for ratio, color, back, run in ratings:
            if (
                run.element is None
                or run.element.tag not in (A.r, A.fld)
                or color not in faint
                or ratio >= GOOD_CONTRAST
            ):
                continue
            if not spare_stated or run.element.find(f"{A.rPr}/{A.solidFill}") is None:
                _recolor_run(edit, run.element, run.properties, Palette(page.theme, [back]))


def _recolor_run(edit: Edit, run: Element, properties: Layers, on_ground: Palette) -> None:
    fill = properties.child(A.solidFill)
    slot = xml.attribute(fill.element, A.schemeClr, "val") if fill else None
    # An accent keeps its hue, so that what was stressed still is.
    chosen = on_ground.shade(slot, GOOD_CONTRAST) if slot and slot.startswith("accent") else on_ground.text
    edit.steps.put(run, fills.fill(edit.package, chosen.paint), within=[A.rPr])
    for link in run.iterfind(f"{A.rPr}/{A.hlinkClick}"):
        edit.steps.put(link, xml.fragment(_OWN_LINK_COLOR))
