"""What a document's owner has restricted, and whether its edits are tracked."""

import re

from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.footprint import Touch
from docpatch.protocol.operation import Operation
from docpatch.word import anchors
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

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
        if guard.get(W.enforcement) in ("1", "true", "on") and guard.get(W.edit) in _ALLOWS:
            return guard.get(W.edit)
    return None


def is_tracking(model: WordModel) -> bool:
    """Whether Track Changes is on or enforced, or any revision is pending."""
    settings, package = model.settings, model.package
    if settings is not None and reader.is_on(settings.find(W.trackRevisions)):
        return True
    parts = [
        p
        for kind in ("header", "footer", "footnotes", "endnotes")
        for p in package.related(package.main, kind)
    ]
    # Every revision names its author, and little else in a story does.
    holders = [
        data for data in (package.blocks.data, *map(package.markup, parts)) if re.search(rb"author\s*=", data)
    ]
    pending = rb"[<:A-Za-z](?:%s)\s[^<>]*author\s*=" % b"|".join(_PENDING)
    return any(re.search(pending, data) for data in holders) or restriction(model) == "trackedChanges"


def require_permitted(edit: Edit, model: WordModel, operation: Operation) -> None:
    touches = [touch for touch in edit.touches if not touch.supporting]
    name = operation.op()
    kind = restriction(model)
    if touches and kind and not _is_exempt(edit, model, kind, name, touches):
        edit.require_allowed("protection", f"The document is protected: it is {_ALLOWS[kind]}.")
    if "comment" not in name:
        for touch in touches:
            _require_unlocked(edit, touch)


def _is_exempt(edit: Edit, model: WordModel, kind: str, name: str, touches: list[Touch]) -> bool:
    if kind == "trackedChanges":
        return "comment" in name or (
            edit.author is not None and not re.search("revisions|track_changes", name)
        )
    if kind == "comments" and "comment" in name:
        return True
    if kind == "forms":
        is_filling = edit.optional_target is not None and edit.optional_target.kind == "form_field"
        return (
            is_filling or name == "set_content_control_value" or all(_is_in_form(touch) for touch in touches)
        )
    return all(_is_open_to_everyone(model, touch) for touch in touches)


def _is_in_form(touch: Touch) -> bool:
    if any(element.tag == W.sdt for element in touch.lineage):
        return True
    if touch.element.tag != W.p or not touch.hunks:
        return False
    return all(any(e.tag in (W.sdt, W.fldChar) for e in hunk.controls) for hunk in touch.hunks)


def _is_open_to_everyone(model: WordModel, touch: Touch) -> bool:
    """Whether the change lies in a region that the owner left editable."""
    paragraph = next((element for element in touch.lineage if element.tag == W.p), touch.beside)
    if paragraph is None or paragraph.getparent() is None:
        return False
    story = model.story_of(paragraph)
    ends = {end.get(W.id): end for end in story.find(W.permEnd)}
    for start in story.find(W.permStart):
        if start.get(W.edGrp) == "everyone" and start.get(W.id) in ends:
            for span in anchors.spans_between(model, start, ends[start.get(W.id)]):
                if span.paragraph.element is paragraph and (
                    span.is_whole or _changed_within(touch, span.start, len(span.paragraph.text) - span.end)
                ):
                    return True
    return False


def _changed_within(touch: Touch, before: int, after: int) -> bool:
    """Whether the hunks leave the first `before` and last `after` characters alone."""
    return (
        bool(touch.hunks) and touch.hunks[0].start >= before and touch.hunks[-1].end <= len(touch.old) - after
    )


def _require_unlocked(edit: Edit, touch: Touch) -> None:
    inside = [element for element in touch.lineage[1:] if element.tag == W.sdt]
    if touch.element.tag == W.sdt and touch.kind in ("subtree", "properties"):
        inside.append(touch.element)
    for control in [*inside, *(control for hunk in touch.hunks for control in hunk.controls)]:
        if _lock(control) in ("contentLocked", "sdtContentLocked"):
            edit.require_allowed("protection", f"The content of the control {_named(control)} is locked.")
    if touch.kind in ("remove", "unwrap"):
        for control in touch.element.iter(W.sdt):
            if _lock(control) in ("sdtLocked", "sdtContentLocked"):
                edit.require_allowed(
                    "protection", f"The control {_named(control)} is locked against deletion."
                )


def _lock(control: Element) -> str | None:
    return reader.value(control, W.sdtPr, W.lock)


def _named(control: Element) -> str:
    return f'"{anchors.tag_of(control) or reader.value(control, W.sdtPr, W.alias) or "without a tag"}"'
