"""The documents that the server has at hand: parsed, under the host's grant, and used by one call at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docpatch.document import Document
from docpatch.grants import grant
from docpatch.grants.permit import Permit
from docpatch.mcp.policy import Policy
from docpatch.protocol import cancellation
from docpatch.store.files import resolve
from docpatch.store.layout import DocumentPaths

_MOST_WARM = 4


class OpenDocuments:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._grant = None if policy.grant is None else grant.load(policy.grant)
        self._warm: dict[tuple[Path, Path], Document] = {}
        self._turns: dict[Path, threading.Lock] = {}
        self._permits: dict[Path, Permit] = {}
        self._lock = threading.Lock()

    @contextmanager
    def document(self, name: str) -> Iterator[Document]:
        path = self.policy.document(name)
        original = DocumentPaths(path).original
        key = (original, resolve(path))  # A link may be pointed elsewhere between calls.
        with self._lock:
            turn = self._turns.setdefault(original, threading.Lock())
        with turn:
            cancellation.check()  # It may have been cancelled while it waited.
            with self._lock:
                document = self._warm.pop(key, None)
            document = document or self._open(path, original)
            with self._lock:
                self._warm[key] = document
                for old in [*self._warm][:-_MOST_WARM]:
                    del self._warm[old]
            yield document

    def _open(self, path: Path, original: Path) -> Document:
        policy = self.policy
        permit = self._grant and self._permits.setdefault(original, Permit(*self._grant))
        return Document(
            path,
            folders=policy.roots,
            allow_risks=policy.allow_risks,
            reopen=policy.reopen,
            require_qa=policy.require_qa,
            grant=permit,
            warm=True,
        )
