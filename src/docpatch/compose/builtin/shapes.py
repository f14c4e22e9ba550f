"""The markup of the shapes and text levels that the built-in layouts are drawn with. Boxes are in pixels."""

from docpatch.protocol.units import EMU_PER_PIXEL

Pixels = tuple[int, int, int, int]

_NUMBER_ID = "{3F6A1C0E-92B4-4D57-8A21-5C7E0B9D4F13}"


def solid(color: str) -> str:
    """`color` is a theme slot, and after a space perhaps its opacity in percent."""
    slot, _, opacity = color.partition(" ")
    alpha = f'<a:alpha val="{opacity}000"/>' if opacity else ""
    return f'<a:solidFill><a:schemeClr val="{slot}">{alpha}</a:schemeClr></a:solidFill>'


def level(
    number: int,
    points: int,
    color: str,
    *,
    bold: bool = False,
    bullet: str = "",
    indent_px: int = 0,
    before_points: int = 0,
    line_percent: int = 100,
    alignment: str = "l",
    font: str = "mn",
) -> str:
    hanging = -28 * EMU_PER_PIXEL if bullet else 0
    marker = (
        '<a:buClr><a:schemeClr val="accent1"/></a:buClr>'
        f'<a:buFont typeface="Arial"/><a:buChar char="{bullet}"/>'
    )
    return f"""
    <a:lvl{number}pPr marL="{indent_px * EMU_PER_PIXEL}" indent="{hanging}" algn="{alignment}" eaLnBrk="1">
      <a:lnSpc><a:spcPct val="{line_percent}000"/></a:lnSpc><a:spcBef><a:spcPts val="{before_points * 100}"/></a:spcBef>
      {marker if bullet else "<a:buNone/>"}
      <a:defRPr sz="{points * 100}" b="{bold:d}" kern="1200">{solid(color)}
        <a:latin typeface="+{font}-lt"/><a:ea typeface="+{font}-ea"/><a:cs typeface="+{font}-cs"/></a:defRPr>
    </a:lvl{number}pPr>"""


def placeholder(
    name: str,
    ph_attributes: str,
    box: Pixels | None = None,
    levels: str = "",
    *,
    anchor: str = "t",
    fill: str = "",
    inset_px: int = 0,
    prompt: str = "",
) -> str:
    """`ph_attributes` is the attributes of `p:ph`. Without a box, the place and the frame are the master's."""
    insets = " ".join(f'{side}Ins="{inset_px * EMU_PER_PIXEL}"' for side in "ltrb")
    frame = f'<a:bodyPr {insets} anchor="{anchor}"><a:normAutofit/></a:bodyPr>' if box else "<a:bodyPr/>"
    lines = enumerate((prompt or name).split("\n"))
    text = "".join(f'<a:p><a:pPr lvl="{depth}"/><a:r><a:t>{line}</a:t></a:r></a:p>' for depth, line in lines)
    if "sldNum" in ph_attributes:
        text = f'<a:p><a:fld id="{_NUMBER_ID}" type="slidenum"><a:t>\u2039#\u203a</a:t></a:fld></a:p>'
    elif '"ftr"' in ph_attributes or '"dt"' in ph_attributes:
        # LibreOffice takes a footer's formatting from its text here, and without any centres it in Times.
        text = "<a:p><a:r><a:t>&#160;</a:t></a:r></a:p>"
    return f"""
    <p:sp><p:nvSpPr><p:cNvPr id="" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
      <p:nvPr><p:ph {ph_attributes}{' hasCustomPrompt="1"' if prompt else ""}/></p:nvPr></p:nvSpPr>
      <p:spPr>{_outline(box, "rect") if box else ""}{solid(fill) if fill else ""}</p:spPr>
      <p:txBody>{frame}<a:lstStyle>{levels}</a:lstStyle>{text}</p:txBody></p:sp>"""


def ornament(box: Pixels, color: str, preset: str = "rect", flips: str = "") -> str:
    """`flips` holds "H", "V", both or neither."""
    return f"""
    <p:sp><p:nvSpPr><p:cNvPr id="" name="Ornament"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
      <p:spPr>{_outline(box, preset, flips)}{solid(color)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"""


def page(name: str, shapes: list[str], background: str = "") -> str:
    """A `p:cSld`. The shapes get their ids here."""
    numbered = "".join(shape.replace('id=""', f'id="{id_}"') for id_, shape in enumerate(shapes, 2))
    behind = f"<p:bg><p:bgPr>{solid(background)}<a:effectLst/></p:bgPr></p:bg>" if background else ""
    return f"""
    <p:cSld name="{name}">{behind}<p:spTree>
      <p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{numbered}
    </p:spTree></p:cSld>"""


def _outline(box: Pixels, preset: str, flips: str = "") -> str:
    x, y, width, height = (length * EMU_PER_PIXEL for length in box)
    flipped = "".join(f' flip{axis}="1"' for axis in flips)
    return (
        f'<a:xfrm{flipped}><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
        f'<a:prstGeom prst="{preset}"><a:avLst/></a:prstGeom>'
    )
