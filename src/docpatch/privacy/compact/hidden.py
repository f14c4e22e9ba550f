"""A line for each kind of hidden thing, in which equal ones stand together."""

import re

from docpatch.privacy.views import hidden
from docpatch.protocol import lines
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, values_of
from docpatch.protocol.model import Model, Node

_LONGEST = 80
_MOST_ON_A_LINE = 12
_EMBEDDED = re.compile(r"embeddings/([^/]+)/")


def view(model: Model, targets: list[Node]) -> Listing:
    """Long texts are whole if there is a target. Editing ids are only counted."""
    whole = hidden.view(model, targets)
    groups: dict[str, dict[str, dict[str, None]]] = {}
    for row in map(values_of, whole.rows):
        kind, at, text = row["kind"], row["at"], row["whole_text"].strip()
        if isinstance(at, Node):
            place = model.path(at)
        else:  # A part's name is worth its tokens only where nothing else tells what is meant.
            place = "" if text else at.rpartition("/")[2]
            kind += f" in {inner[1]}" if (inner := _EMBEDDED.search(at)) else ""
        if row["kind"] != "editing ids":
            shown = text if targets or "address" in kind or "linked" in kind else excerpt(text, _LONGEST)
            groups.setdefault(kind, {}).setdefault(shown, {})[place] = None
    found = []
    for kind, texts in groups.items():
        entries = [" ".join(filter(None, [",".join(filter(None, at)), text])) for text, at in texts.items()]
        for start in range(0, len(entries), _MOST_ON_A_LINE):
            found.append(f"{kind}: {lines.cells(entries[start : start + _MOST_ON_A_LINE])}")
    return lines.listing(found, whole.summary)
