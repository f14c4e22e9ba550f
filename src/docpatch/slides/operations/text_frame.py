"""Formatting the frame in which a shape holds its text."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing.format_requests import require_a_change
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu
from docpatch.slides.formatting import frame_settings
from docpatch.slides.formatting.frame_settings import AUTOFITS, CHOICES, INSETS
from docpatch.slides.objects import locks, shape_moves, shapes

_ATTRIBUTES = {name: [own] for name, (own, _) in CHOICES.items()}
_ATTRIBUTES |= {"insets": list(INSETS.values()), "columns": ["numCol"], "column_gap": ["spcCol"]}


class Insets(Fields, kw_only=True):
    left: Length | None = None
    top: Length | None = None
    right: Length | None = None
    bottom: Length | None = None


class FormatTextFrame(Operation, tag="format_text_frame", kw_only=True):
    """Set how a shape holds its text: insets, anchor, wrap, columns, direction and autofit.

    `autofit` says what PowerPoint does when someone next types; fit_text makes text fit now.
    """

    risk = "medium"
    example: ClassVar = {"target": "s3/sh7#41b0", "anchor": "middle", "insets": 12}

    insets: Length | Insets | None = None
    anchor: Literal["top", "middle", "bottom"] | None = None
    wrap: bool | None = None
    columns: Annotated[int, Meta(ge=1, le=16)] | None = None
    column_gap: Length | None = None
    direction: Literal["horizontal", "down", "up", "stacked", "east_asian"] | None = None
    autofit: Literal["none", "shrink", "resize"] | None = None
    warp: (
        Literal["none", "arch_up", "arch_down", "circle", "wave", "inflate", "deflate", "slant_up"] | None
    ) = None
    clear: tuple[
        Literal["insets", "anchor", "wrap", "columns", "column_gap", "direction", "autofit"], ...
    ] = ()

    def run(self, edit: Edit) -> None:
        require_a_change(self, self.clear)
        for node in edit.target("shape", "range").each:
            if node.element.tag != P.sp:
                message = f"{edit.model.path(node)} has no text frame. For a table, use format_cells."
                raise DocpatchError("UNSUPPORTED_OPERATION", message)
            locks.require_unlocked(edit, node.element)
            for form in shapes.forms(node.element):
                if form.tag == P.sp:
                    self._write(edit, form)
            self._confirm(edit, node)

    def _write(self, edit: Edit, shape: xml.Element) -> None:
        if shape.find(P.txBody) is None:
            edit.steps.ensure(shape, P.txBody, A.p)
        properties = edit.steps.ensure(order.ensure(shape, P.txBody), A.bodyPr)
        cleared = dict.fromkeys(own for name in self.clear for own in _ATTRIBUTES.get(name, ()))
        edit.steps.set(properties, cleared | self._attributes())
        if self.warp:
            name = {"none": "NoShape", "wave": "Wave1"}.get(self.warp, self.warp.title().replace("_", ""))
            edit.steps.put(properties, xml.make(A.prstTxWarp, {"prst": f"text{name}"}, xml.make(A.avLst)))
        if "autofit" in self.clear:
            edit.steps.drop(properties, *AUTOFITS.values())
        if self.autofit and properties.find(AUTOFITS[self.autofit]) is None:
            edit.steps.put(properties, xml.make(AUTOFITS[self.autofit]))

    def _attributes(self) -> dict[str, str]:
        sides = {
            own: getattr(self.insets, side) if isinstance(self.insets, Insets) else self.insets
            for side, own in INSETS.items()
        }
        lengths = {own: emu(v) for own, v in {**sides, "spcCol": self.column_gap}.items() if v is not None}
        if min(lengths.values(), default=0) < 0:
            raise DocpatchError("INVALID_REQUEST", '"insets" and "column_gap" cannot be negative.')
        chosen = {own: spelled.get(getattr(self, name)) for name, (own, spelled) in CHOICES.items()}
        return {
            own: str(v) for own, v in {**lengths, **chosen, "numCol": self.columns}.items() if v is not None
        }

    def _confirm(self, edit: Edit, node: Node) -> None:
        seen = frame_settings.of(edit.package, node)
        for name in ("anchor", "wrap", "columns", "direction", "autofit"):
            edit.confirm(getattr(self, name) in (None, seen[name]), f"the frame has its {name}")
        if self.insets is not None:
            box, insets = shape_moves.box_of(edit, node), {side: emu(v) for side, v in seen["insets"].items()}
            if 0 < box.width <= insets["left"] + insets["right"] and seen["wrap"]:
                raise DocpatchError(
                    "INVALID_REQUEST", "Those insets leave no room for text. Make them smaller."
                )
