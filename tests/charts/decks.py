"""Decks with charts that others made, and ways to look at them."""

import io

import pptx
import xlsxwriter
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from support import build, charts

AT = "s1/sh2"
TABLE = [[None, "North", "South"], ["Q1", 1, 4], ["Q2", 2, 5], ["Q3", 3, 6]]


def deck(fill=None, ranges=None, name="Sheet1", kind="COLUMN_CLUSTERED", data=None):
    """A chart of `TABLE`. `fill(book, sheet)` writes its workbook, and `ranges` replaces its references."""
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[6])
    if data is None:
        data = CategoryChartData()
        data.categories = ["Q1", "Q2", "Q3"]
        data.add_series("North", (1, 2, 3))
        data.add_series("South", (4, 5, 6))
    chart = slide.shapes.add_chart(XL_CHART_TYPE[kind], 0, 0, 6_000_000, 4_000_000, data).chart
    if fill:
        out = io.BytesIO()
        with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
            fill(book, book.add_worksheet(name))
        chart.part.chart_workbook.update_from_xlsx_blob(out.getvalue())
    for formula, text in zip(chart._chartSpace.iter("{*}f"), ranges or (), strict=False):
        formula.text = text
    return build.saved(presentation)


def write_table(sheet, rows=TABLE):
    for number, row in enumerate(rows):
        sheet.write_row(number, 0, row)


def altered(data, change):
    """`change(members, chart part)` edits the package."""
    members = build.unzipped(data)
    change(members, charts.chart_parts(members)[0])
    return build.zipped(members)


def series(**values):
    return [{"name": name, "values": numbers} for name, numbers in values.items()]


def send(driver, op, part="", **fields):
    return driver.apply({"op": op, "target": AT + part, **fields})


def set_data(driver, categories=None, **values):
    receipt = send(driver, "set_chart_data", categories=categories, series=series(**values) or None)
    charts.assert_in_step(driver.members, part(driver))
    return receipt


def part(driver):
    return charts.chart_parts(driver.members)[-1]


def book(driver, **options):
    return charts.workbook(driver.members, part(driver), **options)


def sheet_rows(driver):
    rows = [list(row) for row in book(driver).worksheets[0].values]
    width = max(index + 1 for row in rows for index, value in enumerate(row) if value is not None)
    return [row[:width] for row in rows if any(value is not None for value in row)]


def book_members(driver):
    return build.unzipped(driver.members[charts.workbook_part(driver.members, part(driver))])


def find(driver, path):
    prefixes = charts.PREFIXES | {"a": "http://schemas.openxmlformats.org/drawingml/2006/main"}
    return etree.fromstring(driver.members[part(driver)]).xpath(path, namespaces=prefixes)


def shown(driver, field):
    return driver.rows("charts", fields=[field])[-1][field]
