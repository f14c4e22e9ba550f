"""Notices that a person changed a file that our work builds on, and says what each side has."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store.audit import read_record
from docpatch.store.digests import Seen, look
from docpatch.store.files import is_file
from docpatch.store.layout import Layout, Name
from docpatch.store.retention import newest_with
from docpatch.store.state import Patch, State

Describe = Callable[[Path, Path], list[Any]]

MAX_LISTED_CHANGES = 20


def check_original(layout: Layout, state: State, describe: Describe | None) -> Seen | None:
    """Raise ORIGINAL_CHANGED, or return the original as checked."""
    ours = layout.first("candidate", "accepted")
    if not ours or not state.original:
        return None
    now = look(layout.original, state.original)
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


def check_baseline(layout: Layout, state: State, describe: Describe | None) -> Seen | None:
    """Raise BASELINE_CHANGED, or return the accepted file as checked."""
    if not state.baseline:
        return None
    now = look(layout.accepted, state.baseline)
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


def _harmless(layout: Layout, state: State, now: Seen, known: Seen, *later: Name) -> bool:
    """Whether a file is unchanged, gone, or a copy of what a later version is or grew from."""
    return (
        now.sha256 in (known.sha256, "")
        or any(patch.result == now.sha256 for name in later for patch in state.patches_in(name))
        or any(look(layout.paths[name]).sha256 == now.sha256 for name in later)
    )


def _their_side(
    layout: Layout, state: State, version: Name, known: Seen, describe: Describe | None
) -> dict[str, Any]:
    side: dict[str, Any] = {"their_file": str(layout.paths[version])}
    backup = newest_with(state, known.sha256)
    if backup and is_file(before := layout.backup_folder / backup.name):
        side["their_file_before"] = str(before)
        if describe:
            with suppress(DocpatchError):  # Their file may be half saved, or no document at all.
                side |= _listed("their_changes", describe(before, layout.paths[version]))
    return side


def _our_side(layout: Layout, path: Path, patches: list[Patch]) -> dict[str, Any]:
    changes = []
    for patch in patches:
        record = read_record(layout.audit_folder / patch.audit)
        if record and isinstance(record.changes, list):
            changes += record.changes
    return {"our_file": str(path), **_listed("our_changes", changes)}


def _listed(key: str, changes: list[Any]) -> dict[str, Any]:
    omitted = len(changes) - MAX_LISTED_CHANGES
    return {key: changes[:MAX_LISTED_CHANGES]} | ({f"{key}_omitted": omitted} if omitted > 0 else {})
