"""`doctor --self-test`: has the installed application open a sample of every operation."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from docpatch.commands.source import Answer
from docpatch.compose import sample_files, samples
from docpatch.compose.samples import Sample
from docpatch.errors import DocpatchError
from docpatch.package.kinds import Format
from docpatch.package.package import Package
from docpatch.render import office, pdf
from docpatch.render.applications.interface import Application
from docpatch.store import files
from docpatch.store.failures import writing

BATCH = 20

log = logging.getLogger("docpatch")


def run(formats: Sequence[Format], wanted: str | None, out: Path | None) -> Answer:
    """What opened cleanly and what did not, for each format. Any failure makes the whole answer an error."""
    with office.keep_warm():
        reports = {format_: _report(format_, office.choose(format_, wanted), out) for format_ in formats}
    failed = [row for report in reports.values() for row in report["failed"]]
    if not failed:
        return {"self_test": reports}
    message = f"{len(failed)} samples did not open cleanly. Please report this answer."
    return DocpatchError(failed[0][1], message, next_action="report_bug").answer() | {"self_test": reports}


def _report(format_: Format, application: Application, out: Path | None) -> Answer:
    # If even the unedited file fails, that says nothing about any operation, and is raised.
    pdf.reopen([Package(sample_files.sample(format_))], (), application)
    made = list(samples.samples(format_))
    if out is not None:
        _keep([Sample("unedited", sample_files.sample(format_)), *made], format_, out)
    ready = [sample for sample in made if sample.data]
    failed: list[list[str]] = []
    for start in range(0, len(ready), BATCH):
        failed += _failures(ready[start : start + BATCH], application)
        log.info("%s: %d of %d samples tried", application.name, min(start + BATCH, len(ready)), len(ready))
    refused = {row[0] for row in failed}
    return {
        "application": application.name,
        "opened": [sample.name for sample in ready if sample.name not in refused],
        "failed": failed,
        "untried": {sample.name: sample.problem for sample in made if not sample.data},
    }


def _failures(batch: Sequence[Sample], application: Application) -> Iterator[list[str]]:
    """A batch that fails is halved until the samples at fault are found."""
    try:
        pdf.reopen([Package(sample.data or b"") for sample in batch], (), application)
    except DocpatchError as error:
        if len(batch) == 1:
            yield [batch[0].name, error.code, error.message]
        else:
            yield from _failures(batch[: len(batch) // 2], application)
            yield from _failures(batch[len(batch) // 2 :], application)


def _keep(made: Sequence[Sample], format_: Format, out: Path) -> None:
    with writing(out):
        files.resolve(out).mkdir(parents=True, exist_ok=True)
    for sample in made:
        if sample.data:
            files.write_output(
                out / (sample.name + sample_files.EXTENSIONS[format_]), sample.data, overwrite=False
            )
