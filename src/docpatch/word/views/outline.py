"""Counts, risks and headings."""

from docpatch.package import risks
from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel


def view(model: WordModel, targets: list[Node]) -> Listing:
    story = model.body
    rows = (
        {
            "at": Node("paragraph", story.part, story.paragraph(index)),
            "text": story.texts[index],
            "level": level,
        }
        for index, level in model.headings.items()
    )
    summary = {"counts": {"paragraphs": len(story)}, "risks": list(risks.scan(model.package))}
    return Listing(["at", "text", "level"], rows, summary=summary)
