"""Diagrams, arranging, continuing on new slides, and the reading order."""

from itertools import combinations

import pytest

from docpatch.package import xml
from docpatch.package.namespaces import P
from docpatch.slides.objects import connectors, geometry
from docpatch.slides.table.style_ids import BUILTIN
from slides.decks import FIRST, beside, column, numbered, opened
from support import build, corpus, layout_faults
from support.driver import refused
from support.layout_faults import box, filled, picture, rules

LONG = "A sentence that takes a good deal of room"
DIAGRAMS = {
    "long process": {"process": [f"Step {n}: {LONG}" for n in range(8)]},
    "detailed process": {"process": [{"label": f"Step {n}", "detail": [LONG, "More"]} for n in range(6)]},
    "one step": {"process": ["Only"], "alt": "One step"},
    "long timeline": {"timeline": [{"date": 2020 + n, "label": LONG} for n in range(11)]},
    "bare timeline": {"timeline": ["First", {"label": "Second", "detail": "More"}]},
    "matrix": {
        "matrix": {"cells": list("ABCDEF"), "rows": ["Up", "Down"], "x_axis": "Cost", "y_axis": "Gain"}
    },
    "wide org chart": {
        "org_chart": {
            "label": "Head",
            "detail": "Chief",
            "reports": [
                {"label": f"Manager {n}", "reports": ["Analyst", "Engineer", "Designer"]} for n in range(4)
            ],
        }
    },
    "cards": {"cards": [{"value": n, "label": "Things", "detail": LONG} for n in range(7)]},
    "loop": {
        "flow": {
            "nodes": ["Draft", "Check", "Approve", {"label": "Send", "shape": "box"}],
            "direction": "right",
            "links": [
                ["Draft", "Check"],
                ["Check", "Approve"],
                ["Approve", "Send"],
                {"from": "Approve", "to": "Draft", "label": "Redo"},
            ],
        }
    },
    "chain": {"flow": {"nodes": ["One", "Two", "Three"], "direction": "down"}},
}


@pytest.fixture
def deck(load):
    return load(layout_faults.deck(lambda slide: None))


@pytest.mark.parametrize("name", DIAGRAMS)
def test_a_diagram_is_one_clean_group_in_the_themes_colours(deck, name):
    deck.apply({"op": "add_diagram", "target": "s1", **DIAGRAMS[name]})
    assert rules(deck, everything=True) == []
    title, group = opened(deck.data).slides[0].shapes
    assert title.top + title.height <= group.top < group.top + group.height < 6858000
    assert deck.xpath("//a:srgbClr | //p:cxnSp[not(.//a:stCxn and .//a:endCxn)]", FIRST) == []


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({}, "INVALID_REQUEST", "one diagram"),
        ({"matrix": list("ABC")}, "INVALID_REQUEST", "cells"),
        ({"flow": {"nodes": ["Draft"], "links": [["Draft", "Drat"]]}}, "INVALID_REQUEST", "no node"),
        (
            {"cards": [LONG] * 12, "x": 0, "y": 0, "width": 90, "height": 40},
            "PRECONDITION_FAILED",
            "does not fit",
        ),
    ],
)
def test_a_diagram_that_cannot_be_drawn_is_refused(deck, fields, code, words):
    with refused(code, words):
        deck.apply({"op": "add_diagram", "target": "s1", **fields})


@pytest.mark.parametrize("kind", ["process", "timeline", "matrix", "org_chart", "cards"])
def test_a_list_becomes_a_diagram(load, kind):
    inner = '<a:pPr lvl="1"/>'
    deck = load(
        build.deck(
            build.ap("One")
            + build.ap("Two", properties=inner)
            + build.ap("Three", properties=inner * (kind == "org_chart"))
        )
    )
    deck.apply({"op": "add_diagram", "target": "s1/body", "from_list": kind})
    assert len(opened(deck.data).slides[0].shapes) == 2
    assert {"One", "Two", "Three"} <= set(" ".join(deck.texts()).split())


@pytest.mark.corpus
def test_smartart_becomes_shapes_with_its_words(load):
    with refused("UNSUPPORTED_OPERATION", "lacks some of its text"):
        load(corpus.FOLDER / "pptx/docxtemplater-smart-art.pptx").apply(
            {"op": "ungroup_shapes", "target": "s1/sh3"}
        )
    deck = load(corpus.FOLDER / "pptx/pandoc-basic.pptx")
    words = sorted(" ".join(deck.texts()).split())
    [at] = [row["at"] for row in deck.rows("shapes") if row["kind"] == "smartart"]
    deck.apply({"op": "add_animation", "target": at, "effect": "fade", "by": "node"})
    assert len(deck.rows("animations")) > 1
    deck.apply({"op": "ungroup_shapes", "target": at})
    assert sorted(" ".join(deck.texts()).split()) == words
    assert not [name for name in deck.members if "diagrams" in name]
    assert [row["effect"] for row in deck.rows("animations")] == ["fade"]
    assert not [data for data in deck.members.values() if b"graphicEl" in data or b"bldGraphic" in data]


def test_pictures_get_one_size_and_keep_their_captions(load):
    deck = load(
        layout_faults.deck(
            lambda s: [
                picture(s, width=w, height=h, data=build.png(w, h))
                for w, h in ((200, 100), (90, 120), (150, 100), (60, 40))
            ]
        )
    )
    deck.apply({"op": "arrange_shapes", "target": "s1/sh3..sh6", "layout": "grid", "captions": list("ABCD")})
    groups = list(opened(deck.data).slides[0].shapes)[1:]
    assert len({(group.shapes[0].width, group.shapes[0].height) for group in groups}) == 1
    assert [group.shapes[1].text for group in groups] == list("ABCD")
    assert all(
        abs(a.left - b.left) >= a.width or abs(a.top - b.top) >= a.height for a, b in combinations(groups, 2)
    )
    assert rules(deck, everything=True) == []


def test_shapes_and_their_own_captions_go_into_a_given_box(load):
    deck = load(
        layout_faults.deck(lambda s: (picture(s), picture(s), box(s, "A", height=40), box(s, "B", height=40)))
    )
    place = {"x": 100, "y": 200, "width": 400, "height": 290, "gap": 10}
    deck.apply(
        {
            "op": "arrange_shapes",
            "shapes": ["s1/sh3", "s1/sh4"],
            "caption_shapes": ["s1/sh5", "s1/sh6"],
            "layout": "column",
            "fit": "contain",
            **place,
        }
    )
    assert [deck.rows("shapes", f"s1/sh{n}")[0]["y"] for n in (3, 5, 4, 6)] == [200, 300, 350, 450]
    deck.apply({"op": "arrange_shapes", "shapes": ["s1/sh3", "s1/sh4"], "columns": 2, "fit": "cover"})
    assert len({deck.rows("shapes", f"s1/sh{n}")[0]["y"] for n in (3, 4)}) == 1


def test_a_long_numbered_list_continues_and_counts_on(load):
    deck, items = load(numbered(2)), [f"Point {n}" for n in range(20)]
    deck.apply(
        {"op": "replace_shape_text", "target": "s1/body", "text": items},
        {"op": "set_list", "target": "s1/body", "kind": "number"},
        {"op": "fit_text", "target": "s1..s2", "mode": "continue"},
    )
    bodies = [slide.placeholders[1] for slide in opened(deck.data).slides][:-1]
    assert column(deck, "title") == ["Title 1"] * 3 + ["Title 2"]
    assert [p.text for body in bodies for p in body.text_frame.paragraphs] == items
    assert set(bodies[1]._element.xpath(".//@startAt")) == {str(len(bodies[0].text_frame.paragraphs) + 1)}
    assert rules(deck, everything=True) == []


def test_a_long_table_continues_under_its_header(deck):
    rows = [["Name"], *([f"Row {n}"] for n in range(25))]
    deck.apply(
        {"op": "add_table", "target": "s1", "rows": rows, "size": 18, "result": "t"},
        {"op": "fit_text", "target": "$t", "mode": "continue"},
    )
    shown = [[row.cells[0].text for row in slide.shapes[1].table.rows] for slide in opened(deck.data).slides]
    assert [page[0] for page in shown] == ["Name"] * 3
    assert [[text] for page in shown for text in page[1:]] == rows[1:]
    assert rules(deck, everything=True) == []


def test_reading_starts_at_the_title_and_keeps_text_above_its_panel(load):
    deck = load(
        layout_faults.deck(lambda s: (box(s, "Low", y=500), filled(box(s, "", y=210)), box(s, "High", y=200)))
    )
    deck.apply(
        {"op": "order_shape", "target": "s1/title", "order": "front"},
        {"op": "set_reading_order", "target": "s1"},
    )
    assert [shape.text for shape in opened(deck.data).slides[0].shapes] == ["Results", "", "High", "Low"]


def test_an_elbow_between_rows_runs_from_bottom_to_top_and_qa_sees_one_through_a_box(load):
    deck = load(
        layout_faults.deck(
            lambda s: [filled(box(s, "Box", x, y, 200, 80)) for x, y in ((400, 250), (400, 420), (640, 420))]
        )
    )
    deck.apply({"op": "add_connector", "start": "s1/sh3", "end": "s1/sh5", "kind": "elbow"})
    assert (deck.xpath("//a:stCxn/@idx | //a:endCxn/@idx", FIRST), rules(deck)) == (["2", "0"], [])
    deck.apply({"op": "reconnect", "target": "s1/sh6", "end_side": "left"})
    assert rules(deck) == ["connector_through_shape"]


def test_a_receipt_names_text_and_charts_that_became_unreadable(load):
    deck = load(build.sample_deck())
    receipt = deck.apply(
        {"op": "set_slide", "target": "s3", "background": {"file": beside(deck, "night.png", build.png())}}
    )
    assert [(each["rule"], "chart" in each["message"]) for each in receipt["warnings"]] == [
        ("low_contrast", False),
        ("low_contrast", True),
    ]


def test_links_that_skip_or_loop_keep_off_the_boxes_and_off_each_other(deck):
    links = [[a, b] for a, b in ("AB", "BC", "CD", "DE", "CB", "EA", "AD")]
    deck.apply({"op": "add_diagram", "target": "s1", "flow": {"nodes": list("ABCDE"), "links": links}})
    root = xml.parse(build.unzipped(deck.data)[FIRST])
    top, height = geometry.stated_box(root.find(f".//{P.grpSp}/{P.sp}"))[1:4:2]
    paths = [connectors.path(each, geometry.stated_box(each)) for each in root.iter(P.cxnSp)]
    lanes = [round(path[1][1], -4) for path in paths if len(path) == 4]
    assert len(set(lanes)) == 3
    assert all(lane < top - 200_000 or lane > top + height + 200_000 for lane in lanes)


def test_a_long_chain_runs_on_in_a_second_row(deck):
    deck.apply({"op": "add_diagram", "target": "s1", "flow": {"nodes": [f"Step {n}" for n in range(8)]}})
    steps = [row for row in deck.rows("shapes", "s1") if row["name"].startswith("Step")]
    assert [row["x"] for row in steps[4:]] == [row["x"] for row in steps[3::-1]]
    assert rules(deck, everything=True) == []


def test_enlarged_numbers_keep_their_distance_from_the_text(load):
    deck = load(numbered(1))
    deck.apply({"op": "format_text", "target": "layout2/body", "size": 12})
    deck.apply({"op": "set_list", "target": "s1/body", "kind": "number"})
    [before] = deck.xpath("//a:pPr/@indent", FIRST)
    deck.apply({"op": "fit_text", "target": "s1/body", "mode": "fill", "max_size": 24})
    assert deck.xpath("//a:pPr/@indent", FIRST) == [str(2 * int(before))]


def test_a_line_over_bars_shows_on_them_and_on_the_ground(deck):
    deck.apply({"op": "set_theme", "colors": {"accent1": "1F4E79", "accent2": "2F6E99", "accent3": "E8E8A0"}})
    series = [{"name": "A", "values": [1]}, {"name": "B", "values": [2], "kind": "line"}]
    deck.apply({"op": "add_chart", "target": "s1", "kind": "column", "categories": ["x"], "series": series})
    line = opened(deck.data).slides[0].shapes[-1].chart.plots[1].series[0].format.line.color
    assert (line.theme_color.name, line.brightness < 0) == ("ACCENT_3", True)


@pytest.mark.parametrize("name", [name for name in BUILTIN if name.endswith("Accent 2")])
def test_each_family_of_table_styles_is_defined_in_its_accent(deck, name):
    deck.apply({"op": "add_table", "target": "s1", "rows": [["Item"], ["Tea"]], "style": name})
    assert deck.xpath("//a:tableStyleId/text()", FIRST) == [BUILTIN[name]]
    assert "accent2" in deck.xpath(f"//a:tblStyle[@styleName='{name}']//@val", "ppt/tableStyles.xml")


@pytest.mark.parametrize(("count", "stated"), [(4, []), (12, ["1300"]), (30, ["-5400000", "1400"])])
def test_labels_that_are_wider_than_their_columns_shrink_or_stand_upright(deck, count, stated):
    data = {"categories": list(map(str, range(count))), "series": [{"name": "A", "values": [123456] * count}]}
    deck.apply({"op": "add_chart", "target": "s1", "kind": "column", "labels": True, **data})
    [part] = (name for name in build.unzipped(deck.data) if name.startswith("ppt/charts/chart"))
    assert deck.xpath("//c:dLbls//@rot | //c:dLbls//@sz", part) == stated
