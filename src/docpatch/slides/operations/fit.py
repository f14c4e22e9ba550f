"""Makes text fit its shape, and a table its slide."""

from typing import ClassVar, Literal

from docpatch.drawing import fills
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import FontPoints, tidy
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Autofit, Run
from docpatch.slides.measure.table_layout import Table
from docpatch.slides.measure.text_layout import TextFrame
from docpatch.slides.objects import geometry, shape_moves, shapes
from docpatch.slides.objects.geometry import Box


class FitText(Operation, tag="fit_text", kw_only=True):
    """Shrink a shape's text until it fits, or with `"mode":"grow"` enlarge the shape until it holds its text.

    The text is measured with real font metrics, and is never made smaller than `min_size` points. A table's
    rows, and then its text, are reduced until it ends on the slide. What already fits is left alone.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3#9f2c/body"}

    mode: Literal["shrink", "grow"] = "shrink"
    min_size: FontPoints = text_fit.SMALLEST_SIZE

    def run(self, edit: Edit) -> None:
        node = edit.target("shape")
        box = geometry.box(edit.package, node.part, node.element)
        table = shapes.table(node.element)
        if box is None or (table is None and node.element.find(P.txBody) is None):
            message = f"{edit.model.path(node)} has no text box to fit. Target a shape with text, or a table."
            raise DocpatchError("INVALID_REQUEST", message)
        if table is not None and self.mode == "grow":
            raise DocpatchError("INVALID_REQUEST", 'A table\'s rows grow by themselves. Leave "mode" out.')
        if table is not None:
            self._shrink_table(edit, node, table, box)
        elif self.mode == "grow":
            _grow(edit, node, box)
        else:
            self._shrink(edit, node, box)

    def _shrink(self, edit: Edit, node: Node, box: Box) -> None:
        frame = _frame(edit, node)
        if text_fit.fits(frame, box):
            return
        autofit = text_fit.shrunk(frame, box, self.min_size)
        if autofit is None:
            raise self._too_long(edit, node, 'Shorten it, enlarge the shape, or use "mode":"grow"')
        body = order.ensure(node.element, P.txBody)
        if frame.wraps:
            shares = {"fontScale": autofit.font_scale, "lnSpcReduction": autofit.spacing_reduction}
            stored = {
                name: fills.percent(edit.package, share)
                for name, share in shares.items()
                if share not in (0, 1)
            }
            edit.steps.put(body, xml.make(A.normAutofit, stored), within=[A.bodyPr])
        else:  # Autofit heeds only the height, so a line that does not wrap would spring back.
            edit.steps.put(body, xml.make(A.noAutofit), within=[A.bodyPr])
            _set_sizes(edit, node.part, body, autofit)
        edit.confirm(text_fit.fits(_frame(edit, node), box), "the text does not fit")
        _warn(edit, node, [frame], autofit)

    def _shrink_table(self, edit: Edit, node: Node, element: Element, box: Box) -> None:
        package, theme = edit.package, theme_of(edit.package, node.part)
        table = Table(package, node.part, element, theme)
        slide_height = geometry.slide_size(package)[1]
        if box.y + sum(table.heights_emu()) <= slide_height:
            return
        fitted = text_fit.shrunk_table(table, text_fit.table_room_emu(box, slide_height), self.min_size)
        if fitted is None:
            raise self._too_long(edit, node, "Move the table up, or move some rows to another slide")
        autofit, heights = fitted
        for body in element.iter(A.txBody) if autofit.font_scale < 1 else ():
            _set_sizes(edit, node.part, body, autofit)
        for row, height in zip(element.iterchildren(A.tr), heights, strict=True):
            edit.steps.set(row, {"h": str(height)})
        for extent in node.element.iterfind(f"{P.xfrm}/{A.ext}"):
            edit.steps.set(extent, {"cy": str(sum(heights))})
        height = sum(Table(package, node.part, element, theme).heights_emu())
        edit.confirm(box.y + height <= slide_height, "the table does not end on the slide")
        _warn(edit, node, [cell.frame for cell in table.cells], autofit)

    def _too_long(self, edit: Edit, node: Node, remedy: str) -> DocpatchError:
        message = (
            f"The text of {edit.model.path(node)} does not fit even at {tidy(self.min_size)} pt. {remedy}."
        )
        return DocpatchError("PRECONDITION_FAILED", message)


def _frame(edit: Edit, node: Node) -> TextFrame:
    body = order.ensure(node.element, P.txBody)
    return TextFrame(edit.package, node.part, body, theme_of(edit.package, node.part))


def _grow(edit: Edit, node: Node, box: Box) -> None:
    frame = _frame(edit, node)
    if text_fit.fits(frame, box):
        return
    shape_moves.place(edit, node, text_fit.grown(frame, box))
    placed = geometry.box(edit.package, node.part, node.element)
    edit.confirm(placed is not None and text_fit.fits(frame, placed), "the shape does not hold its text")


def _set_sizes(edit: Edit, part: str, body: Element, autofit: Autofit) -> None:
    styles = TextStyles(edit.package, part, body)
    for paragraph in body.iterchildren(A.p):
        holders = [(run, A.rPr) for run in paragraph.iterchildren(A.r, A.fld, A.br)]
        if not holders or paragraph.find(A.endParaRPr) is not None:
            holders.append((paragraph, A.endParaRPr))
        for holder, tag in holders:
            properties = edit.steps.ensure(holder, tag)
            size = autofit.scaled(Run("", styles.run(paragraph, properties)).size)
            edit.steps.set(properties, {"sz": str(round(size * 100))})


def _warn(edit: Edit, node: Node, frames: list[TextFrame], autofit: Autofit) -> None:
    size = min(text_fit.smallest(frame.text.runs, autofit) for frame in frames)
    if autofit.font_scale < 1 and size < text_fit.READABLE_SIZE:
        edit.warn(
            f"Text in {edit.model.path(node)} is now only {tidy(size)} pt. Shorter text would read better."
        )
