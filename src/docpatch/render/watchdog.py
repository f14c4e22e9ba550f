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
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    signal.signal(signal.SIGTERM, lambda *_: _end(child))
    threading.Thread(target=_end_with_input, args=[child], daemon=True).start()
    status = child.wait()
    _end(child)  # A launcher that crashed leaves the application behind.
    if status:
        time.sleep(0.1)  # While it dies, it would still answer the next job.
    return status


def _end_with_input(child: subprocess.Popen[bytes]) -> None:
    os.read(sys.stdin.fileno(), 1)
    _end(child)


def _end(child: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    elif child.poll() is None:
        taskkill = os.environ["SYSTEMROOT"] + r"\System32\taskkill.exe"
        subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], check=False)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
