"""Which backups there are, and which may go."""

import re
from contextlib import suppress

from docpatch.errors import DocpatchError
from docpatch.store.digests import glance, look
from docpatch.store.layout import Layout
from docpatch.store.state import Backup, State

MAX_BACKUPS = 20


def number_of(backup: Backup) -> int:
    return int(backup.name.partition("-")[0])


def present_backups(layout: Layout, state: State) -> list[Backup]:
    """The backups in the folder, oldest first. One that the state has lost may be all that is left."""
    known = {backup.name: backup for backup in state.backups}
    found = []
    for path in layout.backup_folder.iterdir() if layout.backup_folder.is_dir() else ():
        for version in layout.paths:
            if re.fullmatch(rf"[0-9]+-{version}{re.escape(layout.original.suffix)}", path.name, re.I):
                found.append(
                    known.get(path.name)
                    or Backup(
                        path.name, version, look(path).sha256, "found", int(path.lstat().st_mtime), True
                    )
                )
    return sorted(found, key=number_of)


def newest_with(state: State, sha256: str) -> Backup | None:
    """The latest backup of these bytes."""
    return next((backup for backup in reversed(state.backups) if backup.sha256 == sha256), None)


def prune(layout: Layout, state: State) -> None:
    """Delete the oldest backups of our own work. Requested ones count apart, so patches push none out."""
    baseline = state.baseline and newest_with(state, state.baseline.sha256)
    prunable = [backup for backup in state.backups if not backup.permanent and backup is not baseline]
    for requested in (False, True):
        for backup in [b for b in prunable if (b.reason == "requested") == requested][:-MAX_BACKUPS]:
            path = layout.backup_folder / backup.name
            with suppress(OSError, DocpatchError):
                # Somebody may have opened the backup itself and typed in it.
                if glance(path) == backup.glance or look(path).sha256 == backup.sha256:
                    path.unlink()
