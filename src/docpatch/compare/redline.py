"""Writes the differences in text between two documents as tracked changes on the older one."""

from collections.abc import Collection
from typing import Any, NamedTuple

from docpatch.compare import changes, redline_patch, report
from docpatch.engine.pipeline import apply_to_bytes
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError
from docpatch.package.package import Package
from docpatch.protocol.listing import Row
from docpatch.protocol.model import Model
from docpatch.word.format import WordFormat
from docpatch.word.model import WordModel
from docpatch.word.revisions import revision_scope

_UNGUARDED = {"guard": {"require_preconditions": False}}
_MOST_LEFT_OUT = 100
_ONLY_IN_MEMORY = Host(allowed_risks=("protection", "signature"))


class Redline(NamedTuple):
    data: bytes
    not_expressed: list[Row]
    """How the redline, once accepted, still differs from the new version: text first, formatting last."""


def between(old: Model | None, new: Model, author: str, allowed_risks: Collection[str]) -> Redline:
    if not isinstance(old, WordModel) or not isinstance(new, WordModel):
        message = "A redline needs two versions of a Word document; PowerPoint has no tracked changes."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    wanted = _accepted(new)
    operations = redline_patch.operations(old, wanted, changes.between(old, wanted))
    data = _tracked(_bytes(old), operations, author, Host(allowed_risks))
    reached = _accepted(WordFormat(Package(data)))
    left = sorted(
        changes.between(reached, wanted), key=lambda change: (not change.is_text, change.change == "format")
    )
    return Redline(data, [report.row(reached, wanted, change) for change in left])


def _tracked(data: bytes, operations: list[dict[str, Any]], author: str, host: Host) -> bytes:
    """An operation that is refused is left out, and so its difference is among those not expressed."""
    fewest = len(operations) - _MOST_LEFT_OUT
    while True:
        try:
            return _applied(data, {"track": {"author": author}, "operations": operations}, host)
        except DocpatchError as error:
            index = error.details.get("operation_index")
            if index is None or error.code == "RISK_BLOCKED" or len(operations) <= fewest:
                raise
            del operations[index]


def _accepted(model: WordModel) -> WordModel:
    if not revision_scope.everywhere(model):
        return model
    request = {"operations": [{"op": "accept_revisions"}]}
    return WordFormat(Package(_applied(_bytes(model), request, _ONLY_IN_MEMORY)))


def _applied(data: bytes, request: dict[str, Any], host: Host) -> bytes:
    result = apply_to_bytes(data, request | _UNGUARDED, host).result
    assert isinstance(result, bytes)
    return result


def _bytes(model: Model) -> bytes:
    archive = model.package.archive
    return b"".join(archive.chunks(0, archive.size))
