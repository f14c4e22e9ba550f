"""Reads charts and their workbooks without the product."""

import io
import posixpath
import re

import openpyxl
from lxml import etree
from openpyxl.utils.datetime import to_excel

from support import build

PREFIXES = {"c": "http://schemas.openxmlformats.org/drawingml/2006/chart"}


def chart_parts(members):
    return sorted(name for name in members if re.search(r"charts/chart\d*\.xml$", name))


def workbook_part(members, part):
    folder, name = posixpath.split(part)
    links = etree.fromstring(members[f"{folder}/_rels/{name}.rels"])
    (target,) = [link.get("Target") for link in links if link.get("Type").endswith("/package")]
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")


def workbook(members, part, **options):
    return openpyxl.load_workbook(io.BytesIO(members[workbook_part(members, part)]), **options)


def cells(book, formula):
    """The rows of a reference."""
    rows = []
    for quoted, plain, area in re.findall(r"(?:'((?:[^']|'')+)'|([^'!,(]+))!([$A-Z\d:]+)", formula):
        found = book[plain or quoted.replace("''", "'")][area.replace("$", "")]
        rows += found if isinstance(found, tuple) else [(found,)]
    return rows


def assert_in_step(members, part):
    """Every cached name, category and value is what its cell holds, and tables agree with their headers."""
    book = workbook(members, part, data_only=True)
    references = etree.fromstring(members[part]).findall(".//{*}ser/*/*/{*}f")
    assert references
    for formula in references:
        cache, rows = formula.getnext(), cells(book, formula.text)
        levels = cache.findall("{*}lvl")[::-1]
        count = int(cache.find("{*}ptCount").get("val"))
        lines = (rows if len(rows) != count else zip(*rows, strict=True)) if levels else [sum(rows, ())]
        for holder, line in zip(levels or [cache], lines, strict=True):
            cached = {int(point.get("idx")): point[0].text for point in holder.iterfind("{*}pt")}
            assert [_plain(cached.get(n), book) for n in range(count)] == [
                _plain(c.value, book) for c in line
            ], formula.text
    for sheet in book.worksheets:
        for table in sheet.tables.values():
            header = [cell.value for cell in sheet[table.ref][0]]
            assert len(header) == len(table.tableColumns)
            assert table.headerRowCount == 0 or header == [column.name for column in table.tableColumns]


def changed_charts(driver):
    before, after = build.unzipped(driver.original), driver.members
    return [part for part in chart_parts(after) if before.get(part) != after[part]]


def _plain(value, book):
    try:
        return round(float(to_excel(value, book.epoch) if hasattr(value, "isoformat") else value), 9)
    except (TypeError, ValueError):
        return value
