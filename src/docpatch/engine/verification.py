"""Has the verifier judge a written file, and says by address what it found."""

from collections.abc import Sequence
from typing import Any

from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package.namespaces import A, P, W
from docpatch.package.package import Package, Place
from docpatch.protocol.claims import Allowed
from docpatch.protocol.model import Model, Node
from docpatch.verify import packages
from docpatch.verify.difference import Difference
from docpatch.verify.integrity import new_faults
from docpatch.verify.packages import Verdict

MOST_LISTED = 30
_KINDS = {W.p: "paragraph", A.p: "paragraph", W.tbl: "table"} | dict.fromkeys(
    (P.sp, P.pic, P.graphicFrame, P.cxnSp, P.grpSp), "shape"
)


def prove(
    old: Package,
    new: Package,
    allowed: Allowed,
    *,
    exact: bool,
    content: dict[str, str] | None = None,
    sources: Sequence[Package] = (),
) -> Verdict:
    """Raises `VERIFICATION_FAILED` unless `new` differs from `old` only as allowed, and has no new fault.

    `content` is what an audit record says that the footprint held. `sources` are files that were copied from.
    """
    verdict = packages.compare(old, new, allowed, exact=exact)
    differences = list(verdict.differences)
    if not differences:
        stale = [part for part, digest in (content or {}).items() if verdict.content.get(part) != digest]
        differences = [Difference(part, "what the patch wrote here is no longer as it was") for part in stale]
    model = open_model(old)
    rows = [[_where(model, found), found.message] for found in differences[:MOST_LISTED]]
    if not rows:
        faults = new_faults(old, new, verdict.changed, sources)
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
