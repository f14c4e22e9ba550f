"""Moves blocks within a story: the blocks themselves, or under tracking a copy while they are marked."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import range_of
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.ids import REVISIONS, Ids
from docpatch.word.markup import marking, tracking
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import deleting, placing, reading, ties
from docpatch.word.paragraphs.paragraph import blank_paragraph, ends_section, place_block
from docpatch.word.paragraphs.rearranging import blocks_of
from docpatch.word.stories import neighbour, story_root

_ANCHORS = (W.bookmarkStart, W.bookmarkEnd, W.commentRangeStart, W.commentRangeEnd, W.commentReference)
_AS_MOVED = {W.del_: W.moveFrom, W.ins: W.moveTo, W.delText: W.t, W.delInstrText: W.instrText}


def move(edit: Edit, model: WordModel, target: Node, place: Node, *, after: bool) -> Node:
    blocks, beside = blocks_of([node.element for node in target.each]), _block_at(model, place, after=after)
    if len({block.getparent() for block in blocks}) > 1:
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "The range covers part of a table or control. Take all or none of it."
        )
    if story_root(beside) is not story_root(blocks[0]):
        raise DocpatchError(
            "UNSUPPORTED_OPERATION", "Paragraphs move within their story. Insert the text there instead."
        )
    if not set(blocks).isdisjoint((beside, *beside.iterancestors())):
        raise DocpatchError("INVALID_REQUEST", "That place lies within what is moved. Name one outside it.")
    if blocks[-1].tag == W.p and reading.is_mark_deleted(blocks[-1]) and reading.text_of(blocks[-1]):
        message = (
            "A tracked change joins that paragraph to the next. Move both, or accept or reject it first."
        )
        raise DocpatchError("UNSUPPORTED_OPERATION", message)
    if any(map(ends_section, blocks)):
        edit.warn(
            "Section breaks stayed where they were, so the moved text has the page setup of its new place."
        )
    if edit.author is None:
        edit.changing(target)
        _move_directly(edit, model, blocks, beside, after=after)
        return target
    edit.deleting(target)
    copies = _move_tracked(edit, model, blocks, beside, after=after)
    nodes = [Node("paragraph", target.part, p) for copy in copies for p in reading.paragraphs_in(copy)]
    return edit.created(nodes[0] if len(nodes) == 1 else range_of(nodes))


def _block_at(model: WordModel, place: Node, *, after: bool) -> Element:
    if place.kind == "range" and place.members[0].kind == "paragraph":
        place = place.members[-1 if after else 0]
    return placing.edge(model, place, after=after)[1]


def _move_directly(
    edit: Edit, model: WordModel, blocks: list[Element], beside: Element, *, after: bool
) -> None:
    moving = ties.with_markers(model, blocks)
    # Blank stand-ins take the blocks' place, and deleting those leaves what Word needs there.
    stand_ins = [_stand_in(edit, block) for block in blocks if ends_section(block) or block is blocks[-1]]
    for leaf in ties.leave_behind(edit, model, moving):
        ties.take_out(edit, leaf)
    for element in moving:
        edit.allow.move(element)
        xml.remove(element)
    edit.place(moving, beside, after=after)
    _separate_tables(edit, blocks)
    deleting.delete_blocks(edit, model, stand_ins)


def _stand_in(edit: Edit, block: Element) -> Element:
    stand_in = xml.make(W.p, None, *map(tracking.recordable, block.findall(W.pPr)))
    for mark in block.findall(f"{W.pPr}/{W.rPr}"):
        stand_in[0].append(tracking.recordable(mark))
    for section in block.findall(f"{W.pPr}/{W.sectPr}"):
        edit.allow.properties(block, "w:pPr/w:sectPr")
        order.ensure(stand_in, W.pPr).append(xml.clone(section))
        xml.remove(section)
    edit.place([stand_in], block, after=True)
    return stand_in


def _separate_tables(edit: Edit, blocks: list[Element]) -> None:
    """Word joins tables that touch, and a cell or story ends with a paragraph."""
    for block, after in ((blocks[0], False), (blocks[-1], True)):
        other = neighbour(edit.package, block, after=after)
        if block.tag == W.tbl and (after if other is None else other.tag == W.tbl):
            place_block(edit, blank_paragraph(), block, after=after)


def _move_tracked(
    edit: Edit, model: WordModel, blocks: list[Element], beside: Element, *, after: bool
) -> list[Element]:
    is_plain = all(block.tag == W.p and next(block.iter(*REVISIONS, W.sdt), None) is None for block in blocks)
    moving = ties.with_markers(model, blocks)
    staying = set(ties.straddling(moving))
    anchors = [leaf for element in moving for leaf in element.iter(*_ANCHORS) if leaf not in staying]
    copies = [copy for element in moving if (copy := _copy(edit, model, element, staying)) is not None]
    new_blocks = [copy for copy in copies if copy.tag not in ties.RANGE_MARKERS]
    if not new_blocks:
        raise DocpatchError("INVALID_REQUEST", "That text is already deleted, as a tracked change.")
    for copy in copies:
        if copy.tag == W.p:
            place_block(edit, copy, beside, after=after)
        else:
            edit.place([copy], beside, after=after)
            marking.mark_structure(edit, copy, W.ins)
        # A comment outlives the rejection of the move.
        marking.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))
        beside, after = copy, True
    _separate_tables(edit, new_blocks)
    for anchor in anchors:
        ties.take_out(edit, anchor)
    deleting.delete_blocks(edit, model, blocks)
    if is_plain and _are_marked(blocks, W.del_) and _are_marked(new_blocks, W.ins):
        name = f"move{edit.kept(Ids).annotation()}"
        _show_as_moved(edit, blocks, "moveFromRange", name)
        _show_as_moved(edit, new_blocks, "moveToRange", name)
    elif any(anchor.get(W.name) != "_GoBack" for anchor in anchors if "End" not in xml.tag_of(anchor)[-3:]):
        edit.warn("Bookmarks and comments went to the new place, and stay there if the move is rejected.")
    return new_blocks


def _copy(edit: Edit, model: WordModel, element: Element, staying: set[Element]) -> Element | None:
    """The element as it reads with all changes accepted, with notes of its own. None if nothing is left."""
    holder = xml.make(W.body, None, copy := xml.clone(element))
    for original, twin in list(zip(element.iter(), copy.iter(), strict=True)):
        is_revision_range = twin.tag in ties.RANGE_MARKERS and twin.tag not in _ANCHORS
        if original in staying or is_revision_range or (twin.tag == W.sectPr):
            xml.remove(twin)
    _accept(holder)
    for reference in holder.iter(*ties.NOTES):
        for note in ties.notes_of(model, [reference]):
            reference.set(W.id, _copy_note(edit, note))
    return next(iter(edit.kept(Ids).renew(holder)), None)


def _accept(root: Element) -> None:
    for paragraph in list(root.iter(W.p)):
        is_last = paragraph.getnext() is None and paragraph.getparent() is not root
        if reading.is_mark_deleted(paragraph) and not reading.text_of(paragraph) and not is_last:
            xml.remove(paragraph)
    for revision in list(root.iter(*REVISIONS)):
        parent = xml.parent_of(revision)
        if revision.tag == W.del_ and parent.tag == W.trPr:
            xml.remove(xml.parent_of(parent))
        for child in list(revision) if revision.tag in reading.INSERTED else ():
            revision.addprevious(child)
        parent.remove(revision)
    for table in [table for table in root.iter(W.tbl) if table.find(f".//{W.tr}") is None]:
        xml.remove(table)


def _copy_note(edit: Edit, note: Element) -> str:
    notes, copy = xml.parent_of(note), xml.clone(note)
    used = [int(id_) for other in notes if (id_ := other.get(W.id, "")).isdecimal()]
    copy.set(W.id, id_ := str(max(used, default=1) + 1))
    _accept(copy)
    with edit.allow.supporting():
        for anchor in list(note.iter(*_ANCHORS)):
            ties.take_out(edit, anchor)
        edit.allow.append(notes, xml.tag_of(note))
        notes.append(edit.kept(Ids).renew(copy))
        marking.mark_structure(edit, copy, W.ins)
        marking.mark_content(edit, copy, W.ins, set(copy.iter(W.commentReference)))
    return id_


def _are_marked(paragraphs: list[Element], tag: str) -> bool:
    return all(tracking.mark_of(paragraph, tag) is not None for paragraph in paragraphs)


def _show_as_moved(edit: Edit, paragraphs: list[Element], range_name: str, name: str) -> None:
    """Turn a deletion or insertion of whole paragraphs into one end of a move, as Word writes it."""
    for paragraph in paragraphs:
        for element in marking.inside(paragraph, *_AS_MOVED):
            element.tag = _AS_MOVED[xml.tag_of(element)]
    start = tracking.revision(edit, W(f"{range_name}Start"))
    start.set(W.name, name)
    paragraphs[0].insert(1, start)
    edit.place([xml.make(W(f"{range_name}End"), {W.id: start.get(W.id, "")})], paragraphs[-1], after=True)
