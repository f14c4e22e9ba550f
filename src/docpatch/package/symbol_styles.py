"""Finds the symbol font that a run has through its character style or its paragraph's style.

Text is read from bare elements, which do not know their package. So the few packages that use such a style are
entered in `SYMBOL_STYLES` when their body is first read, and every other one costs nothing.
"""

from collections.abc import Iterable

from docpatch.package import xml
from docpatch.package.body import SYMBOL_STYLES, Owner
from docpatch.package.namespaces import SYMBOL_FONTS, W
from docpatch.package.xml import Element

_STORIES = (W.document, W.hdr, W.ftr, W.footnotes, W.endnotes, W.comments)


def enter(package: Owner, styles: bytes, stories: Iterable[bytes]) -> list[bytes]:
    """Returns the ids of such styles, if the stories use any."""
    by_id = {style.get(W.styleId, ""): style for style in xml.parse(styles).iterchildren(W.style)}
    fonts = {}
    for id_ in by_id:
        style, seen = by_id.get(id_), set()
        while style is not None and style not in seen and (font := stated(style.find(W.rPr))) is None:
            seen.add(style)
            style = by_id.get(xml.attribute(style, W.basedOn, W.val) or "")
        if font is not None:
            fonts[id_] = font
    ids = [id_.encode() for id_, font in fonts.items() if font]
    if not any(id_ in markup for markup in stories for id_ in ids):
        return []
    SYMBOL_STYLES[package] = fonts
    return ids


def stated(properties: Element | None) -> str | None:
    """The symbol font that a `w:rPr` names; the empty string for another font, and None for none."""
    fonts = None if properties is None else properties.find(W.rFonts)
    if fonts is None or (W.ascii not in fonts.attrib and W.asciiTheme not in fonts.attrib):
        return None
    font = fonts.get(W.ascii, "")
    return font if font in SYMBOL_FONTS and W.asciiTheme not in fonts.attrib else ""


def font_of(element: Element) -> str:
    """That of a paragraph, a run or a `w:rPr`. Markup that is in no document yet may be meant for any."""
    properties = element if element.tag == W.rPr else element.find(W.rPr)
    if (font := stated(properties)) is not None:
        return font
    *_, root = element, *element.iterancestors()
    ids = (
        xml.attribute(properties, W.rStyle, W.val),
        xml.attribute(
            element if element.tag == W.p else xml.ancestor(element, W.p), f"{W.pPr}/{W.pStyle}", W.val
        ),
    )
    for package in filter(None, (reference() for reference in SYMBOL_STYLES.keyrefs())):
        found = [SYMBOL_STYLES[package][id_] for id_ in ids if id_ in SYMBOL_STYLES[package]]
        if found and (root.tag not in _STORIES or package.part_of(root)):
            return found[0]
    return ""
