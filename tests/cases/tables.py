import re

from cases.text import path, wordy
from support.contract import Trial, case

ROWS = [["Item", "Price"], ["Zebra & <yak>", 400], ["Two\nlines", None]]


class Table:
    """A table as the view gives it: `cells` maps (row, column), from 1, to text and span."""

    def __init__(self, driver, at):
        fields = ["text", "span", "style", "width", "column_widths", "row_heights"]
        own, *rest = driver.rows("tables", at, fields=fields)
        self.at, self.own, (self.rows, self.columns) = path(own["at"]), own, own["span"]
        places = ((re.fullmatch(re.escape(self.at) + r"/r(\d+)/c(\d+)#.*", row["at"]), row) for row in rest)
        self.cells = {(int(m[1]), int(m[2])): (row["text"], row["span"] or [1, 1]) for m, row in places if m}

    @property
    def words(self):
        return sorted(word for text, _ in self.cells.values() for word in text.split())

    def cell(self, place):
        return f"{self.at}/r{place[0]}/c{place[1]}"


def tables(driver):
    return [path(row["at"]) for row in driver.rows("tables") if not re.search(r"/c\d+#", row["at"])]


def hardest(driver):
    """The table with the most merged cells, of those with at least two rows and columns."""
    found = (Table(driver, at) for at in tables(driver)[:12])
    found = [t for t in found if all(len({place[n] for place in t.cells}) > 1 for n in (0, 1))]
    return max(found, key=lambda t: sum(span != [1, 1] for _, span in t.cells.values()), default=None)


def merged_or_last(table):
    """The place of the cell that spans the most rows, or else columns."""
    return max(table.cells, key=lambda place: (table.cells[place][1], place))


def on_a_table(op, *, trackable=True):
    """`make` gives the operation's fields and a check of the table afterwards."""

    def register(make):
        def trial(driver):
            if not (table := hardest(driver)) or not (made := make(table)):
                return None

            def check(driver):
                assert made[1](Table(driver, table.at))

            return Trial([{"op": op, "target": table.at, **made[0]}], check, trackable)

        return case(op)(trial)

    return register


@case("add_table")
def add_table(driver):
    if driver.path.suffix.startswith(".do"):
        target = (wordy(driver, address=r"p\d") or [None])[0]
    elif not (target := next((row["at"] for row in driver.rows("outline")), None)):
        return None

    def check(driver):
        cell = next(row["at"] for row in driver.rows("tables") if row["text"] == "Zebra & <yak>")
        texts = [text for text, _ in Table(driver, cell.rpartition("/r")[0]).cells.values()]
        assert texts == ["Item", "Price", "Zebra & <yak>", "400", "Two\nlines", ""]

    return Trial([{"op": "add_table", "target": target, "rows": ROWS}], check, True)


@case("delete_table")
def delete_table(driver):
    if not (before := tables(driver)):
        return None

    def check(driver):
        assert len(tables(driver)) < len(before)

    return Trial([{"op": "delete_table", "target": before[0]}], check, True)


@case("replace_table_cell_text")
def replace_table_cell_text(driver):
    cells = (row for row in driver.rows("tables") if row["text"].strip())
    if not (cell := next(cells, None)):
        return None
    at, wanted = path(cell["at"]), cell["text"] + " more\nSecond line"

    def check(driver):
        # A control that holds one paragraph takes the second line after a break.
        assert (
            driver.rows("tables", at)[0]["text"].replace("\v", "\n").strip()
            == wanted.replace("\v", "\n").strip()
        )

    return Trial([{"op": "replace_table_cell_text", "target": at, "text": wanted}], check, True)


@on_a_table("set_table_cells")
def set_table_cells(old):
    place = next((place for place, (text, _) in old.cells.items() if not text), min(old.cells))
    fields = {"target": old.cell(place), "rows": [[text := old.cells[place][0] + " more"]]}
    return (
        fields,
        lambda new: new.cells == old.cells | {place: (text, old.cells[place][1])},
    )


@on_a_table("append_table_row")
def append_table_row(old):
    values = [
        f"v{n}" for n in range(sum(row + span[0] > old.rows for (row, _), (_, span) in old.cells.items()))
    ]
    return {
        "cells": values
    }, lambda new: [t for (row, _), (t, _) in new.cells.items() if row > old.rows] == values


@on_a_table("insert_table_row")
def insert_table_row(old):
    place = merged_or_last(old)
    text, (rows, columns) = old.cells[place]
    wanted = (old.rows + 1, old.words, (text, [rows + (rows > 1), columns]))
    return {"target": f"{old.at}/r{place[0]}"}, lambda new: (new.rows, new.words, new.cells[place]) == wanted


@on_a_table("delete_table_row")
def delete_table_row(old):
    row = merged_or_last(old)[0]
    staying = [text for (top, _), (text, span) in old.cells.items() if top != row or span[0] > 1]
    wanted = (old.rows - 1, sorted(" ".join(staying).split()))
    return {"target": f"{old.at}/r{row}"}, lambda new: (new.rows, new.words) == wanted


@on_a_table("insert_table_column", trackable=False)
def insert_table_column(old):
    return (
        {"after": merged_or_last(old)[1]},
        lambda new: (
            (new.columns, new.words) == (old.columns + 1, old.words)
            and abs(new.own["width"] - old.own["width"]) < 0.5
        ),
    )


@on_a_table("delete_table_column", trackable=False)
def delete_table_column(old):
    column = merged_or_last(old)[1]
    staying = [text for (_, left), (text, span) in old.cells.items() if left != column or span[1] > 1]
    return (
        {"column": column},
        lambda new: (
            (new.columns, new.words) == (old.columns - 1, sorted(" ".join(staying).split()))
            and abs(new.own["width"] - old.own["width"]) < 0.5
        ),
    )


@on_a_table("merge_cells", trackable=False)
def merge_cells(old):
    plain = {place for place, (_, span) in old.cells.items() if span == [1, 1]}
    corner = next(
        (p for p in sorted(plain) if {(p[0] + r, p[1] + c) for r in (0, 1) for c in (0, 1)} <= plain), None
    )
    return corner and (
        {"target": f"{old.cell(corner)}..{old.cell((corner[0] + 1, corner[1] + 1))}"},
        lambda new: (new.cells[corner][1], new.words) == ([2, 2], old.words),
    )


@on_a_table("split_cell", trackable=False)
def split_cell(old):
    fields = {"target": old.cell(merged_or_last(old)), "rows": 2, "columns": 3}
    return fields, lambda new: (len(new.cells), new.words) == (len(old.cells) + 5, old.words)


@on_a_table("resize_table")
def resize_table(old):
    return {"width": 401, "distribute": "columns"}, lambda new: all(
        abs(width - 401 / old.columns) < 0.1 for width in new.own["column_widths"]
    )


@case("format_cells")
def format_cells(driver):
    if not (table := hardest(driver)):
        return None
    fields = {"fill": "12AB34", "borders": {"color": "56CD78"}, "margins": 6, "vertical_alignment": "middle"}

    def check(driver):
        assert any(b"12AB34" in data and b"56CD78" in data for data in driver.members.values())
        assert Table(driver, table.at).cells == table.cells

    return Trial(
        [{"op": "format_cells", "target": table.cell(merged_or_last(table)), "bold": True, **fields}],
        check,
        True,
    )


@on_a_table("format_table")
def format_table(old):
    style = "Medium Style 2 - Accent 3" if old.at.startswith("s") else "Table Grid"
    fields = {"style": style, "header_row": True, "alignment": "center", "alt_text": "Prices"}
    return fields, lambda new: new.own["style"] not in ("", old.own["style"]) or new.own["style"] == style
