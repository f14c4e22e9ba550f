"""Carries the differences within one Word paragraph: words, markers, links and the formatting of runs."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import groupby
from typing import Literal

from docpatch.compare import word_ties
from docpatch.compare.carry import word_properties, word_units
from docpatch.compare.carry.carrier import Carrier, Place, beside
from docpatch.compare.carry.word_copies import VersionImporter
from docpatch.compare.carry.word_units import Edits, Hunk, Leaf, Reading
from docpatch.compare.changes import Comparison
from docpatch.package import xml
from docpatch.package.namespaces import XML, W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.text.stream import Edge, Marker, formatting
from docpatch.word.paragraphs import reader
from docpatch.word.revisions import tracking

_UNSEEN = (W.fldChar, W.instrText, W.delInstrText, W.commentReference)


class Blend:
    """One paragraph in the old version, the new one and the target."""

    def __init__(self, ours: Comparison, theirs: Comparison | None, old: Element, new: Element) -> None:
        self.old, self.new, self.ours = _compared(ours, old, new)
        self.theirs: Edits | None = None
        if theirs is not None and (own := theirs.forth.of(old)) is not None:
            self.theirs = _compared(theirs, old, own)[2]
        self.hunks = [hunk for hunk in self.ours.hunks if not self._is_held(hunk)]

    def _is_held(self, hunk: Hunk) -> bool:
        span = hunk.olds.start, hunk.olds.stop, hunk.keys
        return self.theirs is not None and any(
            (own.olds.start, own.olds.stop, own.keys) == span for own in self.theirs.hunks
        )

    def in_target(self, olds: range) -> range | None:
        """None if the other side has changed these leaves, or those beside them."""
        if self.theirs is None:
            return olds
        for own, _, _ in self.theirs.hunks:
            if own.start <= olds.stop and olds.start <= own.stop:
                return None
        stop = self.theirs.stops.get(olds.stop)
        start = self.theirs.starts.get(olds.start) if olds else stop
        return None if start is None or stop is None else range(start, stop)

    def reformatted(self) -> list[tuple[int, int]]:
        """The leaves of the target whose formatting changes, each with its leaf in the new version."""
        places = None if self.theirs is None else dict(self.theirs.kept)
        return [
            (old if places is None else places[old], new)
            for old, new in self.ours.kept
            if (places is None or old in places)
            and self.old.leaves[old].item.element.tag not in _UNSEEN
            and self.old.formatting(old) != self.new.formatting(new)
        ]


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
    if any(blend.in_target(hunk.olds) is None for hunk in blend.hunks):
        return "colliding"
    return "held" if blend.ours.hunks and not blend.hunks and not is_formatting else "free"


def carry(
    carrier: Carrier,
    importer: VersionImporter,
    pair: tuple[Element, Element],
    aspects: Collection[str],
    chosen: Collection[Hashable],
    insert: Callable[[Sequence[Element], str, Place], object],
    remove: Callable[[Element], None],
) -> None:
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
            item = (blend.old, blend.new)[side].leaves[index].item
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
        if (here := blend.in_target(hunk.olds)) is None:
            continue
        if len(here) == len(hunk.olds):
            removals += wanted(0, hunk.olds, here.start - hunk.olds.start)
        elif "content" in aspects:
            removals.append(here)
        for own in wanted(1, hunk.news):
            # Without the new words, a range starts where the old ones do.
            is_start = "content" not in aspects and str(
                blend.new.leaves[own.start].item.element.tag
            ).endswith("Start")
            insertions.append((here.start if is_start else here.stop, own))
    restyled = blend.reformatted() if {"content", "formatting"} & set(aspects) else []
    stretches = _stretches(restyled, blend.new.leaves)
    cuts = {at for own in (*removals, *(own for own, _ in stretches)) for at in (own.start, own.stop)}
    with edit.steps.divide(target):
        ours = _divided(edit, target, cuts | {at for at, _ in insertions})
    source = _divided(edit, xml.clone(new), {at for _, own in insertions for at in (own.start, own.stop)})
    part = carrier.source.part_of(new) or ""
    for own, model in stretches:
        for run in dict.fromkeys(getattr(ours[index].item, "run", None) for index in own):
            if run is not None:
                copy = None if model is None else importer.properties(model, part)
                word_properties.take(edit, run, W.rPr, copy)
    going = [element for own in removals for element in _elements(ours[own.start : own.stop])]
    for at, own in reversed(insertions):
        insert(_elements(source[own.start : own.stop]), part, _place(target, ours, at))
    for element in going:
        remove(element)
    if edit.author is None and carrier.theirs is None and "content" in aspects:
        edit.confirm(
            reader.text_of(target) == reader.text_of(new), "the paragraph reads as in the new version"
        )


def _anchors(reading: Reading) -> dict[int, tuple[str, Hashable]]:
    """The markers of comments and bookmarks, by leaf."""
    return {
        index: (xml.tag_of(item.element), word_ties.name_of(reading.side, item.element))
        for index, (item, _) in enumerate(reading.leaves)
        if isinstance(item, Marker) and item.element.tag in word_ties.ANCHORS
    }


def _stretches(pairs: list[tuple[int, int]], news: list[Leaf]) -> list[tuple[range, Element | None]]:
    """Neighbouring leaves that get the properties of one run."""
    found: list[tuple[range, Element | None]] = []
    for index, new in pairs:
        model = formatting(getattr(news[new].item, "run", None))
        start = (
            found.pop()[0].start if found and found[-1][0].stop == index and found[-1][1] is model else index
        )
        found.append((range(start, index + 1), model))
    return found


def _divided(edit: Edit, paragraph: Element, cuts: set[int]) -> list[Leaf]:
    """Divide runs and revisions before these leaves, and read the leaves afresh."""
    leaves = word_units.leaves(paragraph)
    for item, offset in (leaves[at] for at in sorted(cuts, reverse=True) if at < len(leaves)):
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
    return word_units.leaves(paragraph)


def _outermost(element: Element) -> Element:
    while xml.parent_of(element).tag in (W.r, *tracking.MARKS):
        element = xml.parent_of(element)
    return element


def _elements(leaves: list[Leaf]) -> list[Element]:
    """The siblings that hold these leaves."""
    found = dict.fromkeys(
        _outermost(element) for element in dict.fromkeys(leaf.item.element for leaf in leaves)
    )
    return [element for element in found if not any(holder in found for holder in element.iterancestors())]


def _place(paragraph: Element, leaves: list[Leaf], at: int) -> Place:
    if not at:
        return beside(None, paragraph, W.pPr)
    item = leaves[at - 1].item
    if isinstance(item, Edge) and item.is_opening:
        content = item.element.find(W.sdtContent)
        return beside(None, item.element if content is None else content, *reader.WRAPPER_PROPERTIES)
    return {"after": _outermost(item.element)}
