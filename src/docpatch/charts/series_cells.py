"""Which cells hold each series: those it has now, and those that new data can take."""

from collections.abc import Iterator, Sequence

from docpatch.charts import data, references, sheet_tables
from docpatch.charts.data import Series, Value
from docpatch.charts.references import Area, Cell
from docpatch.charts.workbook import Workbook, X
from docpatch.package.xml import Element

Lines = list[list[Cell]]
"""The cells of a column of data, a line for each level."""
Place = dict[str, Lines]
"""A series' cells by role. A name that has none is stored in the chart."""


def areas_of(book: Workbook, formula: str) -> list[Area]:
    """None where the formula leads out of the workbook, or is no plain reference."""
    for defined in book.root.iter(X.definedName):
        if defined.get("name", "").lower() == formula.rpartition("!")[2].lower():
            formula = defined.text or ""
    areas = references.parse(formula) or list(filter(None, [sheet_tables.named_area(book, formula)]))
    sheets = {name.lower(): name for name in book.names}
    if any(a.first.sheet.lower() not in sheets for a in areas) or sum(a.size for a in areas) > 2**20:
        return []
    return [Area(*(cell._replace(sheet=sheets[cell.sheet.lower()]) for cell in area)) for area in areas]


def current(book: Workbook, element: Element, *, visible_only: bool) -> Place:
    areas = {role: areas_of(book, data.formula_of(slot)) for role, slot in data.slots(element).items()}
    values = [cell for area in areas.get("values", []) for cell in area.cells()]
    place: Place = {}
    for role, found in areas.items():
        lines = [[cell for area in found for cell in area.cells()]]
        if role == "categories" and values and any(area.size > 1 for area in found):
            lines = _levels(found, values) or lines
        if visible_only:
            lines = [[cell for cell in line if not book.sheet(cell.sheet).hides(cell)] for line in lines]
        if lines := [line for line in lines if line]:
            place[role] = lines
    return place


def cells_of(places: Sequence[Place]) -> set[Cell]:
    return {cell for place in places for lines in place.values() for line in lines for cell in line}


def contents(series: Sequence[Series], places: Sequence[Place]) -> dict[Cell, Value] | None:
    """What each cell is to hold; None if two series want different things of one."""
    found: dict[Cell, Value] = {}
    for one, place in zip(series, places, strict=True):
        for role, lines in place.items():
            for line, level in zip(lines, one[role].levels, strict=True):
                for cell, value in zip(line, level, strict=True):
                    if found.setdefault(cell, value) != value:
                        return None
    return found


def block(series: Sequence[Series], corner: Cell) -> list[Place]:
    """Office's own layout: names in the first row, and categories once for all series that share them."""
    places: list[Place] = []
    column = 0
    for index, one in enumerate(series):
        place: Place = {}
        for role in (role for role in ("categories", "values", "sizes") if role in one):
            if role == "categories" and index and series[index - 1].get(role) == one[role]:
                place[role] = places[-1][role]
                continue
            if role == "values" and "name" in one:
                place["name"] = [[corner.moved(0, column)]]
            rows, depth = range(1, len(one[role].points) + 1), len(one[role].levels)
            place[role] = [[corner.moved(row, column + level) for row in rows] for level in range(depth)]
            column += depth
        places.append(place)
    return places


def transposed(old: Sequence[Place]) -> list[Place]:
    """The same cells read the other way; nothing unless they form a plain table."""
    labels = old[0].get("categories", []) if old else []
    if len(labels) != 1 or not all(
        place.get("categories") == labels
        and [len(place.get(role, [[]])[0]) for role in ("name", "values")] == [1, len(labels[0])]
        for place in old
    ):
        return []
    names = [place["name"][0][0] for place in old]
    return [
        {"name": [[label]], "categories": [names], "values": [[place["values"][0][index] for place in old]]}
        for index, label in enumerate(labels[0])
    ]


def choices(
    book: Workbook, series: Sequence[Series], homes: Sequence[Place | None], old: Sequence[Place]
) -> Iterator[list[Place]]:
    """Best first: where the data is, then a block in that spot, then one clear of everything."""
    if in_place := _in_place(book, series, homes, old):
        yield in_place
    name = next((place["values"][0][0].sheet for place in old if "values" in place), book.names[0])
    sheet, own = book.sheet(name), cells_of(old)
    here = [cell for cell in own if cell.sheet == name] or [Cell(name, 1, 1)]
    yield block(series, references.around(here).first)
    used = [cell for cell in sheet.cells if not book.is_empty(cell)] + [area.last for area in sheet.merged]
    used += [table.area.last for table in sheet_tables.tables(book, name)]
    right, bottom = max((c.column for c in used), default=0), max((c.row for c in used), default=0)
    below = max(sheet.hidden_rows, default=0) + 1
    yield block(series, Cell(name, below, max([right, *sheet.hidden_columns]) + 2))
    yield block(series, Cell(name, max(bottom + 2, below), 1))


def is_free(book: Workbook, cell: Cell) -> bool:
    sheet = book.sheet(cell.sheet)
    is_on_sheet = 1 <= cell.row <= references.LAST_ROW and 1 <= cell.column <= references.LAST_COLUMN
    return (
        is_on_sheet
        and book.is_empty(cell)
        and not sheet.hides(cell)
        and not any(a.holds(cell) for a in sheet.merged)
    )


def _levels(areas: list[Area], values: list[Cell]) -> Lines:
    """Categories in several rows and columns have their levels side by side, along the values."""
    is_across = len(values) > 1 and values[0].row == values[1].row
    is_flat = all(len(a.rows) == 1 or len(a.columns) == 1 for a in areas)
    depths = {len(area.rows if is_across else area.columns) for area in areas}
    if len(depths) > 1 or (is_flat and len(values) > 1):
        return []
    depth = depths.pop()
    if is_across:
        return [[c for a in areas for c in a.cells() if c.row == a.first.row + n] for n in range(depth)]
    return [[cell for area in areas for cell in area.cells()[level::depth]] for level in range(depth)]


def _direction(old: Sequence[Place]) -> tuple[int, int]:
    """The step from one point to the next."""
    for place in old:
        line = place.get("values", [[]])[0]
        if len(line) > 1:
            return (0, 1) if line[0].row == line[1].row else (1, 0)
        if line and "name" in place:
            return (0, 1) if line[0].row == place["name"][0][0].row else (1, 0)
    return 1, 0


def _in_place(
    book: Workbook, series: Sequence[Series], homes: Sequence[Place | None], old: Sequence[Place]
) -> list[Place]:
    if not old or any("values" not in place for place in old):
        return []
    down, right = _direction(old)
    edge = max(cell.column if down else cell.row for cell in cells_of(old))
    places: list[Place] = []
    for one, home in zip(series, homes, strict=True):
        if home is None:
            home, edge = _beside(old[-1], edge, is_down=bool(down))
        place: Place = {}
        for role, column in one.items():
            if role == "name":
                cell = home[role][0][-1] if role in home else home["values"][0][0].moved(-down, -right)
                if role in home or is_free(book, cell):
                    place[role] = [[cell]]
                continue
            lines = home.get(role) or next((each[role] for each in old if role in each), [])
            if len(lines) != len(column.levels):
                return []
            count = len(column.points)
            place[role] = [
                line[:count] + [line[-1].moved(down * n, right * n) for n in range(1, count - len(line) + 1)]
                for line in lines
            ]
        places.append(place)
    return places


def _beside(like: Place, edge: int, *, is_down: bool) -> tuple[Place, int]:
    """The place of a new series in the lines after `edge`, and the new edge."""
    place = dict(like)
    for role in ("name", "values", "sizes"):
        if role in like:
            at = edge + 1 + (role == "sizes")
            line = (c._replace(column=at) if is_down else c._replace(row=at) for c in like[role][0])
            place[role] = [list(line)]
    return place, edge + 1 + ("sizes" in like)
