"""What is remembered about a document between commands.

The files themselves are the truth: people edit, delete and copy them. The state only adds what
they were when we last saw them and where ours came from, so losing it loses no document.
"""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from docpatch.errors import DocpatchError
from docpatch.store.digests import FileDigest
from docpatch.store.failures import reading
from docpatch.store.layout import Name

FORMAT = 1

# A folder may arrive from anywhere, so no name in its state may lead out of it.
FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[^/\\:\x00]*$")]
Reason = Literal["first seen", "replaced", "discarded", "overwritten", "requested", "found"]


class PublishedPatch(msgspec.Struct, omit_defaults=True):
    """A published patch. Patches are numbered from 1, and 0 stands for none."""

    audit: FileName
    result: str
    parent: int = 0  # The last patch in the file that it was applied to.
    high_risk: list[str] = []
    # The working version before it, which a restart or --use makes differ from the base.
    before: str = ""
    before_patch: int = 0
    began_candidate: bool = False
    merged: dict[Name, str] = {}  # For a merge, the digests of the person's files that went into it.


class Backup(msgspec.Struct, omit_defaults=True):
    """What is known about a file in the backups folder."""

    name: FileName
    version: Name
    sha256: str
    reason: Reason
    time_s: int
    permanent: bool = False
    patch: int = 0  # The last patch in it.
    glance: str = ""  # Its size and modification time when it was made.
    is_snapshot: bool = False  # If so, it has no file of its own.


class FileChange(msgspec.Struct, omit_defaults=True):
    """The single rename or removal by which a command takes effect."""

    source: Literal["temporary", "candidate"] | None  # None removes the target.
    target: Name
    old: str
    new: str


class PendingCommit(msgspec.Struct, omit_defaults=True):
    """A change that has not yet happened, and the files prepared for it, which are removed if it never does."""

    step: FileChange | None = None
    backups: list[Backup] = []
    audit: FileName | None = None
    sidecar: FileName | None = None  # Where the record beside an overwritten output is moved to.


class Acceptance(msgspec.Struct):
    """What it takes to undo the last `accept`. Files are named by their digests."""

    token: str
    result: str
    candidate: str
    candidate_patch: int
    replaced: str
    replaced_patch: int
    original: FileDigest | None


class State(msgspec.Struct):
    """The contents of the state file. `original` and `baseline` are those files' digests when last recorded."""

    format: int = FORMAT
    original: FileDigest | None = None
    baseline: FileDigest | None = None
    patches: list[PublishedPatch] = []
    accepted_patch: int = 0
    candidate_patch: int = 0
    backups: list[Backup] = []
    acceptance: Acceptance | None = None
    pending: PendingCommit = msgspec.field(default_factory=PendingCommit)

    def last_patch(self, version: Name) -> int:
        return {"original": 0, "accepted": self.accepted_patch, "candidate": self.candidate_patch}[version]

    def lineage(self, number: int) -> list[int]:
        """The numbers of a patch and all that it builds on, oldest first."""
        numbers = []
        while 0 < number <= len(self.patches):
            numbers.append(number)
            number = min(self.patches[number - 1].parent, number - 1)
        return numbers[::-1]

    def patches_in(self, version: Name) -> list[PublishedPatch]:
        return [self.patches[number - 1] for number in self.lineage(self.last_patch(version))]

    def unaccepted(self) -> list[PublishedPatch]:
        """The patches that the candidate holds and the accepted file does not."""
        accepted = set(self.lineage(self.accepted_patch))
        return [self.patches[n - 1] for n in self.lineage(self.candidate_patch) if n not in accepted]

    def merged(self, version: Name) -> str | None:
        """The digest with which a person's file was last merged into the candidate."""
        return next(
            (patch.merged[version] for patch in self.unaccepted()[::-1] if version in patch.merged), None
        )

    def known(self, version: Name) -> FileDigest | None:
        """The original or the accepted file as our newest version has it."""
        merged = self.merged(version)
        return FileDigest(merged) if merged else self.original if version == "original" else self.baseline


class _Header(msgspec.Struct):
    format: int


def read_state(path: Path) -> State | None:
    """The state in a file, or None when it is missing or torn."""
    with reading(path):
        try:
            data = path.read_bytes()
            if msgspec.json.decode(data, type=_Header).format <= FORMAT:
                return msgspec.json.decode(data, type=State)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
            return None
    raise DocpatchError("UNSUPPORTED_FILE", f"{path} was written by a newer docpatch. Upgrade docpatch.")
