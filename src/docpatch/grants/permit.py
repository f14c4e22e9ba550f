"""A grant in force: how long it lasts, where its ledger is kept, and the resources that it loads."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from docpatch.engine import files
from docpatch.errors import DocpatchError, nearest
from docpatch.grants import ledger
from docpatch.grants.grant import Grant
from docpatch.grants.ledger import Ledger
from docpatch.grants.locators import Locator, ResolvedEntry
from docpatch.grants.watch import Watch
from docpatch.package import limits, long_paths
from docpatch.protocol.digests import digest
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.store.layout import DocumentPaths
from docpatch.text.model import FormatModel, format_model

Resolver = Callable[[str], bytes]
"""Gives the bytes of a resource, from the value that the grant has for it."""

LONGEST_S = 300


class Permit:
    """A grant in force. With `seconds` it expires and its ledger stays in memory; otherwise that is on disk."""

    name = "The grant"
    limits_files = True

    def __init__(
        self, grant: Grant, folder: Path, *, resolver: Resolver | None = None, seconds: float | None = None
    ) -> None:
        if seconds is not None and not 0 < seconds <= LONGEST_S:
            raise DocpatchError(
                "INVALID_REQUEST", f"A prepared grant lasts more than 0 and at most {LONGEST_S} seconds."
            )
        self.grant = grant
        self._folder, self._resolver = folder, resolver
        self._end_s = None if seconds is None else time.monotonic() + seconds
        self._is_cancelled = False
        self._lock = threading.RLock()
        self._ledger = Ledger()
        self._document_id: str | None = None

    def cancel(self) -> None:
        """Once this returns, nothing more is committed under the grant. Any thread may call it."""
        with self._lock:
            self._is_cancelled = True

    def require_live(self) -> None:
        if self._is_cancelled:
            raise DocpatchError("NOT_GRANTED", "The grant was cancelled. Ask for a new one.")
        if self._end_s is not None and time.monotonic() >= self._end_s:
            raise DocpatchError("NOT_GRANTED", "The grant has expired. Ask for a new one.")

    def attach(self, document_id: str, layout: DocumentPaths | None) -> None:
        """Load the ledger that earlier commands stored with this document."""
        self.require_live()
        named = self.grant.file and DocumentPaths(self._folder / self.grant.file).document_id
        if (named or self._document_id or document_id) != document_id:
            raise DocpatchError("NOT_GRANTED", "The grant is for another document.")
        self._document_id = document_id
        if (path := self._path(layout)) is not None and os.path.lexists(path):
            self._ledger = ledger.read(path)

    def held(self, model: FormatModel) -> list[ResolvedEntry]:
        return self._ledger.held(model, self.grant)

    def watch(self, edit: Edit) -> Watch:
        try:
            held = self.held(format_model(edit))
        except DocpatchError as error:
            if error.code == "NOT_GRANTED":
                raise
            raise DocpatchError(
                "NOT_GRANTED", f"{self.name} does not fit this document: {error.message}"
            ) from None
        return Watch(edit, self.name, self.grant.operations, held)

    def keep(self, layout: DocumentPaths | None) -> None:
        if (path := self._path(layout)) is not None and layout is not None and self._ledger.revisions:
            self._ledger.save(path, layout)

    @contextmanager
    def committing(self, revision: str, ties: list[Locator], layout: DocumentPaths | None) -> Iterator[None]:
        """Hold this while publishing. The ledger is saved first, as a spare revision in it is harmless."""
        self._ledger.note(revision, ties)
        with self._lock:
            self.require_live()
            self.keep(layout)
            yield

    def resource(self, file: File, found: Callable[[str], Path]) -> str:
        """The grant's value for a file that a patch names, by `ref` or by its very path."""
        resources = self.grant.resources
        if file.path is not None and self._resolver is None and resources:
            path = found(file.path)
            for value in resources.values():
                if self.path_of(value) == path:
                    return value
        if file.ref not in resources:
            hint = nearest(file.ref or "", resources)
            message = f'The grant has no resource "{file.ref or file.path}". Give its "ref".{hint}'
            raise DocpatchError("NOT_GRANTED", message, valid=list(resources))
        return resources[file.ref]

    def path_of(self, value: str) -> Path | None:
        """Where a resource lies, unless the host supplies it."""
        return long_paths.real(self._folder / value) if self._resolver is None else None

    def load(self, value: str, most_bytes: int) -> bytes:
        if self._resolver is None:
            return files.read(self._folder / value, most_bytes)
        try:
            data = bytes(memoryview(self._resolver(value)))
        except DocpatchError:
            raise
        except Exception as error:
            message = f"The host could not supply a resource ({type(error).__name__})."
            raise DocpatchError("FILE_NOT_FOUND", message, next_action="ask_user") from error
        limits.require("The resource's size in bytes", len(data), most_bytes)
        return data

    def _path(self, layout: DocumentPaths | None) -> Path | None:
        if layout is None or self._end_s is not None:
            return None
        words = msgspec.json.encode([self.grant.id, self.grant.entries()]).decode()
        return layout.folder / f"grant-{digest(words)[:16]}.json"


class Selection(Permit):
    """What a person handed to the agent on the review page. It limits where a patch writes, and no more."""

    name = "The person's selection"
    limits_files = False

    def __init__(self, layout: DocumentPaths, grant: Grant | None = None) -> None:
        super().__init__(grant or Grant(), layout.folder)
        self._file = layout.selection_file

    def attach(self, document_id: str, layout: DocumentPaths | None) -> None:
        self._ledger = ledger.read(self._file)

    def _path(self, layout: DocumentPaths | None) -> Path | None:
        return None if layout is None else self._file
