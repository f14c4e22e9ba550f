"""Bounds on input, well above real files. docs/limits.md lists them."""

from docpatch.errors import DocpatchError

MEGABYTE = 1 << 20

FILE_BYTES = 2000 * MEGABYTE
EXPANDED_BYTES = 4000 * MEGABYTE
PARSED_PART_BYTES = 500 * MEGABYTE
MEMBERS = 50_000
EXPANSION_RATIO = 500
EXPANSION_FLOOR_BYTES = 32 * MEGABYTE  # Below this, a blank bitmap may compress as well as it likes.
NESTING = 256  # libxml2's own bound.
BLOCKS = 1_000_000

PATCH_BYTES = 32 * MEGABYTE
JSON_OBJECTS = 500_000
OPERATIONS = 10_000
PICTURE_BYTES = 100 * MEGABYTE
PICTURE_PIXELS = 150_000_000
MEDIA_BYTES = 1000 * MEGABYTE
PEOPLE = 1000
REGEX_SECONDS = 2.0


def require(what: str, amount: int, limit: int) -> None:
    """Refuse an amount past its limit."""
    if amount > limit:
        raise DocpatchError(
            "LIMIT_EXCEEDED", f"{what} is {amount:,}; the limit is {limit:,}. Split or shrink the input."
        )
