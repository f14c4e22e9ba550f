"""Joins paragraphs whose marks go, and unwraps controls whose edges go, when revisions are resolved."""

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, dependents
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import ends_section, is_blank, markers_between
from docpatch.word.revisions import settling
from docpatch.word.stories import neighbour


def join_up(
    edit: Edit, model: WordModel, ending: dict[Element, Element], controls: list[Element], *, accept: bool
) -> None:
    """Take away the edges of controls, and the marks of paragraphs. `ending` gives each revision's paragraph.

    A block control goes once its own paragraphs are settled, and only then can text run on into its first.
    """
    blocks = [control for control in controls if inline_holder(control) is None]
    inside = {paragraph for control in blocks for paragraph in control.iter(W.p)}
    for unwrapped, is_inside in (
        ([c for c in controls if inline_holder(c) is not None], True),
        (blocks, False),
    ):
        for control in filter(edit.package.part_of, unwrapped):
            _unwrap(edit, control)
        for mark in filter(edit.package.part_of, ending):
            if (ending[mark] in inside) == is_inside:
                _end_paragraph(edit, model, ending[mark], mark, accept=accept)


def _unwrap(edit: Edit, control: Element) -> None:
    edit.steps.drop(control, W.customXmlPr)
    content = control.find(W.sdtContent) if control.tag == W.sdt else control
    edit.steps.remove(control) if content is None else edit.steps.unwrap(control, content=content)


def _end_paragraph(edit: Edit, model: WordModel, paragraph: Element, mark: Element, *, accept: bool) -> None:
    """Its mark goes: the next paragraph takes its content, and keeps its own formatting, as in Word."""
    following = neighbour(edit.package, paragraph, after=True)
    content = [child for child in xml.children(paragraph) if not is_blank(child)]
    parent = xml.parent_of(paragraph)
    if ends_section(paragraph) and following is not None and (following.tag == W.p or not content):
        block_deletion.pass_on_headers(edit, model, paragraph)
    if following is not None and following.tag == W.p:
        edit.steps.remove(
            *(child for child in xml.children(paragraph) if is_blank(child) and child.tag != W.pPr)
        )
        if content:
            with edit.steps.supporting():
                edit.steps.move(markers_between(paragraph, following), into=paragraph)
    settling.settle(edit, mark, accept=accept)
    if paragraph.getparent() is None:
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


def _can_go(edit: Edit, block: Element) -> bool:
    previous, following = (neighbour(edit.package, block, after=side) for side in (False, True))
    return following is not None or (previous is not None and previous.tag == W.p)
