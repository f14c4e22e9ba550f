"""Tracked changes: who did what, and where."""

from collections import Counter
from functools import partial

from docpatch.package import xml
from docpatch.package.namespaces import W, local_name
from docpatch.package.xml import Element
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.model import WordModel
from docpatch.word.revisions import revision_list, revision_scope
from docpatch.word.revisions.revision_list import KINDS, RECORDS
from docpatch.word.stories import story_root
from docpatch.word.table import grid

_MOST_PROPERTIES = 6


def view(model: WordModel, targets: list[Node]) -> Listing:
    nodes = model.counted("revision")
    ends: dict[str | None, list[Node]] = {}
    for node in nodes:
        ends.setdefault(revision_list.move_name(revision_list.of(model, node)), []).append(node)
    ends.pop(None, None)
    if targets:
        wanted = {element for target in targets for element in revision_scope.within(model, target)}
        nodes = [node for node in nodes if not wanted.isdisjoint(revision_list.of(model, node).elements)]
    authors = Counter(revision_list.of(model, node).author for node in nodes)
    rows = [partial(_row, model, node, ends) for node in nodes]
    return Listing(
        ["at", "kind", "author", "in", "text", "detail"], rows, ["date"], {"authors": dict(authors)}
    )


def _row(model: WordModel, node: Node, ends: dict[str | None, list[Node]]) -> Row:
    revision = revision_list.of(model, node)
    others = [model.address(end) for end in ends.get(revision_list.move_name(revision), ()) if end != node]
    changed = list(dict.fromkeys(line for element in revision.elements for line in _changed(element)))
    more = ["…"] * (len(changed) > _MOST_PROPERTIES)
    return {
        "at": node,
        "kind": revision.kind,
        "author": revision.author,
        "in": _place(model, node, revision.kind),
        "text": model.text(node),
        "detail": "; ".join([*others, *changed[:_MOST_PROPERTIES], *more]),
        "date": next(filter(None, (element.get(W.date) for element in revision.elements)), None),
    }


def _place(model: WordModel, node: Node, kind: str) -> Node | str | None:
    element = node.element
    if story_root(element) is None:
        style = xml.ancestor(element, W.style)
        return node.part if style is None else f"style {model.styles.name(style.get(W.styleId))}"
    if kind == "section_format":
        return next((own for own in model.counted("section") if own.element is element.getparent()), None)
    if kind.endswith("_row"):
        return Node("row", node.part, grid.row_of(element))
    if kind in revision_list.OF_A_TABLE:
        return Node("table", node.part, grid.table_of(element))
    paragraph = revision_list.paragraph_of(model, element)
    return None if paragraph is None else Node("paragraph", node.part, paragraph)


def _changed(record: Element) -> list[str]:
    """The properties that were set ("+b") and those that they replaced ("-sz 20")."""
    if record.tag not in RECORDS or not len(record):
        return []
    now, before = _described(xml.parent_of(record)), _described(record[0])
    return [f"+{line}" for line in now if line not in before] + [
        f"-{line}" for line in before if line not in now
    ]


def _described(properties: Element) -> list[str]:
    apart = (*KINDS, W.rPr, W.sectPr, W.headerReference, W.footerReference)
    return [
        " ".join(
            [
                local_name(xml.tag_of(child)),
                *(v for e in child.iter("*") if e.tag not in KINDS for v in e.values()),
            ]
        )
        for child in xml.children(properties)
        if child.tag not in apart
    ]
