"""Detects that a person changed the original or the accepted file meanwhile, and reports both sides' changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store.audit import read_record
from docpatch.store.digests import FileDigest, digest_file
from docpatch.store.files import is_file
from docpatch.store.layout import DocumentPaths, Name
from docpatch.store.retention import newest_with
from docpatch.store.state import PublishedPatch, State

Describe = Callable[[Path, Path], list[Any]]

MAX_LISTED_CHANGES = 20


def check_original(layout: DocumentPaths, state: State, describe: Describe | None) -> FileDigest | None:
    """Raise ORIGINAL_CHANGED, or return the original as checked."""
    ours = layout.first("candidate", "accepted")
    if not ours or not state.original:
        return None
    now = digest_file(layout.original, state.original)
    if _harmless(layout, state, now, state.original, "accepted", "candidate"):
        return now
    raise DocpatchError(
        "ORIGINAL_CHANGED",
        f"{layout.original.name} was changed after work began, and {ours.path.name} lacks that change. "
        "Ask which to continue from: `discard --all` continues from the person's file (ours go to the "
        f"backups); `apply --use {ours.name}` continues from ours. `--use` reads either.",
        **_their_side(layout, state, "original", state.original, describe),
        **_our_side(layout, ours.path, state.patches_in(ours.name)),
    )


def check_baseline(layout: DocumentPaths, state: State, describe: Describe | None) -> FileDigest | None:
    """Raise BASELINE_CHANGED, or return the accepted file as checked."""
    if not state.baseline:
        return None
    now = digest_file(layout.accepted, state.baseline)
    if _harmless(layout, state, now, state.baseline, "candidate"):
        return now
    raise DocpatchError(
        "BASELINE_CHANGED",
        f"{layout.accepted.name} was changed while a candidate waited, and the candidate lacks that change. "
        "Ask which to continue from: `discard` or `apply --restart-from-baseline` continues from the "
        "person's file (the candidate goes to the backups); `apply --use candidate` continues from ours.",
        **_their_side(layout, state, "accepted", state.baseline, describe),
        **_our_side(layout, layout.candidate, state.unaccepted()),
    )


def _harmless(layout: DocumentPaths, state: State, now: FileDigest, known: FileDigest, *later: Name) -> bool:
    """Whether a changed file loses nothing: it is gone, or equals a later version or that version's base."""
    return (
        now.sha256 in (known.sha256, "")
        or any(patch.result == now.sha256 for name in later for patch in state.patches_in(name))
        or any(digest_file(layout.paths[name]).sha256 == now.sha256 for name in later)
    )


def _their_side(
    layout: DocumentPaths, state: State, version: Name, known: FileDigest, describe: Describe | None
) -> dict[str, Any]:
    side: dict[str, Any] = {"their_file": str(layout.paths[version])}
    backup = newest_with(state, known.sha256)
    if backup and is_file(before := layout.backup_folder / backup.name):
        side["their_file_before"] = str(before)
        if describe:
            with suppress(DocpatchError):  # Their file may be half saved, or no document at all.
                side |= _listed("their_changes", describe(before, layout.paths[version]))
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
