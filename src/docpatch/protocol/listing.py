"""What a view returns: rows by field name, which paging turns into columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from docpatch.protocol.model import Node

Row = Mapping[str, Any]
"""Values by field. A `Node` is printed as its address with a check; None, "" and [] are empty cells.

A value may be a function, so that a column costs nothing unless it is shown.
"""

ON_REQUEST = "on request"
"""A row's key for the fields that say little there, and so are filled only when `--fields` names them."""


class Listing(NamedTuple):
    fields: Sequence[str]
    """The columns shown by default: `at` first, those that are often empty last."""
    rows: Iterable[Row | Callable[[], Row]]
    """A row may be a function, so that the rows before a cursor cost nothing."""
    more: Sequence[str] = ()
    """Columns that `--fields` can ask for. `sha256` is always one where `at` is a node."""
    summary: Mapping[str, Any] | None = None
    """Joins the first page."""
    is_prepared: bool = False
    """Whether it already has the columns that were asked for, or is compact lines."""


def values_of(row: Row | Callable[[], Row]) -> Row:
    return row() if callable(row) else row


View = Callable[[Any, list[Node]], Listing]
"""Takes the format's model and the targets, which are none for the whole document."""
