"""Replaces the text of one or more paragraphs, touching only what differs."""

from collections.abc import Sequence
from itertools import pairwise

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.text.alignment import common_ends, most_alike
from docpatch.text.content import Content, MarkedLine, ParagraphFormat, RunFormat, is_set
from docpatch.text.hunk_writer import apply_hunks, split_at
from docpatch.text.paragraph import Paragraph, Span, joined, narrowed, with_endings
from docpatch.text.words import difference, similarity

_MOST_COMPARED = 2500

_Line = list[Span]
"""What reads as one paragraph. It is several where the deletion of a paragraph's mark is tracked."""


def rewrite(edit: Edit, spans: Sequence[Span], contents: Sequence[Content]) -> list[Paragraph]:
    """Make `spans`, which follow one another, read as `contents`. Returns the paragraphs that hold them."""
    lines = [content.plain for content in contents]
    parts = [content.parts for content in contents if isinstance(content, MarkedLine)]
    if not spans[0].paragraph.holds_marks and any(part.around or part.tag for own in parts for part in own):
        raise DocpatchError("UNSUPPORTED_OPERATION", "That is stored as plain text, and takes no tags.")
    if parts == [[]] and len(spans) == 1 and not spans[0].is_whole:
        with (
            edit.guessing()
        ):  # As in plain text, a note goes with its sentence, though it stands just outside.
            placed = _rewrite_in_order(edit, spans, lines)
    elif parts and spans[0].paragraph.holds_marks:
        placed = _rewrite_marked(edit, spans, contents)
    elif len(_as_lines(spans)) < len(spans):
        placed = _rewrite_across(edit, spans, "\n".join(lines))
    elif len(spans) > 1 and _moves_lines(edit, spans, lines):
        placed = [[Span.whole(span.paragraph)] for span in spans]
    elif len(spans) == len(lines) and any(
        is_set(run, RunFormat) for own in contents for run in own.runs or ()
    ):
        placed = [
            _rewrite_across(edit, [span], line, states_formatting=True)[0]
            for span, line in zip(spans, lines, strict=True)
        ]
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


def _moves_lines(edit: Edit, spans: Sequence[Span], lines: list[str]) -> bool:
    """If the lines are the paragraphs in another order, write them so that their marks go along."""
    if not all(span.is_whole for span in spans) or all(
        span.paragraph.is_plain(0, span.end, 1) for span in spans
    ):
        return False
    from docpatch.text import line_moves

    old = [span.text for span in spans]
    if len(old) == len(lines) and line_moves.rearrange(edit, spans, lines):
        return True
    if edit.is_interactive and not _is_regrouped(old, lines):
        pairs = dict(enumerate(range(len(old)))) if len(old) == len(lines) else _aligned(old, lines)
        line_moves.require_none(edit, spans, lines, pairs)
    return False


def _rewrite_marked(edit: Edit, spans: Sequence[Span], contents: Sequence[Content]) -> list[_Line]:
    """Each span takes its line; then paragraphs are split off, joined or removed so that the number fits."""
    from docpatch.protocol import tags
    from docpatch.text import marked_rewriter

    lines = [own.parts if isinstance(own, MarkedLine) else [tags.Part(own.plain, ())] for own in contents]
    spare: list[Span] = []
    if (
        spans[0].within is not None
        and not spans[0].text
        and not "".join(own.plain for own in contents).isspace()
    ):
        apply_hunks(
            edit, [(spans[0], [Hunk(0, 0, contents[0].plain)])]
        )  # An empty control has no place for atoms.
        spans = [spans[0]._replace(end=spans[0].end + len(contents[0].plain))]
    elif len(spans) != len(lines) and all(span.is_whole for span in spans):
        spans, spare = _with_counterparts(edit, spans, contents)
    shares = [lines[n : n + 1 if n < len(spans) - 1 else None] or [[]] for n in range(len(spans))]
    written = marked_rewriter.write(
        edit, [*zip(spans, shares, strict=True), *((span, [[]]) for span in spare)]
    )
    for span in spare:
        span.paragraph.dissolve(edit)
    placed: list[_Line] = []
    for span, breaks in written[: len(spans)]:
        parts = _parts(span, len(span.paragraph.text) - span.end, split_at(edit, span.paragraph, breaks))
        placed += [[part] for part in parts]
    for (first,), (second,) in reversed(list(pairwise(placed[len(lines) - 1 :]))):
        first.paragraph.join(edit, second.paragraph)
    for content, (span,) in zip(contents, placed, strict=False):
        content.text = span.text if isinstance(content, MarkedLine) else content.text
    return placed[: len(lines)]


def _parts(span: Span, tail: int, paragraphs: list[Paragraph]) -> list[Span]:
    """What a span has become in the pieces of its paragraph. `tail` is the length of the text after it."""
    parts = [Span.whole(paragraph) for paragraph in paragraphs]
    parts[0] = parts[0]._replace(start=span.start)
    parts[-1] = parts[-1]._replace(end=parts[-1].end - tail)
    return parts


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


def _rewrite_across(
    edit: Edit, spans: Sequence[Span], text: str, *, states_formatting: bool = False
) -> list[_Line]:
    """Treat the spans as one text, splitting and joining paragraphs where its newlines come and go."""
    hunks, offset = difference(joined(spans), text), 0
    if (
        edit.is_interactive
        and len(spans) > 1
        and not all(s.paragraph.is_plain(s.start, s.end, 1) for s in spans)
    ):
        from docpatch.text import line_moves

        line_moves.require_in_order(spans, hunks)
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
        written += _parts(span, tail, apply_hunks(edit, [(span, own)], states_formatting=states_formatting))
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
    holders, spare = _with_counterparts(edit, spans, contents)
    for span, content in zip(holders, contents, strict=True):
        _replace(edit, span, content.plain)
    for span in spare:
        _replace(edit, span, "")
        span.paragraph.dissolve(edit)
    return [[Span.whole(span.paragraph)] for span in holders]


def _with_counterparts(
    edit: Edit, spans: Sequence[Span], contents: Sequence[Content]
) -> tuple[list[Span], list[Span]]:
    """A paragraph for each content, added if none resembles it; and the paragraphs that are left over."""
    pairs = _aligned([span.text for span in spans], [content.plain for content in contents])
    first = spans[pairs[min(pairs)]].paragraph
    holders: list[Span] = []
    for index, content in enumerate(contents):
        if index in pairs:
            holders.append(spans[pairs[index]])
        else:
            like = holders[-1].paragraph if holders else first
            holders.append(Span.whole(like.add(edit, like.element, after=bool(holders), style=content.style)))
    return holders, [spans[index] for index in sorted(set(range(len(spans))) - set(pairs.values()))]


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
