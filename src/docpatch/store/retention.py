"""Lists the backups, and deletes old ones."""

import re
from contextlib import suppress
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.store import snapshots
from docpatch.store.digests import digest_file, size_and_mtime
from docpatch.store.layout import DocumentPaths
from docpatch.store.state import Backup, State

MAX_BACKUPS = 20


def number_of(backup: Backup) -> int:
    return int(backup.name.partition("-")[0])


def present_backups(layout: DocumentPaths, state: State) -> list[Backup]:
    """The backups in the folder, oldest first, including those that the state file does not list."""
    known = {backup.name: backup for backup in state.backups}
    found = [
        own for own in state.backups if own.is_snapshot and not (layout.backup_folder / own.name).exists()
    ]
    found = [own for own in found if snapshots.is_listed(layout, own.sha256)]
    for path in layout.backup_folder.iterdir() if layout.backup_folder.is_dir() else ():
        for version in layout.paths:
            if re.fullmatch(rf"[0-9]+-{version}{re.escape(layout.original.suffix)}", path.name, re.I):
                found.append(
                    known.get(path.name)
                    or Backup(
                        path.name,
                        version,
                        digest_file(path).sha256,
                        "found",
                        int(path.lstat().st_mtime),
                        True,
                    )
                )
    return sorted(found, key=number_of)


def newest_with(state: State, sha256: str) -> Backup | None:
    """The latest backup of these bytes."""
    return next((backup for backup in reversed(state.backups) if backup.sha256 == sha256), None)


def content(layout: DocumentPaths, state: State, sha256: str) -> Path | bytes | None:
    """The file with this digest, if it was kept and is intact."""
    paths = (layout.backup_folder / own.name for own in reversed(state.backups) if own.sha256 == sha256)
    return next((path for path in paths if digest_file(path).sha256 == sha256), None) or snapshots.read(
        layout, state, sha256
    )


def prune(layout: DocumentPaths, state: State) -> None:
    """Delete the oldest backups of our own work. Those that were asked for have a limit of their own."""
    baseline = state.baseline and newest_with(state, state.baseline.sha256)
    prunable = [backup for backup in state.backups if not backup.permanent and backup is not baseline]
    expired = []
    for requested in (False, True):
        for backup in [b for b in prunable if (b.reason == "requested") == requested][:-MAX_BACKUPS]:
            expired.append(backup)
            path = layout.backup_folder / backup.name
            with suppress(OSError, DocpatchError):
                # Somebody may have opened the backup itself and typed in it.
                if size_and_mtime(path) == backup.glance or digest_file(path).sha256 == backup.sha256:
                    path.unlink()
    # Undoing a patch, or finding that it was lost, needs its result even after a person has saved over that.
    results = [
        patch.result for name in ("accepted", "candidate") for patch in state.patches_in(name)[-MAX_BACKUPS:]
    ]
    snapshots.keep_only(
        layout, [*results, *(b.sha256 for b in state.backups if b.is_snapshot and b not in expired)]
    )
