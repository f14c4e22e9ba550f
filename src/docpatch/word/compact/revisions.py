"""Tracked changes, with only the start of a long one unless it is in a target."""

from collections.abc import Callable
from functools import partial

from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.views import revisions

_LONGEST = 160


def view(model: WordModel, targets: list[Node]) -> Listing:
    listing = revisions.view(model, targets)
    return listing if targets else listing._replace(rows=[partial(_short, row) for row in listing.rows])


def _short(lazy: Row | Callable[[], Row]) -> Row:
    row = values_of(lazy)
    return {**row, "text": row["text"] if len(row["text"]) <= _LONGEST else excerpt(row["text"], _LONGEST)}
