"""Lets a host stop a call that runs in another thread. Long work calls `check`, as does whatever publishes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from docpatch.errors import DocpatchError

_thread = threading.local()


@contextmanager
def watching(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    _thread.is_cancelled = is_cancelled
    try:
        yield
    finally:
        del _thread.is_cancelled


def check() -> None:
    if hasattr(_thread, "is_cancelled") and _thread.is_cancelled():
        raise DocpatchError("CANCELLED", "The call was cancelled, and nothing was published.")
