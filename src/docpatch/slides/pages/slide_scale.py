"""Fits what was laid out for one slide size on another. No picture is distorted."""

import re
from itertools import cycle
from typing import NamedTuple

from docpatch.drawing import conformance, pictures, values
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P, qualified
from docpatch.package.xml import Element
from docpatch.slides.formatting.frame_settings import USUAL_INSETS_EMU
from docpatch.slides.objects import geometry, images, shapes, transforms
from docpatch.slides.objects.geometry import Box
from docpatch.slides.pages import shape_clusters

Size = tuple[int, int]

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
    *("a:xfrm", "p:xfrm", "p14:xfrm", "a:spcPts", "a:buSzPts", "a:srcRect", "@sz", "@path"),
    *(f"@{name}" for names, _ in _BY_TAG.values() for name in names),
}
"""All that scaling may change in a page or in text styles."""
GRAPHIC_PROPERTIES = {*PAGE_PROPERTIES, "@x", "@y", "@cx", "@cy"}


class Scale(NamedTuple):
    old: Size
    new: Size
    spreads: bool = False
    """Whether content spreads over a slide of other proportions. Otherwise it is centred on it."""
    with_signs: bool = False
    """Whether the file writes percentages with a sign."""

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
        boxes = {
            form: box
            for shape in shapes.members(shapes.tree(root))
            for form in shapes.forms(shape)
            if (box := geometry.stated_box(form)) and (box.width or box.height)
        }
        clusters = (
            shape_clusters.rigid({s: b for s, b in boxes.items() if not any(self._bleeds(b))})
            if self.spreads
            else {}
        )
        for shape, box in boxes.items():
            transforms.state(shape, new := self._placed(shape, box, clusters.get(shape)))
            if any(self._bleeds(box)) and not box.rotation and box.width and box.height:
                for fill in images.fills_of(shape):
                    self._crop(fill, box[2:4], new[2:4])
            if (table := shapes.table(shape)) is not None and box.width and box.height:
                for tracks, name, ratio in (
                    (A.gridCol, "w", new.width / box.width),
                    (A.tr, "h", new.height / box.height),
                ):
                    for track in table.iter(tracks):  # `measures` applies the factor.
                        track.set(name, str(round(values.emu(track.get(name)) * ratio / self.factor)))
        for fill in root.iterfind(f"{P.cSld}/{P.bg}/{P.bgPr}/{A.blipFill}"):
            self._crop(fill, self.old, self.new)
        for motion in root.iter(P.animMotion) if not self.spreads else ():
            motion.set("path", self._path(motion.get("path", "")))
        if self.factor != 1:
            state_usual_margins(root)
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

    def _bleeds(self, box: Box) -> tuple[bool, bool]:
        """Whether a box runs from edge to edge, across and down."""
        across, down = (
            start <= side / 200 and start + length >= side * 0.995
            for start, length, side in zip(box[:2], box[2:4], self.old, strict=True)
        )
        return across, down

    def _placed(self, shape: Element, box: Box, cluster: Box | None) -> Box:
        """`cluster` is the box around the shapes that keep their proportions together with this one."""
        starts, lengths = [], []
        is_plain = (
            shapes.preset(shape) in ("rect", "line")
            and shape.find(f".//{A.t}") is None
            and shapes.placeholder(shape) is None
        )
        can_bleed = not box.rotation % 180 and (
            is_plain or shape.tag == P.pic or (self.spreads and shape.find(f".//{A.blip}") is None)
        )
        is_rigid = cluster is not None or (
            self.spreads and not can_bleed and shape_clusters.is_rigid(shape, box)
        )
        for axis, (old, new) in enumerate(zip(self.old, self.new, strict=True)):
            start, length = box[:2][axis], box[2:4][axis]
            ratio, shift = self.factor, (new - old * self.factor) / 2
            if (can_bleed and self._bleeds(box)[axis]) or (self.spreads and not is_rigid):
                ratio, shift = new / old, 0
            elif self.spreads:
                # It keeps its share of the spare room, so what stood at an edge still does.
                first, extent = (cluster or box)[:2][axis], (cluster or box)[2:4][axis]
                shift = (new - old * ratio) * (
                    min(1, max(0, first / (old - extent))) if extent < old * 0.95 else 0.5
                )
            starts.append(round(start * ratio + shift))
            lengths.append(round(length * ratio))
        return box._replace(x=starts[0], y=starts[1], width=lengths[0], height=lengths[1])

    def _crop(self, fill: Element, old: tuple[int, ...], new: tuple[int, ...]) -> None:
        """Make a picture cover a box of other proportions."""
        cut = pictures.fitted(old[0] / old[1], (new[0], new[1]), "cover")[1]
        if any(cut) and fill.find(A.tile) is None:
            shares = zip("ltrb", pictures.cut_of(fill).then(cut), strict=True)
            crop = xml.make(A.srcRect, {side: str(round(share * 100_000)) for side, share in shares if share})
            order.put(fill, conformance.converted(crop, with_signs=self.with_signs))

    def _path(self, path: str) -> str:
        """A motion path counts in widths and heights of the slide."""
        ratios = cycle(self.factor * old / new for old, new in zip(self.old, self.new, strict=True))
        number = r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"
        return re.sub(number, lambda found: f"{float(found[0]) * next(ratios):.5f}", path)


def state_usual_margins(root: Element) -> None:
    """They are fixed lengths, so text would wrap differently if they stayed unstated."""
    for frame in root.iterfind(f".//{P.txBody}/{A.bodyPr}"):
        if root.tag == P.sldMaster or shapes.placeholder(xml.parent_of(xml.parent_of(frame))) is None:
            frame.attrib.update({name: frame.get(name, str(emu)) for name, emu in USUAL_INSETS_EMU.items()})
    for cell in root.iter(A.tcPr):
        cell.attrib.update({name: cell.get(name, str(emu)) for name, emu in _MARGINS.items()})
