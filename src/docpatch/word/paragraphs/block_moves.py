"""Moves blocks within a story: the blocks themselves, or under tracking a copy while they are marked."""

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, dependents, joins, node_text, reader
from docpatch.word.paragraphs.blocks import blocks_of
from docpatch.word.paragraphs.paragraph_marks import ends_section, last_of_joined, separate_tables
from docpatch.word.revisions import tracked_move, tracking
from docpatch.word.stories import neighbour, story_root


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
    if _runs_on(edit, blocks[-1]):
        if not (tail := _textless_tail(edit, blocks[-1], beside)):
            message = (
                "A tracked change joins that paragraph to the next. Move both, or accept or reject it first."
            )
            raise DocpatchError("UNSUPPORTED_OPERATION", message)
        blocks += tail
    if any(map(ends_section, blocks)):
        edit.warn(
            "Section breaks stayed where they were, so the moved text has the page setup of its new place."
        )
    if edit.author is None:
        edit.changing(target)
        _move_directly(edit, model, blocks, beside, after=after)
        return target
    edit.deleting(target)
    copies = tracked_move.move(edit, model, blocks, beside, after=after)
    nodes = [Node("paragraph", target.part, p) for copy in copies for p in reader.paragraphs_in(copy)]
    return edit.created(one_or_range(nodes))


def _runs_on(edit: Edit, block: Element) -> bool:
    """Whether its text goes on in the next paragraph. It does not if this patch has deleted that one."""
    is_joined = block.tag == W.p and reader.is_mark_deleted(block) and bool(reader.text_of(block))
    return is_joined and neighbour(edit.package, block, after=True) not in edit.gone


def _textless_tail(edit: Edit, paragraph: Element, beside: Element) -> list[Element]:
    """The paragraphs that it runs on into, if they only end it."""
    tail = list(joins.run_on(edit.package, paragraph))
    is_open = (
        tail
        and reader.is_mark_deleted(tail[-1])
        and neighbour(edit.package, tail[-1], after=True) is not None
    )
    return [] if is_open or beside in tail or any(map(reader.text_of, tail)) else tail


def _block_at(model: WordModel, place: Node, *, after: bool) -> Element:
    if place.kind == "range" and place.members[0].kind == "paragraph":
        place = place.members[-1 if after else 0]
    return node_text.edge(model, place, after=after)[1]


def _move_directly(
    edit: Edit, model: WordModel, blocks: list[Element], beside: Element, *, after: bool
) -> None:
    moving = dependents.with_markers(model, blocks)
    if after and (end := last_of_joined(edit, beside)) not in blocks:
        beside = end
    # Blank stand-ins take the blocks' place, and deleting those leaves what Word needs there.
    stand_ins = [_stand_in(edit, block) for block in blocks if ends_section(block) or block is blocks[-1]]
    staying = dependents.straddling(moving)
    dependents.leave_behind(edit, model, moving, staying)
    for leaf in staying:
        dependents.take_out(edit, leaf)
    edit.steps.move(moving, after=beside) if after else edit.steps.move(moving, before=beside)
    separate_tables(edit, blocks)
    block_deletion.delete_blocks(edit, model, stand_ins)


def _stand_in(edit: Edit, block: Element) -> Element:
    stand_in = xml.make(W.p, None, *map(tracking.recordable, block.findall(W.pPr)))
    for mark in block.findall(f"{W.pPr}/{W.rPr}"):
        stand_in[0].append(tracking.recordable(mark))
    for section in block.findall(f"{W.pPr}/{W.sectPr}"):
        order.ensure(stand_in, W.pPr).append(copy := xml.clone(section))
        edit.replaced.append((section, copy))
        with edit.steps.properties(block, "w:pPr/w:sectPr"):
            xml.remove(section)
    return edit.steps.insert(stand_in, after=block)
