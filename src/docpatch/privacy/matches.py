"""Adds the matches in unseen places to what `search` lists."""

from collections import Counter
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING, cast

from docpatch.privacy import locations, remains, unparsed
from docpatch.privacy.finder import Finder, Match
from docpatch.privacy.remains import Remnant
from docpatch.privacy.unparsed import Trace
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Model, Node
from docpatch.text.needle import AnyOf, Needle
from docpatch.text.text_matches import context

if TYPE_CHECKING:
    from docpatch.word.model import WordModel

_AROUND = 30


def hidden(model: Model, needle: Needle, scope: Node | None) -> list[Remnant | Trace]:
    needles = needle.needles if isinstance(needle, AnyOf) else [needle]
    finders = [Finder(own, loose=False) for own in needles]
    stored = chain.from_iterable(remains.unseen(model.package, finders).values())
    if scope is not None:
        inside = {node.element for node in scope.each}
        return [own for own in stored if not inside.isdisjoint((own.element, *own.element.iterancestors()))]
    traces = chain.from_iterable(unparsed.traces(model.package, finders).values())
    return [*stored, *(own for own in traces if not _is_listed(model, own))]


def with_hidden(
    listing: Listing, model: Model, needle: Needle, scope: Node | None, *, compact: bool = False
) -> Listing:
    """They come last, each with the kind of place in `hidden`, and without a range.

    A compact listing gives only the first in each kind of place, with a count.
    """
    if not (found := hidden(model, needle, scope)):
        return listing._replace(more=[*listing.more, "hidden"])
    summary = dict(listing.summary or {})
    summary |= {"count": summary["count"] + len(found), "hidden": len(found)}
    rows = [partial(_row, model, own) for own in found]
    if compact:
        counts, first = Counter(own.place for own in found), {own.place: own for own in reversed(found)}
        rows = [partial(_row, model, first[place], count) for place, count in counts.items()]
    return Listing([*listing.fields, "hidden"], chain(listing.rows, rows), listing.more, summary)


def _is_listed(model: Model, trace: Trace) -> bool:
    """The words of a page that a Word document imports are searched as its text."""
    if trace.place != unparsed.IMPORTED or model.format != "word":
        return False
    word = cast("WordModel", model)
    return any(trace.match.words in word.text(node) for node in word.counted("imported"))


def _row(model: Model, found: Remnant | Trace, count: int = 1) -> Row:
    text, hit = found.match.text, found.match.hit
    if isinstance(found, Trace):
        at: Node | str = found.part
        shown = _legible(found.match)
    else:
        at = locations.locate(model, found.passage.part, found.element)
        shown = context(text if "\0" not in text else found.passage.text, hit.start, hit.end)
    return {
        "at": at,
        "text": shown,
        "match": found.match.words,
        "hidden": found.place if count == 1 else f"{found.place} x{count}",
    }


def _legible(match: Match) -> str:
    """The match with the words around it, as far as the nearest bytes that are no text."""
    text, (start, end, *_) = match.text, match.hit
    before, after = (
        "".join(takewhile(lambda own: own.isprintable() and own != "\ufffd", side))
        for side in (text[max(0, start - _AROUND) : start][::-1], text[end : end + _AROUND])
    )
    return before[::-1] + match.words + after
