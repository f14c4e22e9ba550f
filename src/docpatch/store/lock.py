"""An operating-system lock, which dies with its holder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.store.permissions import create_file

WAIT_S = 20.0


@contextmanager
def locked(path: Path, like: Iterable[Path], *, wait: bool = True, remove: bool = False) -> Iterator[None]:
    """Hold the lock file `path`; with `remove`, leave no file behind."""
    import locket

    while True:
        # Another process that sweeps the folder may remove the new file before it is held.
        with suppress(FileExistsError, FileNotFoundError):
            create_file(path, like)
        with ExitStack() as stack:
            if remove and os.name == "nt":
                # Windows deletes only a file that nobody has open, so last and at no risk.
                stack.callback(_remove, path)
            try:
                pinned = os.open(path, os.O_RDONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
                stack.callback(os.close, pinned)
                stack.enter_context(locket.lock_file(path, timeout=WAIT_S if wait else 0, retry_period=0.01))
            except locket.LockError:
                message = "Another docpatch command is still writing this file. Try again when it has ended."
                raise DocpatchError("DOCUMENT_BUSY", message) from None
            # A lock on a file that was removed while we waited excludes nobody.
            if _still_named(pinned, path):
                if remove and os.name != "nt":
                    stack.callback(_remove, path)
                yield
                return


def _still_named(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
