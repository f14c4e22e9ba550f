"""A map of the deck: each slide's title, with its tables and charts, and counts."""

from docpatch.protocol import lines, outline_map
from docpatch.protocol.listing import Listing, values_of
from docpatch.protocol.model import Node
from docpatch.protocol.outline_map import Entry
from docpatch.slides.model import SlidesModel
from docpatch.slides.views import blanks, outline

_TOKENS = 680


def view(model: SlidesModel, targets: list[Node]) -> Listing:
    whole = outline.view(model, targets)
    rows = list(map(values_of, whole.rows))
    entries: list[Entry] = []
    for row in rows:
        number = model.number(row["at"].part)
        holds = [kind for kind in row["holds"].split(", ") if "table" in kind or "chart" in kind]
        entry = Entry(
            number, number, row["title"] or row["starts"], ", ".join(holds + ["hidden"] * bool(row["hidden"]))
        )
        if entries and entries[-1][1:] == (number - 1, *entry[2:]):
            entry = entries.pop()._replace(last=number)
        entries.append(entry)
    summary = dict(whole.summary or {})
    slides = [row["at"] for row in rows]
    counts = summary["counts"] | {
        "untitled": sum(not row["title"] for row in rows),
        "notes": sum("notes" in row["holds"] for row in rows),
        "comments": sum(
            len(model.children(row["at"], "comment")) for row in rows if "comment" in row["holds"]
        ),
        "blanks": (blanks.view(model, slides).summary or {})["count"],
    }
    del counts["layouts"], counts["masters"]
    summary["counts"] = lines.plain(model, {name: count for name, count in counts.items() if count})
    return lines.listing(outline_map.fitted("s", entries, _TOKENS) if entries else ["(no slides)"], summary)
