"""Finds content that an office application would run or fetch, and what an edit would break."""

import re
from collections.abc import Iterator
from typing import Literal

from docpatch.package import relationships
from docpatch.package.fields import FieldParser
from docpatch.package.package import Package
from docpatch.package.relationships import Relationship

RiskType = Literal["macro", "activex", "ole", "external_link", "remote_media", "signature", "protection"]
ACTIVE: tuple[RiskType, ...] = ("macro", "activex", "ole", "external_link", "remote_media")

FIELDS: dict[str, RiskType] = {
    "INCLUDEPICTURE": "remote_media",
    "IMPORT": "remote_media",
    "INCLUDETEXT": "external_link",
    "INCLUDE": "external_link",
    "LINK": "external_link",
    "DDE": "external_link",
    "DDEAUTO": "external_link",
    "DATABASE": "external_link",
}
"""The Word fields that take their result from another file."""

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
_VML_SOURCE = rb"""<[\w:]*(?:imagedata|image|fill|stroke)\b[^<>]*\ssrc\s*=\s*["'][^"']"""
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
        for part, risk in _of_markup(package):
            if part not in found.setdefault(risk, []):
                found[risk].append(part)
    return found


def is_signed(package: Package) -> bool:
    origins = package.related(relationships.ROOT, "origin")
    return any(package.related(origin, "signature") for origin in origins)


def field_name(code: str) -> str:
    """The first letters of an instruction, as the most lenient program reads them.

    Later words are data: a citation may well say "database".
    """
    word = re.search(r"(?<![\\A-Za-z])[A-Za-z]+", code)
    return word[0].upper() if word else ""


def _of_relationship(package: Package, source: str, link: Relationship) -> RiskType | None:
    if link.external:
        if link.kind in _HARMLESS or link.target.startswith("#") or link.target in ("", "NULL"):
            return None
        return "remote_media" if link.kind in _MEDIA else "external_link"
    if link.kind == "package" and "chart" in (package.types.of(source) or ""):
        return None
    return _BY_KIND.get(link.kind)


def _of_markup(package: Package) -> Iterator[tuple[str, RiskType]]:
    """The risks in a part's markup: fields and VML pictures can fetch files without a relationship."""
    kinds = ("header", "footer", "footnotes", "endnotes", "comments")
    for part in [package.main, *package.related(package.main, *kinds)]:
        data = package.blocks.data if part == package.main else package.markup(part)
        for code in _field_codes(data):
            if risk := FIELDS.get(field_name(_unescaped(code))):
                yield part, risk
        if b" src" in data and re.search(_VML_SOURCE, data):
            yield part, "remote_media"


def _field_codes(data: bytes) -> Iterator[str]:
    """Each field's instruction, which may be split over runs and around nested fields."""
    if b"fldSimple" in data:
        yield from (
            found[2].decode(errors="replace")
            for found in re.finditer(rb"""instr\s*=\s*(["'])([^<]*?)\1""", data)
        )
    if b"nstrText" not in data:
        return
    parser = FieldParser()
    # Separators are passed over, since a program may take code after one for more of the instruction.
    for kind, code in re.findall(
        rb"""fldCharType\s*=\s*["'](begin|end)\b|nstrText(?:\s[^<>]*)?>([^<]+)""", data
    ):
        parser.add(kind.decode(), code.decode(errors="replace"))
    yield from (field.instruction for field in parser.fields)


def _unescaped(text: str) -> str:
    if "&" in text:
        from html import unescape

        return unescape(text)
    return text
