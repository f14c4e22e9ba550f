"""Runs work that releases the interpreter's lock, such as hashing or syncing, beside other work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Background:
    """Work that starts at once, on a thread of its own."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=[work])
        self._thread.start()

    def _run(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception as error:
            self._error = error

    def wait(self) -> Exception | None:
        """Returns the error that ended the work, if any."""
        self._thread.join()
        return self._error


@contextmanager
def alongside(work: Callable[[], object], *, is_long: bool) -> Iterator[None]:
    """Do `work` while the block runs, or before it if it is too short for a thread. Its error outranks the block's."""
    if not is_long:
        work()
        yield
        return
    background = Background(work)
    try:
        yield
    finally:
        if error := background.wait():
            raise error
