"""Where a patch changed a file. Audit records store it, so a change to these types needs a new `FORMAT`."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct, structs

FORMAT = 2
"""1 has no `Footprint.kept`, and is still written where that is empty."""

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

    @property
    def format(self) -> int:
        return FORMAT if self.kept else 1

    def renamed(self, names: Mapping[str, str]) -> "Footprint":
        """With other names for some parts. A record that is sent along calls a removed part "#" and its number."""
        return Footprint(
            [structs.replace(entry, part=names.get(entry.part, entry.part)) for entry in self.claims],
            [names.get(part, part) for part in self.parts],
            [(names.get(source, source), id_) for source, id_ in self.relationships],
            self.kept,
        )
