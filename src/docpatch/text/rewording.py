"""A paragraph before and after a rewrite in plain text, with its old words matched to the new."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docpatch.protocol.hunks import Hunk, spliced
from docpatch.text.marks import Formatting, Mark, Reading
from docpatch.text.word_matching import STOPS, Matching, Word, words_in


class Style(NamedTuple):
    formatting: Formatting
    around: tuple[Mark, ...] = ()


class Region(NamedTuple):
    """The indexes of the old and new words in one edited span."""

    old: range
    new: range
    is_whole: bool


class Rewording:
    def __init__(self, reading: Reading, spans: Sequence[Hunk]) -> None:
        self.reading = reading
        self.old_text, self.spans = reading.paragraph.text, spans
        self.text = spliced(self.old_text, spans)
        self.characters = [atom for atom in reading.atoms for _ in atom.text]
        """The atom of each old character."""
        self.untouched: dict[int, int] = {}
        """The old offset of each new character outside the spans."""
        self.lead_in = -1
        """The index of the colon or stop that ends a lead-in."""
        self.regions: list[Region] = []
        self.matching = self._match()

    def _match(self) -> Matching:
        edges = sorted(
            {e for a in self.reading.atoms if a.thing and a.text for e in (a.start, a.start + len(a.text))}
        )
        old: list[Word] = []
        new: list[Word] = []
        fixed, position, growth = [], 0, 0
        for span in (*self.spans, Hunk(len(self.old_text), len(self.old_text), "")):
            for word in self._old_words(edges, position, span.start):
                fixed.append((len(old), len(new)))
                old.append(word)
                new.append(word._replace(start=word.start + growth, end=word.end + growth))
            self.untouched |= {offset + growth: offset for offset in range(position, span.start)}
            i, j = len(old), len(new)
            old += self._old_words(edges, span.start, span.end)
            new += words_in(self.text, span.start + growth, span.start + growth + len(span.text))
            is_whole = (span.start, span.end) == (0, len(self.old_text))
            self.regions.append(Region(range(i, len(old)), range(j, len(new)), is_whole))
            position, growth = span.end, growth + len(span.text) - (span.end - span.start)
        matching = self.matching = Matching(old, new)
        for pair in fixed:
            matching.pair(*pair)
        marked = {i for i in range(len(old)) if self.style(i) != Style(self.reading.base)}
        for region in self.regions:
            matching.match_phrases(region.old, region.new, marked)
        self._match_lead_in()
        matching.finish()
        return matching

    def _old_words(self, edges: list[int], start: int, end: int) -> Iterator[Word]:
        inside = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
        for first, last in pairwise([start, *inside, end]):
            yield from words_in(self.old_text, first, last)

    def _match_lead_in(self) -> None:
        """A label in a formatting of its own ends at its colon or stop, in any language."""
        matching = self.matching
        old, new = matching.old, matching.new
        end = next((i for i in range(len(old)) if self.style(i) != self.style(0)), 0)
        for i in (end - 1, end) if end else ():
            if i and (old[i].key == ":" or old[i].key in STOPS) and i < len(old) - 1:
                earlier = sum(word.key == old[i].key for word in old[:i])
                j = next(iter([j for j, word in enumerate(new) if word.key == old[i].key][earlier:]), -1)
                if 0 < j < len(new) - 1 and i not in matching.target and j not in matching.source:
                    matching.pair(i, j)
                self.lead_in = i if i in matching.target else -1
                return

    def style(self, index: int) -> Style:
        """The main one of an old word."""
        word = self.matching.old[index]
        first, last = self.characters[word.start], self.characters[word.end - 1]
        return Style(*first[1:3]) if first[1:3] == last[1:3] else self.main([word])

    def main(self, words: Sequence[Word]) -> Style:
        """Visible and ordinary text outweighs any other, and letters outweigh punctuation."""
        lengths: Counter[Style] = Counter()
        for word in words:
            for atom in self.characters[word.start : word.end]:
                lengths[Style(*atom[1:3])] += 100 if word.is_word else 1
        return max(lengths, key=lambda style: (not style.formatting.is_special, lengths[style]))

    def region_of(self, index: int) -> Region:
        return self.regions[bisect_left(self.regions, index + 1, key=lambda region: region.new.stop)]


def gap(words: Sequence[Word], before: int, text: str) -> tuple[int, int]:
    """The white space after so many words."""
    return words[before - 1].end if before else 0, words[before].start if before < len(words) else len(text)
