"""Packs a built-in template's parts into a package."""

import io
import zipfile
from collections.abc import Iterable
from typing import NamedTuple

from docpatch.package import content_types, relationships, xml
from docpatch.package.namespaces import CT, URIS
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT

OFFICE_TYPE = "application/vnd.openxmlformats-officedocument.{}+xml"


class Part(NamedTuple):
    name: str
    content_type: str
    markup: str
    links: Iterable[tuple[str, str]] = ()
    """The kind and target of each relationship, from "rId1" on."""


def pack(main: Part, *others: Part) -> bytes:
    package = Package(_seed(main.name), editable=True)
    for part in (main, *others):
        package.write(part.name, xml.serialize(xml.fragment(part.markup)), part.content_type)
        for number, (kind, target) in enumerate(part.links, 1):
            package.relate(part.name, kind, target, id_=f"rId{number}")
    return package.to_bytes()


def _seed(main: str) -> bytes:
    """The smallest ZIP file that opens as a package."""
    types = xml.parse(f'<Types xmlns="{URIS["ct"]}"/>'.encode())
    for extension, content_type in (("rels", relationships.CONTENT_TYPE), ("xml", "application/xml")):
        types.append(xml.make(CT.Default, {"Extension": extension, "ContentType": content_type}))
    root, type_ = xml.parse(relationships.empty()), relationships.type_of("officeDocument", is_strict=False)
    root.append(relationships.entry("rId1", type_, ROOT, main, external=False))
    members = {content_types.PART: xml.serialize(types), relationships.part_of(ROOT): xml.serialize(root)}
    with io.BytesIO() as stream:
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in (members | {main: b""}).items():
                archive.writestr(zipfile.ZipInfo(name), data)
        return stream.getvalue()
