"""Keeps a table whole when tracked rows and cells are accepted or rejected."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from docpatch.package import order, xml
from docpatch.package.namespaces import W
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import EMU_PER_TWIP
from docpatch.word.paragraphs import reader
from docpatch.word.table import grid

_SLACK = 30
"""In twips. Cell edges as close as this are one line of the grid."""
_RESHAPING = (W.cellIns, W.cellDel, W.cellMerge, W.tcPrChange, W.tblGridChange, W.trPrChange)


class Tables:
    """The tables whose shape some revisions may change."""

    def __init__(self, marks: Sequence[Element], *, accept: bool) -> None:
        reshaping = (m for m in marks if m.tag in _RESHAPING or xml.parent_of(m).tag == W.trPr)
        tables = dict.fromkeys(
            table for mark in reshaping if (table := xml.ancestor(mark, W.tbl)) is not None
        )
        self._regular = {table: _is_regular(table) for table in tables}
        self._widths = {cell: width for table in tables for cell, width in _cell_widths(table)}
        """Each cell's width on the grid as it was."""
        self._resized = {
            xml.ancestor(mark, W.tc) for mark in marks if mark.tag == W.tcPrChange and not accept
        }
        self._lost: dict[Element, list[range]] = {}
        """For each row, the grid columns of the cells that go."""
        self._shortened: set[Element] = set()
        """The cells above those of a vertical merge that go."""

    def whole(self, doomed: list[Element]) -> list[Element]:
        """With a row in place of all its cells, and a table in place of all its rows."""
        every = set(doomed)
        for table in self._regular:
            rows = grid.rows(table)
            every.update(
                row for row in rows if (cells := grid.cells(row)) and all(c.element in every for c in cells)
            )
            if rows and every.issuperset(rows):
                every.add(table)
        return [[e for e in (element, *element.iterancestors()) if e in every][-1] for element in doomed]

    def prepare(self, edit: Edit, doomed: list[Element]) -> None:
        """Before rows and cells go: a merge that starts in one of them starts in the next row instead."""
        going = set(doomed)
        for table in (table for table in self._regular if table not in going):
            orphaned: set[int] = set()
            tops: dict[int, Element] = {}
            for row in grid.rows(table):
                above, orphaned = orphaned, set()
                for element, column, span in grid.cells(row):
                    merge = element.find(f"{W.tcPr}/{W.vMerge}")
                    starts = merge is not None and (column in above or not grid.continues_above(element))
                    if element in going:
                        self._lost.setdefault(row, []).append(range(column, column + span))
                    if starts:
                        tops[column] = element
                    elif merge is not None and row in going and column in tops:
                        self._shortened.add(tops[column])
                    if starts and (row in going or element in going):
                        orphaned.add(column)
                    elif merge is not None and column in above:
                        edit.steps.set(merge, {W.val: "restart"})

    def mend(self, edit: Edit) -> None:
        for table, was_regular in self._regular.items():
            if was_regular and edit.package.part_of(table):
                # A rejected change can bring back a grid without columns, which some producers write.
                has_grid = table.find(f"{W.tblGrid}/{W.gridCol}") is not None
                if has_grid and not _is_regular(table) and not self._regrid(edit, table):
                    self._fit(edit, table)
                _restart_orphans(edit, table)
        for cell in self._shortened:
            _end_lone_merge(edit, cell)

    def _regrid(self, edit: Edit, table: Element) -> bool:
        """If all rows are equally wide, draw the grid through their cells' edges, so that each keeps its width."""
        rows = [[cell.element for cell in grid.cells(row)] for row in grid.rows(table)]
        widths = [list(map(self._width, row)) for row in rows]
        is_indented = any(
            table.find(f"{W.tr}/{W.trPr}/{tag}") is not None for tag in (W.gridBefore, W.gridAfter)
        )
        if is_indented or not all(own and min(own) > _SLACK for own in widths):
            return False
        totals = list(map(sum, widths))
        if max(totals) - min(totals) > _SLACK:
            return False
        lines = [0]
        for edge in sorted({edge for own in widths for edge in accumulate(own)}):
            lines += [edge] if edge > lines[-1] + _SLACK else []
        with edit.steps.properties(table, "w:tblGrid/w:gridCol"):
            order.drop(columns := order.ensure(table, W.tblGrid), W.gridCol)
            columns[:0] = [xml.make(W.gridCol, {W.w: str(right - left)}) for left, right in pairwise(lines)]
        for row, own in zip(rows, widths, strict=True):
            edges = [bisect_right(lines, edge) for edge in accumulate(own, initial=0)]
            for cell, (left, right) in zip(row, pairwise(edges), strict=True):
                _set_span(edit, cell, right - left)
        return True

    def _width(self, cell: Element) -> int:
        """What a cell's restored properties state, or else what it had."""
        stated = cell.find(f"{W.tcPr}/{W.tcW}") if cell in self._resized else None
        if stated is not None and stated.get(W.type, "dxa") == "dxa":
            return _twips(stated)
        return self._widths.get(cell, 0)

    def _fit(self, edit: Edit, table: Element) -> None:
        """A grid column that every row lost goes. Otherwise a row's neighbouring cell takes the room."""
        rows, columns = grid.rows(table), table.findall(f"{W.tblGrid}/{W.gridCol}")
        lost = [{column for span in self._lost.get(row, ()) for column in span} for row in rows]
        spare = len(columns) - max(map(grid.row_width, rows))
        shared = sorted(set.intersection(*lost)) or list(range(len(columns) - spare, len(columns)))
        for column in [column for column in shared if column < len(columns)][: max(spare, 0)]:
            edit.steps.remove(columns[column])
        for _ in range(-spare):
            edit.steps.insert(xml.clone(columns[-1]), after=columns[-1])
        count = len(table.findall(f"{W.tblGrid}/{W.gridCol}"))
        for row, own in zip(rows, lost, strict=True):
            if (missing := count - grid.row_width(row)) > 0:
                cells = grid.cells(row)
                cell = ([c for c in cells if c.column < min(own, default=count)] or cells[:1])[-1]
                _set_span(edit, cell.element, cell.span + missing)
                widths = [_twips(own) for own in table.iterfind(f"{W.tblGrid}/{W.gridCol}")]
                for stated in cell.element.iterfind(f"{W.tcPr}/{W.tcW}[@{W.type}='dxa']"):
                    edit.steps.set(stated, {W.w: str(sum(widths[cell.column :][: cell.span + missing]))})


def _set_span(edit: Edit, cell: Element, span: int) -> None:
    if span == 1:
        edit.steps.drop(cell.find(W.tcPr), W.gridSpan)
    elif reader.value(cell, W.tcPr, W.gridSpan) != str(span):
        edit.steps.put(cell, xml.make(W.gridSpan, {W.val: str(span)}), within=[W.tcPr])


def _twips(element: Element) -> int:
    return grid.length_emu(element) // EMU_PER_TWIP


def _cell_widths(table: Element) -> Iterator[tuple[Element, int]]:
    columns = [_twips(column) for column in table.iterfind(f"{W.tblGrid}/{W.gridCol}")]
    for row in grid.rows(table):
        yield from ((cell, sum(columns[column : column + span])) for cell, column, span in grid.cells(row))


def _is_regular(table: Element) -> bool:
    count = len(table.findall(f"{W.tblGrid}/{W.gridCol}"))
    return bool(count) and all(grid.row_width(row) == count for row in grid.rows(table))


def _end_lone_merge(edit: Edit, cell: Element) -> None:
    """A merge that is down to its top cell is none."""
    if not edit.package.part_of(cell):
        return
    rows = grid.rows(grid.table_of(cell))
    below = rows[rows.index(grid.row_of(cell)) + 1 :][:1]
    under = grid.cell_at(below[0], grid.placed(cell).column) if below else None
    if under is None or not grid.continues_above(under.element):
        edit.steps.drop(cell.find(W.tcPr), W.vMerge)


def _restart_orphans(edit: Edit, table: Element) -> None:
    merged: set[tuple[int, int]] = set()
    for row in grid.rows(table):
        above, merged = merged, set()
        for element, column, span in grid.cells(row):
            if (merge := element.find(f"{W.tcPr}/{W.vMerge}")) is not None:
                merged.add((column, span))
                if grid.continues_above(element) and (column, span) not in above:
                    edit.steps.set(merge, {W.val: "restart"})
