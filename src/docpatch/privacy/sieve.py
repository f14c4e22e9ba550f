"""Tells from their bytes which parts and blocks may hold some words, so that the others need not be parsed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from lxml import etree

from docpatch.package import content_types, relationships, xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.text.needle import Needle

MOST_PROBES = 8

_SEARCHED = ("slide", "notesSlide", "chart", "header", "footer", "footnotes", "endnotes", "styles", "theme")
# These keep all their words in attributes, where no markup can break them.
_WITHOUT_TEXT = ("styles", "stylesWithEffects", "numbering", "fontTable", "theme")
# In a Word body, only these leaves and attributes are unseen.
_UNSEEN_LEAVES = (b"deltext", b"nstrtext", b"movefrom")


class Suspect(msgspec.Struct):
    part: str
    kind: Literal["body", "links", "markup", "unused markup", "bytes"]
    blocks: list[Element] = []


def probe(needle: Needle) -> bytes:
    """Bytes that every stored spelling holds, in lower case; none if there are no such."""
    literal = needle.literal
    plain = re.findall("[0-9a-z]+", literal.lower()) or re.findall("[\u4e00-\u9fff]+", literal)
    return max(plain, key=len, default="").encode()


class Sieve:
    def __init__(self, needles: Sequence[Needle]) -> None:
        self.across = any(needle.crosses_paragraphs for needle in needles)
        self._probes = [b""] if len(needles) > MOST_PROBES else list(map(probe, needles))
        self._passes_all = not all(self._probes)

    def suspects(self, package: Package, *, with_text: bool = False) -> Iterator[Suspect]:
        """Without `with_text`, words that `search` lists anyway do not count."""
        unused = set(package.unreachable())
        for part in (part for part in package.parts if part != content_types.PART):
            type_ = package.types.of(part) or ""
            if package.is_body(part) and not with_text:
                if blocks := list(self._blocks(package)):
                    yield Suspect(part, "body", blocks)
            elif (source := relationships.source_of(part)) is not None:
                if any(link.external for link in package.relationships(source)):
                    yield Suspect(part, "links")
            elif type_.endswith(("xml", "vmlDrawing")) or part.lower().endswith(".xml"):
                is_parsed, role = package.is_parsed(part), type_.removesuffix("+xml").rpartition(".")[2]
                markup = (
                    etree.tostring(package.xml(part), encoding="utf-8") if is_parsed else package.read(part)
                )
                is_searched = not with_text and part not in unused and role in _SEARCHED
                if self._may_hold(markup, has_text=role not in _WITHOUT_TEXT) and (
                    not is_searched or self._may_hide(markup)
                ):
                    yield Suspect(part, "unused markup" if part in unused else "markup")
            elif not type_.startswith(("image/", "video/", "audio/")):
                yield Suspect(part, "bytes")

    def _may_hold(self, markup: bytes, *, has_text: bool = True) -> bool:
        lowered = markup.lower()
        has_reference = b"&" in markup and b"&#" in markup  # One byte is found far faster than two.
        if any(probe in lowered for probe in self._probes) or has_reference or b"\0" in markup[:4]:
            return True
        joined = b"".join(re.findall(rb">([^<]+)", lowered)) if has_text else b""
        return any(probe in joined for probe in self._probes)

    def _signs(self, markup: bytes) -> Iterator[int]:
        """Where markup has a probe in an attribute, or has a field's code or deleted text."""
        lowered = markup.lower()
        # Each starts with a literal, which is searched for much faster.
        signs = [
            *(leaf for leaf in _UNSEEN_LEAVES if leaf in lowered),
            *(p + rb"[^<>]*+>" for p in self._probes),
        ]
        return (found.start() for sign in signs for found in re.finditer(sign, lowered))

    def _may_hide(self, markup: bytes) -> bool:
        """For markup whose plain text is searched anyway. The first tag only declares namespaces."""
        inner = markup.partition(b"xmlns")[2].partition(b">")[2]
        return self._passes_all or not inner or next(self._signs(inner), None) is not None

    def _blocks(self, package: Package) -> Iterator[Element]:
        """The blocks of a Word body that may hide a match."""
        body, index = package.body, package.blocks
        if self._passes_all:
            yield from package.xml(package.main).iterfind(f"{W.body}/*")
            return
        wanted = {bisect_right(index.starts, start) - 1 for start in self._signs(index.data)}
        for child in list(xml.children(body.element)):
            if child.tag != UNLOADED:
                if self._may_hide(etree.tostring(child, encoding="utf-8")):
                    yield child
            elif (number := body.numbers[child]) in wanted and self._may_hold(bytes(index.block(number))):
                yield body.block(number)
