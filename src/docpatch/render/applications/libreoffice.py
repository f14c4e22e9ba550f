"""Has LibreOffice turn copies into PDF: started for each job, or kept running for a long-lived host."""

import re
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.protocol import cancellation
from docpatch.render import cache
from docpatch.render.applications import installation, jobs, profile
from docpatch.render.applications.interface import Converted, Job
from docpatch.render.applications.process import Process
from docpatch.render.applications.profile import Profile
from docpatch.store.failures import writing

WARM_JOBS = 200  # LibreOffice grows with each document, so it is then started afresh.

# The filter that reads the file, the one that writes PDF, and its kind in OpenDocument.
_FILTERS = {
    "word": ("MS Word 2007 XML", "writer_pdf_Export", "text"),
    "slides": ("Impress MS PowerPoint 2007 XML", "impress_pdf_Export", "presentation"),
}
_IDLE_DOCUMENT = (
    '<?xml version="1.0"?><office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.{0}">'
    "<office:body><office:{0}/></office:body></office:document>"
)


class LibreOffice:
    name = "LibreOffice"
    is_strict = False

    def status(self) -> dict[str, Any]:
        return _status()

    def convert(self, job: Job) -> list[Converted]:
        options = {"ExportHiddenSlides": job.opens_only}
        if job.format == "word":
            options = {
                "ExportBookmarksToPDFDestination": bool(job.bookmarks),
                "IsSkipEmptyPages": not job.has_blank_pages,
                "ExportTrackedChanges": True,  # An option since 26.2; earlier versions always draw them.
            }
        return [Converted(pdf) for pdf in to_pdf(job.copies, job.format, **options)]


def _status() -> dict[str, Any]:
    program = installation.find()
    if program is None:
        return {"found": False, "install": installation.advice()}
    printed = b""
    with suppress(OSError, subprocess.TimeoutExpired):
        command = [str(program), "--version"]
        printed = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30).stdout
    version = re.search(rb"(\d+)\.(\d+)[\d.]*", printed)
    answer = {"found": True, "path": str(program), "version": version[0].decode() if version else None}
    if version is None or (int(version[1]), int(version[2])) < installation.OLDEST:
        answer["install"] = installation.advice()
    return answer


def to_pdf(copies: Sequence[bytes], format_: Format, **options: bool) -> list[bytes]:
    """A PDF of each copy. `options` are those of LibreOffice's PDF export."""
    installation.require()
    with _application(format_) as private, writing(private.scratch):
        folder = private.scratch / "job"
        folder.mkdir()
        try:
            with jobs.on_disk(folder, copies, format_, LibreOffice.name) as sources:
                return _export(private, sources, format_, options)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


class _RunningOffice:
    """A LibreOffice that runs between jobs. It keeps a document open, or it would quit when the last one closes."""

    def __init__(self) -> None:
        self.hosts = 0
        self.turn = threading.RLock()
        self._held = ExitStack()
        self._running: tuple[Profile, Process] | None = None
        self._jobs = 0

    def ready(self, format_: Format) -> Profile:
        if self._running is None or self._running[1].has_ended() or self._jobs >= WARM_JOBS:
            self.stop()
            self._running = self._start(_FILTERS[format_][2])
        self._jobs += 1
        return self._running[0]

    def stop(self) -> None:
        self._running, self._jobs = None, 0
        self._held.close()

    def _start(self, kind: str) -> tuple[Profile, Process]:
        private = self._held.enter_context(_fresh_profile())
        idle = private.scratch / f"idle.fod{kind[0]}"
        with writing(idle):
            idle.write_text(_IDLE_DOCUMENT.format(kind), encoding="utf-8")
        process = self._held.enter_context(Process(private, [str(idle)]))
        deadline = time.monotonic() + jobs.timeout_s()
        # Its lock file shows that the document is open, and so that the application is listening.
        while not idle.with_name(f".~lock.{idle.name}#").exists() and not process.has_ended(0.02):
            cancellation.check()
            if time.monotonic() > deadline:
                raise jobs.timed_out(LibreOffice.name)
        return private, process


_warm = _RunningOffice()


@contextmanager
def keep_warm() -> Iterator[None]:
    """Within this, LibreOffice starts with the first job and stays for the next, from any thread."""
    with _warm.turn:
        _warm.hosts += 1
    try:
        yield
    finally:
        with _warm.turn:
            _warm.hosts -= 1
            if not _warm.hosts:
                _warm.stop()


@contextmanager
def _application(format_: Format) -> Iterator[Profile]:
    with _warm.turn:
        if _warm.hosts:
            try:
                yield _warm.ready(format_)
            except BaseException:
                _warm.stop()  # It may be stuck on that job.
                raise
            return
    with _fresh_profile() as private:
        yield private


@contextmanager
def _fresh_profile() -> Iterator[Profile]:
    with profile.claimed() as private:
        if misread := re.search(r";|%[0-9A-Fa-f]{2}", str(private.scratch)):
            message = (
                f'LibreOffice misreads the "{misread[0]}" in the cache folder\'s path. '
                f"Set {cache.VARIABLE} to another folder."
            )
            raise DocpatchError("RENDER_FAILED", message)
        with writing(private.scratch):
            private.prepare()
        yield private


def _export(private: Profile, sources: list[Path], format_: Format, options: dict[str, bool]) -> list[bytes]:
    reader, writer, _ = _FILTERS[format_]
    # As form fields, content controls would be left out of the page's own drawing.
    options = {"ExportFormFields": False, **options}
    typed = {name: {"type": "boolean", "value": str(on).lower()} for name, on in options.items()}
    target = f"pdf:{writer}:{msgspec.json.encode(typed).decode()}"
    arguments = [
        f"--infilter={reader}",
        "--convert-to",
        target,
        "--outdir",
        str(sources[0].parent),
        *map(str, sources),
    ]
    with Process(private, arguments) as process:
        process.wait()
    results = [source.with_suffix(".pdf") for source in sources]
    if not all(result.is_file() for result in results):
        module = "Writer" if format_ == "word" else "Impress"
        message = (
            f"LibreOffice could not open the file. Check it with verify, and that LibreOffice {module} "
            "is installed and starts."
        )
        raise DocpatchError("RENDER_FAILED", message)
    return [result.read_bytes() for result in results]
