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


def extensions(root: Element) -> set[str]:
    """The names of elements, and after "@" of attributes, that are not in Word's main namespace."""
    names = {name for own in root.iter("*") for name in (xml.tag_of(own), *(f"@{key}" for key in own.keys()))}  # noqa: SIM118
    return {name for name in names if "{" in name and W("") not in name}


def uri_of(name: str) -> str:
    return name.partition("{")[2].partition("}")[0]


def is_foreign(name: str) -> bool:
    """Whether it is another program's own markup, which only its own file tells Word to ignore."""
    return (uri := uri_of(name)) != "" and uri not in PREFIXES and not uri.startswith(_OFFICE)


def drop_foreign(root: Element, *, spares_runs: bool = False) -> None:
    """With `spares_runs`, run properties stay as they are, for the check of a copy."""
    for element in list(root.iter("*")):
        if spares_runs and (element.tag == W.rPr or xml.ancestor(element, W.rPr) is not None):
            continue
        parent = element.getparent()
        if is_foreign(xml.tag_of(element)):
            if parent is not None and xml.tag_of(parent).startswith(W("")):
                xml.remove(element)
        elif names := list(filter(is_foreign, element.keys())):
            for name in names if xml.ancestor(element, MC.Choice) is None else ():
                del element.attrib[name]


def form(element: Element | None) -> Hashable:
    """Equal for elements that say the same."""
    if element is None:
        return None
    return xml.tag_of(element), tuple(sorted(element.items())), tuple(map(form, xml.children(element)))
