"""Where the text of a shape or table cell falls, as PowerPoint draws it on opening the file."""

from typing import NamedTuple

from docpatch.drawing import values
from docpatch.drawing.measure import frames
from docpatch.drawing.measure.frames import Frame, Rectangle
from docpatch.drawing.theme import Theme
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import AUTOFITS, Layers, Source
from docpatch.slides.measure import text_area
from docpatch.slides.measure.shaped_text import Autofit, ShapedText
from docpatch.slides.objects import geometry
from docpatch.slides.objects.geometry import Box

USUAL_INSETS_EMU = (91440, 45720, 91440, 45720)
BODY_INSETS = ("lIns", "tIns", "rIns", "bIns")

_CELL_INSETS = ("marL", "marT", "marR", "marB")
_ANCHORS = {"ctr": 0.5, "b": 1.0}
_TURNS = {
    "vert": 90,
    "eaVert": 90,
    "mongolianVert": 90,
    "wordArtVert": 90,
    "wordArtVertRtl": 90,
    "vert270": 270,
}


class Layout(NamedTuple):
    lines: list[Box]
    """The ink of each line, on the slide."""
    overflow: Rectangle
    """In points: how far the ink passes each edge of the box, negative where it stays inside."""
    spare_height: float
    """In points: what is left between the insets, across the lines; negative if the text needs more."""


class TextFrame:
    """A text body in the box of its shape or cell."""

    def __init__(self, package: Package, part: str, text_body: Element, theme: Theme) -> None:
        holder = xml.parent_of(text_body)
        self.text = ShapedText(package, part, text_body, theme)
        if holder.tag == A.tc:
            self.properties = Layers([Source(holder, part)]).below(A.tcPr)
            insets, outline = _CELL_INSETS, None
        else:
            shapes = inheritance.chain(package, part, holder)
            self.properties = shapes.below(f"{P.txBody}/{A.bodyPr}")
            insets, outline = BODY_INSETS, shapes.below(P.spPr).child(A.prstGeom, A.custGeom)
        self._geometry = outline.element if outline else None
        self.insets = [
            values.emu(self.properties.get(name), usual) / EMU_PER_POINT
            for name, usual in zip(insets, USUAL_INSETS_EMU, strict=True)
        ]
        self.wraps = self.properties.get("wrap") != "none"
        self.anchor = _ANCHORS.get(self.properties.get("anchor") or "", 0)
        self.turn = _TURNS.get(self.properties.get("vert") or "", 0)
        fitting = self.properties.child(*AUTOFITS)
        self.fitting = xml.tag_of(fitting.element) if fitting else A.noAutofit
        self.autofit = Autofit()
        # A layout's scale belongs to its own prompt text.
        if fitting and fitting.owner == part:
            self.autofit = Autofit(
                values.fraction(fitting.element.get("fontScale"), 1),
                values.fraction(fitting.element.get("lnSpcReduction")),
            )

    @property
    def is_warped(self) -> bool:
        """WordArt is stretched to its box, whatever its size."""
        warp = self.properties.child(A.prstTxWarp)
        return warp is not None and warp.element.get("prst") != "textNoShape"

    def layout(self, box: Box, autofit: Autofit | None = None) -> Layout:
        width, height = box.width / EMU_PER_POINT, box.height / EMU_PER_POINT
        area = self.area(width, height)
        turn = self.turn + values.degrees(self.properties.get("rot"))
        if xml.flag(self.properties.get("upright")):
            turn = self.turn - box.rotation
        along, across = (area.height, area.width) if 45 <= turn % 180 < 135 else (area.width, area.height)
        frame = Frame(
            along,
            across,
            self.wraps,
            self.anchor,
            xml.flag(self.properties.get("anchorCtr")),
            min(16, max(1, int(values.number(self.properties.get("numCol"))))),
            values.emu(self.properties.get("spcCol")) / EMU_PER_POINT,
        )
        block = frames.set_in(frame, self.text.paragraphs(autofit or self.autofit))
        centered = Rectangle(0, 0, along, across).moved(
            area.left + (area.width - along) / 2, area.top + (area.height - across) / 2
        )
        inside = [geometry.carried(_box(line), _box(centered)._replace(rotation=turn)) for line in block.ink]
        ink = frames.union(map(rectangle, inside)) if inside else Rectangle(0, 0, 0, 0)
        # Text is never mirrored: a vertical flip turns it over, and a horizontal one leaves it alone.
        upright = Box(*box[:4], rotation=box.rotation + (180 if box.flip_vertical else 0))
        return Layout(
            [geometry.carried(line, upright) for line in inside],
            ink.beyond(Rectangle(0, 0, width, height)),
            across - block.height,
        )

    def area(self, width: float, height: float) -> Rectangle:
        """In points: where text may lie in a box of this size."""
        area = text_area.within(self._geometry, width, height)
        left, top, right, bottom = self.insets
        return Rectangle(area.left + left, area.top + top, area.right - right, area.bottom - bottom)


def rectangle(box: Box) -> Rectangle:
    """The upright bounds of a box, in points."""
    x, y, width, height = (box.bounds() if box.rotation else box)[:4]
    point = EMU_PER_POINT
    return Rectangle(x / point, y / point, (x + width) / point, (y + height) / point)


def _box(area: Rectangle) -> Box:
    x, y, width, height = (round(side * EMU_PER_POINT) for side in (*area[:2], area.width, area.height))
    return Box(x, y, width, height)
