"""`merge`: a new candidate from a person's newer file and our changes. Also finds our work where it went astray."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.commands import judge
from docpatch.commands.judge import File
from docpatch.errors import DocpatchError
from docpatch.protocol import cancellation
from docpatch.store import conflicts, review
from docpatch.store.digests import digest_file
from docpatch.store.journal import open_journal
from docpatch.store.layout import Name
from docpatch.store.recovery import current_state
from docpatch.store.retention import MAX_BACKUPS, content
from docpatch.store.state import PublishedPatch, State
from docpatch.store.versions import Versions


class Stray(NamedTuple):
    """Work of ours that the working version lacks, with the file that it began from."""

    before: File
    result: File


def merge(versions: Versions) -> dict[str, Any]:
    if versions.find().name == "original" and not renamed_from(versions):
        return {**versions.summary(), "merged": 0, "collisions": []}
    with open_journal(versions) as journal:
        state, working = journal.state, versions.find()
        answer: dict[str, Any] = {"merged": 0, "collisions": []}
        if newer := conflicts.overtaking(versions, state):
            revision = digest_file(newer.path).revision
            return {"revision": revision, "version": newer.name, "file": str(newer.path), **answer}
        before = journal.observe(working.name).sha256
        result: File = working.path
        taken: dict[Name, str] = {}

        def take(base: File, ours: File, theirs: File) -> bytes:
            data, report = judge.merged(base, ours, theirs)
            answer.update(report | {"collisions": answer["collisions"] + report["collisions"]})
            return data

        orphan = renamed_from(versions) if working.name == "original" else None
        for stray in [orphan[1]] if orphan else lost_patches(versions, state):
            result = take(*stray, result)
        for name in conflicts.in_conflict(versions, state):
            taken[name] = journal.observe(name).sha256
            result = take(_base(versions, state, name), result, versions.paths[name])
        if isinstance(result, Path):
            return versions.summary() | answer
        cancellation.check()
        if working.name == "candidate":
            answer["backup"] = journal.back_up(
                "candidate", "replaced", as_file=bool(answer["collisions"])
            ).name
        last = state.last_patch(working.name)
        patch = PublishedPatch(
            "", journal.stage(result), last, [], before, last, working.name != "candidate", taken
        )
        review.commit_derived(journal, patch, {"source_sha256": before, "merged": taken})
    return {"revision": patch.result[:16], "version": "candidate", "file": str(versions.candidate), **answer}


def _base(versions: Versions, state: State, name: Name) -> File:
    known = state.known(name)
    if found := known and content(versions, state, known.sha256):
        return found
    raise DocpatchError(
        "FILE_NOT_FOUND",
        f"No copy is left of {versions.paths[name].name} as it was when work began, so the two sides' changes cannot "
        f"be told apart. `diff` compares the two files, and `apply --use` continues from either.",
    )


def lost_patches(versions: Versions, state: State) -> list[Stray]:
    """Those that a person has saved over, from a window that was opened before them. Oldest first."""
    found: list[Stray] = []
    following, is_suspect = digest_file(versions.candidate).sha256, False
    for patch in state.unaccepted()[: -MAX_BACKUPS - 1 : -1]:
        files = (
            [content(versions, state, own) for own in (patch.before, patch.result)]
            if is_suspect or patch.result != following
            else []
        )
        is_suspect = False
        if files and files[0] and files[1]:
            with suppress(DocpatchError):
                is_suspect = judge.is_lacking(files[0], files[1], versions.candidate)
                found += [Stray(files[0], files[1])] * is_suspect
        following = patch.before
    return found[::-1]


def lost_warning(versions: Versions) -> list[str]:
    if not (count := len(lost_patches(versions, current_state(versions)))):
        return []
    return [
        f"The candidate lacks the changes of {count} patch{'es' * (count > 1)}: a person took them out, or saved a "
        "window that had been open since before. `merge` puts them back."
    ]


def renamed_from(versions: Versions) -> tuple[Path, Stray] | None:
    """The file with our edits of this original, if those were made while it had another name."""
    for orphan in versions.orphans():
        with suppress(DocpatchError):
            state, ours = current_state(orphan), orphan.find().path
            known = state.known("original")
            if not (known and (before := content(orphan, state, known.sha256))):
                continue
            if known.sha256 == digest_file(versions.original).sha256 or (
                judge.is_alike(before, versions.original)
                and judge.standing(before, ours, versions.original) != "ahead"
            ):
                return ours, Stray(before, ours)
    return None
