"""A grant as a host writes it."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from docpatch.engine import files
from docpatch.errors import DocpatchError
from docpatch.package import limits
from docpatch.protocol import patch
from docpatch.protocol.fields import Fields

Role = Literal["write", "source", "destination"]
EVERYTHING = "*"


class Entry(Fields, kw_only=True):
    """A target, or a range of its text in UTF-16 units."""

    target: str
    range: tuple[int, int] | None = None


class Grant(Fields, kw_only=True):
    """A key left out allows every operation, but no writes, sources, destinations or resources."""

    operations: list[str] | None = None
    write: list[str | Entry] = []  # noqa: RUF012 (msgspec copies these)
    source: list[str | Entry] = []  # noqa: RUF012
    destination: list[str | Entry] = []  # noqa: RUF012
    resources: dict[str, str] = {}  # noqa: RUF012
    file: str | None = None
    """The one document that the grant is for."""
    id: str | None = None
    """Tells this grant from an earlier one in the same words, whose targets may have moved since."""

    def entries(self) -> list[tuple[Role, Entry]]:
        roles: dict[Role, list[str | Entry]] = {
            "write": self.write,
            "source": self.source,
            "destination": self.destination,
        }
        return [
            (role, Entry(target=entry) if isinstance(entry, str) else entry)
            for role, entries in roles.items()
            for entry in entries
        ]


def load(given: Grant | Mapping[str, Any] | str | PathLike[str]) -> tuple[Grant, Path]:
    """A grant from an object or a JSON file, and the folder that its paths start from."""
    if isinstance(given, Grant):
        return given, Path.cwd()
    folder, fields = Path.cwd(), given
    if isinstance(given, str | PathLike):
        folder = Path(given).absolute().parent
        fields = patch.parse_json(files.read(Path(given), limits.PATCH_BYTES), "The grant")
    try:
        return patch.convert(fields, Grant), folder
    except DocpatchError as error:
        raise DocpatchError(error.code, f"In the grant: {error.message}", **error.details) from None
