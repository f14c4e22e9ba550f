"""What `template inspect` shows: each name once, at its first place, then a deck's layouts."""

from collections.abc import Iterator

from docpatch.compose.templates import blanks
from docpatch.compose.templates.blanks import Blank
from docpatch.protocol import registry
from docpatch.protocol.listing import Listing, Row, values_of
from docpatch.protocol.model import Node
from docpatch.text.model import FormatModel
from docpatch.word.forms import controls, form_fields
from docpatch.word.paragraphs.node_text import inline_holder


def listing(model: FormatModel) -> Listing:
    found, left = blanks.survey(model)
    groups: dict[tuple[tuple[str, ...], str], list[Blank]] = {}
    for blank in (own for own in found if own.is_value or (own.tag and own.tag.opens)):
        groups.setdefault((blank.names, blanks.type_of(blank) if blank.is_value else "section"), []).append(
            blank
        )
    rows = [_row(model, group) for group in groups.values()]
    rows += [{"at": at, "kind": "not_filled", "name": name} for at, name in left]
    if model.format == "word":
        return Listing(["at", "kind", "name", "count", "type", "title", "choices"], rows)
    return Listing(["at", "kind", "name", "count", "placeholders"], [*rows, *_layouts(model)])


def _row(model: FormatModel, group: list[Blank]) -> Row:
    blank, element = group[0], group[0].node.element
    row = {"kind": blank.kind if blank.is_value else "section", "name": blank.names[0], "count": len(group)}
    if blank.span is not None:
        return row | {"at": model.holder(blank.span.paragraph)}
    if blank.kind == "attribute":
        return row | {"at": blank.node.part}
    if blank.kind == "merge_field":
        holder = inline_holder(element)
        return row | {"at": None if holder is None else Node("paragraph", blank.node.part, holder)}
    choices = (form_fields if blank.node.kind == "form_field" else controls).choices(element)
    title = "".join(blank.names[1:])
    return row | {"at": blank.node, "type": blanks.type_of(blank), "title": title, "choices": list(choices)}


def _layouts(model: FormatModel) -> Iterator[Row]:
    for row in registry.view(model.format, "layouts")(model, []).rows:
        yield {**values_of(row), "kind": "layout"}
