"""Lets a host stop a call that runs in another thread. Long work calls `check`, as does whatever publishes."""

from collections.abc import Callable
from contextvars import ContextVar

from docpatch.errors import DocpatchError

is_cancelled: ContextVar[Callable[[], bool]] = ContextVar("is_cancelled", default=lambda: False)


def check() -> None:
    if is_cancelled.get()():
        raise DocpatchError("CANCELLED", "The call was cancelled, and nothing was published.")
