"""Accepts or rejects tracked changes."""

from collections.abc import Sequence

from docpatch.package import order, xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.revisions import (
    move_anchors,
    resolved_controls,
    resolved_paragraphs,
    resolved_tables,
    revision_list,
    tracking,
)
from docpatch.word.revisions.revision_list import CONTROL_RANGES, KINDS, RANGE_ENDS, RECORDS
from docpatch.word.stories import story_root

_ADDING = ("insert", "move_to", "insert_cell")
_REMOVING = ("delete", "move_from", "delete_cell")
_WRAPPERS = (W.hyperlink, W.fldSimple, W.smartTag, *tracking.MARKS)


def resolve(edit: Edit, model: WordModel, marks: Sequence[Element], *, accept: bool) -> None:
    """`marks` are revision elements in document order."""
    going = {mark for mark in marks if KINDS[xml.tag_of(mark)] in (_REMOVING if accept else _ADDING)}
    controls = resolved_controls.Controls(model, marks)
    tables = resolved_tables.Tables(marks)
    around = dict.fromkeys(inline_holder(mark) for mark in marks if not accept)
    deleted = [p for p in around if p is not None and reader.is_deleted(p)]
    with tracking.suspended(edit):
        if not accept:
            move_anchors.send_back(edit, model, marks)
        unwrapped = _end_ranges(edit, [mark for mark in marks if mark.tag in RANGE_ENDS], going)
        doomed, ending = [], []
        for mark in (mark for mark in marks if mark.tag not in RANGE_ENDS):
            _claim(edit, mark)
            parent = xml.parent_of(mark)
            if mark.tag in RECORDS:
                _settle_properties(mark, accept=accept)
            elif mark.tag == W.cellMerge:
                resolved_tables.settle_merge(mark, accept=accept)
            elif mark not in going:
                _keep(mark)
            elif revision_list.is_mark(mark):
                ending.append(xml.parent_of(xml.parent_of(parent)))
                _drop(mark)
            elif parent.tag in (W.numPr, W.rPr):
                _drop(parent if parent.tag == W.numPr else mark)
            else:
                doomed.append(_doomed(mark))
        _remove(edit, model, tables.whole(doomed), tables, accept=accept)
        _remove(edit, model, _spent(edit, unwrapped, set(ending)), tables, accept=accept)
        resolved_paragraphs.join_up(edit, model, list(dict.fromkeys(ending)), unwrapped)
        tables.mend(edit)
        resolved_paragraphs.warn_of_remains(edit, deleted)
        model.refresh()
        controls.follow(edit)


def _claim(edit: Edit, mark: Element) -> None:
    parent = xml.parent_of(mark)
    properties = next((e for e in mark.iterancestors(W.pPr, W.p) if e.tag == W.pPr), None)
    if (holder := inline_holder(mark)) is not None:
        is_of_paragraph = properties is not None and properties.getparent() is holder
        edit.allow.properties(holder, W.pPr) if is_of_paragraph else edit.allow.subtree(holder)
    elif xml.tag_of(parent).endswith(("Pr", "PrEx", "Grid")) and parent.tag != W.sectPr:
        edit.allow.properties(xml.parent_of(parent), xml.tag_of(parent))
    elif parent.tag != W.body:
        edit.allow.subtree(parent)


def _drop(element: Element) -> None:
    """Remove a mark or property, and the lists of properties that held nothing else."""
    parent = element.getparent()
    xml.remove(element)
    if parent is not None and parent.tag in (W.rPr, W.pPr, W.trPr, W.tblPrEx, W.numPr) and not len(parent):
        _drop(parent)


def _settle_properties(record: Element, *, accept: bool) -> None:
    properties = xml.parent_of(record)
    former = record.find(xml.tag_of(properties))
    if not accept and former is not None:
        kept = tracking.NOT_RECORDED.get(xml.tag_of(properties), ())
        kept += (W.cellIns, W.cellDel, W.cellMerge)
        for inner in list(former.iter(*KINDS)):
            xml.remove(inner)
        # Another author's pending change of the numbering is not this record's to undo.
        pending = properties.findall(f"{W.numPr}/{W.ins}") if former.find(W.numPr) is not None else []
        own = [child for child in xml.children(properties) if child.tag in kept and child is not record]
        properties[:] = [*(child for child in xml.children(former) if child.tag not in kept), record]
        for child in own:
            order.insert(properties, child)
        for mark in pending:
            order.insert(order.ensure(properties, W.numPr), mark)
    _drop(record)


def _keep(mark: Element) -> None:
    """Take the mark from around content that stays."""
    for child in list(mark):
        mark.addprevious(child)
        tracking.restore_text(child)
    _drop(mark)


def _doomed(mark: Element) -> Element:
    """What goes with a mark: the row, the cell or the piece of an equation that it stands for, or itself."""
    parent = xml.parent_of(mark)
    if parent.tag in (W.trPr, W.tcPr):
        return xml.parent_of(parent)
    return parent if parent.tag == M.r else mark


def _remove(
    edit: Edit, model: WordModel, doomed: list[Element], tables: resolved_tables.Tables, *, accept: bool
) -> None:
    every = set(doomed)
    outermost = [element for element in dict.fromkeys(doomed) if every.isdisjoint(element.iterancestors())]
    holders = [xml.parent_of(element) for element in outermost]
    tables.prepare(edit, outermost)
    # Rejecting restores what was there, and so a bookmark around nothing but the insertion stays.
    block_deletion.remove(edit, model, outermost, with_markers=accept)
    for holder in dict.fromkeys(holders):
        _tidy(edit, holder)


def _spent(edit: Edit, controls: list[Element], ending: set[Element]) -> list[Element]:
    """The controls that go with all their paragraphs. Unwrapped, each would leave its last one behind."""
    return [
        control
        for control in controls
        if edit.package.part_of(control)
        and inline_holder(control) is None
        and all(p in ending and next(p.iter(W.r), None) is None for p in control.iter(W.p))
    ]


def _tidy(edit: Edit, holder: Element) -> None:
    """Remove a link, a revision or a part of an equation that is left empty, and keep a story's last paragraph."""
    if not edit.package.part_of(holder):
        return
    if holder.tag == M.ctrlPr:  # It stands for the fraction, root or the like whose properties hold it.
        holder = xml.parent_of(xml.parent_of(holder))
        is_spent = not any(holder.itertext(M.t))
    elif holder.tag in (M.oMath, M.oMathPara):
        is_spent = not any(holder.itertext(M.t))
    else:
        is_spent = holder.tag in _WRAPPERS and all(xml.tag_of(child).endswith("Pr") for child in holder)
    if is_spent and inline_holder(holder) is not None:
        parent = xml.parent_of(holder)
        parent.remove(holder)
        _tidy(edit, parent)
    elif holder.tag == W.tc or story_root(holder) is holder:
        blocks = list(holder.iterchildren(W.p, W.tbl, W.sdt, W.customXml, W.altChunk, UNLOADED))
        if not blocks or (holder.tag == W.tc and blocks[-1].tag == W.tbl):
            last = next((child for child in reversed(holder) if child.tag != W.sectPr), None)
            edit.allow.insert(holder, last)
            holder.insert(0 if last is None else holder.index(last) + 1, blank_paragraph())


def _end_ranges(edit: Edit, starts: list[Element], going: set[Element]) -> list[Element]:
    """Remove the markers of moves and of tracked controls. Returns the controls that go, innermost first."""
    roots = {start.getroottree().getroot() for start in starts}
    ends: dict[tuple[object, ...], list[Element]] = {}
    for root in roots:
        for end in root.iter(*RANGE_ENDS.values()):
            ends.setdefault((root, end.tag, end.get(W.id), xml.in_fallback(end)), []).append(end)
    controls: list[Element] = []
    for start in starts:
        root = start.getroottree().getroot()
        own = ends.pop((root, RANGE_ENDS[xml.tag_of(start)], start.get(W.id), xml.in_fallback(start)), [])
        if start in going and start.tag in CONTROL_RANGES and own:
            around = [set(marker.iterancestors(W.sdt, W.customXml)) for marker in (start, own[0])]
            controls += around[0] ^ around[1]
        for marker in (start, *own):
            if (holder := inline_holder(marker)) is not None:
                edit.allow.subtree(holder)
            edit.allow.remove(marker)
            xml.remove(marker)
    return sorted(dict.fromkeys(controls), key=lambda control: -len(list(control.iterancestors())))
