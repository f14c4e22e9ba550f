"""Every paragraph as marked text, which `marked` takes back."""

from functools import partial

from docpatch.protocol.listing import Listing
from docpatch.protocol.model import Node
from docpatch.text import marked_text
from docpatch.word.model import WordModel


def view(model: WordModel, targets: list[Node]) -> Listing:
    if targets:
        nodes = (node for target in targets for node in _shown(model, target))
        return Listing(marked_text.FIELDS, (partial(marked_text.row, model, node) for node in nodes))
    rows = (
        partial(
            lambda own, n: marked_text.row(model, Node("paragraph", own.part, own.paragraph(n))), story, index
        )
        for story in model.stories(with_comments=True)
        for index in range(len(story))
    )
    return Listing(marked_text.FIELDS, rows)


def _shown(model: WordModel, target: Node) -> list[Node]:
    spans = model.spans(target)
    is_of_paragraphs = spans and all(
        span.is_whole and model.holder(span.paragraph).kind == "paragraph" for span in spans
    )
    return [span.paragraph.node for span in spans] if is_of_paragraphs else [target]
