"""Reads a chart's data, with its number formats, from a range of a workbook that the patch names."""

from typing import NamedTuple

from docpatch.charts import categories as category_lists
from docpatch.charts import chart_xml, data, references, requests, series_cells
from docpatch.charts.categories import Category
from docpatch.charts.data import GENERAL, Column, Value
from docpatch.charts.references import Area, Cell
from docpatch.charts.requests import NewSeries, Source
from docpatch.charts.workbook import Workbook, X
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.protocol.edit import Edit

# Those that a workbook uses without stating them (ECMA-376 18.8.30).
_BUILT_IN_FORMATS = {
    "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "11": "0.00E+00",
    "14": "m/d/yyyy", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "22": "m/d/yyyy h:mm",
    "37": "#,##0 ;(#,##0)", "38": "#,##0 ;[Red](#,##0)", "39": "#,##0.00;(#,##0.00)",
    "40": "#,##0.00;[Red](#,##0.00)",
}  # fmt: skip


class Table(NamedTuple):
    categories: list[Category]
    series: list[NewSeries]
    date_format: str | None


def read(edit: Edit, source: Source) -> Table:
    name = source.file.path or source.file.ref
    content = edit.file(source.file, limits.FILE_BYTES)
    try:
        book = Workbook(content)
    except DocpatchError as error:
        raise DocpatchError(
            error.code, f"{name} cannot be read as an .xlsx workbook. {error.message}"
        ) from None
    if not book.names:
        raise DocpatchError("UNSUPPORTED_FILE", f"{name} is no .xlsx workbook with a sheet.")
    area = _area(book, source.range)
    sheet = book.sheet(area.first.sheet)
    # As in Excel's own charts, hidden rows and columns are left out.
    rows, columns = (
        [n for n in span if n not in hidden]
        for span, hidden in ((area.rows, sheet.hidden_rows), (area.columns, sheet.hidden_columns))
    )
    lines = [[Cell(sheet.name, row, column) for row in rows] for column in columns]
    lines = [list(line) for line in zip(*lines, strict=True)] if source.by_rows else lines
    if len(lines) < 2 or len(lines[0]) < 2:
        raise DocpatchError(
            "INVALID_REQUEST", f"{area.name} is too small. Include the names and the categories."
        )
    requests.require_size(len(lines) - 1, (len(lines) - 1) * (len(lines[0]) - 1))
    labels = Column((tuple(_value(book, cell) for cell in lines[0][1:]),), _format(book, lines[0][1:]))
    is_dated = category_lists.are_dates(labels) and not any(isinstance(v, str) for v in labels.points)
    from_1904 = xml.flag(xml.attribute(book.root, X.workbookPr, "date1904"))
    shown = category_lists.shown(
        labels if is_dated else labels._replace(number_format=None), from_1904=from_1904
    )
    return Table(
        shown,
        [_series(book, line, from_1904) for line in lines[1:]],
        labels.number_format if is_dated else None,
    )


def _area(book: Workbook, wanted: str | None) -> Area:
    name = next(
        (each for each in book.names if each.casefold() == (wanted or book.names[0]).casefold()), None
    )
    if name is not None:
        used = [cell for cell in book.sheet(name).cells if not book.is_empty(cell)]
        found = [references.around(used)] if used else []
    else:
        sheet, _, cells = (wanted or "").rpartition("!")
        own = next(
            (each for each in book.names if each.casefold() == (sheet or book.names[0]).casefold()), None
        )
        found = series_cells.areas_of(book, wanted or "") or list(
            filter(None, [references.area(own, cells) if own else None])
        )
    if len(found) != 1:
        message = (
            f'There is no data at "{(wanted or book.names[0])[:100]}". Give a range such as "Sheet1!A1:C5".'
        )
        raise DocpatchError("INVALID_REQUEST", message, valid=book.names)
    limits.require("The number of cells in the range", found[0].size, 2**18)
    return found[0]


def _value(book: Workbook, cell: Cell) -> Value:
    element = book.element(cell)
    if (
        element is not None
        and element.find(X.f) is not None
        and not element.findtext(X.v)
        and element.get("t") != "str"
    ):
        message = f"The formula in {cell.name} has no stored result. Open the workbook in Excel and save it."
        raise DocpatchError("UNSUPPORTED_FILE", message)
    return None if element is not None and element.get("t") == "e" else book.value(cell)


def _series(book: Workbook, line: list[Cell], from_1904: bool) -> NewSeries:
    numbers = []
    for cell in line[1:]:
        if isinstance(value := _value(book, cell), str):
            raise DocpatchError(
                "INVALID_REQUEST",
                f'{cell.name} holds the text "{value[:40]}", not a number. Give a "range" without it.',
            )
        numbers.append(value)
    [name] = category_lists.shown(
        Column(((_value(book, line[0]),),), _format(book, line[:1])), from_1904=from_1904
    )
    code = _format(book, line[1:])
    return NewSeries(
        name=None if name is None or isinstance(name, list) else data.text_of(name),
        values=numbers,
        number_format=None if code == GENERAL else code,
    )


def _format(book: Workbook, cells: list[Cell]) -> str:
    """That of the first cell with a value."""
    part = book.package.first_related(book.package.main, "styles")
    cell = next((cell for cell in cells if book.value(cell) is not None), None)
    if part is None or cell is None:
        return GENERAL
    root, index = book.package.xml(part), int(chart_xml.number_in(book.style(cell)) or 0)
    own = {
        each.get("numFmtId"): each.get("formatCode", GENERAL)
        for each in root.iterfind(f"{X.numFmts}/{X.numFmt}")
    }
    id_ = next(
        (style.get("numFmtId", "") for style in root.findall(f"{X.cellXfs}/{X.xf}")[index : index + 1]), ""
    )
    return own.get(id_) or _BUILT_IN_FORMATS.get(id_, GENERAL)
