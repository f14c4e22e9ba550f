"""A document written outside the three versions: `apply --out` and the copy that `accept` delivers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.package import kinds
from docpatch.store import origin
from docpatch.store.audit import read_record
from docpatch.store.failures import writing
from docpatch.store.files import (
    STAGED_RECORD,
    check_output,
    hidden_sibling,
    is_file,
    publish,
    replace,
    staging,
    sync_file,
    sync_folder,
    write_new,
)
from docpatch.store.journal import Journal, open_journal
from docpatch.store.layout import DocumentPaths, refuse_kept_name
from docpatch.store.permissions import create_folder
from docpatch.store.retention import number_of
from docpatch.store.state import FileChange

_DECK_SUFFIXES = [suffix for suffix in kinds.MAIN_TYPES if kinds.format_of(suffix) == "slides"]


class Output:
    """The file `path`, made from the document `source`. `permission` is the option that allows overwriting."""

    def __init__(self, path: Path, source: DocumentPaths, *, overwrite: bool, permission: str) -> None:
        refuse_kept_name(path)
        self.layout = DocumentPaths(path)
        self.path = self.layout.original
        self.like = [*source.paths.values(), self.path]
        self.journal: Journal | None = None
        self._source, self._overwrite, self._permission = source, overwrite, permission
        self._staged = self.layout.temporary

    @property
    def is_source(self) -> bool:
        """Whether this is the document's own original, under whatever spelling."""
        with suppress(OSError):
            return self.path.parent.samefile(self._source.original.parent) and self.path.samefile(
                self._source.original
            )
        return False

    @property
    def temporary(self) -> Path:
        """A free name for the new bytes."""
        return self.layout.temporary if self.journal else self._staged

    def check(self) -> None:
        """Refuse a path that may not be written."""
        if self.is_source and self.path.suffix.lower() in _DECK_SUFFIXES:
            message = (
                f"{self.path.name} is the original deck, which is never overwritten. Choose another name."
            )
            raise DocpatchError("OUTPUT_EXISTS", message, file=str(self.path))
        check_output(self.path, overwrite=self._overwrite, permission=self._permission)

    def check_sidecar(self) -> None:
        """Refuse to put an audit record over some other file of that name."""
        if not read_record(self.layout.sidecar):
            check_output(self.layout.sidecar, overwrite=self._overwrite, permission=self._permission)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the path. Only a file that will need a backup gets a folder in .docpatch."""
        with writing(self.path), staging(self.path, self.like) as self._staged, ExitStack() as stack:
            if self._overwrite and is_file(self.path):
                self.journal = stack.enter_context(open_journal(self.layout))
            yield

    def publish(self, sha256: str, record: bytes | None = None) -> Path | None:
        """Put the temporary file in place, after its audit record. Returns the backup, if one was needed."""
        self.check()
        if self.journal:
            origin.put(self.temporary, origin.marks_of([self.temporary, *self.like]))
            return self._overwrite_with(self.journal, sha256, record)
        self._create(record)
        return None

    def write_sidecar(self, record: bytes) -> None:
        """Write the audit record beside the output, in one step."""
        temporary = hidden_sibling(self.path, STAGED_RECORD)
        write_new(temporary, record, self.like)
        replace(temporary, self.layout.sidecar)

    def _create(self, record: bytes | None) -> None:
        sync_file(self.temporary)
        if record:
            self.write_sidecar(record)
        try:
            check_output(self.path, overwrite=False, permission=self._permission)
            publish(self.temporary, self.path, self.like)
        except (OSError, DocpatchError):
            if record:
                self.layout.sidecar.unlink()
            raise
        sync_folder(self.path.parent)

    def _overwrite_with(self, journal: Journal, sha256: str, record: bytes | None) -> Path:
        layout = self.layout
        backup = journal.back_up("original", "overwritten")
        previous = read_record(layout.sidecar)
        backup.permanent = not (previous and previous.receipt and previous.result_sha256 == backup.sha256)
        earlier = layout.audit_folder / f"backup-{number_of(backup):04}.json"
        if record:
            journal.state.pending.sidecar = earlier.name

        def prepare() -> None:
            if record:
                if is_file(layout.sidecar):
                    create_folder(layout.audit_folder, self.like)
                    replace(layout.sidecar, earlier)
                self.write_sidecar(record)

        journal.commit(FileChange("temporary", "original", backup.sha256, sha256), prepare)
        return layout.backup_folder / backup.name
