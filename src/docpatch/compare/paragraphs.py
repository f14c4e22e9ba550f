"""Compares two paragraphs, of either format, however their text is split into runs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from docpatch.compare.descriptions import shown
from docpatch.compare.difference import Aspect, Difference
from docpatch.compare.facts import Facts, apart, contrast, differing
from docpatch.protocol.model import Node
from docpatch.text import words

REVISION = "revision"
PARAGRAPH_MARK = "paragraph mark"
_QUOTED = 40
_ASPECTS: dict[str, Aspect] = {"bookmark": "anchors", "comment anchor": "anchors", "section": "section"}


class Item(NamedTuple):
    """Something among the characters: a picture, a marker, or the edge of a link."""

    kind: str
    offset: int
    facts: Facts
    """Empty for the end of something."""


class Content:
    def __init__(self, properties: Facts) -> None:
        self.properties = properties
        self.style = ""
        self.text = ""
        self.original = ""
        """The text with tracked changes rejected."""
        self.items: list[Item] = []
        self.starts: list[int] = []
        self.formats: list[Facts] = []

    def add(self, text: str, formatting: Facts) -> None:
        if text and self.formats[-1:] != [formatting]:
            self.starts.append(len(self.text))
            self.formats.append(formatting)
        self.text += text

    def mark(self, kind: str, facts: Facts = ()) -> None:
        self.items.append(Item(kind, len(self.text), facts))

    def holds(self) -> list[str]:
        """The things in it that its text does not show."""
        found = []
        for kind, _, facts in (item for item in self.items if item.facts):
            if kind != REVISION:
                found.append(f"{kind}: {shown(facts)}" if kind in ("link", "field") else kind)
            elif self.text:
                found.append(facts[0])
        return found + ([] if self.text else list(self.facts_of(REVISION)))

    def facts_of(self, kind: str) -> Facts:
        own = [item.facts for item in self.items if item.kind == kind and item.facts]
        if kind != REVISION:
            return tuple(line for facts in own for line in facts)
        # A revision's first fact says who did what, and the second to what.
        with_text = {by for by, what in own if what != PARAGRAPH_MARK}
        marks = {by for by, what in own if what == PARAGRAPH_MARK}
        return tuple(
            f"{by}: {what.removeprefix('text ')}{' ¶' if by in marks and by in with_text else ''}"
            for by, what in own
            if what != PARAGRAPH_MARK or by not in with_text
        )


def compare(old: Node, new: Node, before: Content, after: Content) -> Iterator[Difference]:
    is_same_text = before.text == after.text
    kinds = dict.fromkeys(item.kind for item in (*before.items, *after.items))
    if not is_same_text:
        is_tracked = REVISION in kinds and before.original == after.original and _keeps_authors(before, after)
        moves = _revisers(after) - _revisers(before) if is_tracked else ()
        note = "; ".join(sorted(by for by in moves if by.startswith("moved")))
        yield Difference(
            "tracked" if is_tracked else "text", old, new, before.text, after.text, note, aspect="content"
        )
        if is_tracked:
            del kinds[REVISION]
    # New words come with their formatting, so the two cannot be taken apart.
    aspect: Aspect = "formatting" if is_same_text else "content"
    reformatted = [each._replace(aspect=aspect) for each in _compare_formatting(old, new, before, after)]
    # The paragraph's mark is formatted along with its text, which one row says well enough.
    properties = (
        tuple(line for line in side.properties if not (reformatted and line.startswith("pPr/rPr/")))
        for side in (before, after)
    )
    yield from differing("format" if before.style == after.style else "style", old, new, *properties)
    yield from reformatted
    for kind in kinds:
        olds, news = ([item for item in side.items if item.kind == kind] for side in (before, after))
        lines = before.facts_of(kind), after.facts_of(kind)
        aspect = _ASPECTS.get(kind, "content")
        if lines[0] != lines[1]:
            yield from differing(kind, old, new, *lines, aspect=aspect)
        elif is_same_text and olds != news:
            was, now = (f"at {[item.offset for item in items]}" for items in (olds, news))
            yield Difference(kind, old, new, was, now, aspect=aspect)


def _keeps_authors(before: Content, after: Content) -> bool:
    """Whether tracked changes were only added, and none accepted, rejected or given to someone else."""
    return bool(_revisers(after)) and _revisers(before) <= _revisers(after)


def _revisers(content: Content) -> set[str]:
    return {item.facts[0] for item in content.items if item.kind == REVISION and item.facts}


def _compare_formatting(old: Node, new: Node, before: Content, after: Content) -> Iterator[Difference]:
    if len({*before.formats, *after.formats}) < 2 or not before.text:
        return
    found: dict[tuple[Facts, Facts], list[range]] = {}
    for formatting, stretch, now in _stretches(before, after):
        if formatting != now:
            ranges = found.setdefault(apart(formatting, now), [])
            start = ranges.pop().start if ranges and ranges[-1].stop == stretch.start else stretch.start
            ranges.append(range(start, stretch.stop))
    for lines, ranges in found.items():
        was, has = contrast(*lines)
        quoted = ", ".join(_quoted(after.text[each.start : each.stop]) for each in ranges)
        yield Difference(
            "format", old, new, was, f"{has} on {quoted}" if has else f"gone from {quoted}", lines=lines
        )


def _stretches(before: Content, after: Content) -> Iterator[tuple[Facts, range, Facts]]:
    """Each stretch of the new text that has one formatting, with the formatting that it had or would have taken."""
    old_at = new_at = 0
    known = set(before.formats)
    for hunk in [*words.difference(before.text, after.text), None]:
        kept = (hunk.start if hunk else len(before.text)) - old_at
        cuts = {0, kept}
        for side, at in ((before, old_at), (after, new_at)):
            inside = side.starts[bisect_right(side.starts, at) : bisect_right(side.starts, at + kept)]
            cuts.update(start - at for start in inside)
        edges = sorted(cuts)
        for first, last in pairwise(edges):
            stretch = range(new_at + first, new_at + last)
            yield _formatting_at(before, old_at + first), stretch, _formatting_at(after, stretch.start)
        if hunk:
            new_at += kept
            end = new_at + len(hunk.text)
            edges = [
                new_at,
                *after.starts[bisect_right(after.starts, new_at) : bisect_left(after.starts, end)],
                end,
            ]
            for first, last in pairwise(edges):
                if first < last and (formatting := _formatting_at(after, first)) not in known:
                    yield _formatting_at(before, hunk.start), range(first, last), formatting
            old_at, new_at = hunk.end, end


def _formatting_at(content: Content, offset: int) -> Facts:
    return content.formats[bisect_right(content.starts, offset) - 1]


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _QUOTED else f'"{text[: _QUOTED // 2]}…{text[-_QUOTED // 2 :]}"'
