"""Shows changes as rows that cost few tokens."""

from functools import partial
from typing import Any

from docpatch.compare import changes
from docpatch.compare.change import Change
from docpatch.protocol import paging
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text import words
from docpatch.text.model import FormatModel

FIELDS = ("at", "change", "before", "after")
_CONTEXT = 40
_PROPERTIES = 240
_BRIEF_ROWS, _BRIEF_CHARACTERS = 10, 120


def listing(old: FormatModel | None, new: FormatModel) -> Listing:
    """`at` is an address in the new version; for something removed, in the old."""
    found = changes.between(old, new)
    rows = [partial(row, old, new, change) for change in found]
    summary = {"changes": len(found), "counts": _counts(old, new)}
    return Listing(FIELDS, rows, ("was", "kind", "before_text", "after_text"), summary)


def briefly(old: FormatModel, new: FormatModel) -> list[Any]:
    found = changes.between(old, new)
    rows = (row(old, new, change) for change in found[:_BRIEF_ROWS])
    listed: list[Any] = [paging.trimmed([_cut(each[f], _BRIEF_CHARACTERS) for f in FIELDS]) for each in rows]
    return listed + [f"and {len(found) - _BRIEF_ROWS} more"] * (len(found) > _BRIEF_ROWS)


def row(old: FormatModel | None, new: FormatModel, change: Change) -> Row:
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


def _shortened(change: Change, was: str) -> tuple[str, str]:
    note = f" [{_cut(change.holds, _PROPERTIES)}]" if change.holds else ""
    if change.change == "moved":
        return was, _cut(change.after, 2 * _CONTEXT) + note
    if not change.is_text:
        return _cut(change.before, _PROPERTIES), _cut(change.after, _PROPERTIES)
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


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
