"""Word's half of deleting, moving and merging paragraphs."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.word.model import word_model, word_state
from docpatch.word.paragraphs import block_deletion, reader
from docpatch.word.paragraphs.blocks import blocks_of
from docpatch.word.paragraphs.paragraph import WordParagraph
from docpatch.word.stories import neighbour


def delete(edit: Edit, target: Node) -> None:
    paragraphs = [node.element for node in target.each]
    blocks = blocks_of(paragraphs)
    if len({xml.ancestor(block, W.tc) for block in blocks}) > 1:
        edit.warn(
            "A table lay partly in the range: its cells there were emptied. delete_table_row removes rows."
        )
    block_deletion.delete_blocks(edit, word_model(edit), blocks)
    left = [p for p in paragraphs if edit.package.part_of(p) and reader.text_of(p)]
    edit.confirm(not left, "the paragraphs' text is gone")


def move(edit: Edit, target: Node, place: Node, *, after: bool) -> Node:
    from docpatch.word.paragraphs import block_moves

    return block_moves.move(edit, word_model(edit), target, place, after=after)


def to_merge(edit: Edit, target: Node) -> list[WordParagraph]:
    elements = [node.element for node in target.each]
    is_single = word_state(edit).successors.joined.issuperset(elements[:-1])
    elements = elements[-1:] if is_single else elements
    while is_single and _is_one(elements):
        following = neighbour(edit.package, elements[-1], after=True)
        if following is None or following.tag != W.p:
            break
        elements.append(following)
    return [WordParagraph(word_model(edit), target.part, element) for element in elements]


def _is_one(paragraphs: list[Element]) -> bool:
    """Whether a reader sees only the first: the last is deleted, or merely ends the text before it."""
    *earlier, last = paragraphs
    only_ends = all(map(reader.is_mark_deleted, earlier)) and not reader.shows_anything(last)
    return not earlier or reader.is_deleted(last) or only_ends
