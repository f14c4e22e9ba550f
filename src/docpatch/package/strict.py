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
_TAG_WITH_NAMES = rb"<[^<>!?]*?\s(?:xmlns|uri=)[^<>]*>"
_NAME = rb"""(\s(?:xmlns(?::[^\s=]+)?|uri)\s*=\s*["'])([^"']*)"""


def to_transitional(data: bytes) -> bytes:
    return _swap(data, _TO_TRANSITIONAL)


def to_strict(data: bytes, original: bytes = b"") -> bytes:
    """Undo `to_transitional`, leaving the names that `original` itself had in Transitional form."""
    names = {
        other: name for name, other in _TO_TRANSITIONAL.items() if name in original or other not in original
    }
    return _swap(data, names)


def _swap(data: bytes, names: dict[bytes, bytes]) -> bytes:
    def in_tag(tag: re.Match[bytes]) -> bytes:
        return re.sub(_NAME, lambda name: name[1] + names.get(name[2], name[2]), tag[0])

    return re.sub(_TAG_WITH_NAMES, in_tag, data)
