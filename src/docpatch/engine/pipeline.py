"""The one way through: run a patch, write the result, and verify the file as written against the base."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from docpatch.engine import receipt, runner, verification
from docpatch.engine.receipt import Description
from docpatch.engine.runner import Host, Run
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package import risks, writer
from docpatch.package.archive import LARGE_BYTES, Archive
from docpatch.package.background import alongside
from docpatch.package.blocks import BlockIndex
from docpatch.package.package import Package
from docpatch.protocol import patch
from docpatch.protocol.footprint import Footprint
from docpatch.protocol.model import Model
from docpatch.protocol.patch import Envelope, Patch
from docpatch.text.model import format_model
from docpatch.verify.members import Verdict


class Proof(msgspec.Struct):
    """The part of an audit record with which `verify --audit` repeats the verification."""

    format: int
    allowed: Footprint
    content: dict[str, str]


class Verified(msgspec.Struct, frozen=True):
    run: Run
    base: Package
    result: Path | bytes
    sha256: str
    allowed: Footprint
    verdict: Verdict


class Outcome(msgspec.Struct, frozen=True):
    run: Run
    base: Model
    result: Path | bytes
    sha256: str
    changed_parts: list[str]
    description: Description
    proof: Proof

    @property
    def high_risk(self) -> list[str]:
        return sorted({done.operation.op() for done in self.run.done if done.risk == "high"})


def carry_out(
    archive: Archive,
    envelope: Envelope,
    host: Host,
    out: Path | None = None,
    blocks: BlockIndex | None = None,
) -> Outcome:
    """Write the verified result into the file `out`, or else keep it in memory. The caller closes `archive`.

    `blocks` is the index of its Word body, if an earlier read has left one.
    """
    archive.hash_ahead()
    package = Package(archive, editable=True)
    if blocks is not None:
        package.blocks = blocks
    decoded = patch.decode_valid(envelope, package.format)
    is_hashed_ahead = archive.size > LARGE_BYTES
    # Hashed now even for "any": a later digest could be of what somebody saved meanwhile.
    if not is_hashed_ahead:
        _require_revision(archive.sha256, decoded)
    try:
        run = _run(package, decoded, host)
    finally:
        if is_hashed_ahead:  # A conflict outranks whatever a stale patch has run into.
            _require_revision(archive.sha256, decoded)
    written = write_and_verify(run, out, meanwhile=_warn_of_old_words)
    verdict = written.verdict
    if decoded.operations and not verdict.changed:
        run.edit.warn("Nothing changed: the document was already as the patch asks.")
    base_model = open_model(written.base)
    proof = Proof(written.allowed.format, written.allowed, verdict.content)
    description = receipt.describe(run, base_model)
    return Outcome(run, base_model, written.result, written.sha256, verdict.changed, description, proof)


def _run(package: Package, decoded: Patch, host: Host) -> Run:
    try:
        return runner.run(package, decoded, host)
    except DocpatchError as error:
        if decoded.invalid:
            from docpatch.protocol import brief

            malformed = (decoded.envelope.operations[index] for index in decoded.invalid)
            error.details |= {"usage": usage} if (usage := brief.usage(malformed, package.format)) else {}
        raise


def _warn_of_old_words(run: Run) -> None:
    if replaced := format_model(run.edit).replaced_words:
        from docpatch.privacy import old_words

        old_words.warn(run.edit, replaced)


def run_and_verify(
    package: Package, decoded: Patch, host: Host, out: Path | None = None, base: Package | None = None
) -> Verified:
    """`carry_out` without a receipt. `base` is the file as opened, for a caller that makes many from one."""
    return write_and_verify(runner.run(package, decoded, host), out, base)


def write_and_verify(
    run: Run,
    out: Path | None = None,
    base: Package | None = None,
    meanwhile: Callable[[Run], None] = lambda run: None,
) -> Verified:
    """`meanwhile` is other work, which goes on while a large file is written."""
    package = run.edit.package
    if package.format == "slides":
        # A deck's receipt reads the changed slides in the base too, but needs none of their places.
        base = base or Package(package.archive)
    changes = package.changes(base)
    if changes and risks.is_signed(package):
        run.edit.require_allowed(
            "signature", "The file is digitally signed, and any edit breaks the signature."
        )
    is_large = package.archive.size > LARGE_BYTES
    with io.BytesIO() if out is None else out.open("wb") as stream:
        with alongside(partial(writer.write, package.archive, changes, stream), is_long=is_large):
            meanwhile(run)
        result = out or stream.getvalue()  # type: ignore[union-attr]
    del changes
    base = base or package.as_opened()
    allowed = run.replay.footprint()
    with Package(result) as written, _flushing(out) if out and is_large else nullcontext():
        written.archive.hash_ahead()
        verdict = verification.verify_result(base, written, run.replay, allowed, run.edit.sources)
        return Verified(run, base, result, written.archive.sha256, allowed, verdict)


@contextmanager
def _flushing(path: Path) -> Iterator[None]:
    """Send a file to the disk while the block runs, so that publishing it has less to wait for."""
    with path.open("r+b") as file, alongside(partial(os.fsync, file.fileno()), is_long=True):
        yield


def apply_to_bytes(source: bytes, request: dict[str, Any], host: Host | None = None) -> Outcome:
    """Run our own operations on a file in memory. `request` is a patch that may leave out its revision."""
    archive = Archive(source)
    return carry_out(archive, patch.envelope({"revision": archive.sha256[:16], **request}), host or Host())


def _require_revision(sha256: str, decoded: Patch) -> None:
    envelope = decoded.envelope
    for given in (envelope.revision, envelope.source_sha256):
        if given is None or given == envelope.revision == "any":
            continue
        if len(given) not in (16, 64) or not sha256.startswith(given.lower()):
            patch.raise_together(decoded.invalid)
            if "any" in given.lower():
                raise DocpatchError(
                    "INVALID_REQUEST", 'To accept any revision, give exactly "revision":"any".'
                )
            raise DocpatchError(
                "REVISION_CONFLICT",
                f"The patch is for revision {given[:16]}, but the document is now at {sha256[:16]}. "
                "Read it again, and check that the edit still fits.",
                revision=sha256[:16],
            )
