import pytest

from cases.tables import Table
from support import build, oracle
from support.build import bookmark, control, p, r, table, word
from support.driver import refused

TRACK = {"author": "Legal"}
RESTART, CONTINUE = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"


def tc(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if '<w:p' in content else p(content)}</w:tc>"


def tr(*cells, properties=""):
    return (
        f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(c if c[:3] == '<w:' else tc(c) for c in cells)}</w:tr>"
    )


def tbl(columns, *rows):
    grid = '<w:gridCol w:w="1500"/>' * columns
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def texts(driver, at="t1"):
    return {place: text for place, (text, _) in Table(driver, at).cells.items()}


def blocks(driver, holder="w:body"):
    return [oracle.name(block) for block in driver.xpath(f"//{holder}/*[self::w:p or self::w:tbl]")]


def test_a_new_row_copies_the_look_and_nothing_else(load):
    bound = control("price", r("9", "b"), '<w:dataBinding w:xpath="/a" w:storeItemID="{1}"/>')
    cell = tc(
        p(bookmark("Total", bound), properties='<w:jc w:val="right"/>'),
        '<w:shd w:val="clear" w:fill="EEEEEE"/>',
    )
    driver = load(word(tbl(1, tr(cell, properties="<w:cantSplit/>")), p()))
    driver.apply({"op": "append_table_row", "target": "t1", "cells": ["10"]})
    (row,) = driver.xpath("//w:tr[2]")
    names = {oracle.name(element) for element in row.iter()}
    assert {"cantSplit", "shd", "jc"} <= names
    assert names.isdisjoint({"sdt", "bookmarkStart"})
    assert oracle.styled(oracle.paragraphs(row)[0]) == "**10**"


@pytest.mark.parametrize("mark", ["<w:tblHeader/>", ""])
def test_a_row_after_the_header_looks_like_the_body(load, mark):
    driver = load(word(tbl(1, tr(tc(p(r("Head", "b"))), properties=mark), tr("a"), tr("b")), p()))
    driver.apply({"op": "insert_table_row", "target": "t1/r1", "cells": ["new"]})
    assert driver.xpath("//w:tr[2]//w:tblHeader | //w:tr[2]//w:b") == []


def test_a_row_appended_to_a_lone_header_is_no_header(load):
    driver = load(word(tbl(1, tr("Head", properties="<w:tblHeader/>")), p()))
    driver.apply({"op": "append_table_row", "target": "t1"})
    assert len(driver.xpath("//w:tblHeader")) == 1


def test_ragged_rows_keep_their_place_on_the_grid(load):
    rows = tr("a", "b", "c"), tr("f", properties='<w:gridBefore w:val="2"/>'), tr("g")
    driver = load(word(tbl(3, *rows), p()))
    driver.apply({"op": "insert_table_column", "target": "t1", "after": 1, "cells": ["x", None, "y"]})
    assert texts(driver) == {
        (1, 1): "a",
        (1, 2): "x",
        (1, 3): "b",
        (1, 4): "c",
        (2, 4): "f",
        (3, 1): "g",
        (3, 2): "y",
    }
    with refused("INVALID_REQUEST", "rectangle"):
        driver.apply({"op": "merge_cells", "target": "t1/r1/c3..t1/r2/c4"})
    driver.apply({"op": "delete_table_column", "target": "t1", "column": 4})
    assert list(texts(driver).values()) == ["a", "x", "b", "g", "y"]


def test_rows_and_cells_in_controls(load):
    rows = control("row", tr("a", "b")), tr(control("cell", tc("c")), control("other", tc("d")))
    driver = load(word(tbl(2, *rows), p()))
    driver.apply(
        {"op": "insert_table_row", "target": "t1/r1", "cells": ["1", "2"]},
        {"op": "insert_table_column", "target": "t1", "after": 1},
        {"op": "delete_table_row", "target": "t1/r1"},
    )
    assert driver.xpath("//w:tag/@w:val") == ["cell", "other"]
    assert len(driver.xpath("//w:tbl/w:tr/w:tc")) == 4
    driver.apply({"op": "merge_cells", "target": "t1/r2"})
    assert (driver.texts("cc:other"), texts(driver)[2, 1]) == (["d"], "c\nd")


def test_a_merge_keeps_nested_tables_and_bookmarks(load):
    driver = load(word(table([table(["in"]) + p(), p(bookmark("Mark", ""))]), p()))
    driver.apply({"op": "merge_cells", "target": "t1/r1"})
    assert (texts(driver, "t2"), driver.xpath("//w:bookmarkStart/@w:name")) == ({(1, 1): "in"}, ["Mark"])


def test_the_horizontal_merges_of_old_files(load):
    merged = tr(tc("a", '<w:hMerge w:val="restart"/>'), tc("", "<w:hMerge/>"))
    driver = load(word(tbl(2, merged, tr("b", "c")), p()))
    assert Table(driver, "t1").cells[1, 1] == ("a", [1, 2])
    driver.apply({"op": "insert_table_column", "target": "t1", "after": 1})
    assert Table(driver, "t1").cells[1, 1] == ("a", [1, 3])


def test_tables_never_touch_nor_come_last(load):
    driver = load(word(table(["a"]), p("Between"), table(["b"]), p("End")))
    new = {"op": "add_table", "rows": [["x"]]}
    driver.apply(
        new | {"target": "t1"}, new | {"target": "t2", "before": True}, new, new | {"target": "t1/r1/c1"}
    )
    assert blocks(driver) == ["tbl", "p"] * 5
    assert blocks(driver, "w:body/w:tbl[1]/w:tr/w:tc") == ["p", "tbl", "p"]


def test_inserts_at_one_anchor_keep_patch_order(load):
    driver = load(word(p("First"), p("Last")))
    paragraph, new = {"op": "insert_paragraph_after", "target": "p1"}, {"op": "add_table", "target": "p1"}
    driver.apply(
        paragraph | {"text": "1"}, new | {"rows": [["2"]]}, paragraph | {"text": "3"}, new | {"rows": [["4"]]}
    )
    assert driver.texts() == ["First", "1", "2", "3", "4", "Last"]


def test_a_new_table_suits_its_content(load):
    driver = load(word(p()))
    driver.apply(
        {"op": "add_table", "rows": [["Service", "Fee"], ["Support by phone on working days", "$1,200"]]}
    )
    first, second = Table(driver, "t1").own["column_widths"]
    assert (first > 2 * second, round(first + second)) == (True, 624)
    assert driver.xpath("//w:tc[2]//w:jc/@w:val") == ["right", "right"]
    driver.apply(
        {
            "op": "add_table",
            "rows": [["a", "b"]],
            "style": "Table Grid",
            "header_row": False,
            "column_widths": [50, 70],
        }
    )
    assert [Table(driver, "t2").own[name] for name in ("style", "column_widths")] == ["Table Grid", [50, 70]]


MERGED = tbl(2, tr(tc(p("One") + p(r("two", "b")), RESTART), "a"), tr(tc("", CONTINUE), "b"), tr("c", "d"))


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "delete_table_row", "target": "t1/r1"},
        {"op": "delete_table_row", "target": "t1/r2"},
        {"op": "insert_table_row", "target": "t1/r1", "cells": ["new\nlines"]},
        {"op": "add_table", "rows": [["x"]]},
        {"op": "add_table", "target": "t1/r3/c1", "rows": [["x"]]},
        {"op": "delete_table", "target": "t1"},
        {"op": "resize_table", "target": "t1", "width": 300, "height": 200},
        {"op": "format_cells", "target": "t1", "fill": "EEEEEE", "borders": {}},
        {"op": "format_table", "target": "t1", "header_row": True, "alignment": "center"},
    ],
    ids=lambda operation: operation["op"],
)
def test_rejecting_restores_and_accepting_equals_the_direct_edit(load, operation):
    def state(driver):
        looks = [
            oracle.shape_of(e)
            for e in driver.xpath("//w:tcPr/*[not(self::w:vMerge)] | //w:trPr/* | //w:tblPr/* | //w:gridCol")
        ]
        return [(row["text"], row["span"]) for row in driver.rows("tables")], driver.texts(), looks

    source = word(p("Start"), MERGED, p("End"))
    direct = load(source)
    direct.apply(operation)
    for resolve, wanted in (("reject_revisions", load(source)), ("accept_revisions", direct)):
        driver = load(source)
        driver.apply(operation, track=TRACK)
        assert driver.xpath("//*[@w:author='Legal']")
        driver.apply({"op": resolve})
        assert state(driver) == state(wanted)


def test_what_word_cannot_track_is_refused(load):
    with refused("UNSUPPORTED_OPERATION", '"track":false'):
        load(build.sample_word()).apply({"op": "insert_table_column", "target": "t1"}, track=TRACK)


def resolves_like_the_direct_edit(load, source, operation):
    direct = load(source)
    direct.apply(operation, track=False)
    for resolve, wanted in (("reject_revisions", load(source)), ("accept_revisions", direct)):
        driver = load(source)
        driver.apply(operation, track=TRACK)
        driver.apply({"op": resolve})
        assert oracle.reading(driver.xml()) == oracle.reading(wanted.xml())
    return direct


@pytest.mark.parametrize("hidden", [p(), p() + p(), p("unseen")])
@pytest.mark.parametrize(
    "content",
    [
        p(build.field("PAGE", "1"), properties='<w:jc w:val="right"/>'),
        p("Above") + table(["inner"]) + p("Below"),
        table(["inner"]) + p(),
        p("Name: ", control("name", r("Ann"))),
    ],
    ids=["field", "table", "only a table", "control"],
)
def test_any_content_of_a_merge_moves_down_under_tracking(load, content, hidden):
    source = word(tbl(2, tr(tc(content, RESTART), "b"), tr(tc(hidden, CONTINUE), "d")), p())
    resolves_like_the_direct_edit(load, source, {"op": "delete_table_row", "target": "t1/r1"})


def test_a_control_around_a_merged_cell_moves_down_with_its_text(load):
    source = word(tbl(2, tr(control("title", tc("Policy", RESTART)), "b"), tr(tc("", CONTINUE), "d")), p())
    operation = {"op": "delete_table_row", "target": "t1/r1"}
    resolves_like_the_direct_edit(load, source, operation)
    for resolve in ("accept_revisions", "reject_revisions"):
        driver = load(source)
        driver.apply(operation, track=TRACK)
        driver.apply({"op": resolve})
        assert driver.texts("cc:title") == ["Policy"]


def test_a_merge_ends_when_the_deletion_of_its_lower_row_is_accepted(load):
    source = word(tbl(2, tr(tc("a", RESTART), "b"), tr(tc("", CONTINUE), "d")), p())
    direct = resolves_like_the_direct_edit(load, source, {"op": "delete_table_row", "target": "t1/r2"})
    assert direct.xpath("//w:vMerge") == []


def test_a_rejected_table_leaves_nothing_after_imported_content(load):
    link = f'<Relationship Id="c" Type="{build.OFFICE}/aFChunk" Target="chunk.xml"/>'
    source = word('<w:altChunk r:id="c"/>', links=link, members={"word/chunk.xml": "<html/>"})
    resolves_like_the_direct_edit(load, source, {"op": "add_table", "rows": [["b"]]})


def test_a_cell_merged_the_old_way_is_split(load):
    first, covered = '<w:hMerge w:val="restart"/>', "<w:hMerge/>"
    rows = tr(tc("a", first + RESTART), tc("", covered)), tr(tc("", first + CONTINUE), tc("", covered))
    driver = load(word(tbl(2, *rows), p()))
    driver.apply({"op": "split_cell", "target": "t1/r1/c1"})
    assert texts(driver) == {(1, 1): "a", (1, 2): "", (2, 1): "", (2, 2): ""}


def written(load, cell, text):
    operation = {"op": "replace_table_cell_text", "target": "t1/r1/c1", "text": text}
    return resolves_like_the_direct_edit(load, word(tbl(1, tr(cell)), p("End")), operation)


@pytest.mark.parametrize(
    ("last", "text", "expected"),
    [
        ("", "New", ["New", "inner", ""]),
        ("", "New\nMore\nLines", ["New", "More", "Lines", "inner", ""]),
        ("Below", "New", ["New", "inner", ""]),
        ("Below", "New\nMore\nBelow", ["New", "More", "inner", "Below"]),
        ("Below", "Above\nNew\nMore", ["Above", "inner", "New", "More"]),
        ("Below", "New\ninner\nBelow", ["New", "inner", "Below"]),
    ],
)
def test_a_table_in_a_cell_outlives_new_text(load, last, text, expected):
    driver = written(load, tc(p("Above") + table(["inner"]) + p(last)), text)
    assert [oracle.text(each) for each in oracle.paragraphs(driver.xml())] == [*expected, "End"]


PROMPT, SHOWING = r("Click here", '<w:color w:val="808080"/>'), "<w:showingPlcHdr/>"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (tc(p(control("x", PROMPT, SHOWING))), "Right here"),
        (tc(control("x", p(PROMPT), SHOWING)), "Right here"),
        (control("x", tc(p(PROMPT)), SHOWING), "Right here"),
        (tc(p("Place: ", control("x", PROMPT, SHOWING), ".")), "Place: Right here."),
        (tc(p("Place: ", control("x", PROMPT, SHOWING))), "Where: Right here"),
        (tc(p("Place") + control("x", p(PROMPT), SHOWING)), "Place\nRight here"),
        (tc(control("x", p(PROMPT), SHOWING) + p()), "Right here"),
    ],
    ids=["inline", "block", "around", "labelled", "relabelled", "under a label", "before a blank"],
)
def test_a_control_in_a_cell_is_filled(load, cell, text):
    driver = written(load, cell, text)
    assert (driver.texts("cc:x"), texts(driver)[1, 1].strip()) == (["Right here"], text)
    assert driver.xpath("//w:showingPlcHdr | //w:r//w:color") == []


def test_controls_in_a_cell_take_values_of_their_type(load):
    box = control("box", r("☐"), '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>')
    date = control("day", PROMPT, SHOWING + '<w:date><w:dateFormat w:val="d MMMM yyyy"/></w:date>')
    driver = written(load, tc(p(box, " paid on ", date)), "☒ paid on 2026-03-31")
    assert texts(driver)[1, 1] == "☒ paid on 31 March 2026"
    assert driver.xpath("//w14:checked/@w14:val | //w:date/@w:fullDate") == ["1", "2026-03-31T00:00:00Z"]


@pytest.mark.parametrize("track", [False, {"author": "Buyer"}])
def test_a_merged_cell_outlives_the_rejection_of_a_proposed_row(load, track):
    driver = load(word(tbl(2, tr(tc("Services", RESTART), "b"), tr(tc("", CONTINUE), "d")), p()))
    driver.apply({"op": "insert_table_row", "target": "t1/r1", "cells": ["new"]}, track=TRACK)
    driver.apply({"op": "delete_table_row", "target": "t1/r1"}, track=track)
    driver.apply({"op": "reject_revisions", "author": "Legal"})
    driver.apply({"op": "accept_revisions"})
    assert texts(driver) == {(1, 1): "Services", (1, 2): "d"}
