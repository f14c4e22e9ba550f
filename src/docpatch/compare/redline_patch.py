"""Turns the changes between two Word documents into ordinary operations on the old one."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from docpatch.compare.change import Change
from docpatch.compare.facts import Side
from docpatch.compare.redline_lists import Lists
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.hunks import spliced
from docpatch.protocol.model import Node
from docpatch.text import words
from docpatch.text.paragraph import Span
from docpatch.text.splice_plan import InFieldError, plan
from docpatch.word.formatting import builtin_styles
from docpatch.word.model import WordModel
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid

Request = dict[str, Any]

_DELETING = {"paragraph": "delete_paragraph", "row": "delete_table_row", "table": "delete_table"}
_SWITCHES = {"bold": W.b, "italic": W.i, "underline": W.u}


def operations(old: WordModel, new: WordModel, found: list[Change]) -> list[Request]:
    """Inserts come first, while all their neighbours are still there."""
    coming = [c for c in found if c.change in ("added", "moved") and any(c.between) and c.new]
    inserts: list[Request] = []
    lists = Lists(old, new)
    for (before, after), group in groupby(coming, lambda change: change.between):
        inserts += _Gap(old, new, before, after, f"n{len(inserts)}").fill(
            [c.new for c in group if c.new], lists
        )
    leaving = [c.old for c in found if c.old and (c.change == "removed" or any(c.between))]
    gone = set(leaving)
    edited = [c for c in found if c.change in ("text", "tracked") and c.old not in gone]
    return [
        *inserts,
        *(
            request
            for change in edited
            if change.old
            for request in _rewriting(old, change.old, change.after)
        ),
        *(request for node in leaving for request in _deleting(old, node)),
    ]


def _rewriting(old: WordModel, node: Node, text: str) -> Iterator[Request]:
    """Office works out the result of a field, so a difference there is left out."""
    span = Span.whole(old.paragraph(node.part, node.element))
    possible = []
    for hunk in words.difference(span.text, text):
        try:
            plan(span, [hunk])
        except InFieldError:
            continue
        possible.append(hunk)
    if possible:
        yield {"op": "replace_paragraph_text", "target": old.path(node), "text": spliced(span.text, possible)}


def _deleting(old: WordModel, node: Node) -> Iterator[Request]:
    paragraphs = reader.paragraphs_in(node.element)
    if all(map(reader.is_deleted, paragraphs)):
        return  # Its deletion is tracked already.
    if node.kind in _DELETING:
        yield {"op": _DELETING[node.kind], "target": old.path(node)}
    elif node.kind == "cell":  # Word cannot track the cell's going, but its text's.
        for paragraph in paragraphs:
            yield from _rewriting(old, Node("paragraph", node.part, paragraph), "")
    elif node.kind == "control":
        ends = (old.path(Node("paragraph", node.part, p)) for p in (paragraphs[0], paragraphs[-1]))
        yield {"op": "delete_paragraph", "target": "..".join(ends)}


class _Gap:
    """The place between two old blocks or rows. A new paragraph takes the look of the neighbour that is like it."""

    def __init__(
        self, old: WordModel, new: WordModel, before: Node | None, after: Node | None, name: str
    ) -> None:
        self._old, self._new, self._name = old, new, name
        self._like, self._after = before or after, after
        self._anchor, self._is_before = old.path(before or after or old.body.node), before is None
        self._latest: str | None = None

    def fill(self, nodes: list[Node], lists: Lists) -> Iterator[Request]:
        blocks = [block for node in nodes for block in _blocks(node.element)]
        if rows := [_cells(block) for block in blocks if block.tag == W.tr]:
            yield {"op": "insert_table_row", "target": self._anchor, "before": self._is_before, "rows": rows}
            return
        for number, block in enumerate(blocks):
            name = f"{self._name}_{number}"
            request = self._paragraph(block) if block.tag == W.p else self._table(block, name)
            yield request | {"result": name}
            self._latest = f"${name}"
            if block.tag == W.p:
                yield from lists.requests(block, self._latest, self._like)

    def _paragraph(self, paragraph: Element) -> Request:
        if self._after and self._is_like(self._after, paragraph) and not self._is_like(self._like, paragraph):
            self._anchor, self._is_before, self._like = self._old.path(self._after), True, self._after
        content: Request = {"runs": runs} if (runs := self._runs(paragraph)) else {"text": ""}
        style = self._new.styles.name(self._new.styles.of(paragraph))
        if style and (self._old.styles.find(style, "paragraph") or builtin_styles.type_of(style)):
            content["style"] = style
        side = "before" if self._is_before else "after"
        return {"op": f"insert_paragraph_{side}", "target": self._anchor, "text": [content]}

    def _table(self, table: Element, name: str) -> Request:
        place = (
            {"target": self._latest} if self._latest else {"target": self._anchor, "before": self._is_before}
        )
        self._anchor, self._is_before, self._like, self._after = f"${name}", False, None, None
        rows = [[text or "" for text in _cells(row)] for row in grid.rows(table)]
        return {"op": "add_table", **place, "rows": rows, "header_row": False}

    def _is_like(self, neighbour: Node | None, paragraph: Element) -> bool:
        if neighbour is None or neighbour.kind != "paragraph":
            return False
        looks = [
            Side(model).facts(element.find(W.pPr), "", (W.rPr, W.sectPr, W.pPrChange))
            for model, element in ((self._old, neighbour.element), (self._new, paragraph))
        ]
        return looks[0] == looks[1]

    def _runs(self, paragraph: Element) -> list[Request]:
        """Emphasis is stated where it is on, and where it would otherwise come from the neighbour."""
        like = self._like if self._like and self._like.kind == "paragraph" else None
        usual = self._old.paragraph(like.part, like.element).usual_run() if like else None
        given = [name for name, tag in _SWITCHES.items() if usual is not None and _is_on(usual, tag)]
        return [
            {"text": piece.text}
            | {name: on for name, tag in _SWITCHES.items() if (on := _is_on(piece.run, tag)) or name in given}
            for piece in reader.read(paragraph).pieces
        ]


def _is_on(run: Element, tag: str) -> bool:
    switch = run.find(f"{W.rPr}/{tag}")
    return switch is not None and reader.is_on(switch) and switch.get(W.val) != "none"


def _blocks(element: Element) -> list[Element]:
    """A control cannot be made here, but what it holds can."""
    if element.tag in (W.sdt, W.sdtContent):
        return [block for child in element for block in _blocks(child)]
    return [element] if element.tag in (W.p, W.tbl, W.tr) else []


def _cells(row: Element) -> list[str | None]:
    """By grid column; None where a merge covers one."""
    texts = {
        cell.column: "\n".join(map(reader.text_of, reader.paragraphs_in(cell.element))) or None
        for cell in grid.cells(row)
    }
    return [texts.get(column) for column in range(max(texts, default=0) + 1)]
