"""The verifier's own handling of tracked changes: it settles a revision by itself, and checks the marking of runs."""

from collections.abc import Callable, Hashable, Iterator

from docpatch.package import order, xml
from docpatch.package.namespaces import M, W
from docpatch.package.xml import Element
from docpatch.protocol.claims import Marking, Resolution
from docpatch.verify.canonical import attributes, canonical, own_text
from docpatch.verify.copies import Copy
from docpatch.verify.difference import DifferenceError

Note = Callable[[Element, list[str]], None]
"""Enters in the footprint that the named children of an edited element, or else anything in it, changed."""
_Around = tuple[tuple[Hashable, ...], ...]

_WRAPPERS = (W.ins, W.moveTo, W.del_, W.moveFrom)
_ADDING, _REMOVING = (W.ins, W.moveTo, W.cellIns), (W.del_, W.moveFrom, W.cellDel)
_CELL_MARKS = (W.cellIns, W.cellDel, W.cellMerge)
_RECORDS = tuple(W(f"{name}Change") for name in (
    "rPr", "pPr", "numbering", "sectPr", "tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr"
))  # fmt: skip
_LISTS = (W.rPr, W.pPr, W.trPr, W.tblPrEx, W.numPr)
# What a record of former properties has no say over: the children before the properties, and those after them.
_BEFORE = {W.rPr: _WRAPPERS, W.sectPr: (W.headerReference, W.footerReference)}
_AFTER = {W.pPr: (W.rPr, W.sectPr), W.trPr: (W.ins, W.del_), W.tcPr: _CELL_MARKS}
_LIVE_NAMES = {W.delText: W.t, W.delInstrText: W.instrText}
_BLOCKS = (W.p, W.tbl, W.sdt, W.customXml, W.altChunk)
_BEFORE_MOVING = {W.moveFrom: W.del_, W.moveTo: W.ins}


def resolve(claim: Resolution, copy: Copy, note: Note) -> None:
    """Accept or reject one mark in the copy. What the editor made of it is compared with that in the end."""
    if (mark := copy.twin(claim.mark)) is None:
        return
    parent, owners = xml.parent_of(mark), list(claim.mark.iterancestors())
    goes = mark.tag in (_REMOVING if claim.accept else _ADDING)
    if goes and parent.tag in (W.trPr, W.tcPr):
        note(owners[2], [])
        copy.discard(xml.parent_of(parent))
        return
    if goes and parent.tag == M.r:
        note(owners[1], [])
        copy.discard(parent)
        return
    depth = next(n for n, owner in enumerate(owners) if owner.tag not in _LISTS)
    note(owners[depth], [str(owners[depth - 1].tag)] if depth else [])
    ends_paragraph = goes and [owner.tag for owner in owners[:3]] == [W.rPr, W.pPr, W.p]
    if mark.tag == W.cellMerge:
        _settle_merge(parent, mark.get(W.vMerge if claim.accept else W.vMergeOrig))
    elif mark.tag in _RECORDS:
        if not claim.accept:
            _restore(parent, mark)
    elif mark.tag not in (*_ADDING, *_REMOVING):
        raise DifferenceError(claim.mark, "it is no tracked change")
    elif not goes:
        _release(mark)
    paragraph = xml.ancestor(mark, W.p)
    _drop(copy, parent if goes and parent.tag == W.numPr else mark)
    if ends_paragraph and paragraph is not None and _join(copy, paragraph, claim) and claim.into is not None:
        note(owners[3], [])
        note(claim.into, [])


def _settle_merge(properties: Element, state: str | None) -> None:
    order.drop(properties, W.vMerge)
    if state in ("rest", "cont"):
        order.insert(properties, xml.make(W.vMerge, {W.val: "restart" if state == "rest" else "continue"}))


def _restore(properties: Element, record: Element) -> None:
    tag = str(properties.tag)
    if (former := record.find(tag)) is None:
        return
    for stale in list(former.iter(*_WRAPPERS, *_CELL_MARKS, *_RECORDS)):
        xml.remove(stale)
    for numbering in former.iterchildren(W.numPr):
        numbering.extend(properties.findall(f"{W.numPr}/{W.ins}"))
    before, after = _BEFORE.get(tag, ()), _AFTER.get(tag, ())
    properties[:] = [
        *(child for child in properties if child.tag in before),
        *(child for child in xml.children(former) if child.tag not in (*before, *after)),
        *(child for child in properties if child.tag in after),
        record,
    ]


def _release(wrapper: Element) -> None:
    leaves = list(wrapper.iter(*_LIVE_NAMES))
    for child in list(wrapper):
        wrapper.addprevious(child)
    for leaf in leaves:
        if next(leaf.iterancestors(W.del_, W.txbxContent), leaf).tag != W.del_:
            leaf.tag = _LIVE_NAMES[str(leaf.tag)]


def _drop(copy: Copy, element: Element) -> None:
    while (parent := xml.parent_of(element)).tag in _LISTS and len(parent) == 1:
        element = parent
    copy.discard(element)


def _join(copy: Copy, paragraph: Element, claim: Resolution) -> bool:
    """A paragraph without a mark runs on into the next block, if that is a paragraph."""
    claimed = None if claim.into is None else copy.twin(claim.into)
    copy.twin(xml.parent_of(next(claim.mark.iterancestors(W.p))))  # A long control may not be parsed yet.
    siblings = map(copy.package.body.loaded, paragraph.itersiblings())
    following = next((sibling for sibling in siblings if sibling.tag in _BLOCKS), None)
    if following is not None and following.tag != W.p:
        following = None
    if following is not claimed:
        raise DifferenceError(claim.mark, "its paragraph must run on into the next one, and no other")
    if following is None:
        return False
    start = len(following.findall(W.pPr))
    following[start:start] = [child for child in xml.children(paragraph) if child.tag != W.pPr]
    copy.discard(paragraph)
    return True


def check_marking(claim: Marking, twin: Element, copy: Copy) -> None:
    """The named runs, and no others, have come to lie in the revision. All else is as it was."""
    runs = {copy.twin(run) for run in claim.runs}
    added = (claim.tag, claim.author)

    def marked(element: Element, around: _Around) -> _Around | None:
        if element not in runs:
            return around
        if claim.tag == W.del_ and around[-1:] == ((W.ins, claim.author),):
            return None
        is_renamed = around[-1:] == ((_BEFORE_MOVING.get(claim.tag), claim.author),)
        return (*(around[:-1] if is_renamed else around), added)

    wanted = _tokens(twin, (), claim.author, marked)
    found = _tokens(claim.element, (), claim.author, lambda _, around: around)
    if attributes(twin) != attributes(claim.element) or list(wanted) != list(found):
        raise DifferenceError(claim.element, "more or less changed than the tracking of its runs")


def _tokens(
    parent: Element, around: _Around, author: str, marked: Callable[[Element, _Around], _Around | None]
) -> Iterator[Hashable]:
    """All elements in order, each with the revisions around it, however those are divided into wrappers."""
    for child in xml.children(parent):
        tag = str(child.tag)
        if tag in _WRAPPERS and len(child):
            name = child.get(W.author, "")
            revision = (tag, name) if name == author else (tag, name, child.get(W.date))
            yield from _tokens(child, (*around, revision), author, marked)
        elif tag in (W.rPr, W.pPr):  # They hold no runs, and most of a paragraph's elements.
            yield canonical(child), around
        elif (own := marked(child, around)) is not None:
            yield _LIVE_NAMES.get(tag, tag), attributes(child), own_text(child), own
            if len(child):
                yield from _tokens(child, (), author, marked)
            yield None
