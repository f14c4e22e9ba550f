"""Inserts the fields whose result is worked out from where they stand, and those with a format of their own."""

import re

from docpatch.errors import DocpatchError
from docpatch.package.fields import quoted
from docpatch.protocol.edit import Edit
from docpatch.text.field_request import FieldRequest
from docpatch.text.paragraph import Span
from docpatch.word.fields import field_values, field_writer, formulas
from docpatch.word.fields.field_results import result_span, write_result
from docpatch.word.formatting.number_formats import formatted
from docpatch.word.model import WordModel, word_model
from docpatch.word.paragraphs import reader

_COUNTERS = {"page": "PAGE", "page_count": "NUMPAGES", "section_page_count": "SECTIONPAGES"}
_SWITCHES = {
    "1": "ARABIC",
    "i": "roman",
    "I": "ROMAN",
    "a": "alphabetic",
    "A": "ALPHABETIC",
    "一": "CHINESENUM3",
}
_LACKING = {
    "sequence": "Word counts no caption or sequence there. Put it in the text itself.",
    "heading": "No paragraph of that style comes before this place.",
    "chapter": "No numbered Heading 1 comes before this place. define_list numbers headings.",
    "property": "The document has no such property, or it is empty. set_properties sets one.",
    "formula": "A formula stands in a cell, beside numbers: SUM, AVERAGE, COUNT, MIN, MAX or PRODUCT of ABOVE, "
    'BELOW, LEFT, RIGHT or B2:B9. Its "format" is like $#,##0.00.',
}


def insert(edit: Edit, span: Span, wanted: FieldRequest) -> Span:
    model = word_model(edit)
    if wanted.kind in _COUNTERS:  # Word works these out on every layout.
        switch = _switch(wanted.format) if wanted.format else ""
        text = formatted(1, field_values.NUMBER_FORMATS.get(switch.rpartition(" ")[2], "decimal"))
        return field_writer.put(edit, span, _COUNTERS[wanted.kind] + switch, text)
    if wanted.kind not in _LACKING:
        return field_writer.insert(edit, span, wanted)
    instruction = _instruction(edit, model, wanted)
    result = field_writer.put(edit, span, instruction, span.text or "1")
    if wanted.kind == "heading" and model.story_of(span.paragraph.element) is not model.body:
        # Word shows each page's own. Until it has laid them out, the first one stands in.
        id_ = model.styles.require(wanted.name or "Heading 1")
        texts = (
            reader.text_of(p)
            for p in model.body.paragraphs(list(model.headings))
            if model.styles.of(p) == id_
        )
        found = [
            (field, next(filter(None, texts), " "))
            for field in field_writer.fields_of(model.story_of(span.paragraph.element))
            if field.name == "STYLEREF"
        ]
    else:
        found = [
            (field, text or "")
            for _, field, text in field_values.of(model, [re.split(r"\s|(?<==)", instruction)[0]])
        ]
    for field, text in found:
        own = None if field.begin is None else result_span(model, span.paragraph.part, field.begin)
        if (
            own
            and (own.paragraph.element, own.start, own.end)
            == (span.paragraph.element, result.start, result.end)
            and text
        ):
            write_result(edit, model, span.paragraph.part, field, text)
            return result._replace(end=result.start + len(text))
    raise DocpatchError("INVALID_REQUEST", _LACKING[wanted.kind])


def _instruction(edit: Edit, model: WordModel, wanted: FieldRequest) -> str:
    name = wanted.name or ""
    match wanted.kind:
        case "sequence":
            return f"SEQ {name}{_switch(wanted.format or '1')}" + " \\s 1" * wanted.is_by_chapter
        case "chapter":
            return "STYLEREF 1 \\s"
        case "heading":  # A level holds in every language, which a built-in style's name does not.
            id_ = model.style_id(edit, name or "Heading 1")
            level = (
                model.styles.level_of_style(id_) if model.styles.name(id_).startswith("Heading ") else None
            )
            return f"STYLEREF {level or quoted(model.styles.name(id_))}"
        case "property":
            return f"DOCPROPERTY {quoted(name)}"
    code = (
        "="
        + name.strip().removeprefix("=").upper()
        + (f" \\# {quoted(wanted.format)}" if wanted.format else "")
    )
    if not formulas.FORMULA.fullmatch(code):
        raise DocpatchError("INVALID_REQUEST", _LACKING["formula"])
    return code


def _switch(first: str) -> str:
    if first not in _SWITCHES:
        raise DocpatchError(
            "INVALID_REQUEST", 'A number\'s "format" is its first value.', valid=list(_SWITCHES)
        )
    return f" \\* {_SWITCHES[first]}"
