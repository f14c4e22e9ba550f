"""Microsoft Office and WPS, which a worker process controls on our behalf."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from docpatch.errors import DocpatchError
from docpatch.render import cache
from docpatch.render.applications import jobs
from docpatch.render.applications.interface import Converted, Job
from docpatch.render.applications.session import RESULT, Request, Result, Target
from docpatch.store.failures import writing

_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from docpatch.render.applications.worker import main; main()"
)
_CLEAN_UP_S = 5.0
_ABANDONED_AFTER_S = 24 * 3600


class Automated(NamedTuple):
    target: Target
    folder: Path | None = None
    """Where the application may read files, if not in our cache."""

    @property
    def name(self) -> str:
        return self.target.name

    @property
    def is_strict(self) -> bool:
        return True

    def status(self) -> dict[str, Any]:
        return {"found": True, "path": self.target.path}

    def convert(self, job: Job) -> list[Converted]:
        with self._job_folder() as folder, jobs.on_disk(folder, job.copies, job.format, self.name) as sources:
            lock = cache.folder("office") / f"{self.name}.lock"
            paths = [str(source) for source in sources]
            self._run(
                Request(self.target, str(folder), paths, list(job.bookmarks), job.opens_only, str(lock))
            )
            result = self._result(folder)
            if not (job.opens_only or all(source.with_suffix(".pdf").is_file() for source in sources)):
                message = f"{self.name} opened the file but wrote no PDF. Check that it is activated."
                raise DocpatchError("RENDER_FAILED", message)
            return [
                Converted(b"" if job.opens_only else source.with_suffix(".pdf").read_bytes(), pages)
                for source, pages in zip(sources, result.pages, strict=True)
            ]

    @contextmanager
    def _job_folder(self) -> Iterator[Path]:
        parent = self.folder or cache.folder("office")
        if not parent.parent.is_dir():
            message = f"{self.name} has never been started. Open it once, and try again."
            raise DocpatchError("RENDERER_UNAVAILABLE", message, next_action="ask_user")
        folder = parent.resolve() / f"docpatch-job-{os.urandom(4).hex()}"
        with writing(folder):
            folder.mkdir(0o700, parents=True)
            _sweep(parent)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def _run(self, request: Request) -> None:
        """Closing the worker's input tells it to give up. It is never killed, as it has settings to put back."""
        try:
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *(os.path.abspath(entry) for entry in sys.path)],  # noqa: PTH100
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Nor may a signal to our process group end it.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            message = f"The process that controls {self.name} could not start ({error.strerror}). Try again."
            raise DocpatchError("RENDER_FAILED", message) from None
        assert worker.stdin is not None
        try:
            with suppress(OSError), worker.stdin:  # A worker that has died is told by its missing result.
                worker.stdin.write(msgspec.json.encode(request) + b"\n")
                worker.stdin.flush()
                jobs.wait(worker, self.name)
        finally:
            jobs.has_ended(worker, _CLEAN_UP_S)

    def _result(self, folder: Path) -> Result:
        if not (folder / RESULT).is_file():
            message = (
                f"The process that controls {self.name} ended early. Check the installation with doctor."
            )
            raise DocpatchError("RENDER_FAILED", message)
        result = msgspec.json.decode((folder / RESULT).read_bytes(), type=Result)
        if result.code is not None:
            raise DocpatchError(result.code, result.message, application=self.name)
        return result


def _sweep(parent: Path) -> None:
    """Remove the copies that a power cut left."""
    for folder in parent.glob("docpatch-job-*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S:
                shutil.rmtree(folder)
