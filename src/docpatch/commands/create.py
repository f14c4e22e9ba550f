"""`create`: builds a new deck or document, publishes it and gives the receipt."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from docpatch.commands import apply
from docpatch.commands.apply import Options
from docpatch.commands.source import Answer, Source, accepted_version
from docpatch.compose import builder, builtin
from docpatch.compose.spec import Spec
from docpatch.engine import files
from docpatch.engine.pipeline import Outcome
from docpatch.errors import DocpatchError, nearest
from docpatch.package import limits
from docpatch.protocol.digests import digest
from docpatch.store.transaction import Transaction

_OF_AN_EDIT = ("changed_parts", "changes", "more_changes", "shifts", "more_shifts", "results")


def create(
    source: Source,
    request: Mapping[str, Any],
    template: str | os.PathLike[str] | None,
    options: Options,
    *,
    overwrite: bool,
) -> Answer:
    extension = (options.out or source.path).suffix.lower()
    spec = builder.decode(request, extension)
    folders = files.Folders(options.folders, accepted_version)
    design = _template(spec, template, folders)
    with Transaction(
        source.versions, out=options.out, allow_overwrite=overwrite, dry_run=options.dry_run, creating=True
    ) as transaction:
        # Made before a repeat is looked for, since the same spec may name a picture that has changed.
        outcomes = builder.make(spec, design, extension, apply.host(options, folders))
        last = outcomes[-1]
        fingerprint = digest(last.sha256, transaction.destination if options.out else "")
        request_id = fingerprint[:16]
        if (replayed := transaction.replay(request_id, fingerprint)) is not None:
            return replayed
        answer = _receipt(outcomes, options) | {"file": str(transaction.destination)}
        answer |= {} if options.out else {"version": "candidate"}
        if options.dry_run:
            return answer | {"dry_run": True}
        answer["audit"] = str(transaction.audit_path(request_id))
        transaction.temporary().write_bytes(builder.file_of(last))
        made_from = hashlib.sha256(design).hexdigest()
        audit = {"verified": True, "time": last.run.edit.now, "template_sha256": made_from}
        transaction.publish(
            base_sha256=None,
            result_sha256=last.sha256,
            request_id=request_id,
            fingerprint=fingerprint,
            high_risk=[],
            audit=audit | {"spec": request},
            outgoing=audit,
            receipt=answer,
            sources=folders.documents,
        )
        return answer | ({"backup": str(transaction.backup)} if transaction.backup else {})


def _template(spec: Spec, template: str | os.PathLike[str] | None, folders: files.Folders) -> bytes:
    if template is None:
        return builder.usual_template(spec)
    name = os.fspath(template)
    if isinstance(spec.theme, str) and spec.theme != name:
        message = f'theme: "{spec.theme[:100]}" names a built-in template, but another was given. Keep one.'
        raise DocpatchError("INVALID_REQUEST", message, place="theme")
    if isinstance(template, str) and (data := builtin.load(name)):
        return data
    try:
        return files.read(folders.find(name), limits.FILE_BYTES)
    except DocpatchError as error:
        if error.code == "FILE_NOT_FOUND":
            error.message += nearest(name, builtin.names())
            error.details["valid"] = list(builtin.names())
        raise


def _receipt(outcomes: list[Outcome], options: Options) -> Answer:
    """The receipt of a new file. The checks cover all of it, and it has no list of changes."""
    first, last = outcomes[0], outcomes[-1]
    last.description.warnings[:] = [each for outcome in outcomes for each in outcome.description.warnings]
    parts = sorted({part for outcome in outcomes for part in outcome.changed_parts})
    answer = apply.receipt_of(replace(last, base=first.base, changed_parts=parts), options, is_new_file=True)
    return {key: value for key, value in answer.items() if key not in _OF_AN_EDIT}
