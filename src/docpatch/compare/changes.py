"""The changes between two versions of a document, in reading order and as a person would count them."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from docpatch.compare import parts
from docpatch.compare.counterparts import Counterparts
from docpatch.compare.difference import Difference
from docpatch.compare.facts import Purpose, Side
from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.digests import digest
from docpatch.protocol.model import Model

_NEAR, _SHORT = 20, 20


class Change(NamedTuple):
    """Differences that are kept or dropped together."""

    differences: list[Difference]

    @property
    def shown(self) -> list[Difference]:
        """Without mere upkeep, unless there is nothing else."""
        told = [each for each in self.differences if not each.is_upkeep]
        return told or [each for each in self.differences if each.before or each.after]


class Comparison:
    """Without an old version, everything was added."""

    def __init__(
        self, old: Model | None, new: Model, *, purpose: Purpose = "review", apart: Collection[Element] = ()
    ) -> None:
        """The new version's comments in `apart` count as added, even if the old one has their like."""
        if old is not None and old.format != new.format:
            message = "One file is a Word document and the other a deck. Compare two of the same kind."
            raise DocpatchError("INVALID_REQUEST", message)
        if new.format == "word":
            from docpatch.compare.word import compare
        else:
            from docpatch.compare.deck import compare
        self.old, self.new = old, new
        self.back = Counterparts(new.package, (old or new).package)
        """From the new version to the old."""
        self.back.apart = apart
        found, sides = compare(old, new, self.back, purpose)
        self.sides: Sequence[Side] = sides or ()
        of_parts = list(parts.compare(*sides, self.back, found)) if sides else []
        self.differences = found + of_parts

    @cached_property
    def forth(self) -> Counterparts:
        return self.back.reversed()

    @cached_property
    def groups(self) -> list[Change]:
        return list(map(Change, _grouped(self.differences)))

    @cached_property
    def changes(self) -> list[Change]:
        """The groups that a person could notice."""
        return [change for change in self.groups if change.shown]

    @cached_property
    def ids(self) -> list[str]:
        """One for each change. It stays the same in a later candidate that makes the same change."""
        seen: Counter[str] = Counter()
        found: dict[str, None] = {}
        for change in self.changes:
            content = digest(*map(self.signature, change.shown))
            seen[content] += 1
            own = digest(content, seen[content])
            found[next(id_ for size in range(5, 64) if (id_ := f"c{own[:size]}") not in found)] = None
        return list(found)

    def signature(self, difference: Difference) -> Hashable:
        """Equal for the same difference in two comparisons with one old version."""
        old, new = difference.old, difference.new
        at = self.old.path(old) if self.old and old and old.kind != "body" else ""
        if new and not old and new.kind != "slide" and self.new.format == "slides":
            at = difference.part or self.back.parts.get(new.part, "")
        if new and not old and self.sides and (new.kind == "shape" or not difference.after):
            at += digest(*self.sides[1].facts(new.element, new.part))
        if (
            self.old
            and new
            and not old
            and new.kind in ("paragraph", "row")
            and len(difference.after) <= _SHORT
        ):
            # One empty paragraph, or one "Reserved.", is like another but for its place.
            earlier = map(self.back.of, islice(new.element.itersiblings("*", preceding=True), _NEAR))
            neighbour = next((own for own in earlier if own is not None), None)
            at += "" if neighbour is None else "".join(map(str, neighbour.itertext()))
        said = ("", "") if difference.aspect == "place" else (difference.before, difference.after)
        return difference.change, at, *said, difference.holds


def _grouped(differences: list[Difference]) -> list[list[Difference]]:
    """The connected sets, each at the place of its first difference."""
    leaders = list(range(len(differences)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    def join(one: int, other: int) -> None:
        first, second = sorted((leader(one), leader(other)))
        leaders[second] = first

    holders: dict[Hashable, int] = {}
    for index, each in enumerate(differences):
        is_paired = each.old and each.new and each.aspect not in ("", "anchors", "comments")
        for tie in (*each.ties, *([(each.new_subject, each.aspect)] if is_paired else ())):
            join(holders.setdefault(tie, index), index)
    for index, each in enumerate(differences):
        for need in each.needs & holders.keys():
            join(holders[need], index)
    groups: dict[int, list[Difference]] = {}
    for index, each in enumerate(differences):
        groups.setdefault(leader(index), []).append(each)
    return list(groups.values())
