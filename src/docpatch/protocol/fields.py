"""The types that requests are made of."""

from collections.abc import Container, Iterable
from typing import Annotated

from msgspec import Meta, Struct

from docpatch.errors import DocpatchError

Marked = Annotated[
    str, Meta(description="In place of plain text: text with tags, as the marked view gives it.")
]


class Fields(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of everything in a request."""


class File(Fields, kw_only=True):
    """A file inside the allowed folders (`path`), or one that the grant names (`ref`)."""

    path: str | None = None
    ref: str | None = None


def require_not_cleared(given: Container[str], cleared: Iterable[str]) -> None:
    if both := next((name for name in cleared if name in given), None):
        raise DocpatchError("INVALID_REQUEST", f'"{both}" is both set and cleared. Keep one.')
