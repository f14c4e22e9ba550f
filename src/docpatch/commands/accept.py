"""`accept`: all of a candidate's changes, or some."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError, nearest
from docpatch.protocol import cancellation
from docpatch.store import review
from docpatch.store.versions import Versions

_MOST_LISTED = 30


def accept(
    versions: Versions,
    token: str,
    out: Path | None = None,
    overwrite: bool = False,
    only: Sequence[str] | None = None,
    without: Sequence[str] | None = None,
) -> dict[str, Any]:
    if only is not None and without is not None:
        raise DocpatchError("INVALID_REQUEST", "Give --only or --except, not both.")
    named, counts = only if without is None else without, dict[str, int]()
    if named is None:
        return review.accept(versions, token, out, overwrite)

    def choose() -> bytes | None:
        chosen = _chosen(
            versions,
            [id_ for each in named for id_ in each.replace(",", " ").split()],
            counts,
            are_kept=without is None,
        )
        cancellation.check()
        return chosen

    return review.accept(versions, token, out, overwrite, choose) | counts


def _chosen(
    versions: Versions, named: Collection[str], counts: dict[str, int], *, are_kept: bool
) -> bytes | None:
    from docpatch.commands import judge
    from docpatch.compare.carry import run
    from docpatch.compare.changes import Comparison

    if (baseline := versions.baseline()) is None:
        if not named and not are_kept:
            return None
        raise DocpatchError(
            "INVALID_REQUEST", "A new document is accepted whole. Leave out --only and --except."
        )
    with judge.opened(baseline.path, versions.candidate) as models:
        comparison = Comparison(*models)
        if unknown := sorted(set(named) - set(comparison.ids)):
            message = (
                f'The candidate has no change "{unknown[0]}".{nearest(unknown[0], comparison.ids)} '
                "`diff --fields id,description` lists them."
            )
            raise DocpatchError("INVALID_REQUEST", message, valid=comparison.ids[:_MOST_LISTED])
        wanted = set(named) if are_kept else set(comparison.ids) - set(named)
        kept = [
            change for id_, change in zip(comparison.ids, comparison.changes, strict=True) if id_ in wanted
        ]
        counts.update(kept=len(kept), dropped=len(comparison.ids) - len(kept))
        if not counts["dropped"]:
            return None
        return run.carried(comparison, kept)
