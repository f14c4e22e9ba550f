"""Detects that a person changed the original or the accepted file meanwhile, and reports both sides' changes."""

from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package.archive import Archive
from docpatch.store.audit import read_record
from docpatch.store.digests import ABSENT, FileDigest, digest_file
from docpatch.store.layout import DocumentPaths, Name, Standing, Version
from docpatch.store.retention import content
from docpatch.store.state import PublishedPatch, State

MAX_LISTED_CHANGES = 20

# Copying a folder takes no longer than this, though it may give its files new times in any order.
_COPYING_S = 60
_SAVED_WHEN = "docProps/core.xml"


def overtaking(layout: DocumentPaths, state: State) -> Version | None:
    """A person's file that has changed and holds all our edits. Work goes on from it."""
    for name in ("original", "accepted"):
        if _standing(layout, state, name)[1] == "ahead":
            return Version(name, layout.paths[name])
    return None


def in_conflict(layout: DocumentPaths, state: State) -> list[Name]:
    """The person's files that have changes which ours lack, the nearest first."""
    return [name for name in ("accepted", "original") if _standing(layout, state, name)[1] == "apart"]


def reviewed_version(layout: DocumentPaths, state: State) -> Path:
    """The accepted file, whatever waits for review; or the original, if that has overtaken it."""
    state.candidate_patch = 0
    accepted = copy(layout)
    accepted.paths = layout.paths | {"candidate": layout.folder / "none"}
    if _standing(accepted, state, "original")[1] == "ahead":
        return layout.original
    check_original(accepted, state)
    return layout.accepted


def check_original(layout: DocumentPaths, state: State) -> FileDigest | None:
    """Raise ORIGINAL_CHANGED, or return the original as checked."""
    return _check(layout, state, "original")


def check_baseline(layout: DocumentPaths, state: State) -> FileDigest | None:
    """Raise BASELINE_CHANGED, or return the accepted file as checked."""
    return _check(layout, state, "accepted")


def _check(layout: DocumentPaths, state: State, name: Name) -> FileDigest | None:
    now, standing = _standing(layout, state, name)
    ours, theirs = layout.first("candidate", "accepted"), layout.paths[name]
    if standing == "same" or ours is None:
        return now
    if standing == "ahead":
        raise DocpatchError("NO_CANDIDATE", f"No edits are waiting for review: {theirs.name} holds them all.")
    known = state.known(name)
    ways = "`merge` keeps both sides' work as a new candidate; " * bool(known)
    ways += f"`apply --use {name}` continues from the person's file; `apply --use {ours.name}` from ours"
    raise DocpatchError(
        "ORIGINAL_CHANGED" if name == "original" else "BASELINE_CHANGED",
        f"{theirs.name} was changed after work began, and {ours.path.name} lacks that change. "
        f"Ask how to go on: {ways}. `--use` reads either.",
        **_their_side(layout, state, name, known),
        **_our_side(
            layout, ours.path, state.patches_in(ours.name) if name == "original" else state.unaccepted()
        ),
    )


def _standing(layout: DocumentPaths, state: State, name: Name) -> tuple[FileDigest | None, Standing]:
    """How the original or the accepted file stands to our later versions."""
    later: tuple[Name, ...] = ("candidate", "accepted") if name == "original" else ("candidate",)
    known, path = state.known(name), layout.paths[name]
    if not (ours := layout.first(*later)) or not (known or _was_saved_since(path, ours.path)):
        return None, "same"
    now = digest_file(path, known)
    if _harmless(layout, state, now, known or ABSENT, *later):
        return now, "same"
    if layout.judge is None:
        return now, "apart"
    key = (known and known.sha256, digest_file(ours.path).sha256, now.sha256)
    if key not in layout.standings:
        layout.standings[key] = "apart"
        before = content(layout, state, known.sha256) if known else None
        with suppress(DocpatchError):  # Their file may be half saved, or no document at all.
            layout.standings[key] = layout.judge.standing(before, ours.path, path)
    return now, layout.standings[key]


def _was_saved_since(theirs: Path, ours: Path) -> bool:
    """Without records, only the files can tell. A version of ours has most members just as its source has them."""
    try:
        later_s = theirs.stat().st_mtime - ours.stat().st_mtime
        if not 0 < later_s <= _COPYING_S:
            return later_s > 0
        with closing(Archive(theirs)) as one, closing(Archive(ours)) as other:
            first, second = ({m.name: (m.timestamp, m.crc) for m in own.members} for own in (one, other))
    except (OSError, DocpatchError):
        return False
    is_redated = any(second[name][0] != stamp[0] for name, stamp in first.items() if name in second)
    return is_redated or first.get(_SAVED_WHEN) != second.get(_SAVED_WHEN)


def _harmless(layout: DocumentPaths, state: State, now: FileDigest, known: FileDigest, *later: Name) -> bool:
    """Whether a changed file loses nothing: it is gone, or equals a later version or that version's base."""
    return (
        now.sha256 in (known.sha256, "")
        or any(patch.result == now.sha256 for name in later for patch in state.patches_in(name))
        or any(digest_file(layout.paths[name]).sha256 == now.sha256 for name in later)
    )


def _their_side(
    layout: DocumentPaths, state: State, version: Name, known: FileDigest | None
) -> dict[str, Any]:
    side: dict[str, Any] = {"their_file": str(layout.paths[version])}
    before = content(layout, state, known.sha256) if known else None
    if isinstance(before, Path):
        side["their_file_before"] = str(before)
    if before and layout.judge:
        with suppress(DocpatchError):
            side |= _listed("their_changes", layout.judge.describe(before, layout.paths[version]))
    return side


def _our_side(layout: DocumentPaths, path: Path, patches: list[PublishedPatch]) -> dict[str, Any]:
    changes = []
    for patch in patches:
        record = read_record(layout.audit_folder / patch.audit)
        if record and isinstance(record.changes, list):
            changes += record.changes
    return {"our_file": str(path), **_listed("our_changes", changes)}


def _listed(key: str, changes: list[Any]) -> dict[str, Any]:
    omitted = len(changes) - MAX_LISTED_CHANGES
    return {key: changes[:MAX_LISTED_CHANGES]} | ({f"{key}_omitted": omitted} if omitted > 0 else {})
