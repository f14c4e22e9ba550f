"""The closed vocabulary of allowed changes. It is all that the verifier knows of a patch.

Claims are stored in audit records, so a change to these types needs a new `FORMAT`.
"""

from msgspec import Struct

FORMAT = 1
ANY = "*"


class TextClaim(Struct, omit_defaults=True):
    """What may happen inside a paragraph. Offsets count code points of the accepted text."""

    text: str
    """The text that the paragraph must have afterwards."""
    sources: list[tuple[int, int, int, bool]]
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
    block: int
    ordinal: int
    subtree: bool = False
    removed: bool = False
    optional: bool = False
    moved: bool = False
    unwrapped: bool = False
    properties: list[list[str]] = []
    appended: list[str] = []
    first: int = 0
    """How many new elements stand before the first child."""
    after: int = 0
    """How many new elements follow this one."""
    text: TextClaim | None = None


class Allowed(Struct, omit_defaults=True):
    claims: list[Claim] = []
    parts: list[str] = []
    """Parts that may be added, replaced whole or removed."""
    relationships: list[tuple[str, str]] = []
    """Relationships that may be added or removed, by source part and id."""
