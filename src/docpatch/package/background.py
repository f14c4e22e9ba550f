"""Runs work that releases the interpreter's lock, such as hashing or syncing, beside other work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def alongside(work: Callable[[], object], *, is_long: bool) -> Iterator[None]:
    """Do `work` while the block runs, or before it if it is too short for a thread. Its error outranks the block's."""
    if not is_long:
        work()
        yield
        return
    errors: list[Exception] = []

    def guarded() -> None:
        try:
            work()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=guarded)
    thread.start()
    try:
        yield
    finally:
        thread.join()
        if errors:
            raise errors[0]
