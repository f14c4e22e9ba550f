"""Where the files of one document are."""

import hashlib
import os
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.long_paths import plain, usable
from docpatch.store.files import hidden_sibling, is_file, resolve

Name = Literal["original", "accepted", "candidate"]
Standing = Literal["same", "ahead", "apart"]
"""A person's file says the same as before; or has all our edits, and perhaps more; or neither."""

STORE_FOLDER = ".docpatch"
_ACCEPTED_INFIX = ".agent"
_CANDIDATE_INFIX = ".agent.candidate"
_LONGEST_RECORD = 48  # More than any path inside a document's folder.


class Version(msgspec.Struct, frozen=True):
    """One of a document's three files."""

    name: Name
    path: Path


class Judge(Protocol):
    """Reads documents for the store, which knows them only as files."""

    def describe(self, old: Path | bytes, new: Path) -> list[Any]: ...

    def standing(self, before: Path | bytes | None, ours: Path, theirs: Path) -> Standing: ...


def original_of(path: Path) -> Path:
    """The original that `path` is a version of; for an original, itself."""
    for infix in (_CANDIDATE_INFIX, _ACCEPTED_INFIX):
        if path.stem.endswith(infix) and path.stem != infix:
            return path.parent / (path.stem.removesuffix(infix) + path.suffix)
    return path


def refuse_kept_name(out: Path) -> None:
    """Refuse an output that is named like a version or a record. Case is ignored, as on Windows and macOS."""
    folded = Path(str(resolve(out)).casefold())
    if original_of(folded) != folded or STORE_FOLDER in folded.parts:
        message = f"{out.name} is a name that docpatch keeps for review. Give --out another name."
        raise DocpatchError("INVALID_REQUEST", message, file=str(resolve(out)))


def _follow(path: Path) -> Path:
    """Follow a link to a document, but not one into a store of nameless blobs such as git-annex's."""
    real = resolve(path)
    if real.suffix.lower() == path.suffix.lower() and ".git" not in real.parts:
        return real
    return usable(resolve(path.parent) / path.name)


class DocumentPaths:
    """The paths of a document's versions and records, worked out from any of its three paths. It writes nothing."""

    def __init__(self, path: Path, judge: Judge | None = None) -> None:
        self.judge = judge
        self.standings: dict[object, Standing] = {}
        self.original = _follow(original_of(_follow(path)))
        beside, stem, suffix = self.original.parent, self.original.stem, self.original.suffix
        self.accepted = usable(beside / f"{stem}{_ACCEPTED_INFIX}{suffix}")
        self.candidate = usable(beside / f"{stem}{_CANDIDATE_INFIX}{suffix}")
        self.paths: dict[Name, Path] = {
            "original": self.original,
            "accepted": self.accepted,
            "candidate": self.candidate,
        }
        self.folder = usable(beside / STORE_FOLDER / self.original.name, _LONGEST_RECORD)
        self.state_file = self.folder / "state.json"
        self.journal_file = self.folder / "journal.json"
        self.selection_file = self.folder / "selection.json"
        self.spare_link = self.folder / "leaving.tmp"
        self.audit_folder = self.folder / "audit"
        self.backup_folder = self.folder / "backups"
        self.snapshot_folder = self.folder / "snapshots"
        self.feedback_file = self.folder / "feedback.json"
        self._given = _follow(path)
        self.temporary = hidden_sibling(self.original, "next.tmp")
        self.sidecar = usable(beside / f"{self.original.name}.audit.json")

    @property
    def document_id(self) -> str:
        """An id that is the same for every version and revision of this document, and differs for a copy."""
        return hashlib.sha256(os.fsencode(os.path.normcase(plain(self.original)))).hexdigest()[:12]

    @property
    def named(self) -> Name | None:
        """The accepted file, if the path was its own."""
        return "accepted" if self._given.name == self.accepted.name and is_file(self.accepted) else None

    def first(self, *names: Name) -> Version | None:
        """The first of these versions that exists."""
        return next((Version(name, self.paths[name]) for name in names if is_file(self.paths[name])), None)

    def working(self) -> Version | None:
        """The working version, with no check for conflicts."""
        return self.first("candidate", "accepted", "original")

    def baseline(self) -> Version | None:
        """What a candidate is reviewed against; a created document has none until it is accepted."""
        return self.first("accepted", "original")
