"""Each field's code and its result in the paragraph where it starts."""

from functools import partial

from docpatch.package.fields import Field
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.protocol.utf16 import units
from docpatch.word.fields import field_writer
from docpatch.word.fields.field_results import result_span
from docpatch.word.model import WordModel
from docpatch.word.paragraphs.node_text import inline_holder
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    fields = {
        Node("field", story.part, field.begin): field
        for story in model.stories()
        for field in field_writer.fields_of(story)
        if field.begin is not None
    }
    rows = (
        partial(_row, model, node.part, node.element, fields[node]) for node in within(model, fields, targets)
    )
    return Listing(["at", "code", "result", "ends"], rows, ["range"])


def _row(model: WordModel, part: str, begin: Element, field: Field) -> Row:
    code = " ".join(field.instruction.split())
    if (span := result_span(model, part, begin)) is None:
        return {"at": part, "code": code}
    last = None if field.end is None else inline_holder(field.end)
    return {
        "at": span.paragraph.node,
        "code": code,
        "result": span.text,
        "ends": None if last is None or last is span.paragraph.element else Node("paragraph", part, last),
        "range": [units(span.paragraph.text[:offset]) for offset in (span.start, span.end)],
    }
