"""Fits what was laid out for one slide size on another: in proportion, and centred."""

import re
from itertools import cycle
from typing import NamedTuple

from docpatch.drawing import values
from docpatch.package import xml
from docpatch.package.namespaces import A, P, qualified
from docpatch.package.xml import Element
from docpatch.slides.objects import geometry, shapes, transforms
from docpatch.slides.objects.geometry import Box

Size = tuple[int, int]

_INSETS = {"lIns": 91440, "rIns": 91440, "tIns": 45720, "bIns": 45720}
_MARGINS = {"marL": 91440, "marR": 91440, "marT": 45720, "marB": 45720}
_INDENTED = " ".join(["a:pPr", "a:defPPr", *(f"a:lvl{level}pPr" for level in range(1, 10))])
# Lengths in EMU, with the largest that each may be.
_LENGTHS = {
    "a:bodyPr": ("lIns rIns tIns bIns spcCol", 2**31 - 1),
    "a:tcPr": ("marL marR marT marB", 2**31 - 1),
    _INDENTED: ("marL marR indent defTabSz", 51_206_400),
    "a:tab": ("pos", 2**31 - 1),
    "a:gridCol a:tr": ("w h", 2**31 - 1),
    "a:ln a:lnL a:lnR a:lnT a:lnB a:lnTlToBr a:lnBlToTr": ("w", 20_116_800),
    "a:outerShdw a:innerShdw a:glow a:softEdge a:reflection": ("blurRad dist rad", 2**31 - 1),
}
_BY_TAG = {
    qualified(tag): (names.split(), most) for tags, (names, most) in _LENGTHS.items() for tag in tags.split()
}
PAGE_PROPERTIES = {
    *("a:xfrm", "p:xfrm", "p14:xfrm", "a:spcPts", "a:buSzPts", "@sz", "@path"),
    *(f"@{name}" for names, _ in _BY_TAG.values() for name in names),
}
"""All that scaling may change in a page or in text styles."""
GRAPHIC_PROPERTIES = {*PAGE_PROPERTIES, "@x", "@y", "@cx", "@cy"}


class Scale(NamedTuple):
    old: Size
    new: Size

    @property
    def factor(self) -> float:
        return min(self.new[0] / self.old[0], self.new[1] / self.old[1])

    def box(self, box: Box) -> Box:
        factor = self.factor
        left, top = ((new - old * factor) / 2 for old, new in zip(self.old, self.new, strict=True))
        return box._replace(
            x=round(left + box.x * factor),
            y=round(top + box.y * factor),
            width=round(box.width * factor),
            height=round(box.height * factor),
        )

    def page(self, root: Element) -> None:
        """Scale a slide, layout or master in place. Members of a group follow their group."""
        if self.old == self.new:
            return
        for shape in shapes.members(shapes.tree(root)):
            for form in shapes.forms(shape):
                if (box := geometry.stated_box(form)) and (box.width or box.height):
                    transforms.state(form, self._bled(form, box))
        for motion in root.iter(P.animMotion):
            motion.set("path", self._path(motion.get("path", "")))
        if self.factor != 1:
            _state_usual_margins(root)
            self.measures(root)

    def graphic(self, root: Element) -> None:
        """Scale the markup of a chart or a diagram, whose positions count from its frame."""
        if self.factor != 1:
            self.measures(root)
            for pair in root.iter(A.off, A.ext, A.chOff, A.chExt):
                self._multiply(pair, ["x", "y", "cx", "cy"], 2**31 - 1)

    def measures(self, root: Element) -> None:
        """Font sizes, spacing, margins and line widths."""
        for element in root.iter(*_BY_TAG):
            self._multiply(element, *_BY_TAG[xml.tag_of(element)])
        for properties in root.iter(A.rPr, A.defRPr, A.endParaRPr):
            if "sz" in properties.attrib:
                tenths = round(values.points(properties.get("sz")) * 10 * self.factor)
                properties.set("sz", str(min(max(100, tenths * 10), 400_000)))
        for size in root.iter(A.spcPts, A.buSzPts):
            hundredths = round(values.points(size.get("val")) * 100 * self.factor)
            size.set("val", str(min(max(100 if size.tag == A.buSzPts else 0, hundredths), 158_400)))

    def _multiply(self, element: Element, names: list[str], most: int) -> None:
        for name in names:
            if name in element.attrib:
                element.set(
                    name, str(max(-most, min(round(values.emu(element.get(name)) * self.factor), most)))
                )

    def _bled(self, shape: Element, box: Box) -> Box:
        """A band or a rule that ran from edge to edge still does."""
        scaled = self.box(box)
        is_plain = xml.attribute(shape, f"{P.spPr}/{A.prstGeom}", "prst") in ("rect", "line")
        if not is_plain or box.rotation % 180 or any(True for _ in shape.iter(A.blip, A.t, P.ph)):
            return scaled
        if box.x <= self.old[0] / 200 and box.x + box.width >= self.old[0] * 0.995:
            scaled = scaled._replace(x=0, width=self.new[0])
        if box.y <= self.old[1] / 200 and box.y + box.height >= self.old[1] * 0.995:
            scaled = scaled._replace(y=0, height=self.new[1])
        return scaled

    def _path(self, path: str) -> str:
        """A motion path counts in widths and heights of the slide."""
        ratios = cycle(self.factor * old / new for old, new in zip(self.old, self.new, strict=True))
        number = r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"
        return re.sub(number, lambda found: f"{float(found[0]) * next(ratios):.5f}", path)


def _state_usual_margins(root: Element) -> None:
    """They are fixed lengths, so text would wrap differently if they stayed unstated."""
    for frame in root.iterfind(f".//{P.txBody}/{A.bodyPr}"):
        if root.tag == P.sldMaster or shapes.placeholder(xml.parent_of(xml.parent_of(frame))) is None:
            frame.attrib.update({name: frame.get(name, str(emu)) for name, emu in _INSETS.items()})
    for cell in root.iter(A.tcPr):
        cell.attrib.update({name: cell.get(name, str(emu)) for name, emu in _MARGINS.items()})
