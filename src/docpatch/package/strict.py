"""Strict files use other namespace names for the same markup. They are swapped on the way in and out.

Only names are swapped. Strict also writes some values differently ("50%", "12pt", `start` for `left`),
which the code that reads or writes such a value handles.
"""

import re

MARK = b"http://purl.oclc.org/ooxml/"
RELATIONSHIPS = "http://purl.oclc.org/ooxml/officeDocument/relationships/"

_AREAS = {
    "drawingml": "main chart chartDrawing diagram lockedCanvas picture wordprocessingDrawing table",
    "officeDocument": "relationships math sharedTypes docPropsVTypes bibliography customXml",
    "presentationml": "main ole",
    "spreadsheetml": "main",
    "wordprocessingml": "main",
}
_NAMES = [(area, name, name) for area, names in _AREAS.items() for name in names.split()] + [
    ("officeDocument", "extendedProperties", "extended-properties"),
    ("officeDocument", "customProperties", "custom-properties"),
]
_TO_TRANSITIONAL = {
    MARK + f"{area}/{name}".encode(): f"http://schemas.openxmlformats.org/{area}/2006/{other}".encode()
    for area, name, other in _NAMES
}
_HOLDS_NAME = rb"(?:xmlns(?::[^\s=<]++)?|uri)\s*+="
_ATTRIBUTE = rb"""\s++[^\s=<>]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')"""
# Attributes are passed over whole, and so are comments and CDATA: text that looks like a name stays.
_TAG_WITH_NAMES = (
    rb"(?s)<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)"
    rb"|([^\s<>/]++(?:(?!\s++%s)%s)*+(?:%s)++))" % (_HOLDS_NAME, _ATTRIBUTE, _ATTRIBUTE)
)


def to_transitional(data: bytes) -> bytes:
    return _swap(data, _TO_TRANSITIONAL)


def to_strict(data: bytes, original: bytes = b"") -> bytes:
    """Undo `to_transitional`, leaving the names that `original` itself had in Transitional form."""

    def had(name: bytes) -> bool:
        return name + b'"' in original or name + b"'" in original

    names = {other: name for name, other in _TO_TRANSITIONAL.items() if had(name) or not had(other)}
    return _swap(data, names)


def _swap(data: bytes, names: dict[bytes, bytes]) -> bytes:
    def in_attribute(attribute: re.Match[bytes]) -> bytes:
        name = re.fullmatch(rb"(\s++%s\s*+.)(.*)(.)" % _HOLDS_NAME, attribute[0])
        return name[1] + names.get(name[2], name[2]) + name[3] if name else attribute[0]

    def in_tag(tag: re.Match[bytes]) -> bytes:
        return re.sub(_ATTRIBUTE, in_attribute, tag[0]) if tag[1] else tag[0]

    return re.sub(_TAG_WITH_NAMES, in_tag, data)
