"""What a request says about a new field."""

from typing import NamedTuple


class FieldRequest(NamedTuple):
    """The fields of `insert_field` that describe the new field."""

    kind: str
    to: str | None = None
    show: str | None = None
    name: str | None = None
    date_format: str | None = None
    format: str | None = None
    is_by_chapter: bool = False
