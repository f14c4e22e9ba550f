"""Carries the differences within one Word paragraph: words, markers, links and the formatting of runs."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from docpatch.compare import word_ties
from docpatch.compare.carry import word_properties, word_units
from docpatch.compare.carry.carrier import Carrier, Place, beside
from docpatch.compare.carry.word_copies import VersionImporter
from docpatch.compare.carry.word_units import Edits, Hunk, Leaves, Reading
from docpatch.compare.changes import Comparison
from docpatch.compare.facts import Facts
from docpatch.package import xml
from docpatch.package.namespaces import XML, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.stream import Edge, Marker, formatting
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

_UNSEEN = (W.fldChar, W.instrText, W.delInstrText, W.commentReference)


class _Restyled(NamedTuple):
    """Old leaves that stay with other formatting."""

    olds: range
    facts: Facts
    properties: Element | None


class Blend:
    """One paragraph in the old version, the new one and the target."""

    def __init__(self, ours: Comparison, theirs: Comparison | None, old: Element, new: Element) -> None:
        self.old, self.new, self.ours = _compared(ours, old, new)
        self.theirs: Edits | None = None
        self._their_formats: list[_Restyled] = []
        if theirs is not None and (own := theirs.forth.of(old)) is not None:
            before, after, self.theirs = _compared(theirs, old, own)
            self._their_formats = list(_restyled(before, after, self.theirs))
        their_hunks = self.theirs.hunks if self.theirs else []
        held = set(map(_span, their_hunks))
        self.hunks = [hunk for hunk in self.ours.hunks if not held or _span(hunk) not in held]

    def in_target(self, hunk: Hunk) -> range | None:
        """None if the other side has changed these leaves or those beside them. A new comment may touch a change."""
        olds, theirs = hunk.olds, self.theirs
        if theirs is None:
            return olds
        first = bisect_left(theirs.hunks, olds.start, key=lambda own: own.olds.stop)
        stop = theirs.stops.get(olds.stop)
        for own in theirs.hunks[
            first : bisect_right(theirs.hunks, olds.stop, key=lambda own: own.olds.start)
        ]:
            is_overlapping = own.olds.start < olds.stop and olds.start < own.olds.stop
            if is_overlapping or not (_only_anchors(hunk) or _only_anchors(own)):
                return None
            stop = own.news.stop if own.olds and own.olds.stop == olds.stop else stop
        start = theirs.starts.get(olds.start) if olds else stop
        return None if start is None or stop is None else range(start, stop)

    def reformatted(self) -> Iterator[tuple[range, Element | None]]:
        """The leaves of the target whose formatting changes, with the properties that the new version has there."""
        for olds, _, model in _restyled(self.old, self.new, self.ours):
            yield from ((own, model) for own in self._surviving(olds.start, olds.stop))

    def formats_collide(self) -> bool:
        """Whether both sides have formatted the same words, and differently."""
        theirs = self._their_formats
        for olds, facts, _ in _restyled(self.old, self.new, self.ours) if theirs else ():
            first = bisect_right(theirs, olds.start, key=lambda own: own.olds.stop)
            last = bisect_left(theirs, olds.stop, key=lambda own: own.olds.start)
            if any(own.facts != facts for own in theirs[first:last]):
                return True
        return False

    def _surviving(self, start: int, stop: int) -> Iterator[range]:
        """Where these old leaves are in the target, as far as it still has them."""
        stretches = self.theirs.kept if self.theirs else [(range(start, stop), start)]
        for kept, now in stretches[bisect_right(stretches, start, key=lambda own: own[0].stop) :]:
            if kept.start >= stop:
                return
            yield range(max(start, kept.start) + now - kept.start, min(stop, kept.stop) + now - kept.start)


def _restyled(before: Reading, after: Reading, edits: Edits) -> Iterator[_Restyled]:
    for kept, now in edits.kept:
        shift = now - kept.start
        for start, stop, old in before.leaves.within(kept.start, kept.stop):
            for first, last, new in after.leaves.within(start + shift, stop + shift):
                if old.element.tag not in _UNSEEN and before.formatting(old) != (
                    facts := after.formatting(new)
                ):
                    yield _Restyled(
                        range(first - shift, last - shift), facts, formatting(getattr(new, "run", None))
                    )


def _only_anchors(hunk: Hunk) -> bool:
    """Whether it merely adds the markers of comments or bookmarks."""
    return not hunk.olds and all(type(key) is tuple and key[0] in word_ties.ANCHORS for key in hunk.keys)


def _span(hunk: Hunk) -> Hashable:
    return hunk.olds.start, hunk.olds.stop, hunk.keys


def _compared(comparison: Comparison, old: Element, new: Element) -> tuple[Reading, Reading, Edits]:
    before, after = (
        Reading(comparison.sides[0], old),
        Reading(comparison.sides[1], new, comparison.back.elements),
    )
    return before, after, word_units.edits(before, after)


def standing(
    ours: Comparison, theirs: Comparison, old: Element, new: Element, *, is_formatting: bool
) -> Literal["free", "held", "colliding"]:
    blend = Blend(ours, theirs, old, new)
    if blend.formats_collide() or any(blend.in_target(hunk) is None for hunk in blend.hunks):
        return "colliding"
    return "held" if blend.ours.hunks and not blend.hunks and not is_formatting else "free"


class Exchange(NamedTuple):
    """What is left to do in a paragraph whose runs have been divided and formatted."""

    coming: list[tuple[list[Element], Place]]
    """Markup of the new version, last first, each with its place."""
    going: list[Element]


def prepare(
    carrier: Carrier,
    importer: VersionImporter,
    pair: tuple[Element, Element],
    aspects: Collection[str],
    chosen: Collection[Hashable],
) -> Exchange:
    """`chosen` names the comments and bookmarks whose markers are carried."""
    edit, (old, new) = carrier.edit, pair
    blend, target = Blend(carrier.ours, carrier.theirs, old, new), carrier.target(old)
    names = [_anchors(reading) for reading in (blend.old, blend.new)]
    shared = set(names[0].values()) & set(names[1].values())

    def wanted(side: int, indexes: Iterable[int], shift: int = 0) -> list[range]:
        """Stretches of them. A marker inside a link or control goes as that does."""
        depth = 0

        def is_wanted(index: int) -> bool:
            nonlocal depth
            item = (blend.old, blend.new)[side].leaves.item(index)
            depth += (1 if item.is_opening else -1) if isinstance(item, Edge) else 0
            name = None if depth else names[side].get(index)
            return (
                "content" in aspects
                if name is None
                else name[1] in chosen or ("content" in aspects and name in shared)
            )

        groups = (list(own) for is_taken, own in groupby(indexes, is_wanted) if is_taken)
        return [range(own[0] + shift, own[-1] + 1 + shift) for own in groups]

    removals: list[range] = []
    insertions: list[tuple[int, range]] = []
    for hunk in blend.hunks:
        if (here := blend.in_target(hunk)) is None:
            continue
        if len(here) == len(hunk.olds):
            removals += wanted(0, hunk.olds, here.start - hunk.olds.start)
        elif "content" in aspects:
            removals.append(here)
        for own in wanted(1, hunk.news):
            # Without the new words, a range starts where the old ones do.
            is_start = "content" not in aspects and str(
                blend.new.leaves.item(own.start).element.tag
            ).endswith("Start")
            insertions.append((here.start if is_start else here.stop, own))
    stretches = list(blend.reformatted()) if {"content", "formatting"} & set(aspects) else []
    cuts = {at for own in (*removals, *(own for own, _ in stretches)) for at in (own.start, own.stop)}
    with edit.steps.divide(target):
        ours = _divided(edit, target, cuts | {at for at, _ in insertions})
    ends = {at for _, own in insertions for at in (own.start, own.stop)}
    source = _divided(edit, xml.clone(new), ends) if ends else blend.new.leaves
    part = carrier.source.part_of(new) or ""
    for own, model in stretches:
        for run in dict.fromkeys(getattr(item, "run", None) for *_, item in ours.within(own.start, own.stop)):
            if run is not None:
                copy = None if model is None else importer.properties(model, part)
                word_properties.take(edit, run, W.rPr, copy)
    return Exchange(
        [(_elements(source, own), _place(target, ours, at)) for at, own in insertions[::-1]],
        [element for own in removals for element in _elements(ours, own)],
    )


def _anchors(reading: Reading) -> dict[int, tuple[str, Hashable]]:
    """The markers of comments and bookmarks, by leaf."""
    return {
        index: (xml.tag_of(item.element), word_ties.name_of(reading.side, item.element))
        for index, item in zip(reading.leaves.starts, reading.leaves.items, strict=False)
        if isinstance(item, Marker) and item.element.tag in word_ties.ANCHORS
    }


def _divided(edit: Edit, paragraph: Element, cuts: set[int]) -> Leaves:
    """Divide runs and revisions before these leaves, and read the leaves afresh."""
    leaves = Leaves(paragraph)
    for at in sorted(cuts - {len(leaves)}, reverse=True):
        item, offset = leaves.item(at), at - leaves.starts[leaves.number(at)]
        if isinstance(item, Edge) and not item.is_opening:
            continue
        element = item.element
        if offset and element.tag in (W.t, W.delText):
            text = getattr(item, "text", "")[: len("".join(element.itertext()))]
            rest = xml.make(xml.tag_of(element), {XML.space: "preserve"}, text=text[offset:])
            element.clear(keep_tail=True)
            element.text = text[:offset]
            element.set(XML.space, "preserve")
            element.addnext(rest)
            element = rest
        while xml.parent_of(element).tag in (W.r, *tracking.MARKS):
            element = tracking.step_out(edit, element, after=False)
    return Leaves(paragraph)


def _outermost(element: Element) -> Element:
    while xml.parent_of(element).tag in (W.r, *tracking.MARKS):
        element = xml.parent_of(element)
    return element


def _elements(leaves: Leaves, numbers: range) -> list[Element]:
    """The siblings that hold these leaves."""
    found = dict.fromkeys(_outermost(item.element) for *_, item in leaves.within(numbers.start, numbers.stop))
    return [element for element in found if not any(holder in found for holder in element.iterancestors())]


def _place(paragraph: Element, leaves: Leaves, at: int) -> Place:
    if not at:
        return beside(None, paragraph, W.pPr)
    item = leaves.item(at - 1)
    if isinstance(item, Edge) and item.is_opening:
        content = item.element.find(W.sdtContent)
        return beside(None, item.element if content is None else content, *reader.WRAPPER_PROPERTIES)
    return {"after": _outermost(item.element)}
