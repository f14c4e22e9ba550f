"""What a document still lacks: values for its controls and fields, and levels among its headings."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.qa.finding import TEMPLATE_FIELD, Finding
from docpatch.word import anchors
from docpatch.word.forms import controls
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader


def unfilled_controls(model: WordModel) -> Iterator[Finding]:
    for node in model.counted("control"):
        is_deleted = xml.ancestor(node.element, *reader.REMOVED) is not None
        if controls.shows_placeholder(node.element) and not is_deleted:
            identity = anchors.tag_of(node.element), reader.value(node.element, W.sdtPr, W.id)
            yield Finding(
                "unfilled_control", node.part, node.element, "The control still shows its prompt.", identity
            )


def leftover_fields(model: WordModel) -> Iterator[Finding]:
    for story in model.stories():
        for index, text in enumerate(story.texts):
            for field in dict.fromkeys(TEMPLATE_FIELD.findall(text)):
                message = f"Still to be filled in: {field}."
                yield Finding("leftover_field", story.part, story.paragraph(index), message, field)


def skipped_levels(model: WordModel) -> Iterator[Finding]:
    body, previous = model.body, None
    for index, level in model.headings.items():
        if not body.texts[index].strip():
            continue
        if previous and level > previous + 1:
            heading = body.paragraph(index)
            fix = {"op": "format_paragraph", "target": heading, "style": f"Heading {previous + 1}"}
            is_by_style = heading.find(f"{W.pPr}/{W.outlineLvl}") is None
            message = f"A heading of level {level} follows one of level {previous}."
            identity = previous, level
            yield Finding(
                "skipped_heading_level",
                body.part,
                heading,
                message,
                identity,
                0,
                fix if is_by_style else None,
            )
        previous = level
