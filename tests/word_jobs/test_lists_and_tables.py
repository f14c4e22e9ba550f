"""Outlines, the order of a table's rows, shapes and watermarks."""

import json

import pytest

from support import build
from support.build import p, r, table
from support.driver import refused


def labels(driver):
    return [row["label"] for row in driver.rows("numbering")]


def set_list(target, **fields):
    return {"op": "set_list", "target": target, **fields}


@pytest.mark.parametrize("track", [False, True])
def test_levels_with_their_own_markers_are_one_outline(load, track):
    driver = load(build.word(*map(p, "甲乙丙丁")))
    first = set_list("p1..p4", marker="一、")
    driver.apply(
        first, set_list("p2", marker="（一）", level=1), set_list("p4", marker="（一）", level=1), track=track
    )
    assert labels(driver) == ["一、", "（一）", "二、", "（一）"]


def test_a_new_item_looks_like_those_of_its_level(load):
    driver = load(build.word(p(r("Fees", "b")), p(r("Monthly", "i")), p(r("Term", "b"))))
    driver.apply(set_list("p1..p3", marker="1.1", level=0), set_list("p2", level=1))
    driver.apply({"op": "insert_paragraph_after", "target": "p3", "text": [{"text": "A year", "level": 1}]})
    assert driver.xpath("//w:r[w:rPr/w:i][not(w:rPr/w:b)]/w:t/text()") == ["Monthly", "A year"]


@pytest.mark.parametrize("track", [False, True])
def test_a_new_item_after_the_text_of_a_clause_is_numbered(load, track):
    driver = load(build.word(p(r("Fees", "b")), p("Monthly."), p("In advance."), p(r("Term", "b"))))
    driver.apply(set_list("p1..p4", marker="1."), set_list("p2..p3", kind="none"))
    text = [{"text": "Tax", "level": 0}, "Extra."]
    driver.apply({"op": "insert_paragraph_after", "target": "p3", "text": text}, track=track)
    assert [(row["label"], row["text"]) for row in driver.rows("numbering")] == [
        ("1.", "Fees"),
        ("2.", "Tax"),
        ("3.", "Term"),
    ]
    assert driver.xpath("//w:r[w:rPr/w:b]/w:t/text()") == ["Fees", "Tax", "Term"]


@pytest.mark.parametrize("track", [False, True])
def test_a_restart_outlives_its_first_item(load, track):
    driver = load(build.sample_word())
    driver.apply(set_list("p7", restart=True))
    driver.apply({"op": "delete_paragraph", "target": "p7"}, track=track)
    assert labels(driver) == ["1.", "2.", "1."]


def test_an_outline_numbers_heading_styles(load, tmp_path):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver = load(build.word(*map(p, ["One", "Sub", "Two", "Point"])))
    levels = [
        {
            "marker": "第一章",
            "style": "Heading 1",
            "separator": "space",
            "bold": True,
            "size": "三号",
            "font": "黑体",
        },
        {
            "marker": "1.1",
            "style": "Heading 2",
            "left_indent": 40,
            "first_line_indent": -40,
            "separator": "tab",
        },
        {
            "marker": "•",
            "style": "Quote",
            "picture": {"path": "dot.png"},
            "color": "112233",
            "separator": "none",
            "start": 1,
        },
    ]
    styles = ["Heading 1", "Heading 2", "Heading 1", "Quote"]
    styled = ({"op": "format_paragraph", "target": f"p{n}", "style": own} for n, own in enumerate(styles, 1))
    driver.apply({"op": "define_list", "levels": levels}, *styled)
    assert labels(driver) == ["第一章", "1.1", "第二章", "•"]
    assert driver.xpath("//w:numPr") == []
    assert driver.rows("format", "p2")[0]["format"]["list"] == {
        "left_indent": 40,
        "first_line_indent": -40,
        "level": 1,
    }


@pytest.mark.parametrize(
    ("cells", "key", "wanted"),
    [
        (["$1,200.50", "(30)", "", "9"], {}, ["(30)", "9", "$1,200.50", ""]),
        (["1.200,5", "30,25", "n/a"], {"descending": True, "type": "number"}, ["1.200,5", "30,25", "n/a"]),
        (["Item 10", "éclair", "item 2"], {"type": "text"}, ["éclair", "item 2", "Item 10"]),
        (["张三", "李四", "安琪"], {}, ["安琪", "李四", "张三"]),
        (["3 May 2026", "2025-12-31"], {}, ["2025-12-31", "3 May 2026"]),
        (["01/03/2026", "02/01/2026"], {"type": "day_first"}, ["02/01/2026", "01/03/2026"]),
        (["02/01/2026", "01/03/2026"], {"type": "month_first"}, ["01/03/2026", "02/01/2026"]),
        (["1,500 units", "n/a", "500 units", "1 unit"], {}, ["1 unit", "500 units", "1,500 units", "n/a"]),
        (["1.5 kg", "1.25 kg"], {}, ["1.25 kg", "1.5 kg"]),
        (["$1,200 - $2,000", "$900 - $1,100"], {}, ["$900 - $1,100", "$1,200 - $2,000"]),
        (["$2.28B", "$680M", "$900k"], {}, ["$900k", "$680M", "$2.28B"]),
        (["3", "2B", "1"], {}, ["1", "2B", "3"]),
        (["2k", "300", "1k"], {}, ["300", "1k", "2k"]),
        (["Zebra", "Yak", "Total"], {}, ["Yak", "Zebra", "Total"]),
    ],
)
def test_sorting(load, cells, key, wanted):
    driver = load(build.word(table(["Head"], *([own] for own in cells)), p("End")))
    driver.apply({"op": "sort_table", "target": "t1", "by": [{"column": 1, **key}], "header": True})
    assert driver.texts() == ["Head", *wanted, "End"]


def test_dates_that_read_two_ways_are_not_guessed(load):
    with refused("INVALID_REQUEST", "two ways"):
        load(build.word(table(["Head"], ["01/03/2026"], ["02/01/2026"]), p())).apply(
            {"op": "sort_table", "target": "t1", "by": [{"column": 1}]}
        )


def test_tracked_sorting_and_moving_can_be_rejected_or_accepted(load):
    for op, wanted in (("reject_revisions", "HCABE"), ("accept_revisions", "HABCE")):
        for change in (
            {"op": "sort_table", "target": "t1", "by": [{"column": 1}]},
            {"op": "move_table_row", "target": "t1/r3..r4", "before": "t1/r2"},
        ):
            driver = load(build.word(table(*([own] for own in "HCAB")), p("E")))
            driver.apply(change, track=True)
            driver.apply({"op": op})
            assert "".join(driver.texts()) == wanted


def test_text_keeps_its_formatting_through_a_table_and_back(load):
    driver = load(build.word(p("Name;", r("Price", "b")), p("Tea; 4"), p("End")))
    driver.apply({"op": "text_to_table", "target": "p1..p2", "separator": ";"})
    assert driver.xpath("//w:tc//w:r[w:rPr/w:b]/w:t/text()") == ["Price"]
    driver.apply({"op": "table_to_text", "target": "t1"})
    assert (driver.texts(), driver.xpath("//w:r[w:rPr/w:b]/w:t/text()")) == (
        ["Name\tPrice", "Tea\t4", "End"],
        ["Price"],
    )


@pytest.mark.parametrize(
    ("fit", "types"), [("contents", {"auto"}), ("window", {"pct", "dxa"}), ("fixed", {"dxa"})]
)
def test_autofit(load, fit, types):
    driver = load(build.word(table(["A", "B"]), p()))
    driver.apply(
        {"op": "format_table", "target": "t1", "autofit": fit, "cell_spacing": 4, "keep_rows_together": True}
    )
    assert set(driver.xpath("//w:tblW/@w:type | //w:tcW/@w:type")) == types
    assert len(driver.xpath("//w:cantSplit | //w:tblCellSpacing[@w:w='30']")) == 2


@pytest.mark.parametrize(
    ("wrap", "origin", "wanted"),
    [
        ("tight", "page", ["page"] * 2),
        ("through", "margin", ["margin"] * 2),
        ("square", "text", ["column", "paragraph"]),
    ],
)
def test_wrapping_and_aligning(load, tmp_path, wrap, origin, wanted):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver, place = load(build.sample_word()), {"wrap": wrap, "relative_to": origin, "x": "right", "y": 20}
    driver.apply(
        {"op": "format_image", "target": "img1", **place},
        {"op": "add_image", "target": "p1", "file": {"path": "dot.png"}, **place},
    )
    assert {row["wrap"] for row in driver.rows("images")} == {wrap}
    assert driver.xpath("//wp:anchor/*/@relativeFrom") == wanted * 2
    assert driver.xpath("//wp:align/text()") == ["right"] * 2


def test_a_watermark_is_changed_and_removed(load, tmp_path):
    (tmp_path / "dot.png").write_bytes(build.png())
    driver = load(build.word(p("Text"), section="<w:titlePg/>"))

    def marks():
        return [row.get("watermark") for row in driver.rows("headers_footers")]

    driver.apply({"op": "set_watermark", "file": {"path": "dot.png"}})
    assert marks() == ["(picture)"] * 2
    driver.apply(
        {"op": "set_watermark", "text": "草稿", "font": "黑体", "color": "FF0000", "diagonal": False}
    )
    assert (marks(), [name for name in driver.members if "media" in name]) == (["草稿"] * 2, [])
    driver.apply({"op": "replace_text", "target": "header1", "find": "草", "replace": "定"}, track=True)
    assert marks() == ["定稿", "草稿"]
    driver.apply({"op": "accept_revisions"}, {"op": "set_watermark", "remove": True}, track=False)
    assert marks() == [None] * 2


@pytest.mark.parametrize(
    ("type_", "more"),
    [("text", {}), ("date", {"date_format": "d MMMM yyyy"}), ("checkbox", {})]
    + [(own, {"choices": ["Yes", "No"]}) for own in ("dropdown", "combo")],
)
def test_controls_of_each_type(load, type_, more):
    driver = load(build.word(p("Agreed: ☐")))
    driver.apply(
        {
            "op": "wrap_paragraph_with_content_control",
            "target": "p1",
            "find": "☐",
            "tag": "a",
            "type": type_,
            **more,
        }
    )
    assert [row["type"] for row in driver.rows("controls")] == [type_]


@pytest.mark.parametrize(
    ("wrap", "origin", "alignment"),
    [
        ("square", "page", "left"),
        ("tight", "margin", "center"),
        ("through", "text", "right"),
        ("top_and_bottom", None, "justify"),
        ("behind", None, "left"),
        ("in_front", None, "left"),
        ("inline", None, "left"),
    ],
)
def test_a_shape_has_its_look_and_its_text(load, wrap, origin, alignment):
    driver = load(build.word(p("Text")))
    text = {"text": "Plan", "size": 14, "font": "Arial", "color": "112233", "bold": True}
    look = {
        "wrap": wrap,
        "relative_to": origin,
        "line": "FF0000",
        "shadow": True,
        "rotation": 30,
        "alt": "A plan",
    }
    driver.apply({"op": "add_shape", "target": "p1", **text, **look, "alignment": alignment})
    driver.apply({"op": "format_shape", "target": "box1", "preset": "chevron"})
    shown = driver.rows("format", "box1")[0]
    assert {"text": shown["text"], **shown["format"]["direct"]} == text | {"alignment": alignment}
    assert driver.xpath("//wp:docPr/@descr | //a:xfrm/@rot | //a:prstGeom/@prst") == [
        "A plan",
        "1800000",
        "chevron",
    ]
    later = load(build.word(p("Text")))
    later.apply(
        {"op": "add_shape", "target": "p1", "wrap": "inline" if wrap == "square" else "square", **text}
    )
    later.apply({"op": "format_shape", "target": "box1", **look})
    placing = "//wp:inline | //wp:anchor/*[starts-with(local-name(), 'wrap')]"
    assert [e.tag for e in later.xpath(placing)] == [e.tag for e in driver.xpath(placing)]
    origins = "//wp:anchor/@behindDoc | //wp:positionH/@relativeFrom"
    assert later.xpath(origins) == driver.xpath(origins)
    assert len(driver.xpath("//wp:inline")) == (wrap == "inline")


@pytest.mark.parametrize("track", [False, True])
def test_an_outline_takes_the_place_of_the_typed_numbers_that_it_repeats(load, track):
    driver = load(build.word(*map(p, ["一、要求", "（一）责任", "三、任务", "一些问题", "一、正文"])))
    levels = [{"marker": "一、", "style": "Heading 1"}, {"marker": "（一）", "style": "Heading 2"}]
    receipt = driver.apply(
        {"op": "define_list", "levels": levels},
        {"op": "format_paragraph", "target": ["p1", "p3", "p4"], "style": "Heading 1"},
        {"op": "format_paragraph", "target": "p2", "style": "Heading 2"},
        track=track,
    )
    assert driver.texts() == ["要求", "责任", "三、任务", "一些问题", "一、正文"]
    (fix,) = (warning.partition("Fix: ")[2] for warning in receipt["warnings"] if "Fix: " in warning)
    driver.apply(json.loads(fix), checked=True)
    assert driver.texts("p3") == ["任务"]


def test_a_list_over_typed_numbers_reports_them_once(load):
    driver = load(build.word(p("1. Pay"), p("2024 was good"), p("A. Smith signs")))
    (warning,) = driver.apply(set_list("p1..p3", kind="number"))["warnings"]
    assert warning.startswith('"1." is typed after an automatic number')
    assert driver.apply(set_list("p1..p3", kind="number", restart=True))["warnings"] == []


@pytest.mark.parametrize(
    ("operation", "pages", "mark"),
    [
        ({"op": "format_section", "different_first_page": True}, "first", {"text": "DRAFT"}),
        (
            {"op": "set_header_footer", "kind": "header", "pages": "first", "text": "A"},
            "first",
            {"text": "DRAFT"},
        ),
        (
            {"op": "set_header_footer", "kind": "footer", "pages": "even", "text": "A"},
            "even",
            {"file": {"path": "m.png"}},
        ),
    ],
)
def test_pages_that_get_their_own_header_keep_the_watermark(load, tmp_path, operation, pages, mark):
    (tmp_path / "m.png").write_bytes(build.png())
    driver = load(build.word(p("Text")))
    driver.apply({"op": "set_watermark", **mark}, operation, track=pages == "even")
    shown = {row["pages"]: row["watermark"] for row in driver.rows("headers_footers") if row["watermark"]}
    assert shown == dict.fromkeys(["default", pages], mark.get("text", "(picture)"))
