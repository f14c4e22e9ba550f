"""The formatting of cells and of a whole table."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from docpatch.errors import DocpatchError
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import Fields, require_not_cleared
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import THEME_SLOTS, Color, FontPoints, Length, emu
from docpatch.tables import format_fields
from docpatch.tables.format_fields import SIDES, Border, Side
from docpatch.tables.grid import Area, Cell
from docpatch.tables.model import targeted
from docpatch.tables.table import BaseTable
from docpatch.text import measures
from docpatch.text.content import ParagraphFormat, RunFormat, is_set
from docpatch.text.format_settings import Settings

_Fill = Annotated[
    str,
    Meta(pattern=f"^(#?[0-9A-Fa-f]{{6}}|none|{'|'.join(THEME_SLOTS)})$", description='A colour or "none".'),
]
_Alignment = Literal["left", "center", "right"]
_OF_TEXT = ("alignment", "bold", "color", "size")
_WIDEST_MARGIN_EMU = 914400 * 10


class Margins(Fields, kw_only=True):
    top: Length | None = None
    left: Length | None = None
    bottom: Length | None = None
    right: Length | None = None


class FormatCells(Operation, tag="format_cells", kw_only=True):
    """Format a cell, a range, a row or all of a table's cells. format_text has more for their text."""

    risk = "medium"
    example: ClassVar = {"target": "t1/r1#5be0", "fill": "accent1", "borders": [{"sides": "bottom"}]}

    fill: _Fill | None = None
    borders: Border | list[Border] | None = None
    margins: Length | Margins | None = None
    vertical_alignment: Literal["top", "middle", "bottom"] | None = None
    text_direction: Literal["horizontal", "up", "down"] | None = None
    alignment: _Alignment | None = None
    bold: bool | None = None
    color: Color | None = None
    size: FontPoints | Annotated[str, Meta(pattern=f"^({measures.RELATIVE_SIZE_PATTERN})$")] | None = None
    clear: list[Literal["fill", "borders", "margins", "vertical_alignment", "text_direction"]] | None = None

    def run(self, edit: Edit) -> None:
        table, target = targeted(edit, "table", "row", "cell", "range")
        area = table.area_of(target)
        settings = {
            name: value for name, value in _settings(self, self.clear).items() if name not in _OF_TEXT
        }
        if self.margins is not None:
            settings["margins"] = _margins_emu(self.margins)
        borders = self._borders(table, area) if "borders" in settings else {}
        settings.pop("borders", None)
        for cell in table.grid.meeting(area.widened()):
            # A cell that hangs into a targeted row from above belongs to the row where it starts.
            is_inside = cell.area.top in area.rows and cell.area.left in area.columns
            if (is_inside and settings) or cell.element in borders:
                table.format_cell(edit, cell, settings if is_inside else {}, borders.get(cell.element, {}))
            if is_inside:
                self._format_text(edit, table, cell)
        table.settle(edit)

    def _borders(self, table: BaseTable, area: Area) -> dict[Element, dict[Side, Border | None]]:
        found: dict[Element, dict[Side, Border | None]] = {}
        for border in self.borders if isinstance(self.borders, list) else [self.borders]:
            for cell, side in format_fields.reached(table.grid, area, border or Border()):
                found.setdefault(cell.element, {})[side] = border
        return found

    def _format_text(self, edit: Edit, table: BaseTable, cell: Cell) -> None:
        wanted = RunFormat(
            bold=self.bold, color=self.color, size=None if isinstance(self.size, str) else self.size
        )
        has_format = self.size is not None or is_set(wanted, RunFormat)
        for span in table.model.spans(table.cell_node(cell)) if has_format or self.alignment else ():
            if self.alignment:
                span.paragraph.format(edit, ParagraphFormat(alignment=self.alignment))
            if isinstance(self.size, str):
                from docpatch.text import relative_size

                relative_size.format_span(edit, span, wanted, self.size)
            elif has_format:
                span.paragraph.format_runs(edit, span.start, span.end, wanted)


class FormatTable(Operation, tag="format_table", kw_only=True):
    """Set a table's style, which parts of the style show, its alignment on the page and its alt text.

    In Word a header row also repeats on each page. The last three fields are for Word.
    """

    risk = "medium"
    example: ClassVar = {"target": "t1#7c2e", "header_row": True, "banded_rows": False}

    style: str | None = None
    header_row: bool | None = None
    total_row: bool | None = None
    first_column: bool | None = None
    last_column: bool | None = None
    banded_rows: bool | None = None
    banded_columns: bool | None = None
    alignment: _Alignment | None = None
    alt_text: str | None = None
    autofit: Literal["contents", "window", "fixed"] | None = None
    cell_spacing: Length | None = None
    keep_rows_together: bool | None = None
    clear: list[Literal["style", "alt_text"]] | None = None

    def run(self, edit: Edit) -> None:
        table, _ = targeted(edit, "table")
        if (
            edit.model.format != "word"
            and (self.autofit, self.cell_spacing, self.keep_rows_together) != (None,) * 3
        ):
            raise DocpatchError("INVALID_REQUEST", "Only a Word table has autofit, cell spacing and pages.")
        table.format(edit, _settings(self, self.clear))
        table.settle(edit)


def _settings(operation: Operation, cleared: Sequence[str] | None) -> Settings:
    names = [
        name for name in operation.__struct_fields__ if name not in (*Operation.__struct_fields__, "clear")
    ]
    given = {name: value for name in names if (value := getattr(operation, name)) is not None}
    require_not_cleared(given, cleared or ())
    if not given and not cleared:
        raise DocpatchError("INVALID_REQUEST", "Give something to set or clear.", valid=names)
    return dict.fromkeys(cleared or ()) | given


def _margins_emu(margins: float | str | Margins) -> dict[Side, int]:
    given = {side: getattr(margins, side) if isinstance(margins, Margins) else margins for side in SIDES}
    found = {side: emu(length) for side, length in given.items() if length is not None}
    if not found or not all(0 <= length <= _WIDEST_MARGIN_EMU for length in found.values()):
        raise DocpatchError("INVALID_REQUEST", 'Give "margins" of 0 to 10 inches, for all sides or by side.')
    return found
