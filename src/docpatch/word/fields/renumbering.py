"""Tells a patch's sender of the typed references whose clause it has renumbered or deleted."""

import msgspec

from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.step_log import Step
from docpatch.word.formatting.numbering import Numbering
from docpatch.word.model import WordModel

_MOST_NAMED = 10


def warn(edit: Edit, model: WordModel) -> None:
    numbering = Numbering(model)
    if not any(_may_renumber(step, numbering) for step in edit.steps.log):
        return
    from docpatch.word.fields import typed_references

    found = list(typed_references.outdated(model, model.base))
    is_restored = bool(found) and by_rejecting(edit, model)
    unless = ", unless it was written before the rejected changes" if is_restored else ""
    for reference, place in found[:_MOST_NAMED]:
        at = model.address(reference.span.paragraph.node)
        if place is None:
            edit.warn(
                f'The typed "{reference.span.text}" in {at} meant what is now gone{unless}. Reword or delete it.'
            )
            continue
        fix = msgspec.json.encode(typed_references.fix(model, reference, place) | {"target": at}).decode()
        edit.warn(f'The typed "{reference.span.text}" means what is now {place.label}{unless}. Fix: {fix}')
    if len(found) > _MOST_NAMED:
        more = len(found) - _MOST_NAMED
        edit.warn(
            f"{more} more typed references are stale. qa with the earlier version as its baseline lists them."
        )


def by_rejecting(edit: Edit, model: WordModel) -> bool:
    """Whether the patch may have undone a tracked renumbering. References older than that are right again."""
    numbering = Numbering(model)
    rejected = (step for stretch in model.state.rejections for step in edit.steps.log[stretch])
    return any(_may_renumber(step, numbering) for step in rejected)


def _may_renumber(step: Step, numbering: Numbering) -> bool:
    """Whether it touches a list, an item of one, or a caption."""
    if step.kind in ("splice", "format", "inline"):
        return False
    if step.lineage[-1].tag == W.numbering or any("numPr" in path or "pStyle" in path for path in step.paths):
        return True
    if step.kind == "properties" and not any(path.endswith("}del") for path in step.paths):
        return False
    roots = (
        step.new
        if step.kind in ("insert", "append")
        else step.lineage[:4]
        if step.kind == "resolve"
        else (step.element,)
    )
    paragraphs = (p for root in roots if root.tag not in (W.body, W.document) for p in root.iter(W.p))
    return any(numbering.of(p) or next(p.iter(W.fldChar, W.fldSimple), None) is not None for p in paragraphs)
