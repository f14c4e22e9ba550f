"""Each table as its rows."""

from docpatch.protocol import lines
from docpatch.protocol.listing import Listing, values_of
from docpatch.protocol.model import Node
from docpatch.tables.row_lines import with_rows
from docpatch.tables.views import tables
from docpatch.text.model import FormatModel


def view(model: FormatModel, targets: list[Node]) -> Listing:
    rows = map(values_of, tables.view(model, targets).rows)
    items = (
        (model.path(row["at"]), row["text"] + (" (spans {}x{})".format(*row["span"]) if row["span"] else ""))
        if "text" in row
        else (None, "{} {}x{} {}".format(model.path(row["at"]), *row["span"], row["style"] or "").strip())
        for row in rows
    )
    return lines.listing(lines.abridged(with_rows(items)))
