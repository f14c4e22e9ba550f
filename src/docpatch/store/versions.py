"""Chooses the version of a document that a command works on."""

import hashlib
import os
from contextlib import suppress
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store.digests import digest_file
from docpatch.store.files import clear_abandoned, hidden_sibling
from docpatch.store.layout import DocumentPaths, Version

__all__ = ["Version", "Versions", "review_token"]


def review_token(candidate_sha256: str, baseline_sha256: str | None) -> str:
    """The token that accepts exactly this candidate over exactly this baseline."""
    return hashlib.sha256(f"review:{candidate_sha256}:{baseline_sha256 or ''}".encode()).hexdigest()[:20]


class Versions(DocumentPaths):
    """A document's three files."""

    def select(self, use: str | None = None) -> Version:
        """The version named by `use`, else the working one, provided that the original has not changed."""
        self._tidy()
        version = self.find(use)
        if use is None and version.name != "original":
            # Most reads are of a plain original, and need not pay for these imports.
            from docpatch.store.conflicts import check_original, overtaking
            from docpatch.store.recovery import current_state

            if newer := overtaking(self, state := current_state(self)):
                version = newer
            if version.name != "original":
                check_original(self, state)
        return version

    def find(self, use: str | None = None) -> Version:
        """Like `select`, with no recovery and no check for conflicts."""
        if use is not None and use not in self.paths:
            message = f'There is no version "{use}". Use original, accepted or candidate.'
            raise DocpatchError("INVALID_REQUEST", message, valid=list(self.paths))
        if version := self.first(*(name for name in reversed(self.paths) if use in (None, name))):
            return version
        if not (working := self.working()):
            raise self.not_found()
        instead = f"The working version is the {working.name} file, {working.path.name}."
        if use == "candidate":
            raise DocpatchError("NO_CANDIDATE", f"No edits are waiting for review. {instead}")
        raise DocpatchError("FILE_NOT_FOUND", f"This document has no {use} file. {instead}")

    def orphans(self) -> list["Versions"]:
        """The documents beside this one that have edits, but have lost their original, as by a new name."""
        try:
            names = [own.name for own in os.scandir(self.folder.parent)]
        except OSError:
            return []
        gone = (path for name in names if not os.path.lexists(path := self.original.parent / name))
        found = (Versions(path, self.judge) for path in gone if path.suffix == self.original.suffix)
        return [own for own in found if own.working()]

    def require_any(self) -> None:
        """Refuse a name that has neither a document nor a history."""
        if not self.working() and not self.folder.is_dir():
            raise self.not_found()

    def not_found(self) -> DocpatchError:
        """The error for a document none of whose versions exists."""
        if os.path.lexists(self.original):
            message = f"{self.original} is not a file. Name a Word or PowerPoint file."
        elif os.path.lexists(self.backup_folder):
            message = f"{self.original} does not exist. `restore` lists its backups."
        else:
            message = f"{self.original} does not exist. Check the path."
        return DocpatchError("FILE_NOT_FOUND", message, file=str(self.original))

    def summary(self) -> dict[str, Any]:
        """The working version as answers give it; nothing when no version is left."""
        if not (working := self.working()):
            return {}
        return {
            "revision": digest_file(working.path).revision,
            "version": working.name,
            "file": str(working.path),
        }

    def _tidy(self) -> None:
        """Recover from a killed command if the lock is free. This never waits or fails, as reading can do
        without.
        """
        with suppress(OSError, DocpatchError):
            if os.path.lexists(self.journal_file) or os.path.lexists(self.temporary):
                from docpatch.store.journal import open_journal

                with open_journal(self, wait=False):
                    pass
        if os.path.lexists(lock := hidden_sibling(self.original, "lock")):
            clear_abandoned(lock)
