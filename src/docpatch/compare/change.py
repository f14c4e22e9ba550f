"""One difference between two versions."""

from typing import NamedTuple

from docpatch.protocol.model import Node


class Change(NamedTuple):
    change: str
    """"added", "removed", "moved", "text", "tracked" (text, as tracked changes), or the name of what else
    differs: "style", "format", "picture", "geometry", "link", "animation", "part" and so on."""
    old: Node | None
    """In the old version; None for something added, or without an address."""
    new: Node | None
    before: str = ""
    """The whole text where `is_text`; else the properties that differ."""
    after: str = ""
    holds: str = ""
    """What an added or removed node holds besides text, or whose tracked move it is."""
    part: str = ""
    """Names the place of a change that has no node."""
    between: tuple[Node | None, Node | None] = (None, None)
    """For a Word block or row that was added or moved, its neighbours among those of the old version."""

    @property
    def is_text(self) -> bool:
        return self.change in ("added", "removed", "moved", "text", "tracked")
