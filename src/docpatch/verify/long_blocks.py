"""Lets the check of an edit in a long table or control cost what the edit does, and not what the block does.

In the verifier's copy, each stretch of rows or paragraphs that no step has reached is one stand-in. The written
block must have that stretch's bytes in the stand-in's place.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate, islice, pairwise

from docpatch.package import xml
from docpatch.package.blocks import BlockIndex, Stretch
from docpatch.package.body import Body
from docpatch.package.xml import Element
from docpatch.protocol.footprint import Kept
from docpatch.verify.canonical import is_same

# The digests in audit records cover stand-ins, so their markup cannot change.
_STAND_IN = "{urn:docpatch}kept"
_MARKUP = b'<kept xmlns="urn:docpatch" ordinal="%d" count="%d"/>'


class LongBlock:
    """A block of the verifier's copy whose pieces are parsed when they are asked for."""

    def __init__(self, body: Body, number: int, pieces: BlockIndex) -> None:
        self._number, self._pieces = number, pieces
        data, start, end = pieces.data, body.index.starts[number], body.index.ends[number]
        sizes = (_element_count(data, *span) for span in pairwise([start, *pieces.starts]))
        self._ordinals = list(accumulate(sizes))
        self._firsts = [n for n in range(len(pieces)) if not n or pieces.lead(n).strip()]
        """The first piece of each stand-in that there has been."""
        runs = [range(*edges) for edges in pairwise([*self._firsts, len(pieces)])]
        markup = self._folded(data, start, end, [Stretch(pieces, run, 0) for run in runs])
        [self.root] = body.index.parse_markup(markup)
        body.put(number, self.root)
        self.elements: dict[int, Element] = {}
        """Those that are parsed, by their ordinals in the block as opened."""
        self._runs: dict[Element, range] = {}
        self._stand_ins: dict[int, Element] = {}
        ordinal, left = 0, iter(runs)
        for element in self.root.iter("*"):
            if element.tag == _STAND_IN:
                self._stand_for(element, run := next(left))
                ordinal += _element_count(data, pieces.starts[run[0]], pieces.ends[run[-1]])
            else:
                self.elements[ordinal] = element
                ordinal += 1

    def __getitem__(self, ordinal: int) -> Element:
        if ordinal not in self.elements:
            piece = bisect_right(self._ordinals, ordinal) - 1
            first = self._firsts[bisect_right(self._firsts, piece) - 1]
            self._load(self._stand_ins[first], range(piece, piece + 1))
        return self.elements[ordinal]

    def complete(self, element: Element) -> None:
        """Parse all that lies within an element."""
        for stand_in in list(element.iter(_STAND_IN)):
            self._load(stand_in, self._runs[stand_in])

    def match(self, new: BlockIndex, position: int) -> tuple[Element, list[Stretch], list[Kept]] | None:
        """The written block with stand-ins, if it equals this one, and where each stand-in's bytes were found."""
        pieces, start, end = self._pieces, new.starts[position], new.ends[position]
        stand_ins = list(self.root.iter(_STAND_IN))
        stretches, kept, at, ordinal = [], [], start, 0
        for run in map(self._runs.__getitem__, stand_ins):
            first, last = pieces.starts[run[0]], pieces.ends[run[-1]]
            if (found := new.data.find(memoryview(pieces.data)[first:last], at, end)) < 0:
                return None
            stretches.append(Stretch(pieces, run, found - first))
            ordinal += _element_count(new.data, at, found)
            kept.append(Kept(self._number, self._ordinals[run[0]], len(run), ordinal))
            at = found + last - first
            ordinal += _element_count(new.data, found, at)
        [written] = new.parse_markup(self._folded(new.data, start, end, stretches))
        # The same bytes mean the same only under the same prefixes.
        prefixes = [xml.parent_of(own).nsmap for own in written.iter(_STAND_IN)]
        is_bound = len(prefixes) == len(stand_ins) and all(
            xml.parent_of(own).nsmap.items() <= found.items()
            for own, found in zip(stand_ins, prefixes, strict=True)
        )
        return (written, stretches, kept) if is_bound and is_same(self.root, written) else None

    def _folded(self, data: bytes, start: int, end: int, stretches: Sequence[Stretch]) -> bytes:
        """The bytes of a block, with a stand-in for each stretch."""
        parts = []
        for pieces, run, shift in stretches:
            parts += [
                data[start : pieces.starts[run[0]] + shift],
                _MARKUP % (self._ordinals[run[0]], len(run)),
            ]
            start = pieces.ends[run[-1]] + shift
        return b"".join([*parts, data[start:end]])

    def _load(self, stand_in: Element, wanted: range) -> None:
        run = self._runs.pop(stand_in)
        before, after = range(run.start, wanted.start), range(wanted.stop, run.stop)
        if before:
            stand_in.addprevious(self._new_stand_in(before))
        for number, piece in zip(wanted, self._pieces.parse(list(wanted)), strict=True):
            with xml.in_pieces(piece) if self._pieces.is_long(number) else nullcontext():
                stand_in.addprevious(piece)
            self.elements.update(enumerate(piece.iter("*"), self._ordinals[number]))
        if after:
            stand_in.addprevious(self._new_stand_in(after))
            self._firsts.insert(bisect_right(self._firsts, after.start), after.start)
        xml.remove(stand_in)

    def _new_stand_in(self, run: range) -> Element:
        return self._stand_for(_stand_in(self._ordinals[run[0]], len(run)), run)

    def _stand_for(self, stand_in: Element, run: range) -> Element:
        self._runs[stand_in], self._stand_ins[run[0]] = run, stand_in
        return stand_in


def fold(old: Element, new: Element, kept: Sequence[Kept]) -> None:
    """Put stand-ins into a later version of a block, for the stretches that are still as they were in `old`."""
    olds, news = list(old.iter("*")), list(new.iter("*"))
    found = [
        (own, list(_siblings(news[own.now], own.count)))
        for own in kept
        if own.ordinal < len(olds) and 0 < own.now < len(news)
    ]
    for own, stretch in found:
        before = list(_siblings(olds[own.ordinal], own.count))
        is_attached = all(element.getparent() is not None for element in stretch)
        if is_attached and len(before) == len(stretch) and all(map(is_same, before, stretch)):
            stretch[0].addprevious(stand_in := _stand_in(own.ordinal, own.count))
            stand_in.tail = "".join(element.tail or "" for element in stretch)
            for element in stretch:
                xml.remove(element)


def _siblings(first: Element, count: int) -> Iterator[Element]:
    yield first
    yield from islice(first.itersiblings("*"), count - 1)


def _stand_in(ordinal: int, count: int) -> Element:
    return xml.parse(_MARKUP % (ordinal, count))


def _element_count(data: bytes, start: int, end: int) -> int:
    """How many elements start in markup that has no comments, CDATA or processing instructions."""
    return data.count(b"<", start, end) - data.count(b"</", start, end)
