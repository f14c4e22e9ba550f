"""What a person has handed to the agent. While there is a selection, it limits every `apply` as a grant."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from docpatch.commands.source import Answer, Source, ok
from docpatch.errors import DocpatchError
from docpatch.grants import grant, locators
from docpatch.grants.permit import Selection
from docpatch.store.failures import writing
from docpatch.store.journal import open_journal
from docpatch.text.model import FormatModel


def select(source: Source, entries: Sequence[str | Mapping[str, Any]], revision: str) -> Answer:
    """Replace the selection. `entries` are as in a grant, and refer to `revision` of the working version."""
    if not entries:
        raise DocpatchError("INVALID_REQUEST", "Select something, or clear the selection.")
    versions = source.versions
    selection = Selection(versions, grant.load({"write": list(entries)})[0])
    versions.find()
    with writing(versions.selection_file), open_journal(versions), source.open(None, by_name=False) as opened:
        current = opened.model.package.revision
        if revision[:16].lower() != current:
            message = "The document has changed since it was shown. Select again."
            raise DocpatchError("REVISION_CONFLICT", message, revision=current)
        selection.held(opened.model)
        selection.keep(versions)
        return opened.head | report(source, opened.model)


def clear(source: Source) -> Answer:
    versions = source.versions
    if os.path.lexists(versions.selection_file):
        with writing(versions.selection_file), open_journal(versions):
            versions.selection_file.unlink(missing_ok=True)
    return ok()


def current(source: Source) -> Answer:
    """As `report`, for the working version; empty when nothing is selected."""
    if not source.has_selection:
        return {}
    with source.open(None, by_name=False) as opened:
        return report(source, opened.model)


def report(source: Source, model: FormatModel) -> Answer:
    """`selection` lists the frozen targets where they now are. If they are lost, `selection_error` says so."""
    selection = Selection(source.versions)
    try:
        selection.attach(source.document_id, source.versions)
        held = selection.held(model)
    except DocpatchError as error:
        return {"selection": [], "selection_error": error.message}
    return {"selection": [entry for each in held for entry in locators.listed(model, each)]}
