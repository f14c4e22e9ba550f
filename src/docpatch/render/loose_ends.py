"""Removes what refers to the parts that a copy leaves out. Office would take it for damage, and repair the copy."""

from collections.abc import Collection

from lxml import etree

from docpatch.package import relationships, xml
from docpatch.package.namespaces import MC, A, P, W, local_name
from docpatch.package.xml import Element

# These stand without the relationship.
_OPTIONAL_IN = {"blip", "imagedata", "fill", "stroke", "hyperlink", "control"}
_ACTIONS = {"hlinkClick", "hlinkHover", "hlinkMouseOver"}
_MEDIA = {"videoFile", "audioFile", "quickTimeFile", "wavAudioFile", "media", "snd", "sndTgt"}
# Office would ask about each of these in a dialog.
_PROMPTS = (W.updateFields, W.writeProtection, P.modifyVerifier)


def remove(root: Element, left_out: Collection[str]) -> None:
    """`left_out` are the ids of the part's relationships that the copy lacks."""
    etree.strip_elements(root, *_PROMPTS, with_tail=False)
    users = [(element, name) for element, name in relationships.ids_in(root) if element.get(name) in left_out]
    for element, name in users:
        kind = local_name(xml.tag_of(element))
        if element is not root and root not in element.iterancestors():
            continue
        if kind in _ACTIONS:
            element.set(name, "")
            element.attrib.pop("action", None)
        elif element.tag == P.control:
            etree.strip_elements(root, P.controls, with_tail=False)
        elif element.tag == P.oleObj:
            _show_picture(element)
        elif kind in _OPTIONAL_IN or element is root:
            del element.attrib[name]
        else:
            if kind in _MEDIA:  # The slide's timing would still try to play it.
                etree.strip_elements(root, P.timing, P.transition, with_tail=False)
            _remove(element)


def _show_picture(embedded: Element) -> None:
    """Put an object's saved picture in its place, under the id by which animations know it."""
    frame = xml.ancestor(embedded, P.graphicFrame)
    if frame is None:
        return
    if (picture := next(frame.iter(P.pic), None)) is not None:
        if (names := frame.find(f"{P.nvGraphicFramePr}/{P.cNvPr}")) is not None:
            for own in picture.iter(P.cNvPr):
                own.attrib.update({"id": names.get("id", ""), "name": names.get("name", "")})
        frame.addprevious(picture)
    else:
        etree.strip_elements(frame.getroottree(), P.timing, with_tail=False)
    xml.remove(frame)


def _remove(element: Element) -> None:
    """Remove an element with the extension that holds it, or use the fallback for the graphic that it is."""
    parent, choice = element.getparent(), xml.ancestor(element, MC.Choice)
    if parent is None:
        return
    if parent.tag != A.graphicData:
        xml.remove(parent if local_name(xml.tag_of(parent)) == "ext" else element)
    elif choice is not None:
        alternatives = xml.parent_of(choice)
        for shown in alternatives.findall(f"{MC.Fallback}/*"):
            alternatives.addprevious(shown)
        xml.remove(alternatives)
    elif (holder := next(element.iterancestors(P.graphicFrame, W.drawing), None)) is not None:
        xml.remove(holder)
