"""The look of cells and tables as requests give it, and which sides of which cells a border reaches."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from docpatch.tables.grid import Area, Cell, Grid
from docpatch.text.format_settings import Line

Side = Literal["top", "left", "bottom", "right"]
SIDES: tuple[Side, ...] = ("top", "left", "bottom", "right")
_Edges = Literal["all", "outer", "inner", "horizontal", "vertical", "top", "left", "bottom", "right"]


class Border(Line, kw_only=True):
    sides: Annotated[_Edges, Meta(description="Of the whole target.")] = "all"


def reached(grid: Grid, area: Area, border: Border) -> Iterator[tuple[Cell, Side]]:
    """An edge belongs to two cells, and Office may draw either's line, so neighbours are included."""
    for cell in grid.meeting(area.widened()):
        own = cell.area
        for side, line in zip(SIDES, own, strict=True):
            if side in ("top", "bottom"):
                is_along = area.left <= own.left and own.right <= area.right
                outer, inner = {area.top: "top", area.bottom: "bottom"}, "horizontal"
            else:
                is_along = area.top <= own.top and own.bottom <= area.bottom
                outer, inner = {area.left: "left", area.right: "right"}, "vertical"
            names = (outer[line], "outer") if line in outer else (inner, "inner")
            if is_along and min(outer) <= line <= max(outer) and border.sides in ("all", *names):
                yield cell, side
