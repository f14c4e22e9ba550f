"""Adds to a refusal the marked text of every paragraph whose marks plain text left in doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.text import marked_text, moved_words
from docpatch.text.model import FormatModel, format_model
from docpatch.text.splice_plan import MarksNeededError

_Leaving = set[tuple[Element, tuple[str, ...]]]
"""Marks whose words go to another operation, by their paragraph in the base and those words.

A deleted paragraph has no words here, as all its marks leave.
"""


def explain(
    edit: Edit,
    operations: Sequence[Operation],
    deleted: Iterable[tuple[int, Node]],
    errors: dict[int, DocpatchError],
) -> None:
    """Leaves one error for all of them. Addresses and tags are those of the revision that the retry goes to."""
    model = format_model(edit)
    doubts = {index: list(own.nodes) for index, own in errors.items() if isinstance(own, MarksNeededError)}
    sources = set()
    for departure, arrival in moved_words.strays(edit, deleted):
        sources.add(departure.paragraph)
        for index, target, paragraph in (departure[:3], arrival):
            is_whole = target is not None and not hasattr(operations[index], "find")
            is_old = paragraph == departure.paragraph or paragraph.element in model.package.places
            doubts.setdefault(index, []).extend([target if target and is_whole else paragraph] * is_old)
    if not doubts:
        return
    leaving: _Leaving = {
        ((model.in_base(own.paragraph) or own.paragraph).element, own.claim.words or own.claim.sentence)
        for own in model.departures
        if own.paragraph in sources
    } | {(own.element, ()) for own in sources if own.element in model.base.package.places}
    rows = [
        {"operation_index": index} | row
        for index, nodes in sorted(doubts.items())
        for node in dict.fromkeys(nodes)
        for row in _rows(model, node, leaving)
    ]
    for index in doubts:
        if isinstance(errors.get(index), MarksNeededError):
            del errors[index]
    errors.setdefault(min(doubts), MarksNeededError(is_moving=bool(sources)))
    errors[min(errors)].details["paragraphs"] = rows


def _rows(model: FormatModel, node: Node, leaving: _Leaving) -> Iterator[dict[str, object]]:
    """All of a target's text is sent again, and a tag that is missing anywhere in it would delete its thing."""
    original = model.in_base(node) or (node if node.element in model.base.package.places else None)
    holder, node = (model, node) if original is None else (model.base, original)
    is_one_row = model.format != "word" and node.kind in ("shape", "cell", "notes")
    for own in [node] if is_one_row else [span.paragraph.node for span in holder.spans(node)]:
        row, address = marked_text.row(holder, own), holder.address(own)
        text = str(row["text"])
        for name in _names(holder, own, leaving) if leaving else ():
            text = re.sub(f"<{name}(?=/?>)", f'<{name} of="{address}"', text)
        yield {"at": address, "marked": text} | ({"shows": row["shows"]} if row["shows"] else {})


def _names(model: FormatModel, node: Node, leaving: _Leaving) -> Iterator[str]:
    for reading in marked_text.readings(model, [span.paragraph for span in model.spans(node)]):
        for claim in moved_words.claims(reading):
            if (reading.paragraph.element, claim.words or claim.sentence) in leaving or (
                reading.paragraph.element,
                (),
            ) in leaving:
                yield claim.name
