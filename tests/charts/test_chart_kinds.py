"""New charts, and changes of kind."""

import io
import itertools
import re

import pptx
import pytest

from charts.decks import (
    AT,
    altered,
    deck,
    find,
    send,
    series,
    set_data,
    shown,
)
from support import build, charts, validator
from support.driver import refused

KINDS = ["column", "bar", "line", "area", "pie", "doughnut", "scatter", "bubble", "radar"]
ONE, TWO = series(North=[1, 2]), series(North=[1, 2], South=[3, 4])


def new(kind="column", **fields):
    data = [{**ONE[0], "sizes": [5, 6]}] if kind == "bubble" else ONE
    return {"op": "add_chart", "target": "s1", "kind": kind, "categories": [10, 20], "series": data, **fields}


def blank(layout=6):
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[layout])
    return build.saved(presentation)


def test_every_kind_is_native_with_a_workbook(load):
    driver = load(blank())
    driver.apply(*map(new, KINDS))
    assert [row["kind"] for row in driver.rows("charts")] == KINDS
    for chart in charts.chart_parts(driver.members):
        charts.assert_in_step(driver.members, chart)
    assert [shape.chart.chart_type.name for shape in pptx.Presentation(driver.file).slides[0].shapes] == [
        "COLUMN_CLUSTERED",
        "BAR_CLUSTERED",
        "LINE_MARKERS",
        "AREA",
        "PIE",
        "DOUGHNUT",
        "XY_SCATTER",
        "BUBBLE",
        "RADAR",
    ]


@pytest.mark.parametrize(
    ("style", "colors", "transforms"),
    [
        (2, ["accent1", "accent2"], []),
        (12, ["accent2", "accent2"], [("shade", "77000"), ("tint", "77000")]),
        (1, ["tx1", "tx1"], [("tint", "88500"), ("tint", "55000")]),
    ],
)
def test_another_kind_keeps_the_colours_that_the_charts_style_gave(load, style, colors, transforms):
    presentation = pptx.Presentation(io.BytesIO(deck()))
    presentation.slides[0].shapes[0].chart.chart_style = style
    driver = load(build.saved(presentation))
    send(driver, "set_chart_type", kind="line")
    lines = driver.xpath("//c:ser/c:spPr/a:ln/a:solidFill/*", charts.chart_parts(driver.members)[0])
    assert [line.get("val") for line in lines] == colors
    assert [(each.tag.split("}")[1], each.get("val")) for line in lines for each in line] == transforms


def test_a_new_chart_fills_the_free_placeholder(load):
    driver = load(blank(1))
    driver.apply(
        new(
            title="Sales",
            category_title="Store",
            value_title="Units",
            date_format="mmm",
            categories=["2026-01-01", "2026-02-01"],
        )
    )
    _, frame = pptx.Presentation(driver.file).slides[0].shapes
    assert (frame.is_placeholder, frame.has_chart, len(find(driver, "//c:dateAx"))) == (True, True, 1)
    assert [axis["title"] for axis in shown(driver, "axes").values()] == ["Store", "Units"]
    assert b'descr="Column chart: Sales"' in driver.members["ppt/slides/slide1.xml"]


def test_place_and_description_can_be_given(load):
    driver = load(blank())
    driver.apply(
        new(
            x=10,
            y=20,
            width="4in",
            height=200,
            alt="Up again",
            labels=True,
            series=[{**ONE[0], "number_format": "0.0"}],
        )
    )
    (frame,) = pptx.Presentation(driver.file).slides[0].shapes
    assert (frame.left, frame.top, frame.width, frame.height) == (95250, 190500, 3657600, 1905000)
    assert find(driver, "//c:showVal/@val") == ["1"]


def test_a_legend_appears_only_where_it_is_needed(load):
    driver, places = load(blank()), ["top", "bottom", "left", "right", "top_right", "none"]
    driver.apply(new(), new(series=TWO), new("pie"), *(new(series=TWO, legend=place) for place in places))
    assert [row["legend"] for row in driver.rows("charts", fields=["legend"])] == [
        "none",
        "bottom",
        "bottom",
        *places,
    ]


def test_a_combination_keeps_each_series_in_its_plot(load):
    driver = load(blank())
    driver.apply(
        new(
            series=[{"name": "Margin", "values": [0.1, 0.2], "kind": "line", "secondary": True}, *TWO],
            stacked=True,
        )
    )
    set_data(driver, ["a"], North=[1], West=[2], South=[3], Margin=[0.5])
    assert shown(driver, "groups") == ["column"] * 3 + ["line secondary"]
    assert sorted(find(driver, "//c:ser/c:idx/@val")) == ["0", "1", "2", "3"]
    set_data(driver, ["a"], Margin=[0.5])
    assert (shown(driver, "groups"), list(shown(driver, "axes"))) == (["line"], ["category", "value"])
    assert find(driver, "//c:delete/@val") == ["0", "0"]


def test_a_series_can_join_as_a_line_and_leave_again(load):
    driver = load(deck())
    send(driver, "add_chart_series", name="Aim", values=[5, 5, 5], kind="line", secondary=True)
    assert "value2" in shown(driver, "axes")
    send(driver, "set_chart_type", "/series3", secondary=False)
    assert (shown(driver, "kind"), list(shown(driver, "axes"))) == ("column+line", ["category", "value"])
    send(driver, "set_chart_type", kind="bar", stacked="percent")
    assert (shown(driver, "groups"), shown(driver, "stacked")) == (["bar"] * 3, "percent")


def test_a_change_of_kind_keeps_colours_and_titles_and_moves_labels(load):
    driver = load(deck())
    driver.apply(
        {"op": "format_chart", "target": f"{AT}/series1", "color": "123456"},
        {"op": "format_chart", "target": f"{AT}/labels", "position": "outside_end"},
        {"op": "format_chart", "target": f"{AT}/axis:value", "title": "Units"},
        {"op": "set_chart_type", "target": AT, "stacked": True},
    )
    assert (find(driver, "//c:dLblPos"), find(driver, "//c:overlap/@val")) == ([], ["100"])
    send(driver, "set_chart_type", kind="line")
    assert find(driver, "//c:ser[1]/c:spPr/a:ln//@val") == ["123456"]
    assert shown(driver, "axes")["value"]["title"] == "Units"


def test_any_kind_can_become_any_other(load):
    driver = load(blank())
    pairs = [(old, kind) for old, kind in itertools.permutations(KINDS, 2) if kind != "bubble"]
    operations = []
    for number, (old, kind) in enumerate(pairs):
        operations += [
            new(old, result=f"c{number}", labels=True, x=0, y=0),
            {"op": "set_chart_type", "target": f"$c{number}", "kind": kind},
        ]
    driver.apply(*operations)
    assert [(row["kind"], row["series"][0]["values"]) for row in driver.rows("charts")] == [
        (k, [1, 2]) for _, k in pairs
    ]
    assert validator.BINARY is None or validator.new_errors(driver.path, driver.file) == []


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (new("pie", series=TWO), "one series"),
        (new("pie", stacked=True), "stacked"),
        (new("pie", value_title="x"), "no axes"),
        (new("scatter", categories=["a", "b"]), "numbers"),
        (new("bubble", series=ONE), "sizes"),
        (new(categories=None), "categories"),
        (new("bar", series=[*ONE, {"values": [1, 2], "kind": "line"}]), "combine"),
        (new(series=[{"values": [1, 2], "secondary": True}]), "primary"),
        ({"op": "set_chart_type", "target": AT, "kind": "bubble"}, "sizes"),
        ({"op": "set_chart_type", "target": f"{AT}/series1", "kind": "pie"}, "combine"),
        ({"op": "set_chart_type", "target": f"{AT}/series1", "stacked": True}, "all stacked"),
    ],
)
def test_what_cannot_be_drawn_is_refused(load, request_, words):
    with refused("INVALID_REQUEST", words):
        load(deck()).apply(request_)


def test_a_newer_kind_is_named_and_refused(load):
    def extend(members, chart):
        old, uri = charts.PREFIXES["c"].encode(), b"http://schemas.microsoft.com/office/drawing/2014/chartex"
        members["ppt/slides/slide1.xml"] = members["ppt/slides/slide1.xml"].replace(old, uri)
        members[chart] = b'<chartSpace xmlns="%s"><series layoutId="waterfall"/></chartSpace>' % uri

    driver = load(altered(deck(), extend))
    assert shown(driver, "kind") == "waterfall (not editable)"
    with refused("UNSUPPORTED_OPERATION", "waterfall"):
        send(driver, "set_chart_data", categories=["a"])


def test_bars_are_read_from_the_top_and_columns_from_the_left(load):
    driver, path = load(blank()), "//c:catAx//c:orientation/@val | //c:valAx/c:crosses/@val"
    driver.apply(new("bar", categories=["<r>&</r>", "b"]))
    assert find(driver, path) == ["maxMin", "max"]
    send(driver, "set_chart_type", kind="column")
    assert find(driver, path) == ["minMax", "autoZero"]


def test_a_series_may_name_the_kind_that_its_chart_has(load):
    driver, operations = load(blank()), []
    several = [kind for kind in KINDS if kind != "pie"]
    for kind in several:
        (one,) = new(kind)["series"]
        operations += [
            new(kind, series=[{**one, "kind": kind}], result=kind),
            {"op": "add_chart_series", "target": f"${kind}", **one, "kind": kind},
            {"op": "set_chart_type", "target": f"${kind}", "kind": kind},
        ]
    driver.apply(*operations)
    assert [row["groups"] for row in driver.rows("charts", fields=["groups"])] == [
        [kind] * 2 for kind in several
    ]


def test_a_pie_that_has_lost_its_series_takes_a_new_one(load):
    driver, (one,) = load(blank()), new("pie")["series"]
    driver.apply(new("pie", series=[{**one, "kind": "pie"}]))
    emptied = {name: re.sub(rb"<c:ser>.*</c:ser>", b"", data) for name, data in driver.members.items()}
    driver = load(build.zipped(emptied))
    (chart,) = driver.rows("charts")
    driver.apply(
        {"op": "add_chart_series", "target": chart["at"], "name": "New", "values": [3, 4], "kind": "pie"}
    )
    assert driver.rows("charts", fields=["groups"])[0]["groups"] == ["pie"]


def test_a_change_that_would_hide_or_misdraw_data_is_refused(load):
    columns, more = load(deck()), {"name": "East", "values": [1, 2]}
    with refused("INVALID_REQUEST", "only its first series"):
        send(columns, "set_chart_type", kind="pie")
    with refused("INVALID_REQUEST", "drawn as 1, 2, 3"):
        send(columns, "set_chart_type", kind="scatter")
    with refused("INVALID_REQUEST", "only its first series"):
        columns.apply(new("pie", result="pie"), {"op": "add_chart_series", "target": "$pie", **more})


def test_percent_stacking_has_a_percent_axis(load):
    driver = load(blank())
    driver.apply(new(series=TWO, stacked="percent"))
    assert shown(driver, "axes")["value"] == {"number_format": "0%"}


@pytest.mark.parametrize(
    ("lines", "has_room"), [(["Short", "Words"], True), (["Many words " * 5] * 8, False)]
)
def test_a_new_chart_keeps_clear_of_the_bullets(load, lines, has_room):
    driver = load(build.deck("".join(map(build.ap, lines))))
    warnings = driver.apply(new())["warnings"]
    _, body, frame = pptx.Presentation(driver.file).slides[0].shapes
    assert (frame.top > body.top + 900_000 or frame.left > body.left + 1_500_000) == has_room
    assert any("no free room" in warning for warning in warnings) != has_room
