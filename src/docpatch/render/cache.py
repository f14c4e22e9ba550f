"""Pictures and PDFs kept by content, in a folder that only the user can read."""

import hashlib
import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.package.limits import MEGABYTE
from docpatch.store.failures import writing
from docpatch.store.files import replace

VARIABLE = "DOCPATCH_CACHE_DIR"
FORMAT_VERSION = 1
LIMIT_BYTES = 500 * MEGABYTE
# Another command may have just answered with such a file's path.
IN_USE_S = 60


def key(*ingredients: object) -> str:
    """A cache key for the ingredients. It includes the date, since date fields, fonts and applications change."""
    return hashlib.sha256(repr((time.strftime("%F"), ingredients)).encode()).hexdigest()[:24]


def find(name: str) -> Path | None:
    """The path of a cached file, or None. Its modification time is renewed, so that `trim` keeps it."""
    path = folder("files") / name
    try:
        os.utime(path)
    except OSError:
        return None
    return path


def store(name: str, data: bytes) -> Path:
    path = folder("files") / name
    temporary = path.with_name(f"{os.urandom(8).hex()}.tmp")
    with writing(path):
        temporary.touch(0o600)
        temporary.write_bytes(data)
        replace(temporary, path)
    return path


def trim(keep: Collection[Path] = ()) -> None:
    """Remove the least recently used entries until the rest fit the limit."""
    entries = _entries()
    excess = sum(status.st_size for status in entries.values()) - LIMIT_BYTES
    for path, status in sorted(entries.items(), key=lambda entry: entry[1].st_mtime):
        if excess <= 0 or status.st_mtime > time.time() - IN_USE_S:
            break
        if path not in keep and _remove(path):
            excess -= status.st_size


def summary() -> dict[str, Any]:
    sizes = [status.st_size for status in _entries().values()]
    return {"folder": str(_root()), "files": len(sizes), "bytes": sum(sizes), "limit_bytes": LIMIT_BYTES}


def clear() -> dict[str, Any]:
    """Remove every cached picture and PDF."""
    sizes = [status.st_size for path, status in _entries().items() if _remove(path)]
    return {**summary(), "removed_files": len(sizes), "removed_bytes": sum(sizes)}


def folder(name: str) -> Path:
    path = _root() / name
    with writing(path):
        path.mkdir(0o700, exist_ok=True)
    return path


def _root() -> Path:
    """The cache folder. It is a subfolder of the chosen one, so that clearing it deletes nobody else's files."""
    name = f"render-{FORMAT_VERSION}"
    try:
        if chosen := os.environ.get(VARIABLE):
            return _private(Path(chosen).expanduser().resolve() / name)
        import platformdirs

        with suppress(OSError):
            return _private(platformdirs.user_cache_path("docpatch", appauthor=False) / name)
        # Agents' sandboxes often keep the home folder read-only.
        import tempfile

        user = "" if sys.platform == "win32" else os.getuid()
        return _private(Path(tempfile.gettempdir()).resolve() / f"docpatch-{user}-{name}")
    except OSError as error:
        message = f"Cannot use the cache folder: {error.strerror}. Set {VARIABLE} to a folder of your own."
        raise DocpatchError("WRITE_FAILED", message, file=str(error.filename)) from None


def _private(path: Path) -> Path:
    path.mkdir(0o700, parents=True, exist_ok=True)
    status = path.lstat()
    if not os.access(path, os.W_OK) or (sys.platform != "win32" and status.st_uid != os.getuid()):
        raise PermissionError(0, "it is read-only or another user's", str(path))
    if sys.platform != "win32" and status.st_mode & 0o077:
        path.chmod(0o700)
    return path


def _entries() -> dict[Path, os.stat_result]:
    entries = {}
    for path in folder("files").iterdir():
        with suppress(FileNotFoundError):
            entries[path] = path.stat()
    return entries


def _remove(path: Path) -> bool:
    try:
        path.unlink()
    except OSError:  # Another command was first, or on Windows a viewer has it open.
        return False
    return True
