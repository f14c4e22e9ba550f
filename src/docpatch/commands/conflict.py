"""A conflict on the review page: both sides' changes, and the three ways on."""

from typing import Any, Literal

from docpatch.commands import judge, merge
from docpatch.compare import merging
from docpatch.compare.changes import Comparison
from docpatch.compare.page import panels
from docpatch.compare.page.markup import serialized
from docpatch.store import conflicts, review
from docpatch.store.digests import digest_file
from docpatch.store.journal import open_journal
from docpatch.store.recovery import current_state
from docpatch.store.retention import content
from docpatch.store.versions import Versions, review_token

Way = Literal["both", "theirs", "ours"]


def view(versions: Versions) -> dict[str, Any] | None:
    state = current_state(versions)
    if conflicts.overtaking(versions, state) or not (names := conflicts.in_conflict(versions, state)):
        return None
    token, known = _token(versions), state.known(names[0])
    before = content(versions, state, known.sha256) if known else None
    ours, theirs = versions.find().path, versions.paths[names[0]]
    with judge.opened(before or ours, ours, theirs) as (base, own, other):
        sides = Comparison(base, own), Comparison(base, other)
        colliding = merging.sort(*sides).colliding
        return {
            "conflict": token,
            "can_merge": bool(before),
            "document": serialized(panels.conflict(*sides, colliding)),
        }


def settle(versions: Versions, token: str, way: Way) -> dict[str, Any]:
    """Whatever is given up goes to the backups."""
    if token != _token(versions):
        raise review.stale()
    if way == "both":
        return merge.merge(versions)
    if way == "theirs":
        return review.discard(
            versions, "original" in conflicts.in_conflict(versions, current_state(versions))
        )
    with open_journal(versions) as journal:
        journal.note_original()
        if versions.first("candidate"):
            journal.note_baseline()
        journal.commit(None)
    return {}


def _token(versions: Versions) -> str:
    return review_token("".join(digest_file(path).sha256 for path in versions.paths.values()), None)
