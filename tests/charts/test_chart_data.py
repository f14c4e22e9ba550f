"""set_chart_data keeps the cache, the workbook and everything else in the workbook right."""

import datetime
import re

import pytest
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData

from charts.decks import (
    AT,
    TABLE,
    altered,
    book,
    book_members,
    deck,
    find,
    part,
    send,
    series,
    set_data,
    sheet_rows,
    shown,
    write_table,
)
from support import build, charts, corpus
from support.driver import refused

FOUR = ["Q1", "Q2", "Q3", "Q4"]
TABLE_CATEGORIES = FOUR[:3]


def test_growing_adds_rows_and_columns_and_null_is_a_gap(load):
    driver = load(deck())
    set_data(driver, FOUR, North=[1, None, 3, 4], South=[5, 6, 7, 8], West=[0, 0, 0, -1.5])
    assert sheet_rows(driver)[0::2] == [
        [None, "North", "South", "West"],
        ["Q2", None, 6, 0],
        ["Q4", 4, 8, -1.5],
    ]
    assert find(driver, "//c:ser[1]/c:val//c:pt/@idx") == ["0", "2", "3"]
    assert find(driver, "//c:ser/c:idx/@val") == find(driver, "//c:ser/c:order/@val") == ["0", "1", "2"]


def test_shrinking_leaves_no_old_data_in_the_file(load):
    driver = load(deck())
    send(driver, "format_chart", "/series2/point3", color="FF0000")
    set_data(driver, ["H1"], South=[9])
    assert sheet_rows(driver) == [[None, "South"], ["H1", 9]]
    assert not re.search(
        rb"North|>Q[123]<", b"".join([*book_members(driver).values(), driver.members[part(driver)]])
    )
    assert find(driver, "//c:dPt") == []


def test_text_stays_text(load):
    driver = load(deck())
    set_data(driver, ["007", "2026-01-31", "<r>&</r>"], **{"=A1": [1, 2, 3]})
    sheet = book(driver).active
    assert (sheet["B1"].value, sheet["B1"].data_type) == ("=A1", "s")
    assert (
        shown(driver, "categories")
        == [cell.value for cell in sheet["A"][1:]]
        == ["007", "2026-01-31", "<r>&</r>"]
    )


@pytest.mark.parametrize(
    ("names", "colors"),
    [(["South"], ["222222"]), (["South", "North"], ["222222", "111111"]), (["South", "West"], ["111111", "222222"]),
     (["North", "West", "South"], ["111111", "accent1", "222222"])],
)  # fmt: skip
def test_formatting_follows_names_unless_they_change(load, names, colors):
    driver = load(deck())
    driver.apply(*({"op": "format_chart", "target": f"{AT}/series{n}", "color": str(n) * 6} for n in (1, 2)))
    set_data(driver, TABLE_CATEGORIES, **{name: [1, 2, 3] for name in names})
    assert [each["name"] for each in shown(driver, "series")] == names
    assert find(driver, "//c:ser/c:spPr/a:solidFill/*/@val") == colors


def test_other_sheets_and_cells_stay_and_data_moves_out_of_their_way(load):
    def fill(workbook, sheet):
        write_table(sheet, [*TABLE, ["Note", "keep"]])
        workbook.add_worksheet("Workings").write_row(0, 0, ["North", 42])

    driver = load(deck(fill))
    before = book_members(driver)["xl/worksheets/sheet2.xml"]
    receipt = set_data(driver, FOUR, East=[1, 2, 3, 4])
    assert "moved to E1:F5" in str(receipt["warnings"])
    assert [row[:3] for row in sheet_rows(driver)] == [[None] * 3] * 4 + [["Note", "keep", None]]
    assert book_members(driver)["xl/worksheets/sheet2.xml"] == before
    assert list(book(driver)["Workings"].values) == [("North", 42)]


def test_series_in_rows_on_a_sheet_with_a_quoted_name(load):
    ranges = [
        f"'It''s, 1'!{area}" for area in ("$A$2", "$B$1:$D$1", "$B$2:$D$2", "$A$3", "$B$1:$D$1", "$B$3:$D$3")
    ]
    driver = load(deck(lambda _, sheet: write_table(sheet, zip(*TABLE, strict=True)), ranges, "It's, 1"))
    set_data(driver, FOUR, A=[1, 2, 3, 4], B=[5, 6, 7, 8], C=[9, 9, 9, 9])
    assert sheet_rows(driver) == [[None, *FOUR], ["A", 1, 2, 3, 4], ["B", 5, 6, 7, 8], ["C", 9, 9, 9, 9]]


@pytest.mark.parametrize("is_hidden", [False, True])
def test_rows_that_the_chart_skips_stay(load, is_hidden):
    def fill(_, sheet):
        write_table(sheet, [*TABLE[:3], ["Subtotal", 3, 9], TABLE[3]])
        sheet.set_row(3, options={"hidden": is_hidden})

    def show_visible(members, chart):
        members[chart] = members[chart].replace(
            b"<c:dispBlanksAs", b'<c:plotVisOnly val="1"/><c:dispBlanksAs'
        )

    a, b, c = (
        f"Sheet1!${x}$2:${x}$5" if is_hidden else f"(Sheet1!${x}$2:${x}$3,Sheet1!${x}$5)" for x in "ABC"
    )
    driver = load(altered(deck(fill, ["Sheet1!$B$1", a, b, "Sheet1!$C$1", a, c]), show_visible))
    set_data(driver, FOUR, North=[7, 7, 7, 7], South=[8, 8, 8, 8])
    assert sheet_rows(driver)[3:] == [["Subtotal", 3, 9], ["Q3", 7, 8], ["Q4", 7, 8]]


def with_table(_, sheet):
    columns = [{"header": name} for name in (" ", "North", "South")]
    sheet.add_table("A1:C4", {"data": TABLE[1:], "columns": columns})


def test_a_table_follows_the_data(load):
    driver = load(deck(with_table))
    for names, count, extent in (("ABC", 4, "A1:D5"), ("Z", 2, "A1:B3")):
        set_data(driver, FOUR[:count], **{name: [1] * count for name in names})
        table = book(driver).active.tables["Table1"]
        assert (table.ref, table.autoFilter.ref, table.column_names) == (extent, extent, [" ", *names])


def test_a_table_cannot_have_two_headers_alike(load):
    driver = load(deck(with_table))
    set_data(driver, TABLE_CATEGORIES, Same=[1, 2, 3], SAME=[4, 5, 6])
    table = book(driver).active.tables["Table1"]
    assert (table.ref, table.headerRowCount, len(set(table.column_names))) == ("A2:C4", 0, 3)


def test_formulas_that_name_a_column_follow_it(load):
    def fill(workbook, sheet):
        with_table(workbook, sheet)
        sheet.write_formula("F1", "=SUM(Table1[North])+SUM(Table1[South])")

    driver = load(deck(fill, ["Table1[[#Headers],[North]]", "Sheet1!$A$2:$A$4", "Table1[North]"]))
    set_data(driver, TABLE_CATEGORIES, East=[1, 2, 3])
    sheet = book(driver).active
    assert sheet["F1"].value == "=SUM(Table1[East])+SUM(Table1[Column1])"
    assert sheet.tables["Table1"].column_names == [" ", "East", "Column1"]


def test_formulas_stay_only_where_they_still_give_the_value(load):
    def fill(_, sheet):
        write_table(sheet)
        for row in (2, 3, 4):
            sheet.write_formula(f"C{row}", f"=B{row}+3", None, row + 2)

    def share(members, chart):
        name = charts.workbook_part(members, chart)
        inner = build.unzipped(members[name])
        sheet = inner["xl/worksheets/sheet1.xml"].replace(b"<f>B2", b'<f t="shared" ref="C2:C4" si="0">B2')
        inner["xl/worksheets/sheet1.xml"] = re.sub(rb"<f>B.\+3</f>", b'<f t="shared" si="0"/>', sheet)
        inner["xl/calcChain.xml"] = b"<calcChain/>"
        link = b'<Relationship Id="c" Target="calcChain.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"/></R'
        inner["xl/_rels/workbook.xml.rels"] = inner["xl/_rels/workbook.xml.rels"].replace(b"</R", link)
        members[name] = build.zipped(inner)

    driver = load(altered(deck(fill), share))
    receipt = set_data(driver, North=[1, 20, 3], South=[40, 5, 6])
    assert [row[2] for row in sheet_rows(driver)[1:]] == [40, 5, "=B4+3"]
    assert "C2, C3" in str(receipt["warnings"])
    assert "xl/calcChain.xml" not in book_members(driver)


def test_categories_with_levels(load):
    driver = load(deck())
    levels = [["2025", "Q4"], ["2026", "Q1"], ["2026", "Q2"]]
    for categories in (levels, [*levels, ["2027", "Q1"]], levels[:1], ["flat"]):
        set_data(driver, categories, North=[1] * len(categories))
        assert shown(driver, "categories") == categories
    with refused("INVALID_REQUEST", "same number of levels"):
        set_data(driver, [["2025", "Q4"], "Q1"], North=[1, 2])


def test_dates_stay_dates_until_text_replaces_them(load):
    data = CategoryChartData()
    data.categories = [datetime.date(2026, 1, 1)]
    data.add_series("North", [1])
    driver = load(deck(kind="LINE", data=data))
    set_data(driver, ["2026-02-01", "2026-03-01"], North=[1, 2])
    assert book(driver).active["A3"].value == datetime.datetime(2026, 3, 1)
    assert shown(driver, "categories") == ["2026-02-01", "2026-03-01"]
    set_data(driver, ["Before", "After"])
    assert (len(find(driver, "//c:catAx")), find(driver, "//c:dateAx")) == (1, [])
    send(driver, "set_chart_data", categories=["2026-02-01", "2026-03-01"], date_format="mmm yy")
    assert book(driver).active["A2"].number_format == "mmm yy"
    with refused("INVALID_REQUEST", "2026-01-31"):
        send(driver, "set_chart_data", categories=["2026-02-30", "2026-03-01"], date_format="mmm yy")


@pytest.mark.parametrize(
    ("kind", "data", "sizes"),
    [("XY_SCATTER", XyChartData, {}), ("BUBBLE", BubbleChartData, {"sizes": [5, 6, 7, 8]})],
)
def test_scatter_and_bubble_series_have_x_values_of_their_own(load, kind, data, sizes):
    data = data()
    for name in "AB":
        data.add_series(name).add_data_point(*[1] * (2 + len(sizes)))
    driver = load(deck(kind=kind, data=data))
    wanted = [
        {"name": name, "values": [1, 2, 3, 4], "x": [n, 5, 6, 7], **sizes} for n, name in enumerate("ABC")
    ]
    send(driver, "set_chart_data", series=wanted[:2])
    send(driver, "add_chart_series", **wanted[2])
    assert shown(driver, "series") == wanted
    charts.assert_in_step(driver.members, part(driver))


def test_a_number_format_reaches_the_cells(load):
    driver = load(deck())
    send(driver, "set_chart_data", series=[{"values": [0.1, 0.2, 0.3], "number_format": "0%"}])
    set_data(driver, FOUR, North=[1, 2, 3, 4])
    send(driver, "add_chart_series", name="Cost", values=[1, 2, 3, 4], number_format="0.0")
    assert (
        [book(driver).active[name].number_format for name in ("B5", "C5")]
        == shown(driver, "number_formats")
        == ["0%", "0.0"]
    )


@pytest.mark.parametrize(
    ("target", "words"),
    [(b'Target="file:///C:/a.xlsx" TargetMode="External"', "linked"), (b'Target="gone.xlsx"', "missing")],
)
def test_a_linked_or_missing_workbook_needs_embed(load, target, words):
    def relink(members, chart):
        del members[charts.workbook_part(members, chart)]
        name = chart.replace("charts/", "charts/_rels/") + ".rels"
        members[name] = re.sub(rb'Target="[^"]*"', target, members[name])

    driver = load(altered(deck(), relink))
    assert shown(driver, "workbook") == words
    with refused("UNSUPPORTED_OPERATION", words):
        set_data(driver, North=[7, 8, 9])
    send(driver, "set_chart_data", categories=TABLE_CATEGORIES, series=series(North=[7, 8, 9]), embed=True)
    assert sheet_rows(driver) == [[None, "North"], ["Q1", 7], ["Q2", 8], ["Q3", 9]]
    assert not any(b"file:///" in content for content in driver.members.values())


@pytest.mark.parametrize("shared", ["chart", "workbook"])
def test_a_chart_that_shares_a_part_changes_alone(load, shared):
    def double(members, chart):
        slide, links = "ppt/slides/slide1.xml", "ppt/slides/_rels/slide1.xml.rels"
        frame = re.search(rb"(?s)<p:graphicFrame.*</p:graphicFrame>", members[slide])[0]
        second = frame.replace(b'id="2"', b'id="3"')
        if shared == "workbook":
            second, twin = second.replace(b"rId2", b"twin"), "ppt/charts/chart0.xml"
            members[twin] = members[chart]
            members["ppt/charts/_rels/chart0.xml.rels"] = members[
                chart.replace("charts/", "charts/_rels/") + ".rels"
            ]
            for name, pattern in (
                (links, rb"<Relationship [^>]*/chart\"[^>]*>"),
                ("[Content_Types].xml", rb"<Override [^>]*chart\+xml[^>]*>"),
            ):
                members[name] = re.sub(
                    pattern,
                    lambda m: m[0] + re.sub(rb"chart\d+", b"chart0", m[0]).replace(b"rId2", b"twin"),
                    members[name],
                )
        members[slide] = members[slide].replace(frame, frame + second)

    driver = load(altered(deck(), double))
    driver.apply(
        {"op": "delete_chart_series", "target": f"{AT}/series1"},
        {"op": "format_chart", "target": f"{AT}/series2", "color": "FF0000"},
    )
    assert [[each["name"] for each in row["series"]] for row in driver.rows("charts")] == [
        ["South"],
        ["North", "South"],
    ]
    assert len(charts.chart_parts(driver.members)) == 2
    for chart in charts.chart_parts(driver.members):
        charts.assert_in_step(driver.members, chart)


def test_switching_reads_the_same_cells_the_other_way(load):
    driver = load(deck(with_table))
    before = book_members(driver)
    send(driver, "switch_chart_rows_columns")
    assert (shown(driver, "categories"), shown(driver, "series")) == (
        ["North", "South"],
        series(Q1=[1, 4], Q2=[2, 5], Q3=[3, 6]),
    )
    charts.assert_in_step(driver.members, part(driver))
    assert book_members(driver) == before


def test_series_addresses_refer_to_the_revision_read(load):
    driver = load(deck())
    add = {"op": "add_chart_series", "target": AT, "name": "West", "values": [7, 8, 9], "result": "west"}
    first, second = (
        {"op": "delete_chart_series", "target": f"{AT}/{step}"} for step in ("series1", "series:South")
    )
    with refused("STALE_TARGET", "deleted that series"):
        driver.apply(add, first, first)
    with refused("INVALID_REQUEST", "only series"):
        driver.apply(first, second)
    driver.apply(add, first, second, {"op": "format_chart", "target": "$west/point1", "color": "FF0000"})
    assert sheet_rows(driver) == [[None, "West"], ["Q1", 7], ["Q2", 8], ["Q3", 9]]


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, "Give"), ({"categories": ["a"]}, "3 values for 1 categories"), ({"series": series(A=[1])}, "1 values for 3"),
     ({"series": [{"values": [1, 2, 3], "x": [1, 2, 3]}]}, "scatter"), ({"series": series(A=["1"])}, ""),
     ({"target": "s1", "categories": FOUR}, "not a chart"), ({"target": f"{AT}/legend", "categories": FOUR}, AT)],
)  # fmt: skip
def test_data_that_does_not_fit_is_refused(load, fields, words):
    with refused("INVALID_REQUEST", words):
        send(load(deck()), "set_chart_data", **fields)


def test_a_fixed_axis_makes_room_for_new_values(load):
    driver = load(deck())
    send(driver, "format_chart", "/axis:value", min=0, max=10, major_unit=1)
    set_data(driver, North=[1, 2, 9])
    assert shown(driver, "axes")["value"] == {"min": 0, "max": 10, "major_unit": 1}
    assert "automatic" in str(set_data(driver, North=[1, 2, 300])["warnings"])
    assert shown(driver, "axes")["value"] == {"min": 0}


@pytest.mark.corpus
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("path", corpus.sample(5, "", "chart"), ids=lambda path: path.name)
def test_what_the_view_prints_can_be_sent_back(load, path):
    driver = load(path, allow_risks=["protection", "signature"])
    rows = [row for row in driver.rows("charts") if row["series"]]
    for row in rows:
        row["series"][0]["values"][0] = 1234.5
    requests = [
        {"target": r["at"], "categories": r["categories"] or None, "series": r["series"]} for r in rows
    ]
    driver.apply(*({"op": "set_chart_data", "embed": True, **each} for each in requests), track=False)
    assert [row["series"] for row in driver.rows("charts") if row["series"]] == [
        row["series"] for row in rows
    ]
    for chart in charts.changed_charts(driver):
        charts.assert_in_step(driver.members, chart)


def test_a_title_from_a_cell_follows_it_and_comes_along_to_a_new_workbook(load):
    def entitle(members, chart):
        name = re.search(rb"(?s)<c:tx>.*?</c:tx>", members[chart])[0]
        members[chart] = members[chart].replace(b"<c:chart>", b"<c:chart><c:title>%s</c:title>" % name)

    def unlink(members, chart):
        del members[charts.workbook_part(members, chart)]

    driver = load(altered(deck(), entitle))
    set_data(driver, TABLE_CATEGORIES, East=[1, 2, 3])
    assert shown(driver, "title") == "East"
    driver = load(altered(driver.data, unlink))
    send(driver, "set_chart_data", series=series(West=[1, 2, 3]), embed=True)
    assert charts.cells(book(driver), find(driver, "//c:title//c:f/text()")[0])[0][0].value == "East"


def test_a_workbook_of_the_2007_beta_is_patched(load):
    def age(members, chart):
        name = charts.workbook_part(members, chart)
        inner = build.unzipped(members[name]).items()
        members[name] = build.zipped(
            {n: d.replace(b"spreadsheetml/2006/", b"spreadsheetml/2006/7/") for n, d in inner}
        )

    driver = load(altered(deck(), age))
    set_data(driver, ["H1"], North=[9])
    assert sheet_rows(driver) == [[None, "North"], ["H1", 9]]


@pytest.mark.parametrize(
    ("op", "step", "fields"),
    [
        ("add_chart_series", "", {"name": "West", "values": [1, 2, 3]}),
        ("delete_chart_series", "/series1", {}),
        ("switch_chart_rows_columns", "", {}),
    ],
)
def test_every_change_of_data_can_embed(load, op, step, fields):
    driver = load(altered(deck(), lambda members, chart: members.pop(charts.workbook_part(members, chart))))
    send(driver, op, step, embed=True, **fields)
    charts.assert_in_step(driver.members, part(driver))


def test_a_legend_follows_the_series(load):
    def add_legend(members, chart):
        legend = (
            b'<c:legend><c:legendEntry><c:idx val="1"/><c:delete val="1"/></c:legendEntry>'
            b'<c:layout><c:manualLayout><c:x val="0.1"/><c:w val="0.2"/></c:manualLayout></c:layout></c:legend>'
        )
        members[chart] = members[chart].replace(b"</c:plotArea>", b"</c:plotArea>" + legend)

    driver = load(altered(deck(), add_legend))
    set_data(driver, TABLE_CATEGORIES, West=[1, 2, 3], North=[1, 2, 3], South=[4, 5, 6])
    assert find(driver, "//c:legendEntry/c:idx/@val | //c:manualLayout/*/@val") == ["2", "0.1"]
