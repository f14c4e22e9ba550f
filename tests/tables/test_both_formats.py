import random
from importlib import import_module

import pytest

from docpatch import DocpatchError
from support.driver import refused


def test_rows_go_where_asked_and_keep_patch_order(sheet):
    sheet.driver.apply(
        sheet.request("insert_table_row", "r2", cells=["1"]),
        sheet.request("insert_table_row", "r2/c2", rows=[[2, 2.5], [None, {"text": "3"}]]),
        sheet.request("insert_table_row", "r1", before=True, cells=["0"]),
        sheet.request("append_table_row", rows=[["x", "y", "z"]], result="last"),
        {"op": "replace_table_cell_text", "target": "$last/c2", "text": "Y"},
        sheet.request("delete_table_row", "r3"),
    )
    assert sheet.picture == "0 . . / a b c / d e f / 1 . . / 2 2.5 . / . 3 . / x Y z"
    with refused("INVALID_REQUEST", "4 values for 3"):
        sheet.do("append_table_row", cells=list("1234"))
    with refused("INVALID_REQUEST", "not both"):
        sheet.do("append_table_row", cells=["1"], rows=[["1"]])


@pytest.mark.parametrize("cells", [["x", "y"], [None, "x", "y"]])
def test_a_row_inside_a_vertical_merge_extends_it(sheet, cells):
    sheet.do("merge_cells", "r2/c1..r3/c1")
    sheet.do("insert_table_row", "r2", cells=cells)
    sheet.do("append_table_row", cells=list("123"))
    assert sheet.picture == "a b c / d+g e f / ~ x y / ~ h i / 1 2 3"
    with refused("INVALID_REQUEST", "covers it"):
        sheet.do("insert_table_row", "r2", cells=["lost", "x", "y"])


def test_a_merged_cell_outlives_its_first_row_and_column(sheet):
    sheet.do("merge_cells", "r1/c1..r2/c2")
    sheet.do("delete_table_row", "r1")
    assert sheet.picture == "a+b+d+e ~ f / g h i"
    sheet.do("delete_table_column", column=1)
    assert (sheet.picture, sheet.table.own["width"]) == ("a+b+d+e f / h i", 600)


def test_columns_go_through_merges_and_keep_the_width(sheet):
    sheet.do("merge_cells", "r1/c1..r1/c2")
    sheet.do("insert_table_column", after=1, cells=["x", "y"], width=60)
    assert sheet.picture == "a+b ~ ~ c / d x e f / g y h i"
    assert sheet.table.own["column_widths"] == [180, 60, 180, 180]
    sheet.do("insert_table_column", "r2/c3")
    sheet.do("delete_table_column", "r2/c1..r2/c2")
    assert (sheet.picture, sheet.table.own["width"]) == ("a+b . c / e . f / h . i", 600)


def test_column_numbers_refer_to_the_table_as_read(sheet):
    sheet.driver.apply(
        sheet.request("insert_table_column", after=0, cells=["0"]),
        sheet.request("delete_table_column", column=1),
        sheet.request("insert_table_column", after=2, cells=["1"]),
        sheet.request("insert_table_column", after=2, cells=["2"]),
        sheet.request("delete_table_column", column=3),
    )
    assert sheet.picture == "0 b 1 2 / . e . . / . h . ."


def test_a_range_that_cuts_a_merge_is_refused(sheet):
    sheet.do("merge_cells", "r1/c1..r2/c1")
    for op, fields in (("merge_cells", {}), ("format_cells", {"fill": "FF0000"})):
        with refused("INVALID_REQUEST", "cuts the merged cell r1/c1..r2/c1"):
            sheet.do(op, "r2/c1..r3/c2", **fields)


def test_splitting(sheet):
    sheet.do("merge_cells", "r1/c1..r2/c2")
    sheet.do("split_cell", "r1/c1")
    assert sheet.picture == "a+b+d+e . c / . . f / g h i"
    sheet.do("split_cell", "r3/c2", rows=2, columns=2)
    assert sheet.picture == "a+b+d+e . ~ c / . . ~ f / g h . i / ~ . . ~"
    assert sheet.table.own["column_widths"] == [200, 100, 100, 200]


def test_a_block_of_cells(sheet):
    sheet.do("set_table_cells", "r2/c2", rows=[["=1", None], ["", 7]])
    assert sheet.picture == "a b c / d =1 f / g . 7"
    with refused("INVALID_REQUEST", "room for 1 rows"):
        sheet.do("set_table_cells", "r3", rows=[["1"], ["2"]])


def test_sizes(sheet):
    sheet.do("resize_table", width=500, column_widths=[100, None, None], row_heights=[40, 50, "45pt"])
    assert (sheet.table.own["column_widths"], sheet.table.own["row_heights"]) == (
        [100, 200, 200],
        [40, 50, 60],
    )
    sheet.do("resize_table", "r1/c1..r2/c2", distribute="both")
    assert (sheet.table.own["column_widths"], sheet.table.own["row_heights"]) == (
        [150, 150, 200],
        [45, 45, 60],
    )
    sheet.do("resize_table", height=300, distribute="rows")
    assert sheet.table.own["row_heights"] == [100, 100, 100]
    with refused("INVALID_REQUEST", "do not fit"):
        sheet.do("resize_table", width=100, column_widths=[100, 100, None])


def test_deleting_every_row_deletes_the_table(sheet):
    assert "table was deleted" in str(sheet.do("delete_table_row", "r1..r3")["warnings"])
    assert sheet.driver.rows("tables") == []


@pytest.mark.parametrize(
    ("sides", "count"),
    [
        ("all", 20),
        ("outer", 12),
        ("inner", 8),
        ("horizontal", 4),
        ("vertical", 4),
        ("top", 2),
        ("left", 2),
        ("bottom", 4),
        ("right", 4),
    ],
)
def test_a_border_is_written_on_both_sides_of_each_edge(in_word, sides, count):
    in_word.do("format_cells", "r1/c1..r2/c2", borders={"sides": sides, "color": "FF0000"})
    assert len(in_word.xpath("//w:tcBorders/*[@w:color='FF0000']")) == count


def test_looks_are_set_and_cleared(sheet):
    styles = ("solid", "dash", "dot", "double")
    borders = [
        {"sides": s, "style": style, "width": 2}
        for s, style in zip(("top", "left", "bottom", "right"), styles, strict=True)
    ]
    sheet.driver.apply(
        sheet.request(
            "format_cells", "r1/c1", vertical_alignment="top", text_direction="up", alignment="left"
        ),
        sheet.request(
            "format_cells", "r1/c2", vertical_alignment="bottom", text_direction="down", alignment="center"
        ),
        sheet.request("format_cells", "r1/c3", text_direction="horizontal", alignment="right", fill="none"),
        sheet.request(
            "format_cells", "r2/c2", borders=borders, margins={"top": 1, "left": 2, "bottom": 3, "right": 4}
        ),
        sheet.request(
            "format_cells", "r3/c1", fill="00FF00", color="0000FF", size=20, borders={"style": "none"}
        ),
    )
    if sheet.is_word:
        assert sheet.xpath("//w:tr[1]//w:tcPr/*/@w:val") == ["btLr", "top", "tbRl", "bottom", "clear", "lrTb"]
        assert sheet.xpath("//w:tr[2]/w:tc[2]//w:tcBorders/*/@w:val") == [
            "single",
            "dashed",
            "dotted",
            "double",
        ]
        assert sheet.xpath("//w:tcMar/*/@w:w") == ["15", "30", "45", "60"]
    else:
        assert sheet.xpath("//a:tr[1]//@vert") == ["vert270", "vert", "horz"]
        assert sheet.xpath("//a:tr[2]/a:tc[2]//a:prstDash/@val") == ["dash", "solid", "solid", "sysDot"]
        assert sheet.xpath("//@marL") == ["19050"]
    assert len(sheet.xpath("//@*[. = '00FF00' or . = '0000FF']")) >= 2
    sheet.do("format_cells", clear=["fill", "borders", "margins", "vertical_alignment", "text_direction"])
    assert sheet.xpath("//w:tcPr/*[not(self::w:tcW)]" if sheet.is_word else "//a:tcPr/* | //a:tcPr/@*") == []


def test_table_options(sheet):
    options = {"total_row": True, "first_column": True, "last_column": True, "banded_columns": True}
    sheet.do(
        "format_table", header_row=False, banded_rows=False, alignment="right", alt_text="Grid", **options
    )
    if sheet.is_word:
        assert sheet.xpath("//w:tblPr/*/@w:val") == ["DataTable", "right", "03C0", "Grid"]
        assert sheet.xpath("//w:tblHeader") == []
    else:
        assert set(sheet.xpath("//a:tblPr")[0].attrib) == {"lastRow", "firstCol", "lastCol", "bandCol"}
    sheet.do("format_table", clear=["style", "alt_text"], alignment="left")
    assert (sheet.table.own["style"], sheet.xpath("//@*[. = 'Grid']")) == ("", [])
    with refused("INVALID_REQUEST", "no table style"):
        sheet.do("format_table", style="Nonesuch")


def test_random_changes_of_structure_lose_no_text_and_no_width(sheet):
    """The verifier's integrity rules judge each result."""
    chance, done = random.Random(3), 0
    for _ in range(40):
        old = sheet.table
        first, last = (f"r{r}/c{c}" for r, c in sorted(chance.choices(list(old.cells), k=2)))
        request = chance.choice(
            [
                sheet.request("merge_cells", f"{first}..{last}"),
                sheet.request("split_cell", first, rows=chance.randint(1, 2), columns=chance.randint(1, 3)),
                sheet.request("insert_table_row", first, before=chance.random() < 0.5),
                sheet.request("insert_table_column", after=chance.randint(0, old.columns)),
            ]
        )
        try:
            sheet.driver.apply(request)
        except DocpatchError as error:
            assert error.code == "INVALID_REQUEST", error
            continue
        done += 1
        assert (sheet.table.words, sheet.table.own["width"]) == (list("abcdefghi"), 600)
    assert done > 20


def test_an_operation_on_one_row_reads_only_the_rows_near_it(sheet, monkeypatch):
    sheet.do("append_table_row", rows=[["x", "y", "z"]] * 60)
    grid, read = (
        import_module(
            "docpatch.word.table.grid" if sheet.is_word else "docpatch.slides.table.table_grid"
        ).Grid,
        [],
    )
    real = grid._read
    monkeypatch.setattr(grid, "_read", lambda self, rows: read.extend(rows) or real(self, rows))
    sheet.driver.apply(
        sheet.request("append_table_row", cells=["1", "2", "3"]),
        sheet.request("insert_table_row", "r20", cells=["1", "2", "3"]),
        sheet.request("format_cells", "r30/c2", fill="FF0000", borders={}),
        sheet.request("set_table_cells", "r35", rows=[["new"]]),
        sheet.request("delete_table_row", "r40"),
    )
    assert 0 < len(read) < 30


def test_too_few_values_beside_a_merge_are_refused(sheet):
    sheet.do("merge_cells", "r1/c1..r2/c1")
    with refused("INVALID_REQUEST", "2 values for 3 new cells"):
        sheet.do("insert_table_row", "r2", cells=["x", "y"])


def test_a_row_above_a_total_copies_the_row_that_fits_its_values(sheet):
    sheet.do("merge_cells", "r3/c1..r3/c2")
    sheet.do("insert_table_row", "r3", before=True, cells=list("xyz"))
    assert sheet.picture == "a b c / d e f / x y z / g+h ~ i"


def test_text_and_formatting_do_not_outdate_the_grid(sheet, monkeypatch):
    module = "docpatch.word.table.grid" if sheet.is_word else "docpatch.slides.table.table_grid"
    grid, made = import_module(module).Grid, []
    real = grid.__init__
    monkeypatch.setattr(grid, "__init__", lambda self, *given: made.append(given) or real(self, *given))
    sheet.driver.apply(
        sheet.request("set_table_cells", rows=[["one\ntwo"] * 3] * 3),
        sheet.request("format_cells", fill="FF0000", borders={}, margins=4, bold=True, alignment="right"),
        sheet.request("resize_table", row_heights=[60, 60, 60]),
    )
    assert len(made) == 1
