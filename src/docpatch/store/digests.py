"""Tells whether a file is still what it was, without reading a large one again and again."""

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


class Seen(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file's digest, empty when there was no file, and the stamp that it had before it was read."""

    sha256: str
    stamp: str = ""

    @property
    def revision(self) -> str:
        return self.sha256[:16]


ABSENT = Seen("")


def stamp(path: Path) -> str:
    """Something that any later write is certain to change, or nothing when there is no such thing.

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


def look(path: Path, known: Seen | None = None) -> Seen:
    """The file as it is now. It is read unless the stamp proves it to be `known`."""
    if not is_file(path):
        return ABSENT
    now = stamp(path)
    if now and known and known.stamp == now:
        return known
    with reading(path), path.open("rb") as file:
        return Seen(hashlib.file_digest(file, "sha256").hexdigest(), now)


def glance(path: Path) -> str:
    """Size and modification time: a difference proves a change, but equality proves nothing."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"
