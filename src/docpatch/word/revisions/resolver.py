"""Accepts or rejects tracked changes, and mends what depends on them."""

from collections.abc import Sequence

from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import block_deletion, dependents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph
from docpatch.word.revisions import (
    later_changes,
    move_anchors,
    resolved_controls,
    resolved_fields,
    resolved_paragraphs,
    resolved_tables,
    settling,
    tracking,
)
from docpatch.word.revisions.revision_list import CONTROL_RANGES, KINDS, RANGE_ENDS
from docpatch.word.stories import story_root

_WRAPPERS = (W.hyperlink, W.fldSimple, W.smartTag, *tracking.MARKS)


def resolve(edit: Edit, model: WordModel, marks: Sequence[Element], *, accept: bool) -> bool:
    """`marks` are revision elements in document order. Returns whether other authors' revisions were extended."""
    controls = resolved_controls.Controls(model, marks)
    tables = resolved_tables.Tables(marks, accept=accept)
    with tracking.suspended(edit):
        if not accept:
            move_anchors.send_back(edit, model, marks)
        later = later_changes.LaterChanges(edit, [] if accept else marks)
        unwrapped = _end_ranges(edit, [mark for mark in marks if mark.tag in RANGE_ENDS], accept=accept)
        doomed: dict[Element, Element] = {}
        ending: dict[Element, Element] = {}
        for mark in (mark for mark in marks if mark.tag not in RANGE_ENDS):
            if (lost := settling.lost_with(mark, accept=accept)) is not None:
                doomed[lost] = mark
            elif (paragraph := settling.ended_by(mark, accept=accept)) is not None:
                ending[mark] = paragraph
            elif mark.getparent() is not None:
                settling.settle(edit, mark, accept=accept)
        _remove(edit, model, doomed, tables, accept=accept)
        has_added = not accept and later.keep(ending)
        spent = _spent(edit, unwrapped, set(ending.values()))
        holders = list(map(xml.parent_of, spent))
        block_deletion.remove(edit, model, spent, with_markers=accept)
        for holder in holders:
            _tidy(edit, holder)
        resolved_paragraphs.join_up(edit, model, ending, unwrapped, accept=accept)
        tables.mend(edit)
        controls.follow(edit, accept=accept)
    return has_added


def _remove(
    edit: Edit,
    model: WordModel,
    doomed: dict[Element, Element],
    tables: resolved_tables.Tables,
    *,
    accept: bool,
) -> None:
    """`doomed` gives each element's mark. A row goes with its last cell, and a table with its last row."""
    every = set(whole := tables.whole(list(doomed)))
    outermost = [element for element in dict.fromkeys(whole) if every.isdisjoint(element.iterancestors())]
    holders = [xml.parent_of(element) for element in outermost]
    tables.prepare(edit, outermost)
    # Rejecting restores what was there, and so a bookmark around nothing but the insertion stays.
    going = dependents.with_markers(model, outermost) if accept else outermost
    marks = set(doomed.values())
    kept, strays = resolved_fields.divide(model, going, marks)
    with block_deletion.removing(edit, model, going, [*dependents.straddling_ranges(going), *kept], marks):
        for element in going:
            if element in doomed:
                settling.settle(edit, doomed[element], accept=accept)
            else:
                dependents.take_out(edit, element)
    with edit.steps.supporting():
        for leaf in filter(edit.package.part_of, strays):
            dependents.take_out(edit, leaf)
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
        edit.steps.remove(holder)
        _tidy(edit, parent)
    elif holder.tag == W.tc or story_root(holder) is holder:
        blocks = list(holder.iterchildren(*reader.BLOCKS, UNLOADED))
        if not blocks or (holder.tag == W.tc and blocks[-1].tag == W.tbl):
            section = holder.find(W.sectPr)
            edit.steps.insert(blank_paragraph(), before=section, into=holder)


def _end_ranges(edit: Edit, starts: list[Element], *, accept: bool) -> list[Element]:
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
        goes = KINDS[xml.tag_of(start)] in (("delete", "move_from") if accept else ("insert", "move_to"))
        if goes and start.tag in CONTROL_RANGES and own:
            around = [set(marker.iterancestors(W.sdt, W.customXml)) for marker in (start, own[0])]
            controls += around[0] ^ around[1]
        edit.steps.remove(start, *own)
    return sorted(dict.fromkeys(controls), key=lambda control: -len(list(control.iterancestors())))
