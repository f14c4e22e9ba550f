"""Adds the matches in unseen places to what `search` lists."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import chain

from docpatch.privacy import locations, remains
from docpatch.privacy.finder import Finder
from docpatch.privacy.remains import Remnant
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Model, Node
from docpatch.text.needle import AnyOf, Needle
from docpatch.text.text_matches import context


def with_hidden(
    listing: Listing, model: Model, needle: Needle, scope: Node | None, *, compact: bool = False
) -> Listing:
    """They come last, each with the kind of place in `hidden`, and without a range.

    A compact listing gives only the first in each kind of place, with a count.
    """
    needles = needle.needles if isinstance(needle, AnyOf) else [needle]
    finders = [Finder(own, loose=False) for own in needles]
    found: Iterable[Remnant] = chain.from_iterable(remains.unseen(model.package, finders))
    if scope is not None:
        inside = {node.element for node in scope.each}
        found = (own for own in found if not inside.isdisjoint((own.element, *own.element.iterancestors())))
    if not (found := list(found)):
        return listing._replace(more=[*listing.more, "hidden"])
    summary = dict(listing.summary or {})
    summary |= {"count": summary["count"] + len(found), "hidden": len(found)}
    rows = [partial(_row, model, own) for own in found]
    if compact:
        counts, first = Counter(own.place for own in found), {own.place: own for own in reversed(found)}
        rows = [partial(_row, model, first[place], count) for place, count in counts.items()]
    return Listing([*listing.fields, "hidden"], chain(listing.rows, rows), listing.more, summary)


def _row(model: Model, found: Remnant, count: int = 1) -> Row:
    text, hit = found.match.text, found.match.hit
    return {
        "at": locations.locate(model, found.passage.part, found.element),
        "text": context(text if "\0" not in text else found.passage.text, hit.start, hit.end),
        "match": found.match.words,
        "hidden": found.place if count == 1 else f"{found.place} x{count}",
    }
