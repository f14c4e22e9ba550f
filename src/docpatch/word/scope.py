"""Narrows a view to its targets."""

from collections.abc import Iterable

from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel


def within(model: WordModel, nodes: Iterable[Node], targets: list[Node]) -> list[Node]:
    """The nodes that are, or lie in, a target; all of them if there is none."""
    if not targets:
        return list(nodes)
    holders: set[Element] = {node.element for target in targets for node in target.each}
    holders.update(span.paragraph.element for t in targets if t.kind == "bookmark" for span in model.spans(t))
    return [node for node in nodes if not holders.isdisjoint((node.element, *node.element.iterancestors()))]
