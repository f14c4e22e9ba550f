"""Glow, soft edges, reflections, bevels, and fills with a pattern or a picture."""

from typing import Annotated, Literal

from msgspec import Meta

from docpatch.drawing import fills
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields, File
from docpatch.protocol.units import EMU_PER_POINT, Color

Pattern = Literal["dots", "horizontal", "vertical", "diagonal", "grid", "checker", "brick", "wave"]
_PATTERNS = {
    "dots": "pct10", "horizontal": "ltHorz", "vertical": "ltVert", "diagonal": "wdUpDiag", "grid": "lgGrid",
    "checker": "lgCheck", "brick": "horzBrick", "wave": "wave",
}  # fmt: skip
_Radius = Annotated[float, Meta(ge=0, le=200, description="Points; 0 removes it.")]


class Texture(fills.Fill, kw_only=True):
    """A `color`, a `gradient`, a `pattern` of `color` on `back`, or a picture `file`, which covers or is tiled."""

    file: File | None = None
    tile: bool | None = None
    pattern: Pattern | None = None
    back: Color | None = None


class ShapeEffects(Fields, kw_only=True):
    """What is left out stays."""

    glow: _Radius | None = None
    glow_color: Color | None = None
    reflection: bool | None = None
    soft_edge: _Radius | None = None
    bevel: _Radius | None = None


def fill(edit: Edit, part: str, wanted: str | fills.Fill, size: tuple[int, int]) -> Element:
    """For an area of that size."""
    if (
        not isinstance(wanted, Texture)
        or (wanted.file, wanted.tile, wanted.pattern, wanted.back) == (None,) * 4
    ):
        return fills.fill(edit.package, wanted)
    given = {name for name in wanted.__struct_fields__ if getattr(wanted, name) is not None}
    if wanted.pattern and given <= {"pattern", "back", *fills.Paint.__struct_fields__}:
        front = fills.color(edit.package, wanted if wanted.color else "accent1")
        back = fills.color(edit.package, wanted.back or "bg1")
        return xml.make(
            A.pattFill,
            {"prst": _PATTERNS[wanted.pattern]},
            xml.make(A.fgClr, None, front),
            xml.make(A.bgClr, None, back),
        )
    if wanted.file is None or given - {"file", "tile", "opacity"}:
        raise DocpatchError(
            "INVALID_REQUEST",
            'A "file" goes only with "opacity" and "tile", and a "pattern" with "color" and "back".',
        )
    from docpatch.drawing import picture_files, pictures

    picture = picture_files.load(edit, wanted.file)
    cut = pictures.Cut() if wanted.tile else pictures.fitted(picture.aspect, size, "cover")[1]
    made = pictures.new_fill(edit.package, A.blipFill, picture_files.embed(edit, part, picture), cut)
    made.attrib.update({"dpi": "0", "rotWithShape": "1"})
    if wanted.opacity is not None:
        made[0].append(xml.make(A.alphaModFix, {"amt": fills.percent(edit.package, wanted.opacity)}))
    if wanted.tile:
        whole = fills.percent(edit.package, 1)
        made[-1] = xml.make(
            A.tile, {"tx": "0", "ty": "0", "sx": whole, "sy": whole, "flip": "none", "algn": "tl"}
        )
    return made


def write_shape(edit: Edit, shape: Element, wanted: ShapeEffects) -> None:
    holder = P.grpSpPr if shape.tag == P.grpSp else P.spPr
    if wanted.bevel is not None and shape.tag == P.grpSp:
        raise DocpatchError("INVALID_REQUEST", 'A group takes no "bevel". Target its members.')
    with edit.steps.properties(
        shape, *(f"{holder}/{tag}" for tag in (A.effectLst, A.effectDag, A.scene3d, A.sp3d))
    ):
        own = order.ensure(shape, holder)
        _write(edit.package, own, wanted)
        if wanted.soft_edge is not None:
            _put(
                own,
                A.softEdge,
                {"rad": str(round(wanted.soft_edge * EMU_PER_POINT))} if wanted.soft_edge else None,
            )
        if wanted.bevel is not None:
            order.drop(own.find(A.sp3d), A.bevelT)
        if wanted.bevel:
            if own.find(A.scene3d) is None:
                order.insert(
                    own,
                    xml.fragment(
                        '<a:scene3d><a:camera prst="orthographicFront"/><a:lightRig rig="threePt" dir="t"/></a:scene3d>'
                    ),
                )
            order.ensure(own, A.sp3d).insert(
                0, xml.make(A.bevelT, dict.fromkeys("wh", str(round(wanted.bevel * EMU_PER_POINT))))
            )


def _write(package: Package, holder: Element, wanted: ShapeEffects) -> None:
    if wanted.glow is not None or wanted.glow_color:
        radius = 8 if wanted.glow is None else wanted.glow
        color = fills.color(package, fills.Paint(color=wanted.glow_color or "accent1", opacity=0.5))
        _put(holder, A.glow, {"rad": str(round(radius * EMU_PER_POINT))} if radius else None, color)
    if wanted.reflection is not None:
        shares = {
            name: fills.percent(package, share)
            for name, share in (("stA", 0.5), ("endA", 0.003), ("endPos", 0.35), ("sy", -1))
        }
        _put(
            holder,
            A.reflection,
            {"blurRad": "6350", "dir": "5400000", "algn": "bl", "rotWithShape": "0", **shares}
            if wanted.reflection
            else None,
        )


def _put(holder: Element, tag: str, attributes: dict[str, str] | None, *children: Element) -> None:
    order.drop(holder, A.effectDag)
    order.drop(effects := order.ensure(holder, A.effectLst), tag)
    if attributes:
        order.insert(effects, xml.make(tag, attributes, *children))
