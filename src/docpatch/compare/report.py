"""Shows changes as rows that cost few tokens."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from docpatch.compare import wording
from docpatch.compare.changes import Change, Comparison
from docpatch.compare.difference import Difference
from docpatch.protocol import paging
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text import words
from docpatch.text.model import FormatModel

FIELDS = ("at", "change", "before", "after")
_CONTEXT = 40
_PROPERTIES = 240
_BRIEF_ROWS, _BRIEF_CHARACTERS = 10, 120


def listing(old: FormatModel | None, new: FormatModel) -> Listing:
    """`at` is an address in the new version; for something removed, in the old. The rows of one change share an id."""
    counts = (
        _counts(old, new) if old is None or old.format == new.format else {}
    )  # Quicker before any parsing.
    comparison = Comparison(old, new)

    def numbered(number: int, difference: Difference) -> Row:
        described = {
            "id": lambda: comparison.ids[number],
            "description": lambda: wording.describe(places, comparison.changes[number]).en,
        }
        return {**row(old, new, difference), **described}

    places = wording.Places(comparison)
    rows = [
        partial(numbered, n, each) for n, change in enumerate(comparison.changes) for each in change.shown
    ]
    summary = {"changes": len(comparison.changes), "counts": counts}
    return Listing(FIELDS, rows, ("id", "description", "was", "kind", "before_text", "after_text"), summary)


def briefly(comparison: Comparison, changes: Sequence[Change], most: int = _BRIEF_ROWS) -> list[Any]:
    found = [each for change in changes for each in change.shown]
    old, new = comparison.old, comparison.new
    assert isinstance(new, FormatModel) and isinstance(old, FormatModel | None)
    rows = (row(old, new, each) for each in found[:most])
    listed: list[Any] = [
        paging.trimmed([excerpt(each[f], _BRIEF_CHARACTERS) for f in FIELDS]) for each in rows
    ]
    return listed + [f"and {len(found) - most} more"] * (len(found) > most)


def row(old: FormatModel | None, new: FormatModel, change: Difference) -> Row:
    was = _address(old, change.old) if old and change.old else ""
    model, node = (new, change.new) if change.new or old is None else (old, change.old)
    before, after = _shortened(change, was)
    return {
        "at": _address(model, node) if node else change.part,
        "change": change.change,
        "before": before,
        "after": after,
        "was": was,
        "kind": node.kind if node else "part",
        "before_text": change.before,
        "after_text": change.after,
        "sha256": model.digest(node) if node and node.kind != "body" else "",
    }


def _counts(old: FormatModel | None, new: FormatModel) -> dict[str, int | list[int]]:
    """One number where the versions agree, else the old and the new."""
    after = new.counts()
    before = old.counts() if old else dict.fromkeys(after, 0)
    return {
        name: number if number == before[name] else [before[name], number] for name, number in after.items()
    }


def _address(model: FormatModel, node: Node) -> str:
    return "body" if node.kind == "body" else model.address(node)


def _shortened(change: Difference, was: str) -> tuple[str, str]:
    note = f" [{excerpt(change.holds, _PROPERTIES)}]" if change.holds else ""
    if change.change == "moved":
        return was, excerpt(change.after, 2 * _CONTEXT) + note
    if not change.is_text:
        return excerpt(change.before, _PROPERTIES), excerpt(change.after, _PROPERTIES)
    if change.change in ("added", "removed"):
        text = change.before + change.after
        text = (text + note).lstrip() if note else text
        return ("", text) if change.change == "added" else (text, "")
    before, after = _around_differences(change.before, change.after)
    return before, after + note if after else note.lstrip()


def _around_differences(old: str, new: str) -> tuple[str, str]:
    """Every word that differs is kept; long stretches that are the same in both are left out."""
    before = after = ""
    position = 0
    for hunk in [*words.difference(old, new), None]:
        same = old[position : hunk.start if hunk else None]
        head, tail = _CONTEXT if before or after else 0, _CONTEXT if hunk else 0
        if len(same) > head + tail + _CONTEXT:
            start, end = same[:head], same[len(same) - tail :]
            same = f"{start.rpartition(' ')[0] or start}…{end.partition(' ')[2] or end}"
        before += same + (old[hunk.start : hunk.end] if hunk else "")
        after += same + (hunk.text if hunk else "")
        position = hunk.end if hunk else 0
    return before, after
