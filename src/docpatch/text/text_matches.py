"""Finds text in a document, and picks the range that an operation's `find` or `range` names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.protocol import utf16
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.text.model import FormatModel, format_model
from docpatch.text.needle import Hit, Needle
from docpatch.text.paragraph import Span, joined, narrowed
from docpatch.text.words import similarity

Range = Annotated[tuple[int, int], Meta(description="[start,end) in UTF-16 units.")]
Count = Annotated[int, Meta(ge=0)] | Literal["all"]

MOST_LISTED = 50
_CONTEXT = 40


class Match(msgspec.Struct, frozen=True):
    spans: list[Span]
    """One for each paragraph that the match lies in."""
    text: str
    """The text that was searched, in which `hit` counts."""
    hit: Hit


def matches(model: FormatModel, needle: Needle, scope: Node | None) -> Iterator[Match]:
    spans: Iterable[Span] = model.spans(scope) if scope else map(Span.whole, model.paragraphs_for(needle))
    for passage in _passages(spans) if needle.crosses_paragraphs else ([span] for span in spans):
        text = joined(passage)
        for hit in needle.hits(text):
            yield Match(narrowed(passage, hit.start, hit.end), text, hit)


def context(text: str, start: int, end: int) -> str:
    """A match with the words around it."""
    left, right = max(0, start - _CONTEXT), end + _CONTEXT
    return ("…" if left else "") + text[left:right] + ("…" if right < len(text) else "")


def require_count(
    model: FormatModel,
    needle: Needle,
    scope: Node | None,
    found: Sequence[Match],
    expected: Count,
    notes: Sequence[str] = (),
) -> None:
    if len(found) == expected or (expected == "all" and found):
        return
    nodes = [model.holder(match.spans[0].paragraph) for match in found[:MOST_LISTED]]
    listed = [
        [model.address(n), context(m.text, m.hit.start, m.hit.end)]
        for n, m in zip(nodes, found, strict=False)
    ]
    details = {
        "count": len(found),
        "candidates": list(dict.fromkeys(row[0] for row in listed)),
        "matches": listed,
    }
    advice = 'Add a "target", lengthen "find", or set "expect_count".'
    if not found:
        details = {"count": 0, "near": _near(model, needle, scope)}
        advice = "Copy the text from a read."
    where = f" in {model.path(scope)}" if scope else ""
    wanted = "" if expected == "all" else f", not {expected}"
    counted = f'"{excerpt(needle.find, 80)}" occurs {len(found)} times{where}{wanted}.'
    if notes and not found:
        counted, advice = (
            f'"{excerpt(needle.find, 80)}" is in no text that this can change.',
            "Address that place, or what a field shows at its source.",
        )
        notes = [note.replace("Also found", "Found") for note in notes]
    raise DocpatchError("COUNT_MISMATCH", " ".join([counted, *notes, advice]), **details)


def selected(
    edit: Edit, find: str | None, range_: Sequence[int] | None, count: Count = 1, **options: bool
) -> list[list[Span]]:
    """The text that `find`, `range` or else the whole target names: for each occurrence, its spans."""
    model, target = format_model(edit), edit.optional_target
    if find is not None and range_ is not None:
        raise DocpatchError("INVALID_REQUEST", 'Give "find" or "range", not both.')
    if find is not None:
        needle = Needle(find, **options)
        found = list(matches(model, needle, target))
        require_count(model, needle, target, found, count)
        return [match.spans for match in found]
    spans = model.spans(edit.target())
    return [spans if range_ is None else in_range(edit, spans, range_)]


def in_range(edit: Edit, spans: Sequence[Span], range_: Sequence[int]) -> list[Span]:
    require_unchanged(edit, spans)
    return narrowed(spans, *utf16.offsets(joined(spans), range_))


def require_unchanged(edit: Edit, spans: Sequence[Span]) -> None:
    """Offsets and whole replacements refer to the text as it was read."""
    if any(span.paragraph.element in edit.rewritten for span in spans):
        raise changed_earlier(joined(spans))


def changed_earlier(text: str) -> DocpatchError:
    message = (
        'An earlier operation of this patch changed that text. Use "find", or make one operation of the two.'
    )
    return DocpatchError("STALE_TARGET", message, current_text=excerpt(text), next_action="fix_request")


def _passages(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Runs of paragraphs with nothing between them."""
    for _, siblings in groupby(spans, lambda span: span.paragraph.element.getparent()):
        yield list(siblings)


def _near(model: FormatModel, needle: Needle, scope: Node | None) -> list[list[str]]:
    """The paragraphs that most resemble a text that was not found."""
    if scope:
        paragraphs = [span.paragraph for span in model.spans(scope)]
    else:
        words = sorted(needle.find.split(), key=len)[-2:]
        holding = (
            p
            for word in words
            for p in model.paragraphs_for(Needle(word, ignore_case=True))
            if word.lower() in p.text.lower()
        )
        paragraphs = list({paragraph.element: paragraph for paragraph in holding}.values())
    closest = sorted(paragraphs[:2000], key=lambda paragraph: -similarity(needle.find, paragraph.text))[:3]
    return [[model.address(model.holder(paragraph)), excerpt(paragraph.text, 300)] for paragraph in closest]
