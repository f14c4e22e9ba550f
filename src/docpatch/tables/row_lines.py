"""Compact text, in which a table is its address and then a line for each row."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from docpatch.protocol import lines


def with_rows(items: Iterable[tuple[str | None, str]]) -> Iterator[str]:
    """Each item is a finished line, or text with the path of its cell. Cells stand at their grid columns.

    The texts of one cell are joined as they are.
    """
    table = None
    for row, group in groupby(items, lambda item: item[0] and item[0].rpartition("/")[0]):
        if not row:
            table = None
            yield from (text for _, text in group)
            continue
        texts: dict[int, list[str]] = {}
        for cell, text in group:
            texts.setdefault(int((cell or "").rpartition("/c")[2]), []).append(text)
        own, _, number = row.rpartition("/")
        cells = lines.cells(
            "".join(texts.get(column, ())).removeprefix(" ") for column in range(1, max(texts) + 1)
        )
        yield f"{number if own == table else row} {cells}"
        table = own
