"""The shapes that an operation on several of them is given."""

from typing import ClassVar

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.protocol.operation import Operation
from docpatch.slides.addresses import outermost


class Selection(Operation, kw_only=True):
    """The shapes are those in `shapes`, after the target if that is a shape or a range."""

    needs_target = False
    address_fields: ClassVar[tuple[str, ...]] = ("shapes",)

    shapes: list[str] | None = None

    def selected(self, edit: Edit, least: int) -> list[Node]:
        given = [] if edit.optional_target is None else [edit.target(*PAGE_KINDS, "shape", "range")]
        given += [edit.node(address, "shape", "range") for address in self.shapes or ()]
        members = [member for node in given for member in node.each]
        if len({node.part for node in members}) > 1:
            raise DocpatchError("INVALID_REQUEST", "All the shapes must be on one slide.")
        nodes = outermost(list(dict.fromkeys(node for node in members if node.kind == "shape")))
        if len(nodes) < least:
            message = f'{self.op()} needs at least {least} separate shapes here. List them in "shapes".'
            raise DocpatchError("INVALID_REQUEST", message)
        return nodes
