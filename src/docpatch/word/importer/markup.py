"""Makes markup from another file fit this one: its parts, its spelling of values, and its theme."""

import re
from collections.abc import Hashable, Iterable

from docpatch.drawing import conformance
from docpatch.package import xml
from docpatch.package.namespaces import MC, PREFIXES, W, local_name
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT, EMU_PER_TWIP, measure_emu

_SIDES = {"left": "start", "right": "end", "leftChars": "startChars", "rightChars": "endChars"}
_SIDED = (W.tblBorders, W.tcBorders, W.tblCellMar, W.tcMar)
_HALF_POINTS = (W.sz, W.szCs, W.kern, W.position)
_OFFICE = ("http://schemas.microsoft.com/", "http://schemas.openxmlformats.org/", "urn:schemas-microsoft-com")


def respell(roots: Iterable[Element], source: Package, package: Package) -> None:
    """Strict and Transitional files name sides and write measures differently."""
    if source.is_strict == package.is_strict:
        return
    names = _SIDES if package.is_strict else {new: old for old, new in _SIDES.items()}
    for root in roots:
        conformance.converted(root, with_signs=package.writes_percent_signs)
        for element in root.iter(W("*")):
            for name, value in element.items():
                if re.fullmatch(r"-?[\d.]+(pt|in|cm|mm)", value) and name != W.name:
                    unit = EMU_PER_POINT / 2 if element.tag in _HALF_POINTS else EMU_PER_TWIP
                    element.set(name, str(round((measure_emu(value, unit) or 0) / unit)))
                elif name == W.w and re.fullmatch(r"\d+(\.\d+)?%", value):
                    element.set(name, str(round(float(value[:-1]) * 50)))
                if element.tag == W.ind and local_name(name) in names:
                    element.set(W(names[local_name(name)]), element.attrib.pop(name))
            if element.tag in (W.jc, W.lvlJc, W.tab) and (side := names.get(element.get(W.val, ""))):
                element.set(W.val, side)
            parent = element.getparent()
            if (
                parent is not None
                and parent.tag in _SIDED
                and (side := names.get(local_name(str(element.tag))))
            ):
                element.tag = W(side)


def drop_foreign(root: Element) -> None:
    """Remove other programs' own markup, which only its own file tells Word to ignore."""

    def is_foreign(name: str) -> bool:
        uri = name[1:].partition("}")[0]
        return name.startswith("{") and uri not in PREFIXES and not uri.startswith(_OFFICE)

    for element in list(root.iter("*")):
        parent = element.getparent()
        if is_foreign(str(element.tag)):
            if parent is not None and parent.tag != W.rPr and str(parent.tag).startswith(W("")):
                xml.remove(element)
        elif element.tag != W.rPr and xml.ancestor(element, MC.Choice, W.rPr) is None:
            for name in filter(is_foreign, element.keys()):
                del element.attrib[name]


def form(element: Element | None) -> Hashable:
    """Equal for elements that say the same."""
    if element is None:
        return None
    return xml.tag_of(element), tuple(sorted(element.items())), tuple(map(form, xml.children(element)))
