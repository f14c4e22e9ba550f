"""What the review page shows, and the checks behind its buttons."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from docpatch.commands import accept as accepting
from docpatch.commands import conflict, merge, selection
from docpatch.commands.diff import token_of
from docpatch.commands.source import Answer, OpenVersion, Source, ok
from docpatch.compare import wording
from docpatch.compare.changes import Comparison
from docpatch.compare.page import panels, whole
from docpatch.compare.page.markup import serialized
from docpatch.errors import DocpatchError
from docpatch.protocol.listing import values_of
from docpatch.protocol.model import Model
from docpatch.qa import report
from docpatch.render import pictures
from docpatch.store import feedback, review
from docpatch.store.digests import size_and_mtime
from docpatch.store.failures import writing
from docpatch.store.journal import open_journal
from docpatch.store.recovery import current_state

_MOST_FINDINGS = 100


def stamp(source: Source) -> str:
    """A cheap signature of the document's files, which changes whenever the page has something new to show."""
    versions = source.versions
    return " ".join(
        map(size_and_mtime, [*versions.paths.values(), versions.selection_file, versions.state_file])
    )


def _require_shown(opened: OpenVersion, revision: str | None) -> None:
    if revision not in (None, opened.model.package.revision):
        raise review.stale()


@contextmanager
def _compared(source: Source, revision: str | None = None) -> Iterator[tuple[OpenVersion, Comparison]]:
    """The candidate against its baseline; any other working version against itself."""
    with source.open(None, by_name=False) as opened, source.baseline(opened.version) as baseline:
        _require_shown(opened, revision)
        yield opened, Comparison(baseline if opened.version == "candidate" else opened.model, opened.model)


def view(source: Source) -> Answer:
    """The content of the page, with the review token of exactly the bytes that were compared."""
    versions = source.versions
    if found := conflict.view(versions):
        return ok(found)
    with _compared(source) as (opened, comparison):
        done = review.last_acceptance(versions, state := current_state(versions))
        selected = selection.report(source, opened.model) if source.has_selection else {}
        return (
            opened.head
            | token_of(opened, comparison.old)
            | {
                "document": serialized(whole.view_of(comparison, is_live=True).rows(is_lazy=True)),
                "selection": serialized(panels.selection(comparison, selected)),
                "notes": {note.id: note.note for note in feedback.read(versions)},
                "is_astray": bool(opened.warnings or merge.lost_patches(versions, state)),
                "undo": done and done.token,
            }
        )


def unfolded(source: Source, revision: str, start: int, stop: int) -> Answer:
    """The blocks or slides of a fold."""
    with source.open(None, by_name=False) as opened:
        _require_shown(opened, revision)
        own = whole.view_of(Comparison(opened.model, opened.model), is_live=True)
        return ok({"document": serialized(own.items(range(own.count())[start:stop]))})


def findings(source: Source, revision: str) -> Answer:
    """The layout faults that are new or worse than in the baseline."""
    with _compared(source, revision) as (opened, comparison):
        listed = islice(report.listing(opened.model, comparison.old).rows, _MOST_FINDINGS)
        rows = list(map(values_of, listed))
        return ok({"findings": serialized(panels.findings(comparison, rows))})


def pictures_of(source: Source, revision: str, allowed_risks: Collection[str]) -> list[dict[str, Path]]:
    """The changed slides or pages of the old version and of the new, by address."""
    with source.open("candidate") as opened, source.baseline("candidate") as baseline:
        _require_shown(opened, revision)
        after = _changed(opened.model, baseline, allowed_risks)
        return [_changed(baseline, opened.model, allowed_risks) if baseline else {}, after]


def accept(source: Source, token: str, dropped: Sequence[str]) -> Answer:
    """A second press of the button gives the answer of the first."""
    versions = source.versions
    try:
        return ok(accepting.accept(versions, token, without=dropped or None))
    except DocpatchError:
        if (done := review.last_acceptance(versions, current_state(versions))) and done.token == token:
            return ok(versions.summary())
        raise


def undo(source: Source, token: str) -> Answer:
    review.undo_accept(source.versions, token)
    return ok()


def discard(source: Source, token: str) -> Answer:
    """Discard the candidate, provided that it is still the one on screen."""
    with source.open("candidate") as opened, source.baseline("candidate") as baseline:
        if token_of(opened, baseline)["review_token"] != token:
            raise review.stale()
    return ok(review.discard(source.versions))


def note(source: Source, revision: str, id_: str, text: str) -> Answer:
    """Leave a note on a change, in place of any earlier one. An empty one takes that back."""
    versions = source.versions
    with (
        writing(versions.feedback_file),
        open_journal(versions),
        _compared(source, revision) as (opened, comparison),
    ):
        if id_ not in comparison.ids:
            raise review.stale()
        change = comparison.changes[comparison.ids.index(id_)]
        lead, said = wording.leading(change), wording.describe(wording.Places(comparison), change).en
        at = opened.model.address(lead.new) if lead.new and lead.kind != "body" else lead.part
        others = [own for own in feedback.read(versions) if own.id != id_]
        feedback.write(versions, others + [feedback.Note(id_, at, said, text, revision)] * bool(text.strip()))
    return ok()


def hand_over(source: Source, entries: list[Any], revision: str) -> Answer:
    """Add to the selection."""
    earlier = selection.current(source).get("selection", [])
    kept = [
        own if isinstance(own, str) else {"target": own["target"], "range": own["range"]} for own in earlier
    ]
    known = [
        own.partition("#")[0] if isinstance(own, str) else own | {"target": own["target"].partition("#")[0]}
        for own in kept
    ]
    return selection.select(source, [*kept, *(own for own in entries if own not in known)], revision)


def _changed(model: Model, other: Model | None, allowed_risks: Collection[str]) -> dict[str, Path]:
    found = pictures.render(
        model, [], baseline=other, changed=True, out=None, allowed_risks=allowed_risks, overwrite=False
    )
    return {at.partition("#")[0]: Path(image) for at, image in zip(found["at"], found["images"], strict=True)}
