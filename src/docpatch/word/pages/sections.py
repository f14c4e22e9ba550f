"""Sections, counted in document order. A node's element is the `w:sectPr` that ends the section."""

from bisect import bisect_left
from itertools import chain, islice

from docpatch.package import xml
from docpatch.package.namespaces import R, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.text.model import NodeKind
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.stories import EMPTY_SECTION, WHOLE_SECTION, top_block

PAGES = ("default", "first", "even")
_NEAR = 50


def nodes(model: WordModel) -> list[Node]:
    found = (own for own in model.body.find(W.sectPr) if xml.parent_of(own).tag != W.sectPrChange)
    return [Node("section", model.body.part, own) for own in found]


def text(model: WordModel, node: Node) -> str:
    return ""


def identity(model: WordModel, node: Node) -> object:
    """Its first words and its page setup."""
    span = paragraph_indexes(model, node)
    opening = next((model.body.texts[index] for index in span if model.body.texts[index]), span.start)
    return opening, [sorted(child.items()) for child in node.element.iterchildren(W.pgSz, W.pgMar, W.type)]


def paragraph_indexes(model: WordModel, node: Node) -> range:
    def end(section: Node) -> int:
        paragraph = xml.ancestor(section.element, W.p)
        return len(model.body) if paragraph is None else model.body.index(paragraph) + 1

    every = model.counted("section")
    number = model.position(every, node)
    return range(end(every[number - 2]) if number > 1 else 0, end(node))


def as_paragraphs(model: WordModel, node: Node) -> Node:
    """Like a heading's section. If it has no paragraph yet, the one whose break starts it."""
    indexes = paragraph_indexes(model, node)
    if not indexes and indexes.start:
        return Node("paragraph", node.part, model.body.paragraph(indexes.start - 1), detail=EMPTY_SECTION)
    members = tuple(Node("paragraph", node.part, p) for p in model.body.paragraphs(indexes))
    return Node("heading", node.part, members[0].element, members, WHOLE_SECTION) if members else node


def governing(model: WordModel, element: Element) -> Element | None:
    """The section that an element of the body lies in; for any other story, the last."""
    found, root = model.counted("section"), model.body.root
    block = next((e for e in (element, *element.iterancestors()) if e.getparent() is root), None)
    number = len(found) - 1
    if (
        block is not None and number > _NEAR
    ):  # Among many sections the next end is near, and counting is slow.
        nearby = islice(chain([block], block.itersiblings()), _NEAR)
        if (end := next((own for each in nearby for own in reader.own(each, W.sectPr)), None)) is not None:
            return end
    if block is not None and number > 0:
        number = bisect_left(
            found, root.index(block), hi=number, key=lambda n: root.index(top_block(n.element))
        )
    return found[number].element if found else None


def reference(section: Element, kind: str, pages: str) -> Element | None:
    """A section's own reference to a "header" or "footer"."""
    return next(
        (r for r in section.iterchildren(W(f"{kind}Reference")) if r.get(W.type, "default") == pages), None
    )


def in_use(model: WordModel, kind: str, pages: str) -> list[str | None]:
    """For each section, the part that it shows. One without its own shares that of the section before."""
    parts: list[str | None] = []
    for node in model.counted("section"):
        own = reference(node.element, kind, pages)
        inherited = parts[-1] if parts else None
        parts.append(inherited if own is None else model.package.target(node.part, own.get(R.id)))
    return parts


KIND = NodeKind(nodes, text, identity)
