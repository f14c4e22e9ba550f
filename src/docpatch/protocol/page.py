"""Which part of a listing a caller asks for, and within what budget."""

from collections.abc import Sequence

import msgspec

from docpatch.errors import DocpatchError

SMALLEST, USUAL, LARGEST = 2048, 20_000, 262_144


class Page(msgspec.Struct, frozen=True):
    """Which part of a listing to give."""

    cursor: str | None = None
    max_chars: int = USUAL
    max_bytes: int | None = None
    fields: Sequence[str] | None = None
    compact: bool = False
    verbose: bool = False
    """Every field. It outweighs `compact`."""

    @property
    def is_compact(self) -> bool:
        return self.compact and not self.verbose

    @property
    def budget(self) -> int:
        return min(self.max_chars, self.max_bytes or LARGEST)


def require_budget(page: Page) -> None:
    if not SMALLEST <= page.max_chars <= LARGEST:
        raise DocpatchError("INVALID_REQUEST", f"--max-chars runs from {SMALLEST} to {LARGEST}.")
    if page.max_bytes is not None and page.max_bytes < SMALLEST:
        raise DocpatchError("INVALID_REQUEST", f"--max-bytes is at least {SMALLEST}.")
