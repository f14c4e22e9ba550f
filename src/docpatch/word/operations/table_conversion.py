"""Turning paragraphs into a table, and a table into paragraphs. Text keeps its formatting, links and notes."""

from itertools import pairwise
from typing import Annotated, ClassVar

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.addresses import one_or_range
from docpatch.protocol.edit import Edit
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.tables.content import MOST_COLUMNS, MOST_ROWS
from docpatch.tables.model import targeted
from docpatch.text.hunk_writer import apply_hunks
from docpatch.text.paragraph import Paragraph, Span
from docpatch.word.model import WordModel, word_model
from docpatch.word.operations.add_table import AddTable
from docpatch.word.paragraphs import block_deletion, reader
from docpatch.word.paragraphs.paragraph_marks import blank_paragraph, ends_section
from docpatch.word.table import table_merges
from docpatch.word.table.tables import Table

_Separator = Annotated[str, Meta(pattern=r"^[^\n\x0b]{1,10}$")]


class TextToTable(Operation, tag="text_to_table", kw_only=True):
    """Make each paragraph a row, whose cells are parted by `separator`, by default a tab."""

    risk = "high"
    overwrites = True
    trackable = False
    example: ClassVar = {"target": "p5#a3f9..p9#10bc", "separator": ";"}

    separator: _Separator = "\t"
    header_row: bool = True
    style: str | None = None

    def run(self, edit: Edit) -> Node:
        model, target = word_model(edit), edit.target("paragraph", "range")
        every = [model.paragraph(node.part, node.element) for node in target.each]
        lines = [paragraph for paragraph in every if reader.shows_anything(paragraph.element)]
        rows = [[cell.strip() for cell in line.text.split(self.separator)] for line in lines]
        if len({own.element.getparent() for own in every}) > 1 or any(
            ends_section(own.element) for own in every
        ):
            raise DocpatchError(
                "INVALID_REQUEST", "The paragraphs stand side by side, with no section break."
            )
        if not 1 < max(map(len, rows), default=0) <= MOST_COLUMNS or len(rows) > MOST_ROWS:
            message = (
                f'"separator" parts those paragraphs into fewer than 2 or more than {MOST_COLUMNS} cells.'
            )
            raise DocpatchError("INVALID_REQUEST", message)
        edit.note_as_read(target)
        with edit.aimed_at(every[0].node):
            node = AddTable(
                rows=[[*row] for row in rows], before=True, header_row=self.header_row, style=self.style
            ).run(edit)
        table = Table(model, node)
        cells = [[cell.element for cell in table.grid.across(row)] for row in range(len(rows))]
        stand_in = edit.steps.insert(blank_paragraph(), after=every[-1].element)
        for line, own in zip(lines, cells, strict=True):
            for paragraph, cell in zip(self._pieces(edit, line), own, strict=False):
                _adopt(edit, cell, paragraph.element)
        block_deletion.delete_blocks(
            edit, model, [*(own.element for own in every if own not in lines), stand_in]
        )
        found = [
            [table.text(cell) for cell in table.grid.across(n)][: len(row)] for n, row in enumerate(rows)
        ]
        edit.confirm(found == rows, "the cells read as the paragraphs did")
        return node

    def _pieces(self, edit: Edit, line: Paragraph) -> list[Paragraph]:
        hunks, start = list[Hunk](), 0
        parts = line.text.split(self.separator)
        for number, part in enumerate(parts, 1):
            first = start + len(part) - len(part.lstrip())
            last, start = first + len(part.strip()), start + len(part) + len(self.separator)
            if hunks:
                hunks[-1] = hunks[-1]._replace(end=first)
            elif first:
                hunks.append(Hunk(0, first, ""))
            hunks.append(Hunk(last, len(line.text), "\n" if number < len(parts) else ""))
        return apply_hunks(edit, [(Span.whole(line), [own for own in hunks if own.start < own.end])])


def _adopt(edit: Edit, cell: Element, paragraph: Element) -> None:
    """The paragraph takes the place, and the layout, of the one that the new cell has."""
    (old,) = cell.findall(W.p)
    edit.steps.drop(paragraph.find(W.pPr), W.ind, W.tabs, W.numPr, W.spacing, W.jc)
    for alignment in old.findall(f"{W.pPr}/{W.jc}"):
        edit.steps.put(paragraph, alignment.makeelement(W.jc, dict(alignment.attrib)), within=[W.pPr])
    edit.steps.move(paragraph, after=old)
    edit.steps.remove(old)


class TableToText(Operation, tag="table_to_text", kw_only=True):
    """Make each row of a table a paragraph, with `separator`, by default a tab, between its cells."""

    risk = "high"
    overwrites = True
    trackable = False
    example: ClassVar = {"target": "t1#7c2e", "separator": ": "}

    separator: _Separator = "\t"

    def run(self, edit: Edit) -> Node:
        model, (table, _) = word_model(edit), targeted(edit, "table")
        if next(table.element.iterfind(f".//{W.trPr}/{W.del_}"), None) is not None:
            raise DocpatchError(
                "UNSUPPORTED_OPERATION", "A row's deletion is tracked. Accept or reject it first."
            )
        words, part = model.text(table.node).split(), table.node.part
        edit.deleting(table.node)
        rows = [
            [table_merges.blocks(cell.element) for cell in table.grid.across(row) if cell.area.top == row]
            for row in table.grid.area.rows
        ]
        stand_in = edit.steps.insert(blank_paragraph(), after=table.element)
        edit.steps.move([block for row in rows for cell in row for block in cell], before=stand_in)
        block_deletion.remove(edit, model, [table.element])
        found = [
            word
            for row in rows
            for cell in row
            for block in cell
            for p in reader.paragraphs_in(block)
            for word in reader.text_of(p).split()
        ]
        edit.confirm(found == words, "the paragraphs read as the cells did")
        for row in rows:
            self._join(edit, model, part, [cell for cell in row if cell])
        blocks = (block for row in rows for cell in row for block in cell if block.getparent() is not None)
        nodes = [Node("paragraph", part, p) for block in blocks for p in reader.paragraphs_in(block)]
        block_deletion.delete_blocks(edit, model, [stand_in])
        return edit.created(one_or_range(nodes))

    def _join(self, edit: Edit, model: WordModel, part: str, cells: list[list[Element]]) -> None:
        for left, right in reversed(list(pairwise(cells))):
            if left[-1].tag == right[0].tag == W.p:
                first = model.paragraph(part, left[-1])
                apply_hunks(
                    edit, [(Span.whole(first), [Hunk(len(first.text), len(first.text), self.separator)])]
                )
                first.join(edit, model.paragraph(part, right[0]))
