"""A tracked move: a copy is inserted, the blocks are deleted, and both are then shown as one move."""

from itertools import groupby

from docpatch.drawing.part_copies import PartCopier
from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import DGM, M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.ids import REVISIONS
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import block_deletion, dependents, reader
from docpatch.word.paragraphs.paragraph_marks import (
    has_plain_mark,
    last_of_joined,
    place_block,
    separate_tables,
)
from docpatch.word.revisions import tracked_blocks, tracking

_AS_MOVED = {W.del_: W.moveFrom, W.ins: W.moveTo}


def move(
    edit: Edit, model: WordModel, blocks: list[Element], beside: Element, *, after: bool
) -> list[Element]:
    """Returns the blocks at the new place."""
    moving = dependents.with_markers(model, blocks)
    staying = set(dependents.straddling(moving))
    anchors = [a for e in moving for a in e.iter(*dependents.ANCHORS, W.commentReference) if a not in staying]
    copies, twins = _copies(edit, model, moving, staying)
    new_blocks = [copy for copy in copies if copy.tag not in dependents.RANGE_MARKERS]
    if not new_blocks:
        raise DocpatchError("INVALID_REQUEST", "That text is already deleted, as a tracked change.")
    # Text that is itself a pending change must not pass for text that merely moved.
    pending = [run for run in _runs(blocks) if xml.ancestor(run, *tracking.MARKS) is not None]
    changed = {*pending, *map(twins.get, pending)}
    paragraphs = [p for block in blocks for p in tracked_blocks.inside(block, W.p) if has_plain_mark(p)]
    _warn_of_others(edit, blocks)
    for copy in copies:
        _insert(edit, copy, beside, after=after)
        beside, after = copy, True
    separate_tables(edit, new_blocks)
    for anchor in anchors:
        dependents.take_out(edit, anchor)
    block_deletion.delete_blocks(edit, model, blocks)
    left = [block for block in blocks if block.getparent() is not None]
    if left and not changed.issuperset(_runs(left)):
        name = f"move{word_state(edit).ids.annotation()}"
        for own, tag in ((left, W.del_), (copies, W.ins)):
            _show_runs_as_moved(edit, [run for run in _runs(own) if run not in changed], tag)
            _enclose(edit, own, f"{_AS_MOVED[tag]}Range", name)
        for paragraph in filter(edit.package.part_of, paragraphs):
            _show_marks_as_moved(paragraph, twins[paragraph])
    elif left and any(anchor.get(W.name) != "_GoBack" for anchor in anchors if anchor.tag != W.bookmarkEnd):
        edit.warn("Bookmarks and comments went to the new place, and stay there if the move is rejected.")
    word_state(edit).successors.copies.update(twins)
    edit.rewritten.update([twins[paragraph] for paragraph in twins.keys() & edit.rewritten])
    return new_blocks


def _warn_of_others(edit: Edit, blocks: list[Element]) -> None:
    authors = {mark.get(W.author, "") for block in blocks for mark in block.iter(*REVISIONS)}
    if others := sorted(authors - {edit.author, ""}):
        edit.warn(
            f"The moved text holds pending changes by {', '.join(others)}. At the new place it "
            "reads as if they were accepted, so rejecting them later will not change it there. Settle them first "
            "if that matters."
        )


def _runs(blocks: list[Element]) -> list[Element]:
    return [run for block in blocks for run in tracked_blocks.inside(block, W.r, M.r)]


def _insert(edit: Edit, copy: Element, beside: Element, *, after: bool) -> None:
    if copy.tag == W.p:
        place_block(edit, copy, beside, after=after)
    else:
        edit.place([copy], last_of_joined(edit, beside) if after else beside, after=after)
        tracked_blocks.mark_structure(edit, copy, W.ins)
    # A comment outlives the rejection of the move.
    tracked_blocks.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))


def _copies(
    edit: Edit, model: WordModel, elements: list[Element], staying: set[Element]
) -> tuple[list[Element], dict[Element, Element]]:
    """The elements as they read with all changes accepted, with notes of their own; and each original's twin."""
    holder = xml.make(W.body, None, *map(xml.clone, elements))
    twins = dict(zip((e for own in elements for e in own.iter()), holder.iterdescendants(), strict=True))
    for original, twin in twins.items():
        is_revision_range = twin.tag in dependents.RANGE_MARKERS and twin.tag not in dependents.ANCHORS
        is_break = twin.tag == W.sectPr and holder in list(twin.iterancestors())[:3]
        if original in staying or is_revision_range or is_break:
            xml.remove(twin)
    successors = word_state(edit).successors
    struck = {twins[p] for p in twins if p.tag == W.p and reader.is_deleted(p) and p not in successors.joined}
    successors.copies.update(pair for pair in _accept(holder).items() if pair[0] not in struck)
    part = model.story_of(elements[0]).part
    for drawing in list(holder.iter("{*}chart", DGM.relIds)):
        with edit.steps.supporting():  # No two frames may show one chart or diagram.
            PartCopier(edit).relink(drawing, part, part)
    for reference in holder.iter(*dependents.NOTES):
        for note in dependents.notes_of(model, [reference]):
            reference.set(W.id, _copy_note(edit, note))
    return list(word_state(edit).ids.renew(holder)), twins


def _accept(root: Element) -> dict[Element, Element]:
    """Accept every change in a copy. Returns, for paragraphs that ran on, the one that took their text."""
    joined = {}
    for paragraph in [p for p in root.iter(W.p) if reader.is_mark_deleted(p)]:
        following = next(paragraph.itersiblings(W.p, W.tbl, W.sdt), None)
        if following is not None and following.tag == W.p:
            position = len(following.findall(W.pPr))
            following[position:position] = [child for child in paragraph if child.tag != W.pPr]
            joined[paragraph] = following
        elif (
            reader.shows_anything(paragraph)
            or paragraph.find(W.bookmarkStart) is not None
            or (following is None and paragraph.getparent() is not root)
        ):
            continue
        xml.remove(paragraph)
    for revision in list(root.iter(*REVISIONS)):
        parent = xml.parent_of(revision)
        if revision.tag == W.del_ and parent.tag == W.trPr:
            xml.remove(xml.parent_of(parent))
        for child in list(revision) if revision.tag in reader.INSERTED else ():
            revision.addprevious(child)
        parent.remove(revision)
    for table in [table for table in root.iter(W.tbl) if table.find(f".//{W.tr}") is None]:
        xml.remove(table)
    return joined


def _copy_note(edit: Edit, note: Element) -> str:
    notes, copy = xml.parent_of(note), xml.clone(note)
    word_state(edit).successors.copies.update(zip(note.iter(), copy.iter(), strict=True))
    copy.set(W.id, id_ := word_state(edit).ids.note(notes))
    _accept(copy)
    with edit.steps.supporting():
        for anchor in list(note.iter(*dependents.ANCHORS, W.commentReference)):
            dependents.take_out(edit, anchor)
        edit.allow.append(notes, xml.tag_of(note))
        notes.append(word_state(edit).ids.renew(copy))
        tracked_blocks.mark_structure(edit, copy, W.ins)
        tracked_blocks.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))
    return id_


def _show_runs_as_moved(edit: Edit, runs: list[Element], tag: str) -> None:
    moved = set(runs)
    for wrapper in dict.fromkeys(xml.parent_of(run) for run in runs if xml.parent_of(run).tag == tag):
        for is_moved, group in [(key, list(own)) for key, own in groupby(wrapper, moved.__contains__)]:
            if is_moved:
                tracking.step_out(edit, group[-1], after=True)
                tracking.step_out(edit, group[0], after=False).tag = _AS_MOVED[tag]
                for run in group:
                    tracking.restore_text(run)


def _show_marks_as_moved(old: Element, new: Element) -> None:
    """Where a story or cell ends, another mark stands in for one of the two, and both stay as they are."""
    marks = [tracking.mark_of(old, W.del_), tracking.mark_of(new, W.ins)]
    for mark in marks if None not in marks else ():
        assert mark is not None
        properties = xml.parent_of(mark)
        properties.remove(mark)
        mark.tag = _AS_MOVED[xml.tag_of(mark)]
        order.insert(properties, mark)


def _enclose(edit: Edit, blocks: list[Element], range_name: str, name: str) -> None:
    start = tracking.revision(edit, f"{range_name}Start")
    start.set(W.name, name)
    if blocks[0].tag == W.p:
        edit.allow.subtree(blocks[0])
        blocks[0].insert(len(blocks[0].findall(W.pPr)), start)
    else:
        edit.place([start], _past_control(blocks[0], after=False), after=False)
    end = xml.make(f"{range_name}End", {W.id: start.get(W.id, "")})
    edit.place([end], _past_control(blocks[-1], after=True), after=True)


def _past_control(block: Element, *, after: bool) -> Element:
    """A tracked control has a marker on each side."""
    beside = block.getnext() if after else block.getprevious()
    return beside if block.tag == W.sdt and beside is not None else block
