"""Reads and writes audit records: what the caller recorded, and the receipt that answers a repeated request."""

from pathlib import Path
from typing import Any

import msgspec

from docpatch.errors import DocpatchError
from docpatch.protocol.digests import digest
from docpatch.store.state import FORMAT


class AuditRecord(msgspec.Struct):
    """The fields that the store reads back. The record of a failure has no receipt."""

    format: int
    request_id: str
    fingerprint: str = ""
    result_sha256: str | None = None
    receipt: dict[str, Any] | None = None
    changes: Any = None


def encode_record(audit: dict[str, Any], **own: Any) -> bytes:
    """The record as JSON, indented because people read it."""
    return msgspec.json.format(msgspec.json.encode({**audit, "format": FORMAT, **own}), indent=1) + b"\n"


def read_record(path: Path) -> AuditRecord | None:
    """The record in a file, or None when there is none."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=AuditRecord)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def record_name(prefix: str, request_id: str) -> str:
    """The file name of a request's record. It holds a digest of the id, since an id may be any text."""
    return f"{prefix}-{masked(request_id)}.json"


def masked(request_id: str) -> str:
    """A digest of the id, for a record that may be sent along."""
    return digest(request_id)[:16]


def earlier_request(path: Path, request_id: str, fingerprint: str) -> AuditRecord | None:
    """The record at `path` if this very request was published under it."""
    record = read_record(path)
    if not record or record.receipt is None or record.request_id not in (request_id, masked(request_id)):
        return None
    if record.fingerprint != fingerprint:
        message = f'request_id "{request_id}" was used for another patch. Give this one a new id, or none.'
        raise DocpatchError("REQUEST_ID_REUSED", message, audit=str(path))
    return record
