"""The fonts, sizes and colours that text has, commonest first, with how many paragraphs have each."""

from collections import Counter

from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.text import selection
from docpatch.text.model import FormatModel

_PROPERTIES = ("font", "size", "color")


def view(model: FormatModel, targets: list[Node]) -> Listing:
    counts: Counter[tuple[str, object]] = Counter()
    first: dict[tuple[str, object], Node] = {}
    for node in model.catalogue.nodes("paragraph", [member for target in targets for member in target.each]):
        parts = (part for span in model.spans(node) for part in selection.stretches(model, span))
        used = dict.fromkeys(
            (name, values[name])
            for part, values in parts
            if part.text.strip()
            for name in _PROPERTIES
            if name in values
        )
        counts.update(list(used))
        first = dict.fromkeys(used, node) | first
    rows = [
        {"at": first[name, value], "property": name, "value": value, "count": count}
        for wanted in _PROPERTIES
        for (name, value), count in counts.most_common()
        if name == wanted
    ]
    return Listing(["at", "property", "value", "count"], rows)
