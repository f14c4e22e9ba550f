"""Opens a document's versions for the commands."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.errors import SCHEMA_VERSION
from docpatch.formats import open_model
from docpatch.package.archive import Archive
from docpatch.package.blocks import BlockIndex
from docpatch.package.package import Package
from docpatch.protocol import paging
from docpatch.protocol.digests import read_check
from docpatch.protocol.listing import Listing
from docpatch.protocol.paging import Page
from docpatch.store.layout import DocumentPaths
from docpatch.store.versions import Versions
from docpatch.text.model import FormatModel

Answer = dict[str, Any]


def ok(*parts: Answer) -> Answer:
    answer: Answer = {"schema_version": SCHEMA_VERSION, "ok": True}
    for part in parts:
        answer |= part
    return answer


class OpenVersion(NamedTuple):
    """An open model, and which of the document's versions it is."""

    model: FormatModel
    version: str

    @property
    def head(self) -> Answer:
        return ok({"revision": self.model.package.revision, "version": self.version})

    def page(self, listing: Listing, page: Page, query: object, more: Answer | None = None) -> Answer:
        """One page of a listing. The revision is filled in last, since it is hashed in the background."""
        head = ok({"revision": "?" * 16, "version": self.version}, more or {})
        if not page.is_compact:
            return paging.answer(self.model, head, listing, page, query) | self.head
        head = ok({"revision": head["revision"], "read": read_check(self.model.package.revision)}, head)
        return paging.answer(self.model, head, listing, page, query) | self.head


@contextmanager
def open_file(path: Path) -> Iterator[FormatModel]:
    """Open the file at `path` itself, rather than the working version of its document."""
    with Package(path) as package:
        package.archive.hash_ahead()
        yield open_model(package)


class Source:
    """A document on disk, in its three versions."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._versions = Versions(path, describe=_describe)

    @property
    def path(self) -> Path:
        return self._path

    @property
    def versions(self) -> Versions:
        return self._versions

    @property
    def layout(self) -> DocumentPaths | None:
        """The paths of the document's versions and records; None if it is not on disk."""
        return self.versions

    @property
    def document_id(self) -> str:
        return self.versions.document_id

    @property
    def has_selection(self) -> bool:
        return self.layout is not None and os.path.lexists(self.layout.selection_file)

    @contextmanager
    def open(self, use: str | None) -> Iterator[OpenVersion]:
        version = self.versions.select(use)
        with self.model_of(version.path) as model:
            yield OpenVersion(model, version.name)

    @contextmanager
    def baseline(self, version: str) -> Iterator[FormatModel | None]:
        """Open the version that `version` is compared with; None for an original or a new document."""
        found = self.versions.baseline() if version == "candidate" else None
        if version == "accepted":
            found = self.versions.first("original")
        if found is None:
            yield None
        else:
            with self.model_of(found.path) as model:
                yield model

    def model_of(self, path: Path) -> AbstractContextManager[FormatModel]:
        return open_file(path)

    def base_of(self, path: Path) -> tuple[Archive, BlockIndex | None]:
        """The archive of a version to patch, with its block index if an earlier read has built one."""
        return Archive(path), None


def _describe(old: Path, new: Path) -> list[Any]:
    from docpatch.compare import report

    with open_file(old) as before, open_file(new) as after:
        return report.briefly(before, after)
