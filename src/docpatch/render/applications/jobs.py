"""What a job needs whichever application does it: files to open, a time limit, and a check afterwards."""

import hashlib
import logging
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.protocol import cancellation

TIMEOUT_VARIABLE = "DOCPATCH_RENDER_TIMEOUT"
TIMEOUT_S = 300.0
PROGRESS_EVERY_S = 3.0

log = logging.getLogger("docpatch")


@contextmanager
def on_disk(folder: Path, copies: Sequence[bytes], format_: Format, name: str) -> Iterator[list[Path]]:
    """The copies as files, which the application must leave as they are.

    Their names are like no other, as Office cannot have two files of one name open.
    """
    stem, extension = f"docpatch-{os.urandom(4).hex()}", ".docx" if format_ == "word" else ".pptx"
    paths = [folder / f"{stem}-{number:03}{extension}" for number in range(len(copies))]
    for path, copy in zip(paths, copies, strict=True):
        path.write_bytes(copy)
    yield paths
    for path, copy in zip(paths, copies, strict=True):
        if not path.is_file() or hashlib.sha256(path.read_bytes()).digest() != hashlib.sha256(copy).digest():
            message = (
                f"{name} changed the temporary copy that it was to read, so its result is not trusted. "
                "Check for an add-in that saves files as they are opened."
            )
            raise DocpatchError("RENDER_FAILED", message)


def wait(process: subprocess.Popen[bytes], name: str) -> None:
    """Wait for a process to end, or raise once the time is up."""
    started, limit_s = time.monotonic(), timeout_s()
    while not has_ended(process, min(PROGRESS_EVERY_S, started + limit_s - time.monotonic())):
        cancellation.check()
        elapsed_s = time.monotonic() - started
        if elapsed_s >= limit_s:
            raise timed_out(name)
        log.info("%s is working (%d s)", name, elapsed_s)


def has_ended(process: subprocess.Popen[bytes], wait_s: float = 0) -> bool:
    try:
        process.wait(max(0, wait_s))
    except subprocess.TimeoutExpired:
        return False
    return True


def timeout_s() -> float:
    with suppress(ValueError):
        if (seconds := float(os.environ.get(TIMEOUT_VARIABLE) or TIMEOUT_S)) > 0:
            return seconds
    raise DocpatchError("INVALID_REQUEST", f"Set {TIMEOUT_VARIABLE} to a number of seconds above 0.")


def timed_out(name: str) -> DocpatchError:
    message = (
        f"{name} had not finished after {timeout_s():g} s. If it shows a dialog, answer that. "
        f"To give it longer, set {TIMEOUT_VARIABLE} to a number of seconds."
    )
    return DocpatchError("RENDER_FAILED", message)
