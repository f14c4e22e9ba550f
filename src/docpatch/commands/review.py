"""What the review page shows, and the checks behind its buttons."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from docpatch.commands import selection
from docpatch.commands.diff import token_of
from docpatch.commands.source import Answer, Source, ok
from docpatch.compare import page, sides
from docpatch.errors import DocpatchError
from docpatch.protocol import addresses, paging
from docpatch.protocol.model import Model
from docpatch.qa import report
from docpatch.render import pictures
from docpatch.store import review
from docpatch.store.digests import size_and_mtime
from docpatch.store.recovery import current_state

_MOST_FINDINGS = 100


def stamp(source: Source) -> str:
    """A cheap signature of the document's files, which changes whenever the page has something new to show."""
    return " ".join(map(size_and_mtime, [*source.versions.paths.values(), source.versions.selection_file]))


def view(source: Source) -> Answer:
    """The content of the page, with the review token of exactly the bytes that were compared."""
    with source.open(None, by_name=False) as opened, source.baseline(opened.version) as baseline:
        is_waiting = opened.version == "candidate"
        compared = sides.of(baseline if is_waiting else opened.model, opened.model)
        patches = current_state(source.versions).unaccepted() if is_waiting else []
        return (
            opened.head
            | token_of(opened, baseline)
            | (selection.report(source, opened.model) if source.has_selection else {})
            | {
                "changes": page.markup(page.change_list(compared)),
                "sides": page.markup(page.side_by_side(compared, selectable=True)),
                "findings": _findings(opened.model, baseline) if is_waiting else [],
                "high_risk": sorted({name for patch in patches for name in patch.high_risk}),
            }
        )


def picture_pairs(
    source: Source, revision: str, allowed_risks: Collection[str]
) -> list[tuple[str, Path | None, Path | None]]:
    """Each changed slide or page, before and after."""
    with source.open("candidate") as opened, source.baseline("candidate") as baseline:
        if opened.model.package.revision != revision:
            raise _stale()
        after = _changed(opened.model, baseline, allowed_risks)
        before = _changed(baseline, opened.model, allowed_risks) if baseline else {}
    # In the candidate's order and by its addresses, followed by what is gone.
    names = {key: at for key, (at, _) in (after | before | after).items()}
    old, new = ({key: image for key, (_, image) in side.items()} for side in (before, after))
    return [(at, old.get(key), new.get(key)) for key, at in names.items()]


def accept(source: Source, token: str) -> Answer:
    return ok(review.accept(source.versions, token))


def discard(source: Source, token: str) -> Answer:
    """Discard the candidate, provided that it is still the one on screen."""
    with source.open("candidate") as opened, source.baseline("candidate") as baseline:
        if token_of(opened, baseline)["review_token"] != token:
            raise _stale()
    return ok(review.discard(source.versions))


def _findings(model: Model, baseline: Model | None) -> list[dict[str, Any]]:
    rows = (
        row() if callable(row) else row for row in list(report.listing(model, baseline).rows)[:_MOST_FINDINGS]
    )
    return [
        {name: paging.printable(model, row[name]) for name in ("at", "severity", "message")} for row in rows
    ]


def _changed(
    model: Model, other: Model | None, allowed_risks: Collection[str]
) -> dict[str, tuple[str, Path]]:
    """The address and picture of each changed page or slide, keyed by its page number or slide id."""
    found = pictures.render(
        model, [], baseline=other, changed=True, out=None, allowed_risks=allowed_risks, overwrite=False
    )
    keys = (
        at if model.format == "word" else model.digest(addresses.resolve(model, at).node)
        for at in found["at"]
    )
    return {key: (at, Path(image)) for key, at, image in zip(keys, found["at"], found["images"], strict=True)}


def _stale() -> DocpatchError:
    return DocpatchError(
        "REVIEW_TOKEN_STALE", "The candidate has changed since it was shown. Look at it again."
    )
