"""Finds words in the places that a reader does not see, without parsing the parts and blocks that cannot hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docpatch.errors import first_few
from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.privacy import locations, nested, passages
from docpatch.privacy.finder import Cut, Finder, Match, distinct
from docpatch.privacy.passages import DELETED, Passage
from docpatch.privacy.sieve import MOST_PROBES, Sieve, Suspect, probe
from docpatch.privacy.unparsed import Trace
from docpatch.protocol.model import Model

_SEEN = ("text", "comment", "notes", "chart", "SmartArt", "layout", "master")
_NO_ONES_WORDS = ("font name", "stored copy")
_DEFAULT_NAME = re.compile(
    r"(?:(?:\w+ ){0,2}Placeholder|Title|Subtitle|Text ?Box|Picture|Image|Graphic|Group|Table|Chart|Diagram|Object|Oval"
    r"|(?:Rounded )?Rectangle|Freeform|Line|(?:Auto)?Shape|Straight (?:Arrow )?Connector) ?\d*|Office(?: Theme)?"
    r"|_(?:Toc|Ref|Hlk)\d+|_GoBack|Microsoft .*"
)
_MOST_LISTED = 8


class Remnant(NamedTuple):
    passage: Passage
    match: Match
    cuts: list[Cut]
    place: str

    @property
    def element(self) -> Element:
        return self.cuts[0].slot.element


def unseen(
    package: Package, finders: Sequence[Finder], suspects: Iterable[Suspect] | None = None
) -> dict[Finder, list[Remnant]]:
    """For each finder, its matches outside the text that `search` lists anyway. A caller may have sifted already."""
    sieve = Sieve([finder.needle for finder in finders])
    suspects = sieve.suspects(package) if suspects is None else suspects
    stored = [own for own in _passages(package, sieve, suspects) if _may_be_unseen(own)]
    return {
        finder: [own for own in found if own.place not in _SEEN]
        for finder, found in among(stored, finders).items()
    }


def anywhere(package: Package, finders: Sequence[Finder]) -> dict[Finder, list[Remnant]]:
    sieve = Sieve([finder.needle for finder in finders])
    return among(list(_passages(package, sieve, sieve.suspects(package, with_text=True))), finders)


def listed(model: Model, remnants: Sequence[Remnant], traces: Iterable[Trace] = ()) -> str:
    """Every kind of place, each with where to find it."""
    by_place: dict[str, list[Remnant]] = {}
    for remnant in remnants:
        by_place.setdefault(remnant.place, []).append(remnant)
    parts: dict[str, list[str]] = {}
    for trace in traces:
        parts.setdefault(trace.place, []).append(trace.part)
    where = {place: _where(model, own) for place, own in by_place.items()}
    where |= {place: first_few(own, _MOST_LISTED) for place, own in parts.items()}
    return "; ".join(f"{place} ({own})" for place, own in where.items())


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


def among(stored: Sequence[Passage], finders: Sequence[Finder]) -> dict[Finder, list[Remnant]]:
    everything = "\0".join(own.text for own in stored).lower() if len(finders) > MOST_PROBES else None
    return {
        finder: [found for own in stored for found in _remnants(own, finder)]
        if everything is None or probe(finder.needle).decode() in everything
        else []
        for finder in finders
    }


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


def _passages(
    package: Package, sieve: Sieve, suspects: Iterable[Suspect], depth: int = 0
) -> Iterator[Passage]:
    for suspect in suspects:
        part = suspect.part
        if suspect.kind == "body":
            yield from passages.of(package, part, suspect.blocks, across=sieve.across)
        elif suspect.kind == "links":
            yield from passages.of_links(package, part)
        elif suspect.kind != "bytes":
            if (root := passages.tree(package, part)) is not None:
                found = passages.of(package, part, [root], across=sieve.across)
                is_unused = suspect.kind == "unused markup"
                yield from (own._replace(place="unused part") for own in found) if is_unused else found
        elif inner := nested.package_in(package, part, depth):
            place = "workbook" if "sheet" in (package.types.of(part) or "") else "embedded file"
            for own in _passages(inner, sieve, sieve.suspects(inner, with_text=True), depth + 1):
                if own.place not in _NO_ONES_WORDS and not is_default_name(own):
                    yield own._replace(part=f"{part}/{own.part}", place=place)
