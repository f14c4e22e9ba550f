"""Has the verifier judge a written file, and says by address what it found."""

from collections.abc import Sequence
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.namespaces import A, P, W
from docpatch.package.package import Package
from docpatch.package.places import Place
from docpatch.protocol.footprint import Footprint
from docpatch.protocol.model import Model, Node
from docpatch.verify import result
from docpatch.verify.difference import Difference, DifferenceError
from docpatch.verify.integrity import new_faults
from docpatch.verify.members import Verdict
from docpatch.verify.replay import Replay

MOST_LISTED = 30
_KINDS = {W.p: "paragraph", A.p: "paragraph", W.tbl: "table"} | dict.fromkeys(
    (P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp), "shape"
)


def verify_result(
    base: Package, written: Package, replay: Replay, footprint: Footprint, sources: Sequence[Package]
) -> Verdict:
    """Raises `VERIFICATION_FAILED` unless a patch wrote what its steps claimed. `sources` were copied from."""
    return _require_sound(base, written, result.compare(base, written, replay, footprint), sources)


def verify_later(old: Package, new: Package, allowed: Footprint, content: dict[str, str] | None) -> Verdict:
    """Raises `VERIFICATION_FAILED` unless `new` differs from `old` only within a footprint."""
    from docpatch.verify import packages

    return _require_sound(old, new, packages.compare(old, new, allowed, content), ())


def failed_step(package: Package, error: DifferenceError) -> DocpatchError:
    """`package` is the one being edited."""
    lineage = (error.element, *error.element.iterancestors())
    place = next(filter(None, map(package.places.get, lineage)), None)
    difference = error.at(place, package.part_of(error.element) or "")
    return failure([[_where(open_model(package.as_opened()), difference), difference.message]])


def _require_sound(old: Package, new: Package, verdict: Verdict, sources: Sequence[Package]) -> Verdict:
    rows = [[_where(open_model(old), found), found.message] for found in verdict.differences[:MOST_LISTED]]
    if not rows:
        faults = new_faults(old, new, verdict.changed, sources, verdict.unchanged, verdict.shapes)
        rows = [[fault.part, f"{fault.message} ({fault.rule})"] for fault in faults[:MOST_LISTED]]
    if rows:
        raise failure(rows)
    return verdict


def failure(rows: list[list[Any]], total: int | None = None) -> DocpatchError:
    count = total or len(rows)
    more = f", and {count - 1} more" if count > 1 else ""
    message = f"Verification failed at {rows[0][0] or 'the package'}: {rows[0][1].rstrip('.')}{more}."
    return DocpatchError("VERIFICATION_FAILED", message, verified=False, fields=["at", "problem"], rows=rows)


def _where(model: Model, difference: Difference) -> str:
    if difference.ordinal < 0:
        return difference.part
    element = model.package.element_at(Place(difference.part, difference.block, difference.ordinal))
    for holder in (element, *element.iterancestors()):
        if holder.tag in _KINDS:
            try:
                return model.path(Node(_KINDS[str(holder.tag)], difference.part, holder))
            except (DocpatchError, LookupError, ValueError):
                break  # Such as a text box's second copy, which has no address.
    return difference.part
