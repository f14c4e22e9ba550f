"""The `search` command's listing."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.utf16 import units
from docpatch.text import text_matches
from docpatch.text.model import FormatModel
from docpatch.text.needle import Needle
from docpatch.text.paragraph import Span, joined

_AROUND = 32
_MOST_UNFOLDED, _FREQUENT, _EXAMPLES, _MOST_PLACES = 15, 8, 2, 20
_LETTERS = r"[^\W\u2e80-\U0010ffff]{0,30}"  # Chinese and Japanese have no spaces at which a word would end.

_Place = tuple[Node, str, int, int]


def listing(model: FormatModel, needle: Needle, scope: Node | None, *, compact: bool = False) -> Listing:
    found = list(places(model, needle, scope))
    if compact:
        groups = [list(group) for _, group in groupby(found, lambda place: place[0])]
        summary: dict[str, object] = {"count": len(found)}
        if scope is None and len(groups) > _MOST_UNFOLDED:
            groups, folded = _folded(model, groups)
            summary |= folded
        return Listing(["at", "text"], (partial(_passages, group) for group in groups), summary=summary)
    rows = (partial(_row, *place) for place in found)
    return Listing(["at", "text", "range"], rows, ["match", "paragraph"], {"count": len(found)})


def holders(model: FormatModel, needle: Needle, scope: Node | None) -> list[Node]:
    """Each paragraph, or other holder of text, that has a match."""
    return list(dict.fromkeys(node for node, *_ in places(model, needle, scope)))


def spellings(model: FormatModel, needle: Needle) -> Counter[str]:
    """How often each whole word or phrase that holds a match occurs."""
    return Counter(map(_spelling, places(model, needle, None)))


def _spelling(place: _Place) -> str:
    _, text, start, end = place
    before = re.findall(_LETTERS, text[max(0, start - 30) : start][::-1])[0][::-1]
    return excerpt(before + text[start:end] + re.findall(_LETTERS, text[end : end + 30])[0], 60)


def _folded(model: FormatModel, groups: list[list[_Place]]) -> tuple[list[list[_Place]], dict[str, object]]:
    """A frequent spelling is counted and shown only at first. A rare one is always shown."""
    spelled = [[_spelling(place) for place in group] for group in groups]
    counts = Counter(word for words in spelled for word in words)
    seen: Counter[str] = Counter()
    shown, rest = [], []
    for group, words in zip(groups, spelled, strict=True):
        if any(counts[word] < _FREQUENT or seen[word] < _EXAMPLES for word in words):
            shown.append(group)
        else:
            rest.append(group[0][0])
        seen.update(set(words))
    if not rest:
        return groups, {}
    others = " ".join(map(model.path, rest[:_MOST_PLACES])) + "…" * (len(rest) > _MOST_PLACES)
    return shown, {
        "spellings": dict(counts.most_common(_MOST_PLACES)),
        "also": f"{others} (--in or --paragraphs shows all)",
    }


def _passages(found: list[_Place]) -> Row:
    """All the matches in one text, each with a few whole words around it."""
    node, text = found[0][:2]
    shown, end = "", 0
    for _, _, first, last in found:
        start = text.find(" ", first - _AROUND, first) + 1 or first - _AROUND if first > _AROUND else 0
        stop = max(text.rfind(" ", last, last + _AROUND), 0) or last + _AROUND
        stop = len(text) if last + _AROUND >= len(text) else stop
        shown += ("…" if start > end else "") + text[max(start, end) : stop]
        end = max(end, stop)
    return {"at": node, "text": shown + ("…" if end < len(text) else "")}


def places(model: FormatModel, needle: Needle, scope: Node | None) -> Iterator[_Place]:
    """Each match: its node, the node's text, and its start and end there."""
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
