"""Tracks whole blocks, rows or stretches of runs as inserted or deleted."""

from collections.abc import Collection, Iterable
from functools import partial
from itertools import groupby, takewhile
from operator import is_not

from docpatch.package import order, xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.claims import Marking
from docpatch.protocol.edit import Edit
from docpatch.word import anchors
from docpatch.word.fields import field_codes
from docpatch.word.paragraphs import extents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracking
from docpatch.word.stories import story_root


def mark_content(edit: Edit, element: Element, tag: str, sparing: Collection[Element] = ()) -> None:
    """Track the runs and controls in an element, but for the runs of the leaves in `sparing`."""
    content = [element]
    runs = [run for run in inside(element, W.r) if any(leaf in sparing for leaf in run)] if sparing else []
    for leaf in [leaf for run in runs for leaf in run if leaf in sparing]:
        following = element.getnext()
        extents.own_run(edit, leaf)
        if element.tag == W.r:
            content += takewhile(partial(is_not, following), element.itersiblings())
    for simple in _live(inside(element, W.fldSimple)):
        made = field_codes.expand(edit, simple)
        content = made if simple is element else content
    runs = _live(dict.fromkeys(run for root in content for run in inside(root, W.r, M.r)))
    runs = [run for run in runs if not _is_in_tracked_equation(run, tag)]
    # No insertion may lie right inside another.
    runs = [run for run in runs if tag == W.del_ or xml.parent_of(run).tag != W.ins]
    mark_runs(edit, [run for run in runs if not any(leaf in sparing for leaf in run)], tag)
    structures = (own for root in content for own in inside(root, M.ctrlPr))
    for properties in _live(own for own in structures if not _is_in_tracked_equation(own, tag)):
        with edit.steps.properties(properties, W.rPr, W.ins, W.del_):
            record = tracking.revision(edit, tag)
            record.extend(properties.findall(W.rPr))
            holder = next(properties.iterchildren(W.ins), properties) if tag == W.del_ else properties
            holder.append(record)
    for control in _live(own for root in content for own in inside(root, W.sdt)):
        mark_control(edit, control, tag)


def mark_runs(edit: Edit, runs: Iterable[Element], tag: str) -> None:
    """Track whole runs. Those that are to show as moved must be tracked as inserted or deleted already."""
    by_holder: dict[Element, list[Element]] = {}
    for run in runs:
        holder = inline_holder(run)
        by_holder.setdefault(xml.parent_of(run) if holder is None else holder, []).append(run)
    for holder, own in by_holder.items():
        with edit.steps.rewrite(Marking(holder, own, tag, edit.author or "")):
            if tag in (W.moveFrom, W.moveTo):
                _show_as_moved(edit, own, tag)
                continue
            for run in own:
                tracking.delete_run(edit, run) if tag == W.del_ else _mark_inserted(edit, run)


def mark_structure(edit: Edit, block: Element, tag: str) -> None:
    """Track the rows and paragraph marks of a block, or accepting would leave them behind, empty."""
    for row in inside(block, W.tr):
        if row.find(f"{W.trPr}/{tag}") is None:
            with edit.steps.properties(row, f"w:trPr/{tag}"):
                order.insert(order.ensure(row, W.trPr), tracking.revision(edit, tag))
    for paragraph in inside(block, W.p):
        if not reader.is_mark_deleted(paragraph):
            tracking.mark_paragraph(edit, paragraph, tag)


def inside(element: Element, *tags: str) -> list[Element]:
    """Descendants in the element's own story, and the element itself. Unlike `reader.own`, fallbacks too."""
    boxed = {inner for box in element.iterdescendants(W.txbxContent) for inner in box.iter(*tags)}
    return [inner for inner in element.iter(*tags) if inner not in boxed]


def _is_in_tracked_equation(element: Element, tag: str) -> bool:
    return any(xml.parent_of(own).tag == tag for own in element.iterancestors(M.oMath, M.oMathPara))


def _live(elements: Iterable[Element]) -> list[Element]:
    def is_deleted(element: Element) -> bool:
        holder = xml.ancestor(element, *reader.REMOVED, W.p)
        return (holder is not None and holder.tag != W.p) or element.find(W.del_) is not None

    return [element for element in elements if not is_deleted(element)]


def _mark_inserted(edit: Edit, run: Element) -> None:
    if (previous := run.getprevious()) is not None and tracking.is_own_insertion(edit, previous):
        previous.append(run)
    else:
        run.addprevious(wrapper := tracking.revision(edit, W.ins))
        wrapper.append(run)


def _show_as_moved(edit: Edit, runs: list[Element], tag: str) -> None:
    moved = set(runs)
    for wrapper in dict.fromkeys(map(xml.parent_of, runs)):
        for group in [list(own) for is_moved, own in groupby(wrapper, moved.__contains__) if is_moved]:
            tracking.step_out(edit, group[-1], after=True)
            tracking.step_out(edit, group[0], after=False).tag = tag
            for run in group:
                tracking.restore_text(run)


def mark_control(edit: Edit, control: Element, tag: str) -> None:
    """Word tracks a control's two edges, each as a range of its own."""
    content = control.find(W.sdtContent)
    if content is None or story_root(control) is None:
        return
    if tag == W.del_ and anchors.is_undeletable(control):
        edit.require_allowed("protection", "A control there is locked against deletion.")
    name = "customXmlDelRange" if tag == W.del_ else "customXmlInsRange"
    starts = [tracking.revision(edit, W(name + "Start")) for _ in range(2)]
    ends = [xml.make(W(name + "End"), {W.id: start.get(W.id, "")}) for start in starts]
    edit.steps.insert(starts[0], before=control)
    edit.steps.insert(starts[1], into=content)
    edit.steps.insert(ends[0], before=next(xml.children(content)))
    edit.steps.insert(ends[1], after=control)
