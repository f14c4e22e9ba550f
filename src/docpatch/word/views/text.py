"""Every story's paragraphs in reading order, with the list labels that a reader sees."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

from docpatch.package import xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.listing import ON_REQUEST, Listing, Row
from docpatch.protocol.model import Node
from docpatch.text import marked_text
from docpatch.word.drawings import objects
from docpatch.word.formatting import numbering
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import hidden_text, reader
from docpatch.word.stories import Story


def view(model: WordModel, targets: list[Node]) -> Listing:
    rows = _Rows(model)
    shown = (partial(rows.of, node) for target in targets for node in _shown(model, target))
    return Listing(
        ["at", "text", "style", "label", "cell", "objects", "marks"], shown if targets else rows.every()
    )


def _shown(model: WordModel, target: Node) -> Iterator[Node]:
    if target.members:
        for member in target.members:
            yield from _shown(model, member)
    elif target.kind in ("table", "row"):
        yield from (Node("cell", target.part, cell) for cell in reader.own(target.element, W.tc))
    elif target.kind in ("header", "footer", "note", "box"):
        yield from (span.paragraph.node for span in model.spans(target))
    else:
        yield target


class _Rows:
    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._objects = objects.Objects(model)

    def every(self) -> Iterator[Callable[[], Row]]:
        model = self._model
        for story in model.stories(with_comments=True):
            yield from (partial(self._at, story, index) for index in range(len(story)))
        yield from (partial(self.of, node) for node in model.counted("imported"))

    def of(self, node: Node) -> Row:
        model, element = self._model, node.element
        row: dict[str, object] = {"at": node, "text": model.text(node)}
        if node.kind == "paragraph":
            style = model.styles.of(element)
            holder = xml.ancestor(element, W.tc, W.txbxContent)
            if holder is not None and holder.tag == W.tc:
                row["cell"] = model.path(Node("cell", node.part, holder))
            row["style"] = "" if style == model.styles.default_id else model.styles.name(style)
            is_running_text = row["text"] and ("cell" not in row or model.styles.heading_level(element))
            row[ON_REQUEST] = () if is_running_text and model.story_of(element) is model.body else ("style",)
            row["label"] = self._labels.get(element)
            row["objects"] = partial(self._objects_of, node, has_text=bool(row["text"]))
        row["marks"] = partial(marked_text.has_marks, model, node)
        return row

    def _objects_of(self, node: Node, *, has_text: bool) -> list[str]:
        model, element = self._model, node.element
        found = self._objects.of(node.part, element)
        if has_text:
            paragraph = model.paragraph(node.part, element)
            found += [f"hidden text: {text}" for text in hidden_text.hidden(model, paragraph)]
            found += ["joined to next"] * reader.is_mark_deleted(element)
        return found

    def _at(self, story: Story, index: int) -> Row:
        return self.of(Node("paragraph", story.part, story.paragraph(index)))

    @cached_property
    def _labels(self) -> dict[Element, str]:
        return numbering.labels(self._model)
