"""The named places that outlast edits: tagged controls, bookmarks and headings' sections."""

from collections.abc import Callable, Iterator
from functools import partial

from docpatch.package.namespaces import W
from docpatch.protocol.addresses import excerpt
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word import anchors
from docpatch.word.model import WordModel
from docpatch.word.scope import within


def view(model: WordModel, targets: list[Node]) -> Listing:
    return Listing(["at", "kind", "excerpt"], _rows(model, targets), ["text"])


def _rows(model: WordModel, targets: list[Node]) -> Iterator[Callable[[], Row]]:
    tagged = (node for node in model.seen_controls() if anchors.tag_of(node.element))
    bookmarks = (
        node for node in model.counted("bookmark") if node.element.get(W.name) not in (None, "", "_GoBack")
    )
    yield from (partial(_row, model, node) for node in within(model, [*tagged, *bookmarks], targets))
    body = model.body
    indexes = (index for index in model.headings if body.texts[index].strip())
    headings = {Node("paragraph", body.part, body.paragraph(index)): index for index in indexes}
    yield from (partial(_section_row, model, headings[node]) for node in within(model, headings, targets))


def _section_row(model: WordModel, index: int) -> Row:
    return _row(model, anchors.section_at(model, index))


def _row(model: WordModel, node: Node) -> Row:
    text = model.text(node)
    return {"at": node, "kind": node.kind, "excerpt": excerpt(text, 60), "text": text}
