"""Makes text fit its shape, and a table its slide."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import FontPoints, tidy
from docpatch.slides.measure import text_fit
from docpatch.slides.model import slides_model
from docpatch.slides.objects import fitting, geometry, shape_moves, shapes
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import continuation

_REMEDIES = {
    False: 'Shorten it, enlarge the shape, or use "mode":"grow" or "continue"',
    True: 'Move the table up, or use "mode":"continue"',
}


class FitText(Operation, tag="fit_text", kw_only=True):
    """Make the text of a shape or table fit, or all that overflows on a slide or a range of them.

    `mode` "shrink" goes down to `min_size` points. "grow" enlarges the shape. "continue" runs a list or table on
    over new slides. "fill" also enlarges short text, up to `max_size`, and spaces it out.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3#9f2c/body"}

    mode: Literal["shrink", "grow", "continue", "fill"] = "shrink"
    min_size: FontPoints = text_fit.SMALLEST_SIZE
    max_size: FontPoints = 28

    def run(self, edit: Edit) -> None:
        model = slides_model(edit)
        for target in edit.target("shape", "slide", "range").each:
            if target.kind == "shape":
                self._fit_shape(edit, target)
            else:
                edit.changing(target)
                self._fit_slide(edit, [node for node in model.shapes(target) if _box(edit, node)])

    def _fit_shape(self, edit: Edit, node: Node) -> None:
        box, is_table = _box(edit, node), shapes.table(node.element) is not None
        if box is None:
            message = f"{edit.model.path(node)} has no text box to fit. Target a shape with text, a table or a slide."
            raise DocpatchError("INVALID_REQUEST", message)
        if is_table and self.mode == "grow":
            raise DocpatchError("INVALID_REQUEST", 'A table\'s rows grow by themselves. Leave "mode" out.')
        if self.mode == "continue":
            continuation.run_on(edit, node)
        elif self.mode == "grow":
            fitting.grow(edit, node, box)
        elif not (fitting.shrink_table if is_table else fitting.shrink)(edit, node, box, self.min_size):
            raise DocpatchError("PRECONDITION_FAILED", self._too_long(edit, node))
        elif self.mode == "fill":
            self._fill(edit, [node])

    def _fit_slide(self, edit: Edit, nodes: list[Node]) -> None:
        contents = [
            n
            for n in nodes
            if shapes.table(n.element) is not None
            or (shapes.role(n.element) == "body" and edit.model.text(n))
        ]
        for node in nodes:
            box = shape_moves.box_of(edit, node)
            if self.mode == "continue" and node in contents and continuation.run_on(edit, node):
                continue
            if self.mode == "grow" and fitting.overflows(edit, node, box):
                fitting.grow(edit, node, box)
            elif not fitting.settle(edit, node, self.min_size):
                edit.warn(self._too_long(edit, node))
        if self.mode == "fill":
            tall = geometry.slide_size(edit.package)[1] / 4
            self._fill(edit, [n for n in contents if shape_moves.box_of(edit, n).height > tall])

    def _fill(self, edit: Edit, nodes: list[Node]) -> None:
        tables = [node for node in nodes if shapes.table(node.element) is not None]
        for table in tables:
            fitting.fill_table(edit, table, min(self.max_size, 24))
        fitting.fill(
            edit,
            {node: shape_moves.box_of(edit, node) for node in nodes if node not in tables},
            self.max_size,
        )

    def _too_long(self, edit: Edit, node: Node) -> str:
        remedy = _REMEDIES[shapes.table(node.element) is not None]
        return f"The text of {edit.model.path(node)} does not fit even at {tidy(self.min_size)} pt. {remedy}."


def _box(edit: Edit, node: Node) -> Box | None:
    """The box of a shape that holds text, or of a table."""
    has_text = shapes.table(node.element) is not None or node.element.find(P.txBody) is not None
    return geometry.box(edit.package, node.part, node.element) if has_text else None
