"""Creates files and folders that are no more widely readable than the files they derive from."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_GROUP_BITS = 0o070


def create_file(path: Path, like: Iterable[Path]) -> None:
    """Create an empty file, never through a link or over another file."""
    models = _existing(like)
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _mode(models)))
    _match_group(path, models)


def create_folder(path: Path, like: Iterable[Path]) -> None:
    """Create a folder unless it exists."""
    if path.is_dir():
        return
    models = _existing(like)
    mode = _mode(models)
    path.mkdir(mode | (mode & 0o444) >> 2, exist_ok=True)
    _match_group(path, models)


def create_hidden_folder(path: Path) -> None:
    """Create a folder unless it exists. A leading dot hides it everywhere but on Windows."""
    path.mkdir(exist_ok=True)
    if os.name == "nt":
        _hide(path)


def _hide(path: Path) -> None:
    if (
        sys.platform == "win32"
        and not (present := path.stat().st_file_attributes) & stat.FILE_ATTRIBUTE_HIDDEN
    ):
        import ctypes

        ctypes.windll.kernel32.SetFileAttributesW(str(path), present | stat.FILE_ATTRIBUTE_HIDDEN)


def _existing(paths: Iterable[Path]) -> dict[Path, os.stat_result]:
    found = {}
    for path in paths:
        with suppress(OSError):
            found[path] = path.stat()
    return found


def _mode(models: dict[Path, os.stat_result]) -> int:
    mode = 0o666
    for status in models.values():
        mode &= status.st_mode
    return mode | 0o600


def _match_group(path: Path, models: dict[Path, os.stat_result]) -> None:
    """Keep the group's permissions only if the new file has the same group and access list as its models."""
    if sys.platform == "win32" or not models:
        return
    status = path.stat()
    group = status.st_gid
    if (wanted := next(iter(models.values())).st_gid) != group:
        with suppress(OSError):
            os.chown(path, -1, wanted)
            group = wanted
    listed = _has_access_list(path)
    if any(s.st_gid != group or (not listed and _has_access_list(p)) for p, s in models.items()):
        everyone = status.st_mode & 0o007
        with suppress(PermissionError):  # File systems without modes refuse.
            path.chmod(status.st_mode & 0o7777 & ~_GROUP_BITS | status.st_mode & everyone << 3)


def _has_access_list(path: Path) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return "system.posix_acl_access" in os.listxattr(path)
    return False
