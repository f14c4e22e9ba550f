"""Lets the digest and the rules of a crowded slide cover the shapes that changed, and not the thousands around them."""

from collections.abc import Iterable
from itertools import pairwise

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.places import Place
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Route
from docpatch.verify.copies import Copy

LEAST_BYTES = 200_000
MOST_SHAPES = 50

_SHAPES = (P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp)


def changed_shapes(copy: Copy, part: str, places: Iterable[Place]) -> list[Route]:
    """The shapes that hold all these places of a footprint, if the part is a crowded slide and a few shapes do."""
    package = copy.package
    if package.is_body(part) or package.size(part) < LEAST_BYTES:
        return []
    root, shapes = package.xml(part), dict[Element, None]()
    for twin in map(copy.twin_at, places):
        lineage = [twin, *twin.iterancestors()]
        if lineage[-1] is root:  # Whatever took it away is in the footprint too.
            if (shape := next((own for own in lineage if own.tag in _SHAPES), None)) is None:
                return []
            shapes[shape] = None
    outermost = [shape for shape in shapes if shapes.keys().isdisjoint(shape.iterancestors())]
    return sorted(map(_route, outermost)) if len(outermost) <= MOST_SHAPES else []


def _route(element: Element) -> Route:
    downwards = reversed([element, *element.iterancestors()])
    return [list(xml.children(parent)).index(child) for parent, child in pairwise(downwards)]
