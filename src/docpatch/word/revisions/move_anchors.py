"""Bookmarks and comments go with moved text, so they go back with it when the move is rejected."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, takewhile

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.stream import Piece
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import dependents, extents
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.runs import divide
from docpatch.word.revisions import tracking


def enclose(edit: Edit, first: Element, last: Element, tag: str, name: str) -> None:
    """Mark the old or the new place of a comment or bookmark, from `first` to `last`, as one end of a move."""
    start = tracking.revision(edit, tag)
    start.set(W.name, name)
    with edit.steps.supporting():
        edit.steps.insert(start, before=first)
        edit.steps.insert(
            xml.make(tag.replace("RangeStart", "RangeEnd"), {W.id: start.get(W.id, "")}), after=last
        )


def send_back(edit: Edit, model: WordModel, marks: Sequence[Element]) -> None:
    """The two ends of a move hold the same text, so an anchor's place is the length of what stands before it."""
    sources = {mark.get(W.name): mark for mark in marks if mark.tag == W.moveFromRangeStart}
    ends = (mark for mark in reversed(marks) if mark.tag == W.moveToRangeStart)  # Inner ones come first.
    for start in (mark for mark in ends if mark.get(W.name) in sources):
        moved = _within(model, start, W.moveToRangeEnd, W.moveTo)
        # Half of a range could come to stand on the wrong side of its other half.
        straddling = set(dependents.straddling_ranges(moved, leaves_gaps=False))
        moved = [own for own in moved if _is_content(own) or straddling.isdisjoint(own.iter())]
        if all(map(_is_content, moved)):
            continue
        source = _within(model, sources[start.get(W.name)], W.moveFromRangeEnd, W.moveFrom)
        runs = list(filter(_is_content, source))
        if not runs:
            _surround(edit, sources[start.get(W.name)], [own for own in moved if not _is_content(own)])
        elif sum(map(_length, runs)) == sum(map(_length, filter(_is_content, moved))):
            _relocate(edit, moved, _divided(edit, runs, moved))


def _surround(edit: Edit, origin: Element, anchors: list[Element]) -> None:
    """No text at the old place is marked as moved. Ranges go around what the move's own range holds there."""
    paragraph = inline_holder(origin)
    ends = () if paragraph is None else paragraph.iter(W.moveFromRangeEnd)
    if (end := next((own for own in ends if own.get(W.id) == origin.get(W.id)), None)) is not None:
        starts = [own for own in anchors if xml.tag_of(own).endswith("Start")]
        edit.steps.move(starts, before=origin)
        edit.steps.move([own for own in anchors if own not in starts], after=end)
        return
    if paragraph is None:
        paragraph = next((p for block in origin.itersiblings() for p in block.iter(W.p)), None)
    if paragraph is not None:
        edit.steps.move(anchors, into=paragraph)
        first = next(child for child in xml.children(paragraph) if child.tag != W.pPr)
        edit.steps.move([own for own in anchors if xml.tag_of(own).endswith("Start")], before=first)


def _divided(edit: Edit, runs: list[Element], moved: list[Element]) -> list[Element]:
    """The runs, with one ending wherever an anchor stands. One that was made after the move may be in mid-run."""
    offsets = accumulate(_length(own) if _is_content(own) else 0 for own in moved)
    cuts = sorted(
        {offset for offset, own in zip(offsets, moved, strict=True) if not _is_content(own)}, reverse=True
    )
    found, end = [], sum(map(_length, runs))
    for run in reversed(runs):
        start = end - _length(run)
        for cut in (cut for cut in cuts if start < cut < end):
            found.append(_cut(edit, run, cut - start))
        found.append(run)
        end = start
    return found[::-1]


def _cut(edit: Edit, run: Element, offset: int) -> Element:
    """Returns the new run that holds the rest."""
    for leaf in (leaf for leaf in xml.children(run) if leaf.tag != W.rPr):
        if offset < _leaf_length(leaf):
            with edit.steps.divide(next(run.iterancestors(W.p))):
                return divide(edit, Piece(0, "", leaf, run), offset, after=False)
        offset -= _leaf_length(leaf)
    raise AssertionError("the offset lies within the run")


def _relocate(edit: Edit, moved: list[Element], runs: list[Element]) -> None:
    ends = list(accumulate(map(_length, runs)))
    offset, latest, opens = 0, None, False
    for element in moved:
        if _is_content(element):
            offset, latest, opens = offset + _length(element), None, False
            continue
        count = bisect_right(ends, offset)
        # From the first start of a range on, anchors belong with the run after them; so their order holds.
        opens = not count or (count < len(runs) and (opens or xml.tag_of(element).endswith("Start")))
        beside = runs[count if opens else count - 1]
        if opens:
            edit.steps.move(element, before=beside)
        else:
            edit.steps.move(element, after=beside if latest is None else latest)
            latest = element


def _length(run: Element) -> int:
    """It adds up however runs are divided."""
    return sum(map(_leaf_length, xml.children(run)))


def _leaf_length(leaf: Element) -> int:
    return len(leaf.text or "") if leaf.tag in (W.t, W.delText) else int(leaf.tag != W.rPr)


def _within(model: WordModel, start: Element, end_tag: str, wrapper: str) -> list[Element]:
    """The moved runs and the anchors from the start of a move's range to its end."""
    story = model.story_of(start)
    end = next((own for own in story.find(end_tag) if own.get(W.id) == start.get(W.id)), None)
    if (
        end is None
        or start not in (marks := story.find(xml.tag_of(start), end_tag))
        or marks.index(end) < marks.index(start)
    ):
        return []
    if inline_holder(start) is not None:  # A comment on a whole moved paragraph starts before the range does.
        *_, start = (
            start,
            *takewhile(lambda own: own.tag in dependents.ANCHORS, start.itersiblings(preceding=True)),
        )
    for block in list(extents.stretch(story.root, start, end)):
        model.package.body.loaded(block)
    found = (
        inner
        for part in extents.stretch(story.root, start, end)
        for inner in part.iter(W.r, *dependents.ANCHORS)
    )
    own = (element for element in found if xml.ancestor(element, W.txbxContent) in (None, story.root))
    return [e for e in own if not _is_content(e) or xml.ancestor(e, wrapper) is not None]


def _is_content(element: Element) -> bool:
    return element.tag == W.r and element.find(W.commentReference) is None
