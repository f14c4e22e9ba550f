"""`diff`: a candidate against its baseline, or two files."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from docpatch.commands.source import Answer, Opened, Source, exactly, ok
from docpatch.errors import DocpatchError
from docpatch.protocol import paging
from docpatch.protocol.model import Model
from docpatch.protocol.paging import Page
from docpatch.store.versions import review_token


class Outputs(NamedTuple):
    redline: Path | None
    author: str | None
    html: Path | None
    overwrite: bool
    allowed_risks: Collection[str]


def token_of(opened: Opened, baseline: Model | None) -> Answer:
    """The token fits exactly the bytes that were shown."""
    if opened.version != "candidate":
        return {}
    before = None if baseline is None else baseline.package.archive.sha256
    return {"review_token": review_token(opened.model.package.archive.sha256, before)}


def diff(source: Source, use: str | None, other: Path | None, outputs: Outputs, page: Page) -> Answer:
    if other is not None:
        if use is not None:
            message = "Two files are compared exactly as they are named. Leave out --use."
            raise DocpatchError("INVALID_REQUEST", message)
        with exactly(source.path) as old, exactly(other) as new:
            head = ok({"revision": new.package.revision, "old_revision": old.package.revision})
            return _answer(old, new, head, page)
    with source.open(use) as opened, source.baseline(opened.version) as baseline:
        if use is None and opened.version != "candidate":
            source.versions.find("candidate")  # Says that there is none, and what there is instead.
        if opened.version == "original":
            message = "The original has no baseline. Name a second file to compare it with."
            raise DocpatchError("INVALID_REQUEST", message)
        return _answer(baseline, opened.model, opened.head | token_of(opened, baseline), page)


def _answer(old: Model | None, new: Model, head: Answer, page: Page) -> Answer:
    from docpatch.compare import report

    query = ("diff", old and old.package.revision)
    return paging.answer(new, head, report.listing(old, new), page, query)
