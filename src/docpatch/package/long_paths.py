"""Paths past Windows' limit of 260 characters, which need the prefix `\\\\?\\`. Other systems need nothing."""

import os
import sys
from pathlib import Path

_PREFIX, _SHARE_PREFIX = "\\\\?\\", "\\\\?\\UNC\\"
_LONGEST_FOLDER = 247


def usable(path: Path, room: int = 0) -> Path:
    """The path, with the prefix only if it is too long once `room` more characters are added."""
    if sys.platform != "win32":
        return path
    short = plain(path)
    whole = os.path.abspath(short)  # noqa: PTH100 (a prefixed path may not hold "..")
    if len(whole.encode("utf-16-le", "replace")) // 2 + room <= _LONGEST_FOLDER:
        return short
    return Path(_SHARE_PREFIX + whole[2:] if whole.startswith("\\\\") else _PREFIX + whole)


def plain(path: Path) -> Path:
    """The path without the prefix, by which paths are compared."""
    if sys.platform == "win32":
        text = str(path)
        if text.startswith(_SHARE_PREFIX):
            return Path("\\\\" + text.removeprefix(_SHARE_PREFIX))
        if text.startswith(_PREFIX) and text[5:6] == ":":
            return Path(text.removeprefix(_PREFIX))
    return path


def real(path: Path) -> Path:
    """The absolute path with links followed, however deep they lie."""
    return usable(Path(os.path.realpath(usable(path))))


def is_inside(path: Path, folder: Path) -> bool:
    return plain(path).is_relative_to(plain(folder))
