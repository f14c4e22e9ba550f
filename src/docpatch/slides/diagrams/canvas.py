"""The boxes and lines of a diagram before they are shapes. Lengths are points from the room's top left corner."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from docpatch.drawing import fills, presets
from docpatch.drawing.measure import fonts
from docpatch.drawing.measure.fonts import Font
from docpatch.drawing.palette import Palette, Swatch
from docpatch.drawing.paragraph import make_runs
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.diagrams.requests import Card, Item
from docpatch.slides.measure import text_fit
from docpatch.slides.measure.shaped_text import Autofit
from docpatch.slides.measure.text_layout import TextFrame
from docpatch.slides.objects.geometry import Box

_WORD = re.compile(r"[^\s/\-\u0e00-\u0eff\u2e80-\uffff]+")  # Chinese, Japanese and Thai break without spaces.
_DOUBT = {True: 0.95, False: 0.8}
"""The share of a box's width that is counted on, by whether the font is installed. A substitute may be far wider."""
_SHAPE = """
<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr/>
<p:txBody><a:bodyPr wrap="square" rtlCol="0"><a:noAutofit/></a:bodyPr><a:lstStyle/></p:txBody></p:sp>"""
TOP, LEFT, BOTTOM, RIGHT = 270, 180, 90, 0
"""Sides, as the direction in which a line leaves them."""


class Words(NamedTuple):
    """One paragraph."""

    text: str
    color: Swatch
    scale: float = 1
    bold: bool = False
    bullet: bool = False


@dataclass(eq=False)
class Block:
    x: float
    y: float
    width: float
    height: float
    words: Sequence[Words] = ()
    fill: Swatch | None = None
    preset: str = "rect"
    adjustment: float | None = None
    """In points: the radius of a corner, or the depth of an arrow's point."""
    align: str = "ctr"
    anchor: str = "ctr"
    inset: float = 0.5
    """In ems."""
    drop: float = 0
    """How much further down than its inset the text starts."""
    is_upright: bool = True
    outline: Swatch | None = None

    def box(self, left_emu: int = 0, top_emu: int = 0) -> Box:
        x, y, width, height = (
            round(side * EMU_PER_POINT) for side in (self.x, self.y, self.width, self.height)
        )
        return Box(left_emu + x, top_emu + y, max(1, width), max(1, height))


class Wire(NamedTuple):
    """A connector. Where the sides are not given, the best are found."""

    start: Block
    end: Block
    sides: tuple[int, int] | None = None
    has_arrow: bool = False
    label: str | None = None


class Page(NamedTuple):
    """Where a diagram is drawn."""

    package: Package
    part: str
    palette: Palette
    font: str
    room: Box


class Canvas:
    def __init__(self, page: Page, size: float) -> None:
        self.page, self.palette, self.size = page, page.palette, size
        self.width, self.height = page.room.width / EMU_PER_POINT, page.room.height / EMU_PER_POINT
        self.gap = max(6, min(self.width, 2 * self.height) / 55)
        self._doubt = _DOUBT[fonts.choose(Font(self.palette.theme.font(page.font) or "Arial")).is_exact]
        self.blocks: list[Block] = []
        self.wires: list[Wire] = []

    def add(self, block: Block) -> Block:
        self.blocks.append(block)
        return block

    def words(
        self, item: Item | Card, fill: Swatch | None = None, *, with_label: bool = True, bullets: bool = True
    ) -> list[Words]:
        """An item's label and detail, in colours for the accent `fill`, or else for a panel."""
        plain = self.palette.label_on(fill.color) if fill else self.palette.on(self.palette.panel.color).text
        heading = self.palette.accent_text if item.detail and not fill else plain
        labels = [Words(line, heading, 1, True) for line in item.label.split("\n") if with_label and line]
        lines = (
            item.detail.split("\n")
            if isinstance(item.detail, str)
            else [line for each in item.detail or () for line in each.split("\n")]
        )
        is_list = bullets and isinstance(item.detail, list) and len(lines) > 1
        return labels + [Words(line, plain, 0.82, bullet=is_list) for line in lines if line]

    def need(self, words: Sequence[Words], width: float, inset: float = 0.5) -> float:
        """The height of a plain box of that width which holds the words."""
        block = Block(0, 0, width * self._doubt, 10_000, words, inset=inset)
        return 10_000 - self._frame(block).layout(block.box()).spare_height + 1 if words else 0

    def length(self, words: Sequence[Words]) -> float:
        """The width of the longest paragraph, unwrapped."""
        paragraphs = self._frame(Block(0, 0, 1, 1, words)).text.paragraphs(Autofit())
        return max((sum(each.widths) for each in paragraphs), default=0) / self._doubt

    def fits(self, *, whole_words: bool) -> bool:
        """Whether every block lies in the room and holds its text."""
        return all(
            min(b.x, b.y) > -1
            and min(b.width, b.height) > 0
            and b.x + b.width < self.width + 1
            and b.y + b.height < self.height + 1
            for b in self.blocks
        ) and all(self._holds(block, whole_words=whole_words) for block in self.blocks if block.words)

    def shape(self, block: Block) -> Element:
        """The block as a detached `p:sp`, without an id or a box."""
        package, shape = self.page.package, xml.fragment(_SHAPE)
        properties, body = shape[1], shape[2]
        share = (
            None
            if block.adjustment is None
            else min(0.5, block.adjustment / max(1, min(block.width, block.height)))
        )
        properties.append(presets.geometry(block.preset, None if share is None else {"adj": 100_000 * share}))
        properties.append(fills.fill(package, block.fill.paint if block.fill else "none"))
        properties.append(
            xml.make(
                A.ln, {"w": "19050"}, fills.fill(package, block.outline.paint if block.outline else "none")
            )
        )
        inset = block.inset * self.size * EMU_PER_POINT
        insets = {
            "lIns": inset,
            "tIns": inset * 0.7 + block.drop * EMU_PER_POINT,
            "rIns": inset,
            "bIns": inset * 0.7,
        }
        body[0].attrib.update(
            {name: str(round(emu)) for name, emu in insets.items()} | {"anchor": block.anchor}
        )
        if not block.is_upright:
            body[0].set("vert", "vert270")
        body.extend(
            [self._paragraph(block, words, is_first=not n) for n, words in enumerate(block.words)]
            or [xml.make(A.p)]
        )
        return shape

    def _paragraph(self, block: Block, words: Words, *, is_first: bool) -> Element:
        size = max(text_fit.READABLE_SIZE, round(self.size * words.scale))
        hanging = round(0.9 * size * EMU_PER_POINT) if words.bullet else 0
        own = xml.make(
            A.pPr,
            {"marL": str(hanging), "indent": str(-hanging), "algn": "l" if words.bullet else block.align},
        )
        directions = (each for each in map(unicodedata.bidirectional, words.text) if each in ("L", "R", "AL"))
        own.set("rtl", str(int(next(directions, "L") != "L")))
        own.append(
            xml.make(
                A.spcBef, None, xml.make(A.spcPts, {"val": "0" if is_first else str(round(self.size * 25))})
            )
        )
        own.extend(
            [xml.make(A.buFont, {"typeface": "Arial"}), xml.make(A.buChar, {"char": "•"})]
            if words.bullet
            else []
        )
        run = xml.make(
            A.rPr,
            {"sz": str(size * 100), "b": str(int(words.bold))},
            fills.fill(self.page.package, words.color.paint),
        )
        run.append(xml.make(A.latin, {"typeface": self.page.font}))
        return xml.make(A.p, None, own, *make_runs(words.text, run))

    def _frame(self, block: Block) -> TextFrame:
        return TextFrame(self.page.package, self.page.part, self.shape(block)[2], self.palette.theme)

    def _holds(self, block: Block, *, whole_words: bool) -> bool:
        frame, box = self._frame(block), block.box()
        box = box._replace(width=round(box.width * self._doubt)) if block.is_upright else box
        if not text_fit.fits(frame, box):
            return False
        area = frame.area(box.width / EMU_PER_POINT, box.height / EMU_PER_POINT)
        return not whole_words or all(
            sum(each.widths[word.start() : word.end()])
            <= (area.width if block.is_upright else area.height) - each.margin_start
            for each in frame.text.paragraphs(Autofit())
            for word in _WORD.finditer(each.text)
        )


def spread(length: float, count: int, gap: float) -> list[tuple[float, float]]:
    """The start and length of equal parts with gaps between them."""
    each = (length - gap * (count - 1)) / count
    return [(index * (each + gap), each) for index in range(count)]
