"""Every address of a document with its check and its text, for search engines and other tools."""

from collections.abc import Iterator
from typing import Any

from docpatch.protocol.model import Node
from docpatch.slides import addresses
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.tables.model import table_type
from docpatch.tables.table import BaseTable
from docpatch.text.model import FormatModel
from docpatch.word import node_lists
from docpatch.word.model import WordModel

FORMAT_VERSION = 1


def index(model: FormatModel, target: Node | None) -> dict[str, Any]:
    nodes = _of_word(model, target) if isinstance(model, WordModel) else _of_deck(model, target)
    entries = [
        {"at": model.address(node), "kind": node.kind, "text": model.text(node)}
        for node in dict.fromkeys(nodes)
    ]
    return {"format_version": FORMAT_VERSION, "revision": model.package.revision, "entries": entries}


def _of_word(model: WordModel, target: Node | None) -> Iterator[Node]:
    if target is None:
        paragraphs = [Node("paragraph", s.part, p) for s in model.stories() for p in s.paragraphs()]
    else:
        yield from target.each
        paragraphs = [model.holder(span.paragraph) for span in model.spans(target)]
    inside = {node.element for node in paragraphs}
    others = [node for table in table_type(model).within(model, None) for node in _of_table(table)]
    others += [node for series in (*node_lists.PREFIXES, "bookmark") for node in model.counted(series)]
    yield from paragraphs
    for node in others:
        own = set(node.element.iter("{*}p")) if target else set()
        if target is None or (own and own <= inside) or not inside.isdisjoint(node.element.iterancestors()):
            yield node


def _of_deck(model: FormatModel, target: Node | None) -> Iterator[Node]:
    assert isinstance(model, SlidesModel)
    for scope in model.slides() if target is None else target.each:
        holds_shapes = scope.kind in ("slide", "layout", "master", "shape")
        notes = [model.notes(scope)] if scope.kind == "slide" and model.text(model.notes(scope)) else []
        for node in (scope, *(model.shapes(scope) if holds_shapes else ()), *notes):
            table = table_type(model).holding(model, node) if shapes.table(node.element) is not None else None
            for each in _of_table(table) if table else [node]:
                yield each
                if each.kind in ("shape", "cell", "notes"):
                    yield from (paragraph.node for paragraph in model.paragraphs(each))
        for kind in addresses.ATTACHMENTS if scope.kind == "slide" else ():
            yield from model.children(scope, kind)


def _of_table(table: BaseTable) -> Iterator[Node]:
    yield table.node
    for row in table.grid.area.rows:
        yield table.row_node(row)
        yield from (table.cell_node(cell) for cell in table.grid.across(row) if cell.area.top == row)
