"""A chart goes on telling the truth when its data changes; trend lines and data from a workbook."""

import datetime
import io
from typing import get_args

import pytest
import xlsxwriter

from charts.decks import AT, book, deck, find, part, send, set_data, shown, write_table
from docpatch.charts import formulas
from docpatch.charts.requests import Trend
from support import charts, validator
from support.driver import refused


def add(driver, **fields):
    driver.apply({"op": "delete_shape", "target": AT}, {"op": "add_chart", "target": "s1", **fields})
    charts.assert_in_step(driver.members, part(driver))
    return shown(driver, "at").partition("#")[0]


def test_without_categories_the_other_series_stay(load):
    driver = load(deck())
    assert "is new" in str(set_data(driver, South=[7, 8, 9], West=[0, 0, 1])["warnings"])
    assert [(each["name"], each["values"]) for each in shown(driver, "series")] == [
        ("North", [1, 2, 3]),
        ("South", [7, 8, 9]),
        ("West", [0, 0, 1]),
    ]


def test_a_points_colour_and_label_follow_its_category(load):
    driver = load(deck())
    for point, color in ((1, "FF0000"), (2, "00FF00"), (3, "0000FF")):
        send(driver, "format_chart", f"/series1/point{point}", color=color)
    send(driver, "format_chart", "/series1/point1/labels", text="Ours")
    set_data(driver, ["Q3", "Q4", "Q1"], North=[1, 2, 3])
    assert find(driver, "//c:dPt/c:idx/@val | //c:dPt//a:srgbClr/@val") == ["0", "0000FF", "2", "FF0000"]
    assert find(driver, "//c:dLbl/c:idx/@val") == ["2"]


def test_words_are_replaced_in_categories_and_names(load):
    driver = load(deck())
    send(driver, "format_chart", "/series1/point1", color="FF0000")
    send(driver, "replace_text", find="Q1", replace="First")
    send(driver, "replace_text", find="th", replace="thern", expect_count="all")
    charts.assert_in_step(driver.members, part(driver))
    assert shown(driver, "categories") == ["First", "Q2", "Q3"]
    assert ([each["name"] for each in shown(driver, "series")], find(driver, "//c:dPt/c:idx/@val")) == (
        ["Northern", "Southern"],
        ["0"],
    )
    with refused("COUNT_MISMATCH", "2 times"):
        send(driver, "replace_text", find="Q", replace="T")


def with_total(cell):
    def fill(workbook, sheet):
        write_table(sheet)
        sheet.write_formula(cell, '=SUM(B2:$B$4)+C2&"B2"')

    return deck(fill)


@pytest.mark.parametrize(
    ("cell", "formula"), [("B9", '=SUM(B2:$B$5)+C2&"B2"'), ("B5", '=SUM(F2:$F$5)+G2&"B2"')]
)
def test_the_sheets_formulas_read_all_the_data_wherever_it_goes(load, cell, formula):
    driver = load(with_total(cell))
    set_data(driver, list("abcd"), North=[1, 2, 3, 4], South=[5, 6, 7, 8])
    assert book(driver).active[cell].value == formula


def test_a_formula_that_changes_beyond_its_references_is_refused(load, monkeypatch):
    shifted = formulas._shifted
    monkeypatch.setattr(formulas, "_shifted", lambda *given: shifted(*given).replace("SUM", "MAX"))
    with refused("VERIFICATION_FAILED", "wrong formula"):
        set_data(load(with_total("B9")), list("abcd"), North=[1, 2, 3, 4], South=[5, 6, 7, 8])


def test_trend_lines_are_added_changed_and_removed(load):
    driver = load(deck())
    driver.apply(
        *(
            {"op": "format_chart", "target": f"{AT}/series1/trendline", "trend": trend}
            for trend in get_args(Trend)
        )
    )
    send(driver, "format_chart", "/series2/trendline", trend="polynomial", amount=3, equation=True, forward=2)
    assert find(driver, "//c:trendlineType/@val | //c:period/@val | //c:trendline/c:order/@val") == [
        "movingAvg",
        "2",
        "poly",
        "3",
    ]
    assert validator.BINARY is None or validator.new_errors(driver.path, driver.file) == []
    send(driver, "format_chart", "/series1/trendline", show=False)
    assert len(find(driver, "//c:trendline")) == 1
    add(
        driver,
        kind="line",
        categories=list("abc"),
        series=[{"values": [1, 2, 4], "trendline": trend} for trend in get_args(Trend)],
    )
    assert len(find(driver, "//c:trendline")) == 6


def test_data_comes_from_a_workbook_with_its_number_formats(load):
    driver, out = load(deck()), io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        write_table(workbook.add_worksheet("Plain"))
        sheet, month, share = (
            workbook.add_worksheet("My data"),
            workbook.add_format({"num_format": "mmm yy"}),
            workbook.add_format({"num_format": 9}),
        )
        sheet.write_row("B2", ["Month", "Share", "Note"])
        for row in (2, 3):
            sheet.write(row, 1, datetime.date(2026, row, 1), month)
            sheet.write_row(row, 2, [row / 10, "late"], share)
    (driver.folder / "data.xlsx").write_bytes(out.getvalue())
    file = {"path": "data.xlsx"}
    with refused("INVALID_REQUEST", "D3 holds the text"):
        send(driver, "set_chart_data", source={"file": file, "range": "My data"})
    send(driver, "set_chart_data", source={"file": file, "by_rows": True})
    assert shown(driver, "categories") == ["North", "South"]
    add(driver, kind="line", source={"file": file, "range": "'My data'!B2:C4"})
    assert (shown(driver, "categories"), shown(driver, "number_formats")) == (
        ["2026-02-01", "2026-03-01"],
        ["0%"],
    )


def test_bars_start_at_zero_and_labels_on_them_can_be_read(load):
    driver = load(deck())
    at = add(
        driver, kind="column", stacked=True, labels=True, categories=["a", "b"], series=[{"values": [98, 99]}]
    )
    assert shown(driver, "axes")["value"]["min"] == 0
    for color, ink in (("000080", "bg1"), ("FFFF99", "tx1")):
        driver.apply({"op": "format_chart", "target": f"{at}/series1", "color": color})
        assert find(driver, "//c:dLbls//a:defRPr//@val") == [ink]

    driver.apply({"op": "format_chart", "target": f"{at}/axis:value", "log_base": 10})
    assert shown(driver, "axes")["value"] == {"log_base": 10}


def test_no_series_has_the_colour_of_the_background(load):
    driver = load(deck())
    driver.apply({"op": "set_theme", "colors": {"accent3": "FFFFFF"}})
    send(driver, "add_chart_series", name="West", values=[1, 2, 3])
    assert find(driver, "//c:ser[3]/c:spPr//@val") == ["accent3", "75000"]
