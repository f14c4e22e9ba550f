"""The pictures of a page: picture shapes, posters of media, and shapes filled with a picture."""

from docpatch.drawing import pictures
from docpatch.drawing.pictures import Cut
from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element


def fill_of(shape: Element) -> Element | None:
    """The shape's own picture fill."""
    return next(reversed(fills_of(shape)), None)


def fills_of(shape: Element) -> list[Element]:
    """PowerPoint for Mac stores a picture twice, as PDF and as a bitmap."""
    return list(shape.iter(P.blipFill)) if shape.tag == P.pic else shape.findall(f"{P.spPr}/{A.blipFill}")


def new_picture(package: Package, id_: str, cut: Cut) -> Element:
    """A `p:pic` that shows the relationship `id_`, for `insertion.add`."""
    picture = xml.fragment(
        '<p:pic><p:nvPicPr><p:cNvPr id="0" name=""/><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>'
        '<p:nvPr/></p:nvPicPr><p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>'
    )
    order.insert(picture, pictures.new_fill(package, P.blipFill, id_, cut))
    return picture
