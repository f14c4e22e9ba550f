"""Deleting and resizing a table."""

from typing import ClassVar, Literal

from docpatch.errors import DocpatchError
from docpatch.protocol.edit import Edit
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_TWIP, Length
from docpatch.tables.content import positive_emu, require_count
from docpatch.tables.grid import shared_out
from docpatch.tables.model import targeted

Lengths = list[Length | None]


class DeleteTable(Operation, tag="delete_table", kw_only=True):
    """Delete a table."""

    risk = "high"
    overwrites = True
    example: ClassVar = {"target": "t2#7c2e"}

    def run(self, edit: Edit) -> None:
        table, _ = targeted(edit, "table")
        table.delete(edit)


class ResizeTable(Operation, tag="resize_table", kw_only=True):
    """Size a table, or the rows and columns of a row, cell or range. A row still grows to hold its text.

    `width` and `height` are totals. In `column_widths` and `row_heights` null keeps one, or with a total
    takes what is left. `distribute` makes them even. "+20" or "90%" is relative.
    """

    risk = "medium"
    example: ClassVar = {"target": "t1#7c2e", "column_widths": [240, None, "3cm"]}

    width: Length | None = None
    height: Length | None = None
    column_widths: Lengths | None = None
    row_heights: Lengths | None = None
    distribute: Literal["columns", "rows", "both"] | None = None

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "row", "cell", "range")
        area, widths, heights = table.area_of(target), table.grid.widths_emu, table.heights_emu()
        new_widths = self._sized("columns", widths[area.left : area.right], self.width, self.column_widths)
        new_heights = self._sized("rows", heights[area.top : area.bottom], self.height, self.row_heights)
        if new_widths is None and new_heights is None:
            message = 'Give "width", "height", "column_widths", "row_heights" or "distribute".'
            raise DocpatchError("INVALID_REQUEST", message)
        if new_widths is not None:
            widths = [*widths[: area.left], *new_widths, *widths[area.right :]]
            table.set_widths(edit, widths)
        if new_heights is not None:
            changed = {row: new for row, new in enumerate(new_heights, area.top) if new != heights[row]}
            table.set_heights(edit, changed)
            heights[area.top : area.bottom] = new_heights
        table.settle(edit)
        found = zip([*table.grid.widths_emu, *table.heights_emu()], [*widths, *heights], strict=True)
        edit.confirm(
            all(abs(got - wanted) <= EMU_PER_TWIP for got, wanted in found), "the sizes are as asked"
        )

    def _sized(
        self, what: str, old: list[int], total: Length | None, each: Lengths | None
    ) -> list[int] | None:
        is_even = self.distribute in (what, "both")
        if each is None:
            if total is None and not is_even:
                return None
            weights = [1] * len(old) if is_even or not all(old) else old
            kept = sum(old) if all(old) else max(old) * len(old)
            return shared_out(kept if total is None else positive_emu(total, kept), weights)
        field = "column_widths" if what == "columns" else "row_heights"
        require_count(field, each, len(old), what)
        if is_even:
            raise DocpatchError("INVALID_REQUEST", f'Give "{field}" or "distribute", not both.')
        given = [
            None if length is None else positive_emu(length, was)
            for length, was in zip(each, old, strict=True)
        ]
        free = [length for length, own in zip(old, given, strict=True) if own is None]
        if total is not None:
            rest = positive_emu(total, sum(old)) - sum(filter(None, given))
            if rest <= 0 if free else abs(rest) > EMU_PER_TWIP * len(old):
                raise DocpatchError("INVALID_REQUEST", f'"{field}" do not fit the total. Leave one out.')
            free = shared_out(rest, free) if free else []
        others = iter(free)
        return [own or next(others) for own in given]
