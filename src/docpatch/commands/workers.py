"""Runs a server's calls so that its memory stays level."""

import gc
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_MOST_AT_ONCE = 40
_WORK_PER_COLLECTION = 5


class Workers:
    """Calls that follow each other share a thread, since the C library keeps freed memory for each thread apart."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_MOST_AT_ONCE)
        self._seconds_to_collection = 0.0

    def run(self, work: Callable[[], T]) -> T:
        """Parsed files lie in circles of references, which Python would leave, as it does not see libxml2's memory.

        They are collected after any call, unless that would take more than a sixth of the time.
        """
        start = time.process_time()
        result = self._pool.submit(work).result()
        done = time.process_time()
        self._seconds_to_collection -= done - start
        if self._seconds_to_collection <= 0:  # On Windows a short call takes no time by this clock.
            gc.collect()
            self._seconds_to_collection = _WORK_PER_COLLECTION * (time.process_time() - done)
        return result
