"""Plain text for several paragraphs, in which words go from one paragraph to another."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text import atom_writer, moved_words, placement
from docpatch.text.marks import Reading
from docpatch.text.model import format_model
from docpatch.text.paragraph import Span, joined, with_endings
from docpatch.text.splice_plan import MarksNeededError
from docpatch.text.thing_places import DoubtError
from docpatch.text.words import similarity, tokens

_MOST_COMPARED = 50
_CLAIM = 4
"""How many words before a note's mark tell its claim from others."""


def rearrange(edit: Edit, spans: Sequence[Span], lines: Sequence[str]) -> bool:
    """Returns False, having done nothing, unless some of the paragraphs have merely changed places."""
    changed = [n for n, line in enumerate(lines) if line != spans[n].text]
    order = list(range(len(lines)))
    for n in changed if len(changed) <= _MOST_COMPARED else ():
        scores = {other: similarity(spans[other].text, lines[n]) + 0.25 * (other == n) for other in changed}
        order[n] = best if scores[best := max(scores, key=scores.__getitem__)] >= 0.5 else n
    if len(set(order)) < len(order) or order == sorted(order):
        return False
    try:
        placed = {
            source: placement.place(format_model(edit), [(spans[source], [Hunk(0, spans[source].end, line)])])
            for source, line in zip(order, lines, strict=True)
        }
    except DoubtError:
        return False
    atom_writer.write(
        edit, [placed[n][0] for n in range(len(order))], [placed[source][1] for source in order]
    )
    return True


def require_none(edit: Edit, spans: Sequence[Span], lines: Sequence[str], pairs: dict[int, int]) -> None:
    """Refuse if marked words leave their paragraph for another. `pairs` has the old paragraph of each line."""
    olds, folded = (
        [" ".join(moved_words.words_of(text)) for text in side] for side in ([s.text for s in spans], lines)
    )
    successors = {old: folded[new] for new, old in pairs.items()}
    were = [olds[pairs[n]] if n in pairs else "" for n in range(len(lines))]
    for index, span in enumerate(spans):
        if olds[index] == successors.get(index):
            continue
        for claim in moved_words.claims(Reading(format_model(edit).markup(span.paragraph))):
            phrase = " ".join(claim.words or claim.sentence[-_CLAIM:])
            has_left = len(phrase) > 3 and phrase not in successors.get(index, "")
            if has_left and any(
                phrase in line and phrase not in was for line, was in zip(folded, were, strict=True)
            ):
                raise MarksNeededError(span.paragraph.node)


def require_in_order(spans: Sequence[Span], hunks: Sequence[Hunk]) -> None:
    """Refuse if, while paragraphs are joined or split, words also go from one of them to another."""
    text, starts = (
        joined(spans),
        list(accumulate(len(span.text + ending) for span, ending in with_endings(spans))),
    )

    def words(part: str) -> set[str]:
        return {
            word for word in tokens(part.casefold()) if len(word) > 3 or (word.isalpha() and word > "\u2e80")
        }

    arrivals = {word: bisect_right(starts, hunk.start) for hunk in hunks for word in words(hunk.text)}
    for hunk in hunks:
        for number in range(
            bisect_right(starts, hunk.start), min(bisect_right(starts, hunk.end - 1) + 1, len(spans))
        ):
            start = max(hunk.start, starts[number - 1] if number else 0)
            if any(
                arrivals.get(word, number) != number
                for word in words(text[start : min(hunk.end, starts[number])])
            ):
                raise MarksNeededError(*(span.paragraph.node for span in spans))
