"""Finds paragraphs that a patch has numbered although their text starts with a typed number."""

import re

import msgspec

from docpatch.package.namespaces import W
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.paragraph import PlacedHunk
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader

_COUNT = r"[0-9]{1,3}|(?<![A-Za-z])(?:[IVX]{1,5}|[ivx]{1,5}|[A-Za-z])(?![A-Za-z])|[一二三四五六七八九十]{1,3}"
_TYPED = re.compile(
    rf"\s*((?:[A-Z][a-z]{{3,9}} |[(（第])?(?:{_COUNT})(?:\.[0-9]{{1,3}})*"
    r"(?:[、）．章条节]|[.):]?(?=\s|[\u3400-\u9fff])))\s*"
)
_MOST_NAMED = 10


def settle(edit: Edit, model: WordModel) -> None:
    """The number would show twice. As in Word, a new outline takes the place of typed numbers that it repeats.

    Any other doubled number is reported, with the operation that removes it.
    """
    story, lists = model.body, numbering.Numbering(model)
    state, log = model.state, edit.steps.log
    named = {
        step.element
        for step in log
        if step.element.tag == W.p and any("numPr" in path or "pStyle" in path for path in step.paths)
    }
    if state.may_number_any:
        named.update(story.paragraph(n) for n, text in enumerate(story.texts) if _TYPED.match(text))
    typed = {own: found for own in named if lists.of(own) and (found := _TYPED.match(reader.text_of(own)))}
    before, doubled = numbering.Numbering(model.base) if typed else lists, []
    for element, item in numbering.items(model).items() if typed else ():
        found, origin = typed.get(element), model.package.places.get(element)
        if not found or _shape(found[1]) != _shape(item.label) or found.end() == len(found.string):
            continue
        if origin is not None and before.of(model.base.package.element_at(origin)):
            continue
        paragraph = model.paragraph(model.package.part_of(element) or "", element)
        is_same = _bare(found[1]) == _bare(item.label)
        if is_same and item.place.list_id in state.outlines and edit.reaches(element):
            paragraph.splice(edit, [PlacedHunk(Hunk(0, found.end(), ""))])
            edit.warn("Typed numbers that the outline now shows were removed from the text.")
        else:
            doubled.append((paragraph, found))
    for paragraph, found in doubled[:_MOST_NAMED]:
        at = model.address(paragraph.node)
        fix = {"op": "replace_text_range", "target": at, "range": [0, found.end()], "text": ""}
        edit.warn(
            f'"{found[1]}" is typed after an automatic number. Fix: {msgspec.json.encode(fix).decode()}'
        )
    if len(doubled) > _MOST_NAMED:
        edit.warn(
            f"{len(doubled) - _MOST_NAMED} more paragraphs show two numbers. The numbering view lists them."
        )


def _bare(label: str) -> str:
    return label.strip().rstrip(".:．")


def _shape(label: str) -> str:
    """The same for "2.1" and "4.3", and for "（一）" and "（二）"."""
    return re.sub(
        _COUNT,
        lambda count: "1" if count[0].isdecimal() else "a" if count[0].isascii() else "一",
        _bare(label),
    )
