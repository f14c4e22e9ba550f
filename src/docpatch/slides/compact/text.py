"""A line for each slide with its title, and then one for each of its shapes that has text."""

from collections.abc import Iterator
from itertools import groupby

from docpatch.protocol import lines
from docpatch.protocol.addresses import members_of
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.repeats import Repeats
from docpatch.slides.views import text
from docpatch.tables.row_lines import with_rows

_EVERY, _MOST_UNNUMBERED = 5, 7


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    return lines.listing(lines.abridged(with_rows(_items(model, targets))))


def _items(model: SlidesModel, targets: list[Node]) -> Iterator[tuple[str | None, str]]:
    """A slide as a target leaves out its notes. A footer that slides repeat is given once."""
    named = set(members_of(targets))
    footers: set[str] = set()
    repeats, is_overview = Repeats(), len(named) != 1 and all(node.kind == "slide" for node in named)
    every = map(values_of, text.view(model, targets).rows)
    for page, group in groupby(every, lambda row: model.path(row["at"]).partition("/")[0]):
        rows = [row for row in group if row["at"] in named or _is_shown(row, footers, with_notes=not targets)]
        title = next((row for row in rows if row["role"] == "title"), None)
        if title is not None:
            yield None, f"{page} {_words(title, _EVERY)}"
        prefix = f"{page}/" if title else ""
        for kind, run in groupby((row for row in rows if row is not title), lambda row: row["at"].kind):
            own = [(model.path(row["at"]), _words(row, 1 if row["at"] in named else _EVERY)) for row in run]
            for path, words in repeats.folded(own) if is_overview and kind == "shape" else own:
                if kind == "cell":
                    yield path.removeprefix(prefix), words
                else:
                    yield None, f"{path.removeprefix(prefix)} {words}"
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
    if row["at"].kind == "cell":
        return str(row["text"])
    paragraphs = row["text"].split("\n")
    every = _MOST_UNNUMBERED + 1 if every > 1 and len(paragraphs) <= _MOST_UNNUMBERED else every
    shown, marked = [], 0
    for number, own in enumerate(paragraphs, 1):
        if own.strip() and number > 1 and (number - marked >= every or not paragraphs[number - 2].strip()):
            shown.append(f"¶{number} {own}")
            marked = number
        elif own.strip():
            shown.append(own)
    words = "\n".join(own.rstrip() for own in shown)
    return " ".join(filter(None, [words, row["note"] and f"<{row['note']}>"]))
