"""A waterfall reads and changes as its steps, and its sheet works the drawing out from them."""

import re
import statistics

import pytest

from charts.decks import AT, altered, book, deck, find, part, shown
from docpatch.charts.workbook import Workbook
from support import charts, validator
from support.driver import refused

NAMES = ["Start", "In", "Out", "End"]
CASH = {"name": "Cash", "values": [1000, 250.5, -400, None], "number_format": '"$"#,##0'}


def add(driver, categories=NAMES, series=CASH, **fields):
    chart = {
        "op": "add_chart",
        "target": "s1",
        "kind": "waterfall",
        "categories": categories,
        "series": [series],
    }
    driver.apply({"op": "delete_shape", "target": AT}, chart | fields)
    charts.assert_in_step(driver.members, part(driver))
    return shown(driver, "at").partition("#")[0]


def labels(driver):
    return find(driver, "//c:dLbl//a:t/text()")


def calculated(sheet):
    """The rows below the header, with each formula worked out as a spreadsheet would."""
    functions = {"SUM": lambda *numbers: sum(numbers), "MAX": max, "MIN": min}
    functions["MEDIAN"] = lambda *numbers: statistics.median(numbers)
    functions["IF"] = lambda holds, then, otherwise: then if holds else otherwise or None

    def values(area):
        cells = sheet[area[0].replace("$", "")]
        return ",".join(f"({value(row[0])})" for row in (cells if ":" in area[0] else [[cells]]))

    def value(cell):
        if not str(cell.value).startswith("="):
            return cell.value
        return eval(re.sub(r"\$?[A-Z]\$?\d+(:[A-Z]\d+)?", values, cell.value[1:]), functions)

    return [[value(cell) for cell in row] for row in sheet.iter_rows(min_row=2)]


def stored(driver):
    return [list(row) for row in book(driver, data_only=True).active.iter_rows(min_row=2, values_only=True)]


def edited_in_excel(data, change):
    def replace(members, chart):
        name = charts.workbook_part(members, chart)
        workbook = Workbook(members[name])
        change(workbook)
        members[name] = workbook.to_bytes()

    return altered(data, replace)


def test_a_waterfall_reads_and_changes_as_its_steps(load):
    driver = load(deck())
    at = add(driver, totals=["Start"])
    assert (shown(driver, "kind"), shown(driver, "totals")) == ("waterfall", ["Start", "End"])
    assert labels(driver) == ["$1,000", "+$251", "−$400", "$851"]
    assert find(driver, "//c:barChart/c:ser[1]/c:val//c:v/text()") == ["0", "1000", "850.5", "0"]
    assert validator.BINARY is None or validator.new_errors(driver.path, driver.file) == []
    receipt = driver.apply(
        {
            "op": "set_chart_data",
            "target": at,
            "series": [{"values": [100, -300, 50, None]}],
            "totals": ["Start"],
        }
    )
    assert not receipt.get("warnings")
    assert shown(driver, "series") == [{"name": "Cash", "values": [100, -300, 50, -150]}]
    assert (shown(driver, "axes")["value"].get("min"), labels(driver)[1]) == (None, "−$300")
    charts.assert_in_step(driver.members, part(driver))


def test_the_columns_and_labels_follow_edit_data(load):
    driver = load(deck())
    add(driver)
    sheet = book(driver).active
    assert calculated(sheet) == stored(driver)
    assert find(driver, "//*[local-name()='datalabelsRange']/*[1]/text()") == ["Sheet1!$B$2:$B$5"]
    assert find(driver, "//c:dLbl//a:fld/@type") == ["CELLRANGE"] * 4
    assert sheet["B3"].number_format == '+"$"#,##0;"−""$"#,##0'
    assert find(driver, "//c:scaling/c:min") == []
    sheet["B3"], sheet["B4"] = -1300, 100
    assert calculated(sheet) == [
        ["Start", 1000, 0, 1000, None, None, None, None, 1000],
        ["In", -1300, 0, None, None, 1000, None, -300, 1000],
        ["Out", 100, -200, None, None, None, -100, None, -200],
        ["End", -200, 0, -200, None, None, None, None, 0],
    ]


@pytest.mark.parametrize(
    "values", [[5, None], [-5, 20, None, -30, -1, 4.5, None], [7, 1, 2, 3]], ids=["shorter", "longer", "open"]
)
def test_new_steps_get_formulas_that_give_what_is_drawn(load, values):
    driver = load(deck())
    names = [f"Step {number}" for number in range(len(values))]
    change = {
        "op": "set_chart_data",
        "target": add(driver),
        "categories": names,
        "series": [{"values": values}],
    }
    assert not driver.apply(change).get("warnings")
    charts.assert_in_step(driver.members, part(driver))
    sheet = book(driver).active
    assert calculated(sheet) == stored(driver)
    assert [row[0] for row in stored(driver) if any(cell is not None for cell in row)] == names
    assert [str(cell.value).startswith("=") for cell in sheet["B"][1 : len(values) + 1]] == [
        v is None for v in values
    ]


def test_new_words_leave_the_formulas(load):
    driver = load(deck())
    at = add(driver)
    before = [row[1:] for row in book(driver).active.values]
    receipt = driver.apply({"op": "replace_text", "target": at, "find": "Out", "replace": "Costs"})
    assert not receipt.get("warnings")
    assert [row[1:] for row in book(driver).active.values] == before
    assert shown(driver, "categories") == ["Start", "In", "Costs", "End"]


def test_a_persons_own_cells_and_formulas_stay(load):
    def annotate(workbook):
        note = next(iter(workbook.sheet("Sheet1").cells))._replace(row=6, column=2)
        workbook.write(note, "Unaudited")
        workbook.add_formula(note._replace(row=2), "SUM(600,400)")

    first = load(deck())
    at = add(first)
    driver = load(edited_in_excel(first.file.read_bytes(), annotate))
    driver.apply({"op": "set_chart_data", "target": at, "series": [{"values": [1000, 1, 2, None]}]})
    assert [book(driver).active[name].value for name in ("B2", "B6")] == ["=SUM(600,400)", "Unaudited"]
    more = {"categories": list("abcde"), "series": [{"values": [9, 1, 2, 3, None]}]}
    assert "moved" in str(driver.apply({"op": "set_chart_data", "target": at, **more})["warnings"])
    charts.assert_in_step(driver.members, part(driver))
    sheet = book(driver).active
    assert sheet["B6"].value == "Unaudited"
    assert calculated(sheet) == stored(driver)


def test_labels_and_legend_show_only_the_steps(load):
    driver = load(deck())
    at = add(driver, labels=False)
    assert labels(driver) == []
    driver.apply({"op": "format_chart", "target": at, "labels": True, "legend": "bottom"})
    driver.apply({"op": "format_chart", "target": f"{at}/labels", "bold": True})
    assert labels(driver) == ["$1,000", "+$251", "−$400", "$851"]
    assert find(driver, "//c:dLbls/c:showVal[@val='1']") == []
    assert find(driver, "//c:legendEntry/c:idx/@val") == ["0", "4", "5", "6"]


def test_the_verifier_refuses_another_formula_than_was_claimed(load, monkeypatch):
    add_formula = Workbook.add_formula
    monkeypatch.setattr(Workbook, "add_formula", lambda book, cell, text: add_formula(book, cell, f"-{text}"))
    with refused("VERIFICATION_FAILED", "wrong formula"):
        add(load(deck()))
