"""One patch from lock to publication: to the candidate, or with `out` to a file of its own."""

import errno
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from docpatch.errors import DocpatchError
from docpatch.protocol import cancellation
from docpatch.store import origin
from docpatch.store.audit import AuditRecord, earlier_request, encode_record, masked, read_record, record_name
from docpatch.store.conflicts import check_baseline, check_original, overtaking
from docpatch.store.digests import FileDigest, digest_file, stamp
from docpatch.store.failures import require_replaceable, write_error, writing
from docpatch.store.files import check_output, is_file, write_new
from docpatch.store.journal import Journal, changed_meanwhile, open_journal
from docpatch.store.layout import Name, Version
from docpatch.store.permissions import create_file, create_folder, create_hidden_folder
from docpatch.store.recovery import current_state
from docpatch.store.state import PublishedPatch, State
from docpatch.store.versions import Versions

_OUTGOING_RECEIPT = ("schema_version", "ok", "revision", "verified", "reopened")


class Transaction:
    """Used in this order: enter it, read `base`, call `replay`, write to `temporary()`, then call `publish`.

    A dry run makes the same checks, but takes no lock and writes nothing beside the document.
    """

    base: Version

    def __init__(
        self,
        versions: Versions,
        use: str | None = None,
        restart: bool = False,
        out: Path | None = None,
        allow_overwrite: bool = False,
        dry_run: bool = False,
        creating: bool = False,
    ) -> None:
        if restart and use == "candidate":
            message = "--restart-from-baseline drops the candidate, so it cannot go with --use candidate."
            raise DocpatchError("INVALID_REQUEST", message)
        self._versions, self._use, self._restart = versions, use, restart
        self._overwrite, self._dry_run, self._creating = allow_overwrite, dry_run, creating
        self._permission = "--overwrite" if creating else '"guard":{"allow_overwrite":true}'
        self._output = None
        if out:
            from docpatch.store.output import Output

            self._output = Output(out, versions, overwrite=allow_overwrite, permission=self._permission)
        self.destination = self._output.path if self._output else versions.candidate
        self.unaccepted_high_risk: list[str] = []
        self.backup: Path | None = None  # Of what `publish` replaced.
        self._like = self._output.like if self._output else list(versions.paths.values())
        self._stack = ExitStack()
        self._journal: Journal | None = None
        self._state = State()
        self._checked: dict[Name, FileDigest | None] = {}
        self._base_stamp = ""
        self._overtaking: Version | None = None
        self.working: Version | None = None

    def __enter__(self) -> Self:
        versions = self._versions
        if not self._creating:
            versions.find(self._use)  # A wrong path gets no folder.
        with writing(self.destination), ExitStack() as stack:
            if self._dry_run:
                pass
            elif self._output:
                stack.enter_context(self._output.locked())
            else:
                self._journal = stack.enter_context(open_journal(versions))
            self._state = self._journal.state if self._journal else current_state(versions)
            if not self._creating:
                self._choose_base()
            if not self._may_be_repeat():
                self._check_destination()
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.close()
        if isinstance(error, OSError):
            raise write_error(self.destination, error) from error

    def _choose_base(self) -> None:
        versions, state = self._versions, self._state
        restart_from = versions.baseline() if self._restart and not self._use else None
        if self._restart and not self._use and not restart_from:
            message = "This document was created and never accepted, so it has no baseline to restart from."
            raise DocpatchError("FILE_NOT_FOUND", message)
        self._overtaking = None if self._use else overtaking(versions, state)
        self.base = self._overtaking or restart_from or versions.find(self._use)
        self.working = self._overtaking or versions.working()
        self._base_stamp = stamp(self.base.path)
        # Naming a version is how a caller settles a conflict.
        if not self._use and self.base.name != "original":
            self._checked["original"] = check_original(versions, state)
        if not self._use and self.base.name == "candidate":
            self._checked["accepted"] = check_baseline(versions, state)
        if self.base.name == "candidate":
            self.unaccepted_high_risk = sorted({op for patch in state.unaccepted() for op in patch.high_risk})

    def _may_be_repeat(self) -> bool:
        """Put off refusing an existing output until `replay`, since a repeated request finds its own result."""
        return is_file(self._output.layout.sidecar) if self._output else bool(self._state.patches)

    def _check_destination(self) -> None:
        if self._output:
            self._output.check()
            self._output.check_sidecar()
            return
        if self._creating and (existing := self._versions.working()) and not self._overwrite:
            check_output(existing.path, overwrite=False, permission=self._permission)
        if is_file(self.destination):
            require_replaceable(self.destination)
        else:
            check_output(self.destination, overwrite=False)

    def replay(self, request_id: str, fingerprint: str) -> dict[str, Any] | None:
        """The first receipt of this request, if the file that it gave is still there, unchanged."""
        record, audit = self._earlier(request_id, fingerprint)
        holder = Version("original", self.destination) if self._output else self._versions.working()
        if not (record and record.receipt is not None and holder) or (
            digest_file(holder.path).sha256 != record.result_sha256
        ):
            self._check_destination()
            return None
        # The candidate may have been accepted, or the folder moved.
        now = {"file": str(holder.path), "audit": str(audit)} | (
            {} if self._output else {"version": holder.name}
        )
        return {key: now.get(key, value) for key, value in record.receipt.items()} | {"replayed": True}

    def _earlier(self, request_id: str, fingerprint: str) -> tuple[AuditRecord | None, Path | None]:
        ending = record_name("", request_id)
        name = next((p.audit for p in reversed(self._state.patches) if p.audit.endswith(ending)), None)
        path = self._versions.audit_folder / name if name else None
        record = earlier_request(path, request_id, fingerprint) if path else None
        if not self._output:
            return record, path
        path = self._output.layout.sidecar
        record = earlier_request(path, request_id, fingerprint) if is_file(self.destination) else None
        full = record and read_record(self._versions.audit_folder / record_name("out", fingerprint))
        return (full if record and full and full.result_sha256 == record.result_sha256 else record), path

    def temporary(self) -> Path:
        """An empty file for the result. It never outlives the transaction."""
        self._check_destination()
        if self._dry_run:
            from docpatch.store.scratch import scratch_file

            path = self._stack.enter_context(scratch_file())
        else:
            path = self._output.temporary if self._output else self._versions.temporary
        path.unlink(missing_ok=True)
        create_file(path, self._like)
        return path

    def audit_path(self, request_id: str) -> Path:
        """Where `publish` will put the audit record."""
        if self._output:
            return self._output.layout.sidecar
        return self._versions.audit_folder / record_name(f"{len(self._state.patches) + 1:04}", request_id)

    def publish(
        self,
        *,
        base_sha256: str | None,
        result_sha256: str,
        request_id: str,
        fingerprint: str,
        high_risk: list[str],
        audit: dict[str, Any],
        receipt: dict[str, Any],
        outgoing: dict[str, Any] | None = None,
        sources: Sequence[Path] = (),
    ) -> None:
        """Put the temporary file in place. `base_sha256` is of `base` as read inside this transaction.

        Beside an output lies only the `outgoing` part of the record.
        `sources` are other documents that went into it, whose marks of origin it takes too.
        """
        cancellation.check()
        if not self._dry_run:
            origin.put(
                self._output.temporary if self._output else self._versions.temporary, origin.marks_of(sources)
            )
        # A name from an old archive may not be Unicode, which JSON cannot hold. `replay` gives both afresh.
        paths = {key: receipt[key].encode(errors="replace").decode() for key in ("file", "audit")}
        record = encode_record(
            audit,
            request_id=request_id,
            fingerprint=fingerprint,
            result_sha256=result_sha256,
            receipt=receipt | paths,
        )
        base = FileDigest(base_sha256, self._base_stamp) if base_sha256 and not self._creating else None
        if self._journal:
            if base:
                self._journal.expect(self.base.name, base)
            patch = PublishedPatch(self.audit_path(request_id).name, result_sha256, high_risk=high_risk)
            self._publish_candidate(self._journal, patch, record)
        elif self._output and not self._dry_run:
            if base and self._output.journal and self._output.is_source and self.base.name == "original":
                self._output.journal.expect("original", base)
            elif base and digest_file(self.base.path, base).sha256 != base.sha256:
                raise changed_meanwhile(self.base.path)
            # The new file's own receipt tells nothing that the file does not.
            told = {
                key: value for key, value in receipt.items() if self._creating or key in _OUTGOING_RECEIPT
            }
            sidecar = encode_record(
                outgoing or {},
                request_id=masked(request_id),
                fingerprint=fingerprint,
                result_sha256=result_sha256,
                receipt=told | {"file": "", "audit": ""},
            )
            if not self._creating:
                self._keep_with_source(record_name("out", fingerprint), record)
            self.backup = self._output.publish(result_sha256, sidecar)

    def _publish_candidate(self, journal: Journal, patch: PublishedPatch, record: bytes) -> None:
        versions, state = self._versions, journal.state
        for name, seen in self._checked.items():
            if seen:
                journal.expect(name, seen)
        if self._overtaking:
            from docpatch.store.review import drop_overtaken

            drop_overtaken(journal, self._overtaking.name)
        old = journal.observe("candidate").sha256
        if old:
            is_dropped = self._creating or self.base.name != "candidate"
            self.backup = (
                versions.backup_folder / journal.back_up("candidate", "replaced", as_file=is_dropped).name
            )
        before: Name = (
            "candidate" if old else "accepted" if journal.observe("accepted").sha256 else "original"
        )
        patch.before, patch.before_patch = journal.observe(before).sha256, state.last_patch(before)
        patch.began_candidate = not old
        patch.parent = 0 if self._creating else state.last_patch(self.base.name)
        journal.commit_patch(patch, record)

    def record_failure(self, request_id: str, audit: dict[str, Any]) -> Path | None:
        """Write the audit record of a failed patch. It may quote the document, so it never lies beside an output."""
        record = encode_record(audit, request_id=request_id)
        with suppress(OSError, DocpatchError):  # The failure itself matters more than its record.
            return (
                None if self._dry_run else self._keep_with_source(record_name("failed", request_id), record)
            )
        return None

    def _keep_with_source(self, name: str, record: bytes) -> Path | None:
        """Put a record in the source's history. A source in a read-only folder has none, and still gives outputs."""
        versions = self._versions
        like = list(versions.paths.values())
        path = versions.audit_folder / name
        try:
            create_hidden_folder(versions.folder.parent)
            create_folder(versions.folder, like)
            create_folder(versions.audit_folder, like)
            path.unlink(missing_ok=True)
            write_new(path, record, like)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            return None
        return path
