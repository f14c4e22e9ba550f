"""A private file in the system's temporary folder, for a result that is never published."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.store.lock import locked

_PREFIX = "docpatch-dry-run-"
_RESULT = "result.tmp"
_LOCKED_WITHIN_S = 60


@contextmanager
def scratch_file() -> Iterator[Path]:
    """A free name that is cleared afterwards or, after a kill, by the next dry run."""
    _sweep()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        stack.enter_context(locked(folder / "lock", []))
        yield folder / _RESULT


def _sweep() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, DocpatchError):
            status = folder.lstat()
            ours = not folder.is_symlink() and (sys.platform == "win32" or status.st_uid == os.getuid())
            # A new, empty folder may belong to a run that has yet to take its lock.
            if ours and ((folder / _RESULT).exists() or time.time() - status.st_mtime > _LOCKED_WITHIN_S):
                with locked(folder / "lock", [], wait=False):
                    pass
                shutil.rmtree(folder)
