"""The order in which a Word document's stories and objects are counted."""

from collections.abc import Callable

from docpatch.package import xml
from docpatch.package.namespaces import MC, R, W
from docpatch.package.xml import Element
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel

PREFIXES = {
    "header": "header", "footer": "footer", "footnote": "fn", "endnote": "en", "box": "box", "control": "cc",
    "comment": "comment", "revision": "rev", "image": "img", "section": "sec", "chart": "chart",
    "form_field": "ff", "imported": "import",
}  # fmt: skip


def count(model: WordModel, series: str) -> list[Node]:
    kind = model.kind(series)
    return kind.nodes(model) if kind else _COUNTERS[series](model, series)


def series_of(node: Node) -> str:
    """The key in `PREFIXES` under which a node is counted."""
    return node.kind if node.kind != "note" else "footnote" if node.element.tag == W.footnote else "endnote"


def _headers(model: WordModel, kind: str) -> list[Node]:
    """In the order in which sections first use them."""
    package = model.package
    related = package.related(package.main, kind)
    references = package.body.find(W(f"{kind}Reference")) if len(related) > 1 else []
    used = [package.target(package.main, reference.get(R.id)) for reference in references]
    parts = [part for part in dict.fromkeys([*used, *related]) if part is not None and part in related]
    return [Node(kind, part, root) for part in parts if (root := package.xml(part)).tag in (W.hdr, W.ftr)]


def _referenced(model: WordModel, kind: str) -> list[Node]:
    """Notes or comments in the order of their references; any without one come last."""
    package = model.package
    part = package.first_related(package.main, f"{kind}s")
    elements = package.xml(part).findall(W(kind)) if part else []
    elements = [element for element in elements if element.get(W.type, "normal") == "normal"]
    if len(elements) > 1:
        references = package.body.find(W(f"{kind}Reference"))
        ranks = {reference.get(W.id): rank for rank, reference in reversed(list(enumerate(references)))}
        elements.sort(key=lambda element: ranks.get(element.get(W.id), len(references)))
    return [Node("comment" if kind == "comment" else "note", part or "", element) for element in elements]


def _boxes(model: WordModel, kind: str) -> list[Node]:
    found: list[tuple[str, Element]] = [
        (model.package.main, box) for box in model.package.body.find(W.txbxContent)
    ]
    for series in ("header", "footer", "footnote", "endnote"):
        found += [
            (node.part, box) for node in model.counted(series) for box in node.element.iter(W.txbxContent)
        ]
    return [Node(kind, part, box) for part, box in found if not is_second_copy(box)]


def is_second_copy(box: Element) -> bool:
    fallback = xml.ancestor(box, MC.Fallback)
    choices = [] if fallback is None else xml.parent_of(fallback).findall(MC.Choice)
    return any(choice.find(f".//{W.txbxContent}") is not None for choice in choices)


def _in_all_stories(tag: str) -> Callable[[WordModel, str], list[Node]]:
    def find(model: WordModel, kind: str) -> list[Node]:
        return [
            Node(kind, story.part, element)
            for story in model.stories(with_comments=True)
            for element in story.find(tag)
        ]

    return find


_COUNTERS = {
    "header": _headers,
    "footer": _headers,
    "footnote": _referenced,
    "endnote": _referenced,
    "comment": _referenced,
    "box": _boxes,
    "control": _in_all_stories(W.sdt),
    "bookmark": _in_all_stories(W.bookmarkStart),
}
