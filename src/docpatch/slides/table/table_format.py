"""Formats a slide's table and its cells."""

from docpatch.drawing import fills
from docpatch.drawing.colors import FILLS
from docpatch.package import order, xml
from docpatch.package.namespaces import A
from docpatch.package.xml import Element
from docpatch.protocol.edit import Edit
from docpatch.slides.objects import free_space, shape_moves, shapes
from docpatch.slides.table import builtin_table_styles
from docpatch.slides.table.table_grid import set_attribute
from docpatch.tables.format_fields import SIDES, Border, Side
from docpatch.tables.grid import Cell
from docpatch.tables.table import BaseTable
from docpatch.text.format_settings import Settings

_OPTIONS = {
    "header_row": "firstRow", "total_row": "lastRow", "first_column": "firstCol", "last_column": "lastCol",
    "banded_rows": "bandRow", "banded_columns": "bandCol",
}  # fmt: skip
_ATTRIBUTES = {"vertical_alignment": "anchor", "text_direction": "vert"}
_VALUES = {"top": "t", "middle": "ctr", "bottom": "b", "horizontal": "horz", "up": "vert270", "down": "vert"}


def format_cell(edit: Edit, cell: Cell, settings: Settings, borders: dict[Side, Border | None]) -> None:
    stated = {own: _VALUES.get(settings[name]) for name, own in _ATTRIBUTES.items() if name in settings}
    if "margins" in settings:
        margins = settings["margins"] or dict.fromkeys(SIDES)
        stated |= {f"mar{side[0].upper()}": None if v is None else str(v) for side, v in margins.items()}
    lines = {A(f"ln{side[0].upper()}"): border for side, border in borders.items()}
    names = [*(f"@{name}" for name in stated), *lines, *(FILLS if "fill" in settings else ())]
    # PowerPoint takes the far borders of a merge from the cells that it covers.
    for element in (cell.element, *cell.covered):
        with edit.steps.properties(element, *(f"{A.tcPr}/{name}" for name in names)):
            properties = order.ensure(element, A.tcPr)
            xml.set_attributes(properties, stated)
            if settings.get("fill"):
                fills.put_fill(edit.package, properties, settings["fill"])
            elif "fill" in settings:
                order.drop(properties, *FILLS)
            for tag, border in lines.items():
                _put_border(edit, properties, tag, border)
    found = {name: xml.attribute(cell.element, A.tcPr, name) for name in stated}
    is_filled = any(cell.element.find(f"{A.tcPr}/{tag}") is not None for tag in FILLS)
    edit.confirm(
        found == stated and is_filled == bool(settings.get("fill", is_filled)),
        "the cell has its new formatting",
    )


def format_table(edit: Edit, table: BaseTable, settings: Settings) -> None:
    options = {own: settings[name] for name, own in _OPTIONS.items() if name in settings}
    if options or "style" in settings:
        properties = edit.steps.ensure(table.element, A.tblPr)
        edit.steps.set(properties, {name: "1" if on else None for name, on in options.items()})
        if settings.get("style") is not None:
            id_ = builtin_table_styles.ensure(edit, settings["style"])
            edit.steps.put(properties, xml.make(A.tableStyleId, text=id_))
        elif "style" in settings:
            edit.steps.drop(properties, A.tableStyle, A.tableStyleId)
    if "alt_text" in settings:
        set_attribute(edit, shapes.properties(table.node.element), "descr", settings["alt_text"] or None)
    if "alignment" in settings:
        box, area = (
            shape_moves.box_of(edit, table.node),
            free_space.content_area(edit.package, table.node.part),
        )
        halves = ("left", "center", "right").index(settings["alignment"])
        shape_moves.place(edit, table.node, box._replace(x=area.x + (area.width - box.width) * halves // 2))
    found = {name: xml.flag(xml.attribute(table.element, A.tblPr, name)) for name in options}
    edit.confirm(found == options, "the table shows those parts of its style")


def _put_border(edit: Edit, properties: Element, tag: str, border: Border | None) -> None:
    order.drop(properties, tag)
    if border is None:
        return
    if border.style == "none":
        fills.put_line(edit.package, properties, "none", tag)
        return
    dash = "solid" if border.style == "double" else border.style
    wanted = fills.Line(color=border.color or "tx1", width=border.width, dash=dash)
    fills.put_line(edit.package, properties, wanted, tag).set(
        "cmpd", "dbl" if border.style == "double" else "sng"
    )
