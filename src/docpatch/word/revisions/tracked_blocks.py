"""Tracks whole blocks, rows or stretches of runs as inserted or deleted."""

from collections.abc import Collection, Iterable

from docpatch.package import order, xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.fields import field_codes
from docpatch.word.paragraphs import extents, reader
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracking
from docpatch.word.stories import story_root


def mark_content(edit: Edit, element: Element, tag: str, sparing: Collection[Element] = ()) -> None:
    """Track the runs and controls in an element, but for the runs of the leaves in `sparing`."""
    holder = inline_holder(element)
    for paragraph in reader.paragraphs_in(element) if holder is None else [holder]:
        edit.allow.subtree(paragraph)
    for leaf in [
        leaf for leaf in inside(element, *field_codes.LEAVES, W.commentReference) if leaf in sparing
    ]:
        extents.own_run(edit, leaf)
    content = [element]
    for simple in _live(inside(element, W.fldSimple)):
        made = field_codes.expand(edit, simple)
        content = made if simple is element else content
    for run in _live(run for root in content for run in inside(root, W.r, M.r)):
        if not any(leaf in sparing for leaf in run):
            _mark_run(edit, run, tag)
    for properties in _live(inside(element, M.ctrlPr)):
        record = tracking.revision(edit, tag)
        record.extend(properties.findall(W.rPr))
        next(properties.iterchildren(W.ins), properties).append(
            record
        ) if tag == W.del_ else properties.append(record)
    for control in _live(inside(element, W.sdt)):
        mark_control(edit, control, tag)


def mark_structure(edit: Edit, block: Element, tag: str) -> None:
    """Track the rows and paragraph marks of a block, or accepting would leave them behind, empty."""
    for row in inside(block, W.tr):
        if row.find(f"{W.trPr}/{tag}") is None:
            edit.allow.properties(row, f"w:trPr/{tag}")
            order.insert(order.ensure(row, W.trPr), tracking.revision(edit, tag))
    for paragraph in inside(block, W.p):
        if not reader.is_mark_deleted(paragraph):
            tracking.mark_paragraph(edit, paragraph, tag)


def inside(element: Element, *tags: str) -> list[Element]:
    """Descendants in the element's own story, and the element itself. Unlike `reading.own`, fallbacks too."""
    boxed = {inner for box in element.iterdescendants(W.txbxContent) for inner in box.iter(*tags)}
    return [inner for inner in element.iter(*tags) if inner not in boxed]


def _live(elements: Iterable[Element]) -> list[Element]:
    def is_deleted(element: Element) -> bool:
        holder = xml.ancestor(element, *reader.REMOVED, W.p)
        return (holder is not None and holder.tag != W.p) or element.find(W.del_) is not None

    return [element for element in elements if not is_deleted(element)]


def _mark_run(edit: Edit, run: Element, tag: str) -> None:
    if tag == W.del_:
        tracking.delete_run(edit, run)
    elif (previous := run.getprevious()) is not None and tracking.is_own_insertion(edit, previous):
        previous.append(run)
    elif xml.parent_of(run).tag != W.ins:
        run.addprevious(wrapper := tracking.revision(edit, W.ins))
        wrapper.append(run)


def mark_control(edit: Edit, control: Element, tag: str) -> None:
    """Word tracks a control's two edges, each as a range of its own."""
    content = control.find(W.sdtContent)
    if content is None or story_root(control) is None:
        return
    if tag == W.del_ and reader.value(control, W.sdtPr, W.lock) in ("sdtLocked", "sdtContentLocked"):
        edit.require_allowed("protection", "A control there is locked against deletion.")
    name = "customXmlDelRange" if tag == W.del_ else "customXmlInsRange"
    starts = [tracking.revision(edit, W(name + "Start")) for _ in range(2)]
    ends = [xml.make(W(name + "End"), {W.id: start.get(W.id, "")}) for start in starts]
    edit.allow.insert_before(control)
    edit.allow.insert(xml.parent_of(control), control)
    edit.allow.subtree(content)
    control.addprevious(starts[0])
    content[:] = [ends[0], *content, starts[1]]
    control.addnext(ends[1])
