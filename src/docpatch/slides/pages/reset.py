"""Gives a placeholder back the place and the formatting of its layout."""

from collections import Counter

from docpatch.drawing.colors import FILLS
from docpatch.drawing.measure.fonts import is_special
from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.formatting import inheritance
from docpatch.slides.objects import free_space, geometry, picture_boxes, shape_moves, shapes
from docpatch.slides.objects.geometry import Box

_OWN_SHAPE = (
    A.prstGeom,
    A.custGeom,
    A.noFill,
    A.solidFill,
    A.gradFill,
    A.pattFill,
    A.ln,
    A.effectLst,
    A.effectDag,
    A.scene3d,
    A.sp3d,
)
_OF_RUNS = ("sz", "spc", "cap")
_OF_PARAGRAPHS = ("algn", "marL", "marR", "indent", "defTabSz", "fontAlgn")


def is_linked(edit: Edit, node: Node) -> bool:
    """Whether the shape is a placeholder that its layout has."""
    return any(
        layer.owner == edit.package.first_related(node.part, "slideLayout")
        for layer in inheritance.chain(edit.package, node.part, node.element)
    )


def place(edit: Edit, node: Node) -> None:
    """A picture keeps its proportions, and a table its height."""
    package, shape = edit.package, node.element
    owner, part = inheritance.chain(package, node.part, shape)[1]
    box, old = geometry.box(package, part, owner), geometry.box(package, node.part, shape)
    if box is None or old is None or xml.ancestor(shape, P.grpSp) is not None:
        return
    if shape.tag == P.sp:
        with shape_moves.followed(edit, node):
            for form in shapes.forms(shape):
                edit.steps.drop(form.find(P.spPr), A.xfrm)
        return
    box = free_space.room_of(package, part, owner) or box
    if shapes.table(shape) is not None:
        box = box._replace(height=old.height)
    elif shapes.kind(shape) not in ("chart", "chartex") and old.width and old.height:
        is_frame = xml.attribute(owner, f".//{P.ph}", "type") == "pic"
        picture_boxes.put_in(edit, node, box, "cover" if is_frame else "contain")
        return
    shape_moves.place(edit, node, Box(*box[:4]))


def formatting(edit: Edit, node: Node, *, keeps_stress: bool = False) -> None:
    """Words that are bold, italic, underlined or linked among others stay so, and numbered lists stay numbered.

    With `keeps_stress`, so do words in another colour than most, and lines without a bullet.
    """
    for shape in (form for form in shapes.forms(node.element) if form.tag == P.sp):
        edit.steps.drop(shape.find(P.spPr), *_OWN_SHAPE)
        edit.steps.drop(shape, P.style)
        if (body := shape.find(P.txBody)) is None:
            continue
        for holder in body.iterchildren(A.bodyPr, A.lstStyle):
            edit.steps.set(
                holder, {name: None for name in holder.attrib if name != "numCol" or not keeps_stress}
            )
            edit.steps.remove(*xml.children(holder))
        for own in list(body.iterfind(f"{A.p}/{A.pPr}")):
            is_list = own.find(A.buAutoNum) is not None or (
                keeps_stress and own.find(A.buNone) is not None and shapes.role(shape) == "body"
            )
            edit.steps.set(
                own,
                {
                    name: None
                    for name in _OF_PARAGRAPHS
                    if name in own.attrib and not (is_list and name in ("marL", "indent"))
                },
            )
            edit.steps.drop(
                own,
                *(
                    xml.tag_of(c)
                    for c in xml.children(own)
                    if c.tag not in (A.tabLst, A.extLst)
                    and not (is_list and c.tag in (A.buAutoNum, A.buNone))
                ),
            )
        _reset_runs(edit, body, keeps_stress=keeps_stress)


def _reset_runs(edit: Edit, body: Element, *, keeps_stress: bool) -> None:
    runs = [run for run in body.iter(A.r) if (run.findtext(A.t) or "").strip()]
    throughout = [name for name in "biu" if len({xml.attribute(run, A.rPr, name) for run in runs}) <= 1]
    lengths: Counter[str] = Counter()
    for run in runs:
        lengths[_color_of(run.find(A.rPr))] += len(run.findtext(A.t) or "")
    usual = next((color for color, _ in lengths.most_common(1)), "")
    for own in list(body.iter(A.rPr, A.endParaRPr)):
        if stated := {name: None for name in (*_OF_RUNS, *throughout) if name in own.attrib}:
            edit.steps.set(own, stated)
        is_stressed = keeps_stress and own.tag == A.rPr and _color_of(own) != usual
        fonts = [
            xml.tag_of(font)
            for font in own.iterchildren(A.latin, A.ea, A.cs)
            if not is_special(font.get("typeface", ""))
        ]
        edit.steps.drop(own, A.ln, A.effectLst, *fonts, *(() if is_stressed else FILLS))


def _color_of(properties: Element | None) -> str:
    return (
        ""
        if properties is None
        else " ".join(each.get("val", "") for each in properties.iterfind(f"{A.solidFill}//*"))
    )
