"""Finds words outside Office's XML: in parts' names, pictures' metadata, imported pages and other programs' data."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from docpatch.package import binary_text, content_types, relationships
from docpatch.package.package import Package
from docpatch.package.vocabulary import Syntax
from docpatch.privacy import foreign_text, nested, passages
from docpatch.privacy.finder import Finder, Match
from docpatch.privacy.sieve import probe

IMPORTED = "imported content"
_MEDIA = ("image/", "video/", "audio/")
_METADATA_BYTES = 1 << 16
_FEWEST_BYTES = 3  # Any data spells shorter words by chance.


class Trace(NamedTuple):
    """The first match in one kind of place of one part. Bytes are read in several ways, so none are counted."""

    part: str
    place: str
    match: Match


def traces(
    package: Package, finders: Sequence[Finder], *, is_brief: bool = False, depth: int = 0
) -> dict[Finder, list[Trace]]:
    """For each finder, with those of the packages inside.

    `is_brief` spares a large file: it skips XML comments, and pictures and films whose start gives no sign.
    """
    found: dict[Finder, list[Trace]] = {finder: [] for finder in finders}
    for part in package.parts if finders else ():
        if part == content_types.PART or relationships.source_of(part) is not None:
            continue
        texts: list[tuple[str, str, Syntax]] = [("part name", part, "part")]
        type_ = (package.types.of(part) or "").lower()
        is_markup = type_.endswith(("xml", "vmldrawing")) and "svg" not in type_ and "html" not in type_
        inner = None if is_markup else nested.package_in(package, part, depth)
        if inner:
            for finder, more in traces(inner, finders, is_brief=is_brief, depth=depth + 1).items():
                found[finder] += [trace._replace(part=f"{part}/{trace.part}") for trace in more]
        elif is_markup:
            notes = () if is_brief else passages.xml_comments(package, part)
            texts += [("XML comment", text, "prose") for text in notes]
        elif "font" not in type_ and (
            not is_brief or not type_.startswith(_MEDIA) or _gives_a_sign(package, part, finders)
        ):
            texts += _texts(package.read(part), type_)
        for finder, own in found.items():
            firsts: dict[str, Match] = {}
            for place, text, syntax in texts:
                if place not in firsts and (matches := _matches(finder, text, syntax)):
                    firsts[place] = matches[0]
            own += [Trace(part, place, match) for place, match in firsts.items()]
    return found


def _gives_a_sign(package: Package, part: str, finders: Sequence[Finder]) -> bool:
    start = package.head(part, _METADATA_BYTES)
    if start.startswith(b"\x89PNG"):  # Its texts may be compressed.
        return any(name in start.partition(b"IDAT")[0] for name in (b"tEXt", b"zTXt", b"iTXt", b"eXIf"))
    narrow = start.replace(b"\0", b"").lower()
    return any(probe(finder.needle) in narrow for finder in finders)


def _matches(finder: Finder, text: str, syntax: Syntax) -> list[Match]:
    if syntax != "packed":
        return finder.matches(text, syntax)
    hits = (
        hit for hit in finder.needle.hits(text) if len(text[hit.start : hit.end].encode()) >= _FEWEST_BYTES
    )
    return [Match([hit[:2]], text, hit) for hit in islice(hits, 1)]


def _texts(data: bytes, type_: str) -> Iterator[tuple[str, str, Syntax]]:
    """Each after its kind of place. Bytes are "packed", and hold no escapes."""
    is_media = type_.startswith(_MEDIA)
    if foreign_text.is_text(data, type_):
        place = "picture" if is_media else IMPORTED
        yield from ((place, text, syntax) for text, syntax in foreign_text.texts(data, type_))
    else:
        place = (
            "picture"
            if type_.endswith(("emf", "wmf"))
            else "picture metadata"
            if is_media
            else "object's bytes"
        )
        yield from ((place, text, "packed") for text in binary_text.readings(data, ""))
