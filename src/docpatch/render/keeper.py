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
    # A launcher may leave the application behind, and a dying one would still answer the next job.
    for _ in range(30):
        if not _end(child):
            break
        time.sleep(0.01)
    return status


def _end_with_input(child: subprocess.Popen[bytes]) -> None:
    os.read(sys.stdin.fileno(), 1)
    _end(child)


def _end(child: subprocess.Popen[bytes]) -> bool:
    """Returns whether there was anything left to end."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
            return True
    elif child.poll() is None:
        taskkill = os.environ["SYSTEMROOT"] + r"\System32\taskkill.exe"
        return subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], check=False).returncode == 0
    return False


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
