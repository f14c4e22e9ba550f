"""The formatting of PowerPoint's built-in table styles, which other programs know only if a deck states it.

A colour is a theme slot, with an optional transform: "accent1 tint 0.2".
"""

import re
from typing import NamedTuple

from docpatch.drawing.fills import percent
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.units import EMU_PER_POINT
from docpatch.slides.table.style_ids import BUILTIN

_FRAME = ("left", "right", "top", "bottom")
_GRID = (*_FRAME, "insideH", "insideV")
_PARTS = ("wholeTbl", "band1H", "band1V", "band2V", "lastCol", "firstCol", "lastRow", "firstRow")
_BOLD_PARTS = _PARTS[4:]
_DOUBLE = 4
"""The width in points of the rule above a total, which is drawn as two lines."""


class Part(NamedTuple):
    """How the whole table, a band or an edge looks."""

    text: str | None = None
    fill: str | None = None
    edges: tuple[str, ...] = ()
    line: str = ""
    width: float = 1


def definition(package: Package, name: str) -> Element:
    """The `a:tblStyle` of one of `BUILTIN`."""
    family, _, variant = name.partition(" - ")
    accents = [f"accent{number}" for number in re.findall(r"\d", variant)]
    slots = accents or ["tx1" if family.startswith(("Light", "No")) else "dk1"]
    style = xml.make(A.tblStyle, {"styleId": BUILTIN[name], "styleName": name})
    if family.startswith("Themed"):
        fill = xml.make(A.fillRef, {"idx": "2" if family.endswith("1") else "3"}, _color(package, slots[0]))
        style.append(xml.make(A.tblBg, None, fill))
    parts = _parts(family, slots[0], slots[-1])
    for tag in _PARTS:
        if part := parts.get(tag, Part() if tag in _BOLD_PARTS and not family.startswith("No") else None):
            style.append(_written(package, tag, part))
    return style


def _parts(family: str, main: str, second: str) -> dict[str, Part]:
    """Only Dark Style 2 has a `second` colour."""
    light, medium = f"{main} tint 0.2", f"{main} tint 0.4"

    def banded(whole: Part, band: str, **edges: Part) -> dict[str, Part]:
        return {"wholeTbl": whole, "band1H": Part(fill=band), "band1V": Part(fill=band), **edges}

    def total(fill: str | None, line: str, width: float = _DOUBLE, text: str | None = None) -> Part:
        return Part(text, fill, ("top",), line, width)

    def header(text: str | None, fill: str | None, line: str, width: float) -> Part:
        return Part(text, fill, ("bottom",), line, width)

    strong = Part("lt1", main)
    match family:
        case "No Style, No Grid":
            return {"wholeTbl": Part("tx1")}
        case "No Style, Table Grid":
            return {"wholeTbl": Part("tx1", None, _GRID, "tx1")}
        case "Themed Style 1":
            return banded(
                Part("dk1", None, _GRID, main, 0.75),
                f"{main} alpha 0.4",
                lastRow=total(None, main, 2),
                firstRow=header("lt1", main, "lt1", 2),
            )
        case "Themed Style 2":
            return banded(
                Part("lt1", None, _FRAME, f"{main} tint 0.5", 0.75),
                "lt1 alpha 0.2",
                lastRow=total(None, "lt1", 2),
                firstRow=header(None, None, "lt1", 3),
            )
        case "Light Style 1":
            return banded(
                Part("tx1", None, ("top", "bottom"), main),
                f"{main} alpha 0.2",
                lastRow=total(None, main, 1),
                firstRow=header(None, None, main, 1),
            )
        case "Light Style 2":
            sides = Part(edges=("left", "right"), line=main, width=0.75)
            return {
                "wholeTbl": Part("tx1", None, _FRAME, main, 0.75),
                "band1H": sides._replace(edges=("top", "bottom")),
                "band1V": sides,
                "band2V": sides,
                "lastRow": total(None, main),
                "firstRow": Part("bg1", main),
            }
        case "Light Style 3":
            return banded(
                Part("tx1", None, _GRID, main),
                f"{main} alpha 0.2",
                lastRow=total(None, main),
                firstRow=header(None, None, main, 2),
            )
        case "Medium Style 1":
            return banded(
                Part("dk1", "lt1", (*_FRAME, "insideH"), main),
                light,
                lastRow=total("lt1", main),
                firstRow=strong,
            )
        case "Medium Style 2":
            return banded(
                Part("dk1", light, _GRID, "lt1"),
                medium,
                lastCol=strong,
                firstCol=strong,
                lastRow=total(main, "lt1", 3, "lt1"),
                firstRow=header("lt1", main, "lt1", 3),
            )
        case "Medium Style 3":
            return banded(
                Part("dk1", "lt1", ("top", "bottom"), "dk1", 2),
                "dk1 tint 0.2",
                lastCol=strong,
                firstCol=strong,
                lastRow=total("lt1", "dk1", text="dk1"),
                firstRow=header("lt1", main, "dk1", 2),
            )
        case "Medium Style 4":
            return banded(
                Part("dk1", light, _GRID, main),
                medium,
                lastRow=total(light, main, 2),
                firstRow=Part(fill=light),
            )
        case "Dark Style 1":
            shades = (main, f"{main} shade 0.6", f"{main} shade 0.6", f"{main} shade 0.4")
            whole, band, side, last = (light, medium, *["dk1 tint 0.6"] * 2) if main == "dk1" else shades
            return banded(
                Part("lt1", whole),
                band,
                lastCol=Part(None, side, ("left",), "lt1", 2),
                firstCol=Part(None, side, ("right",), "lt1", 2),
                lastRow=total(last, "lt1", 2),
                firstRow=header(None, "dk1", "lt1", 2),
            )
    return banded(Part("dk1", light), medium, lastRow=total(light, "dk1"), firstRow=Part("lt1", second))


def _written(package: Package, tag: str, part: Part) -> Element:
    def solid(color: str) -> Element:
        return xml.make(A.solidFill, None, _color(package, color))

    def line(edge: str) -> Element:
        if edge not in part.edges:
            return xml.make(A.ln, None, xml.make(A.noFill))
        attributes = {
            "w": str(round(part.width * EMU_PER_POINT)),
            "cmpd": "dbl" if part.width == _DOUBLE else "sng",
        }
        return xml.make(A.ln, attributes, solid(part.line))

    made, is_whole = xml.make(A(tag)), tag == "wholeTbl"
    if part.text or tag in _BOLD_PARTS:
        made.append(text := xml.make(A.tcTxStyle, {"b": "on"} if tag in _BOLD_PARTS else None))
        if part.text:
            font = xml.make(A.fontRef, {"idx": "minor"}, xml.make(A.prstClr, {"val": "black"}))
            text.extend([font, _color(package, part.text)])
    edges = (xml.make(A(edge), None, line(edge)) for edge in (_GRID if is_whole else part.edges))
    made.append(cell := xml.make(A.tcStyle, None, xml.make(A.tcBdr, None, *edges)))
    if part.fill or is_whole:
        cell.append(xml.make(A.fill, None, solid(part.fill) if part.fill else xml.make(A.noFill)))
    return made


def _color(package: Package, color: str) -> Element:
    slot, *transform = color.split()
    made = xml.make(A.schemeClr, {"val": slot})
    if transform:
        made.append(xml.make(A(transform[0]), {"val": percent(package, float(transform[1]))}))
    return made
