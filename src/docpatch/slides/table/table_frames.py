"""Keeps the frame of a slide's table as large as its grid, and its rows on the slide."""

from collections.abc import Sequence

from lxml.etree import tostring

from docpatch.drawing.theme import theme_of
from docpatch.package.namespaces import A
from docpatch.protocol.edit import Edit
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.measure import table_layout
from docpatch.slides.model import slides_state
from docpatch.slides.objects import geometry, shape_moves, transforms
from docpatch.tables.grid import shared_out
from docpatch.tables.table import BaseTable

_BOTTOM_MARGIN_EMU = 12 * EMU_PER_PIXEL


def follow(edit: Edit, table: BaseTable, old: list[int], new_rows: Sequence[int]) -> None:
    """`old` are the heights of the rows before the operation."""
    shape = table.node.element
    if (box := geometry.stated_box(shape)) is None:
        return
    heights, lowered = table.heights_emu(), dict[int, int]()
    if new_rows:
        needed = needed_heights_emu(edit, table, new_rows)
        raised = {row: needed[row] for row in new_rows if needed[row] > heights[row]}
        lowered = _lowered(edit, table, box, heights)
        table.set_heights(edit, raised | lowered)
        heights = table.heights_emu() if raised or lowered else heights
    height = sum(heights)
    # A frame higher than its stated rows had rows that grew with their text.
    if (grown := box.height - sum(old)) > EMU_PER_PIXEL:
        is_only_longer = new_rows and not lowered and len(heights) == len(old) + len(new_rows)
        height = height + grown if is_only_longer else sum(map(max, heights, needed_heights_emu(edit, table)))
    wanted = box._replace(width=sum(table.grid.widths_emu), height=height)
    if wanted != box:
        with shape_moves.followed(edit, table.node):
            transforms.put(edit, shape, geometry.to_slide(wanted, shape))


def needed_heights_emu(edit: Edit, table: BaseTable, only: Sequence[int] | None = None) -> list[int]:
    """The least that each row's text needs."""
    part, rows = table.node.part, table.grid.rows
    theme = theme_of(edit.package, part)

    def measured(numbers: Sequence[int] | None) -> list[int]:
        layout = table_layout.Table(edit.package, part, table.element, theme, numbers)
        return layout.heights_emu([0] * len(rows))

    if only is not None or table.element.find(f"{A.tr}/{A.tc}[@rowSpan]") is not None:
        return measured(only)
    # A patch that adds or deletes rows one by one would otherwise measure them all each time.
    known = slides_state(edit).row_heights_emu
    shared = (theme.font_scheme, *table.element.iterchildren(A.tblPr, A.tblGrid))
    setting = (part, *(tostring(element) for element in shared if element is not None))
    keys = [(setting, n == 0, n == len(rows) - 1, *map(tostring, row)) for n, row in enumerate(rows)]
    missing = {key: number for number, key in enumerate(keys) if key not in known}
    heights = measured([*missing.values()])
    known.update((key, heights[number]) for key, number in missing.items())
    return [known[key] for key in keys]


def _lowered(edit: Edit, table: BaseTable, box: geometry.Box, stated: list[int]) -> dict[int, int]:
    """Rather than run off the slide, rows give up their spare height."""
    slide_height = geometry.slide_size(edit.package)[1]
    if box.y + box.height > slide_height:
        return {}
    needed = needed_heights_emu(edit, table)
    spare = [max(height - least, 0) for height, least in zip(stated, needed, strict=True)]
    if box.y + sum(needed) + sum(spare) <= slide_height or not any(spare):
        return {}
    room = max(slide_height - _BOTTOM_MARGIN_EMU - box.y, box.height)
    kept = shared_out(max(room - sum(needed), 0), spare)
    edit.warn("The table's rows were made lower, since it would run off the slide.")
    return {row: least + kept[row] for row, least in enumerate(needed)}
