"""The process that controls Office or WPS for one job. It gives up when its standard input closes.

That happens when docpatch's time is up or docpatch dies. The worker then stays until the application answers
again, so as to close the copy and put the settings back.
"""

import os
import shutil
import sys
import threading
import time
from pathlib import Path

import locket
import msgspec

from docpatch.errors import as_docpatch_error
from docpatch.render.applications import session
from docpatch.render.applications.session import RESULT, Driver, Request, Result, Target

LINGER_S = 600.0


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.readline(), type=Request)
    given_up = threading.Event()
    try:
        # All is imported first: on Windows, loading a library waits for any thread that reads standard input.
        driver = _driver(request.target)
        threading.Thread(target=_watch, args=[driver, request, given_up], daemon=True).start()
        result = _in_turn(driver, request, given_up)
    except Exception as error:
        failure = as_docpatch_error(error)
        result = Result(code=failure.code, message=failure.message)
    if given_up.is_set():
        _leave(request)
    Path(request.folder, RESULT).write_bytes(msgspec.json.encode(result))
    os._exit(0)  # The watching thread never ends by itself.


def _driver(target: Target) -> Driver:
    if sys.platform == "win32" and target.channel == "com":
        from docpatch.render.applications import com

        return com.driver(target)
    from docpatch.render.applications import applescript

    return applescript.driver(target)


def _in_turn(driver: Driver, request: Request, given_up: threading.Event) -> Result:
    """Jobs take turns, or one would take the settings that another made for the person's own."""
    while not given_up.is_set():
        try:
            with locket.lock_file(request.lock, timeout=0.2):
                return session.run(driver, request, given_up)
        except locket.LockError:
            continue
    return Result()


def _watch(driver: Driver, request: Request, given_up: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    given_up.set()
    threading.Timer(LINGER_S, _leave, [request]).start()
    while True:  # The application may still be starting, and hang only afterwards.
        driver.interrupt()
        time.sleep(1)


def _leave(request: Request) -> None:
    shutil.rmtree(request.folder, ignore_errors=True)
    os._exit(1)
