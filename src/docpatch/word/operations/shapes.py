"""Text boxes and preset shapes in a Word document. Each is addressed as a box."""

from typing import ClassVar

from msgspec.structs import replace

from docpatch.drawing import colors, fills, pictures, presets
from docpatch.drawing.format_requests import require_a_change
from docpatch.drawing.shape_requests import NewShapeFields, ShapeFields
from docpatch.drawing.theme import theme_of
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, WP, A, Namespace, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.text import content
from docpatch.text.rewriter import rewrite
from docpatch.word.drawings import floating, images, picture_frames, picture_runs
from docpatch.word.drawings.floating import Origin
from docpatch.word.drawings.picture_frames import Wrap
from docpatch.word.model import word_model
from docpatch.word.revisions import tracking

WPS = Namespace("wps")
_SHAPE = """<wps:wsp><wps:cNvSpPr/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></a:xfrm></wps:spPr>
<wps:txbx><w:txbxContent><w:p><w:pPr><w:spacing w:before="0" w:after="0"/></w:pPr></w:p></w:txbxContent></wps:txbx>
<wps:bodyPr wrap="square"/></wps:wsp>"""


class NewShape(NewShapeFields, kw_only=True):
    paragraph_fields = ("target",)

    wrap: Wrap | None = None
    relative_to: Origin | None = None
    alt: str | None = None

    def add(self, edit: Edit, shape: Element, preset: str, label: str) -> Node:
        model, anchor = word_model(edit), edit.target()
        if floating.is_asked(self):
            paragraph = model.writable_spans(edit, anchor)[0].paragraph.element
        else:
            paragraph = picture_runs.new_paragraph(edit, anchor, after=True)
        if (
            paragraph.tag != W.p
            or xml.ancestor(paragraph, W.txbxContent, W.footnote, W.endnote, W.comment) is not None
        ):
            raise DocpatchError("INVALID_REQUEST", "A shape stands in the body, a header or a footer.")
        width, height = self.size_emu(least_emu=0)
        size = (
            240 * EMU_PER_PIXEL if width is None else width,
            96 * EMU_PER_PIXEL if height is None else height,
        )
        drawing = picture_frames.new_frame(edit, label, shape, size)
        _write(edit, self, shape, size, preset)
        picture_runs.insert(edit, paragraph, drawing, at_end=False)
        if not floating.is_asked(self):
            picture_runs.make_room(edit, paragraph)
        node = Node("box", anchor.part, next(shape.iter(W.txbxContent)))
        with tracking.suspended(edit):  # The text comes and goes with its shape.
            (span,) = model.spans(node)
            self.format_empty(edit, span.paragraph)
            contents = content.paragraphs(content.either(self.text, self.marked))
            rewrite(edit, [span], contents)
        edit.confirm(model.text(node) == "\n".join(own.plain for own in contents), "the shape has its text")
        return edit.created(node)


class AddTextBox(NewShape, tag="add_text_box", kw_only=True):
    """Add a text box in a new paragraph after the target; with `wrap`, `x` or `y` it floats beside the target.

    `x` and `y` are distances, or sides such as "right" and "top", of the text or of `relative_to`. Without
    `height` it is as tall as its text.
    """

    example: ClassVar = {"target": "p5#a3f9", "text": "Key figures", "x": "right", "width": "5cm"}

    needs_text = True

    def run(self, edit: Edit) -> Node:
        shape = xml.fragment(_SHAPE)
        shape[0].set("txBox", "1")
        shape[-1].append(xml.make(A.spAutoFit if self.height is None else A.noAutofit))
        fills.put_fill(edit.package, shape[1], "FFFFFF")
        fills.put_line(edit.package, shape[1], fills.Line(color="000000", width=0.5))
        return self.add(edit, shape, "rect", "Text Box")


class AddShape(NewShape, tag="add_shape", kw_only=True):
    """Add a shape of any Office preset (rect, roundRect, ellipse, line, rightArrow, …), placed as a text box is."""

    example: ClassVar = {"target": "p5#a3f9", "preset": "roundRect", "text": "Plan", "fill": "accent1"}

    preset: str = "rect"

    def run(self, edit: Edit) -> Node:
        preset, shape, package = presets.named(self.preset), xml.fragment(_SHAPE), edit.package
        theme = theme_of(package, package.main)
        usual = "accent1" if theme.color_scheme is not None else "4472C4"
        is_stroke = preset.startswith(("line", "straightConnector", "arc")) or "Brac" in preset
        shape[-1].set("anchor", "ctr")
        fill = fills.put_fill(package, shape[1], self.fill or ("none" if is_stroke else usual))
        fills.put_line(package, shape[1], usual if is_stroke or self.fill == "none" else "none")
        shown = colors.resolve(next(fill.iter(*colors.TAGS), None), theme)
        is_dark = (
            shown is not None
            and sum(w * c for w, c in zip((3, 6, 1), bytes.fromhex(shown.hex), strict=True)) < 1400
        )
        request = replace(
            self, color=self.color or ("FFFFFF" if is_dark else None), alignment=self.alignment or "center"
        )
        if is_stroke and self.height is None and preset == "line":
            request = replace(request, height=0)
        return request.add(edit, shape, preset, "Shape")


class FormatShape(ShapeFields, tag="format_shape", kw_only=True):
    """Set the fill, line, shadow, outline, size, place or alt text of a text box or a shape."""

    risk = "medium"
    example: ClassVar = {"target": "box1#41b0", "fill": "F2F2F2", "line": "none"}

    preset: str | None = None
    wrap: Wrap | None = None
    relative_to: Origin | None = None
    alt: str | None = None

    def run(self, edit: Edit) -> None:
        require_a_change(self)
        box = edit.target("box").element
        shape = xml.ancestor(box, WPS.wsp, W.r)
        if shape is None or shape.tag != WPS.wsp or images.is_grouped(shape) or shape.find(WPS.spPr) is None:
            message = "That box is in a group or in Word's older format. Delete it and use add_text_box."
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        picture_runs.revise(edit, leaf := images.leaf_of(shape))
        edit.steps.remove(*leaf.findall(MC.Fallback))  # Its copy for Word 2007 would keep the old look.
        (width, height), old = self.size_emu(least_emu=0), picture_frames.size_emu(shape)
        size = old[0] if width is None else width, old[1] if height is None else height
        _write(edit, self, shape, size, self.preset)
        edit.confirm(picture_frames.size_emu(shape) == size, "the shape has its size")


class DeleteShape(Operation, tag="delete_shape", kw_only=True):
    """Delete a text box or a shape. Its paragraph stays."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "box1#41b0"}

    def run(self, edit: Edit) -> None:
        node = edit.target("box")
        leaf = images.leaf_of(node.element)
        if next(leaf.iter("{*}wgp", "{*}wpc", "{*}group"), None) is not None:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "That box is one of a group. Empty its text instead."
            )
        with picture_runs.deleting(edit, node):
            picture_runs.delete(edit, leaf)


def _write(
    edit: Edit,
    request: NewShape | FormatShape,
    shape: Element,
    size: tuple[int, int] | None,
    preset: str | None,
) -> None:
    """Write all that the request gives into a shape that is in its frame."""
    package, frame = edit.package, images.frame_of(shape)
    assert frame is not None
    with edit.steps.properties(shape, WPS.spPr):
        properties = shape.findall(WPS.spPr)[0]
        if preset:
            order.put(properties, presets.geometry(presets.named(preset)))
        if request.fill is not None:
            fills.put_fill(package, properties, request.fill)
        if request.line is not None:
            fills.put_line(package, properties, request.line)
        if request.shadow is not None:
            fills.put_shadow(package, properties, request.shadow)
        if request.rotation is not None:
            order.ensure(properties, A.xfrm).set("rot", fills.angle(request.rotation))
    for extent in (*frame.findall(WP.extent), *properties.findall(f"{A.xfrm}/{A.ext}")) if size else ():
        edit.steps.set(extent, dict(zip(("cx", "cy"), map(str, size or ()), strict=True)))
    for label in frame.findall(WP.docPr):
        pictures.describe(edit, label, request.alt)
    floating.place(
        edit, shape, request, replace(request, **dict.fromkeys(floating.sides(request))).position_emu()
    )
