"""The rows of the blanks view: what waits to be filled, with its label, and equal ones together."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.text import blanks
from docpatch.text.paragraph import Paragraph

LABEL = 40
_BEFORE, _AFTER = 32, 20
_NAMED = r"[^\W_]{2}"


class Blank(NamedTuple):
    at: Node
    kind: str
    text: str
    label: str


def in_paragraph(paragraph: Paragraph, label: str) -> Iterator[Blank]:
    """`label` serves a blank that has no words of its own before it."""
    text = paragraph.text
    places = [(*match.span(), "text") for match in re.finditer(blanks.BLANK, text)]
    for start, end in blanks.prompts(paragraph):
        if not any(a < end and start < b for a, b, _ in places):
            places.append((start, end, "highlight"))
    places += [(start, end, "line") for start, end in blanks.writing_lines(paragraph)]
    places.sort()
    for index, (start, end, kind) in enumerate(places):
        before = text[places[index - 1][1] if index else 0 : start].strip()
        after = text[end : places[index + 1][0] if index + 1 < len(places) else None].strip()
        if re.fullmatch(blanks.TICK, text[start:end]):
            kind, words = "tick", text[end:].strip() or before
            own = excerpt(words, LABEL) or label
        elif before or len(after) > 1:
            left = before if len(before) <= _BEFORE else before[-_BEFORE:].split(" ", 1)[-1]
            right = after if len(after) <= _AFTER else after[:_AFTER].rsplit(" ", 1)[0]
            is_told = len(right) < 2 or (len(left) > 3 and re.search(_NAMED, text[start:end]))
            own = left if is_told else f"{left} … {right}".strip()
            own = own if len(before) > 3 or not label else f"{label}: {own}".removesuffix(": ")
        else:
            own = label
        yield Blank(paragraph.node, kind, text[start:end], own)


def listing(found: Iterable[Blank]) -> Listing:
    """Blanks that have a name are equal whatever their labels."""
    groups: dict[tuple[str, ...], list[Blank]] = {}
    for blank in found:
        is_named = blank.kind != "tick" and re.search(_NAMED, blank.text)
        groups.setdefault((blank.kind, blank.text, "" if is_named else blank.label), []).append(blank)
    rows = [_row(group) for group in groups.values()]
    count = sum(map(len, groups.values()))
    return Listing(["at", "blank", "label", "also"], rows, ["kind", "count", "text"], {"count": count})


def _row(group: list[Blank]) -> Row:
    first, labels = group[0], list(dict.fromkeys(filter(None, (blank.label for blank in group))))
    return {
        "at": first.at,
        "blank": first.text if first.kind == "line" else excerpt(first.text, 120),
        "label": " / ".join(labels[:3]),
        "also": [blank.at for blank in group[1:]],
        "kind": first.kind,
        "count": len(group),
        "text": first.text,
    }
