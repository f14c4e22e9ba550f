"""A table on a slide, as the shared table operations see it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Self

from docpatch.drawing import values
from docpatch.drawing.reader import text_of
from docpatch.errors import DocpatchError
from docpatch.package import xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.slides.model import SlidesModel
from docpatch.slides.objects import shapes
from docpatch.slides.table import table_grid, table_styles
from docpatch.tables.format_fields import Border, Side
from docpatch.tables.grid import Area, Cell, Grid
from docpatch.tables.table import BaseTable
from docpatch.text.format_settings import Settings

_height_emu = lru_cache(values.emu)
"""Each operation reads the heights of all rows, and few of them differ."""


class Table(BaseTable):
    model: SlidesModel

    def __init__(self, model: SlidesModel, node: Node, element: Element) -> None:
        self.model, self.node, self.element = model, node, element
        self._old_heights_emu, self._old_widths_emu = self.heights_emu(), table_grid.widths_emu(element)
        second = shapes.second_form(node.element)
        self._second = None if second is None else shapes.table(second)
        copies = () if self._second is None else self._second.iter(A.tc)
        self._twins = dict(zip(element.iter(A.tc), copies, strict=False))

    @classmethod
    def holding(cls, model: SlidesModel, node: Node) -> Self | None:
        frame = shapes.holder(node.element) if node.kind in ("shape", "row", "cell") else None
        table = None if frame is None else shapes.table(frame)
        return None if frame is None or table is None else cls(model, Node("shape", node.part, frame), table)

    @classmethod
    def within(cls, model: SlidesModel, scope: Node | None) -> Iterator[Self]:
        for holder in model.slides() if scope is None else [scope]:
            is_container = holder.kind in ("slide", "layout", "master", "notes", "shape")
            for shape in dict.fromkeys([holder, *model.shapes(holder)]) if is_container else ():
                if (table := cls.holding(model, shape)) is not None:
                    yield table

    @property
    def grid(self) -> Grid:
        return self.model.table_state.grid(self.element, table_grid.Grid)

    def style_name(self) -> str:
        return table_styles.name_of(self.model.package, self.node.part, self.element)

    def is_header(self, row: int) -> bool:
        return row == 0 and xml.flag(xml.attribute(self.element, A.tblPr, "firstRow"))

    def heights_emu(self) -> list[int]:
        return [_height_emu(row.get("h")) for row in self.grid.rows]

    def delete(self, edit: Edit) -> None:
        from docpatch.slides.objects import removal

        removal.delete(edit, self.node)

    def insert_rows(self, edit: Edit, at: int, count: int, like: int, *, joined: bool = False) -> None:
        grid = self.grid
        _require_whole(grid, [grid.rows[like]])
        cells = (table_grid.cell_like(cell.element) for cell in grid.across(like) for _ in cell.area.columns)
        row = xml.make(A.tr, {"h": grid.rows[like].get("h", "0")}, *cells)
        rows = [xml.clone(row) for _ in range(count)]
        table_grid.identify(edit, self.element, rows, "rowId")
        _insert(edit, grid.rows, at, rows)
        grown = [cell.area for cell in grid.growing(at, like, joined=joined)]
        across = [cell.area for cell in grid.across(like) if cell.area not in grown]
        areas = [area._replace(top=row, bottom=row + 1) for area in across for row in range(at, at + count)]
        table_grid.state_merges(
            edit, self.element, areas + [area._replace(bottom=area.bottom + count) for area in grown]
        )

    def delete_rows(self, edit: Edit, rows: range) -> None:
        def left_of(area: Area) -> Area:
            return area._replace(top=_shifted(area.top, rows), bottom=_shifted(area.bottom, rows))

        self._delete(edit, self.grid.area_of_rows(rows), left_of, self.grid.rows[rows.start : rows.stop])

    def insert_column(self, edit: Edit, at: int, widths_emu: list[int], *, joined: bool = False) -> None:
        grid, like = self.grid, max(at - 1, 0)
        _require_whole(grid, grid.rows)
        neighbours = grid.meeting(grid.area._replace(left=like, right=like + 1))
        column = xml.make(A.gridCol, {"w": "0"})
        table_grid.identify(edit, self.element, [column], "colId")
        _insert(edit, table_grid.columns(self.element), at, [column])
        for cell in neighbours:
            for row in cell.area.rows:
                _insert(edit, grid.rows[row].findall(A.tc), at, [table_grid.cell_like(cell.element)])
        grown = [c.area for c in neighbours if c.area.left < at and (joined or at < c.area.right)]
        table_grid.state_merges(edit, self.element, [area._replace(right=area.right + 1) for area in grown])
        self.set_widths(edit, widths_emu)

    def delete_columns(self, edit: Edit, columns: range, widths_emu: list[int]) -> None:
        def left_of(area: Area) -> Area:
            return area._replace(left=_shifted(area.left, columns), right=_shifted(area.right, columns))

        tracks = [table_grid.columns(self.element), *(row.findall(A.tc) for row in self.grid.rows)]
        going = [element for track in tracks for element in track[columns.start : columns.stop]]
        self._delete(edit, self.grid.area._replace(left=columns.start, right=columns.stop), left_of, going)
        self.set_widths(edit, widths_emu)

    def merge(self, edit: Edit, area: Area) -> None:
        origin, *others = self.grid.meeting(area)
        for cell in others:
            _absorb(edit, origin.element, cell.element)
        table_grid.state_merges(edit, self.element, [area])

    def split(self, edit: Edit, cell: Cell, areas: list[Area]) -> None:
        table_grid.state_merges(edit, self.element, areas)

    def set_widths(self, edit: Edit, widths_emu: list[int]) -> None:
        for column, width in zip(table_grid.columns(self.element), widths_emu, strict=True):
            table_grid.set_attribute(edit, column, "w", str(width))

    def set_heights(self, edit: Edit, heights_emu: dict[int, int]) -> None:
        for row, height in heights_emu.items():
            table_grid.set_attribute(edit, self.grid.rows[row], "h", str(height))

    def settle(self, edit: Edit, new_rows: Sequence[int] = ()) -> None:
        from docpatch.slides.table import table_frames

        if new_rows or (self.heights_emu(), self.grid.widths_emu) != (
            self._old_heights_emu,
            self._old_widths_emu,
        ):
            table_frames.follow(edit, self, self._old_heights_emu, new_rows)
        if self._second is not None:
            with edit.steps.supporting():
                table_grid.mirror(edit, self.element, self._second, self._twins)

    def format_cell(
        self, edit: Edit, cell: Cell, settings: Settings, borders: dict[Side, Border | None]
    ) -> None:
        from docpatch.slides.table import table_format

        table_format.format_cell(edit, cell, settings, borders)

    def format(self, edit: Edit, settings: Settings) -> None:
        from docpatch.slides.table import table_format

        table_format.format_table(edit, self, settings)

    def _delete(self, edit: Edit, area: Area, left_of: Callable[[Area], Area], going: list[Element]) -> None:
        """`left_of` gives what becomes of a cell's area."""
        staying = [cell for cell in self.grid.meeting(area) if left_of(cell.area).size]
        places = self.grid.stored_in(area)
        for cell in staying:
            if area.holds(places[cell.element]):
                heir = next(own for own in cell.covered if not area.holds(places[own]))
                edit.steps.remove(*xml.children(heir))
                edit.steps.move(list(xml.children(cell.element)), into=heir)
        edit.steps.remove(*going)
        table_grid.state_merges(edit, self.element, [left_of(cell.area) for cell in staying])


def _require_whole(grid: Grid, rows: list[Element]) -> None:
    if any(len(row.findall(A.tc)) != len(grid.widths_emu) for row in rows):
        message = "The table's rows do not match its columns. Let PowerPoint repair the file, and save it."
        raise DocpatchError("UNSUPPORTED_OPERATION", message)


def _shifted(line: int, gone: range) -> int:
    return line - len(range(gone.start, min(line, gone.stop)))


def _insert(edit: Edit, siblings: list[Element], at: int, new: list[Element]) -> None:
    edit.steps.insert(new, after=siblings[at - 1]) if at else edit.steps.insert(new, before=siblings[0])


def _absorb(edit: Edit, into: Element, cell: Element) -> None:
    paragraphs = cell.findall(f"{A.txBody}/{A.p}")
    if _is_blank(paragraphs):
        return
    steps = edit.steps
    body = xml.parent_of(steps.ensure(into, A.txBody, A.bodyPr))
    if _is_blank(old := body.findall(A.p)):
        steps.remove(*old)
    steps.insert(table_grid.cell_like(cell).findall(f"{A.txBody}/{A.p}"), after=paragraphs[-1])
    steps.move(paragraphs, into=body)


def _is_blank(paragraphs: list[Element]) -> bool:
    """An equation is no text, but is content."""
    plain = (A.pPr, A.r, A.endParaRPr)
    return all(not text_of(p) and all(child.tag in plain for child in xml.children(p)) for p in paragraphs)
