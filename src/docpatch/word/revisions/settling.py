"""Accepts or rejects one revision mark, without regard to what depends on it. Nothing else does."""

from docpatch.package import order, xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.ids import REVISIONS
from docpatch.word.paragraphs import joins, reader
from docpatch.word.revisions import tracking

_ADDING = (*reader.INSERTED, W.cellIns)
_REMOVING = (*reader.REMOVED, W.cellDel)
_CELL_MARKS = (W.cellIns, W.cellDel, W.cellMerge)
_LEADING = (*tracking.MARKS, W.headerReference, W.footerReference)
_MERGES = {"rest": "restart", "cont": "continue"}


def settle(edit: Edit, mark: Element, *, accept: bool) -> None:
    parent, ended = xml.parent_of(mark), ended_by(mark, accept=accept)
    into = None if ended is None else joins.next_paragraph(edit.package, ended)
    going = lost_with(mark, accept=accept) if into is None else ended
    with edit.steps.resolve(mark, accept=accept, going=going, into=into):
        if going is not None:
            if into is not None:
                position = reader.content_start(into)
                into[position:position] = [child for child in xml.children(going) if child.tag != W.pPr]
            xml.remove(going)
            return
        is_going = _goes(mark, accept=accept)
        if mark.tag == W.cellMerge:
            order.drop(parent, W.vMerge)
            if state := _MERGES.get(mark.get(W.vMerge if accept else W.vMergeOrig, "")):
                order.insert(parent, xml.make(W.vMerge, {W.val: state}))
        elif xml.tag_of(mark).endswith("Change"):
            if not accept:
                _restore_properties(mark)
        elif not is_going:
            for child in list(mark):
                mark.addprevious(child)
                tracking.restore_text(child)
        _drop(parent if is_going and parent.tag == W.numPr else mark)


def lost_with(mark: Element, *, accept: bool) -> Element | None:
    """The content that goes: the mark's row, cell or piece of an equation, or the mark with all that it holds."""
    parent = xml.parent_of(mark)
    if not _goes(mark, accept=accept) or parent.tag in (W.rPr, W.numPr):
        return None
    if parent.tag in (W.trPr, W.tcPr):
        return xml.parent_of(parent)
    return parent if parent.tag == M.r else mark


def ended_by(mark: Element, *, accept: bool) -> Element | None:
    """The paragraph that loses its mark."""
    owners = list(mark.iterancestors())[:3] if _goes(mark, accept=accept) else []
    return owners[2] if [owner.tag for owner in owners] == [W.rPr, W.pPr, W.p] else None


def accept_in_copy(edit: Edit, root: Element, author: str | None = None) -> dict[Element, Element]:
    """Accept all changes, or one author's, in markup that is not in the document.

    Returns, for each paragraph that ran on, the one that took its text.
    """
    marks = [mark for mark in root.iter(*REVISIONS) if author is None or mark.get(W.author, author) == author]
    joined, ended = {}, []
    for mark in (mark for mark in marks if root in mark.iterancestors()):
        if (paragraph := ended_by(mark, accept=True)) is not None:
            following = joins.next_paragraph(edit.package, paragraph)
            ended.append(paragraph) if following is None else joined.update({paragraph: following})
        settle(edit, mark, accept=True)
    for paragraph in ended:
        is_last = (
            next(paragraph.itersiblings(W.tbl, W.sdt), None) is None and paragraph.getparent() is not root
        )
        if not (is_last or reader.shows_anything(paragraph) or paragraph.find(W.bookmarkStart) is not None):
            xml.remove(paragraph)
    for table in [table for table in root.iter(W.tbl) if table.find(f".//{W.tr}") is None]:
        xml.remove(table)
    return joined


def _goes(mark: Element, *, accept: bool) -> bool:
    return mark.tag in (_REMOVING if accept else _ADDING)


def _drop(element: Element) -> None:
    """Remove a mark or property, and the lists of properties that held nothing else."""
    parent = xml.parent_of(element)
    xml.remove(element)
    if parent.tag in (W.rPr, W.pPr, W.trPr, W.tblPrEx, W.numPr) and not len(parent):
        _drop(parent)


def _restore_properties(record: Element) -> None:
    properties = xml.parent_of(record)
    former = record.find(xml.tag_of(properties))
    if former is None:
        return
    for inner in list(former.iter(*REVISIONS)):
        xml.remove(inner)
    # Another author's pending change of the numbering is not this record's to undo.
    for numbering in former.iterchildren(W.numPr):
        numbering.extend(properties.findall(f"{W.numPr}/{W.ins}"))
    kept = (*tracking.NOT_RECORDED.get(xml.tag_of(properties), ()), *_CELL_MARKS)
    own = [child for child in properties if child.tag in kept and child is not record]
    leading = [child for child in own if child.tag in _LEADING and properties.tag != W.trPr]
    restored = [child for child in xml.children(former) if child.tag not in kept]
    properties[:] = [*leading, *restored, *(child for child in own if child not in leading), record]
