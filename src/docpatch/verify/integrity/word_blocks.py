"""Rules that one block of a Word story can break by itself."""

import re
from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import MC, W14, M, W
from docpatch.package.xml import Element, tag_of
from docpatch.verify.integrity.fault import Finding, parse_int, shown

_PARAGRAPH_ID = re.compile("(?!0{8})[0-7][0-9A-Fa-f]{7}")
_WRONG_PARENTS = {W.p: {W.p, W.r, W.tr, W.tbl}, W.r: {W.r, W.body, W.tc, W.tr, W.tbl}}
_WRAPPERS = (W.sdt, W.sdtContent, W.customXml)


def findings(root: Element) -> Iterator[Finding]:
    yield from _containers(root)
    yield from _revisions(root)
    yield from _text_boxes(root)
    for table in root.iter(W.tbl):
        yield from _table(table)
    for element in root.iter(W.p, W.tr):
        if (id_ := element.get(W14.paraId)) is not None and not _PARAGRAPH_ID.fullmatch(id_):
            yield "id-range", f"Paragraph id {id_} is out of range."


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """Children with these names, looking through content controls."""
    for child in parent.iterchildren(*tags, *_WRAPPERS):
        if child.tag in _WRAPPERS:
            yield from _within(child, *tags)
        else:
            yield child


def _containers(root: Element) -> Iterator[Finding]:
    for cell in root.iter(W.tc):
        blocks = list(_within(cell, W.p, W.tbl, W.altChunk))
        if not blocks or blocks[-1].tag == W.tbl:
            yield "final-paragraph", "A table cell does not end with a paragraph."
    for story in root.iter(W.hdr, W.ftr, W.footnote, W.endnote, W.txbxContent):
        # In the settings, w:footnote and w:endnote only name a note.
        if root.tag != W.settings and next(story.iter(W.p, W.altChunk), None) is None:
            yield "final-paragraph", f"A story has no paragraph: {shown(tag_of(story))}."
    for section in root.iterfind(f"{W.body}/{W.sectPr}"):
        if next(section.itersiblings(W.p, W.tbl, W.sectPr, *_WRAPPERS), None) is not None:
            yield "section-last", "The body's own w:sectPr is not its last block."
    for element in root.iter(W.p, W.r):
        tag, parent = tag_of(element), tag_of(xml.parent_of(element))
        if parent in _WRONG_PARENTS[tag]:
            yield "misplaced-content", f"{shown(tag)} stands directly in {shown(parent)}."


def _revisions(root: Element) -> Iterator[Finding]:
    for deletion in root.iter(W.del_):
        for text in deletion.iter(W.t, W.instrText):
            if _is_deleted(text) and xml.parent_of(text).tag != M.r:
                yield "deleted-text", f"A deletion holds {shown(tag_of(text))}."
    for text in root.iter(W.delText, W.delInstrText):
        if xml.ancestor(text, W.del_, W.moveFrom) is None:
            yield "deleted-text", f"{shown(tag_of(text))} stands outside a deletion."
    for revision in root.iter(W.ins, W.del_):
        name, parent = shown(tag_of(revision)), tag_of(xml.parent_of(revision))
        if parent in (W.r, revision.tag):
            yield "revision-nesting", f"{name} stands directly in {shown(parent)}."
        if revision.find(W.hyperlink) is not None:
            yield "revision-nesting", f"{name} stands around a hyperlink instead of within it."
    for old in root.iterfind(f".//{W.pPrChange}/{W.pPr}"):
        if next(old.iterchildren(W.rPr, W.sectPr, W.pPrChange), None) is not None:
            yield "revision-nesting", "Former paragraph properties hold more than paragraph formatting."


def _is_deleted(text: Element) -> bool:
    """The text of a deleted text box is a story of its own, and need not be marked."""
    nearest = xml.ancestor(text, W.del_, W.txbxContent)
    return nearest is not None and nearest.tag == W.del_


def _text_boxes(root: Element) -> Iterator[Finding]:
    for fallback in root.iter(MC.Fallback):
        choice = xml.parent_of(fallback).find(MC.Choice)
        copies = [_box_texts(copy) for copy in (choice, fallback) if copy is not None]
        if all(copies) and copies[0] != copies[-1]:
            yield "text-box-copies", "The two stored copies of a text box differ in their text."


def _box_texts(copy: Element) -> list[str]:
    return sorted("".join(text.text or "" for text in box.iter(W.t)) for box in copy.iter(W.txbxContent))


def _table(table: Element) -> Iterator[Finding]:
    columns = len(table.findall(f"{W.tblGrid}/{W.gridCol}"))
    rows = list(_within(table, W.tr))
    if not rows:
        yield "table-grid", "A table has no rows."
    open_merges: set[tuple[int, int]] = set()
    for row in rows:
        column = _count(row, W.trPr, W.gridBefore, 0)
        above, open_merges = open_merges, set()
        cells = list(_within(row, W.tc))
        for cell in cells:
            span = (column, column := column + _count(cell, W.tcPr, W.gridSpan, 1))
            if (merge := cell.find(f"{W.tcPr}/{W.vMerge}")) is not None:
                open_merges.add(span)
                if merge.get(W.val) != "restart" and span not in above:
                    yield "table-merge", "A cell continues a vertical merge that no cell above it starts."
        if not cells:
            yield "table-grid", "A table row has no cells."
        elif columns and column + _count(row, W.trPr, W.gridAfter, 0) != columns:
            yield "table-grid", "The cells of a table row do not add up to its grid."


def _count(element: Element, properties: str, name: str, default: int) -> int:
    return parse_int(xml.attribute(element, f"{properties}/{name}", W.val), default)
