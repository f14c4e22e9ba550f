"""Relationship parts: their names, their entries, and paths between parts."""

import posixpath
import re
from typing import NamedTuple

from lxml import etree

from docpatch.package import strict, xml
from docpatch.package.namespaces import REL, URIS
from docpatch.package.xml import Element

ROOT = ""
"""The package itself, as the source of relationships."""
CONTENT_TYPE = "application/vnd.openxmlformats-package.relationships+xml"

_PART = re.compile(r"(.*/|)_rels/([^/]*)\.rels", re.IGNORECASE)
_STRICT_KINDS = {"extended-properties": "extendedProperties", "custom-properties": "customProperties"}
_USUAL_KINDS = {kind: usual for usual, kind in _STRICT_KINDS.items()}

_IDS = [
    etree.XPath(
        f"descendant-or-self::*/@{name}[not($only) or .=$only]",
        namespaces={prefix: URIS[prefix]},
        regexp=False,
    )
    for prefix, name in (("r", "r:*"), ("o", "o:relid"))
]


class Relationship(NamedTuple):
    id: str
    type: str
    kind: str
    """The last word of the type, the same in Strict files: "image", "slideLayout"."""
    target: str
    """A part's name (which may be missing from the package), or an external address as written."""
    external: bool


def part_of(source: str) -> str:
    """The name of the part that holds the relationships of `source`."""
    folder, slash, name = source.rpartition("/")
    return f"{folder}{slash}_rels/{name}.rels"


def source_of(part: str) -> str | None:
    """The inverse of `part_of`; None for any other part."""
    found = _PART.fullmatch(part)
    return found and found[1] + found[2]


def read(root: Element, source: str) -> list[Relationship]:
    folder = source.rpartition("/")[0]
    found = []
    for entry in root.iter(REL.Relationship):
        type_, target = entry.get("Type", ""), entry.get("Target", "")
        external = entry.get("TargetMode", "").lower() == "external" or target.startswith("#")
        if not external:
            path = target.replace("\\", "/")
            target = posixpath.normpath(path if path.startswith("/") else f"/{folder}/{path}").lstrip("/")
        kind = type_.rpartition("/")[2]
        found.append(Relationship(entry.get("Id", ""), type_, _USUAL_KINDS.get(kind, kind), target, external))
    return found


def type_of(kind: str, *, is_strict: bool) -> str:
    """The full type for a standard kind or type. Microsoft's own types are given in full and kept."""
    usual = URIS["r"] + "/"
    kind = kind.removeprefix(usual).removeprefix(strict.RELATIONSHIPS)
    if "/" in kind:
        return kind
    if is_strict:
        return strict.RELATIONSHIPS + _STRICT_KINDS.get(kind, kind)
    return usual + _USUAL_KINDS.get(kind, kind)


def empty() -> bytes:
    return xml.DECLARATION + f'<Relationships xmlns="{URIS["rel"]}"/>'.encode()


def entry(id_: str, type_: str, source: str, target: str, *, external: bool) -> Element:
    if external:
        return xml.make(
            REL.Relationship, {"Id": id_, "Type": type_, "Target": target, "TargetMode": "External"}
        )
    relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(source))
    return xml.make(REL.Relationship, {"Id": id_, "Type": type_, "Target": relative})


def ids_in(element: Element, only: str | None = None) -> list[tuple[Element, str]]:
    """Each attribute under `element` that names a relationship, or `only` one, as its owner and its name."""
    values = (value for find in _IDS for value in find(element, only=only or ""))
    return [(value.getparent(), value.attrname) for value in values if value]
