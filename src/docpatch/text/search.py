"""The `search` command's listing."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.utf16 import units
from docpatch.text import text_matches
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Span, joined

_AROUND = 32


def listing(model: FormatModel, needle: Needle, scope: Node | None, *, compact: bool = False) -> Listing:
    found = list(_found(model, needle, scope))
    if compact:
        passages = (partial(_passages, list(group)) for _, group in groupby(found, lambda place: place[0]))
        return Listing(["at", "text"], passages, summary={"count": len(found)})
    rows = (partial(_row, *place) for place in found)
    return Listing(["at", "text", "range"], rows, ["match", "paragraph"], {"count": len(found)})


def holders(model: FormatModel, needle: Needle, scope: Node | None) -> list[Node]:
    """Each paragraph, or other holder of text, that has a match."""
    return list(dict.fromkeys(node for node, *_ in _found(model, needle, scope)))


def _passages(places: list[tuple[Node, str, int, int]]) -> Row:
    """All the matches in one text, each with a few whole words around it."""
    node, text = places[0][:2]
    shown, end = "", 0
    for _, _, first, last in places:
        start = text.find(" ", first - _AROUND, first) + 1 or first - _AROUND if first > _AROUND else 0
        stop = max(text.rfind(" ", last, last + _AROUND), 0) or last + _AROUND
        stop = len(text) if last + _AROUND >= len(text) else stop
        shown += ("…" if start > end else "") + text[max(start, end) : stop]
        end = max(end, stop)
    return {"at": node, "text": shown + ("…" if end < len(text) else "")}


def _found(model: FormatModel, needle: Needle, scope: Node | None) -> Iterator[tuple[Node, str, int, int]]:
    seen = False
    for match in text_matches.matches(model, needle, scope):
        first, last = match.spans[0], match.spans[-1]
        node = model.holder(first.paragraph)
        if first is not last:
            node = model.between(first.paragraph.node, last.paragraph.node)
        text = joined([Span.whole(span.paragraph) for span in match.spans])
        yield node, text, first.start, first.start + match.hit.end - match.hit.start
        seen = True
    if scope is None:
        others = list(model.texts_aside(needle))
    else:
        others = [] if seen or model.spans(scope) else [(scope, model.text(scope))]
    for node, text in others:
        yield from ((node, text, hit.start, hit.end) for hit in needle.hits(text))


def _row(node: Node, text: str, start: int, end: int) -> Row:
    return {
        "at": node,
        "text": text_matches.context(text, start, end),
        "range": [units(text[:start]), units(text[:end])],
        "match": text[start:end],
        "paragraph": text,
    }
