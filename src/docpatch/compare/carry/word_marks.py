"""Keeps the last paragraph mark of a story or cell out of a redline's revisions, since Word never removes it."""

from docpatch.compare.carry import word_properties
from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.verify.canonical import canonical
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking
from docpatch.word.stories import neighbour


def last_block(edit: Edit, container: Element) -> Element | None:
    children = map(edit.package.body.loaded, container.iterchildren("*", reversed=True))
    return next((child for child in children if child.tag in reader.BLOCKS), None)


def spare_last(edit: Edit, container: Element) -> None:
    """The revision goes to the mark of the paragraph that is last without it, whose properties are recorded."""
    last = last_block(edit, container)
    if last is None or last.tag != W.p or (tag := _state(edit, last)) is None:
        return
    following, other = last, neighbour(edit.package, last, after=False)
    while other is not None and other.tag in (W.p, W.tbl) and _state(edit, other) == tag:
        following, other = other, neighbour(edit.package, other, after=False)
    if other is None or other.tag != W.p or (_state(edit, other) is None and reader.is_mark_deleted(other)):
        return
    if _state(edit, other) is not None and following.tag != W.p:
        return
    if any(own.find(f"{W.pPr}/{W.sectPr}") is not None for own in (last, other)):
        return
    old, new = (other, last) if tag == W.ins else (last, other)
    _rewrite_mark(edit, last, old.find(W.pPr), new.find(W.pPr))
    if _state(edit, other) is None:
        tracking.mark_paragraph(edit, other, tag)
    else:  # Neither version has its mark.
        content = [child for child in xml.children(other) if child.tag != W.pPr]
        edit.steps.move(content, after=edit.steps.ensure(following, W.pPr))
        edit.steps.remove(other)


def _state(edit: Edit, block: Element) -> str | None:
    """Whether this edit has inserted or deleted a paragraph's mark, or all of a table."""
    marks = block.iterfind(f"{W.pPr}/{W.rPr}/*" if block.tag == W.p else f"{W.tr}/{W.trPr}/*")
    own = [m for m in marks if m.tag in tracking.MARKS and m not in edit.package.places]
    if block.tag == W.tbl and (len(own) < len(block.findall(W.tr)) or len({mark.tag for mark in own}) > 1):
        return None
    return None if not own else W.del_ if any(mark.tag in reader.REMOVED for mark in own) else W.ins


def _rewrite_mark(edit: Edit, paragraph: Element, old: Element | None, new: Element | None) -> None:
    made = xml.make(W.pPr)
    sides = {W.pPr: (old, new), W.rPr: tuple(None if own is None else own.find(W.rPr) for own in (old, new))}
    for tag, (before, after) in sides.items():
        properties = made if tag == W.pPr else order.insert(made, xml.make(W.rPr))
        was = word_properties.stated(word_properties.former(before), tag)
        properties.extend(map(xml.clone, word_properties.stated(after, tag)))
        if list(map(canonical, was)) != list(map(canonical, properties)):
            properties.append(word_properties.record(edit, tag, was))
    if (theirs := tracking.mark_of(paragraph, W.ins)) is not None and theirs in edit.package.places:
        order.insert(order.ensure(made, W.rPr), xml.clone(theirs))
    edit.steps.put(paragraph, made)
