"""Shapes that their author has locked.

PowerPoint by itself writes locks against grouping, turning and changing the aspect, which protect nothing.
"""

from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.objects import shapes

_OUTLINE = "noRot noEditPoints noAdjustHandles noChangeArrowheads noChangeShapeType"
# What PowerPoint's Lock command sets, besides noMove and noResize.
_LOCKS = {
    P.cNvSpPr: (A.spLocks, _OUTLINE),
    P.cNvCxnSpPr: (A.cxnSpLocks, _OUTLINE),
    P.cNvPicPr: (A.picLocks, f"{_OUTLINE} noCrop"),
    P.cNvGrpSpPr: (A.grpSpLocks, "noRot noUngrp"),
    P.cNvGraphicFramePr: (A.graphicFrameLocks, "noDrilldown"),
}


def is_locked(shape: Element, *more: str) -> bool:
    """Whether the shape cannot be moved or selected, or has one of the locks in `more`."""
    locks = (lock for holder, (tag, _) in _LOCKS.items() for lock in shape.iterfind(f"*/{holder}/{tag}"))
    return any(xml.flag(lock.get(name)) for lock in locks for name in ("noMove", "noSelect", *more))


def require_unlocked(edit: Edit, shape: Element, *more: str, with_members: bool = False) -> None:
    members = shapes.walk(shape) if with_members and shape.tag == P.grpSp else ()
    for each in (shape, *shape.iterancestors(P.grpSp), *members):
        if is_locked(each, *(more if each is shape else ())):
            name = shapes.properties(each).get("name", "")
            edit.require_allowed("protection", f'The shape "{name}" is locked.')


def set_locked(edit: Edit, shape: Element, *, locked: bool) -> None:
    for kind, (tag, others) in _LOCKS.items():
        for holder in shape.findall(f"*/{kind}"):
            names = ["noMove", "noResize", *others.split(), *(() if locked else ("noSelect", "noTextEdit"))]
            lock = edit.steps.ensure(holder, tag)
            edit.steps.set(lock, dict.fromkeys(names, "1" if locked else None))
            if not lock.attrib and not len(lock):
                edit.steps.drop(holder, tag)
