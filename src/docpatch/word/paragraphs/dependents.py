"""What ties content that leaves its place to the rest of a Word document: ranges, fields, notes and comments."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, takewhile

from docpatch.errors import first_few
from docpatch.package import xml
from docpatch.package.body import UNLOADED
from docpatch.package.fields import read_fields
from docpatch.package.lookup import Key
from docpatch.package.namespaces import M, W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.word import anchors
from docpatch.word.fields import field_codes
from docpatch.word.model import WordModel, word_state
from docpatch.word.paragraphs import reader, runs
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.revisions import tracking

_RANGES = (
    "bookmark", "commentRange", "perm", "moveFromRange", "moveToRange", "customXmlInsRange", "customXmlDelRange",
    "customXmlMoveFromRange", "customXmlMoveToRange",
)  # fmt: skip
RANGE_MARKERS = tuple(W(name + edge) for name in _RANGES for edge in ("Start", "End"))
ANCHORS = (W.bookmarkStart, W.bookmarkEnd, W.commentRangeStart, W.commentRangeEnd)
"""The markers that go along with moved text."""

_SHOWN = (W.t, W.delText, W.sym, W.drawing, W.pict, W.object, M.t, UNLOADED)


def with_markers(model: WordModel, elements: Sequence[Element]) -> list[Element]:
    """Add, in their places, the markers right beside the elements whose range holds nothing else."""
    found: list[Element] = []
    for element in elements:
        before, after = ([*_markers_beside(model, element, after=side)] for side in (False, True))
        found += [*reversed(before), element, *after]
    found, given = list(dict.fromkeys(found)), set(elements)
    counts = Counter(_key(marker) for element in found for marker in reader.own(element, *RANGE_MARKERS))
    # Both ends in one gap mark that gap, and not the content beside it.
    gaps = Counter(
        (_key(marker), gap)
        for gap, (is_given, group) in enumerate(groupby(found, given.__contains__))
        for marker in (() if is_given else group)
    )
    points = {key for (key, _), count in gaps.items() if count > 1}
    return [e for e in found if e in given or (counts[_key(e)] > 1 and _key(e) not in points)]


def straddling(elements: Sequence[Element]) -> list[Element]:
    """The range markers, field markers, code and comment references that belong with something that stays."""
    broken = [field for field in field_codes.fields_in(elements) if not field.is_whole]
    return [*straddling_ranges(elements), *dict.fromkeys(leaf for field in broken for leaf in field.leaves)]


def straddling_ranges(elements: Sequence[Element], *, leaves_gaps: bool = True) -> list[Element]:
    """The markers of ranges that cover something that stays. A comment's reference stays with its range's end.

    Unless `leaves_gaps`, whatever stands between the elements is taken to go with them.
    """
    markers = [
        marker for element in elements for marker in reader.own(element, *RANGE_MARKERS, W.commentReference)
    ]
    ranges: dict[tuple[str, str | None], list[Element]] = {}
    for marker in (marker for marker in markers if marker.tag != W.commentReference):
        ranges.setdefault(_key(marker), []).append(marker)
    leaving = set(elements)
    staying = {
        key
        for key, own in ranges.items()
        if len(own) == 1
        or (leaves_gaps and not all(map(_is_tracked_alone, own)) and shows_between(own[0], own[-1], leaving))
    }
    return [
        marker
        for marker in markers
        if _key(marker) in staying
        and (marker.tag != W.commentReference or not _is_start(ranges[_key(marker)][-1]))
    ]


def _is_tracked_alone(marker: Element) -> bool:
    """Whether a revision is of this marker itself, as when a redline adds a comment to old text."""
    parent = xml.parent_of(marker)
    return parent.tag in tracking.MARKS and len(parent) == 1


def shows_between(first: Element, last: Element, leaving: Container[Element]) -> bool:
    """Whether text or a picture that is not `leaving` stands between two markers."""

    def staying(element: Element) -> Iterator[Element]:
        yield element
        for child in () if element in leaving else element:
            yield from staying(child)

    start, end = (
        next((e for e in (own, *own.iterancestors()) if e in leaving), own) for own in (first, last)
    )
    onward = (
        e
        for own in (start, *start.iterancestors())
        for sibling in own.itersiblings()
        for e in staying(sibling)
    )
    between = () if start is end else takewhile(lambda element: element is not end, onward)
    return any(element.tag in _SHOWN and element not in leaving for element in between)


def leave_behind(
    edit: Edit,
    model: WordModel,
    elements: Sequence[Element],
    staying: Sequence[Element],
    settled: Container[Element] = (),
) -> None:
    """Put a copy of each of `staying` outside the elements, within its revisions unless those are `settled`."""
    if not staying:
        return
    wanted, leaving, steps = set(staying), set(elements), edit.steps
    opening = {
        leaf for field in field_codes.fields_in(elements) if field.end is None for leaf in field.leaves
    }
    heads: dict[Element, list[Element]] = {}
    with steps.supporting():
        for element in elements:
            is_inline = inline_holder(element) is not None
            for leaf in [inner for inner in element.iter() if inner in wanted]:
                is_range = leaf.tag in RANGE_MARKERS
                copy = xml.clone(leaf) if is_range else _carried(edit, leaf, element, settled)
                if is_inline or (
                    is_range and leaf.tag != W.commentRangeEnd
                ):  # That one stays with its reference.
                    steps.insert(copy, before=element)
                    continue
                host, is_after = _host(model, leaf, leaving, after=leaf in opening)
                heads.setdefault(host, []).append(copy) if is_after else steps.insert(copy, into=host)
        for host, copies in heads.items():
            first = next((child for child in xml.children(host) if child.tag != W.pPr), None)
            steps.insert(copies, into=host) if first is None else steps.insert(copies, before=first)


def _carried(edit: Edit, leaf: Element, source: Element, settled: Container[Element]) -> Element:
    """A copy of a run's child in a run of its own, within the revisions that it lay in inside `source`."""
    run = xml.parent_of(leaf)
    copy = runs.make_run("", run.find(W.rPr))
    copy.append(xml.clone(leaf))
    outside = set(source.iterancestors())
    for wrapper in takewhile(lambda own: own.tag != W.p and own not in outside, run.iterancestors()):
        if wrapper.tag in tracking.MARKS and wrapper not in settled:
            copy = xml.make(xml.tag_of(wrapper), dict(wrapper.items()), copy)
    if xml.ancestor(source, W.del_) is None:
        tracking.restore_text(copy)
    return word_state(edit).ids.renew(copy)


def take_out(edit: Edit, element: Element) -> None:
    """Remove an element with no regard to its ties, and the run or revision that held nothing else."""
    parent = element.getparent()
    if parent is None:
        return
    if parent.tag in (W.r, *tracking.MARKS) and all(own is element or own.tag == W.rPr for own in parent):
        take_out(edit, parent)
    else:
        edit.steps.remove(element)


def notes_of(model: WordModel, references: Sequence[Element]) -> list[Element]:
    notes = (
        note
        for tag, kind in reader.NOTE_REFERENCES.items()
        for reference in references
        if reference.tag == tag
        for note in model.package.having(Key((f"{kind}s",), W(kind), "id"), reference.get(W.id))
    )
    listed = (note for note in notes if xml.parent_of(note).tag in (W.footnotes, W.endnotes))
    return [note for note in dict.fromkeys(listed) if note.get(W.type, "normal") == "normal"]


def note_lost_bookmarks(model: WordModel, names: set[str]) -> None:
    """`warn_of_references` looks for all of them at once, when the patch ends."""
    for name in names - {"_GoBack"}:
        model.state.lost_bookmarks[name] = set(model.package.having(anchors.BOOKMARK, name))


def lost_bookmarks(model: WordModel) -> dict[str, str]:
    """The names of those that the patch deleted and did not make anew, by their case-folded forms."""
    return {
        name.casefold(): name
        for name, left in model.state.lost_bookmarks.items()
        if left.issuperset(model.package.having(anchors.BOOKMARK, name))
    }


def warn_of_references(edit: Edit, model: WordModel) -> None:
    """Name the references to lost bookmarks that could not be made plain text, such as those in a formula."""
    wanted = lost_bookmarks(model)
    used: set[str] = set()
    for story in model.stories() if wanted else ():
        found = story.find(W.fldChar, W.instrText, W.fldSimple, W.hyperlink)
        fields = read_fields(e for e in found if e.tag != W.hyperlink)
        used |= {word for field in fields for word in re.findall(r'[^\s"\\]+', field.instruction.casefold())}
        used |= {link.get(W.anchor, "").casefold() for link in found if link.find(f".//{W.t}") is not None}
    if broken := sorted(wanted[name] for name in used & wanted.keys()):
        edit.warn(
            f"Fields or links still refer to deleted bookmarks: {first_few(broken, 10)}. "
            "refresh_fields rebuilds a table of contents; remove_field or remove_hyperlink removes the others."
        )


def _key(marker: Element) -> tuple[str, str | None]:
    name = local_name(xml.tag_of(marker)).replace("Reference", "Range")
    return name.removesuffix("Start").removesuffix("End"), marker.get(W.id)


def _is_start(marker: Element) -> bool:
    return xml.tag_of(marker).endswith("Start")


def _markers_beside(model: WordModel, element: Element, *, after: bool) -> Iterator[Element]:
    sibling = element.getnext() if after else element.getprevious()
    while sibling is not None and (sibling := model.package.body.loaded(sibling)).tag in RANGE_MARKERS:
        yield sibling
        sibling = sibling.getnext() if after else sibling.getprevious()


def _host(model: WordModel, leaf: Element, leaving: set[Element], *, after: bool) -> tuple[Element, bool]:
    """The nearest paragraph that stays, if possible on the wanted side, and whether it comes after."""
    story, holder = model.story_of(leaf), inline_holder(leaf)
    assert holder is not None
    index = story.index(holder)
    for side in (after, not after):
        for other in range(index + 1, len(story)) if side else range(index - 1, -1, -1):
            paragraph = story.paragraph(other)
            if leaving.isdisjoint((paragraph, *paragraph.iterancestors())):
                return paragraph, side
    raise AssertionError("a story keeps at least one paragraph")
