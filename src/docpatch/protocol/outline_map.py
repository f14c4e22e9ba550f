"""Fits the entries of a compact outline into a number of tokens, whatever the document's size."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_LENGTHS = (60, 40, 24)


class Entry(NamedTuple):
    first: int
    last: int
    text: str
    note: str = ""


def tokens(lines: Sequence[str]) -> int:
    """An estimate that errs on the high side. Rare scripts take up to a token a byte."""
    pieces = re.findall(r" ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}|\d{1,3}|\.\.|.", "\t".join(lines))
    return sum(
        1 if piece < "\u0530" else 2 if "\u4e00" <= piece <= "\u9fff" else len(piece.encode())
        for piece in pieces
    )


def fitted(prefix: str, entries: Sequence[Entry], budget: int) -> list[str]:
    """Shorten the texts, and then let each line stand for several entries, under the text of the first."""
    step = max(1, len(entries) * 5 // budget)
    while True:
        for length in _LENGTHS:
            lines = list(_lines(prefix, entries, step, length))
            if tokens(lines) <= budget:
                return lines
        if step >= len(entries):
            return lines
        step += 1 + step // 4


def fits(prefix: str, entries: Sequence[Entry], budget: int) -> bool:
    return len(entries) < budget and tokens(list(_lines(prefix, entries, 1, _LENGTHS[1]))) <= budget


def _lines(prefix: str, entries: Sequence[Entry], step: int, length: int) -> Iterator[str]:
    for start in range(0, len(entries), step):
        group = entries[start : start + step]
        first, last, text = group[0].first, group[-1].last, " ".join(group[0].text[:200].split())
        if len(text) > length:
            text = (text[: length + 1].rpartition(" ")[0] or text[:length]) + "…"
        note = f"+{len(group) - 1} more" if len(group) > 1 else group[0].note
        place = f"{prefix}{first}" + (f"..{prefix}{last}" if last > first else "")
        yield " ".join(filter(None, [place, text, note and f"({note})"]))
