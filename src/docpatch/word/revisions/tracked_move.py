"""A tracked move: a copy is inserted, the blocks are deleted, and both are then shown as one move."""

from collections.abc import Iterable
from itertools import takewhile

from docpatch.drawing.part_copies import PartCopier
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import DGM, M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import block_deletion, dependents, reader
from docpatch.word.paragraphs.paragraph_marks import (
    has_plain_mark,
    last_of_joined,
    place_block,
    separate_tables,
)
from docpatch.word.revisions import settling, tracked_blocks, tracking

_AS_MOVED = {W.del_: W.moveFrom, W.ins: W.moveTo}
_MOVABLE = (W.r, M.r, *tracking.MARKS)


def move(
    edit: Edit, model: WordModel, blocks: list[Element], beside: Element, *, after: bool
) -> list[Element]:
    """Returns the blocks at the new place. Other authors' pending changes stand at both ends."""
    moving = dependents.with_markers(model, blocks)
    if all(map(block_deletion.is_deleted, blocks)) and not any(map(reader.shows_anything, blocks)):
        raise DocpatchError("INVALID_REQUEST", "That text is already deleted, as a tracked change.")
    _require_repeatable(edit, blocks)
    staying = set(dependents.straddling(moving))
    anchors = [a for e in moving for a in e.iter(*dependents.ANCHORS, W.commentReference) if a not in staying]
    # The author's own pending text must not pass for text that merely moved.
    pending = [
        run for run in _runs(blocks) if any(_is_by(edit, e) for e in run.iterancestors(*tracking.MARKS))
    ]
    copies, twins = copies_of(edit, model, moving, staying)
    new_blocks = [copy for copy in copies if copy.tag not in dependents.RANGE_MARKERS]
    changed = {*pending, *map(twins.get, pending)}
    paragraphs = [
        p for block in blocks for p in tracked_blocks.inside(block, W.p) if _has_no_own_mark(edit, p)
    ]
    theirs = _lift_marks(copies)
    for copy, originals in copies.items():
        _insert(edit, copy, originals, beside, after=after)
        beside, after = copy, True
    separate_tables(edit, new_blocks)
    for anchor in anchors:
        dependents.take_out(edit, anchor)
    block_deletion.delete_blocks(edit, model, blocks)
    left = [block for block in blocks if block.getparent() is not None]
    name = f"move{word_state(edit).ids.annotation()}"
    for own, tag in ((left, W.del_), (list(copies), W.ins)) if left else ():
        runs = [run for run in _runs(own) if run not in changed and _is_by(edit, xml.parent_of(run), tag)]
        tracked_blocks.mark_runs(edit, runs, _AS_MOVED[tag])
        _cover_others(edit, own, tag)
        _enclose(edit, own, f"{_AS_MOVED[tag]}Range", name)
    for paragraph in filter(edit.package.part_of, paragraphs):
        _show_marks_as_moved(edit, paragraph, twins[paragraph])
    for paragraph, mark in theirs:
        if tracking.mark_of(paragraph, xml.tag_of(mark)) is None and not has_plain_mark(paragraph):
            edit.steps.put(paragraph, mark, within=(W.pPr, W.rPr))
    word_state(edit).successors.copies.update(twins)
    edit.rewritten.update([twins[paragraph] for paragraph in twins.keys() & edit.rewritten])
    return new_blocks


def _is_by(edit: Edit, mark: Element, *tags: str) -> bool:
    return mark.tag in (tags or tracking.MARKS) and mark.get(W.author) == edit.author


def _has_no_own_mark(edit: Edit, paragraph: Element) -> bool:
    return not any(_is_by(edit, mark) for mark in paragraph.iterfind(f"{W.pPr}/{W.rPr}/*"))


def _require_repeatable(edit: Edit, blocks: list[Element]) -> None:
    """A row can be one author's insertion only, so its copy could not go when either author is rejected."""
    for mark in (mark for block in blocks for mark in block.iterfind(f".//{W.trPr}/{W.ins}")):
        if not _is_by(edit, mark):
            raise DocpatchError(
                "UNSUPPORTED_OPERATION",
                f"A row there is a pending insertion by {mark.get(W.author)}, and Word cannot track a move on top "
                "of that. Accept or reject it first, in this patch if you like.",
            )


def _lift_marks(copies: Iterable[Element]) -> list[tuple[Element, Element]]:
    """Take other authors' revisions off the paragraph marks, which are first tracked like any new ones."""
    paragraphs = (paragraph for copy in copies for paragraph in tracked_blocks.inside(copy, W.p))
    found = [
        (p, mark)
        for p in paragraphs
        for tag in (W.ins, W.del_)
        if (mark := tracking.mark_of(p, tag)) is not None
    ]
    for _, mark in found:
        xml.remove(mark)
    return found


def _cover_others(edit: Edit, blocks: list[Element], tag: str) -> None:
    """Take other authors' changes into the move, so that what they hold moves whichever way they are settled."""
    kinds = reader.REMOVED if tag == W.del_ else (W.ins, W.del_)
    for mark in [mark for block in blocks for mark in tracked_blocks.inside(block, *kinds)]:
        around = list(takewhile(lambda own: own.tag != W.p, mark.iterancestors()))
        is_covered = any(own.tag in kinds or _is_by(edit, own, _AS_MOVED[tag]) for own in around)
        if not is_covered and not _is_by(edit, mark) and any(child.tag in _MOVABLE for child in mark):
            edit.steps.wrap([mark], tracking.revision(edit, _AS_MOVED[tag]))


def _runs(blocks: list[Element]) -> list[Element]:
    return [run for block in blocks for run in tracked_blocks.inside(block, W.r, M.r)]


def _insert(edit: Edit, copy: Element, originals: list[Element], beside: Element, *, after: bool) -> None:
    if copy.tag == W.p:
        place_block(edit, copy, beside, after=after, copy_of=originals)
    else:
        previous, following = (last_of_joined(edit, beside), None) if after else (None, beside)
        edit.steps.insert(copy, after=previous, before=following, copy_of=originals)
        tracked_blocks.mark_structure(edit, copy, W.ins)
    # A comment outlives the rejection of the move.
    tracked_blocks.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))


def copies_of(
    edit: Edit, model: WordModel, elements: list[Element], staying: set[Element]
) -> tuple[dict[Element, list[Element]], dict[Element, Element]]:
    """Copies with the author's own changes accepted and with notes of their own, each with what it is a copy of.

    Also gives each original element's twin.
    """
    holder = xml.make(W.body, None, *map(xml.clone, elements))
    twins = dict(zip((e for own in elements for e in own.iter()), holder.iterdescendants(), strict=True))
    for original, twin in twins.items():
        is_revision_range = twin.tag in dependents.RANGE_MARKERS and twin.tag not in dependents.ANCHORS
        is_break = twin.tag == W.sectPr and holder in list(twin.iterancestors())[:3]
        if original in staying or is_revision_range or is_break:
            xml.remove(twin)
    successors = word_state(edit).successors
    struck = {twins[p] for p in twins if p.tag == W.p and reader.is_deleted(p) and p not in successors.joined}
    joined = _accept_own(edit, holder)
    successors.copies.update(pair for pair in joined.items() if pair[0] not in struck)
    originals: dict[Element, list[Element]] = {}
    for element in elements:
        twin = twins[element]
        while twin in joined:
            twin = joined[twin]
        originals.setdefault(twin, []).append(element)
    part = model.story_of(elements[0]).part
    for drawing in list(holder.iter("{*}chart", DGM.relIds)):
        with edit.steps.supporting():  # No two frames may show one chart or diagram.
            PartCopier(edit).relink(drawing, part, part)
    for reference in holder.iter(*reader.NOTE_REFERENCES):
        for note in dependents.notes_of(model, [reference]):
            reference.set(W.id, _copy_note(edit, note))
    return {copy: originals[copy] for copy in word_state(edit).ids.renew(holder)}, twins


def _accept_own(edit: Edit, copy: Element) -> dict[Element, Element]:
    """Other authors' moves become insertions and deletions, since a move has two ends and no more."""
    joined = settling.accept_in_copy(edit, copy, edit.author)
    for plain, moved in _AS_MOVED.items():
        for mark in list(copy.iter(moved)):
            if xml.parent_of(mark).tag == W.rPr:
                order.drop(mark.getparent(), plain)
            tracking.rename(mark, plain)
    return joined


def _copy_note(edit: Edit, note: Element) -> str:
    notes, copy = xml.parent_of(note), xml.clone(note)
    word_state(edit).successors.copies.update(zip(note.iter(), copy.iter(), strict=True))
    copy.set(W.id, id_ := word_state(edit).ids.note(notes))
    _accept_own(edit, copy)
    with edit.steps.supporting():
        for anchor in list(note.iter(*dependents.ANCHORS, W.commentReference)):
            dependents.take_out(edit, anchor)
        edit.steps.add(notes, word_state(edit).ids.renew(copy), copy_of=[note])
        tracked_blocks.mark_structure(edit, copy, W.ins)
        tracked_blocks.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))
    return id_


def _show_marks_as_moved(edit: Edit, old: Element, new: Element) -> None:
    """Where a story or cell ends, another mark stands in for one of the two, and both stay as they are."""
    ends = ((old, W.del_), (new, W.ins))
    marks = [tracking.mark_of(paragraph, tag) for paragraph, tag in ends]
    if all(mark is not None and _is_by(edit, mark) for mark in marks):
        for paragraph, tag in ends:
            edit.steps.put(paragraph, tracking.revision(edit, _AS_MOVED[tag]), within=(W.pPr, W.rPr))
            edit.steps.drop(paragraph.find(f"{W.pPr}/{W.rPr}"), tag)


def _enclose(edit: Edit, blocks: list[Element], range_name: str, name: str) -> None:
    start = tracking.revision(edit, f"{range_name}Start")
    start.set(W.name, name)
    if blocks[0].tag != W.p:
        edit.steps.insert(start, before=_past_control(blocks[0], after=False))
    elif (first := next((child for child in xml.children(blocks[0]) if child.tag != W.pPr), None)) is None:
        edit.steps.insert(start, into=blocks[0])
    else:
        edit.steps.insert(start, before=first)
    end = xml.make(f"{range_name}End", {W.id: start.get(W.id, "")})
    edit.steps.insert(end, after=_past_control(blocks[-1], after=True))


def _past_control(block: Element, *, after: bool) -> Element:
    """A tracked control has a marker on each side."""
    beside = block.getnext() if after else block.getprevious()
    return beside if block.tag == W.sdt and beside is not None else block
