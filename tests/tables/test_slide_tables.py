import re

from support import build

SLIDE_HEIGHT = 6858000


def total(sheet, path):
    return sum(map(int, sheet.xpath(path)))


def test_rows_added_in_one_patch_are_as_high_as_when_added_one_by_one(load):
    operations = [
        {"op": "append_table_row", "target": "s2/sh3", "cells": ["a", "b", "c"]},
        {"op": "replace_table_cell_text", "target": "s2/sh3/r2/c1", "text": "one\ntwo\nthree\nfour"},
        *[{"op": "append_table_row", "target": "s2/sh3", "cells": ["a", "b", "c"]}] * 5,
    ]
    together, apart = load(build.sample_deck()), load(build.sample_deck())
    together.apply(*operations)
    for operation in operations:
        apart.apply(operation)
    heights = [deck.xpath("//a:tr/@h", "ppt/slides/slide2.xml") for deck in (together, apart)]
    assert heights[0] == heights[1] and len(set(heights[0])) > 1


def test_the_frame_follows_the_grid_and_ids_stay_apart(on_slide):
    for op, inside, fields in (
        ("append_table_row", "", {"cells": ["Three\nlines\nhigh"]}),
        ("insert_table_column", "", {}),
        ("delete_table_row", "r2", {}),
        ("resize_table", "", {"column_widths": [50, None, None, None]}),
    ):
        on_slide.do(op, inside, **fields)
        assert total(on_slide, "//p:xfrm/a:ext/@cx") == total(on_slide, "//a:gridCol/@w")
        assert total(on_slide, "//p:xfrm/a:ext/@cy") == total(on_slide, "//a:tr/@h")
    for name, count in (("rowId", 3), ("colId", 4)):
        assert len(set(on_slide.xpath(f"//a16:{name}/@val"))) == count


def test_covered_cells_are_marked_as_powerpoint_does(on_slide):
    on_slide.do("merge_cells", "r1/c1..r2/c2")
    assert [dict(cell.attrib) for cell in on_slide.xpath("//a:tc[@*]")] == [
        {"rowSpan": "2", "gridSpan": "2"},
        {"rowSpan": "2", "hMerge": "1"},
        {"gridSpan": "2", "vMerge": "1"},
        {"hMerge": "1", "vMerge": "1"},
    ]


def test_rows_give_up_spare_height_to_stay_on_the_slide(on_slide):
    on_slide.do("resize_table", height=480)
    on_slide.do("append_table_row", rows=[["x"], ["y"]])
    assert total(on_slide, "//p:xfrm/a:off/@y | //a:tr/@h") <= SLIDE_HEIGHT


def test_a_long_table_gets_smaller_text_and_a_defined_style(load):
    driver = load(build.deck(build.ap()))
    driver.apply({"op": "add_table", "target": "s1", "rows": [["Row", n] for n in range(14)]})
    assert set(driver.xpath("//a:tc//@sz", "ppt/slides/slide1.xml")) == {"1400"}
    assert driver.xpath("//@styleName", "ppt/tableStyles.xml") == ["Medium Style 2 - Accent 1"]


def test_a_table_at_a_stated_place(load):
    driver = load(build.deck(build.ap("Text")))
    fields = {"x": 10, "y": 20, "height": 100, "column_widths": [100, 200], "size": 11, "name": "Fees"}
    style = {"style": "No Style, Table Grid", "header_row": False}
    driver.apply({"op": "add_table", "target": "s1", "rows": [["a", "b"]], **fields, **style})
    box = driver.xpath("//p:xfrm/*/@*", "ppt/slides/slide1.xml")
    assert [int(length) / 9525 for length in box] == [10, 20, 300, 100]
    assert driver.rows("tables", "s1/name:Fees")[0]["style"] == "No Style, Table Grid"


def test_the_copy_for_older_programs_follows(load):
    members, part = build.unzipped(build.sample_deck()), "ppt/slides/slide2.xml"
    forms = (
        r'<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        r'<mc:Choice xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" Requires="a14">\g<0>'
        r"</mc:Choice><mc:Fallback>\g<0></mc:Fallback></mc:AlternateContent>"
    )
    members[part] = re.sub("(?s)<p:graphicFrame.*</p:graphicFrame>", forms, members[part].decode())
    driver = load(build.zipped(members))
    driver.apply(
        {"op": "delete_table_row", "target": "s2/table/r1..s2/table/r2"},
        {"op": "append_table_row", "target": "s2/table", "cells": ["New"]},
    )
    assert driver.xpath("//mc:Fallback//a:t/text()", part) == ["Cell 6", "Cell 7", "Cell 8", "New"]


def test_an_outer_border_leaves_inner_edges_alone(on_slide):
    on_slide.do("format_cells", "r1/c1..r2/c2", borders={"sides": "outer"})
    assert [line.tag[-3:] for line in on_slide.xpath("//a:tr[1]/a:tc[1]/a:tcPr/*")] == ["lnL", "lnT"]
