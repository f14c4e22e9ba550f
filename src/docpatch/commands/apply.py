"""`apply`: locks the document, runs one patch, publishes the result and gives the receipt."""

import json
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from docpatch.commands.source import Answer, Source, accepted_version, ok
from docpatch.engine import pipeline, receipt
from docpatch.engine.files import Folders
from docpatch.engine.pipeline import Outcome
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol import patch
from docpatch.protocol.digests import digest
from docpatch.protocol.model import Model
from docpatch.protocol.patch import Envelope
from docpatch.store.transaction import Transaction

if TYPE_CHECKING:
    from docpatch.grants.permit import Permit

_MOST_LISTED = 20


class Options(msgspec.Struct, frozen=True):
    use: str | None = None
    out: Path | None = None
    dry_run: bool = False
    restart: bool = False
    approve: Collection[str] = ()
    allowed_risks: Collection[str] = ()
    reopen: bool = False
    require_qa: bool = False
    folders: Sequence[Path] = ()
    permits: Sequence["Permit"] = ()
    application: str | None = None


class GrantedHost:
    """The host of one patch, limited by the grants in force. Without any, the grants package is not imported."""

    def __init__(
        self, source: Source, options: Options, *, drops_edits: bool, is_lasting: bool = True
    ) -> None:
        self.folders = Folders(options.folders, accepted_version)
        self.host = host(options, self.folders)
        self._permits = None
        if options.permits or source.has_selection:
            from docpatch.commands.permits import Permits

            if drops_edits:
                message = "Under a grant or a selection, a patch cannot drop or go round the edits so far."
                raise DocpatchError("NOT_GRANTED", message)
            is_lasting = is_lasting and not options.dry_run
            self._permits = Permits(source, options.permits, self.folders, is_lasting=is_lasting)
            self.host = self._permits.limit(self.host)

    def committing(self, outcome: Outcome) -> AbstractContextManager[None]:
        return self._permits.committing(outcome.sha256[:16]) if self._permits else nullcontext()


def envelope_for(source: Source, request: Any) -> Envelope:
    envelope = patch.envelope(request)
    if envelope.document_id not in (None, source.document_id):
        message = f"The patch is for document {envelope.document_id}, but this is {source.document_id}."
        raise DocpatchError("REVISION_CONFLICT", message, document_id=source.document_id)
    return envelope


def apply(source: Source, request: Any, options: Options) -> Answer:
    envelope, versions = envelope_for(source, request), source.versions
    overwrite = envelope.guard.allow_overwrite
    with Transaction(
        versions, options.use, options.restart, options.out, overwrite, options.dry_run
    ) as transaction:
        fingerprint = fingerprint_of(envelope, transaction.destination if options.out else "")
        request_id = envelope.request_id or fingerprint[:16]
        if (replayed := transaction.replay(request_id, fingerprint)) is not None:
            return replayed
        is_lasting = transaction.destination in versions.paths.values()
        drops_edits = is_lasting and transaction.base != transaction.working
        granted = GrantedHost(source, options, drops_edits=drops_edits, is_lasting=is_lasting)
        archive, blocks = source.base_of(transaction.base.path)
        with closing(archive):
            if options.out is not None:
                require_fitting_name(options.out, transaction.base.path, Package(archive))
            try:
                outcome = pipeline.carry_out(archive, envelope, granted.host, transaction.temporary(), blocks)
            except DocpatchError as error:
                if error.code == "REVISION_CONFLICT" and drops_edits:
                    error.message += (
                        f" Read the version that it builds on, with --use {transaction.base.name}."
                    )
                elif error.code == "REVISION_CONFLICT" and versions.named not in (
                    None,
                    transaction.base.name,
                ):
                    error.message += " Edits wait in the candidate: read that, with --use candidate."
                if error.code == "VERIFICATION_FAILED":
                    record = {"verified": False, "source_sha256": archive.sha256, "error": error.answer()}
                    if path := transaction.record_failure(request_id, record):
                        error.details["audit"] = str(path)
                raise
            if options.out is not None:
                _require_approval({*outcome.high_risk, *transaction.unaccepted_high_risk}, options, outcome)
            answer = receipt_of(outcome, options)
            committing = granted.committing(outcome)
        answer |= {"file": str(transaction.destination)} | ({} if options.out else {"version": "candidate"})
        if options.dry_run:
            return answer | {"dry_run": True}
        answer["audit"] = str(transaction.audit_path(request_id))
        with committing:
            transaction.publish(
                base_sha256=archive.sha256,
                result_sha256=outcome.sha256,
                request_id=request_id,
                fingerprint=fingerprint,
                high_risk=outcome.high_risk,
                audit=audit_of(outcome, envelope),
                receipt=answer,
                outgoing=_outgoing_audit(outcome) if options.out else None,
                sources=granted.folders.documents,
            )
        is_dropped = transaction.backup and (options.out or drops_edits)
        return answer | ({"backup": str(transaction.backup)} if is_dropped else {})


def host(options: Options, folders: Folders | None = None) -> Host:
    def page_numbers(model: Model, paragraphs: list[Element]) -> tuple[list[int], str]:
        from docpatch.render import office, pages

        application = office.choose("word", options.application)
        return pages.page_numbers(model, paragraphs, options.allowed_risks, application), application.name

    return Host(
        options.allowed_risks,
        folders or Folders(options.folders, accepted_version),
        page_numbers,
        is_interactive=True,
    )


def receipt_of(outcome: Outcome, options: Options, *, is_new_file: bool = False) -> Answer:
    """Run the checks that the host requires, and build the receipt."""
    if options.require_qa or options.reopen:
        from docpatch.commands import checks

        checks.require(
            outcome.base,
            outcome.result,
            require_qa=options.require_qa,
            reopen=options.reopen,
            allowed_risks=options.allowed_risks,
            application=options.application,
        )
    answer = ok({"warnings": [], "revision": outcome.sha256[:16], "verified": True})
    if options.reopen:
        answer |= checks.reopened(outcome.base.package.format, options.application)
    if _was_tracked(outcome):
        answer["tracked_as"] = outcome.run.edit.author
    # A deck's receipt also names faint text, which is no error.
    is_checked = options.require_qa and outcome.base.format == "word"
    is_clean = is_checked or (not is_new_file and _changes_only_word_text(outcome))
    errors = [] if is_clean else _added_errors(outcome, is_new_file)
    # Layout errors come first, but never crowd out a warning that words remain in the file.
    told = outcome.description.warnings
    room = max(_MOST_LISTED - len(told), _MOST_LISTED // 2)
    warnings = [*errors[:room], *told, *errors[room:]]
    for name, items in (("warnings", warnings), ("changed_parts", outcome.changed_parts)):
        answer[name] = items[:_MOST_LISTED]
        if len(items) > _MOST_LISTED:
            answer[f"more_{name}"] = len(items) - _MOST_LISTED
    return answer | receipt.brief(outcome.description, with_risks=options.dry_run)


def _was_tracked(outcome: Outcome) -> bool:
    """Text that is typed into the author's own insertion is tracked without a new mark."""
    edit = outcome.run.edit
    is_typed = any(step.kind == "splice" and step.lineage[-1].tag != W.comments for step in edit.steps.log)
    return edit.author is not None and (edit.is_tracked or is_typed)


def _changes_only_word_text(outcome: Outcome) -> bool:
    """Whether the receipt can skip the layout rules, which read the whole of a Word document.

    Word's errors lie in tables, sections, fields and bookmarks, and the verifier has proved those unchanged.
    """
    steps, package = outcome.run.edit.steps, outcome.run.edit.package
    is_text = all(step.kind in ("splice", "format") and not step.has_markers for step in steps.log)
    return outcome.base.format == "word" and is_text and not any(map(package.has, steps.parts))


def _added_errors(outcome: Outcome, is_new_file: bool) -> list[dict[str, Any]]:
    from docpatch.qa import report

    shapes = {} if is_new_file else outcome.proof.allowed.shapes  # A new file is the work of several patches.
    return report.added_errors(outcome.run.edit.model, outcome.base, outcome.changed_parts, shapes)


def audit_of(outcome: Outcome, envelope: Envelope) -> dict[str, Any]:
    description = outcome.description
    return {
        "verified": True,
        "time": outcome.run.edit.now,
        "source_sha256": outcome.base.package.archive.sha256,
        "tracked_as": outcome.run.edit.author,
        "operations": envelope.operations,
        "changed_parts": outcome.changed_parts,
        "changes": description.changes,
        "shifts": description.shifts,
        "warnings": description.warnings,
        "proof": msgspec.to_builtins(outcome.proof),
    }


def _outgoing_audit(outcome: Outcome) -> dict[str, Any]:
    """What `verify --audit` needs, for a record that may be sent along. It holds no text of either version."""
    base, edit = outcome.base.package, outcome.run.edit
    numbers = {part: number for number, part in enumerate(base.parts)}
    gone = {
        part: f"#{numbers.get(part, '')}"
        for part in outcome.proof.allowed.parts
        if not edit.package.has(part)
    }
    proof = msgspec.structs.replace(outcome.proof, allowed=outcome.proof.allowed.renamed(gone))
    return {
        "verified": True,
        "time": edit.now,
        "source_sha256": base.archive.sha256,
        "proof": msgspec.to_builtins(proof),
    }


def require_fitting_name(out: Path, base: Path, package: Package) -> None:
    """Refuse an output whose extension does not fit its content, since Office would not open it."""
    if out.suffix.lower() not in (package.extension, base.suffix.lower()):
        message = f"The result is a {package.extension} file, so its name must end that way."
        raise DocpatchError("INVALID_REQUEST", message)


def _require_approval(high_risk: set[str], options: Options, outcome: Outcome) -> None:
    missing = sorted(high_risk - set(options.approve))
    flags = " ".join(f"--approve {name}" for name in missing)
    if missing and options.dry_run:
        outcome.description.warnings.append(f"Writing with --out will need {flags}.")
    elif missing:
        message = (
            f"--out skips review, and {', '.join(missing)} is high-risk. If the owner agrees, pass {flags}."
        )
        raise DocpatchError("APPROVAL_REQUIRED", message, operations=missing)


def fingerprint_of(envelope: Envelope, destination: object) -> str:
    revision = (envelope.revision or envelope.source_sha256 or "")[:16].lower()
    request = json.dumps(envelope.operations, sort_keys=True, default=repr)
    return digest(revision, request, envelope.track, destination)
