"""`accept` and `discard`, either of which ends a review."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store.conflicts import check_baseline, check_original
from docpatch.store.digests import FileDigest, digest_file
from docpatch.store.failures import require_replaceable, writing
from docpatch.store.files import copy_new
from docpatch.store.journal import Journal, changed_meanwhile, open_journal
from docpatch.store.layout import Name
from docpatch.store.output import Output
from docpatch.store.state import FileChange
from docpatch.store.versions import Versions, review_token


def accept(
    versions: Versions, token: str, out: Path | None = None, overwrite: bool = False
) -> dict[str, Any]:
    """Move the candidate that `token` was given for to accepted, and deliver a copy to `out`."""
    versions.select("candidate")
    if out and out.suffix.lower() != versions.original.suffix.lower():
        message = f"The copy is a {versions.original.suffix} file, so its name must end that way."
        raise DocpatchError("INVALID_REQUEST", message)
    output = out and Output(out, versions, overwrite=overwrite, permission="--overwrite")
    with ExitStack() as stack:
        if output:
            stack.enter_context(output.locked())
        shared = output.journal if output and output.is_source else None
        journal = shared or stack.enter_context(open_journal(versions))
        candidate = _reviewed(versions, journal, token)
        answer = {"revision": candidate.revision, "version": "accepted", "file": str(versions.accepted)}
        with ExitStack() as undo:
            # The copy goes first: if we are killed, the same token still finishes the job.
            if output:
                answer |= _deliver(versions, output, candidate, undo)
                if output.is_source:
                    journal.expect("original", FileDigest(candidate.sha256))
            answer |= _move_to_accepted(journal, candidate)
            undo.pop_all()
    return answer


def _reviewed(versions: Versions, journal: Journal, token: str) -> FileDigest:
    """The candidate, provided that it and its baseline are what the reviewer saw."""
    versions.find("candidate")
    if original := check_original(versions, journal.state, versions.describe):
        journal.expect("original", original)
    if accepted := check_baseline(versions, journal.state, versions.describe):
        journal.expect("accepted", accepted)
    candidate = journal.observe("candidate")
    if token != review_token(
        candidate.sha256, journal.observe("accepted").sha256 or journal.observe("original").sha256
    ):
        raise DocpatchError(
            "REVIEW_TOKEN_STALE",
            "This token is not for the candidate and baseline as they are now. "
            "Review again with `diff`, and accept with the review_token that it gives.",
        )
    require_replaceable(versions.candidate)
    require_replaceable(versions.accepted)
    return candidate


def _deliver(versions: Versions, output: Output, candidate: FileDigest, undo: ExitStack) -> dict[str, str]:
    answer = {"out": str(output.path)}
    if digest_file(output.path).sha256 == candidate.sha256 and not output.is_source:
        return answer
    with writing(output.path):
        output.check()
        copy_new(versions.candidate, output.temporary, output.like)
        if digest_file(output.temporary).sha256 != candidate.sha256:
            raise changed_meanwhile(versions.candidate)
        backup = output.publish(candidate.sha256)

    def withdraw(_kind: object, error: BaseException | None, _trace: object) -> None:
        if not backup:
            with suppress(OSError):
                output.path.unlink()
        elif isinstance(error, DocpatchError):
            error.details |= {"document_unchanged": not output.is_source, **answer}

    undo.push(withdraw)
    if backup:
        answer["out_backup"] = str(backup)
    return answer


def _move_to_accepted(journal: Journal, candidate: FileDigest) -> dict[str, str]:
    state, answer = journal.state, {}
    journal.note_original()
    old = journal.observe("accepted").sha256
    if old:
        answer["backup"] = journal.back_up("accepted", "replaced").name
    state.accepted_patch, state.candidate_patch, state.baseline = state.candidate_patch, 0, None
    journal.commit(FileChange("candidate", "accepted", old, candidate.sha256))
    return answer


def discard(versions: Versions, everything: bool = False) -> dict[str, Any]:
    """Move the candidate to the backups; with `everything`, the accepted file too."""
    names: list[Name] = ["candidate", "accepted"] if everything else ["candidate"]
    if not versions.first(*names):
        versions.select("candidate")
    dropped: dict[str, str] = {}
    with open_journal(versions) as journal:
        names = [name for name in names if versions.first(name)]
        if not names:
            versions.find("candidate")
        for name in names:
            require_replaceable(versions.paths[name])
        for name in names:
            try:
                dropped[name] = drop(journal, name)
            except DocpatchError as error:
                if dropped:
                    error.details |= {"document_unchanged": False, "discarded": list(dropped)}
                raise
        return {**versions.summary(), "discarded": list(dropped), "backups": list(dropped.values())}


def drop(journal: Journal, version: Name) -> str:
    """Remove the candidate or the accepted file, and return the name of its backup."""
    backup = journal.back_up(version, "discarded")
    state = journal.state
    state.candidate_patch, state.baseline = 0, None
    if version == "accepted":
        state.accepted_patch = 0
    if version == "accepted" or not journal.layout.first("accepted"):
        state.original = None
    journal.commit(FileChange(None, version, backup.sha256, ""))
    return backup.name
