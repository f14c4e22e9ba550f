"""A script that runs a command, and ends it with all its children once standard input closes.

The system closes that pipe however the parent dies, so LibreOffice never outlives docpatch.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress


def main(command: list[str]) -> int:
    job = _join_job()
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    signal.signal(signal.SIGTERM, lambda *_: _end(child, job))
    threading.Thread(target=_end_with_input, args=[child, job], daemon=True).start()
    status = child.wait()
    _end(child, job)  # A launcher that crashed leaves the application behind.
    if status:
        time.sleep(0.1)  # While it dies, it would still answer the next job.
    return status


def _join_job() -> object:
    """On Windows, a job holds this process and all that it starts, and can end them at once."""
    job = None
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        if not kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess())):
            raise ctypes.WinError()
    return job


def _end_with_input(child: subprocess.Popen[bytes], job: object) -> None:
    os.read(sys.stdin.fileno(), 1)
    _end(child, job)


def _end(child: subprocess.Popen[bytes], job: object) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.TerminateJobObject(job, 1)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
