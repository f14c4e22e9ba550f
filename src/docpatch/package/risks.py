"""Finds content that an office application would run or fetch, and what an edit would break."""

import re
from typing import Literal

from docpatch.package import relationships
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship

RiskType = Literal["macro", "activex", "ole", "external_link", "remote_media", "signature", "protection"]
ACTIVE: tuple[RiskType, ...] = ("macro", "activex", "ole", "external_link", "remote_media")

_BY_KIND: dict[str, RiskType] = {
    "vbaProject": "macro",
    "wordVbaData": "macro",
    "control": "activex",
    "activeXControlBinary": "activex",
    "oleObject": "ole",
    "package": "ole",
    "signature": "signature",
}
_MEDIA = ("image", "audio", "video", "media")
_HARMLESS = ("hyperlink", "attachedTemplate")


def scan(package: Package) -> dict[RiskType, list[str]]:
    """Each risk in the package, with the parts that hold it."""
    found: dict[RiskType, list[str]] = {}
    for part in package.parts:
        source = relationships.source_of(part)
        if source is not None:
            risks = {_of_relationship(package, source, link) for link in package.relationships(source)}
            for risk in sorted(filter(None, risks)):
                found.setdefault(risk, []).append(source)
    if package.format == "word":
        for part, risk in _of_fields(package):
            if part not in found.setdefault(risk, []):
                found[risk].append(part)
    return found


def is_signed(package: Package) -> bool:
    origins = package.related(relationships.ROOT, "origin")
    return any(package.related(origin, "signature") for origin in origins)


def _of_relationship(package: Package, source: str, link: Relationship) -> RiskType | None:
    if link.external:
        if link.kind in _HARMLESS or link.target.startswith("#") or link.target in ("", "NULL"):
            return None
        return "remote_media" if link.kind in _MEDIA else "external_link"
    if link.kind == "package" and "chart" in (package.types.of(source) or ""):
        return None
    return _BY_KIND.get(link.kind)


def _of_fields(package: Package) -> list[tuple[str, RiskType]]:
    """Fields fetch without a relationship, and their instructions may be split over runs."""
    kinds = ("header", "footer", "footnotes", "endnotes", "comments")
    found: list[tuple[str, RiskType]] = []
    for part in [package.main, *(p for kind in kinds for p in package.related(package.main, kind))]:
        data = package.blocks.data if part == package.main else package.markup(part)
        pieces = re.findall(rb"instrText(?:\s[^<>]*)?>([^<]*)", data) if b"instrText" in data else []
        simple = re.findall(rb"""instr\s*=\s*["']([^<>]*)""", data) if b"fldSimple" in data else []
        code = b" ".join([b"".join(pieces), *simple]).upper()
        if b"INCLUDEPICTURE" in code:
            found.append((part, "remote_media"))
        if re.search(rb"INCLUDETEXT|\bDDE(AUTO)?\s|\b(LINK|IMPORT|DATABASE)\s", code):
            found.append((part, "external_link"))
    return found
