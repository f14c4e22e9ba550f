"""`diff`: a candidate against its baseline, or two files."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from docpatch.commands.source import Answer, Opened, Source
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
    with source.open(use) as opened, source.baseline(opened.version) as baseline:
        return opened.head | token_of(opened, baseline)
