"""Turns what the operating system refuses into errors with advice, and notices files open in Office."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docpatch.errors import DocpatchError

# Office leaves its owner file behind when it crashes, so an old one proves nothing.
OWNER_FILE_LIFE_S = 12 * 3600

_ADVICE = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.ENOENT: "Its folder must exist.",
    errno.EINVAL: "Its name may hold a character that this disk does not allow.",
    errno.ENAMETOOLONG: "Use a shorter file name, or give --out one.",
}


def held_open(error: OSError) -> bool:
    """Whether the error may mean that another program has the file open: Windows errors 32, 33 and 5."""
    code = getattr(error, "winerror", None)
    return code in (32, 33) or (code == 5 and error.filename2 is not None) or error.errno == errno.EBUSY


def owner_file(path: Path) -> Path | None:
    """The recent marker that Office or LibreOffice keeps beside a file it has open."""
    # Word's prefix takes the place of up to two characters of the name.
    names = [f"~${path.name[dropped:]}" for dropped in range(3)] + [f".~lock.{path.name}#"]
    for name in names:
        with suppress(OSError):
            if time.time() - (path.parent / name).stat().st_mtime < OWNER_FILE_LIFE_S:
                return path.parent / name
    return None


def require_replaceable(path: Path) -> None:
    """Refuse a file that should not be replaced, where the system would allow it or give a misleading error."""
    if sys.platform == "win32":
        # Windows neither replaces nor deletes a read-only file, and says the same as of an open one.
        if path.is_file() and not path.stat().st_mode & stat.S_IWUSR:
            message = (
                f"{path.name} is read-only. Clear that in its properties, or use another name with --out."
            )
            raise DocpatchError("WRITE_FAILED", message, file=str(path))
    elif os.path.lexists(path) and owner_file(path):
        raise _busy(path)  # The rename would succeed, and Office's next save undo it.


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a failure to read `path`."""
    try:
        yield
    except OSError as error:
        if _is_busy(path, error):
            raise _busy(path) from error
        message = f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        raise DocpatchError("FILE_NOT_FOUND", message, file=str(path)) from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of any write made on behalf of `path`."""
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from error


@contextmanager
def moving(source: Path) -> Iterator[None]:
    """Report a rename that fails because `source` is open. For an open destination, Windows gives error 5."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == 32:
            raise _busy(source) from error
        raise


def write_error(path: Path, error: OSError) -> DocpatchError:
    """DOCUMENT_BUSY when waiting or closing Office would help, else WRITE_FAILED."""
    if _is_busy(path, error):
        return _busy(path)
    advice = _ADVICE.get(
        error.errno or 0, "Check that the folder is writable, or write elsewhere with --out."
    )
    message = f"Cannot write {path}: {error.strerror or error}. {advice}"
    return DocpatchError("WRITE_FAILED", message, file=str(path))


def _is_busy(path: Path, error: OSError) -> bool:
    # On Windows, open() reports a sharing violation as a plain PermissionError.
    return held_open(error) or (isinstance(error, PermissionError) and owner_file(path) is not None)


def _busy(path: Path) -> DocpatchError:
    message = (
        f"{path.name} is open in another program. Close it and try again, or use another name with --out."
    )
    if owner := owner_file(path):
        message += f" If Office crashed and nothing has it open, delete {owner.name} beside it."
    return DocpatchError("DOCUMENT_BUSY", message, file=str(path))
