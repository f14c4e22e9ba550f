"""Changes one of a document's files under its lock, all or nothing. `recovery` finishes an interrupted change."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.archive import LARGE_BYTES
from docpatch.package.background import alongside
from docpatch.store import snapshots
from docpatch.store.digests import FileDigest, digest_file, size_and_mtime
from docpatch.store.failures import moving, require_replaceable, writing
from docpatch.store.files import (
    copy_new,
    is_file,
    publish,
    replace,
    sweep_once,
    sync_file,
    sync_folder,
    write_new,
)
from docpatch.store.layout import DocumentPaths, Name
from docpatch.store.lock import locked
from docpatch.store.permissions import create_folder, create_hidden_folder
from docpatch.store.recovery import current_state, recover
from docpatch.store.retention import newest_with, number_of, present_backups, prune
from docpatch.store.state import Backup, FileChange, PendingCommit, PublishedPatch, Reason


@contextmanager
def open_journal(layout: DocumentPaths, *, wait: bool = True) -> Iterator["Journal"]:
    """Lock a document, finish what a killed command left, and clean up afterwards."""
    like = list(layout.paths.values())
    with writing(layout.candidate):
        create_hidden_folder(layout.folder.parent)
        create_folder(layout.folder, like)
        sweep_once(layout.original.parent)
        with locked(layout.folder / "lock", like, wait=wait):
            recover(layout)
            try:
                yield Journal(layout)
            finally:
                with suppress(OSError, DocpatchError):  # The next command will try again.
                    recover(layout)


class Journal:
    """Collects a change: edit `state`, ask for backups, then `commit`."""

    def __init__(self, layout: DocumentPaths) -> None:
        self.layout = layout
        self.like = list(layout.paths.values())
        self.state = current_state(layout)
        self.state.backups = present_backups(layout, self.state)
        self._expected: dict[Name, FileDigest] = {}

    def observe(self, version: Name, known: FileDigest | None = None) -> FileDigest:
        """Read a version's digest. The commit is refused if the file changes after this."""
        if version not in self._expected:
            self._expected[version] = digest_file(self.layout.paths[version], known)
        return self._expected[version]

    def expect(self, version: Name, seen: FileDigest) -> None:
        """Like `observe`, with a digest that the caller has already read."""
        self._expected[version] = seen

    def note_original(self) -> None:
        """Record the original's present digest, by which later changes to it are detected."""
        self.state.original = self._noted("original", self.state.original)

    def note_baseline(self) -> None:
        """Likewise for the accepted file, while a candidate waits."""
        self.state.baseline = self._noted("accepted", self.state.baseline)

    def _noted(self, version: Name, known: FileDigest | None) -> FileDigest:
        """A merge settles a conflict only for as long as its candidate stands, so it leaves the record as it is."""
        seen = self._first_seen(version, known)
        if known and self.state.merged(version) == seen.sha256:
            return known
        for patch in self.state.unaccepted() if is_file(self.layout.paths[version]) else ():
            patch.merged = {name: own for name, own in patch.merged.items() if name != version}
        return seen

    def _first_seen(self, version: Name, known: FileDigest | None) -> FileDigest:
        """Read a version's digest and back the file up, so that a person's later changes can be listed."""
        seen = self.observe(version, known)
        if not seen.sha256:
            return known or seen  # It may only have been moved away for a while.
        backup = newest_with(self.state, seen.sha256)
        if backup and version == "original":
            backup.permanent = True
        elif not backup:
            self.back_up(version, "first seen")
        return seen

    def back_up(self, version: Name, reason: Reason, *, as_file: bool = False) -> Backup:
        """Have the commit make a backup of a version as it is now. A large one of ours is kept as a snapshot."""
        state, sha256 = self.state, self.observe(version).sha256
        # Bytes that no patch of ours gave are a person's; one permanent copy of them is enough.
        ours = any(patch.result == sha256 for patch in state.patches)
        permanent = version == "original" or not (ours or self._holds_for_good(sha256))
        number = max(map(number_of, state.backups), default=0) + 1
        name = f"{number:04}-{version}{self.layout.original.suffix}"
        backup = Backup(name, version, sha256, reason, int(time.time()), permanent, state.last_patch(version))
        backup.glance = size_and_mtime(self.layout.paths[version])
        state.backups.append(backup)
        may_be_snapshot = not (permanent or as_file or reason in ("requested", "overwritten"))
        backup.is_snapshot = may_be_snapshot and snapshots.secure(self.layout, state, sha256)
        if not backup.is_snapshot:
            state.pending.backups.append(backup)
        return backup

    def _holds_for_good(self, sha256: str) -> bool:
        return any(
            backup.permanent
            and backup.sha256 == sha256
            and backup.reason != "first seen"  # Those are not synced.
            and digest_file(self.layout.backup_folder / backup.name).sha256 == sha256
            for backup in self.state.backups
        )

    def commit_patch(self, patch: PublishedPatch, record: bytes) -> None:
        """Make the temporary file the candidate, as the result of a patch with this audit record."""
        self.state.patches.append(patch)
        self.state.candidate_patch = len(self.state.patches)
        self.note_original()
        self.note_baseline()
        old = self.observe("candidate").sha256
        self.commit(
            FileChange("temporary", "candidate", old, patch.result), self.recording(patch.audit, record)
        )

    def recording(self, name: str, record: bytes) -> Callable[[], None]:
        """The `prepare` of a commit that has this audit record."""
        folder, self.state.pending.audit = self.layout.audit_folder, name

        def write_record() -> None:
            create_folder(folder, self.like)
            (folder / name).unlink(missing_ok=True)
            write_new(folder / name, record, self.like)
            sync_folder(folder)

        return write_record

    def stage(self, content: Path | bytes) -> str:
        """Make this the temporary file, and return its digest."""
        temporary = self.layout.temporary
        with writing(self.layout.candidate):
            temporary.unlink(missing_ok=True)
            if isinstance(content, Path):
                copy_new(content, temporary, self.like)
            else:
                write_new(temporary, content, self.like)
        return digest_file(temporary).sha256

    def commit(self, step: FileChange | None, prepare: Callable[[], None] | None = None) -> None:
        """Make the change. `prepare` writes the audit record, which must be there before the file is."""
        layout, state = self.layout, self.state
        state.pending.step = step
        with writing(layout.paths[step.target] if step else layout.backup_folder):
            if step:
                require_replaceable(layout.paths[step.target])
            write_new(layout.journal_file, msgspec.json.encode(state), self.like)
            if prepare:
                prepare()
            if state.pending.backups:
                create_folder(layout.backup_folder, self.like)
            sync_folder(layout.folder)
            self._keep_and_step(step)
        with suppress(OSError, DocpatchError):  # The change stands, and recovery will end the journal.
            if step:
                replace(layout.journal_file, layout.state_file)
            if step and step.source == "temporary" and step.target == "candidate":
                snapshots.keep(layout, state, layout.candidate, step.new)
            prune(layout, state)
        state.pending = PendingCommit()
        if step:
            self._expected[step.target] = FileDigest(step.new)

    def _keep_and_step(self, step: FileChange | None) -> None:
        layout = self.layout
        leaving = None
        with self._syncing_temporary() if step and step.source == "temporary" else nullcontext():
            for backup in self.state.pending.backups:
                if step and backup.version == step.target:
                    leaving = backup
                else:
                    self._copy(backup)
        signatures = {version: size_and_mtime(layout.paths[version]) for version in self._expected}
        for version in self._expected:
            self._confirm(version)
        if leaving and not self._link(leaving):
            self._copy(leaving)
            self._confirm(leaving.version)
        if any(backup.reason != "first seen" for backup in self.state.pending.backups):
            sync_folder(layout.backup_folder)
        # Hashing and syncing took time, in which somebody may have saved.
        for version, before in signatures.items():
            if size_and_mtime(layout.paths[version]) != before:
                raise changed_meanwhile(layout.paths[version])
        if step is None:
            replace(layout.journal_file, layout.state_file)
            return
        target = layout.paths[step.target]
        with self._keeping_a_late_save(leaving):
            if step.source is None:
                target.unlink()
            elif step.source == "temporary":
                publish(layout.temporary, target, self.like)
            else:
                with moving(layout.candidate):
                    publish(layout.candidate, target, self.like)
        sync_folder(target.parent)

    def _syncing_temporary(self) -> AbstractContextManager[None]:
        path = self.layout.temporary
        return alongside(lambda: sync_file(path), is_long=path.stat().st_size > LARGE_BYTES)

    @contextmanager
    def _keeping_a_late_save(self, leaving: Backup | None) -> Iterator[None]:
        """On Windows a backup is a copy, which misses a save made just before the step. A spare link holds that."""
        if os.name != "nt" or leaving is None:
            yield
            return
        spare, backup = self.layout.spare_link, self.layout.backup_folder / leaving.name
        is_linked = False
        with suppress(OSError):  # Not every disk has links.
            spare.unlink(missing_ok=True)
            os.link(self.layout.paths[leaving.version], spare)
            is_linked = True
        yield
        with suppress(OSError):  # The step stands. If it had failed, recovery would remove the link.
            if is_linked and size_and_mtime(spare) != leaving.glance:
                replace(spare, backup)
            spare.unlink(missing_ok=True)

    def _confirm(self, version: Name) -> None:
        path, seen = self.layout.paths[version], self._expected[version]
        if digest_file(path, seen).sha256 != seen.sha256:
            raise changed_meanwhile(path)

    def _copy(self, backup: Backup) -> None:
        path = self.layout.backup_folder / backup.name
        copy_new(self.layout.paths[backup.version], path, self.like)
        if backup.reason != "first seen":  # That file stays where it is, so a power cut loses nothing.
            sync_file(path)

    def _link(self, backup: Backup) -> bool:
        """Back up a file as a hard link, which is safe since its only other name is about to go."""
        source = self.layout.paths[backup.version]
        try:
            # On Windows the step fails if Office has the file open, and the link could then not be removed.
            if sys.platform == "win32" or source.is_symlink() or source.stat().st_nlink != 1:
                return False
            os.link(source, self.layout.backup_folder / backup.name)
        except OSError:
            return False
        return True


def changed_meanwhile(path: Path) -> DocpatchError:
    """The error for a file that somebody saved while the command was running."""
    message = f"{path.name} changed while this command ran, so nothing was written. Read it again."
    return DocpatchError("REVISION_CONFLICT", message, file=str(path))
