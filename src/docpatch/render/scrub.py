"""Takes out of a part whatever names something outside the package, other than by a relationship.

Names are matched in any namespace, as LibreOffice accepts several for the same markup.
"""

import base64
import re

from lxml import etree

from docpatch.package import risks
from docpatch.package.fields import Field, FieldParser
from docpatch.package.namespaces import local_name
from docpatch.package.xml import Element

_ACTIVE_ELEMENTS = ["mailMerge", "attachedTemplate", "subDoc", "frameset", "OLEObject", "externalData"]
_ADDRESS_ATTRIBUTES = {"src", "href", "althref", "link", "movie"}
# Not a risk, but LibreOffice would put the copy's name and path in place of the saved result.
_NAMING_FIELDS = {"FILENAME", "TEMPLATE"}
_CODE = ("{*}instrText", "{*}delInstrText", "{*}t", "{*}delText")
_PICTURE_MARKS = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0"  # Windows metafiles.
    rb"|[^<]{512}.{10}(?:\0\x11\x02\xff|\x11\x01)",  # Macintosh PICT.
    re.DOTALL,
)


def is_plain_picture(data: bytes) -> bool:
    """Whether it is of a format that cannot refer to other files. LibreOffice goes by content, not name."""
    return _PICTURE_MARKS.match(data) is not None


def markup(root: Element) -> None:
    etree.strip_elements(root, *("{*}" + name for name in _ACTIVE_ELEMENTS), with_tail=False)
    for element in root.iter("{*}blip", "{*}svgBlip", "{urn:schemas-microsoft-com:vml}*"):
        for name in list(element.attrib):
            if local_name(name).lower() in _ADDRESS_ATTRIBUTES:
                del element.attrib[name]
    for simple in list(root.iter("{*}fldSimple")):
        if any(_must_go(value) for name, value in simple.items() if local_name(name) == "instr"):
            simple.tag = "unlinked-field"
    etree.strip_tags(root, "unlinked-field")
    if next(root.iter("{*}fldChar"), None) is not None:
        _unlink_fields(root)


def svg(root: Element) -> None:
    """Leave only references to the drawing's own elements, and to plain pictures held inline."""
    etree.strip_elements(root, "{*}script", "{*}foreignObject", etree.ProcessingInstruction, with_tail=False)
    for element in root.iter("*"):
        for name, value in element.items():
            if local_name(name).lower() in ("href", "src", "base") and not _is_inline(value):
                del element.attrib[name]
            elif "(" in value:
                element.set(name, _without_addresses(value))
    for style in root.iter("{*}style"):
        style[:], style.text = [], _without_addresses("".join(style.itertext()))


def _is_inline(address: str) -> bool:
    start = re.match(r"data:image/(?:png|jpe?g|gif);base64,\s*([A-Za-z0-9+/]{16})", address)
    return is_plain_picture(base64.b64decode(start[1])) if start else address.startswith("#")


def _without_addresses(css: str) -> str:
    return re.sub(r"""(?i)@import[^;]*;?|url\((?!\s*["']?#)[^)]*\)?""", "", css)


def _unlink_fields(root: Element) -> None:
    """Leave the saved result of each field that would fetch, as Word's Unlink Fields does."""
    parser = FieldParser()
    codes: dict[
        Field, list[Element]
    ] = {}  # The text before a separator, with the results of the fields there.
    for element in root.iter("{*}fldChar", *_CODE):
        if kind := next((v for name, v in element.items() if local_name(name) == "fldCharType"), None):
            parser.add(kind, leaf=element)
        elif parser.open and (
            field := parser.open[-1].host if parser.open[-1].has_result else parser.open[-1]
        ):
            codes.setdefault(field, []).append(element)
    for field, code in codes.items():
        # Deleted code counts for some versions of LibreOffice and not for others.
        kept = [piece for piece in code if not local_name(str(piece.tag)).startswith("del")]
        if any(_must_go("".join("".join(p.itertext()) for p in pieces)) for pieces in (code, kept)):
            for element in [*code, *field.own_leaves]:
                element.tag = "unlinked-field"
    etree.strip_elements(root, "unlinked-field", with_tail=False)


def _must_go(code: str) -> bool:
    name = risks.field_name(code)
    return name in risks.FIELDS or name in _NAMING_FIELDS
