"""Writes the markup of tracked changes. Each function does the direct edit when the patch is not tracked.

Those that divide, insert or delete runs are no steps themselves: call them within a step on their paragraph.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from docpatch.errors import DocpatchError
from docpatch.package import order, xml
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word.model import word_state
from docpatch.word.paragraphs import reader
from docpatch.word.paragraphs.reader import INSERTED, REMOVED, is_mark_deleted

MARKS = (*INSERTED, *REMOVED)
_DELETED_NAMES = {W.t: W.delText, W.instrText: W.delInstrText}
# What a record of old properties may not hold.
NOT_RECORDED = {
    W.rPr: (*MARKS, W.rPrChange),
    W.pPr: (W.rPr, W.sectPr, W.pPrChange),
    W.trPr: (W.ins, W.del_, W.trPrChange),
    W.tcPr: (W.tcPrChange,),
    W.tblPr: (W.tblPrChange,),
    W.sectPr: (W.headerReference, W.footerReference, W.sectPrChange),
}


def revision(edit: Edit, tag: str) -> Element:
    """An empty revision element by the patch's author."""
    edit.is_tracked = True
    return xml.make(
        tag, {W.id: word_state(edit).ids.annotation(), W.author: edit.author or "", W.date: edit.local_time}
    )


def require_direct(edit: Edit, what: str) -> None:
    if edit.author is not None:
        message = f'Word cannot track {what}. Send it in a patch with "track":false.'
        raise DocpatchError("UNSUPPORTED_OPERATION", message, next_action="fix_request")


def suspended(edit: Edit) -> AbstractContextManager[None]:
    """Edit directly for a while, whether or not the patch is tracked."""
    return edit.steps.as_author(None)


def is_own_insertion(edit: Edit, wrapper: Element | None) -> bool:
    return (
        wrapper is not None
        and wrapper.tag == W.ins
        and edit.author is not None
        and wrapper.get(W.author) == edit.author
    )


def insert_runs(edit: Edit, runs: Sequence[Element], anchor: Element, *, after: bool) -> None:
    """Put runs beside an inline element, outside any other author's revision, which is split if need be."""
    while (parent := xml.parent_of(anchor)).tag in MARKS and not is_own_insertion(edit, parent):
        anchor = step_out(edit, anchor, after=after)
    placed = runs if is_own_insertion(edit, parent) else as_inserted(edit, runs)
    for element in reversed(placed) if after else placed:
        anchor.addnext(element) if after else anchor.addprevious(element)


def as_inserted(edit: Edit, runs: Sequence[Element]) -> Sequence[Element]:
    if edit.author is None:
        return runs
    wrapper = revision(edit, W.ins)
    wrapper.extend(runs)
    return [wrapper]


def step_out(edit: Edit, anchor: Element, *, after: bool) -> Element:
    """Split the parent of `anchor` on one side of it. Returns the half that holds `anchor`."""
    parent = xml.parent_of(anchor)
    siblings = [child for child in parent if not xml.tag_of(child).endswith("Pr")]
    cut = siblings.index(anchor) + after
    if cut in (0, len(siblings)):
        return parent
    rest = parent.makeelement(xml.tag_of(parent), dict(parent.attrib))
    rest.extend(xml.clone(child) for child in parent if xml.tag_of(child).endswith("Pr"))
    word_state(edit).ids.renew(rest)
    parent.addnext(rest)
    rest.extend(siblings[cut:])
    return parent if after else rest


def step_out_of_marks(edit: Edit, anchor: Element) -> Element:
    """Split the revisions around `anchor` after it. Returns the outermost, which something new can follow."""
    while xml.parent_of(anchor).tag in MARKS:
        anchor = step_out(edit, anchor, after=True)
    return anchor


def delete_run(edit: Edit, run: Element) -> None:
    """Delete a whole run. As in Word, an author's own pending insertion simply goes."""
    parent = xml.parent_of(run)
    if edit.author is None or is_own_insertion(edit, parent):
        parent.remove(run)
        if parent.tag in MARKS and not len(parent):
            xml.remove(parent)
        return
    made = word_state(edit).own_deletions
    previous, following = run.getprevious(), run.getnext()
    if previous is not None and previous in made and previous.tag == W.del_:
        previous.append(run)
    elif following is not None and following in made and following.tag == W.del_:
        following.insert(0, run)
    else:
        wrapper = revision(edit, W.del_)
        run.addprevious(wrapper)
        wrapper.append(run)
        made.add(wrapper)
    _name_as_deleted(run)


def rename(mark: Element, tag: str) -> None:
    """Make a revision one of another kind."""
    mark.tag = tag
    for run in reader.own(mark, W.r) if tag == W.del_ else ():
        _name_as_deleted(run)


def _name_as_deleted(run: Element) -> None:
    emoji = run.findall(f"{MC.AlternateContent}/{MC.Fallback}/{W.t}")
    for leaf in (*run.iterchildren(*_DELETED_NAMES), *emoji):
        leaf.tag = _DELETED_NAMES[xml.tag_of(leaf)]


def restore_text(element: Element) -> None:
    """Give the text of runs that are no longer within a deletion its usual names."""
    usual = {deleted: name for name, deleted in _DELETED_NAMES.items()}
    for leaf in list(element.iter(*usual)):
        nearest = xml.ancestor(leaf, W.del_, W.txbxContent)
        if nearest is None or nearest.tag != W.del_:
            leaf.tag = usual[xml.tag_of(leaf)]


def mark_paragraph(edit: Edit, paragraph: Element, tag: str) -> None:
    """Track the paragraph's own mark as inserted or deleted. An earlier deletion of it stays its author's."""
    if tag == W.del_ and is_mark_deleted(paragraph):
        return
    edit.steps.put(paragraph, revision(edit, tag), within=(W.pPr, W.rPr))


def mark_of(paragraph: Element, tag: str) -> Element | None:
    return paragraph.find(f"{W.pPr}/{W.rPr}/{tag}")


@contextmanager
def changing(edit: Edit, properties: Element) -> Iterator[None]:
    """Record a change made to `w:rPr`, `w:pPr` or the like. The caller's step names its `…Change` child too.

    The author's earlier record stays as it is in substance: it holds what rejecting all changes must restore.
    """
    before = recordable(properties)
    yield
    record_change(edit, properties, before)


def record_change(edit: Edit, properties: Element, before: Element) -> None:
    name = xml.tag_of(properties) + "Change"
    if edit.author is None or _same(before, recordable(properties)):
        return
    earlier = properties.find(f"{name}/{properties.tag!s}")
    other = xml.attribute(properties, name, W.author)
    # Word also records cells and paragraphs that did not change. Such a record holds nothing to lose.
    if other not in (None, edit.author) and earlier is not None and not _same(recordable(earlier), before):
        raise DocpatchError(
            "UNSUPPORTED_OPERATION",
            f"{other} has a pending change of formatting there, and Word keeps only one in a place. "
            "Accept or reject it first, in this patch if you like.",
        )
    if properties.tag == W.rPr:  # Another program's attributes are part of what a rejection restores.
        before.attrib.update(dict(properties.items()))
    record = revision(edit, name)
    record.append(before if earlier is None else earlier)
    order.put(properties, record)


def recordable(properties: Element) -> Element:
    """A copy of properties without revision marks, and without what a record of them may not hold."""
    copy = xml.make(xml.tag_of(properties), None, *map(xml.clone, xml.children(properties)))
    order.drop(copy, *NOT_RECORDED[xml.tag_of(properties)])
    for numbering in copy.iterchildren(W.numPr):
        order.drop(numbering, W.ins, W.numberingChange)
    return copy


def _same(first: Element, second: Element) -> bool:
    one, other = ([(own.tag, sorted(own.items())) for own in side.iter("*")] for side in (first, second))
    return one == other
