"""What a shape and its text inherit from layout, master, styles and defaults, and who owns each value."""

import re
from functools import cache
from typing import NamedTuple

from docpatch.drawing import colors, values
from docpatch.drawing.colors import FILLS
from docpatch.drawing.paragraph import level_of
from docpatch.drawing.theme import Theme, owners, theme_of
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.objects.shapes import placeholder
from docpatch.slides.table import table_styles

AUTOFITS = (A.noAutofit, A.normAutofit, A.spAutoFit)
BULLETS = (A.buNone, A.buChar, A.buAutoNum, A.buBlip)

FOOTER_TYPES = ("dt", "ftr", "sldNum", "hdr")
_FAMILIES: dict[str | None, str] = {own: own for own in ("title", "sldImg", *FOOTER_TYPES)}
_FAMILIES["ctrTitle"] = "title"
_MASTER_STYLES = {"title": P.titleStyle, "body": P.bodyStyle}


class Source(NamedTuple):
    element: Element
    owner: str
    """The part that holds it."""


class Layers(list[Source]):
    """Property elements of one kind, nearest first. The first that says something decides."""

    def holder(self, attribute: str) -> Source | None:
        return next((layer for layer in self if layer.element.get(attribute) is not None), None)

    def get(self, attribute: str) -> str | None:
        for element, _ in self:
            if (value := element.get(attribute)) is not None:
                return value
        return None

    def child(self, *tags: str) -> Source | None:
        """The nearest child with one of these names."""
        for element, owner in self:
            for child in element[:]:  # Quicker than `iterchildren` for a handful.
                if child.tag in tags:
                    return Source(child, owner)
        return None

    def below(self, path: str) -> "Layers":
        """The descendant at `path` of each layer that has one."""
        layers = self
        for tag in _steps_of(path):
            above, layers = layers, Layers()
            for element, owner in above:
                for child in element.iterchildren(tag):
                    layers.append(Source(child, owner))
                    break
        return layers


@cache
def _steps_of(path: str) -> list[str]:
    return re.split(r"/(?=\{)", path)


class Fill(NamedTuple):
    element: Element
    """One of `FILLS`, never `a:grpFill`."""
    owner: str
    style_color: Element | None = None
    """The colour that "phClr" stands for, when the fill is one of the theme's styles."""


def family(mark: Element) -> str:
    """The type of the master placeholder behind a `p:ph`: every kind of content has the body's."""
    return _FAMILIES.get(mark.get("type"), "body")


def chain(package: Package, part: str, shape: Element) -> Layers:
    """The shape, then the placeholders on its layout and master that it inherits from."""
    layers = Layers([Source(shape, part)])
    mark = placeholder(shape)
    if mark is not None:
        for owner in owners(package, part)[1:]:
            if (match := matching_placeholder(package.xml(owner), mark)) is not None:
                layers.append(Source(match[0], owner))
                mark = match[1]
    return layers


def matching_placeholder(root: Element, mark: Element) -> tuple[Element, Element] | None:
    """The shape on a layout or master that a `p:ph` inherits from, with that shape's own `p:ph`."""
    own_family, index = family(mark), mark.get("idx", "0")
    kin = [other for other in root.iter(P.ph) if family(other) == own_family]
    by_index = [other for other in kin if other.get("idx", "0") == index]
    if root.tag == P.sldLayout and own_family == "body":
        # PowerPoint gives this index to a placeholder that its layout no longer has.
        orphaned = mark.get("idx") == "4294967295"
        kin = [other for other in kin if other.get("type") == mark.get("type") and not orphaned]
    for match in by_index + kin:
        if (shape := xml.ancestor(match, P.sp, P.pic, P.graphicFrame)) is not None:
            return shape, match
    return None


def body_properties(package: Package, part: str, shape: Element) -> Layers:
    """The `a:bodyPr` layers of a shape."""
    return chain(package, part, shape).below(f"{P.txBody}/{A.bodyPr}")


class TextStyles:
    """The paragraph and run properties of one text body: a shape's `p:txBody` or a cell's `a:txBody`."""

    def __init__(self, package: Package, part: str, text_body: Element) -> None:
        self._part = part
        self._own = Layers([Source(text_body, part)]).below(A.lstStyle)
        self._inherited = Layers()
        self._levels: dict[int, tuple[Layers, Layers]] = {}
        holder = xml.parent_of(text_body)
        master = owners(package, part)[-1]
        master_root = Layers([Source(package.xml(master), master)])
        if holder.tag == A.tc:
            styles = Layers(map(Source._make, table_styles.parts_for(package, part, holder)))
            self._styled = _as_run_properties(styles.below(A.tcTxStyle))
            self._inherited += master_root.below(f"{P.txStyles}/{P.otherStyle}")
        else:
            shapes = chain(package, part, holder)
            self._styled = _as_run_properties(shapes.below(P.style))
            self._inherited += Layers(shapes[1:]).below(f"{P.txBody}/{A.lstStyle}")
            if (mark := placeholder(holder)) is not None:
                style = _MASTER_STYLES.get(family(mark), P.otherStyle)
                self._inherited += master_root.below(f"{P.txStyles}/{style}")
                self._inherited += master_root.below(P.notesStyle) if family(mark) == "body" else []
        presentation = Layers([Source(package.xml(package.main), package.main)])
        self._inherited += presentation.below(P.defaultTextStyle)

    def paragraph(self, paragraph: Element) -> Layers:
        """Layers of `a:pPr` and `a:lvlNpPr`."""
        return Layers(Layers([Source(paragraph, self._part)]).below(A.pPr) + self._level(paragraph)[0])

    def run(self, paragraph: Element, properties: Element | None) -> Layers:
        """Layers of `a:rPr` and `a:defRPr`, for a run's own `a:rPr` or the paragraph's `a:endParaRPr`."""
        own = [] if properties is None else [Source(properties, self._part)]
        return Layers(own + self._level(paragraph)[1])

    def _level(self, paragraph: Element) -> tuple[Layers, Layers]:
        level = level_of(paragraph)
        if level not in self._levels:
            own = self._own.below(A(f"lvl{level + 1}pPr"))
            inherited = self._inherited.below(A(f"lvl{level + 1}pPr"))
            runs = own.below(A.defRPr) + self._styled + inherited.below(A.defRPr)
            self._levels[level] = Layers(own + inherited), Layers(runs)
        return self._levels[level]


def fill(package: Package, part: str, shape: Element, theme: Theme | None = None) -> Fill | None:
    """The fill of a shape, group or table cell; None if nothing names one. `theme` is the part's, if at hand."""
    if shape.tag == A.tc:
        return _cell_fill(package, part, shape)
    if xml.flag(shape.get("useBgFill")):
        return background(package, part)
    for element, owner in chain(package, part, shape):
        layer = Layers([Source(element, owner)])
        own = layer.below(P.grpSpPr if element.tag == P.grpSp else P.spPr).child(*FILLS)
        if own and own.element.tag == A.grpFill:
            group = xml.ancestor(element, P.grpSp)
            return None if group is None else fill(package, owner, group)
        if found := own or layer.below(P.style).child(A.fillRef):
            return _as_fill(package, part, found, theme)
    return None


def own_opacity(shape: Element) -> float:
    """That of the solid fill which the shape itself states, from 0 to 1."""
    return values.fraction(xml.attribute(shape, f"{P.spPr}/{A.solidFill}/*/{A.alpha}", "val"), 1)


def outline(package: Package, part: str, shape: Element) -> tuple[Layers, Element | None]:
    """The `a:ln` layers of a shape, and the colour that "phClr" stands for in the theme's."""
    shapes = chain(package, part, shape)
    layers = shapes.below(f"{P.spPr}/{A.ln}")
    reference = shapes.below(P.style).child(A.lnRef)
    if reference is None:
        return layers, None
    theme = theme_of(package, part)
    if (style := theme.style(reference.element)) is not None:
        layers.append(Source(style, theme.part or reference.owner))
    return layers, colors.element_in(reference.element)


def background(package: Package, part: str) -> Fill | None:
    roots = Layers(Source(package.xml(owner), owner) for owner in owners(package, part))
    for layer in roots.below(f"{P.cSld}/{P.bg}"):
        if found := Layers([layer]).below(P.bgPr).child(*FILLS) or Layers([layer]).child(P.bgRef):
            return _as_fill(package, part, found)
    return None


def table_background(package: Package, part: str, cell: Element) -> Fill | None:
    """What shows through the cells of the table that holds `cell`."""
    table = xml.parent_of(xml.parent_of(cell))
    if own := Layers([Source(table_styles.settings_of(table), part)]).child(*FILLS):
        return _as_fill(package, part, own)
    style = table_styles.style_of(package, part, table)
    return _style_fill(package, part, Layers([Source(*style)] if style else []).below(A.tblBg))


def shown_owners(package: Package, part: str) -> list[str]:
    """The parts whose shapes are drawn on `part`, from the back: master, layout, then the part itself."""
    shown: list[str] = []
    for owner in owners(package, part):
        shown.insert(0, owner)
        if not xml.flag(package.xml(owner).get("showMasterSp"), True):
            break
    return shown


def _cell_fill(package: Package, part: str, cell: Element) -> Fill | None:
    if own := Layers([Source(cell, part)]).below(A.tcPr).child(*FILLS):
        return _as_fill(package, part, own)
    styles = Layers(map(Source._make, table_styles.parts_for(package, part, cell))).below(A.tcStyle)
    return _style_fill(package, part, styles)


def _style_fill(package: Package, part: str, styles: Layers) -> Fill | None:
    found = styles.child(A.fill, A.fillRef)
    if found and found.element.tag == A.fill:
        found = Layers([found]).child(*FILLS)
    return _as_fill(package, part, found) if found else None


def _as_fill(package: Package, part: str, source: Source, theme: Theme | None = None) -> Fill | None:
    if source.element.tag in FILLS:
        return Fill(*source)
    style = (theme or theme_of(package, part)).style(source.element)
    return None if style is None else Fill(style, source.owner, colors.element_in(source.element))


def _as_run_properties(styles: Layers) -> Layers:
    """A `p:style` or `a:tcTxStyle` says what an `a:defRPr` would, in other words. The copies are detached."""
    layers = Layers()
    for style, owner in styles:
        switches = {name: "1" if value == "on" else "0" for name, value in style.items() if value != "def"}
        properties = xml.make(A.defRPr, switches)
        reference = style.find(A.fontRef)
        for holder in (style, reference):
            if (color := colors.element_in(holder)) is not None and not len(properties):
                properties.append(xml.make(A.solidFill, None, xml.clone(color)))
        if fonts := {"major": "+mj", "minor": "+mn"}.get(xml.attribute(style, A.fontRef, "idx") or ""):
            for tag, script in ((A.latin, "lt"), (A.ea, "ea"), (A.cs, "cs")):
                properties.append(xml.make(tag, {"typeface": f"{fonts}-{script}"}))
        properties.extend(xml.clone(font) for font in style.iterfind(f"{A.font}/*"))
        layers.append(Source(properties, owner))
    return layers
