"""The layouts that slides use, and the names of the rest. A master as the target gives all of its own."""

from docpatch.protocol import lines
from docpatch.protocol.listing import Listing, values_of
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.views import layouts

_MOST_NAMED = 15


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    whole = layouts.view(model, targets)
    rows = list(map(values_of, whole.rows))
    used = [row for row in rows if row["slides"] or targets] or rows
    unused = list(dict.fromkeys(row["name"] for row in rows if row not in used))
    more = [f"{len(unused) - _MOST_NAMED} more; see master1"] * (len(unused) > _MOST_NAMED)
    summary = {"unused": lines.cells([*unused[:_MOST_NAMED], *more])}
    return whole._replace(rows=used, summary=summary)
