"""`restore`: list backups, make one, bring one back, undo the last patch."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError, nearest
from docpatch.store import snapshots
from docpatch.store.audit import encode_record, record_name
from docpatch.store.digests import digest_file
from docpatch.store.failures import reading
from docpatch.store.journal import Journal, open_journal
from docpatch.store.layout import Name
from docpatch.store.recovery import current_state
from docpatch.store.retention import MAX_BACKUPS, content, newest_with, present_backups
from docpatch.store.review import drop
from docpatch.store.state import Backup, FileChange, PublishedPatch
from docpatch.store.versions import Versions

Merge = Callable[[Path | bytes, Path | bytes, Path | bytes], tuple[bytes, dict[str, Any]]]
"""From a base, our version and a person's, gives theirs with our changes, and a report of those left out."""


def list_backups(versions: Versions) -> dict[str, Any]:
    """The backups, newest first. Writes nothing."""
    versions.require_any()
    with reading(versions.backup_folder):
        backups = present_backups(versions, current_state(versions))
    return {
        "folder": str(versions.backup_folder),
        "fields": ["name", "version", "revision", "reason", "time", "permanent"],
        "rows": [
            [b.name, b.version, b.sha256[:16], b.reason, _timestamp(b.time_s), b.permanent]
            for b in reversed(backups)
        ],
    }


def make_backup(versions: Versions) -> dict[str, Any]:
    """Back up the working version."""
    versions.find()
    with open_journal(versions) as journal:
        working = versions.find()
        seen = journal.observe(working.name)
        backup = newest_with(journal.state, seen.sha256)
        if not (backup and backup.reason == "requested" and _intact(versions, backup)):
            backup = journal.back_up(working.name, "requested")
            journal.commit(None)
    return {
        "revision": seen.revision,
        "version": working.name,
        "backup": backup.name,
        "backup_file": str(versions.backup_folder / backup.name),
    }


def restore(versions: Versions, name: str) -> dict[str, Any]:
    """Bring a backup back as the candidate, so that a person reviews it like any other change."""
    versions.require_any()
    with open_journal(versions) as journal:
        backups = journal.state.backups
        for backup in reversed(backups):
            if name in (backup.name, str(versions.backup_folder / backup.name), backup.sha256[:16]):
                return _bring_back(journal, backup, backup.patch)
    names = [backup.name for backup in reversed(backups)]
    message = f'There is no backup "{name}".{nearest(name, names)} `restore` alone lists them.'
    raise DocpatchError("FILE_NOT_FOUND", message, candidates=names[:MAX_BACKUPS])


def restore_last(versions: Versions, merge: Merge | None = None) -> dict[str, Any]:
    """Undo the last patch in the working version. The accepted file and the original stay as they are.

    What a person has typed since the patch stays, by way of `merge`.
    """
    if versions.find().name == "original" and not versions.folder.is_dir():
        raise _nothing_to_undo()
    with open_journal(versions) as journal:
        state, working = journal.state, versions.find()
        if not (patches := state.patches_in(working.name)):
            return _bring_back(journal, _before_overwriting(journal, working.name), 0)
        last = patches[-1]
        if merge and journal.observe(working.name).sha256 != last.result:
            return _undo_beneath_typing(journal, last, working.name, merge)
        if last.began_candidate and last in state.unaccepted() and _is_next_after_accepted(journal):
            name = drop(journal, "candidate")
            return {**versions.summary(), "backup": name}
        if not last.before:
            raise _nothing_to_undo()
        if not (backup := newest_with(state, last.before)):
            message = f"Only the last {MAX_BACKUPS} patches can be undone. `restore` lists what is left."
            raise DocpatchError("FILE_NOT_FOUND", message)
        return _bring_back(journal, backup, last.before_patch)


def _undo_beneath_typing(
    journal: Journal, last: PublishedPatch, version: Name, merge: Merge
) -> dict[str, Any]:
    typed = journal.layout.paths[version]
    result, before = (content(journal.layout, journal.state, own) for own in (last.result, last.before))
    if result is None or before is None:
        message = (
            f"{typed.name} was edited after that patch, and undoing it now would take those edits too. "
            "Send a patch that reverses it, or bring back one of the backups that `restore` lists."
        )
        raise DocpatchError("REVISION_CONFLICT", message)
    data, report = merge(result, before, typed)
    if report["collisions"] and not report["merged"]:
        message = (
            f"All that the last patch changed in {typed.name} has been edited since, so nothing was undone. "
            "Send a patch that reverses it, or bring back one of the backups that `restore` lists."
        )
        raise DocpatchError("REVISION_CONFLICT", message, collisions=report["collisions"])
    base, sha256 = journal.observe(version).sha256, journal.stage(data)
    record = encode_record(
        {"undone": last.audit, **report}, request_id="undo", base_sha256=base, result_sha256=sha256
    )
    recording = journal.recording(record_name("undo", last.audit + base), record)
    return _as_candidate(journal, sha256, last.before_patch, recording) | report


def _before_overwriting(journal: Journal, working: Name) -> Backup:
    """Find the backup that undoes a patch which was sent with --out over this very file."""
    earlier = [backup for backup in journal.state.backups if backup.reason == "overwritten"]
    if working != "original":
        digests, sha256 = [backup.sha256 for backup in earlier], journal.observe(working).sha256
        earlier = earlier[: digests.index(sha256)] if sha256 in digests else []
    if not earlier:
        raise _nothing_to_undo()
    return earlier[-1]


def _is_next_after_accepted(journal: Journal) -> bool:
    """Whether the candidate builds on the accepted version. A restored one may be older."""
    state = journal.state
    return state.patches_in("candidate")[-1].before_patch == state.accepted_patch


def _bring_back(journal: Journal, backup: Backup, patch: int) -> dict[str, Any]:
    source = journal.layout.backup_folder / backup.name
    kept = snapshots.read(journal.layout, journal.state, backup.sha256) if backup.is_snapshot else source
    if kept is None or journal.stage(kept) != backup.sha256:
        message = (
            f"{source} is no longer what was backed up. Open it to see what it holds, or choose another."
        )
        raise DocpatchError("DAMAGED_FILE", message, file=str(source))
    return _as_candidate(journal, backup.sha256, patch) | {"restored": backup.name}


def _as_candidate(
    journal: Journal, sha256: str, patch: int, prepare: Callable[[], None] | None = None
) -> dict[str, Any]:
    """Publish the temporary file, whose last patch is `patch`."""
    state = journal.state
    answer = {"revision": sha256[:16], "version": "candidate", "file": str(journal.layout.candidate)}
    # Restoring settles no conflict: only what was unknown is noted.
    if not state.original:
        journal.note_original()
    if not state.baseline:
        journal.note_baseline()
    old = journal.observe("candidate").sha256
    if old:
        answer["backup"] = journal.back_up("candidate", "replaced").name
    state.candidate_patch = patch
    journal.commit(FileChange("temporary", "candidate", old, sha256), prepare)
    return answer


def _intact(versions: Versions, backup: Backup) -> bool:
    return digest_file(versions.backup_folder / backup.name).sha256 == backup.sha256


def _nothing_to_undo() -> DocpatchError:
    return DocpatchError("NO_CANDIDATE", "There is no patch to undo. `restore` alone lists the backups.")


def _timestamp(time_s: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time_s))
