"""Adds to a refusal the marked text of every paragraph whose marks plain text left in doubt."""

from collections.abc import Iterator

from docpatch.errors import DocpatchError
from docpatch.protocol.model import Node
from docpatch.text import marked_text
from docpatch.text.model import FormatModel
from docpatch.text.splice_plan import MarksNeededError


def explain(model: FormatModel, errors: dict[int, DocpatchError]) -> None:
    """Leaves one error for all of them. Addresses and tags are those of the revision that the retry goes to."""
    doubts = {index: error for index, error in sorted(errors.items()) if isinstance(error, MarksNeededError)}
    rows = [
        {"operation_index": index} | row
        for index, error in doubts.items()
        for node in error.nodes
        for row in _rows(model, node)
    ]
    for index in list(doubts)[1:]:
        del errors[index]
    errors[min(errors)].details["paragraphs"] = rows


def _rows(model: FormatModel, node: Node) -> Iterator[dict[str, object]]:
    """All of a target's text is sent again, and a tag that is missing anywhere in it would delete its thing."""
    base, is_one_row = model.base, model.format != "word" and node.kind in ("shape", "cell", "notes")
    for own in [node] if is_one_row else [span.paragraph.node for span in model.spans(node)]:
        place = model.package.places.get(own.element)
        holder, shown = (
            (model, own) if place is None else (base, own._replace(element=base.package.element_at(place)))
        )
        row = marked_text.row(holder, shown)
        yield {"at": holder.address(shown), "marked": row["text"]} | (
            {"shows": row["shows"]} if row["shows"] else {}
        )
