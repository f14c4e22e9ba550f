"""Several views as one listing, so that one cursor pages through them all."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from docpatch.protocol import lines, paging
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Model
from docpatch.protocol.page import Page

_Lazy = Row | Callable[[], Row]


def joined(model: Model, listings: Mapping[str, Listing], page: Page) -> Listing:
    """Rows have a `view` column and every view's columns. Compact lines follow their view's name instead."""
    summary = {
        name: value for listing in listings.values() for name, value in (listing.summary or {}).items()
    }
    if page.is_compact:

        def headed() -> Iterator[_Lazy]:
            for name, listing in listings.items():
                yield {lines.FIELD: f"--{name}"}
                own = [field for field in page.fields or () if field in (*listing.fields, *listing.more)]
                yield from paging.prepared(model, listing, replace(page, fields=own)).rows

        return Listing([lines.FIELD], headed(), summary=summary, is_prepared=True)
    fields = dict.fromkeys(["at", "view", *(field for each in listings.values() for field in each.fields)])
    more = [field for each in listings.values() for field in each.more]
    rows = (partial(_named, name, row) for name, each in listings.items() for row in each.rows)
    return Listing(list(fields), rows, more, summary)


def _named(view: str, row: _Lazy) -> Row:
    return {**values_of(row), "view": view}
