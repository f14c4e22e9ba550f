"""Turns a copy of a placeholder into a plain shape that looks the same."""

from docpatch.package import order, xml
from docpatch.package.namespaces import A, P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.slides.formatting import inheritance
from docpatch.slides.formatting.inheritance import Layers
from docpatch.slides.objects import shapes


def detach(package: Package, part: str, source: Element, copy: Element) -> None:
    """Write into the detached `copy` what `source` inherits. A page can have each placeholder only once."""
    mark = shapes.placeholder(copy)
    if mark is None:
        return
    xml.remove(mark)
    for lock in copy.iterfind("*/*/*[@noGrp]"):
        del lock.attrib["noGrp"]
    if copy.tag == P.graphicFrame:
        return
    layers = inheritance.chain(package, part, source)
    properties = order.ensure(copy, P.spPr)
    _merge(properties, Layers(layers[1:]).below(P.spPr))
    if next(properties.iterchildren(A.prstGeom, A.custGeom), None) is None:
        order.insert(properties, xml.make(A.prstGeom, {"prst": "rect"}, xml.make(A.avLst)))
    if copy.find(P.style) is None and (style := layers.child(P.style)):
        order.insert(copy, xml.clone(style.element))
    if (body := source.find(P.txBody)) is not None:
        for holder in copy.iterfind(f"*/{P.cNvSpPr}"):
            holder.set("txBox", "1")
        _merge(order.ensure(copy, P.txBody, A.bodyPr), inheritance.body_properties(package, part, source))
        styles = inheritance.TextStyles(package, part, body)
        for level in range(9):
            probe = xml.make(A.p, None, xml.make(A.pPr, {"lvl": str(level)}))
            own = order.ensure(copy, P.txBody, A.lstStyle, A(f"lvl{level + 1}pPr"))
            _merge(order.ensure(own, A.defRPr), styles.run(probe, None))
            _merge(own, Layers(styles.paragraph(probe)[1:]))


def _merge(own: Element, layers: Layers) -> None:
    """Add whatever `own` does not say from the nearest layer that does."""
    ranks = order.ranks_of(xml.tag_of(own))
    for layer, _ in layers:
        own.attrib.update({name: value for name, value in layer.items() if name not in own.attrib})
        for child in xml.children(layer):
            tag = xml.tag_of(child)
            # A picture belongs to its own part's relationships.
            is_plain = (
                tag in ranks and tag != A.extLst and next(child.iter(A.blip, A.hlinkClick), None) is None
            )
            if is_plain and next(own.iterchildren(*order.rivals(xml.tag_of(own), tag)), None) is None:
                order.insert(own, xml.clone(child))
