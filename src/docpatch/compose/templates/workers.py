"""Shares jobs out among this process and others.

The others are plain child processes. `multiprocessing` would run the host's main script again in each, or fork
a server that has threads.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_AT_ONCE = 16
_JOBS_WORTH_A_PROCESS = 64
_MOST_PROCESSES = 16
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from docpatch.compose.templates.workers import serve; serve()"
)


def process_count(jobs: int) -> int:
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return 1  # A frozen or embedding program cannot be started as Python.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_PROCESSES, jobs // _JOBS_WORTH_A_PROCESS))


class WorkerPool(Generic[Job, Result]):
    """`work` is pickled for the others. `done` is given each result; a job whose process died has none."""

    def __init__(self, work: Callable[[Job], Result], done: Callable[[Result], None]) -> None:
        self._work, self._done = work, done
        self._waiting: deque[Sequence[Job]] = deque()
        self._turn = threading.Lock()

    def run(self, jobs: Sequence[Job], processes: int) -> None:
        self._waiting.extend(jobs[at : at + _JOBS_AT_ONCE] for at in range(0, len(jobs), _JOBS_AT_ONCE))
        threads = [threading.Thread(target=self._feed) for _ in range(processes - 1)]
        for thread in threads:
            thread.start()
        try:
            self._take(lambda batch: [self._work(job) for job in batch])
        finally:
            self._waiting.clear()
            for thread in threads:
                thread.join()

    def _take(self, carry_out: Callable[[Sequence[Job]], list[Result]]) -> None:
        while True:
            try:
                batch = self._waiting.popleft()
            except IndexError:
                return
            results = carry_out(batch)
            with self._turn:
                for result in results:
                    self._done(result)

    def _feed(self) -> None:
        """A process that fails to start takes no jobs, and so leaves them to the rest."""
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        with (
            suppress(OSError, EOFError, pickle.PickleError, TypeError, AttributeError),
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ) as process,
        ):

            def ask(message: object) -> Any:
                assert process.stdin is not None and process.stdout is not None
                _send(message, process.stdin)
                return pickle.load(process.stdout)

            ask(self._work)
            self._take(ask)


def serve() -> None:
    """Work until the parent closes the pipe. An interrupt is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    with suppress(EOFError, BrokenPipeError):
        work = pickle.load(source)
        _send(None, sink)
        while True:
            _send([work(job) for job in pickle.load(source)], sink)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
