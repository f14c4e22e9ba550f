"""The mark that a system puts on a download. Office keeps a marked file in Protected View, with macros blocked.

It is the `Zone.Identifier` stream on Windows, and an extended attribute on macOS and Linux.
"""

import errno
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from docpatch.package import long_paths

Marks = dict[str, bytes]

_NAMES = {"win32": ["Zone.Identifier"], "darwin": ["com.apple.quarantine"]}
_FREEDESKTOP_NAMES = ["user.xdg.origin.url", "user.xdg.referrer.url"]
_MOST_BYTES = 1 << 16
# FAT and some shares hold no marks. Windows then says that the stream's name is wrong.
_CANNOT_HOLD = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOENT)


def marks_of(paths: Iterable[Path]) -> Marks:
    """The marks that any of these files has. Of two zones, the less trusted one counts."""
    found: Marks = {}
    for path in paths:
        for name in _NAMES.get(sys.platform, _FREEDESKTOP_NAMES):
            with suppress(OSError):
                value = _read(path, name)
                if name not in found or _zone(value) > _zone(found[name]):
                    found[name] = value
    return found


def put(path: Path, marks: Marks) -> None:
    """Give a file these marks, if its disk can hold them."""
    present = marks_of([path]) if marks else {}
    for name, value in marks.items():
        try:
            if present.get(name) != value:
                _write(path, name, value)
        except OSError as error:
            if error.errno not in _CANNOT_HOLD:
                raise


def _zone(value: bytes) -> int:
    found = re.search(rb"(?i)ZoneId\s*=\s*(\d{1,9})", value.replace(b"\0", b""))
    return int(found[1]) if found else 0


def _read(path: Path, name: str) -> bytes:
    if sys.platform == "win32":
        with long_paths.usable(Path(f"{path}:{name}")).open("rb") as stream:
            return stream.read(_MOST_BYTES)
    elif sys.platform == "darwin":
        import ctypes

        buffer = ctypes.create_string_buffer(_MOST_BYTES)
        size = _call_macos("getxattr", path, name, buffer, _MOST_BYTES)
        return buffer.raw[:size]
    else:
        return os.getxattr(path, name)


def _write(path: Path, name: str, value: bytes) -> None:
    if sys.platform == "win32":
        long_paths.usable(Path(f"{path}:{name}")).write_bytes(value)
    elif sys.platform == "darwin":
        _call_macos("setxattr", path, name, value, len(value))
    else:
        os.setxattr(path, name, value)


def _call_macos(function: str, path: Path, name: str, value: object, size: int) -> int:
    """Python has extended attributes only on Linux. The last two arguments are a position and options."""
    import ctypes

    result: int = getattr(_system_library(), function)(
        os.fsencode(path), name.encode(), value, ctypes.c_size_t(size), 0, 0
    )
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
    return result


@cache
def _system_library() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True)
