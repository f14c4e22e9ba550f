"""Older decks keep an embedded object's preview in a VML part beside the slide."""

from docpatch.package.namespaces import P, V, qualified
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit


def forget(edit: Edit, part: str, shape: Element) -> None:
    """Remove the previews of the objects in a shape that is being deleted."""
    package = edit.package
    names = {name for each in shape.iter(P.oleObj) if (name := each.get("spid"))}
    for link in package.relationships(part) if names else ():
        if link.kind == "vmlDrawing" and package.has(link.target):
            previews = package.xml(link.target).findall(V.shape)
            own = [each for each in previews if names & {each.get("id"), each.get(qualified("o:spid"))}]
            if own == previews:
                edit.steps.unrelate(part, link.id)
            else:
                edit.steps.remove(*own)
