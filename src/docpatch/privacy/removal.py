"""Removes a relationship together with the markup that uses it."""

from docpatch.package import relationships, xml
from docpatch.package.namespaces import P, local_name
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.steps import Steps

_NEVER_EMPTY = ("ext", "extLst", "custDataLst", "docVars", "tableParts", "embeddedFontLst", "embeddedFont")


def unlink(steps: Steps, source: str, id_: str) -> None:
    package = steps.package
    if source != ROOT and not package.has(source):
        return
    is_named = source != ROOT and id_.encode() in package.current(source)
    for node, name in relationships.ids_in(package.xml(source)) if is_named else ():
        if node.get(name) == id_:
            is_optional = local_name(xml.tag_of(node)) == "pageSetup"
            steps.set(node, {name: None}) if is_optional else remove(steps, node)
    steps.unrelate(source, id_)


def remove(steps: Steps, element: Element) -> None:
    """Remove an element, and the lists around it that may not be empty."""
    while (parent := element.getparent()) is not None:
        others = [child for child in parent if child is not element and child.tag != P.font]
        if others or local_name(xml.tag_of(parent)) not in _NEVER_EMPTY:
            steps.remove(element)
            return
        element = parent
