"""Adding text boxes and preset shapes."""

from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.drawing import fills, presets
from docpatch.drawing.paragraph import formatting_holders
from docpatch.drawing.shape_requests import NewShapeFields
from docpatch.drawing.theme import theme_of
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.units import EMU_PER_PIXEL, EMU_PER_POINT
from docpatch.slides.design import readability
from docpatch.slides.fields import links
from docpatch.slides.formatting import shape_format
from docpatch.slides.model import slides_model
from docpatch.slides.objects import geometry, insertion, shape_moves, shapes, transforms
from docpatch.slides.pages import placeholders
from docpatch.text import content
from docpatch.text.content import Name
from docpatch.text.links import Destination

Adjustments = Annotated[
    dict[str, Annotated[float, Meta(ge=-2e9, le=2e9)]],
    Meta(description='As the shapes view prints them: {"adj":25000}.'),
]

_HEAD = '<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr{}/><p:nvPr/></p:nvSpPr>'
_TEXT_BOX = f"""{_HEAD.format(' txBox="1"')}
<p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/></p:spPr>
<p:txBody><a:bodyPr wrap="square" rtlCol="0"><a:noAutofit/></a:bodyPr><a:lstStyle/><a:p/></p:txBody></p:sp>"""
_SHAPE = f"""{_HEAD.format("")}<p:spPr/><p:style>
<a:lnRef idx="0"><a:schemeClr val="accent1"/></a:lnRef><a:fillRef idx="1"><a:schemeClr val="accent1"/></a:fillRef>
<a:effectRef idx="0"><a:schemeClr val="accent1"/></a:effectRef>
<a:fontRef idx="minor"><a:schemeClr val="lt1"/></a:fontRef></p:style>
<p:txBody><a:bodyPr wrap="square" rtlCol="0" anchor="ctr"/><a:lstStyle/>
<a:p><a:pPr algn="ctr"/></a:p></p:txBody></p:sp>"""
# These presets are strokes, which show nothing without a line.
_OPEN = ("line", "straightConnector", "bentConnector", "curvedConnector", "arc", "chart")
_EVEN = (
    "ellipse",
    "star",
    "donut",
    "pentagon",
    "octagon",
    "sun",
    "smileyFace",
    "heart",
    "plus",
    "math",
    "gear",
)


class NewShape(NewShapeFields, kw_only=True):
    name: Name | None = None

    def add(self, edit: Edit, spot: insertion.Spot, shape: xml.Element, label: str) -> Node:
        turned = spot._replace(box=spot.box._replace(rotation=(self.rotation or 0) % 360))
        node = insertion.add(edit, turned, shape, label, self.name)
        shape_format.paint(edit, node, self.fill, self.line, self.shadow)
        self.format_empty(edit, *slides_model(edit).paragraphs(node))
        if (self.text, self.marked) != (None, None):
            placeholders.write(edit, node, content.either(self.text, self.marked))
        return node


class AddTextBox(NewShape, tag="add_text_box", kw_only=True):
    """Add a text box to a slide. Without `height` it is as tall as its text; without `x` and `y` it finds room."""

    example: ClassVar = {"target": "s3#9f2c", "text": "Source: Finance", "x": 60, "y": 660, "size": 12}

    needs_text = True

    def run(self, edit: Edit) -> Node:
        lines = len(content.paragraphs(content.either(self.text, self.marked)))
        guess_emu = round((lines * 1.2 * (self.size or 18) + 7.2) * EMU_PER_POINT)
        spot, shape = insertion.spot(edit, self, (0, guess_emu)), xml.fragment(_TEXT_BOX)
        node = self.add(edit, spot, shape, "TextBox")
        if (
            self.fill is not None
            and (color := shape_format.readable_text_color(edit.package, node, self.size)) != "tx1"
        ):
            _color_plain_text(edit, node, color)
        if self.height is None:
            self._grow_to_text(edit, node)
        if self.color is None:
            readability.recolor(edit, node.part, [node.element], spare_stated=True)
        return node

    def _grow_to_text(self, edit: Edit, node: Node) -> None:
        from docpatch.slides.measure.text_layout import TextFrame

        package, body, box = (
            edit.package,
            order.ensure(node.element, P.txBody),
            shape_moves.box_of(edit, node),
        )
        edit.steps.put(body, xml.make(A.spAutoFit), within=[A.bodyPr])
        spare = TextFrame(package, node.part, body, theme_of(package, node.part)).layout(box).spare_height
        height = max(1, box.height - round(spare * EMU_PER_POINT))
        y = box.y if self.y is not None else max(0, min(box.y, geometry.slide_size(package)[1] - height))
        transforms.write(edit, node.element, box._replace(y=y, height=height))


class AddShape(NewShape, tag="add_shape", kw_only=True):
    """Add a shape of any Office preset (rect, roundRect, ellipse, chevron, rightArrow, …) to a slide.

    It is filled with accent1 unless told, and its text is centred in a colour that stands out.
    """

    example: ClassVar = {"target": "s3#9f2c", "preset": "roundRect", "text": "Plan", "x": 80, "y": 200}

    preset: str = "rect"
    adjustments: Adjustments | None = None

    def run(self, edit: Edit) -> Node:
        preset, shape = presets.named(self.preset), xml.fragment(_SHAPE)
        order.put(order.ensure(shape, P.spPr), presets.geometry(preset, self.adjustments))
        if preset.startswith(_OPEN) or "Brac" in preset:
            shape.findall(f"{P.style}/{A.fillRef}")[0].set("idx", "0")
        if preset.startswith(_OPEN) or "Brac" in preset or "Callout" in preset or self.fill == "none":
            shape.findall(f"{P.style}/{A.lnRef}")[0].set("idx", "2")
        size = (160, 160) if preset.startswith(_EVEN) else (240, 120)
        least_emu = 0 if preset.startswith(_OPEN) else 1
        spot = insertion.spot(
            edit, self, (size[0] * EMU_PER_PIXEL, size[1] * EMU_PER_PIXEL), least_emu=least_emu
        )
        node = self.add(edit, spot, shape, preset[:1].upper() + preset[1:])
        color = fills.color(edit.package, shape_format.readable_text_color(edit.package, node, self.size))
        with edit.steps.properties(shape, "p:style/a:fontRef/a:schemeClr"):
            order.ensure(shape, P.style, A.fontRef)[:] = [color]
        if action := links.usual_action(preset):
            links.link_object(edit, node, Destination(None, None, None, action))
        edit.confirm(shapes.preset(shape) == preset, "the shape has its outline")
        return node


def _color_plain_text(edit: Edit, node: Node, color: str) -> None:
    for paragraph in node.element.iter(A.p):
        for holder, tag in formatting_holders(paragraph):
            if holder.find(f"{tag}/{A.solidFill}") is None:
                edit.steps.put(holder, fills.fill(edit.package, color), within=[tag])
