"""Reads versions for the store: what a person changed, and how that stands to our changes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from docpatch.compare import merging, parts, report
from docpatch.compare.changes import Change, Comparison
from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.protocol.addresses import excerpt
from docpatch.store.layout import Standing
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle

File = Path | bytes

_MOST_COLLISIONS = 50
_LONGEST_TEXT = 300


@contextmanager
def opened(*files: File) -> Iterator[list[FormatModel]]:
    with ExitStack() as stack:
        yield [open_model(stack.enter_context(Package(file))) for file in files]


def describe(old: File, new: File) -> list[Any]:
    with opened(old, new) as models:
        comparison = Comparison(*models)
        return report.briefly(comparison, comparison.changes)


def standing(before: File | None, ours: File, theirs: File) -> Standing:
    """Without the earlier file, only two that say the same are known to be at one."""
    if before is None:
        with opened(ours, theirs) as models:
            return "apart" if _edits(Comparison(*models).changes) else "same"
    with opened(before, ours, theirs) as (base, own, other):
        their_side = Comparison(base, other)
        if not _edits(their_side.changes):
            return "same"
        found = merging.sort(Comparison(base, own), their_side)
        return "apart" if _edits(found.free + found.colliding) else "ahead"


def is_lacking(before: File, result: File, later: File) -> bool:
    """Whether a later file has none of a patch's changes, and nothing in their place."""
    with opened(before, result, later) as (base, own, other):
        found = merging.sort(Comparison(base, own), Comparison(base, other))
        return bool(found.free) and not found.held and not found.colliding


def is_alike(one: File, other: File) -> bool:
    """Whether two files are versions of one document, by the text that they share."""
    with opened(one, other) as models:
        if models[0].format != models[1].format:
            return False
        first, second = (
            {paragraph.text for paragraph in own.paragraphs_for(Needle(".", regex=True))} for own in models
        )
        return len(first & second) * 2 >= max(len(first), len(second), 1)


def merged(before: File, ours: File, theirs: File) -> tuple[bytes, dict[str, Any]]:
    """Their file with our changes that do not collide with theirs, and a report."""
    from docpatch.compare.carry import run

    with opened(before, ours, theirs) as (base, own, other):
        our_side, their_side = Comparison(base, own), Comparison(base, other)
        found = merging.sort(our_side, their_side)
        data, left_out = run.all_that_verify(
            found.free, lambda changes: run.carried(our_side, changes, Comparison(base, run.editable(other)))
        )
        colliding = [*found.colliding, *(change for change in left_out if change.shown)]
        collisions = [_collision(our_side, their_side, change) for change in colliding[:_MOST_COLLISIONS]]
    answer: dict[str, Any] = {"merged": len(found.free) - len(left_out), "collisions": collisions}
    if (more := len(colliding) - _MOST_COLLISIONS) > 0:
        answer["more_collisions"] = more
    return data, answer


def _collision(ours: Comparison, theirs: Comparison, change: Change) -> dict[str, str]:
    """`at` is where it is in the person's file, if it is still there."""
    each = change.shown[0]
    found = {"change": each.change, "before": each.before, "ours": each.after}
    element = theirs.forth.of(each.old.element) if each.old else None
    if each.old and element is not None and each.old.kind != "body":
        node = each.old._replace(part=theirs.new.package.part_of(element) or "", element=element)
        same = (own for own in theirs.differences if own.old == each.old and own.aspect == each.aspect)
        text = theirs.new.text(node) if each.is_text else "; ".join(own.after for own in same)
        found = {"at": theirs.new.path(node), **found, "theirs": text}
    elif each.old:
        found["theirs"] = ""
    return {name: excerpt(value, _LONGEST_TEXT) for name, value in found.items()}


def _edits(changes: list[Change]) -> list[Change]:
    return [change for change in changes if not all(map(parts.is_bookkeeping, change.shown))]
