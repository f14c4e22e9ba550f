"""The `search` command's listing."""

from collections.abc import Iterator
from functools import partial

from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.utf16 import units
from docpatch.text import text_matches
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Span, joined


def listing(model: FormatModel, needle: Needle, scope: Node | None) -> Listing:
    found = list(_found(model, needle, scope))
    rows = (partial(_row, *place) for place in found)
    return Listing(["at", "text", "range"], rows, ["match", "paragraph"], {"count": len(found)})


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
