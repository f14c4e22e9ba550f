"""A document that is held in memory: the bytes as given, and the bytes with every patch so far."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from docpatch.commands import apply
from docpatch.commands.apply import Options
from docpatch.commands.source import Answer, OpenVersion, Source
from docpatch.engine import pipeline
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.archive import Archive
from docpatch.package.package import Package
from docpatch.store.versions import Versions
from docpatch.text.model import FormatModel

_MOST_RECEIPTS = 100


class MemoryDocument(Source):
    def __init__(self, data: bytes) -> None:
        open_model(Package(data))  # What is no document is refused at once.
        self.original = self.data = data
        self._id = hashlib.sha256(data).hexdigest()[:12]
        self._lock = threading.RLock()
        self._receipts: dict[str, tuple[str, Answer]] = {}

    @property
    def path(self) -> Path:
        raise _needs_file()

    @property
    def versions(self) -> Versions:
        raise _needs_file()

    @property
    def layout(self) -> None:
        return None

    @property
    def document_id(self) -> str:
        return self._id

    @contextmanager
    def open(self, use: str | None, *, by_name: bool = True) -> Iterator[OpenVersion]:
        data = self._version(use)
        yield OpenVersion(open_model(Package(data)), "original" if data is self.original else "candidate")

    @contextmanager
    def baseline(self, version: str) -> Iterator[FormatModel | None]:
        yield None if version == "original" else open_model(Package(self.original))

    def apply(self, request: Any, options: Options) -> Answer:
        envelope = apply.envelope_for(self, request)
        if options.out is not None:
            raise _needs_file()
        fingerprint = apply.fingerprint_of(envelope, "")
        request_id = envelope.request_id or fingerprint[:16]
        with self._lock:
            if (replayed := self._replay(request_id, fingerprint)) is not None:
                return replayed
            base = self.original if options.restart else self._version(options.use)
            granted = apply.GrantedHost(self, options, drops_edits=base is not self.data)
            with closing(Archive(base)) as archive:
                outcome = pipeline.carry_out(archive, envelope, granted.host)
                answer = apply.receipt_of(outcome, options) | {"version": "candidate"}
                if options.dry_run:
                    return answer | {"dry_run": True}
                assert isinstance(outcome.result, bytes)
                with granted.committing(outcome):
                    self.data = outcome.result
            self._receipts[request_id] = fingerprint, answer
            for old in [*self._receipts][:-_MOST_RECEIPTS]:
                del self._receipts[old]
            return dict(answer)

    def discard(self) -> Answer:
        with self._lock:
            self._version("candidate")  # Refuses when there is none.
            self.data = self.original
            return {"revision": Archive(self.data).sha256[:16], "version": "original"}

    def _replay(self, request_id: str, fingerprint: str) -> Answer | None:
        if request_id not in self._receipts:
            return None
        first, receipt = self._receipts[request_id]
        if first != fingerprint:
            message = f'The request_id "{request_id}" was used for another patch. Give a new one.'
            raise DocpatchError("REQUEST_ID_REUSED", message)
        still_stands = Archive(self.data).sha256.startswith(receipt["revision"])
        return receipt | {"replayed": True} if still_stands else None

    def _version(self, use: str | None) -> bytes:
        if use == "candidate" and self.data is self.original:
            raise DocpatchError("NO_CANDIDATE", "No patch has been applied to this document.")
        if use not in (None, "original", "candidate"):
            raise DocpatchError(
                "INVALID_REQUEST", "A document in memory has an original and a candidate only."
            )
        return self.original if use == "original" else self.data


def _needs_file() -> DocpatchError:
    message = "This needs a document on disk. One in memory gives its bytes as `data`."
    return DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")
