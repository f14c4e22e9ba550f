"""Tables in a chart's sheet. Excel repairs a workbook whose table names a column otherwise than its cell does."""

import re
from collections.abc import Collection
from typing import NamedTuple

from docpatch.charts import references
from docpatch.charts.references import Area, Cell
from docpatch.charts.workbook import Workbook, X, escaped, unescaped
from docpatch.package import order, xml
from docpatch.package.xml import Element


class Table(NamedTuple):
    part: str
    root: Element
    area: Area

    @property
    def has_header(self) -> bool:
        return self.root.get("headerRowCount") != "0"

    @property
    def has_totals(self) -> bool:
        return self.root.get("totalsRowCount", "0") != "0"

    @property
    def columns(self) -> list[Element]:
        return self.root.findall(f"{X.tableColumns}/{X.tableColumn}")

    def is_named_in(self, formula: Element) -> bool:
        return f"{self.root.get('displayName')}[" in (formula.text or "")


def tables(book: Workbook, name: str) -> list[Table]:
    roots = {part: book.package.xml(part) for part in book.package.related(book.sheet(name).part, "table")}
    areas = {part: references.area(name, root.get("ref", "")) for part, root in roots.items()}
    return [Table(part, roots[part], area) for part, area in areas.items() if area]


def named_area(book: Workbook, formula: str) -> Area | None:
    """The cells of "Table1[Sales]" or "Table1[[#Headers],[Sales]]"."""
    match = re.fullmatch(r"(?:.*!)?([^\[!]+)\[(?:(\[#Headers\],)\[(.*)\]|(.*))\]", formula)
    for table in (table for name in book.names for table in tables(book, name)) if match else ():
        names = [unescaped(column.get("name", "")) for column in table.columns]
        if match and table.root.get("displayName") == match[1]:
            wanted = re.sub("'(.)", r"\1", match[3] or match[4] or "")
            if wanted in names:
                top = table.area.first.moved(0, names.index(wanted))
                last = top.moved(len(table.area.rows) - 1 - table.has_totals, 0)
                return Area(top, top) if match[2] else Area(top.moved(table.has_header, 0), last)
    return None


def follow(book: Workbook, old: Collection[Cell], new: Collection[Cell]) -> tuple[list[str], dict[Cell, str]]:
    """After writing, fit the tables to a chart whose data went from the cells `old` to the cells `new`.

    Returns the parts of those tables, and the names that their empty header cells were given.
    """
    parts: list[str] = []
    headers: dict[Cell, str] = {}
    for name in sorted({cell.sheet for cell in old}):
        every = tables(book, name)
        touched = [table for table in every if any(map(table.area.holds, old))]
        for table in touched:
            area = _extent(book, table, old, [cell for cell in new if cell.sheet == name])
            is_alone = len(touched) == 1 and not any(_overlap(area, t.area) for t in every if t is not table)
            _resize(book, table, area if is_alone and not table.has_totals else table.area, new, headers)
            parts.append(table.part)
    return parts, headers


def _overlap(first: Area, second: Area) -> bool:
    both = references.around([*first, *second])
    return len(both.rows) < len(first.rows) + len(second.rows) and len(both.columns) < len(
        first.columns
    ) + len(second.columns)


def _extent(book: Workbook, table: Table, old: Collection[Cell], new: list[Cell]) -> Area:
    """A table that held just the chart's data goes where that went. One with more in it only grows."""
    area = table.area
    if not new or not all(area.holds(cell) for cell in old if cell.sheet == area.first.sheet):
        return area
    around, own = references.around(new), set(new)
    is_headed = not table.has_header or any(cell.row == area.first.row for cell in old)
    others = [
        c
        for c in book.sheet(area.first.sheet).cells
        if area.holds(c) and c not in own and not book.is_empty(c)
    ]
    if is_headed and set(others) <= {area.first} and len(around.rows) > 1:
        # A formula may name a column, which then has to stay.
        is_named = any(map(table.is_named_in, book.formulas()))
        right = max(around.last.column, around.first.column + len(area.columns) - 1 if is_named else 0)
        return Area(around.first, around.last._replace(column=right))
    grown = references.around([*area, *around])
    return grown if grown.first == area.first and _overlap(area, around) else area


def _resize(
    book: Workbook, table: Table, area: Area, new: Collection[Cell], headers: dict[Cell, str]
) -> None:
    root, columns = table.root, table.columns
    if not columns:
        return
    holder = xml.parent_of(columns[0])
    last_id = max(int(id_) if (id_ := column.get("id", "")).isdecimal() else 0 for column in columns)
    columns += [
        xml.make(X.tableColumn, {"id": str(last_id + number), "name": f"Column{last_id + number}"})
        for number in range(1, len(area.columns) - len(columns) + 1)
    ]
    holder[:] = columns = columns[: len(area.columns)]
    holder.set("count", str(len(columns)))
    changed = {cell.column for cell in book.changed}
    for column, number in zip(columns, area.columns, strict=True):
        if number in changed:
            order.drop(column, X.calculatedColumnFormula)
    if table.has_header and not _name_columns(book, table, area, new, headers):
        root.set("headerRowCount", "0")
        order.drop(root, X.autoFilter)
        area = Area(area.first.moved(1, 0), area.last)
    if area != table.area:
        root.set("ref", area.name)
        order.drop(root, X.sortState)
        for filter_ in root.iterchildren(X.autoFilter):
            filter_.set("ref", area.name)
            order.drop(filter_, X.sortState)
            filter_[:] = [each for each in filter_ if each.get("colId", "") in map(str, range(len(columns)))]


def _name_columns(
    book: Workbook, table: Table, area: Area, new: Collection[Cell], headers: dict[Cell, str]
) -> bool:
    """Whether the first row can go on as the header, which takes distinct texts."""
    header = Area(area.first, area.first._replace(column=area.last.column)).cells()
    values = [book.value(cell) for cell in header]
    taken = {str(value).lower() for value in values}
    spare = (
        name for number in range(1, 2 * len(header) + 2) if (name := f"Column{number}").lower() not in taken
    )
    names = [next(spare) if value is None else str(value) for value in values]
    is_distinct = len({name.lower() for name in names}) == len(names)
    fits = is_distinct and all(
        isinstance(v, str) and len(v) < 256 for v, c in zip(values, header, strict=True) if c in new
    )
    if not is_distinct:
        names = [f"Column{number}" for number in range(1, len(names) + 1)]
    renamed = {}
    for cell, column, name in zip(header, table.columns, names, strict=True):
        if fits and book.value(cell) is None:
            headers[cell] = name
            book.write(cell, name)
        if (before := unescaped(column.get("name", ""))) != name:
            renamed[_bracketed(before)] = _bracketed(name[:255])
            column.set("name", re.sub(r"[\t\n]", lambda c: f"_x{ord(c[0]):04x}_", escaped(name[:255])))
    for formula in book.formulas() if renamed else ():
        if table.is_named_in(formula):
            formula.text = re.sub(
                "|".join(map(re.escape, renamed)), lambda m: renamed[m[0]], formula.text or ""
            )
    return fits


def _bracketed(name: str) -> str:
    return "[" + re.sub(r"[\[\]#']", r"'\g<0>", name) + "]"
