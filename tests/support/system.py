"""What the system that runs the tests can do."""

import ctypes
import sys
import tempfile
from contextlib import suppress
from pathlib import Path


def has_symlinks():
    """Wine reports that it made a link, and makes none."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        Path(folder, "link").symlink_to(folder)
        return Path(folder, "link").is_symlink()
    return False


def is_wine():
    return sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
