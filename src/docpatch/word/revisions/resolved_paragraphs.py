"""Joins paragraphs whose marks go, and unwraps controls whose edges go, when revisions are resolved."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, dependents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import ends_section, is_blank, markers_between
from docpatch.word.stories import neighbour


def join_up(edit: Edit, model: WordModel, ending: list[Element], controls: list[Element]) -> None:
    """Take away the marks of paragraphs and the edges of controls.

    A block control goes once its own paragraphs are settled, and only then can text run on into its first.
    """
    blocks = [control for control in controls if inline_holder(control) is None]
    inside = {paragraph for control in blocks for paragraph in control.iter(W.p)}
    for unwrapped, paragraphs in (
        ([control for control in controls if inline_holder(control) is not None], ending),
        (blocks, [paragraph for paragraph in ending if blocks and paragraph not in inside]),
    ):
        for control in unwrapped:
            _unwrap(edit, control)
        for paragraph in filter(edit.package.part_of, paragraphs):
            _end_paragraph(edit, model, paragraph)


def warn_of_remains(edit: Edit, paragraphs: list[Element]) -> None:
    """`paragraphs` were deleted or moved away whole, but for text that an earlier deletion hid."""
    for paragraph in paragraphs:
        if (
            reader.is_mark_deleted(paragraph)
            and edit.package.part_of(paragraph)
            and (text := reader.text_of(paragraph))
        ):
            edit.warn(
                f'"{excerpt(text, 60)}" is back in a paragraph that a pending change deletes or moves, and that '
                "change does not cover it. Delete it, or reject that change too."
            )


def _unwrap(edit: Edit, control: Element) -> None:
    if not edit.package.part_of(control):
        return
    content = control.find(W.sdtContent) if control.tag == W.sdt else control
    children = [] if content is None else [child for child in content if child.tag != W.customXmlPr]
    if (holder := inline_holder(control)) is not None:
        edit.allow.subtree(holder)
    else:
        edit.allow.insert_before(control, len(children))
    edit.allow.remove(control)
    for child in children:
        control.addprevious(child)
    xml.remove(control)


def _end_paragraph(edit: Edit, model: WordModel, paragraph: Element) -> None:
    """Its mark goes: the next paragraph takes its content, and keeps its own formatting, as in Word."""
    following = neighbour(edit.package, paragraph, after=True)
    content = [child for child in xml.children(paragraph) if not is_blank(child)]
    parent = xml.parent_of(paragraph)
    if ends_section(paragraph) and following is not None and (following.tag == W.p or not content):
        block_deletion.pass_on_headers(edit, model, paragraph)
    if following is not None and following.tag == W.p:
        edit.allow.remove(paragraph)
        if content:
            _warn_of_strays(edit, paragraph, following)
            content += markers_between(paragraph, following)
            edit.allow.subtree(following)
            position = len(following.findall(W.pPr))
            following[position:position] = content
        parent.remove(paragraph)
        return
    if any(child.tag not in dependents.RANGE_MARKERS for child in content):
        return  # Text cannot run on into a table, or out of its cell.
    previous = neighbour(edit.package, paragraph, after=False)
    control = xml.parent_of(parent) if parent.tag == W.sdtContent else None
    if following is None and previous is None:
        if control is not None and _can_go(edit, control):
            block_deletion.remove(edit, model, [control])
        return
    # A cell or story must end with a paragraph of its last section.
    is_followed = following is not None or (
        control is not None and neighbour(edit.package, control, after=True) is not None
    )
    if is_followed or (previous is not None and previous.tag != W.tbl and not ends_section(previous)):
        block_deletion.remove(edit, model, [paragraph], with_markers=False)


def _warn_of_strays(edit: Edit, paragraph: Element, following: Element) -> None:
    """As in Word, what another author typed into a paragraph outlives it."""
    marks = [xml.ancestor(piece.run, *reader.INSERTED) for piece in reader.pieces(paragraph)]
    if marks and None not in marks and (host := reader.text_of(following)):
        edit.warn(
            f'The pending insertion "{excerpt(reader.text_of(paragraph), 60)}" was made in a paragraph that is '
            f'gone, and now stands before "{excerpt(host, 40)}". Reject it, or make it again where it belongs.'
        )


def _can_go(edit: Edit, block: Element) -> bool:
    previous, following = (neighbour(edit.package, block, after=side) for side in (False, True))
    return following is not None or (previous is not None and previous.tag == W.p)
