"""Tells whether a file has changed, without hashing a large one again and again."""

import hashlib
import os
import time
from pathlib import Path

import msgspec

from docpatch.store.failures import reading
from docpatch.store.files import is_file

ALWAYS_HASH_BELOW_BYTES = 2_000_000
SETTLED_AFTER_NS = 100_000_000
COARSE_TICK_NS = 10_000_000


class FileDigest(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file's SHA-256, empty if there was no file, and its `stamp` from just before it was read."""

    sha256: str
    stamp: str = ""

    @property
    def revision(self) -> str:
        return self.sha256[:16]


ABSENT = FileDigest("")


def stamp(path: Path) -> str:
    """A signature that any later write is certain to change; empty where the file system offers none.

    Programs put size and modification time back, but cannot set the status change time. That time
    is of no use on Windows (it is the creation time), on FAT and its kin (coarse, and settable), or
    while the clock may still be in the tick of the last write.
    """
    try:
        status = path.stat()
    except OSError:
        return ""
    if (
        os.name == "nt"
        or status.st_size < ALWAYS_HASH_BELOW_BYTES
        or status.st_ctime_ns % COARSE_TICK_NS == 0
        or time.time_ns() - status.st_ctime_ns < SETTLED_AFTER_NS
    ):
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def digest_file(path: Path, known: FileDigest | None = None) -> FileDigest:
    """The file's present digest. Hashing is skipped if its stamp is still that of `known`."""
    if not is_file(path):
        return ABSENT
    now = stamp(path)
    if now and known and known.stamp == now:
        return known
    with reading(path), path.open("rb") as file:
        return FileDigest(hashlib.file_digest(file, "sha256").hexdigest(), now)


def size_and_mtime(path: Path) -> str:
    """A cheap signature. A different one proves that the file changed, but an equal one proves nothing."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"
