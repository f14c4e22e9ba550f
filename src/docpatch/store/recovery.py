"""Finishes or undoes the command that a journal file describes.

The journal is the next state, written before anything else changes. One rename or removal then makes
the command take effect, and renaming the journal over the state ends it. A person may edit any file
between a crash and the next command, so what happened is judged from the files.
"""

import os
from contextlib import suppress

from docpatch.store.audit import read_record
from docpatch.store.digests import digest_file
from docpatch.store.files import is_file, replace
from docpatch.store.layout import DocumentPaths
from docpatch.store.state import FileChange, PendingCommit, State, read_state


def current_state(layout: DocumentPaths) -> State:
    """The state as recovery would leave it. Writes nothing and needs no lock."""
    following = read_state(layout.journal_file)
    if following and _took_effect(layout, following.pending.step):
        state = following
    else:
        state = read_state(layout.state_file) or State()
    state.pending = PendingCommit()
    if not is_file(layout.accepted):
        state.accepted_patch = 0
    if not is_file(layout.candidate):
        state.candidate_patch, state.baseline = 0, None
    if not layout.first("candidate", "accepted"):
        state.original = None
    return state


def recover(layout: DocumentPaths) -> None:
    """Leave no journal and no temporary file. The caller holds the lock."""
    if os.path.lexists(layout.journal_file):
        following = read_state(layout.journal_file)
        if following and _took_effect(layout, following.pending.step):
            replace(layout.journal_file, layout.state_file)
        else:
            if following:
                _roll_back(layout, following.pending)
            layout.journal_file.unlink()
    if os.path.lexists(layout.temporary):
        layout.temporary.unlink()
    if os.path.lexists(layout.spare_link):
        with suppress(OSError):  # Windows refuses while the document is open in Office.
            layout.spare_link.unlink()


def _took_effect(layout: DocumentPaths, step: FileChange | None) -> bool:
    if step is None:
        return False
    now = digest_file(layout.paths[step.target]).sha256
    if now == step.new != step.old:
        return True
    if step.source is None:
        return False
    source = layout.temporary if step.source == "temporary" else layout.candidate
    return not is_file(source) and (now != step.old or step.old == step.new)


def _roll_back(layout: DocumentPaths, pending: PendingCommit) -> None:
    for backup in pending.backups:
        path = layout.backup_folder / backup.name
        # A whole backup of what is no longer in its place may be the last copy.
        if not digest_file(path).sha256 == backup.sha256 != digest_file(layout.paths[backup.version]).sha256:
            path.unlink(missing_ok=True)
    if pending.audit:
        (layout.audit_folder / pending.audit).unlink(missing_ok=True)
    if pending.sidecar and pending.step:
        record = read_record(layout.sidecar)
        if is_file(earlier := layout.audit_folder / pending.sidecar):
            replace(earlier, layout.sidecar)
        elif record and record.result_sha256 == pending.step.new != pending.step.old:
            layout.sidecar.unlink()
