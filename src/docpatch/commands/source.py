"""Opens a document's versions for the commands."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from docpatch.errors import SCHEMA_VERSION
from docpatch.formats import open_model
from docpatch.package.archive import Archive
from docpatch.package.blocks import BlockIndex
from docpatch.package.package import Package
from docpatch.protocol.digests import read_check
from docpatch.protocol.page import Page
from docpatch.store import files
from docpatch.store.layout import DocumentPaths, Standing
from docpatch.store.versions import Versions
from docpatch.text.model import FormatModel

if TYPE_CHECKING:
    from docpatch.protocol.listing import Listing

Answer = dict[str, Any]


def ok(*parts: Answer) -> Answer:
    answer: Answer = {"schema_version": SCHEMA_VERSION, "ok": True}
    for part in parts:
        answer |= part
    return answer


class OpenVersion(msgspec.Struct, frozen=True):
    """An open model, and which of the document's versions it is."""

    model: FormatModel
    version: str
    warnings: Sequence[str] = ()

    @property
    def head(self) -> Answer:
        return ok({"revision": self.model.package.revision, "version": self.version}, self._warned)

    @property
    def _warned(self) -> Answer:
        return {"warnings": list(self.warnings)} if self.warnings else {}

    def page(self, listing: "Listing", page: Page, query: object, more: Answer | None = None) -> Answer:
        """One page of a listing. The revision is filled in last, since it is hashed in the background."""
        from docpatch.protocol import paging

        read = {"read": read_check(self.model.package.revision)} if page.is_compact else {}
        head = ok({"revision": "?" * 16}, read, {"version": self.version}, self._warned, more or {})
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
        self._versions = Versions(path, _Judge())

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
    def open(self, use: str | None, *, by_name: bool = True) -> Iterator[OpenVersion]:
        """Without `use`, the working version; or if the path is the accepted file's, `by_name`, that one."""
        version = self.versions.select(use or (self.versions.named if by_name else None))
        with self.model_of(version.path) as model:
            yield OpenVersion(model, version.name, self._strays(version.name))

    def _strays(self, version: str) -> list[str]:
        if (
            version != "original"
            or not self.versions.orphans()
            or self.versions.first("accepted", "candidate")
        ):
            return []
        from docpatch.commands import merge

        found = merge.renamed_from(self.versions)
        lacking = "This file was renamed, and lacks the edits made under its old name, which are in"
        return [f"{lacking} {found[0].name}. `merge` brings them in."] if found else []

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


class _Judge:
    """Imports the comparing code only when a person has changed a file."""

    def describe(self, old: Path | bytes, new: Path) -> list[Any]:
        from docpatch.commands import judge

        return judge.describe(old, new)

    def standing(self, before: Path | bytes | None, ours: Path, theirs: Path) -> Standing:
        from docpatch.commands import judge

        return judge.standing(before, ours, theirs)


def accepted_version(path: Path) -> Path:
    """The file to use as a template or to import from. Edits that wait for review count only by their own name."""
    versions = Versions(path, _Judge())
    if versions.original.name != files.resolve(path).name or not versions.first("accepted"):
        return path
    from docpatch.store import conflicts
    from docpatch.store.recovery import current_state

    return conflicts.reviewed_version(versions, current_state(versions))
