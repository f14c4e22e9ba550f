"""A line for each slide with its title, and then one for each of its shapes that has text."""

from collections.abc import Iterator
from itertools import groupby

from docpatch.protocol.listing import values_of
from docpatch.protocol import lines
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.views import text
from docpatch.tables.row_lines import with_rows

_EVERY, _MOST_UNNUMBERED = 5, 7


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return lines.listing(lines.abridged(with_rows(_items(model, targets))))


def _items(model: SlidesModel, targets: list[Node]) -> Iterator[tuple[str | None, str]]:
    """A slide as a target leaves out its notes. A footer that slides repeat is given once."""
    named = {node for target in targets for node in target.each}
    footers: set[str] = set()
    every = map(values_of, text.view(model, targets).rows)
    for page, group in groupby(every, lambda row: model.path(row["at"]).partition("/")[0]):
        rows = [row for row in group if row["at"] in named or _is_shown(row, footers, with_notes=not targets)]
        title = next((row for row in rows if row["role"] == "title"), None)
        if title is not None:
            yield None, f"{page} {_words(title, _EVERY)}"
        prefix = f"{page}/" if title else ""
        for row in rows:
            path = model.path(row["at"]).removeprefix(prefix)
            if row["at"].kind == "cell":
                yield path, row["text"]
            elif row is not title:
                yield None, f"{path} {_words(row, 1 if row['at'] in named else _EVERY)}"
                prefix = f"{page}/"


def _is_shown(row: Row, footers: set[str], *, with_notes: bool) -> bool:
    if row["role"] in ("footer", "date"):
        is_new = bool(row["text"]) and row["text"] not in footers
        footers.add(row["text"])
        return is_new
    if row["at"].kind == "notes":
        return with_notes
    return row["role"] != "number" and bool(row["text"].strip() or row["note"])


def _words(row: Row, every: int) -> str:
    """Every so many paragraphs one has its number, as has one after an empty one, so that all can be counted."""
    paragraphs = row["text"].split("\n")
    every = _MOST_UNNUMBERED + 1 if every > 1 and len(paragraphs) <= _MOST_UNNUMBERED else every
    shown = [
        f"¶{index + 1} {own}"
        if index and not ((index + 1) % every and paragraphs[index - 1].strip())
        else own
        for index, own in enumerate(paragraphs)
        if own.strip()
    ]
    words = "\n".join(own.rstrip() for own in shown)
    return " ".join(filter(None, [words, row["note"] and f"<{row['note']}>"]))
