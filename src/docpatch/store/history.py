"""`forget`: says what a document's history holds, and removes it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store.audit import read_record
from docpatch.store.digests import digest_file
from docpatch.store.failures import reading, writing
from docpatch.store.files import is_file
from docpatch.store.lock import locked
from docpatch.store.recovery import current_state, recover
from docpatch.store.retention import present_backups
from docpatch.store.versions import Versions


def describe(versions: Versions) -> dict[str, Any]:
    """What `remove` would take. Writes nothing."""
    versions.require_any()
    with reading(versions.folder):
        files = _files(versions)
        backups = present_backups(versions, current_state(versions))
        now = {digest_file(path).sha256 for path in versions.paths.values()}
        holds = {
            "backups": len(backups),
            "audit_records": sum(
                path.parent == versions.audit_folder or path == versions.sidecar for path in files
            ),
            "bytes": sum(path.lstat().st_size for path in files),
        }
    last_copies = [backup.name for backup in backups if backup.permanent and backup.sha256 not in now]
    return {
        "folder": str(versions.folder),
        "holds": holds | ({"last_copies_of_a_persons_work": last_copies} if last_copies else {}),
        "kept": [str(path) for path in versions.paths.values() if is_file(path)],
    }


def remove(versions: Versions) -> dict[str, Any]:
    """The state, which holds only digests, stays while it guards a candidate or an accepted file."""
    answer = describe(versions)
    with writing(versions.folder):
        if not versions.folder.is_dir():
            _unlink(_files(versions))
            return answer
        with locked(versions.folder / "lock", list(versions.paths.values()), remove=True):
            recover(versions)
            answer = describe(versions)
            _unlink(_files(versions))
            if not versions.first("candidate", "accepted"):
                versions.state_file.unlink(missing_ok=True)
        for folder in [
            *(Path(own) for own, *_ in os.walk(versions.folder, topdown=False)),
            versions.folder.parent,
        ]:
            with suppress(OSError):  # It is not empty.
                folder.rmdir()
    return answer


def _files(versions: Versions) -> list[Path]:
    """Selections and grants stay, since without them a patch could reach further."""
    if versions.folder.is_symlink() or versions.folder.parent.is_symlink():
        message = (
            f"{versions.folder} is reached through a link, so it may hold other files. Remove it yourself."
        )
        raise DocpatchError("INVALID_REQUEST", message)
    kept = (versions.folder / "lock", versions.state_file, versions.selection_file)
    paths = (Path(folder, name) for folder, _, names in os.walk(versions.folder) for name in names)
    found = [path for path in paths if path not in kept and not path.name.startswith("grant-")]
    return found + [versions.sidecar] * (read_record(versions.sidecar) is not None)


def _unlink(paths: list[Path]) -> None:
    for path in paths:
        if os.name == "nt":  # Windows does not delete the backup of a read-only file.
            path.chmod(0o600)
        path.unlink(missing_ok=True)
