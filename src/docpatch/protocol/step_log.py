"""What the log holds about a step. Protection, grants, receipts and caches are worked out from it."""

from typing import Literal, NamedTuple

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.hunks import Hunk

Kind = Literal[
    "splice", "format", "inline", "divide", "split", "join",
    "properties", "rewrite", "insert", "append", "remove", "move", "unwrap", "resolve", "regroup",
]  # fmt: skip


class Step(NamedTuple):
    kind: Kind
    """A move, a split and a join are followed by the "insert" or "remove" that they amount to."""
    element: Element
    """For "insert" and "append", the parent."""
    lineage: tuple[Element, ...]
    """The element and its ancestors, as they were then."""
    part: str | None
    """None for an element that is not in the document. Such steps stay out of the log."""
    supporting: bool
    beside: Element | None = None
    """For "insert", the sibling next to the place."""
    hunks: tuple[Hunk, ...] = ()
    old: str = ""
    """The text in which the hunks count."""
    paths: tuple[str, ...] = ()
    """For "properties", which."""
    other: Element | None = None
    """For "split", the new paragraph; for "join", the one that goes."""
    new: tuple[Element, ...] = ()
    """For "insert" and "append", the elements, if they are new to the document."""
    has_markers: bool = False
    """For "splice", whether markers may come or go too."""

    @property
    def is_in_control(self) -> bool:
        """Whether it works within a Word content control."""
        return any(hunk.controls for hunk in self.hunks) or any(own.tag == W.sdt for own in self.lineage)
