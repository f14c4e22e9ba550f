"""Reads a Word paragraph as words, markers, links and fields, and finds where two such readings differ."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from docpatch.compare import word_content, word_ties
from docpatch.compare.facts import Facts, Side
from docpatch.compare.word_side import boxes
from docpatch.package import fields
from docpatch.package.namespaces import MC, W
from docpatch.package.xml import Element
from docpatch.text import alignment, words
from docpatch.text.stream import Deleted, Edge, Marker, Piece, formatting
from docpatch.word.paragraphs import reader

_OPAQUE = (W.ruby, MC.AlternateContent)


Item = Piece | Deleted | Marker | Edge


class Leaves:
    """A paragraph's characters, markers and edges. Dividing runs changes neither their number nor their order."""

    def __init__(self, paragraph: Element) -> None:
        self.items = [item for item in reader.read(paragraph).items if isinstance(item, Item)]
        sizes = (len(item.text) if isinstance(item, Piece | Deleted) else 1 for item in self.items)
        self.starts = list(accumulate(sizes, initial=0))
        """The number of each item's first leaf, and then the number of all leaves."""

    def __len__(self) -> int:
        return self.starts[-1]

    def number(self, leaf: int) -> int:
        """That of the item which the leaf belongs to."""
        return bisect_right(self.starts, leaf) - 1

    def item(self, leaf: int) -> Item:
        return self.items[self.number(leaf)]

    def within(self, start: int, stop: int) -> Iterator[tuple[int, int, Item]]:
        """Each item that has some of these leaves, with the first of those and their end."""
        for n in range(self.number(start), bisect_left(self.starts, stop)) if start < stop else ():
            yield max(self.starts[n], start), min(self.starts[n + 1], stop), self.items[n]


class Unit(NamedTuple):
    """Leaves that are kept or replaced as one."""

    key: Hashable
    start: int
    stop: int
    inner: "tuple[Unit, ...] | None" = None
    """What a link or control holds, or a field's result. It starts at `inner_start`."""
    inner_start: int = 0


class _Word(NamedTuple):
    text: str
    state: Hashable


class Hunk(NamedTuple):
    olds: range
    news: range
    keys: tuple[Hashable, ...]


class Edits(NamedTuple):
    """How one reading becomes another, in numbers of leaves."""

    hunks: list[Hunk]
    kept: list[tuple[range, int]]
    """Stretches of old leaves that stay, each with the number that its first one has now."""
    starts: dict[int, int]
    stops: dict[int, int]
    """Where each kept unit starts and stops in the old reading, and in the new."""


class Reading:
    """For a redline, pending insertions count as text and pending deletions are passed over."""

    def __init__(
        self, side: Side, paragraph: Element, box_names: dict[Element, Element] | None = None
    ) -> None:
        self.side, self._part = side, side.package.part_of(paragraph) or ""
        self._box_names = box_names or {}
        self.leaves = Leaves(paragraph)
        self.units = tuple(self._units(0, len(self.leaves)))

    def formatting(self, item: Item) -> Facts:
        facts = self.side.formatting_facts(
            None if isinstance(item, Edge) else formatting(item.run), self._part
        )
        if isinstance(item, Piece | Deleted):
            return word_content.in_effect(self.side, facts, item.text)
        return facts

    def _units(self, start: int, stop: int) -> Iterator[Unit]:
        index = start
        while index < stop:
            item = self.leaves.item(index)
            if isinstance(item, Edge):
                units = [self._wrapper(index, item)]
            elif isinstance(item, Marker):
                units = [self._field(index, stop) or Unit(self._marker(item), index, index + 1)]
            else:
                units = self._words(index, stop)
            yield from (unit for unit in units if unit.key is not None)
            index = units[-1].stop

    def _tracking(self, item: Piece | Deleted | Marker) -> Hashable:
        """None for what a redline passes over."""
        if self.side.purpose == "review":
            return tuple((str(revision.tag), revision.get(W.author)) for revision in item.revisions)
        return None if any(revision.tag in reader.REMOVED for revision in item.revisions) else ()

    def _words(self, start: int, stop: int) -> list[Unit]:
        def state(item: Item) -> Hashable:
            if not isinstance(item, Piece | Deleted):
                return "marker"
            if (tracking := self._tracking(item)) is None:
                return None
            return tracking, word_content.character_facts(self.side, self._part, item.element)

        own, stretch = next(groupby((item for _, _, item in self.leaves.within(start, stop)), state))
        found = []
        for token in words.tokens("".join(getattr(item, "text", "") for item in stretch)):
            found.append(Unit(None if own is None else _Word(token, own), start, start := start + len(token)))
        return found

    def _marker(self, item: Marker) -> Hashable:
        element, tracking = item.element, self._tracking(item)
        if tracking is None:
            return None
        if element.tag in word_ties.RANGES:
            is_settled = self.side.purpose != "review" and element.tag not in (W.permStart, W.permEnd)
            return None if is_settled else (element.tag, element.get(W.author), element.get(W.name), tracking)
        if element.tag in word_ties.NAMING:
            name = word_ties.name_of(self.side, element)
            return None if name == ("bookmark", "_GoBack") else (element.tag, name, tracking)
        if element.tag in (W.instrText, W.delInstrText):
            return "code", element.text, tracking
        facts = self.side.facts(element, self._part, (W.txbxContent,))
        facts += word_content.unlike_copies(self.side, self._part, element)
        held = tuple(self._box_names.get(box, box) for box in boxes(element))
        return (str(element.tag), facts, held, tracking) if facts else None

    def _wrapper(self, start: int, edge: Edge) -> Unit:
        later = self.leaves.within(start + 1, len(self.leaves))
        stop = next(index for index, _, item in later if item.element is edge.element)
        element = edge.element
        if element.tag in _OPAQUE:
            return Unit(self.side.facts(element, self._part), start, stop + 1)
        key = str(element.tag), word_content.wrapper_facts(self.side, self._part, element)
        return Unit(key, start, stop + 1, tuple(self._units(start + 1, stop)), start + 1)

    def _field(self, start: int, stop: int) -> Unit | None:
        """A field that starts here. If it ends in another paragraph, only its code."""
        first = self.leaves.item(start)
        if (
            first.element.get(W.fldCharType) != "begin"
            or not isinstance(first, Marker)
            or self._tracking(first) is None
        ):
            return None
        parser, depth = fields.FieldParser(), 0
        field = parser.read(first.element)
        result = end = None
        for index, _, item in self.leaves.within(start + 1, stop):
            depth += (1 if item.is_opening else -1) if isinstance(item, Edge) else 0
            if (
                not isinstance(item, Marker)
                or item.element.tag not in fields.LEAVES
                or self._tracking(item) is None
            ):
                continue
            if parser.read(item.element) is field and not depth:
                kind = item.element.get(W.fldCharType)
                result = index + 1 if kind == "separate" else result
                if kind == "end":
                    end = index
                    break
        if (code_end := result or end) is None:
            return None
        code = (item for _, _, item in self.leaves.within(start, code_end))
        said = "".join(item.text if isinstance(item, Piece) else item.element.text or "" for item in code)
        key = self._marker(first), said.strip(), end is None, result is None
        if end is None or result is None:
            return Unit(key, start, code_end if end is None else end + 1)
        return Unit(key, start, end + 1, tuple(self._units(result, end)), result)


def edits(old: Reading, new: Reading) -> Edits:
    found = Edits([], [], {}, {0: 0})
    _compare(old.units, new.units, (0, 0), found)
    return found


def _compare(olds: tuple[Unit, ...], news: tuple[Unit, ...], origins: tuple[int, int], found: Edits) -> None:
    pairs = _kept(olds, news)
    gaps = alignment.gaps(pairs, range(len(olds)), range(len(news)))
    for (gone, come), pair in zip(gaps, [*pairs, None], strict=True):
        if gone or come:
            before, after = _stretch(olds, gone, origins[0]), _stretch(news, come, origins[1])
            sides = olds[gone.start : gone.stop], news[come.start : come.stop]
            if gone and come and (letters := _letter_by_letter(*sides)):
                _compare(*letters, (before.start, after.start), found)
            else:
                found.hunks.append(Hunk(before, after, tuple(unit.key for unit in sides[1])))
        if pair is None:
            return
        old, new = olds[pair[0]], news[pair[1]]
        found.starts[old.start], found.stops[old.stop] = new.start, new.stop
        if old.inner is not None and new.inner is not None:
            found.stops[old.inner_start] = new.inner_start
            _compare(old.inner, new.inner, (old.inner_start, new.inner_start), found)
        elif old.stop - old.start == new.stop - new.start:
            _keep(found.kept, old, new)


def _keep(kept: list[tuple[range, int]], old: Unit, new: Unit) -> None:
    last, now = kept[-1] if kept else (range(0), -1)
    if (last.stop, now + len(last)) == (old.start, new.start):
        kept[-1] = range(last.start, old.stop), now
    else:
        kept.append((range(old.start, old.stop), new.start))


def _letter_by_letter(
    olds: tuple[Unit, ...], news: tuple[Unit, ...]
) -> tuple[tuple[Unit, ...], tuple[Unit, ...]] | None:
    """The units with words taken apart, if those differ only in that a marker stands inside one."""

    def letters(unit: Unit) -> list[Unit]:
        if not isinstance(word := unit.key, _Word):
            return [unit]
        return [Unit(word._replace(text=own), at, at + 1) for at, own in enumerate(word.text, unit.start)]

    old, new = (tuple(own for unit in side for own in letters(unit)) for side in (olds, news))
    texts = [[own.key for own in side if isinstance(own.key, _Word)] for side in (old, new)]
    return (old, new) if texts[0] == texts[1] and len(old + new) > len(olds + news) else None


def _stretch(units: tuple[Unit, ...], indexes: range, origin: int) -> range:
    if indexes:
        return range(units[indexes[0]].start, units[indexes[-1]].stop)
    at = units[indexes.start - 1].stop if indexes.start else origin
    return range(at, at)


def _kept(olds: tuple[Unit, ...], news: tuple[Unit, ...]) -> list[alignment.Pair]:
    """Spaces are kept only beside kept words, so that a rewritten phrase is one hunk."""

    def is_space(key: Hashable) -> bool:
        return isinstance(key, _Word) and key.text.isspace()

    old, new = [unit.key for unit in olds], [unit.key for unit in news]
    old_at, new_at = ([n for n, key in enumerate(side) if not is_space(key)] for side in (old, new))
    solid = [old[n] for n in old_at], [new[n] for n in new_at]
    pairs = [(old_at[i], new_at[j]) for i, j in words.matches(*solid)]
    for gone, come in list(alignment.gaps(pairs, range(len(old)), range(len(new)))):
        before, after = old[gone.start : gone.stop], new[come.start : come.stop]
        head, tail = (len(gone), 0) if before == after else alignment.common_ends(before, after)
        pairs += [(gone[n], come[n]) for n in (*range(head), *range(-tail, 0))]
    return sorted(pairs)
