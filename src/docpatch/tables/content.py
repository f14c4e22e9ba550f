"""The text of cells as requests give it, and the columns that suit it."""

import re
from collections.abc import Sequence
from typing import Annotated
from unicodedata import east_asian_width

from msgspec import Meta
from msgspec.structs import replace

from docpatch.errors import DocpatchError
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import Length, emu
from docpatch.tables.grid import shared_out
from docpatch.text import content
from docpatch.text.content import Content

MOST_ROWS = 10_000
MOST_COLUMNS = 63
"""Word's limit. PowerPoint's is a little higher."""

Value = str | int | float | Content | list[str | Content] | None
Values = Annotated[list[Value], Meta(max_length=MOST_COLUMNS)]
Rows = Annotated[list[Values], Meta(min_length=1, max_length=MOST_ROWS)]

_FIGURE = re.compile(r"[-+\u2212(]?[$€£¥₹]? ?[-+\u2212]?\d[\d,.' \u00a0\u202f]*(%|[kKmMB]|bn|[€£])?\)?")
_NO_FIGURE = ("", "-", "\u2013", "\u2014", "n/a")


class NewTable(Operation, kw_only=True):
    risk = "medium_high"

    rows: Rows
    header_row: bool = True
    style: str | None = None
    width: Length | None = None
    column_widths: list[Length] | None = None

    def contents(self) -> list[list[list[Content]]]:
        """The paragraphs of each cell. Short rows are filled up, and columns of figures align right."""
        count = max(map(len, self.rows))
        if not count:
            raise DocpatchError("INVALID_REQUEST", 'Give "rows" at least one cell: [["Item","Price"]].')
        rows = [[paragraphs(value) for value in [*row, *[""] * (count - len(row))]] for row in self.rows]
        for column in zip(*rows, strict=True):
            texts = [plain(cell).strip().lower() for cell in column[self.header_row :]]
            figures = [text for text in texts if text not in _NO_FIGURE]
            if column[0] is not rows[0][0] and figures and all(map(_FIGURE.fullmatch, figures)):
                for cell in column:
                    cell[:] = [replace(item, alignment=item.alignment or "right") for item in cell]
        return rows

    def stated_width_emu(self) -> int | None:
        if self.width is not None:
            return positive_emu(self.width)
        return sum(map(positive_emu, self.column_widths)) if self.column_widths else None

    def widths_emu(self, contents: list[list[list[Content]]], total_emu: int) -> list[int]:
        if self.column_widths is None:
            return shared_out(total_emu, [_need(column) for column in zip(*contents, strict=True)])
        require_count("column_widths", self.column_widths, len(contents[0]), "columns")
        return shared_out(total_emu, [positive_emu(width) for width in self.column_widths])


def paragraphs(value: Value) -> list[Content]:
    if isinstance(value, Content | list):
        return content.paragraphs(value if isinstance(value, list) else [value])
    if isinstance(value, float) and "e" in repr(value):
        from decimal import Decimal

        value = f"{Decimal(repr(value)):f}"
    return content.paragraphs("" if value is None else str(value))


def plain(cell: Sequence[Content]) -> str:
    return "\n".join(item.plain for item in cell)


def positive_emu(length: float | str, old_emu: int | None = None) -> int:
    if (length_emu := emu(length, old_emu)) <= 0:
        raise DocpatchError("INVALID_REQUEST", f'A width or height must be more than 0, not "{length}".')
    return length_emu


def require_count(field: str, given: Sequence[object], count: int, what: str) -> None:
    if len(given) != count:
        message = f'"{field}" has {len(given)} values for {count} {what}. Give one for each.'
        raise DocpatchError("INVALID_REQUEST", message)


def _need(column: Sequence[list[Content]]) -> float:
    """In characters: room for the longest word, and less and less for each further character of a line."""

    def longest(texts: list[str]) -> int:
        return max((sum(1 + (east_asian_width(c) in "WF") for c in text[:80]) for text in texts), default=0)

    lines = [item.plain for cell in column for item in cell]
    word = min(longest([word for line in lines for word in line.split()]), 20)
    return 5 + max(word, 4) + float((longest(lines) - word) ** 0.8)
