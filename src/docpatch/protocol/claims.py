"""The closed vocabulary of allowed changes. It is all that the verifier knows of a patch.

Claims are stored in audit records, so a change to these types needs a new `FORMAT`.
"""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT = 1
ANY = "*"

# These bounds are checked as a record is read, since anyone may have edited it.
_Offset = Annotated[int, Meta(ge=0)]
_OffsetOrNone = Annotated[int, Meta(ge=-1)]
_Gap = Annotated[int, Meta(le=10_000_000)]


class TextClaim(Struct, omit_defaults=True):
    """What may happen inside a paragraph. Offsets count code points of the accepted text."""

    text: str
    """The text that the paragraph must have afterwards."""
    sources: list[tuple[_Offset, _OffsetOrNone, _Offset, bool]]
    """The new text in order, as (length, old offset, new offset, kept). Kept characters are the old ones from
    that offset on; inserted ones look like the old character there, or like anything for -1."""
    restyled: list[tuple[int, int, list[str]]] = []
    """Ranges of the new text, with the run properties that may differ in each."""
    inline: list[str] = []
    """The names of markers and wrappers that may be added."""
    author: str | None = None
    """If set, rejecting this author's revisions must give the same paragraph as before."""


class Claim(Struct, omit_defaults=True):
    """What may happen to one element of the base, found by its `Place`."""

    part: str
    block: _OffsetOrNone
    ordinal: _Offset
    subtree: bool = False
    removed: bool = False
    optional: bool = False
    moved: bool = False
    unwrapped: bool = False
    properties: list[Annotated[list[str], Meta(min_length=1)]] = []
    appended: list[str] = []
    first: _Gap = 0
    """How many new elements stand before the first child."""
    after: _Gap = 0
    """How many new elements follow this one."""
    text: TextClaim | None = None


class Allowed(Struct, omit_defaults=True):
    claims: list[Claim] = []
    parts: list[str] = []
    """Parts that may be added, replaced whole or removed."""
    relationships: list[tuple[str, str]] = []
    """Relationships that may be added or removed, by source part and id."""
