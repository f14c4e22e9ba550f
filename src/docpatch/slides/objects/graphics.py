"""The parts that hold the markup of a page's charts and diagrams."""

from docpatch.drawing.part_copies import drawing_part
from docpatch.package import relationships
from docpatch.package.package import Package
from docpatch.package.xml import Element


def parts(package: Package, page: str, holder: Element) -> list[str]:
    """Those shown under `holder`, with the shapes drawn on a chart and the stored drawing of a diagram."""
    found: list[str | None] = []
    for node, name in relationships.ids_in(holder):
        link = package.relationship(page, node.get(name))
        if link and link.kind in ("chart", "chartEx", "diagramData") and package.target(page, link.id):
            found += [link.target, *package.related(link.target, "chartUserShapes")]
            if link.kind == "diagramData":
                found.append(drawing_part(package, page, link.target))
    return list(dict.fromkeys(filter(None, found)))
