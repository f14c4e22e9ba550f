"""Replaces the text of one or more paragraphs, touching only what differs."""

from collections.abc import Sequence
from itertools import pairwise

from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.alignment import common_ends, most_alike
from docpatch.text.content import Content, ParagraphFormat, RunFormat, is_set
from docpatch.text.paragraph import Paragraph, Span, joined, narrowed, with_endings
from docpatch.text.splice_plan import plan
from docpatch.text.words import difference, similarity

_MOST_COMPARED = 2500

_Line = list[Span]
"""What reads as one paragraph. It is several where the deletion of a paragraph's mark is tracked."""


def rewrite(edit: Edit, spans: Sequence[Span], contents: Sequence[Content]) -> list[Paragraph]:
    """Make `spans`, which follow one another, read as `contents`. Returns the paragraphs that hold them."""
    lines = [content.plain for content in contents]
    if len(_as_lines(spans)) < len(spans):
        placed = _rewrite_across(edit, spans, "\n".join(lines))
    elif (
        len(spans) == len(lines)
        or not all(span.is_whole for span in spans)
        or _is_regrouped([s.text for s in spans], lines)
    ):
        placed = _rewrite_in_order(edit, spans, lines)
    else:
        placed = _rewrite_aligned(edit, spans, contents)
    for line, content in zip(placed, contents, strict=True):
        _format(edit, line, content)
    return [line[0].paragraph for line in placed]


def fill(edit: Edit, paragraph: Paragraph, content: Content) -> None:
    """Write into a paragraph that `Paragraph.add` has just made."""
    rewrite(edit, [Span.whole(paragraph)], [content])
    edit.rewritten.discard(paragraph.element)


def apply_hunks(edit: Edit, changes: Sequence[tuple[Span, Sequence[Hunk]]]) -> list[Paragraph]:
    """Apply hunks to spans of one paragraph, splitting it at each new newline. Returns all its pieces."""
    paragraph = changes[0][0].paragraph
    placed_hunks, breaks, growth = [], [], 0
    for span, hunks in changes:
        for hunk in hunks:
            lines = hunk.text.split("\n")
            offset = span.start + hunk.start + growth
            breaks += [offset := offset + len(line) for line in lines[:-1]]
            growth += sum(map(len, lines)) - (hunk.end - hunk.start)
        placed_hunks += plan(span, [hunk._replace(text=hunk.text.replace("\n", "")) for hunk in hunks])
    paragraph.splice(edit, placed_hunks)
    return [paragraph, *reversed([paragraph.split(edit, offset) for offset in reversed(breaks)])]


def _replace(edit: Edit, span: Span, text: str) -> list[Paragraph]:
    return apply_hunks(edit, [(span, difference(span.text, text))])


def _is_regrouped(old: list[str], new: list[str]) -> bool:
    """Whether one paragraph's words are spread over several or gathered from them, with their formatting."""
    one, several = sorted((old, new), key=len)
    best = max(similarity(one[0], line) for line in several) if len(one) == 1 else 1
    return best < 1 and similarity(one[0], " ".join(several)) > best + 0.1


def _as_lines(spans: Sequence[Span]) -> list[_Line]:
    lines = [[spans[0]]]
    for span, following in pairwise(spans):
        if span.paragraph.ending(following.paragraph):
            lines.append([])
        lines[-1].append(following)
    return lines


def _rewrite_in_order(edit: Edit, spans: Sequence[Span], lines: list[str]) -> list[_Line]:
    """Pair lines with spans. The last span takes any lines left over; spans left over are joined up."""
    paired = min(len(spans), len(lines)) - 1
    placed = [
        _rewrite_across(edit, [span], line)[0] for span, line in zip(spans[:paired], lines, strict=False)
    ]
    return placed + _rewrite_across(edit, spans[paired:], "\n".join(lines[paired:]))


def _rewrite_across(edit: Edit, spans: Sequence[Span], text: str) -> list[_Line]:
    """Treat the spans as one text, splitting and joining paragraphs where its newlines come and go."""
    hunks, offset = difference(joined(spans), text), 0
    written: list[Span] = []
    joins = []
    for span, ending in with_endings(spans):
        end = offset + len(span.text)
        # A hunk's new text goes where it starts. An ending counts as its span's, and so does the very end.
        last = end if ending or span is spans[-1] else end - 1
        own = [
            Hunk(max(h.start - offset, 0), min(h.end, end) - offset, h.text if h.start >= offset else "")
            for h in hunks
            if h.start <= last and h.end >= offset
        ]
        tail = len(span.paragraph.text) - span.end
        parts = [Span.whole(paragraph) for paragraph in apply_hunks(edit, [(span, own)])]
        parts[0] = parts[0]._replace(start=span.start)
        parts[-1] = parts[-1]._replace(end=parts[-1].end - tail)
        written += parts
        if ending and any(h.start <= end < h.end for h in hunks):
            joins.append(len(written))
        offset = end + len(ending)
    for index in reversed(joins):
        first, second = written[index - 1 : index + 1]
        first.paragraph.join(edit, second.paragraph)
        if second.paragraph.element.getparent() is None:
            written[index - 1 : index + 1] = [first._replace(end=first.end + second.end)]
    return _as_lines(written)


def _rewrite_aligned(edit: Edit, spans: Sequence[Span], contents: Sequence[Content]) -> list[_Line]:
    """Edit the paragraphs that have a counterpart, add the new ones beside them, and remove the rest."""
    pairs = _aligned([span.text for span in spans], [content.plain for content in contents])
    first = spans[pairs[min(pairs)]].paragraph
    paragraphs: list[Paragraph] = []
    for index, content in enumerate(contents):
        if index in pairs:
            span = spans[pairs[index]]
        else:
            like = paragraphs[-1] if paragraphs else first
            span = Span.whole(like.add(edit, like.element, after=bool(paragraphs), style=content.style))
        paragraphs += _replace(edit, span, content.plain)
    for index in sorted(set(range(len(spans))) - set(pairs.values())):
        _replace(edit, spans[index], "")
        spans[index].paragraph.dissolve(edit)
    return [[Span.whole(paragraph)] for paragraph in paragraphs]


def _aligned(old: list[str], new: list[str]) -> dict[int, int]:
    """For new paragraphs, the old one that each most resembles, in order. The shorter list is paired whole."""
    head, tail = common_ends(old, new)
    pairs = {n: n for n in range(head)} | {len(new) - n: len(old) - n for n in range(1, tail + 1)}
    olds, news = range(head, len(old) - tail), range(head, len(new) - tail)
    if len(olds) * len(news) > _MOST_COMPARED:
        return pairs | dict(zip(news, olds, strict=False))
    least, most = sorted((0, len(old) - len(new)))

    def likeness(i: int, j: int) -> float:
        """One more pair outweighs any similarity, so only the longer list's extra paragraphs are passed over."""
        return _MOST_COMPARED + similarity(old[i], new[j]) if least <= i - j <= most else 0

    return pairs | {j: i for i, j in most_alike(olds, news, likeness)}


def _format(edit: Edit, line: _Line, content: Content) -> None:
    if is_set(content, ParagraphFormat):
        line[0].paragraph.format(edit, content)
    start = 0
    for run in content.runs or ():
        if run.text and is_set(run, RunFormat):
            for span in narrowed(line, start, start + len(run.text)):
                span.paragraph.format_runs(edit, span.start, span.end, run)
        start += len(run.text)
