import re

from support import build, charts
from support.contract import Trial, case

CATEGORIES = ["North & <East>", "South", "West", "Abroad", "Online", "Other", "=A1"]
SERIES = [
    {"name": name, "values": [n + 1, 2.5, None, -4, 5, 6, 7]} for n, name in enumerate(["=A1", "B", "C"])
]
NEW = {"op": "add_chart", "kind": "column", "categories": CATEGORIES, "series": SERIES, "title": "Regions"}


def place(driver):
    rows = driver.rows("outline" if driver.path.suffix.startswith(".p") else "text")
    rows = [row for row in rows if row["at"][0] in "ps" and row["at"][1].isdigit()]
    return rows[len(rows) // 2]["at"] if rows else None


def with_readable_workbook(members, part):
    """A beta of Office 2007 wrote workbooks under a namespace of its own, in which openpyxl finds no text."""
    beta, final = re.compile(rb"spreadsheetml/2006/\d+/main"), b"spreadsheetml/2006/main"
    name = charts.workbook_part(members, part)
    book = build.unzipped(members[name])
    assert not any(beta.search(data) and final in data for data in book.values())
    return members | {name: build.zipped({own: beta.sub(final, data) for own, data in book.items()})}


def on_chart(driver, make, suits=lambda row: row["kind"] in ("column", "bar", "line", "area", "radar")):
    """A trial on the file's own chart or, if it has none that suits, on a new one."""
    rows = [row for row in driver.rows("charts") if row["series"] and suits(row)]
    if not rows and not (at := place(driver)):
        return None
    row = rows[-1] if rows else {"at": "$chart", "kind": "column", "categories": CATEGORIES, "series": SERIES}
    operation, holds = make(row)
    index = [each["at"] for each in driver.rows("charts")].index(row["at"]) if rows else None

    def check(driver):
        found = driver.rows("charts", fields=["kind", "categories", "series", "title", "legend"])
        (now,) = [found[index]] if rows else [each for each in found if each["title"] == "Regions"]
        assert holds(now), now
        if "embed" in operation:
            (part,) = charts.changed_charts(driver)
            charts.assert_in_step(with_readable_workbook(driver.members, part), part)

    first = [] if rows else [{**NEW, "target": at, "result": "chart"}]
    return Trial([*first, {**operation, "target": row["at"] + operation.get("target", "")}], check)


@case("add_chart")
def add_chart(driver):
    def check(driver):
        (row,) = [row for row in driver.rows("charts") if row["title"] == "Regions"]
        assert (row["kind"], row["categories"], row["series"]) == ("column", CATEGORIES, SERIES)
        (part,) = charts.changed_charts(driver)
        charts.assert_in_step(driver.members, part)

    return Trial([{**NEW, "target": at}], check, True) if (at := place(driver)) else None


@case("set_chart_data")
def set_chart_data(driver):
    def make(row):
        extra = (
            {"x": [1, 2]}
            if row["kind"] == "scatter"
            else {"x": [1, 2], "sizes": [3, 4]}
            if row["kind"] == "bubble"
            else {}
        )
        names = ["=A1"] if "pie" in row["kind"] else ["=A1", "Two", "Three", "Four"]
        series = [{"name": name, "values": [8, None], **extra} for name in names]
        wanted = [*row["series"], *series] if extra else series  # Without categories, the others stay.
        operation = {"op": "set_chart_data", "series": series, "embed": True}
        return operation | ({} if extra else {"categories": ["a", "b"]}), lambda now: now["series"] == wanted

    return on_chart(driver, make, lambda row: True)


@case("add_chart_series")
def add_chart_series(driver):
    def make(row):
        series = {"name": "Added", "values": list(range(len(row["series"][-1]["values"])))}
        return {
            "op": "add_chart_series",
            **series,
            "embed": True,
        }, lambda now: now["series"] == [*row["series"], series]

    return on_chart(driver, make)


@case("delete_chart_series")
def delete_chart_series(driver):
    def make(row):
        operation = {"op": "delete_chart_series", "target": "/series1", "embed": True}
        return operation, lambda now: now["series"] == row["series"][1:]

    return on_chart(driver, make, lambda row: len(row["series"]) > 1 and row["kind"] != "stock")


@case("switch_chart_rows_columns")
def switch_chart_rows_columns(driver):
    def make(row):
        turned = [
            list(values) for values in zip(*(series["values"] for series in row["series"]), strict=True)
        ]
        return {
            "op": "switch_chart_rows_columns",
            "embed": True,
        }, lambda now: [s["values"] for s in now["series"]] == turned

    return on_chart(driver, make)


@case("set_chart_type")
def set_chart_type(driver):
    def make(row):
        kind = "area" if row["kind"] == "line" else "line"
        values = [series["values"] for series in row["series"]]
        return {
            "op": "set_chart_type",
            "kind": kind,
        }, lambda now: (now["kind"], [s["values"] for s in now["series"]]) == (kind, values)

    return on_chart(driver, make, lambda row: True)


@case("format_chart")
def format_chart(driver):
    operation = {
        "op": "format_chart",
        "title": "Regions",
        "legend": "left",
        "labels": True,
        "color": "accent2",
    }
    return on_chart(
        driver,
        lambda row: (operation, lambda now: (now["title"], now["legend"]) == ("Regions", "left")),
        lambda row: "surface" not in row["kind"],
    )


@case("delete_chart", "docx")
def delete_chart(driver):
    rows = driver.rows("charts")
    if not rows and not (at := place(driver)):
        return None
    first = [] if rows else [{**NEW, "target": at, "result": "chart"}]

    def check(driver):
        assert len(driver.rows("charts")) == max(len(rows) - 1, 0)

    return Trial([*first, {"op": "delete_chart", "target": rows[0]["at"] if rows else "$chart"}], check, True)
