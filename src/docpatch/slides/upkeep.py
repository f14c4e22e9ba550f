"""After each operation on a deck: locks, animations of paragraphs, and the slides that a shared owner reaches."""

from docpatch.package import xml
from docpatch.package.namespaces import A, P
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.step_log import Step
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes

_OWNERS = {P.sldLayout: "layout", P.sldMaster: "master", A.theme: "theme"}


def settle(edit: Edit, model: SlidesModel, operation: Operation) -> None:
    steps = [step for step in edit.steps.of_operation if not step.supporting]
    if steps and model.presentation.find(P.modifyVerifier) is not None:
        edit.require_allowed("protection", "The deck needs a password to be modified.")
    for step in steps:
        _require_unlocked(edit, step)
    for root in dict.fromkeys(step.lineage[-1] for step in steps):
        if (part := edit.package.part_of(root)) and root.tag in _OWNERS:
            _report_dependants(edit, model, part, _OWNERS[xml.tag_of(root)])
    bodies: dict[Element, dict[Element, None]] = {}
    for step in steps:
        bodies.setdefault(step.lineage[-1], {}).update(dict.fromkeys(_bodies_reached(step)))
    for root, reached in bodies.items():
        if reached and edit.package.part_of(root) and next(root.iter(P.pRg), None) is not None:
            from docpatch.slides.motion import builds

            builds.follow_paragraphs(edit, root, reached)


def _bodies_reached(step: Step) -> list[Element]:
    """The text bodies that may have gained or lost paragraphs."""
    if step.kind == "splice":
        return []
    around = [element for element in step.lineage if element.tag == P.txBody]
    if not around and (step.kind == "rewrite" or step.element.tag == P.sp):
        return list(step.element.iter(P.txBody))
    return around


def _require_unlocked(edit: Edit, step: Step) -> None:
    if any(element.tag == P.txBody for element in step.lineage):
        shape = next(element for element in step.lineage if element.tag in shapes.TAGS)
        is_locked = xml.flag(xml.attribute(shape, f"*/{P.cNvSpPr}/{A.spLocks}", "noTextEdit"))
        if is_locked and not _is_equation(shape):
            name = shapes.properties(shape).get("name", "")
            edit.require_allowed("protection", f'The text of the shape "{name}" is locked.')


def _is_equation(shape: Element) -> bool:
    """PowerPoint itself locks the shapes that it stores in two forms."""
    return shape.getparent() is not None and shapes.slot(shape) is not shape


def _report_dependants(edit: Edit, model: SlidesModel, owner: str, kind: str) -> None:
    from docpatch.slides.pages import layouts

    slides = set(layouts.dependants(model, owner))
    numbers = [number for number, slide in enumerate(model.parts("slide"), 1) if slide in slides]
    reached = set(numbers)
    starts = [number for number in numbers if number - 1 not in reached]
    ends = [number for number in numbers if number + 1 not in reached]
    listed = ", ".join(f"s{a}" if a == b else f"s{a}..s{b}" for a, b in zip(starts, ends, strict=True))
    if owner in model.parts(kind):
        edit.is_high_risk = True
        edit.warn(f"{model.path(model.page(owner))} is shared; it affects {listed or 'no slide yet'}.")
