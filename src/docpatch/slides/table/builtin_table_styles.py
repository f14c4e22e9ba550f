"""Gives the id of a table style that a request names. A deck defines only those that it has used."""

from docpatch.drawing.fills import percent
from docpatch.errors import DocpatchError, nearest
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.table.table_styles import BUILTIN

_USUAL = "Medium Style 2 - Accent 1"
_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.tableStyles+xml"
_EDGES = ("left", "right", "top", "bottom", "insideH", "insideV")


def ensure(edit: Edit, name: str | None) -> str:
    """Without a name, the deck's default. Other programs know a style only if the deck defines it."""
    package = edit.package
    part = package.first_related(package.main, "tableStyles")
    styles = package.xml(part) if part else xml.make(A.tblStyleLst, {"def": BUILTIN[_USUAL]})
    defined = {own.get("styleName", ""): own.get("styleId", "") for own in styles.iterchildren(A.tblStyle)}
    known = BUILTIN | defined
    wanted = (styles.get("def", "") if name is None else name).strip().casefold()
    id_ = next((id_ for own, id_ in known.items() if wanted in (own.casefold(), id_.casefold())), None)
    if id_ is None and name is not None:
        message = f'The deck has no table style "{name}".{nearest(name, known)}'
        raise DocpatchError("INVALID_REQUEST", message, valid=list(known))
    id_ = id_ or BUILTIN[_USUAL]
    if all(own.get("styleId") != id_ for own in styles):
        with edit.steps.supporting():
            edit.steps.add(styles, _defined(edit, next(own for own in BUILTIN if BUILTIN[own] == id_)))
            if not part:
                pattern = (
                    "ppt/tableStyles{}.xml"
                    if "ppt/tableStyles.xml" in package.parts
                    else "ppt/tableStyles.xml"
                )
                edit.steps.relate(package.main, "tableStyles", edit.steps.add_part(pattern, styles, _TYPE))
    return id_


def _defined(edit: Edit, name: str) -> Element:
    if name.startswith("No Style"):
        line = _line("tx1", 12700) if name.endswith("Table Grid") else "<a:ln><a:noFill/></a:ln>"
        parts = _part("wholeTbl", _text("tx1"), dict.fromkeys(_EDGES, line), "<a:noFill/>")
    else:
        slot = f"accent{name[-1]}" if "Accent" in name else "dk1"
        light, band = (_solid(slot, f'<a:tint val="{percent(edit.package, t)}"/>') for t in (0.2, 0.4))
        strong, thick = _text("lt1", ' b="on"'), _line("lt1", 38100)
        parts = (
            _part("wholeTbl", _text("dk1"), dict.fromkeys(_EDGES, _line("lt1", 12700)), light)
            + "".join(_part(own, "", {}, band) for own in ("band1H", "band1V"))
            + "".join(_part(own, strong, {}, _solid(slot)) for own in ("lastCol", "firstCol"))
            + _part("lastRow", strong, {"top": thick}, _solid(slot))
            + _part("firstRow", strong, {"bottom": thick}, _solid(slot))
        )
    return xml.fragment(f'<a:tblStyle styleId="{BUILTIN[name]}" styleName="{name}">{parts}</a:tblStyle>')


def _part(tag: str, text: str, lines: dict[str, str], fill: str) -> str:
    borders = "".join(f"<a:{edge}>{line}</a:{edge}>" for edge, line in lines.items())
    return (
        f"<a:{tag}>{text}<a:tcStyle><a:tcBdr>{borders}</a:tcBdr><a:fill>{fill}</a:fill></a:tcStyle></a:{tag}>"
    )


def _text(slot: str, attributes: str = "") -> str:
    font = '<a:fontRef idx="minor"><a:prstClr val="black"/></a:fontRef>'
    return f'<a:tcTxStyle{attributes}>{font}<a:schemeClr val="{slot}"/></a:tcTxStyle>'


def _solid(slot: str, transform: str = "") -> str:
    return f'<a:solidFill><a:schemeClr val="{slot}">{transform}</a:schemeClr></a:solidFill>'


def _line(slot: str, width_emu: int) -> str:
    return f'<a:ln w="{width_emu}" cmpd="sng">{_solid(slot)}</a:ln>'
