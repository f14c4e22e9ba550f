"""After a patch: takes out the copies that Office keeps elsewhere in the file of what the patch removed."""

import re
from collections.abc import Sequence

from docpatch.package import relationships, xml
from docpatch.package.namespaces import A, P, R, W, local_name, qualified
from docpatch.package.package import Package
from docpatch.package.places import OUTSIDE_BLOCKS
from docpatch.package.relationships import ROOT
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.step_log import Step

TITLE_LISTS = (qualified("ep:HeadingPairs"), qualified("ep:TitlesOfParts"))
LINK_LIST = qualified("ep:HLinks")

_PAGE_END = rb"""lastRenderedPageBreak|:type=["']page["']"""
_MOST_BLOCKS_ON_A_PAGE = 150
_ADDING = ("insert", "append", "inline", "format", "split")
_NOT_ON_THE_COVER = ("slide", "notesSlide", "comments", "slideLayout")


def remove(edit: Edit) -> None:
    package, steps = edit.package, edit.steps
    changes = [step for step in steps.log if not step.supporting]
    with steps.supporting():
        thumbnails = [link for link in package.relationships(ROOT) if link.kind == "thumbnail"]
        if thumbnails and changes and _reaches_cover(edit, changes):
            for link in thumbnails:
                steps.unrelate(ROOT, link.id)
        if any(step.kind not in _ADDING for step in changes) or steps.released:
            for part in package.related(ROOT, "extended-properties"):
                _drop_stale_lists(edit, part, steps.log)
        if changes:
            _drop_reviewers(edit) if package.format == "word" else _drop_comment_authors(edit)


def _reaches_cover(edit: Edit, changes: Sequence[Step]) -> bool:
    """Whether a step may have changed the first slide or page, which the thumbnail shows."""
    package = edit.package
    if package.format == "word":
        near = range(min(len(package.blocks), _MOST_BLOCKS_ON_A_PAGE))
        last = next(
            (n for n in near if re.search(_PAGE_END, package.blocks.block(n))), _MOST_BLOCKS_ON_A_PAGE
        )
        return any(_is_on_first_page(package, step, last) for step in changes)
    first = xml.attribute(package.xml(package.main), f"{P.sldIdLst}/*", R.id)
    shown = {cover} if (cover := package.target(package.main, first)) else set()
    waiting = list(shown)
    while waiting:
        for link in package.relationships(source := waiting.pop()):
            is_drawn = link.kind not in _NOT_ON_THE_COVER or (source, link.kind) == (cover, "slideLayout")
            if is_drawn and not link.external and link.target not in shown:
                shown.add(link.target)
                waiting.append(link.target)
    return any(step.part in shown for step in changes)


def _is_on_first_page(package: Package, step: Step, last_block: int) -> bool:
    if step.part != package.main:
        return step.lineage[-1].tag in (W.hdr, W.ftr, W.footnotes) or "chart" in (step.part or "")
    lineage = step.lineage if step.beside is None else (step.beside,)
    place = next(filter(None, map(package.places.get, lineage)), None)
    return step.kind != "inline" and place is not None and OUTSIDE_BLOCKS < place.block <= last_block


def _drop_stale_lists(edit: Edit, part: str, changes: Sequence[Step]) -> None:
    """Office lists titles and link addresses in the properties, and writes the lists anew when it saves."""
    package = edit.package
    if not re.search(rb"lpstr>[^<]|lpwstr>[^<]", package.read(part)):
        return
    root = package.xml(part)
    titles = [text for listed in root.iterchildren(TITLE_LISTS[1]) for text in _strings(listed)]
    if titles and _changes_a_title(package, changes, titles):
        edit.steps.drop(root, *TITLE_LISTS)
    if root.find(LINK_LIST) is not None and _lost_an_address(edit):
        edit.steps.drop(root, LINK_LIST)


def _strings(listed: Element) -> list[str]:
    return [leaf.text for leaf in listed.iter("{*}lpstr", "{*}lpwstr") if leaf.text and leaf.text.strip()]


def _changes_a_title(package: Package, changes: Sequence[Step], titles: Sequence[str]) -> bool:
    """A deck lists its slides' titles. A document lists its own, and an old one its headings too."""
    listed = {"".join(title.split()) for title in titles}
    for step in changes:
        if step.kind == "properties":
            if step.element.tag == qualified("dc:title") and package.format == "word":
                return True
        elif package.format == "word":
            gone = step.element.iter(W.p) if step.kind == "remove" else ()
            texts = [step.old, *("".join(t.text or "" for t in p.iter(W.t, W.delText)) for p in gone)]
            if step.kind not in _ADDING and not listed.isdisjoint("".join(own.split()) for own in texts):
                return True
        elif step.kind not in _ADDING:
            shapes = [*(e for e in step.lineage if e.tag == P.sp), *step.element.iter(P.sp)]
            if any(map(_is_title, shapes)):
                return True
    return False


def _is_title(shape: Element) -> bool:
    is_named = xml.attribute(shape, f"{P.nvSpPr}/{P.nvPr}/{P.ph}", "type") in ("title", "ctrTitle")
    return is_named and shape.find(f"{P.txBody}/{A.p}") is not None


def _lost_an_address(edit: Edit) -> bool:
    """Whether a link's address stood in a relationship, a field's code or an anchor, and no longer does."""
    package, steps = edit.package, edit.steps
    base = package.as_opened()
    links = (base.relationship(*each) for each in steps.released | steps.relationships)
    if any(link and link.external for link in links):
        return True
    parts = {step.part for step in steps.log if step.part and base.has(step.part) and package.has(step.part)}
    return any(not _addresses(base.read(part)) <= _addresses(package.current(part)) for part in parts)


def _addresses(markup: bytes) -> set[bytes]:
    return set(re.findall(rb'HYPERLINK[^<]*|:anchor="[^"]*', markup))


def _drop_reviewers(edit: Edit) -> None:
    """Once somebody's last comment or revision has gone, so do all who have none from Word's list of people."""
    package = edit.package
    for link in package.relationships(package.main):
        if link.kind == "people" and package.has(link.target):
            touched = {step.part for step in edit.steps.log if step.part}
            base = package.as_opened()
            if _authors(base, touched) - _authors(package, touched):
                others = {part for part in package.reachable() if part != link.target}
                active = _authors(package, others)
                entries = xml.children(package.xml(link.target))
                idle = [e for e in entries if not any(_is_author(n) and v in active for n, v in e.items())]
                _drop_entries(edit, link, idle)


def _is_author(attribute: str) -> bool:
    return local_name(attribute) == "author"


def _authors(package: Package, parts: set[str]) -> set[str]:
    from html import unescape

    markup = (package.current(p) for p in parts if package.has(p) and p.lower().endswith(".xml"))
    found = {name for data in markup for _, name in re.findall(rb""":author\s*=\s*(["'])(.*?)\1""", data)}
    return {unescape(name.decode(errors="replace")) for name in found}


def _drop_comment_authors(edit: Edit) -> None:
    package, steps = edit.package, edit.steps
    lists = [
        link for link in package.relationships(package.main) if link.kind in ("authors", "commentAuthors")
    ]
    is_removing = any(
        s.kind == "remove" and local_name(xml.tag_of(s.lineage[-1])) == "cmLst" for s in steps.log
    )
    if not lists or not (is_removing or any("comment" in p and not package.has(p) for p in steps.parts)):
        return
    parts = {part for source in package.reachable() for part in package.related(source, "comments")}
    elements = [element for part in parts for element in package.xml(part).iter("*")]
    # Tasks and reactions name their authors too.
    active = {
        id_
        for element in elements
        for name, value in element.items()
        if name in ("authorId", "assignedTo", "userId")
        for id_ in value.split()
    }
    for link in lists:
        entries = xml.children(package.xml(link.target)) if package.has(link.target) else ()
        _drop_entries(edit, link, [entry for entry in entries if entry.get("id") not in active])


def _drop_entries(edit: Edit, link: relationships.Relationship, entries: list[Element]) -> None:
    if entries and len(entries) == len([*xml.children(xml.parent_of(entries[0]))]):
        edit.steps.unrelate(edit.package.main, link.id)
    else:
        edit.steps.remove(*entries)
