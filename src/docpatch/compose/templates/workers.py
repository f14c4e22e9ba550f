"""Shares jobs out among this process and a pool of others."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_AT_ONCE = 8
_JOBS_WORTH_A_PROCESS = 64
_MOST_PROCESSES = 16
_STARTING = threading.Lock()
_work: Callable[[Any], Any]
"""In a worker, what it does with each job."""


def process_count(jobs: int) -> int:
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    if not is_python or multiprocessing.current_process().daemon:
        return 1  # A frozen or embedding program, or another pool's worker, cannot start a pool.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_PROCESSES, jobs // _JOBS_WORTH_A_PROCESS))


def results(work: Callable[[Job], Result], jobs: Sequence[Job], processes: int) -> Iterator[Result]:
    """In any order. `work` is pickled for the other processes; if one dies, this one does what is left."""
    if processes == 1:
        yield from map(work, jobs)
        return
    batches = [jobs[at : at + _JOBS_AT_ONCE] for at in range(0, len(jobs), _JOBS_AT_ONCE)]
    # Spawned, as forking a server that has threads can deadlock.
    pool = ProcessPoolExecutor(
        processes - 1, multiprocessing.get_context("spawn"), _start, (pickle.dumps(work),)
    )
    try:
        with _without_main_script():
            waiting = deque((pool.submit(_carry_out, batch), batch) for batch in batches)
        while waiting:
            # The pool works from the front, and this process from the back.
            takes_last = not waiting[0][0].done() and waiting[-1][0].cancel()
            future, batch = waiting.pop() if takes_last else waiting.popleft()
            yield from map(work, batch) if takes_last or future.exception() else future.result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _without_main_script() -> Iterator[None]:
    """A spawned process runs the host's script again if it is told of one, and that may have no main guard."""
    with _STARTING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _start(work: bytes) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # An interrupt is the parent's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = pickle.loads(work)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _carry_out(batch: Sequence[Any]) -> list[Any]:
    return list(map(_work, batch))
