"""Checks an edited paragraph: its text, each character's look, and that every marker is still in place."""

from bisect import bisect_right
from collections.abc import Callable
from typing import TYPE_CHECKING

from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.claims import ANY, TextClaim
from docpatch.verify.canonical import attributes, mask_of
from docpatch.verify.characters import PROPERTIES, Look, Marker, Reading
from docpatch.verify.difference import DifferenceError

if TYPE_CHECKING:
    from docpatch.verify.trees import Trees

__all__ = ["PROPERTIES", "compare"]

_OF_A_CONTROL = (W.sdtPr, W.sdtEndPr, W.sdtContent)


def compare(trees: "Trees", old: Element, new: Element, claim: TextClaim) -> None:
    before, after = Reading(old, claim.author), Reading(new, claim.author)
    if after.text != claim.text:
        did_nothing = after.text == before.text
        raise DifferenceError(
            old, "the edit did nothing" if did_nothing else "its text is not what the edit said"
        )
    if not _keeps_looks(before, after, claim):
        raise DifferenceError(old, "its text lost or changed formatting")
    _compare_markers(trees, old, before, after, claim)
    if claim.author is not None and old.tag == W.p:
        was, restored = (Reading(side, claim.author, rejecting=True) for side in (old, new))
        if (was.text, was.looks) != (restored.text, restored.looks):
            raise DifferenceError(old, "rejecting the tracked change would not restore it")


def _keeps_looks(before: Reading, after: Reading, claim: TextClaim) -> bool:
    restyled = {start: paths for start, _, paths in claim.restyled}
    for length, source, offset, kept in claim.sources:
        if source < 0:
            continue
        if source >= len(before.text) or offset + length > len(after.text):
            return False
        if kept and before.text[source : source + length] != after.text[offset : offset + length]:
            return False
        free = restyled.get(offset, [])
        for at in {0, *after.changes_within(offset, length), *before.changes_within(source, length * kept)}:
            first, second = before.looks[source + at * kept], after.looks[offset + at]
            if kept and (first.revisions != second.revisions or (not free and first.change != second.change)):
                return False
            if _without(first, free) != _without(second, free):
                return False
    return True


def _without(look: Look, free: list[str]) -> list[object]:
    return [] if ANY in free else [entry for entry in look.properties if entry[0] not in free]


def _compare_markers(
    trees: "Trees", paragraph: Element, before: Reading, after: Reading, claim: TextClaim
) -> None:
    kept = [(length, source, offset) for length, source, offset, is_kept in claim.sources if is_kept]
    old_place = _kept_before([(source, length) for length, source, _ in kept])
    new_place = _kept_before([(offset, length) for length, _, offset in kept])
    addable = {*claim.inline, *(_OF_A_CONTROL if W.sdt in claim.inline else ())}
    waiting = [marker for marker in reversed(before.markers) if not _is_dropped(trees, marker, paragraph)]
    for marker in after.markers:
        if (
            waiting
            and old_place(waiting[-1].offset) == new_place(marker.offset)
            and _same(trees, waiting[-1], marker)
        ):
            waiting.pop()
        elif marker.element.tag not in addable:
            changed = waiting[-1] if waiting else marker
            raise DifferenceError(paragraph, f"its <{_name(changed)}> was lost, added, moved or changed")
    if waiting:
        raise DifferenceError(paragraph, f"its <{_name(waiting[-1])}> was lost")


def _kept_before(stretches: list[tuple[int, int]]) -> Callable[[int], int]:
    """A marker's place is the number of kept characters before it."""
    totals = [0]
    for _, length in stretches:
        totals.append(totals[-1] + length)

    def place(offset: int) -> int:
        index = bisect_right(stretches, (offset, 0)) - 1
        return 0 if index < 0 else totals[index] + min(stretches[index][1], offset - stretches[index][0])

    return place


def _is_dropped(trees: "Trees", marker: Marker, paragraph: Element) -> bool:
    element: Element | None = marker.element
    owner = marker.element.getparent() if marker.element.tag in _OF_A_CONTROL else marker.element
    if owner in trees.claims and trees.claims[owner].unwrapped:
        return True
    while element is not None and element is not paragraph:
        if element in trees.claims and trees.claims[element].removed:
            return True
        element = element.getparent()
    return False


def _same(trees: "Trees", old: Marker, new: Marker) -> bool:
    if (old.kind, old.look) != (new.kind, new.look):
        return False
    if old.kind == "whole":
        return trees.same(old.element, new.element)
    if old.kind == "open" and old.element.tag == new.element.tag:
        claim = trees.claims.get(old.element)
        mask = mask_of(claim.properties) if claim else {}
        return attributes(old.element, mask) == attributes(new.element, mask)
    return old.element.tag == new.element.tag


def _name(marker: Marker) -> str:
    return local_name(str(marker.element.tag))
