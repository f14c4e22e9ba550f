"""What a document's owner has restricted, and whether its edits are tracked."""

import re

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.step_log import Step
from docpatch.word import anchors
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import story_markup

_PENDING = (b"ins", b"del", b"moveFrom", b"moveTo", b"PrChange", b"cellIns", b"cellDel", b"cellMerge")
_ALLOWS = {
    "readOnly": "read-only",
    "comments": "restricted to comments",
    "trackedChanges": "restricted to tracked changes",
    "forms": "restricted to filling in its form",
}


def restriction(model: WordModel) -> str | None:
    """The kind of protection in force, as `w:documentProtection/@w:edit` names it."""
    settings = model.settings
    if settings is None:
        return None
    for guard in settings.iterchildren(W.writeProtection):
        if any(name.endswith(("hash", "hashValue")) for name in guard.attrib):
            return "readOnly"
    for guard in settings.iterchildren(W.documentProtection):
        if xml.flag(guard.get(W.enforcement)) and guard.get(W.edit) in _ALLOWS:
            return guard.get(W.edit)
    return None


def is_tracking(model: WordModel) -> bool:
    """Whether Track Changes is on or enforced, or any revision is pending."""
    settings, package = model.settings, model.package
    if settings is not None and reader.is_on(settings.find(W.trackRevisions)):
        return True
    # Every revision names its author, and little else in a story does.
    holders = [data for data in story_markup(package) if re.search(rb"author\s*=", data)]
    pending = rb"[<:A-Za-z](?:%s)\s[^<>]*author\s*=" % b"|".join(_PENDING)
    return any(re.search(pending, data) for data in holders) or restriction(model) == "trackedChanges"


def require_permitted(edit: Edit, model: WordModel, operation: Operation) -> None:
    steps = [step for step in edit.steps.of_operation if not step.supporting]
    name = operation.op()
    kind = restriction(model)
    if steps and kind and not _is_exempt(edit, model, kind, name, steps):
        edit.require_allowed("protection", f"The document is protected: it is {_ALLOWS[kind]}.")
    if "comment" not in name:
        for step in steps:
            _require_unlocked(edit, step)


def _is_exempt(edit: Edit, model: WordModel, kind: str, name: str, steps: list[Step]) -> bool:
    if kind == "trackedChanges":
        return "comment" in name or (
            edit.author is not None and not re.search("revisions|track_changes", name)
        )
    if kind == "comments" and "comment" in name:
        return True
    if kind == "forms":
        is_filling = edit.optional_target is not None and edit.optional_target.kind == "form_field"
        return is_filling or name == "set_content_control_value" or all(_is_in_form(step) for step in steps)
    return all(_is_open_to_everyone(model, step) for step in steps)


def _is_in_form(step: Step) -> bool:
    if any(element.tag == W.sdt for element in step.lineage):
        return True
    if step.element.tag != W.p or not step.hunks:
        return False
    return all(any(e.tag in (W.sdt, W.fldChar) for e in hunk.controls) for hunk in step.hunks)


def _is_open_to_everyone(model: WordModel, step: Step) -> bool:
    """Whether the change lies in a region that the owner left editable."""
    paragraph = next((element for element in step.lineage if element.tag == W.p), step.beside)
    if paragraph is None or paragraph.getparent() is None:
        return False
    story = model.story_of(paragraph)
    ends = {end.get(W.id): end for end in story.find(W.permEnd)}
    for start in story.find(W.permStart):
        if start.get(W.edGrp) == "everyone" and start.get(W.id) in ends:
            for span in anchors.spans_between(model, start, ends[start.get(W.id)]):
                if span.paragraph.element is paragraph and (
                    span.is_whole or _changed_within(step, span.start, len(span.paragraph.text) - span.end)
                ):
                    return True
    return False


def _changed_within(step: Step, before: int, after: int) -> bool:
    """Whether the hunks leave the first `before` and last `after` characters alone."""
    return bool(step.hunks) and step.hunks[0].start >= before and step.hunks[-1].end <= len(step.old) - after


def _require_unlocked(edit: Edit, step: Step) -> None:
    inside = [element for element in step.lineage[1:] if element.tag == W.sdt]
    if step.element.tag == W.sdt and step.kind in ("rewrite", "properties"):
        inside.append(step.element)
    for control in [*inside, *(control for hunk in step.hunks for control in hunk.controls)]:
        if anchors.is_content_locked(control):
            edit.require_allowed("protection", f"The content of the control {_named(control)} is locked.")
    if step.kind in ("remove", "unwrap"):
        for control in step.element.iter(W.sdt):
            if anchors.is_undeletable(control):
                edit.require_allowed(
                    "protection", f"The control {_named(control)} is locked against deletion."
                )


def _named(control: Element) -> str:
    return f'"{anchors.tag_of(control) or anchors.title_of(control) or "without a tag"}"'
