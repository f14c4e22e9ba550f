"""Effective formatting, and in `from` the layout, master or theme that each inherited value belongs to.

`font`, `size`, `color` and `run` can be sent back with format_text, `paragraph` with format_paragraph,
`shape` with format_shape and `frame` with format_text_frame. Text with one look has one row.
"""

from collections.abc import Iterator
from typing import Any

from docpatch.drawing import reader
from docpatch.drawing.colors import FILLS
from docpatch.drawing.theme import Theme, theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt, members_of
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import PAGE_KINDS, Node
from docpatch.slides.formatting import backgrounds, effective, frame_settings, inheritance, shape_format
from docpatch.slides.formatting.effective import Value, Values
from docpatch.slides.formatting.inheritance import TextStyles
from docpatch.slides.measure.shaped_text import Run
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes

_OWN_COLUMNS = ("font", "size", "color")
_USUAL_FRAME = {
    "wrap": True,
    "direction": "horizontal",
    "columns": 1,
    "column_gap": 0,
    "autofit": "none",
    "insets": {"left": 9.6, "top": 4.8, "right": 9.6, "bottom": 4.8},
}

Look = dict[str, Values]
"""Values by the column that they are printed in."""


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    scopes = members_of(targets) or map(model.page, model.parts("slide"))
    rows = (_row(model, *found) for scope in scopes for found in _looks(model, scope))
    return Listing(["at", "text", *_OWN_COLUMNS, "run", "paragraph", "from", "frame", "shape"], rows)


def _looks(model: SlidesModel, node: Node) -> Iterator[tuple[Node, Look]]:
    package, part, element = model.package, node.part, node.element
    if node.kind in PAGE_KINDS:
        fill = inheritance.background(package, part)
        yield node, {"shape": {"background": Value(backgrounds.printed(package, part), fill and fill.owner)}}
    if node.kind in PAGE_KINDS or element.tag == P.grpSp:
        for shape in model.shapes(node):
            yield from () if shape.element.tag == P.grpSp else _looks(model, shape)
    elif node.kind == "row" or (node.kind == "shape" and shapes.table(element) is not None):
        for cell in shapes.cells(element):
            yield from _looks(model, Node("cell", part, cell))
    elif node.kind in ("paragraph", "run"):
        paragraph = element if node.kind == "paragraph" else xml.parent_of(element)
        only = None if node.kind == "paragraph" else element
        yield from _paragraph_looks(model, part, paragraph, theme_of(package, part), only)
    elif node.kind in ("shape", "cell", "notes"):
        yield from _holder_looks(model, node)


def _holder_looks(model: SlidesModel, node: Node) -> Iterator[tuple[Node, Look]]:
    theme = theme_of(model.package, node.part)
    own: Look = {"shape": _paint(model, node), "frame": _frame(model, node)}
    paragraphs = [each.element for each in model.paragraphs(node) if each.part == node.part]
    inner = [found for each in paragraphs for found in _paragraph_looks(model, node.part, each, theme)]
    if inner and all(look == inner[0][1] for _, look in inner):
        own, inner = own | inner[0][1], []
    if any(own.values()):
        yield node, own
    yield from inner


def _paragraph_looks(
    model: SlidesModel, part: str, paragraph: Element, theme: Theme, only: Element | None = None
) -> Iterator[tuple[Node, Look]]:
    styles = TextStyles(model.package, part, xml.parent_of(paragraph))
    elements = list(paragraph.iterchildren(A.r, A.fld)) if only is None else [only]
    runs = [Run(reader.characters(run), styles.run(paragraph, run.find(A.rPr))) for run in elements]
    runs = runs or [Run("", styles.run(paragraph, paragraph.find(A.endParaRPr)))]
    looks = [effective.of_run(run, theme) for run in runs]
    if only is None:
        own = {"paragraph": effective.of_paragraph(styles.paragraph(paragraph), runs[0].size)}
        if all(look == looks[0] for look in looks):
            yield Node("paragraph", part, paragraph), own | {"run": looks[0]}
            return
        yield Node("paragraph", part, paragraph), own
    for element, look in zip(elements, looks, strict=True):
        yield Node("run", part, element), {"run": look}


def _paint(model: SlidesModel, node: Node) -> Values:
    package, part, element = model.package, node.part, node.element
    if element.tag not in (P.sp, P.pic, P.cxnSp, A.tc):
        return {}
    fill = inheritance.fill(package, part, element)
    found = {"fill": Value(shape_format.fill_of(package, node), fill and fill.owner)}
    if element.tag != A.tc:
        line = inheritance.outline(package, part, element)[0].child(*FILLS)
        found["line"] = Value(shape_format.line_of(package, node), line and line.owner)
        found["shadow"] = Value(shape_format.shadow_of(package, node), None)
    return {name: value for name, value in found.items() if value.value not in (None, "none")}


def _frame(model: SlidesModel, node: Node) -> Values:
    if node.element.find(P.txBody) is None:
        return {}
    layers = inheritance.body_properties(model.package, node.part, node.element)
    holders = {name: layers.holder(own) for name, (own, _) in frame_settings.CHOICES.items()}
    holders |= {"insets": layers.holder("lIns"), "columns": layers.holder("numCol")}
    holders |= {"column_gap": layers.holder("spcCol"), "autofit": layers.child(*inheritance.AUTOFITS)}
    return {
        name: Value(value, holder.owner if (holder := holders[name]) else None)
        for name, value in frame_settings.of(model.package, node).items()
        if value != _USUAL_FRAME.get(name)
    }


def _row(model: SlidesModel, node: Node, look: Look) -> Row:
    row: dict[str, Any] = {"at": node}
    inherited: dict[str, list[str]] = {}
    for column, found in look.items():
        for name, (value, owner) in found.items():
            (row if name in _OWN_COLUMNS else row.setdefault(column, {}))[name] = value
            if owner and owner != node.part:
                inherited.setdefault(_owner_name(model, owner), []).append(name)
    return row | {"text": excerpt(model.text(node), 30) if "run" in look else None, "from": inherited or None}


def _owner_name(model: SlidesModel, part: str) -> str:
    for kind in ("layout", "master", "theme"):
        if part in model.parts(kind):
            return model.path(model.page(part))
    names = {P.presentation: "defaults", A.tblStyleLst: "table style", P.notesMaster: "notes master"}
    return names.get(xml.tag_of(model.package.xml(part)), part)
