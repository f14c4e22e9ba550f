"""Gives a Word paragraph, run, table, row, cell, section or style other properties, tracked if the edit is."""

from collections.abc import Collection

from docpatch.package import order, xml
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.verify.canonical import canonical
from docpatch.word.model import word_state
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

# What a record of former properties has no say over: the children before the properties, and those after them.
_LEADING = {W.rPr: tracking.MARKS, W.sectPr: reader.HEADER_REFERENCES}
_TRAILING = {W.pPr: (W.rPr, W.sectPr), W.trPr: (W.ins, W.del_), W.tcPr: (W.cellIns, W.cellDel, W.cellMerge)}


def take(edit: Edit, owner: Element, tag: str, wanted: Element | None) -> None:
    """The `tag` child of `owner` comes to state what `wanted` does. That is a copy, and is used up."""
    own = owner.find(tag)
    if not _differ(edit, own, wanted, tag):
        return
    with edit.steps.properties(owner, tag):
        if own is None:
            own = xml.make(tag)
            owner.insert(0, own) if owner.tag == W.r else order.insert(owner, own)
        _fill(edit, own, wanted)
        if not len(own) and tag not in (W.tblPr, W.tblGrid):
            owner.remove(own)


def blended(wanted: Element | None, own: Element | None, tag: str, names: Collection[str]) -> Element:
    """A copy of `own` in which the named properties, such as "pPr/jc", are those of `wanted`. That is used up."""
    made = xml.make(tag)
    for side, is_named in ((None if own is None else xml.clone(own), False), (wanted, True)):
        for child in [] if side is None else list(xml.children(side)):
            if (f"{local_name(tag)}/{local_name(xml.tag_of(child))}" in names) == is_named:
                order.insert(made, child)
    return made


def take_section(edit: Edit, own: Element, wanted: Element | None) -> None:
    """Tracking cannot take a header away, so that stays, emptied."""
    wanted = xml.make(W.sectPr) if wanted is None else wanted
    slots = {(each.tag, each.get(W.type)) for each in own.iterchildren(*reader.HEADER_REFERENCES)}
    names = {xml.tag_of(child) for side in (own, wanted) for child in xml.children(side)}
    with edit.steps.properties(own, *names, W.sectPrChange):
        if edit.author is None:
            order.drop(own, *reader.HEADER_REFERENCES)
        for reference in wanted.findall("*")[::-1]:
            if reference.tag in reader.HEADER_REFERENCES and (
                edit.author is None or (reference.tag, reference.get(W.type)) not in slots
            ):
                own.insert(0, reference)
        if _differ(edit, own, wanted, W.sectPr):
            _fill(edit, own, wanted)


def take_marks(
    edit: Edit, owner: Element, path: tuple[str, ...], new_owner: Element, tags: tuple[str, ...]
) -> None:
    """Take over the pending insertion or deletion of a paragraph's mark, a row or a cell."""
    own, new = (
        [e for holder in side.iterfind("/".join(path)) for e in holder.iterchildren(*tags)]
        for side in (owner, new_owner)
    )
    if [(e.tag, e.get(W.author)) for e in own] != [(e.tag, e.get(W.author)) for e in new]:
        with edit.steps.properties(owner, *("/".join([*path, tag]) for tag in tags)):
            holder = order.ensure(owner, *path)
            order.drop(holder, *tags)
            for mark in new:
                order.insert(holder, word_state(edit).ids.renew(xml.clone(mark)))


def former(properties: Element | None) -> Element | None:
    """A copy of the properties as they were before any pending change."""
    if properties is None:
        return None
    recorded = properties.find(f"{properties.tag!s}Change/{properties.tag!s}")
    return xml.clone(properties if recorded is None else recorded)


def stated(properties: Element | None, tag: str) -> list[Element]:
    apart = (*_LEADING.get(tag, ()), *_TRAILING.get(tag, ()), tag + "Change")
    return [] if properties is None else [own for own in xml.children(properties) if own.tag not in apart]


def record(edit: Edit, tag: str, old: list[Element]) -> Element:
    made = tracking.revision(edit, tag + "Change")
    for name in (W.author, W.date) if tag == W.tblGrid else ():
        del made.attrib[name]
    made.append(xml.make(tag, None, *old))
    for numbering in made.iter(W.numPr):
        order.drop(numbering, W.ins, W.numberingChange)
    return made


def _differ(edit: Edit, own: Element | None, wanted: Element | None, tag: str) -> bool:
    def form(side: Element | None) -> object:
        records = [] if side is None or edit.author is not None else side.findall(tag + "Change")
        return list(map(canonical, (*stated(side, tag), *records)))

    return form(own) != form(wanted)


def _fill(edit: Edit, own: Element, wanted: Element | None) -> None:
    tag = xml.tag_of(own)
    if edit.author is None:
        records = [] if wanted is None else wanted.findall(tag + "Change")
    else:  # Word has room for one record, and an earlier one holds what rejecting all must restore.
        records = own.findall(tag + "Change") or [record(edit, tag, stated(own, tag))]
    leading, trailing = (
        [child for child in own if child.tag in side.get(tag, ())] for side in (_LEADING, _TRAILING)
    )
    own[:] = [*leading, *stated(wanted, tag), *trailing, *records]
