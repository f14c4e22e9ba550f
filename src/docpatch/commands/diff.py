"""`diff`: a candidate against its baseline, or two files."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from docpatch.commands.source import Answer, OpenVersion, Source, ok, open_file
from docpatch.errors import DocpatchError
from docpatch.protocol import paging
from docpatch.protocol.model import Model
from docpatch.protocol.page import Page
from docpatch.protocol.patch import DEFAULT_AUTHOR
from docpatch.store import files
from docpatch.store.versions import review_token
from docpatch.text.model import FormatModel


class Outputs(NamedTuple):
    redline: Path | None
    author: str | None
    html: Path | None
    overwrite: bool
    allowed_risks: Collection[str]


def token_of(opened: OpenVersion, baseline: Model | None) -> Answer:
    """The `review_token` for exactly this candidate and baseline; empty for any other version."""
    if opened.version != "candidate":
        return {}
    before = None if baseline is None else baseline.package.archive.sha256
    return {"review_token": review_token(opened.model.package.archive.sha256, before)}


def diff(source: Source, use: str | None, other: Path | None, outputs: Outputs, page: Page) -> Answer:
    for out in filter(None, [outputs.redline, outputs.html]):
        own = [source.path, *source.layout.paths.values()] if source.layout else []
        _require_free(out, [*own, *filter(None, [other])])
    if outputs.redline is None and outputs.author is not None:
        raise DocpatchError("INVALID_REQUEST", "--author is the author of a redline. Add --redline OUT.")
    if other is not None:
        if use is not None:
            message = "Two files are compared exactly as they are named. Leave out --use."
            raise DocpatchError("INVALID_REQUEST", message)
        with open_file(source.path) as old, open_file(other) as new:
            head = ok({"revision": new.package.revision, "old_revision": old.package.revision})
            return _answer(old, new, head, outputs, page)
    from docpatch.commands import merge

    with source.open(use, by_name=False) as opened, source.baseline(opened.version) as baseline:
        if use is None and opened.version != "candidate":
            source.versions.find("candidate")  # Says that there is none, and what there is instead.
            message = f"No edits are waiting for review: the {opened.version} file holds them all."
            raise DocpatchError("NO_CANDIDATE", message)
        if opened.version == "original":
            message = "The original has no baseline. Name a second file to compare it with."
            raise DocpatchError("INVALID_REQUEST", message)
        head = opened.head | token_of(opened, baseline)
        if opened.version == "candidate" and source.layout and (lost := merge.lost_warning(source.versions)):
            head["warnings"] = lost
        return _answer(baseline, opened.model, head, outputs, page)


def _answer(old: FormatModel | None, new: FormatModel, head: Answer, outputs: Outputs, page: Page) -> Answer:
    from docpatch.compare import report

    listing, query = report.listing(old, new), ("diff", old and old.package.revision, bool(outputs.redline))
    if outputs.html is not None:
        head = head | {"html": _write_page(old, new, outputs.html, outputs, is_first=page.cursor is None)}
    if outputs.redline is None:
        return paging.answer(new, head, listing, page, query)
    from docpatch.compare import redline

    out = files.resolve(outputs.redline)
    made = redline.between(old, new, outputs.author or DEFAULT_AUTHOR, outputs.allowed_risks)
    assert old is not None
    if out.suffix.lower() != old.package.extension:
        raise DocpatchError(
            "INVALID_REQUEST",
            f"The redline is a {old.package.extension} file, so its name must end that way.",
        )
    missing = [{**row, "change": f"not in redline: {row['change']}"} for row in made.not_expressed]
    summary = {**(listing.summary or {}), "redline": str(out), "not_expressed": len(missing)}
    answer = paging.answer(
        new, head, listing._replace(rows=[*missing, *listing.rows], summary=summary), page, query
    )
    if page.cursor is None:  # Later pages only go on with the list.
        files.write_output(out, made.data, overwrite=outputs.overwrite, like=_paths_of(old, new))
    return answer


def _write_page(
    old: FormatModel | None, new: FormatModel, out: Path, outputs: Outputs, *, is_first: bool
) -> str:
    from docpatch.compare.changes import Comparison
    from docpatch.compare.page import whole

    if is_first:
        names = [path.name if (path := model and _path_of(model)) else "…" for model in (old, new)]
        data = whole.standalone(Comparison(old, new), *names)
        files.write_output(out, data, overwrite=outputs.overwrite, like=_paths_of(new, old))
    return str(files.resolve(out))


def _path_of(model: Model) -> Path | None:
    source = model.package.archive.source
    return source if isinstance(source, Path) else None


def _paths_of(*models: Model | None) -> list[Path]:
    return [path for model in models if model and (path := _path_of(model))]


def _require_free(out: Path, compared: list[Path]) -> None:
    if any(files.is_same(out, path) for path in compared):
        raise DocpatchError(
            "INVALID_REQUEST", f"{out.name} is a version of what is compared. Give the output another name."
        )
