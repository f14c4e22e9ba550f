"""What a layout is called."""

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.package import Package
from docpatch.package.xml import Element


def name_of(layout: Element) -> str:
    return xml.attribute(layout, P.cSld, "name") or layout.get("matchingName") or layout.get("type", "")


def behind(package: Package, slide: str) -> str | None:
    """The name of a slide's layout."""
    layout = package.first_related(slide, "slideLayout")
    return layout and name_of(package.xml(layout))
