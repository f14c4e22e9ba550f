"""Checks a splice: the new text, each character's formatting, each marker's place and the paragraph marks."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate

import msgspec
from msgspec.structs import replace

from docpatch.package.namespaces import A, W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.claims import ANY, FormatRange, Lender, Splice
from docpatch.protocol.hunks import Hunk, spliced
from docpatch.verify.canonical import attributes, canonical, has_same_bytes, is_same
from docpatch.verify.difference import DifferenceError
from docpatch.verify.stream import PROPERTIES, Format, Marker, ParagraphMark, Stream

_OF_A_CONTROL = (W.sdtPr, W.sdtEndPr, W.sdtContent)
_DIVISIBLE = (W.smartTag, W.smartTagPr, W.customXml, W.customXmlPr, W.dir, W.bdo)


class _Stretch(msgspec.Struct, frozen=True):
    """Characters of the new text: old ones from `source` on, or new ones formatted like the one there."""

    length: int
    source: int
    offset: int
    is_kept: bool


class SpliceCheck:
    """Made before the edit. `twins` are the verifier's copies of the paragraphs as they were."""

    def __init__(
        self,
        claim: Splice,
        twins: Sequence[Element],
        twin_of: Callable[[Element], Element | None],
        lent: Mapping[Lender, Sequence[Format]],
    ) -> None:
        self._claim, self._twins, self._twin_of, self._lent = claim, twins, twin_of, lent
        self._before = Stream(twins, claim.author)
        self._rejected = Stream(twins, claim.author, rejecting=True) if claim.author is not None else None
        self._dropped: set[Element | None] = set()
        self._added: set[Element] = set()
        self.allow_dropped(inner for element in claim.drops for inner in element.iter("*"))

    def include(self, inner: Splice) -> None:
        """Take in a splice of the same paragraph that is made while this one is open."""
        claim = self._claim
        if inner.olds != inner.news or (inner.hunks and (claim.hunks or claim.formats)):
            raise DifferenceError(inner.olds[0], "two changes of its text overlap")
        self.allow_dropped(each for element in inner.drops for each in element.iter("*"))
        self._claim = replace(
            claim,
            hunks=claim.hunks or inner.hunks,
            formats=[*claim.formats, *inner.formats],
            adds=[*claim.adds, *inner.adds],
        )

    def allow_dropped(self, elements: Iterable[Element]) -> None:
        self._dropped.update(map(self._twin_of, elements))

    def allow_added(self, elements: Iterable[Element]) -> None:
        self._added.update(inner for element in elements for inner in element.iter("*"))

    def retypes(self) -> bool:
        """Whether it was only typing within text elements, which is then repeated on the twin.

        That gives the very bytes of the edited paragraph, or else the twin stays as it was for `finish`.
        """
        claim, texts = self._claim, dict[Element, str]()
        if claim.author is not None or claim.formats or claim.adds or claim.olds != claim.news:
            return False
        for start, end, text, like, _ in reversed(claim.hunks):
            first, leaf = self._before.plain_leaf(like)
            if (
                leaf is None
                or not text.isprintable()
                or not first <= start <= end <= first + len(leaf.text or "")
            ):
                return False
            old = texts.get(leaf, leaf.text or "")
            texts[leaf] = old[: start - first] + text + old[end - first :]
        olds = {leaf: leaf.text for leaf in texts}
        for leaf, text in texts.items():
            leaf.text = text
        if texts and has_same_bytes(self._twins[0], claim.news[0]):
            return True
        for leaf, old_text in olds.items():
            leaf.text = old_text
        return False

    def finish(self) -> None:
        claim, before = self._claim, self._before
        after = Stream(claim.news, claim.author)
        if any(hunk.end > len(before.text) for hunk in claim.hunks):
            raise self._error("its text is not what the edit read")
        if after.text != spliced(before.text, claim.hunks):
            did_nothing = after.text == before.text
            raise self._error("the edit did nothing" if did_nothing else "its text is not what the edit said")
        stretches = _stretches(len(before.text), claim.hunks)
        if not all(self._keeps_formatting(after, stretch) for stretch in stretches):
            raise self._error("its text lost or changed formatting")
        if not all(self._follows_origin(after, own) for own in claim.formats):
            raise self._error("its text does not have the formatting that it was to take")
        if not claim.formats and not all(
            self._is_known_formatting(own, set()) for own in self._of_empty_runs()
        ):
            raise self._error("an empty run changed formatting")
        self._compare_markers(after, [stretch for stretch in stretches if stretch.is_kept])
        if not self._keeps_marks():
            raise self._error("its paragraph properties changed")
        if self._rejected is not None:
            restored = Stream(claim.news, claim.author, rejecting=True)
            if (self._rejected.text, self._rejected.formats) != (restored.text, restored.formats):
                raise self._error("rejecting the tracked change would not restore it")

    def _keeps_formatting(self, after: Stream, stretch: _Stretch) -> bool:
        length, source, offset, is_kept = msgspec.structs.astuple(stretch)
        before, ranges = self._before, self._claim.formats
        edges = {
            edge - offset
            for own in ranges
            for edge in (own.start, own.end)
            if offset < edge < offset + length
        }
        changes = (*after.changes_within(offset, length), *before.changes_within(source, length * is_kept))
        for at in {0, *edges, *changes}:
            new = after.formats[offset + at]
            if source >= 0 and (old := before.formats[source + at * is_kept]) == new:
                continue
            around = (own for own in ranges if own.start <= offset + at < own.end)
            free = {name for own in around for name in (own.names if own.origin is None else ANY)}
            if source < 0:
                if not self._is_known_formatting(new, free | {A.hlinkClick, A.hlinkMouseOver, "@err"}):
                    return False
                continue
            if is_kept and old.attributes != new.attributes:
                return False
            if is_kept and (old.revisions != new.revisions or (not free and old.change != new.change)):
                return False
            if _without(old, free) != _without(new, free):
                return False
        return True

    def _follows_origin(self, after: Stream, taking: FormatRange) -> bool:
        if (origin := taking.origin) is None:
            return True

        def shown(format_: Format) -> set[tuple[str, Hashable]]:
            """Attributes in a namespace are some program's own notes."""
            return {own for own in format_.properties if own[0] not in taking.names and own[0][:2] != "@{"}

        lent, length = self._lent.get(origin.lender, ()), taking.end - taking.start
        places = range(length) if origin.is_copy else {0, *after.changes_within(taking.start, length)}
        return all(
            (source := origin.offset + at * origin.is_copy) < len(lent)
            and shown(lent[source]) == shown(after.formats[taking.start + at])
            for at in places
        )

    def _of_empty_runs(self) -> list[Format]:
        """A run that has lost its text gives its formatting to whatever is typed there next."""
        runs = (run for paragraph in self._claim.news for run in paragraph.iter(W.r) if len(run) == 1)
        return [Format.of(run[0]) for run in runs if run[0].tag == W.rPr and run not in self._added]

    def _is_known_formatting(self, new: Format, free: set[str]) -> bool:
        """New text that follows no character has no formatting, or some that the paragraph holds already."""
        held = (Format.of(own) for twin in self._twins for own in twin.iter(W.rPr, A.rPr, A.endParaRPr))
        return not (wanted := _without(new, free)) or any(_without(own, free) == wanted for own in held)

    def _compare_markers(self, after: Stream, kept: list[_Stretch]) -> None:
        waiting = [marker for marker in reversed(self._before.markers) if marker.element not in self._dropped]
        due = Counter(self._claim.adds)
        if not waiting and not after.markers and not due:
            return
        old_place = _kept_before([(stretch.source, stretch.length) for stretch in kept])
        new_place = _kept_before([(stretch.offset, stretch.length) for stretch in kept])
        for marker in after.markers:
            old = waiting[-1] if waiting else None
            if old and old_place(old.offset) == new_place(marker.offset) and _same(old, marker):
                waiting.pop()
            elif not self._may_be_new(marker, due):
                raise self._error(f"its <{_name(old or marker)}> was lost, added, moved or changed")
        if waiting:
            raise self._error(f"its <{_name(waiting[-1])}> was lost")
        if self._claim.adds_all and (missing := +due):
            raise self._error(f"a <{local_name(next(iter(missing)))}> was not added")

    def _may_be_new(self, marker: Marker, due: Counter[str]) -> bool:
        """`due` counts the markers that may still be added. A wrapper counts where it opens."""
        claim, tag = self._claim, str(marker.element.tag)
        if self._twin_of(marker.element) in self._dropped - {None}:
            return True  # It was free to go, and stayed.
        if due[tag] > 0 and marker.kind != "close":
            due[tag] -= 1
            return True
        if (
            (marker.kind == "close" and tag in claim.adds)
            or marker.element in self._added
            or (tag in _OF_A_CONTROL and W.sdt in claim.adds)
        ):
            return True
        # A paragraph that ends inside a link leaves half of the link on each side, and a new wrapper may divide others.
        is_edge = marker.kind in ("open", "close") or tag.endswith("Pr")
        may_divide = len(claim.news) > len(claim.olds) or (tag in _DIVISIBLE and bool(claim.adds))
        return may_divide and is_edge and any(_same(old, marker) for old in self._before.markers)

    def _keeps_marks(self) -> bool:
        claim, twins = self._claim, self._twins
        survivors = [(twins[claim.olds.index(new)], new) for new in claim.news if new in claim.olds]
        if any(attributes(twin) != attributes(new) for twin, new in survivors):
            return False
        if claim.olds == claim.news:
            return _properties(twins[0]) == _properties(claim.news[0])
        olds, news = [ParagraphMark.of(p) for p in twins], [ParagraphMark.of(p) for p in claim.news]
        added = () if claim.author is None else ((W.ins, claim.author),)
        return (
            all(new.properties == ParagraphMark.of(survivors[0][0]).properties for new in news)
            and all(new.format in [old.format for old in olds] for new in news)
            and all(new.change in [old.change for old in olds] for new in news)
            and (news[-1].section, news[-1].revisions) == (olds[-1].section, olds[-1].revisions)
            and all(mark.section is None for mark in (*olds[:-1], *news[:-1]))
            and all(new.revisions == added for new in news[:-1])
        )

    def _error(self, message: str) -> DifferenceError:
        return DifferenceError(self._claim.news[0], message)


def _stretches(length: int, hunks: Sequence[Hunk]) -> list[_Stretch]:
    found, source, offset = [], 0, 0
    for hunk in (*hunks, Hunk(length, length, "")):
        kept = hunk.start - source
        found += [
            _Stretch(kept, source, offset, True),
            _Stretch(len(hunk.text), hunk.like, offset + kept, False),
        ]
        source, offset = hunk.end, offset + kept + len(hunk.text)
    return [stretch for stretch in found if stretch.length]


def _without(format_: Format, free: set[str]) -> list[object]:
    return [] if ANY in free else [entry for entry in format_.properties if entry[0] not in free]


def _kept_before(stretches: list[tuple[int, int]]) -> Callable[[int], int]:
    """A marker's place is the number of kept characters before it."""
    totals = [0, *accumulate(length for _, length in stretches)]

    def place(offset: int) -> int:
        index = bisect_right(stretches, (offset, 0)) - 1
        return 0 if index < 0 else totals[index] + min(stretches[index][1], offset - stretches[index][0])

    return place


def _same(old: Marker, new: Marker) -> bool:
    if (old.kind, old.format, old.element.tag) != (new.kind, new.format, new.element.tag):
        return False
    if old.kind == "whole":
        return is_same(old.element, new.element)
    return old.kind != "open" or attributes(old.element) == attributes(new.element)


def _properties(paragraph: Element) -> list[Hashable]:
    return [canonical(child) for child in paragraph.iterchildren(*PROPERTIES)]


def _name(marker: Marker) -> str:
    return local_name(str(marker.element.tag))
