"""Every story's paragraphs in reading order."""

from collections.abc import Callable, Iterator
from functools import partial

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word import reading
from docpatch.word.model import WordModel
from docpatch.word.stories import Story


def view(model: WordModel, targets: list[Node]) -> Listing:
    rows = (
        (partial(_row, model, node) for target in targets for node in _shown(model, target))
        if targets
        else _all(model)
    )
    return Listing(["at", "text", "style", "cell"], rows)


def _all(model: WordModel) -> Iterator[Callable[[], Row]]:
    for story in model.stories():
        yield from (partial(_paragraph_row, model, story, index) for index in range(len(story)))


def _shown(model: WordModel, target: Node) -> Iterator[Node]:
    if target.members:
        for member in target.members:
            yield from _shown(model, member)
    elif target.kind in ("table", "row"):
        yield from (Node("cell", target.part, cell) for cell in reading.own(target.element, W.tc))
    elif target.kind in ("header", "footer", "note", "box"):
        yield from (span.paragraph.node for span in model.spans(target))
    else:
        yield target


def _paragraph_row(model: WordModel, story: Story, index: int) -> Row:
    return _row(model, Node("paragraph", story.part, story.paragraph(index)))


def _row(model: WordModel, node: Node) -> Row:
    row = {"at": node, "text": model.text(node)}
    if node.kind == "paragraph":
        style = model.styles.of(node.element)
        row["style"] = "" if style == model.styles.default_id else model.styles.name(style)
        holder = xml.ancestor(node.element, W.tc, W.txbxContent)
        if holder is not None and holder.tag == W.tc:
            row["cell"] = model.path(Node("cell", node.part, holder))
    return row
