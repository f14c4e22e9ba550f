"""The file's properties: standard ones, custom ones and sensitivity labels."""

from docpatch.errors import DocpatchError
from docpatch.privacy import properties
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Model, Node

# Counts and switches that Office works out on saving.
_STATISTICS = (
    "heading_pairs", "titles", "links", "characters", "characters_with_spaces", "lines", "paragraphs", "mmclips",
    "scale_crop", "links_up_to_date", "shared_doc", "hyperlinks_changed", "doc_security",
)  # fmt: skip


def view(model: Model, targets: list[Node]) -> Listing:
    if targets:
        raise DocpatchError("INVALID_REQUEST", "Properties are of the whole file. Leave out the target.")
    rows = [
        {
            "at": found.name,
            "name": found.name,
            "value": found.value,
            "kind": None if found.kind == "standard" else found.kind,
        }
        for found in properties.of(model.package)
        if found.kind != "standard" or (found.value and found.name not in _STATISTICS)
    ]
    return Listing(["at", "value", "kind"], rows, ["name"])
