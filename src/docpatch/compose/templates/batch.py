"""Writes a file for each row, and keeps account of those that fail."""

import logging
import os
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.compose.templates import workers
from docpatch.compose.templates.file_names import Namer
from docpatch.compose.templates.records import Record
from docpatch.compose.templates.template import Filled, Setup, Template
from docpatch.errors import Code, DocpatchError, as_docpatch_error
from docpatch.package import long_paths
from docpatch.protocol import cancellation
from docpatch.store import files

_PROGRESS_S = 1.0


class Job(NamedTuple):
    record: Record
    name: str


class Result(NamedTuple):
    number: int
    name: str = ""
    warnings: Sequence[str] = ()
    code: Code | None = None
    message: str = ""
    new_file: Path | None = None
    """The file that was written, unless it replaced another."""


class Writer:
    """`sources` are the template and the data. No file replaces them, or is more widely readable."""

    def __init__(
        self, template: Template | Setup, folder: Path, sources: Sequence[Path], overwrite: bool
    ) -> None:
        self._template = template if isinstance(template, Template) else Template(template)
        self._folder, self._sources, self._overwrite = folder, sources, overwrite

    def __reduce__(self) -> tuple[Any, ...]:
        return Writer, (self._template.setup, self._folder, self._sources, self._overwrite)

    def __call__(self, job: Job) -> Result:
        try:
            path = long_paths.usable(self._folder / job.name)
            files.resolve(path)  # It refuses a name that the system's encoding cannot hold.
            new_file = None if os.path.lexists(path) else path
            warnings = self.write(job.record.values, job.name).warnings
            return Result(job.record.number, job.name, warnings, new_file=new_file)
        except Exception as error:
            return _failure(job.record, error)

    def write(self, values: Mapping[str, Any], name: str) -> Filled:
        cancellation.check()
        path = long_paths.usable(self._folder / name)
        if path.is_symlink() or (path.exists() and any(map(path.samefile, self._sources))):
            message = (
                f"{name} is a link, the template or the data, and is never replaced. Choose another name."
            )
            raise DocpatchError("OUTPUT_EXISTS", message, file=str(path))
        files.check_output(path, overwrite=self._overwrite)
        filled = self._template.fill(values)
        cancellation.check()
        files.write_atomically(path, filled.data, [*self._sources, path], overwrite=self._overwrite)
        return filled


class Report:
    def __init__(self, records: list[Record]) -> None:
        self._records = records
        self._results: dict[int, Result] = {}
        self._logged_at = time.monotonic()

    def add(self, result: Result) -> None:
        self._results[result.number] = result
        if time.monotonic() - self._logged_at >= _PROGRESS_S or len(self._results) == len(self._records):
            self._logged_at = time.monotonic()
            logging.getLogger("docpatch").info("%d of %d rows done", len(self._results), len(self._records))

    @property
    def results(self) -> list[tuple[Record, Result]]:
        return [(record, self._results[record.number]) for record in self._records]

    @property
    def warnings(self) -> list[str]:
        counts = Counter(warning for _, result in self.results for warning in dict.fromkeys(result.warnings))
        return [f"In {count} of {len(self._records)} files: {warning}" for warning, count in counts.items()]


def run(writer: Writer, namer: Namer, records: list[Record]) -> Report:
    """Once the call is cancelled, the remaining rows fail at once, and the new files are removed again."""
    report, jobs = Report(records), []
    for record in records:
        try:
            if record.fault:
                raise DocpatchError("INVALID_REQUEST", record.fault)
            jobs.append(Job(record, namer.name(record)))
        except DocpatchError as error:
            report.add(_failure(record, error))
    for result in workers.results(writer, jobs, workers.process_count(len(jobs))):
        report.add(result)
    try:
        cancellation.check()
    except DocpatchError:
        for _, result in report.results:
            if result.new_file:
                result.new_file.unlink(missing_ok=True)
        raise
    return report


def _failure(record: Record, error: Exception) -> Result:
    failure = as_docpatch_error(error)
    return Result(record.number, code=failure.code, message=failure.message)
