"""Finds words in the places that a reader does not see, without parsing the parts and blocks that cannot hold them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from docpatch.package import binary_text, content_types, relationships, xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import P, W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.privacy import locations, nested, passages
from docpatch.privacy.finder import Cut, Finder, Match, distinct
from docpatch.privacy.passages import DELETED, Passage
from docpatch.protocol.model import Model

_SEEN = ("text", "comment", "notes", "chart", "SmartArt", "layout", "master")
_NO_ONES_WORDS = ("font name", "stored copy")
_DEFAULT_NAME = re.compile(
    r"(?:(?:\w+ ){0,2}Placeholder|Title|Subtitle|Text ?Box|Picture|Image|Graphic|Group|Table|Chart|Diagram|Object|Oval"
    r"|(?:Rounded )?Rectangle|Freeform|Line|(?:Auto)?Shape|Straight (?:Arrow )?Connector) ?\d*|Office(?: Theme)?"
    r"|_(?:Toc|Ref|Hlk)\d+|_GoBack|Microsoft .*"
)
_SEARCHED_TYPE = re.compile(
    r"\.(?:slide|notesSlide|chart|header|footer|footnotes|endnotes|styles|theme)\+xml"
)
_MOST_PROBES = 8
_MOST_LISTED = 8
# In a Word body, only these leaves and attributes are unseen.
_UNSEEN_LEAVES = (b"deltext", b"nstrtext", b"movefrom")


class Remnant(NamedTuple):
    passage: Passage
    match: Match
    cuts: list[Cut]
    place: str

    @property
    def element(self) -> Element:
        return self.cuts[0].slot.element


def unseen(package: Package, finders: Sequence[Finder]) -> list[list[Remnant]]:
    """For each finder, its matches outside the text that `search` lists anyway."""
    stored = [own for own in _passages(package, _Sieve(finders)) if _may_be_unseen(own)]
    everything = "\0".join(own.text for own in stored).lower() if len(finders) > _MOST_PROBES else None
    return [
        [found for own in stored for found in _remnants(own, finder) if found.place not in _SEEN]
        if everything is None or _probe(finder).decode() in everything
        else []
        for finder in finders
    ]


def anywhere(package: Package, finder: Finder) -> list[Remnant]:
    return [
        found
        for own in _passages(package, _Sieve([finder]), with_text=True)
        for found in _remnants(own, finder)
    ]


def in_bytes(package: Package, finder: Finder, *, with_media: bool) -> Iterator[str]:
    """Names each part whose own name holds a match, and each unreadable one whose bytes do."""
    for part in (part for part in package.parts if relationships.source_of(part) is None):
        type_ = package.types.of(part) or ""
        is_media = type_.startswith(("image/", "video/", "audio/")) or "font" in type_.lower()
        if finder.matches(part, "part"):
            yield f"the name of {part}"
        elif (with_media or not is_media) and not type_.endswith(("xml", "vmlDrawing")):
            readings = binary_text.readings(package.read(part), finder.literal)
            if not nested.package_in(package, part, 0) and any(map(finder.needle.hits, readings)):
                yield f"the bytes of {part}"


def listed(model: Model, remnants: Sequence[Remnant]) -> str:
    """Every kind of place, each with where to find it."""
    by_place: dict[str, list[Remnant]] = {}
    for remnant in remnants:
        by_place.setdefault(remnant.place, []).append(remnant)
    return "; ".join(f"{place} ({_where(model, own)})" for place, own in by_place.items())


def is_default_name(passage: Passage) -> bool:
    """Whether it is a name that Office made up, which tells nothing."""
    return passage.place in ("name", "bookmark") and _DEFAULT_NAME.fullmatch(passage.text) is not None


def _where(model: Model, remnants: Sequence[Remnant]) -> str:
    paths: dict[str, None] = {}
    for number, remnant in enumerate(remnants):
        if len(paths) == _MOST_LISTED:
            return f"{', '.join(paths)} and {len(remnants) - number} more"
        paths[locations.path(model, remnant.passage.part, remnant.element)] = None
    return ", ".join(paths)


def _remnants(passage: Passage, finder: Finder) -> Iterator[Remnant]:
    for match, cuts, place in distinct(passage, finder.in_passage(passage)):
        yield Remnant(passage, match, cuts, _place(passage) if place == passage.place else place)


def _place(passage: Passage) -> str:
    if passage.place in ("layout", "master"):
        shape = xml.ancestor(passage.slots[0].element, P.sp)
        mark = None if shape is None else shape.find(f"{P.nvSpPr}/{P.nvPr}/{P.ph}")
        if mark is not None and mark.get("type") not in ("ftr", "hdr", "dt"):
            return "prompt"
    return passage.place


def _may_be_unseen(passage: Passage) -> bool:
    if passage.place in _NO_ONES_WORDS or is_default_name(passage):
        return False
    return _place(passage) not in _SEEN or any(slot.marks & DELETED for slot in passage.slots)


def _probe(finder: Finder) -> bytes:
    """Bytes that every stored spelling holds, in lower case; none if there are no such."""
    plain = re.findall("[0-9a-z]+", finder.literal.lower()) or re.findall("[\u4e00-\u9fff]+", finder.literal)
    return max(plain, key=len, default="").encode()


class _Sieve:
    """Tells from a part's bytes whether it may hold a match."""

    def __init__(self, finders: Sequence[Finder]) -> None:
        self.across = any(finder.needle.crosses_paragraphs for finder in finders)
        self._probes = [b""] if len(finders) > _MOST_PROBES else list(map(_probe, finders))
        self.passes_all = not all(self._probes)
        # Each starts with a literal, which is searched for much faster.
        in_tags = (probe + rb"[^<>]*+>" for probe in self._probes)
        self._signs = [re.compile(own) for own in (*_UNSEEN_LEAVES, *in_tags)]

    def may_hold(self, markup: bytes) -> bool:
        lowered = markup.lower()
        if any(probe in lowered for probe in self._probes) or b"&#" in markup or b"\0" in markup[:4]:
            return True
        joined = b"".join(re.findall(rb">([^<]+)", lowered))
        return any(probe in joined for probe in self._probes)

    def signs(self, markup: bytes) -> Iterator[int]:
        """Where markup has a probe in an attribute, or has a field's code or deleted text."""
        lowered = markup.lower()
        return (found.start() for sign in self._signs for found in sign.finditer(lowered))

    def may_hide(self, markup: bytes) -> bool:
        """For markup whose plain text is searched anyway. The first tag only declares namespaces."""
        inner = markup.partition(b"xmlns")[2].partition(b">")[2]
        return self.passes_all or not inner or next(self.signs(inner), None) is not None


def _passages(
    package: Package, sieve: _Sieve, depth: int = 0, *, with_text: bool = False
) -> Iterator[Passage]:
    unused = set(package.unreachable())
    for part in (part for part in package.parts if part != content_types.PART):
        type_ = package.types.of(part) or ""
        if package.is_body(part) and not with_text:
            yield from passages.of(package, part, _blocks(package, sieve), across=sieve.across)
        elif (source := relationships.source_of(part)) is not None:
            if any(link.external for link in package.relationships(source)):
                yield from passages.of_links(package, part)
        elif type_.endswith(("xml", "vmlDrawing")) or part.lower().endswith(".xml"):
            markup = (
                etree.tostring(package.xml(part), encoding="utf-8")
                if package.is_parsed(part)
                else package.read(part)
            )
            is_searched = not with_text and part not in unused and _SEARCHED_TYPE.search(type_)
            is_open = sieve.may_hold(markup) and (not is_searched or sieve.may_hide(markup))
            if is_open and (root := passages.tree(package, part)) is not None:
                found = passages.of(package, part, [root], across=sieve.across)
                yield from (own._replace(place="unused part") for own in found) if part in unused else found
        elif inner := nested.package_in(package, part, depth):
            place = "workbook" if "sheet" in type_ else "embedded file"
            for own in _passages(inner, sieve, depth + 1, with_text=True):
                if own.place not in _NO_ONES_WORDS and not is_default_name(own):
                    yield own._replace(part=f"{part}/{own.part}", place=place)


def _blocks(package: Package, sieve: _Sieve) -> Iterator[Element]:
    """The blocks of a Word body that may hide a match."""
    body, index = package.body, package.blocks
    if sieve.passes_all:
        yield from package.xml(package.main).iterfind(f"{W.body}/*")
        return
    wanted = {bisect_right(index.starts, start) - 1 for start in sieve.signs(index.data)}
    for child in list(xml.children(body.element)):
        if child.tag != UNLOADED:
            if sieve.may_hide(etree.tostring(child, encoding="utf-8")):
                yield child
        elif (number := body.numbers[child]) in wanted and sieve.may_hold(bytes(index.block(number))):
            yield body.block(number)
