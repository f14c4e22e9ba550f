"""A paragraph's mark holds its formatting, revisions and any section break, and decides where a block can go."""

from collections.abc import Sequence
from itertools import takewhile

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import word_state
from docpatch.word.paragraphs import joins, reader
from docpatch.word.revisions import tracking
from docpatch.word.stories import neighbour


def blank_paragraph(style_id: str | None = None) -> Element:
    if style_id is None:
        return xml.make(W.p)
    return xml.make(W.p, None, xml.make(W.pPr, None, xml.make(W.pStyle, {W.val: style_id})))


def place_block(
    edit: Edit,
    paragraph: Element,
    beside: Element,
    *,
    after: bool,
    in_section: bool = False,
    text: str = "",
    copy_of: Sequence[Element] = (),
) -> None:
    """Put a new paragraph next to a block, and track its mark. `in_section`, it takes over a break after text."""
    steps, ids = edit.steps, word_state(edit).ids
    beside = last_of_joined(edit, beside) if after else _first_of_joined(edit, beside)
    previous, following = (beside, None) if after else (None, beside)
    steps.insert(paragraph, after=previous, before=following, text=text, copy_of=copy_of)
    with steps.properties(paragraph, "@w14:paraId", "@w14:textId"):
        ids.stamp(paragraph)
    takes_break = after and in_section and ends_section_with_text(edit, beside)
    for section in beside.findall(f"{W.pPr}/{W.sectPr}") if takes_break else ():
        edit.replaced.append((section, steps.put(paragraph, xml.clone(section), within=[W.pPr])))
        with steps.supporting():
            steps.drop(beside.find(W.pPr), W.sectPr)
    if edit.author is None:
        return
    following = neighbour(edit.package, paragraph, after=True)
    is_last = following is None and xml.parent_of(paragraph).tag != W.sdtContent
    theirs = tracking.mark_of(beside, W.ins) if is_last else None
    if theirs is not None and not tracking.is_own_insertion(edit, theirs):
        # Another author's mark goes on ending the cell or story, as if the paragraph had been split.
        steps.put(paragraph, xml.clone(theirs), within=(W.pPr, W.rPr))
        with steps.supporting():
            steps.drop(theirs.getparent(), W.ins)
    is_old = beside.tag == W.p and all(tracking.mark_of(beside, tag) is None for tag in reader.INSERTED)
    if takes_break or (is_last and is_old and not ends_section(beside)):
        # The last mark of a section, cell or story cannot be removed. As Word does, call the one before it
        # new, and let the last one remember the old formatting. A deletion stays on the mark before.
        with edit.steps.supporting():
            tracking.mark_paragraph(edit, beside, W.ins)
        old = beside.find(W.pPr)
        assert old is not None
        with steps.properties(paragraph, "w:pPr/w:pPrChange"):
            own = order.ensure(paragraph, W.pPr)
            for record in old.iterchildren(W.pPrChange):
                order.put(own, ids.renew(xml.clone(record)))
            tracking.record_change(edit, own, tracking.recordable(old))
    else:
        tracking.mark_paragraph(edit, paragraph, W.ins)


def ends_section_with_text(edit: Edit, block: Element) -> bool:
    """Such a paragraph is the section's last. An empty one that was there is the break itself."""
    is_new = block not in edit.package.places
    return ends_section(block) and has_plain_mark(block) and (is_new or bool(reader.text_of(block)))


def has_plain_mark(block: Element) -> bool:
    return block.tag == W.p and all(tracking.mark_of(block, tag) is None for tag in tracking.MARKS)


def shown_neighbour(edit: Edit, block: Element, *, after: bool) -> Element | None:
    """The nearest block, past any paragraphs that this patch has tracked as deleted."""
    found = neighbour(edit.package, block, after=after)
    while found is not None and found in edit.gone and reader.is_deleted(found):
        found = neighbour(edit.package, found, after=after)
    return found


def separate_tables(edit: Edit, blocks: list[Element]) -> None:
    """Word joins tables that touch, and a cell or story ends with a paragraph."""
    for block, after in ((blocks[0], False), (blocks[-1], True)):
        other = shown_neighbour(edit, block, after=after)
        if block.tag == W.tbl and (after if other is None else other.tag == W.tbl):
            place_block(edit, blank_paragraph(), block, after=after)


def last_of_joined(edit: Edit, block: Element) -> Element:
    """Text whose mark is deleted ends with a later mark. A paragraph put before that would join it.

    Another author's join may yet be rejected, so no text is passed over for its sake.
    """
    is_struck = reader.is_deleted(block) and block not in word_state(edit).successors.joined
    if is_struck:
        return block
    for following in joins.run_on(edit.package, block):
        mark = tracking.mark_of(block, W.del_)
        if mark is None or (mark.get(W.author) != edit.author and reader.text_of(following)):
            break
        block = following
    return block


def _first_of_joined(edit: Edit, block: Element) -> Element:
    """Where the paragraph starts that this patch has joined a block to."""
    joined = word_state(edit).successors.joined
    while (
        joined
        and (previous := neighbour(edit.package, block, after=False)) is not None
        and previous in joined
    ):
        block = previous
    return block


def markers_between(first: Element, second: Element) -> list[Element]:
    """The markers between two paragraphs that become one. Left there, a range could end before it starts."""
    return list(takewhile(lambda sibling: sibling is not second, first.itersiblings("*")))


def ends_section(paragraph: Element) -> bool:
    return paragraph.find(f"{W.pPr}/{W.sectPr}") is not None


def is_blank(child: Element) -> bool:
    return child.tag in (W.pPr, W.proofErr) or (child.tag == W.r and reader.is_bare_run(child))


def take_format(edit: Edit, paragraph: Element, model: Element) -> None:
    """Give a paragraph another's formatting, as a tracked change."""
    if not (reader.shows_anything(paragraph) or reader.shows_anything(model)):
        _take_mark_format(edit, paragraph, model)
    wanted = [child for properties in model.findall(W.pPr) for child in tracking.recordable(properties)]
    if not wanted and paragraph.find(W.pPr) is None:
        return
    with (
        edit.steps.properties(paragraph, "w:pPr"),
        tracking.changing(edit, properties := order.ensure(paragraph, W.pPr)),
    ):
        properties[:] = [*wanted, *properties.iterchildren(W.rPr, W.sectPr, W.pPrChange)]


def _take_mark_format(edit: Edit, paragraph: Element, model: Element) -> None:
    """An empty paragraph's mark sets its height, and the font of text typed into it."""
    wanted, own = (
        [child for mark in each.findall(f"{W.pPr}/{W.rPr}") for child in tracking.recordable(mark)]
        for each in (model, paragraph)
    )
    if wanted or own:
        with (
            edit.steps.properties(paragraph, "w:pPr/w:rPr"),
            tracking.changing(edit, mark := order.ensure(paragraph, W.pPr, W.rPr)),
        ):
            mark[:] = [*mark.iterchildren(*tracking.MARKS), *wanted, *mark.iterchildren(W.rPrChange)]
