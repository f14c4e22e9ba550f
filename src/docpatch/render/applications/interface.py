"""What docpatch asks of an office application."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from docpatch.package.kinds import Format


class Job(NamedTuple):
    format: Format
    copies: Sequence[bytes]
    """Stripped copies. An application is never given a person's own file."""
    bookmarks: Sequence[str] = ()
    """The Word bookmarks whose pages are wanted."""
    has_blank_pages: bool = False
    """Whether Word would add blank pages to keep odd pages on the right."""
    opens_only: bool = False
    """Whether it is enough that the whole file opens."""


class Converted(NamedTuple):
    pdf: bytes
    """It may be empty for a job that only opens."""
    pages: dict[str, int] | None = None
    """Each bookmark's page, counted from 1. None if the PDF has them, as named destinations."""


class Application(Protocol):
    @property
    def name(self) -> str:
        """As answers and messages give it, such as "Microsoft Word"."""

    @property
    def is_strict(self) -> bool:
        """Whether it would repair a copy that still refers to a part which was left out."""

    def status(self) -> dict[str, Any]:
        """Where it is installed, for `doctor`."""

    def convert(self, job: Job) -> list[Converted]:
        """Open each copy in turn, or raise."""
