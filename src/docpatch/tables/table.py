"""What the table operations need of a format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, Self

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Node
from docpatch.tables.content import plain
from docpatch.tables.format_fields import Border, Side
from docpatch.tables.grid import Area, Cell, Grid, around
from docpatch.text import text_matches
from docpatch.text.content import Content
from docpatch.text.format_settings import Settings
from docpatch.text.model import FormatModel
from docpatch.text.rewriter import rewrite


class BaseTable(ABC):
    """Methods that take an `Edit` change the table through steps."""

    model: FormatModel
    node: Node
    element: Element
    """The `w:tbl` or `a:tbl`."""

    @classmethod
    @abstractmethod
    def holding(cls, model: Any, node: Node) -> Self | None:
        """The table that a node is, or whose row or cell it is."""

    @classmethod
    @abstractmethod
    def within(cls, model: Any, scope: Node | None) -> Iterator[Self]:
        """The tables in a node or the whole document, nested ones included."""

    @property
    @abstractmethod
    def grid(self) -> Grid:
        """As the table now stands. A loop that changes its structure keeps the grid that it started with."""

    def cell_node(self, cell: Cell) -> Node:
        return Node("cell", self.node.part, cell.element)

    def row_node(self, row: int) -> Node:
        return Node("row", self.node.part, self.grid.rows[row])

    def text(self, cell: Cell) -> str:
        return self.model.text(self.cell_node(cell))

    def stretches_of(self, node: Node, axis: Literal["rows", "columns"]) -> list[range]:
        """The rows or columns of `area_of`, less those that the patch has inserted among them."""
        area, grid = self.area_of(node), self.grid
        if not node.members or (node.members[0].kind == "row" and axis == "columns"):
            return [getattr(area, axis)]
        if node.members[0].kind == "row":
            elements = {member.element for member in node.members}
            own = {row for row in area.rows if grid.rows[row] in elements}
        else:
            own = {number for member in node.members for number in getattr(self.place_of(member), axis)}
        runs = [list(run) for is_own, run in groupby(getattr(area, axis), own.__contains__) if is_own]
        return [range(run[0], run[-1] + 1) for run in runs]

    def area_of(self, node: Node) -> Area:
        """Where a row, a cell or a range of them now lies. One cell stands for all of its merge."""
        grid = self.grid
        if node.each[0].kind == "row":
            try:
                top = grid.rows.index(node.each[0].element)
                last = grid.rows.index(node.each[-1].element) if node.members else top
            except ValueError:
                raise DocpatchError("INVALID_REQUEST", "Give a range of rows within one table.") from None
            return grid.area_of_rows(range(top, last + 1))
        if node.each[0].kind != "cell":
            return grid.area
        area = around([self.place_of(member) for member in node.each])
        whole = around([area, *(cell.area for cell in grid.meeting(area))])
        if node.members and whole != area:
            cut = next(cell.area for cell in grid.meeting(area) if not area.holds(cell.area))
            message = f"The range cuts the merged cell {cut}. Take in all of it, or use split_cell first."
            raise DocpatchError("INVALID_REQUEST", message)
        return whole

    def place_of(self, cell: Node) -> Area:
        """Where a cell stands, merges aside."""
        if (place := self.grid.place(cell.element)) is None:
            raise DocpatchError("INVALID_REQUEST", f"{self.model.path(cell)} lies outside the table's grid.")
        return place

    def write(self, edit: Edit, cell: Node, contents: Sequence[Content]) -> None:
        spans = self.model.writable_spans(edit, cell)
        text_matches.require_unchanged(edit, spans)
        rewrite(edit, spans, contents)
        edit.confirm(self.model.text(cell) == plain(contents), "the cell has its new text")

    def fill(self, edit: Edit, cell: Cell, contents: Sequence[Content]) -> None:
        """Write into a cell that this operation made; later ones may still replace its text."""
        self.write(edit, self.cell_node(cell), contents)
        edit.rewritten.difference_update(cell.element.iter("{*}p"))

    def is_deleted(self, row: int) -> bool:
        """Whether the row's deletion is tracked."""
        return False

    def settle(self, edit: Edit, new_rows: Sequence[int] = ()) -> None:  # noqa: B027 (optional)
        """After an operation that changed the grid or its formatting."""

    @abstractmethod
    def style_name(self) -> str: ...

    @abstractmethod
    def is_header(self, row: int) -> bool: ...

    @abstractmethod
    def heights_emu(self) -> list[int]:
        """The least height of each row; 0 where only its text decides."""

    @abstractmethod
    def delete(self, edit: Edit) -> None: ...

    @abstractmethod
    def insert_rows(self, edit: Edit, at: int, count: int, like: int, *, joined: bool = False) -> None:
        """Empty rows formatted like the adjacent row `like`. Merges across the place grow.

        With `joined`, so do all cells that end there.
        """

    @abstractmethod
    def delete_rows(self, edit: Edit, rows: range) -> None:
        """A merged cell that reaches beyond them keeps its content."""

    @abstractmethod
    def insert_column(self, edit: Edit, at: int, widths_emu: list[int], *, joined: bool = False) -> None:
        """As `insert_rows`. `widths_emu` are those of all columns afterwards."""

    @abstractmethod
    def delete_columns(self, edit: Edit, columns: range, widths_emu: list[int]) -> None: ...

    @abstractmethod
    def merge(self, edit: Edit, area: Area) -> None: ...

    @abstractmethod
    def split(self, edit: Edit, cell: Cell, areas: list[Area]) -> None:
        """Make a cell several, given in reading order. The first keeps the content."""

    @abstractmethod
    def set_widths(self, edit: Edit, widths_emu: list[int]) -> None: ...

    @abstractmethod
    def set_heights(self, edit: Edit, heights_emu: dict[int, int]) -> None: ...

    @abstractmethod
    def format_cell(
        self, edit: Edit, cell: Cell, settings: Settings, borders: dict[Side, Border | None]
    ) -> None:
        """`settings` are fill, vertical_alignment, text_direction and margins (EMU by side). None resets."""

    @abstractmethod
    def format(self, edit: Edit, settings: Settings) -> None:
        """`settings` are the fields of `format_table`."""

    def own_text(self, cell: Cell) -> str:
        """Without that of nested tables."""
        return self.text(cell)
