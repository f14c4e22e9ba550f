"""Atomic writes: a file is always the whole old one or the whole new one."""

import errno
import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.package import long_paths
from docpatch.package.archive import CHUNK_BYTES
from docpatch.protocol import cancellation
from docpatch.store import origin
from docpatch.store.failures import held_open, reading, require_replaceable, writing
from docpatch.store.lock import locked
from docpatch.store.permissions import create_file

# Virus scanners and sync clients hold a new file for a moment.
RETRY_PAUSES_S = (0.02, 0.05, 0.1, 0.3)
STAGED_RECORD = "audit.tmp"
_NO_SUCH_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP, errno.EINVAL)


def write_output(
    path: Path, data: bytes, *, overwrite: bool, like: Path | Sequence[Path] | None = None
) -> None:
    """Write a file in one step, from the files `like`.

    It is no more widely readable than they or the file that it replaces, and has their marks of origin.
    """
    cancellation.check()
    path = resolve(path)
    models = [*([like] if isinstance(like, Path) else like or ()), path]
    check_output(path, overwrite=overwrite)
    write_atomically(path, data, models, overwrite=overwrite)
    sync_folder(path.parent)


def write_atomically(path: Path, data: bytes, like: list[Path], *, overwrite: bool) -> None:
    """Like `write_output` without syncing the folder, for a caller that writes many files and syncs once."""
    path = long_paths.usable(path)
    with writing(path), staging(path, like) as temporary:
        write_new(temporary, data, like)
        check_output(path, overwrite=overwrite)
        publish(temporary, path, like)


def check_output(path: Path, *, overwrite: bool, permission: str = "--overwrite") -> None:
    """Refuse a path that is taken, unless it is an ordinary file and `permission` was given."""
    if not os.path.lexists(path := long_paths.usable(path)):
        return
    if not is_file(path):
        message = f"{path} exists and is not an ordinary file. Name a file to write."
        raise DocpatchError("OUTPUT_EXISTS", message, file=str(path))
    if not overwrite:
        message = f"{path} already exists. Choose another name, or replace it with {permission}."
        raise DocpatchError("OUTPUT_EXISTS", message, file=str(path))
    require_replaceable(path)


def resolve(path: Path) -> Path:
    """The absolute path with links followed, so that a file has one name and one lock."""
    try:
        if "\0" in str(path):  # Windows would say so only when the file is used.
            raise ValueError("it holds a null character")
        return long_paths.real(path)
    except (ValueError, OSError) as error:
        raise DocpatchError("INVALID_REQUEST", f"{str(path)!r} is not a usable path: {error}.") from None


def is_file(path: Path) -> bool:
    """False only when there is certainly no file: one that a share fails to show must not be replaced."""
    with reading(path):
        try:
            return stat.S_ISREG(long_paths.usable(path).stat().st_mode)
        except OSError as error:
            if error.errno not in _NO_SUCH_FILE:
                raise
    return False


def is_same(path: Path, other: Path) -> bool:
    """Whether two paths name one file, by any link or spelling, or would once it is written."""
    with suppress(OSError):
        return path.samefile(other)
    return resolve(path) == resolve(other)


def hidden_sibling(path: Path, ending: str) -> Path:
    """A short name that is always the same for `path`, so the next command finds what a killed one left."""
    key = hashlib.sha256(os.fsencode(path.name.casefold())).hexdigest()[:12]
    return long_paths.usable(path.parent / f".docpatch-{key}.{ending}")


@contextmanager
def staging(path: Path, like: Iterable[Path]) -> Iterator[Path]:
    """Lock `path` for writing and give a temporary name beside it. Both are removed afterwards."""
    lock = hidden_sibling(path, "lock")
    sweep_once(path.parent)
    with locked(lock, like, remove=True):
        _clear_staged(lock)
        try:
            yield lock.with_suffix(".tmp")
        finally:
            _clear_staged(lock)


def clear_abandoned(lock: Path) -> None:
    """Remove a staging lock and its files, unless their command is still running."""
    with suppress(OSError, DocpatchError), locked(lock, [], wait=False, remove=True):
        _clear_staged(lock)


@lru_cache(maxsize=64)
def sweep_once(folder: Path) -> None:
    """Remove what killed commands left in a folder. It runs once a process, so that many writes stay linear."""
    with suppress(OSError):
        for lock in folder.glob(".docpatch-*.lock"):
            clear_abandoned(lock)


def _clear_staged(lock: Path) -> None:
    for ending in ("tmp", STAGED_RECORD):
        if os.path.lexists(path := lock.with_suffix(f".{ending}")):
            with suppress(OSError):
                path.unlink()


def write_new(path: Path, data: bytes, like: Iterable[Path]) -> None:
    """Create a file and wait until its bytes are on the disk."""
    create_file(path, like)
    with path.open("r+b") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def copy_new(source: Path, path: Path, like: Iterable[Path]) -> None:
    """Create a copy, not yet synced."""
    create_file(path, [source, *like])
    # Not "wb": ext4 writes a truncated file out as it is closed, and the next sync of anything waits for it.
    with source.open("rb") as old, path.open("r+b") as new:
        new.writelines(iter(lambda: old.read(CHUNK_BYTES), b""))
    origin.put(path, origin.marks_of([source]))


def publish(source: Path, path: Path, like: Iterable[Path]) -> None:
    """Rename a finished file into place, with the marks of origin of the files that it was made from."""
    marks = origin.marks_of([source, *like])
    origin.put(source, marks)  # Only now, as Windows drops a file's streams when it is written anew.
    replace(source, path)
    with suppress(OSError):  # Where a stream is kept as a separate file, as in Wine, it was left behind.
        origin.put(path, marks)


def replace(source: Path, path: Path) -> None:
    """Rename in one step. Deleting first can make a sync client delete the new file too."""
    for pause_s in RETRY_PAUSES_S:
        try:
            source.replace(path)
            return
        except OSError as error:
            if not held_open(error):
                raise
            time.sleep(pause_s)
    source.replace(path)


def sync_file(path: Path) -> None:
    """Wait until a file's bytes are on the disk. Windows syncs only a handle that may write."""
    with path.open("r+b") as file:
        _sync(file.fileno())


def sync_folder(path: Path) -> None:
    """Wait until a folder's names are on the disk, where the system can: Windows and some shares cannot."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. This empties it, of what `write_new` wrote as well.
        with suppress(OSError):  # Not every file system can.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
