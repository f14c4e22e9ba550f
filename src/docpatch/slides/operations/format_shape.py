"""Formatting a shape."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing import pictures, presets
from docpatch.drawing.fills import AnyLine, AnyShadow, ColorOrNone
from docpatch.drawing.format_requests import require_a_change
from docpatch.errors import DocpatchError
from docpatch.package import order
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.slides.formatting import shape_format
from docpatch.slides.formatting.effects import ShapeEffects, Texture, write_shape
from docpatch.slides.objects import connectors, locks, shape_moves, shapes
from docpatch.slides.operations.add_shape import Adjustments
from docpatch.text.content import Name


class FormatShape(Operation, tag="format_shape", kw_only=True):
    """Set a shape's fill, line, shadow, effects, outline, name or alt text, or hide or lock it.

    A group passes fill and line to its members. `clear` brings back what the layout or theme gives.
    """

    risk = "medium"
    example: ClassVar = {
        "target": "s3/sh7#41b0",
        "fill": {"color": "accent1", "brightness": 0.8},
        "line": "none",
    }

    fill: ColorOrNone | Texture | None = None
    effects: ShapeEffects | None = None

    decorative: Annotated[bool, Meta(description="Screen readers pass it over.")] | None = None
    line: AnyLine | None = None
    shadow: AnyShadow | None = None
    preset: str | None = None
    adjustments: Adjustments | None = None
    name: Name | None = None
    alt: str | None = None
    hidden: bool | None = None
    locked: bool | None = None
    clear: tuple[Literal["fill", "line", "shadow", "adjustments", "alt"], ...] = ()

    def run(self, edit: Edit) -> None:
        require_a_change(self, self.clear)
        for node in edit.target("shape", "range").each:
            locks.require_unlocked(edit, node.element)
            if self._asks("fill", "line"):
                for each in shape_format.paintable(edit, node):
                    self._paint(edit, each)
            if self._asks("shadow"):
                shape_format.paintable(edit, node)
                self._reset(edit, node.element, "shadow")
                shape_format.paint(edit, node, None, None, self.shadow)
            if self.effects:
                shape_format.paintable(edit, node)
                write_shape(edit, node.element, self.effects)

            if self._asks("preset", "adjustments"):
                self._outline(edit, node)
            for form in shapes.forms(node.element):
                self._label(edit, form)

    def _asks(self, *names: str) -> bool:
        return any(getattr(self, name) is not None or name in self.clear for name in names)

    def _paint(self, edit: Edit, node: Node) -> None:
        is_line = node.element.tag == P.cxnSp
        if is_line and self.fill is not None and node == edit.optional_target:
            raise DocpatchError("INVALID_REQUEST", 'A connector has no fill. Give its colour in "line".')
        locks.require_unlocked(edit, node.element)
        self._reset(edit, node.element, "fill", "line")
        shape_format.paint(edit, node, None if is_line else self.fill, self.line, None)

    def _outline(self, edit: Edit, node: Node) -> None:
        shape, old = node.element, connectors.outline(edit.package, node.part, node.element)
        if shape.tag not in (P.sp, P.pic) and (self.preset or shape.tag != P.cxnSp):
            message = f"A {shapes.kind(shape)} has no preset. For a connector's kind, use reconnect."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        if old is not None and old.tag == A.custGeom and not self.preset:
            raise DocpatchError("UNSUPPORTED_OPERATION", 'A freeform has no adjustments. Give a "preset".')
        present = "rect" if old is None else old.get("prst", "rect")
        preset = presets.named(self.preset or present)
        kept = presets.adjustments_of(old) if preset == present and "adjustments" not in self.clear else {}
        kept = {name: value for name, value in kept.items() if name in presets.outlines()[preset].adjustments}
        with shape_moves.followed(edit, node):
            shape_format.put(edit, shape, presets.geometry(preset, {**kept, **(self.adjustments or {})}))
        edit.confirm(shapes.preset(shape) == preset, "the shape has its outline")

    def _label(self, edit: Edit, form: Element) -> None:
        properties = shapes.properties(form)
        pictures.describe(edit, properties, "" if "alt" in self.clear else self.alt)
        if self.decorative and self.alt:
            raise DocpatchError("INVALID_REQUEST", 'What is "decorative" has no "alt". Give one of them.')
        if self.decorative is not None:
            pictures.mark_decorative(edit, properties, decorative=self.decorative)
        if self.name is not None:
            edit.steps.set(properties, {"name": self.name})
        if self.hidden is not None:
            edit.steps.set(properties, {"hidden": "1" if self.hidden else None})
        if self.locked is not None:
            locks.set_locked(edit, form, locked=self.locked)
            edit.confirm(locks.is_locked(form) == self.locked, "the shape is locked or free as requested")

    def _reset(self, edit: Edit, shape: Element, *names: str) -> None:
        if tags := [tag for name in names if name in self.clear for tag in shape_format.TAGS[name]]:
            with shape_format.changing(edit, shape, *tags) as properties:
                order.drop(properties, *tags)
