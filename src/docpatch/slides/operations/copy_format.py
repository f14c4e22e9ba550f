"""Copying one shape's formatting to another."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.drawing.colors import FILLS
from docpatch.drawing.paragraph import formatting_holders
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.steps import Steps
from docpatch.slides.formatting import inheritance, shape_format
from docpatch.slides.formatting.frame_settings import USUAL_INSETS_EMU
from docpatch.slides.formatting.inheritance import Layers, Source, TextStyles
from docpatch.slides.model import slides_model
from docpatch.slides.objects import locks
from docpatch.slides.pages import related_parts

_RUN_DEFAULTS = {
    "sz": "1800",
    "b": "0",
    "i": "0",
    "u": "none",
    "strike": "noStrike",
    "cap": "none",
    "spc": "0",
}
_RUN_CHILDREN = (FILLS, (A.latin,), (A.ea,), (A.cs,))
_FRAME_DEFAULTS = {"anchor": "t"} | {name: str(emu) for name, emu in USUAL_INSETS_EMU.items()}


class CopyFormat(Operation, tag="copy_format", kw_only=True):
    """Give a shape the fill, line, shadow and text formatting of `source`, or `only` some of them."""

    risk = "medium"
    address_fields = ("source",)
    example: ClassVar = {"target": "s3/sh5#0c3d", "source": "s3/sh4#77e1"}

    source: str
    only: Annotated[list[Literal["fill", "line", "shadow", "text"]], Meta(min_length=1)] | None = None

    def run(self, edit: Edit) -> None:
        source = edit.node(self.source, "shape")
        if shape_format.paintable(edit, source) != [source]:
            raise DocpatchError(
                "INVALID_REQUEST",
                'A group has no formatting of its own. Give one of its members as "source".',
            )
        wanted = self.only or ["fill", "line", "shadow", "text"]
        for target in edit.target("shape", "range").each:
            for node in shape_format.paintable(edit, target):
                locks.require_unlocked(edit, node.element)
                # A picture's fill is its content, and a connector has none.
                if "fill" in wanted and source.element.tag == node.element.tag == P.sp:
                    _copy_fill(edit, source, node)
                if "line" in wanted:
                    _copy_line(edit, source, node)
                if "shadow" in wanted:
                    _copy_effects(edit, source, node)
                if "text" in wanted and edit.model.text(source):
                    _copy_text_formatting(edit, source, node)


def _put(edit: Edit, node: Node, found: Source, style_color: Element | None) -> None:
    """Give a shape a copy of a fill, line or list of effects, which may be one of the theme's styles."""
    copy = xml.clone(found.element)
    for color in [each for each in copy.iter(A.schemeClr) if each.get("val") == "phClr"]:
        own = xml.make(A.schemeClr, {"val": "accent1"}) if style_color is None else xml.clone(style_color)
        own.extend(list(color))
        xml.parent_of(color).replace(color, own)
    owner = edit.package.part_of(found.element) or found.owner
    related_parts.copy_relationships(edit, edit.package, owner, node.part, copy)
    shape_format.put(edit, node.element, copy)


def _copy_fill(edit: Edit, source: Node, node: Node) -> None:
    package = edit.package
    found = inheritance.fill(package, source.part, source.element) or inheritance.Fill(xml.make(A.noFill), "")
    edit.steps.set(node.element, {"useBgFill": None})
    _put(edit, node, Source(found.element, found.owner), found.style_color)
    seen = inheritance.fill(package, node.part, node.element)
    edit.confirm(
        seen is not None and seen.element.tag == found.element.tag, "the shape has the source's fill"
    )


def _copy_line(edit: Edit, source: Node, node: Node) -> None:
    layers, style_color = inheritance.outline(edit.package, source.part, source.element)
    line = xml.make(A.ln, {name: value for layer, _ in reversed(layers) for name, value in layer.items()})
    for layer, _ in reversed(layers):
        for child in xml.children(layer):
            if child.tag != A.extLst and child.tag in order.ranks_of(A.ln):
                order.put(line, xml.clone(child))
    if layers.child(*FILLS) is None:
        order.put(line, xml.make(A.noFill))
    if node.element.tag == P.cxnSp != source.element.tag:
        if line.find(A.noFill) is not None:
            return  # A connector is nothing but its line.
        for head in node.element.iterfind(f"{P.spPr}/{A.ln}/*"):
            if head.tag in (A.headEnd, A.tailEnd):
                order.put(line, xml.clone(head))
    _put(edit, node, Source(line, source.part), style_color)
    wanted, seen = (shape_format.line_of(edit.package, each) for each in (source, node))
    edit.confirm((wanted is None) == (seen is None), "the shape has the source's line")


def _copy_effects(edit: Edit, source: Node, node: Node) -> None:
    effects, style_color = shape_format.effects(edit.package, source)
    _put(edit, node, Source(xml.make(A.effectLst) if effects is None else effects, source.part), style_color)


def _copy_text_formatting(edit: Edit, source: Node, node: Node) -> None:
    """The formatting of the source's first run, stated wherever the target's text would show another."""
    package, body, own_body = edit.package, source.element.find(P.txBody), node.element.find(P.txBody)
    run = None if body is None else next(body.iter(A.r, A.fld), None)
    if body is None or own_body is None or run is None or body is own_body:
        return
    styles, own = TextStyles(package, source.part, body), TextStyles(package, node.part, own_body)
    wanted, layout = styles.run(xml.parent_of(run), run.find(A.rPr)), styles.paragraph(xml.parent_of(run))
    for paragraph in slides_model(edit).paragraphs(node):
        element = paragraph.element
        _state(edit.steps, element, A.pPr, {"algn": "l"}, layout, own.paragraph(element))
        for holder, tag in formatting_holders(element):
            present = own.run(element, holder.find(tag))
            _state(edit.steps, holder, tag, _RUN_DEFAULTS, wanted, present)
            for tags in _RUN_CHILDREN:
                _state_child(edit.steps, holder, tag, wanted.child(*tags), present.child(*tags))
    frames = (inheritance.body_properties(package, each.part, each.element) for each in (source, node))
    _state(edit.steps, own_body, A.bodyPr, _FRAME_DEFAULTS, *frames)


def _state(
    steps: Steps, holder: Element, tag: str, defaults: dict[str, str], wanted: Layers, present: Layers
) -> None:
    for name, default in defaults.items():
        if (value := wanted.get(name) or default) != (present.get(name) or default):
            steps.set(steps.ensure(holder, tag), {name: value})


def _state_child(
    steps: Steps, holder: Element, tag: str, wanted: Source | None, present: Source | None
) -> None:
    def spelled(found: Source | None) -> list[object]:
        return [(each.tag, each.items()) for each in found.element.iter("*")] if found else []

    if wanted and wanted.element.tag != A.blipFill and spelled(wanted) != spelled(present):
        steps.put(steps.ensure(holder, tag), xml.clone(wanted.element))
