"""Says which differences between two Word documents cannot stand apart."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise

from docpatch.compare.difference import BOUND_DATA, Difference
from docpatch.compare.facts import Side
from docpatch.package import xml
from docpatch.package.namespaces import R, W, local_name
from docpatch.package.xml import Element
from docpatch.word.comments import comment_threads
from docpatch.word.paragraphs import reader
from docpatch.word.revisions.revision_list import RANGE_ENDS

Tie = tuple[str, str]

ANCHORS = (*comment_threads.MARKERS, W.bookmarkStart, W.bookmarkEnd)
RANGES = (W.permStart, W.permEnd, *RANGE_ENDS, *RANGE_ENDS.values())
NAMING = (*ANCHORS, *reader.NOTE_REFERENCES, *RANGES, W.headerReference, W.footerReference)
_SHAPE_OF_A_CELL = re.compile(r"gridSpan|[vh]Merge|gridBefore|gridAfter")


def name_of(side: Side, element: Element) -> Tie:
    """What a marker, a note or a comment belongs to. Counterparts in the two versions have the same name."""
    name, id_ = local_name(xml.tag_of(element)), element.get(W.id, "")
    if name.startswith("bookmark"):
        return "bookmark", element.get(W.name) or side.bookmark_name(id_)
    if name.startswith(("header", "footer")):
        return "story", side.names.get(side.package.target(side.package.main, element.get(R.id)) or "", "")
    series = next((own for own in ("comment", "footnote", "endnote") if name.startswith(own)), None)
    if series is None:
        return "range", id_
    return series, side.labels.get((series, id_)) or f"{id(side)} {id_}"


def _named(side: Side, elements: Iterable[Element]) -> set[tuple[str, Tie]]:
    found = set()
    for element in elements:
        if (tie := name_of(side, element)) != ("bookmark", "_GoBack"):
            found.add((xml.tag_of(element), tie))
        if element.tag in RANGES and (move := element.get(W.name)):
            found.add(("", ("move", move)))
    return found


def _needs(element: Element) -> set[Hashable]:
    """The bookmarks that it refers to, and the store that its controls show."""
    codes = [own.text or "" for own in element.iter(W.instrText)]
    codes += [f" {own.get(W.instr) or own.get(W.anchor)} " for own in element.iter(W.fldSimple, W.hyperlink)]
    found: set[Hashable] = {("bookmark", word) for word in re.findall(r'[^\s"]+', "".join(codes))}
    controls = (*element.iter(W.sdt), *element.iterancestors(W.sdt))
    is_bound = any(control.find("{*}sdtPr/{*}dataBinding") is not None for control in controls)
    return found | {BOUND_DATA} if is_bound else found


def of_lone(side: Side, element: Element, difference: Difference) -> Difference:
    ties: set[Hashable] = {tie for _, tie in _named(side, element.iter(*NAMING))}
    if element.tag in (W.footnote, W.endnote, W.comment):
        ties.add(name_of(side, element))
    elif element.tag in (W.hdr, W.ftr):
        ties.add(("story", side.names.get(side.package.part_of(element) or "", "")))
    needs = _needs(element)
    # The same words, gone here and come there, were wrapped in a control or moved into a table.
    if difference.is_text and len(words := _compact(difference.before + difference.after)) > 20:
        (ties if difference.change == "removed" else needs).add(("words", words))
    return difference._replace(ties=difference.ties.union(ties), needs=frozenset(needs))


def of_pair(
    sides: tuple[Side, Side], old: Element, new: Element, found: list[Difference], blank: Difference
) -> Iterator[Difference]:
    """Ties the differences of two paragraphs or markers. `blank` has their nodes."""
    before, after = (
        _named(side, reader.own(element, *NAMING)) for side, element in zip(sides, (old, new), strict=True)
    )
    changed = before ^ after
    anchors = {tie for tag, tie in changed if tag in ANCHORS}
    stories = {tie for _, tie in changed if tie[0] == "story"}
    others = {tie for _, tie in changed} - anchors - stories
    if others or any(each.aspect == "content" for each in found):  # Content comes with its formatting.
        found = [each._replace(aspect="content") if each.aspect == "formatting" else each for each in found]
    belonging = _with_their_content(sides, (old, new), changed) if anchors else set()
    for each in found:
        if each.aspect == "anchors":
            kind = each.change.partition(" ")[0]
            own = {tie for tie in anchors if tie[0] == kind}
            yield each.tied(*(own or (tie for _, tie in after if tie[0] == kind)))
        elif each.aspect == "content":
            is_upkeep = each.change == "note" and any(
                tie[1].startswith(str(id(s))) for tie in others for s in sides
            )
            needs = frozenset(_needs(old) | _needs(new))
            yield each._replace(needs=needs, is_upkeep=is_upkeep).tied(*others, *belonging)
        else:
            yield each.tied(*stories) if each.change == "section" else each
    if new.tag == W.p:
        yield from (blank._replace(aspect="anchors", is_upkeep=True).tied(tie) for tie in sorted(anchors))
        if others:
            yield blank._replace(aspect="content", is_upkeep=True).tied(*others)


def _with_their_content(
    sides: tuple[Side, Side], pair: tuple[Element, Element], changed: set[tuple[str, Tie]]
) -> set[Tie]:
    """The ranges that would enclose other words if they came to a paragraph, or left it, without their content.

    Those are the bookmarks and comments that move whole to another paragraph, and the bookmarks of form fields.
    """
    fields = {name.get(W.val) for own in pair for name in own.iterfind(f".//{W.ffData}/{W.name}")}
    found = set()
    for tag, tie in changed:
        if tag == W.bookmarkStart and (W.bookmarkEnd, tie) in changed:
            if tie[1] in fields or all(side.has_bookmark(tie[1]) for side in sides):
                found.add(tie)
        elif tag == W.commentRangeStart and (W.commentRangeEnd, tie) in changed and tie[1].isdecimal():
            found.add(tie)  # Only a comment that both versions have is named by a number.
    return found


def of_siblings(found: list[Difference]) -> list[Difference]:
    """Ties the halves of a split or joined paragraph, the two ends of a field, and a table of contents."""
    found = list(found)
    told = [n for n, each in enumerate(found) if each.is_text and each.change != "moved"]
    for one, other in pairwise(told):
        first, second = found[one], found[other]
        if {first.change, second.change} & {"added", "removed"} and _is_divided(first, second):
            tie = object()
            found[one], found[other] = first.tied(tie), second.tied(tie)
    depth, field = 0, object()
    seen = set()
    for index, each in enumerate(found):
        old, new = each.old_subject, each.new_subject
        if each.aspect not in ("whole", "content"):
            continue
        if any(map(_is_contents_entry, (old, new))):
            found[index] = each = each.tied(("contents", ""))
        step = 0 if (old, new) in seen else fields_opened(new) - fields_opened(old)
        seen.add((old, new))
        if step:
            found[index] = each.tied(field)
            field = field if (depth := depth + step) else object()
    return found


def of_table(table: Element, found: list[Difference]) -> list[Difference]:
    """Whatever changes a table's columns or its merged cells goes together."""

    def is_structure(each: Difference) -> bool:
        node = each.new or each.old
        return node is not None and node.kind in ("table", "row", "cell")

    structure = list(filter(is_structure, found))
    is_merging = any(
        _SHAPE_OF_A_CELL.search(each.before + each.after) for each in structure if not each.is_text
    )
    has_cells = any(each.aspect == "whole" and each.kind == "cell" for each in structure)
    has_grid = any("gridCol" in each.before + each.after for each in structure if not each.is_text)
    if not (is_merging or has_cells or has_grid):
        return found

    def settled(each: Difference) -> Difference:
        names = re.findall(r"(?:^|; )(?:tblGrid/)?(\w+)", f"{each.before}; {each.after}")
        is_width = not each.is_text and set(names) <= {"tcW", *(("gridCol", "tblW") if has_cells else ())}
        if is_structure(each) and (each.is_text or is_width or is_merging or "gridCol" in names):
            return each._replace(is_upkeep=is_width).tied(table)
        return each.tied(table) if is_merging and each.aspect == "whole" else each

    return list(map(settled, found))


def _is_divided(first: Difference, second: Difference) -> bool:
    before, after = _compact(first.before + second.before), _compact(first.after + second.after)
    if before == after:
        return bool(before)
    lone, edited = (first, second) if first.change in ("added", "removed") else (second, first)
    words = _compact(lone.before + lone.after)
    had, has = (edited.before, edited.after) if lone.change == "added" else (edited.after, edited.before)
    return len(words) > 10 and words in _compact(had) and words not in _compact(has)


def _compact(text: str) -> str:
    return "".join(text.split())


def _is_contents_entry(subject: object) -> bool:
    if not isinstance(subject, Element) or subject.tag != W.p:
        return False
    return any("PAGEREF _Toc" in (code.text or "") for code in subject.iter(W.instrText))


def fields_opened(subject: object) -> int:
    """How many more fields start than end in it."""
    markers = subject.iter(W.fldChar) if isinstance(subject, Element) else ()
    return sum({"begin": 1, "end": -1}.get(marker.get(W.fldCharType, ""), 0) for marker in markers)
