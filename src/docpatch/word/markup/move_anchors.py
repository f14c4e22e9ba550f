"""Bookmarks and comments go with moved text, so they go back with it when the move is rejected."""

from collections.abc import Sequence

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import extents, ties
from docpatch.word.paragraphs.placing import inline_holder

_RANGES = (W.bookmarkStart, W.bookmarkEnd, W.commentRangeStart, W.commentRangeEnd)


def send_back(edit: Edit, model: WordModel, marks: Sequence[Element]) -> None:
    """The two ends of a move hold the same runs, so an anchor's place is the number of runs before it."""
    sources = {mark.get(W.name): mark for mark in marks if mark.tag == W.moveFromRangeStart}
    for start in (mark for mark in marks if mark.tag == W.moveToRangeStart and mark.get(W.name) in sources):
        moved = _within(model, start, W.moveToRangeEnd)
        # Half of a range could come to stand on the wrong side of its other half.
        straddling = set(ties.straddling(moved))
        moved = [own for own in moved if _is_content(own) or straddling.isdisjoint(own.iter())]
        if all(map(_is_content, moved)):
            continue
        runs = list(filter(_is_content, _within(model, sources[start.get(W.name)], W.moveFromRangeEnd)))
        if runs and len(runs) == sum(map(_is_content, moved)):
            _relocate(edit, moved, runs)


def _relocate(edit: Edit, moved: list[Element], runs: list[Element]) -> None:
    count, latest, opens = 0, None, False
    for element in moved:
        if _is_content(element):
            count, latest, opens = count + 1, None, False
            continue
        # From the first start of a range on, anchors belong with the run after them; so their order holds.
        opens = not count or (count < len(runs) and (opens or xml.tag_of(element).endswith("Start")))
        beside = runs[count if opens else count - 1]
        for own in (element, beside):
            holder = inline_holder(own)
            edit.allow.remove(own) if holder is None else edit.allow.subtree(holder)
        if opens:
            beside.addprevious(xml.clone(element))
        else:
            (beside if latest is None else latest).addnext(latest := xml.clone(element))
        xml.remove(element)


def _within(model: WordModel, start: Element, end_tag: str) -> list[Element]:
    """The runs and anchors from the start of a move's range to its end."""
    story = model.story_of(start)
    end = next((own for own in story.find(end_tag) if own.get(W.id) == start.get(W.id)), None)
    if (
        end is None
        or start not in (marks := story.find(xml.tag_of(start), end_tag))
        or marks.index(end) < marks.index(start)
    ):
        return []
    for block in list(extents.stretch(story.root, start, end)):
        model.package.body.loaded(block)
    found = (inner for part in extents.stretch(story.root, start, end) for inner in part.iter(W.r, *_RANGES))
    return [element for element in found if xml.ancestor(element, W.txbxContent) in (None, story.root)]


def _is_content(element: Element) -> bool:
    return element.tag == W.r and element.find(W.commentReference) is None
