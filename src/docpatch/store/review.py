"""`accept` and `discard`, either of which ends a review, and the undoing of `accept`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.store import feedback
from docpatch.store.audit import encode_record, record_name
from docpatch.store.conflicts import check_baseline, check_original
from docpatch.store.digests import FileDigest, digest_file
from docpatch.store.failures import require_replaceable, writing
from docpatch.store.files import copy_new
from docpatch.store.journal import Journal, changed_meanwhile, open_journal
from docpatch.store.layout import Name
from docpatch.store.output import Output
from docpatch.store.retention import content
from docpatch.store.state import Acceptance, FileChange, PublishedPatch, State
from docpatch.store.versions import Versions, review_token


def accept(
    versions: Versions,
    token: str,
    out: Path | None = None,
    overwrite: bool = False,
    choose: Callable[[], bytes | None] | None = None,
) -> dict[str, Any]:
    """Move the candidate that `token` was given for to accepted, and deliver a copy to `out`.

    `choose` gives the file with only the changes that are wanted, or None if all are.
    """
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
        state, rest = journal.state, {}
        replaced = journal.observe("accepted").sha256
        done = Acceptance(
            token, "", candidate.sha256, state.candidate_patch, replaced, state.accepted_patch, state.original
        )
        if choose and (chosen := choose()) is not None:
            if output:
                output.check()
            rest = {"rest": _narrow(journal, chosen)}
            stack.enter_context(_after_narrowing(rest))
            candidate = journal.observe("candidate")
        done.result, state.acceptance = candidate.sha256, done
        answer = {
            "revision": candidate.revision,
            "version": "accepted",
            "file": str(versions.accepted),
            **rest,
        }
        with ExitStack() as undo:
            # The copy goes first: if we are killed, the same token still finishes the job.
            if output:
                answer |= _deliver(versions, output, candidate, undo)
                if output.is_source:
                    journal.expect("original", FileDigest(candidate.sha256))
            answer |= _move_to_accepted(journal, candidate)
            undo.pop_all()
        with suppress(OSError):
            feedback.keep_only_on(versions, done.candidate[:16])
    return answer


def _narrow(journal: Journal, chosen: bytes) -> str:
    """Replace the candidate by a part of it, and return the name of its backup."""
    state, baseline = journal.state, journal.observe("accepted").sha256 or journal.observe("original").sha256
    backup = journal.back_up("candidate", "discarded", as_file=True)
    patch = PublishedPatch(
        "", journal.stage(chosen), state.accepted_patch, [], baseline, state.accepted_patch
    )
    patch.merged = {name: own for name in ("original", "accepted") if (own := state.merged(name))}
    commit_derived(journal, patch, {"chosen_from": backup.sha256})
    return backup.name


@contextmanager
def _after_narrowing(rest: dict[str, str]) -> Iterator[None]:
    """An error from here on leaves a candidate with only the chosen changes, and says where the rest are."""
    try:
        yield
    except DocpatchError as error:
        error.details |= {"document_unchanged": False, **rest}
        raise


def commit_derived(journal: Journal, patch: PublishedPatch, audit: dict[str, Any]) -> None:
    """Publish the temporary file as a candidate that was made from other versions, not by a request."""
    patch.audit = record_name(f"{len(journal.state.patches) + 1:04}", patch.result)
    record = encode_record(
        {"verified": True, **audit}, request_id=patch.result[:16], result_sha256=patch.result
    )
    journal.commit_patch(patch, record)


def last_acceptance(versions: Versions, state: State) -> Acceptance | None:
    """The last `accept`, if nothing has happened since."""
    done = state.acceptance
    is_latest = (
        done and not versions.first("candidate") and digest_file(versions.accepted).sha256 == done.result
    )
    return done if is_latest else None


def undo_accept(versions: Versions, token: str) -> None:
    """Bring back the candidate and the accepted file as they were before this token was used."""
    with open_journal(versions) as journal:
        state = journal.state
        if not (done := last_acceptance(versions, state)) or done.token != token:
            raise DocpatchError(
                "REVIEW_TOKEN_STALE", "The document has changed since, so that cannot be undone."
            )
        candidate = (
            versions.accepted if done.candidate == done.result else content(versions, state, done.candidate)
        )
        replaced = content(versions, state, done.replaced) if done.replaced else None
        if candidate is None or (done.replaced and replaced is None):
            raise DocpatchError(
                "FILE_NOT_FOUND", "The backup that would undo it is gone. `restore` lists the rest."
            )
        require_replaceable(versions.accepted)
        journal.observe("accepted")
        journal.observe("candidate")
        state.candidate_patch = done.candidate_patch
        journal.commit(FileChange("temporary", "candidate", "", journal.stage(candidate)))
        journal.back_up("accepted", "replaced")
        state.accepted_patch, state.original, state.acceptance = done.replaced_patch, done.original, None
        state.baseline = FileDigest(done.replaced)
        restored = journal.stage(replaced) if replaced else ""
        journal.commit(FileChange("temporary" if replaced else None, "accepted", done.result, restored))


def _reviewed(versions: Versions, journal: Journal, token: str) -> FileDigest:
    """The candidate, provided that it and its baseline are what the reviewer saw."""
    versions.find("candidate")
    if original := check_original(versions, journal.state):
        journal.expect("original", original)
    if accepted := check_baseline(versions, journal.state):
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
    old = journal.observe("accepted").sha256
    if old:
        answer["backup"] = journal.back_up("accepted", "replaced").name
    state.accepted_patch, state.candidate_patch, state.baseline = state.candidate_patch, 0, None
    journal.note_original()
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


def drop_overtaken(journal: Journal, newer: Name) -> None:
    """Move our versions to the backups, as a person's own file has all that they hold."""
    for name in ("candidate", "accepted"):
        if name != newer and journal.layout.first(name):
            drop(journal, name)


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


def stale() -> DocpatchError:
    return DocpatchError(
        "REVIEW_TOKEN_STALE", "The document has changed since it was shown. Look at it again."
    )
