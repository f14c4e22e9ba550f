"""Where a patch changed a file. Audit records store it, so a change to these types needs a new `FORMAT`."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Annotated

from msgspec import Meta, Struct, structs

from docpatch.package.xml import Element, children

FORMAT = 3
"""2 has no `Footprint.shapes`, and 1 no `Footprint.kept` either. The lowest that will do is written."""

Route = list[Annotated[int, Meta(ge=0)]]
"""The way from a part's root to an element: each step's position among its parent's child elements."""

# These bounds are checked as a record is read, since anyone may have edited it.
_Gap = Annotated[int, Meta(le=10_000_000)]


class Entry(Struct, omit_defaults=True):
    """What may have happened to one element of the base, found by its `Place`."""

    part: str
    block: Annotated[int, Meta(ge=-1)]
    ordinal: Annotated[int, Meta(ge=0)]
    subtree: bool = False
    removed: bool = False
    optional: bool = False
    """It may be gone."""
    properties: list[Annotated[list[str], Meta(min_length=1)]] = []
    """Paths of names. The attribute or children that each starts with may differ."""
    appended: list[str] = []
    """Children with these names may have been added."""
    first: _Gap = 0
    """How many new elements stand before the first child."""
    after: _Gap = 0
    """How many new elements follow this one."""


class Kept(Struct, array_like=True):
    """Neighbouring rows or paragraphs that the patch left alone in a long block. The digest leaves them out."""

    block: Annotated[int, Meta(ge=0)]
    ordinal: Annotated[int, Meta(ge=0)]
    count: Annotated[int, Meta(ge=1, le=10_000_000)]
    now: Annotated[int, Meta(ge=0)]
    """The first one's ordinal in the block as written."""


class Footprint(Struct, omit_defaults=True):
    claims: list[Entry] = []
    parts: list[str] = []
    """Parts that may be added, replaced whole or removed."""
    relationships: list[tuple[str, str]] = []
    """Relationships that may be added or removed, by source part and id."""
    kept: list[Kept] = []
    shapes: dict[str, list[Route]] = {}
    """For a crowded slide whose changes all lie within a few shapes: those. The digest covers only them.

    Nothing around them came, went or moved, so their routes are the same before and after.
    """

    @property
    def format(self) -> int:
        return FORMAT if self.shapes else 2 if self.kept else 1

    def renamed(self, names: Mapping[str, str]) -> "Footprint":
        """With other names for some parts. A record that is sent along calls a removed part "#" and its number."""
        return Footprint(
            [structs.replace(entry, part=names.get(entry.part, entry.part)) for entry in self.claims],
            [names.get(part, part) for part in self.parts],
            [(names.get(source, source), id_) for source, id_ in self.relationships],
            self.kept,
            self.shapes,
        )


def elements_at(root: Element, routes: Iterable[Route]) -> list[Element]:
    """Raises `IndexError` if a route leads nowhere."""
    return [reduce(lambda parent, step: list(children(parent))[step], route, root) for route in routes]
