"""format_chart, the addresses of a chart's parts, and its text."""

import pytest

from charts.decks import (
    AT,
    deck,
    find,
    part,
    shown,
)
from support import validator
from support.driver import refused

RED = "FF0000"
COLUMNS = [
    ("", {"title": "Sales", "legend": "top", "blanks": "zero"}, "//c:dispBlanksAs/@val", ["zero"]),
    ("", {"fill": "none", "line": RED}, "/*/c:spPr/a:ln//@val", [RED]),
    ("", {"gap_width": 0.5, "overlap": -0.1}, "//c:gapWidth/@val | //c:overlap/@val", ["50", "-10"]),
    (
        "/title",
        {"text": "A\nB", "bold": True, "size": 20, "overlay": True},
        "//c:chart/c:title//a:rPr/@sz",
        ["2000"] * 2,
    ),
    (
        "/legend",
        {"position": "top_right", "font": "Georgia", "italic": True},
        "//c:legend//a:latin/@typeface",
        ["Georgia"],
    ),
    ("/plot", {"fill": {"color": "accent1", "opacity": 0.1}}, "//c:plotArea/c:spPr//a:alpha/@val", ["10000"]),
    ("/table", {"color": RED}, "//c:dTable/c:txPr//@val", [RED]),
    (
        "/axis:value",
        {"min": 1, "max": 100, "log_base": 10, "reverse": True},
        "//c:valAx/c:scaling//@val",
        ["10", "maxMin", "100", "1"],
    ),
    (
        "/axis:y",
        {"major_unit": 2, "minor_unit": 0.5, "number_format": "0.0"},
        "//c:valAx//@formatCode",
        ["0.0"],
    ),
    (
        "/axis:category",
        {"rotation": -45, "labels": False, "crosses": 2},
        "//c:catAx/c:txPr/*/@rot | //c:crossesAt/@val",
        ["-2700000", "2"],
    ),
    ("/axis:category/title", {"text": "Quarter"}, "//c:catAx/c:title//a:t/text()", ["Quarter"]),
    ("/axis:category", {"show": False}, "//c:catAx/c:delete/@val", ["1"]),
    ("/gridlines", {"show": False}, "//c:majorGridlines", []),
    (
        "/axis:value/minor_gridlines",
        {"line": {"dash": "dot"}},
        "//c:minorGridlines//a:prstDash/@val",
        ["sysDot"],
    ),
    ("/series2/point3", {"color": RED}, "//c:ser[2]/c:dPt[c:idx/@val=2]/c:spPr//@val", [RED]),
    ("/series2/point1", {"fill": RED}, "//c:ser[2]/c:dPt/c:idx/@val", ["0", "2"]),
    (
        "/labels",
        {"content": ["value", "category", "series", "key"], "position": "inside_base"},
        "//c:dLbls/c:dLblPos/@val",
        ["inBase"] * 2,
    ),
    ("/series1/point2/labels", {"text": "Peak", "position": "inside_end"}, "//c:dLbl//a:t/text()", ["Peak"]),
    ("/series1/point1/labels", {"show": False}, "//c:dLbl/c:delete/@val", ["1"]),
    (
        "/series1/error_bars",
        {"error": "percent", "amount": 5, "direction": "plus"},
        "//c:errBars/*/@val",
        ["plus", "percentage", "0", "5"],
    ),
]


def formatted(driver, *requests):
    return driver.apply(
        *({"op": "format_chart", "target": AT + step, **fields} for step, fields, *_ in requests)
    )


def test_each_part_takes_its_formatting_in_one_patch(load):
    driver = load(deck())
    formatted(driver, *COLUMNS)
    assert [find(driver, path) for *_, path, _ in COLUMNS] == [expected for *_, expected in COLUMNS]
    assert validator.BINARY is None or validator.new_errors(driver.path, driver.file) == []
    cleared = ["min", "max", "log_base", "major_unit", "minor_unit", "number_format", "rotation", "line"]
    formatted(driver, ("/axis:value", {"clear": cleared, "reverse": False}), ("/plot", {"clear": ["fill"]}))
    assert (shown(driver, "axes")["value"], find(driver, "//c:plotArea/c:spPr/*")) == ({}, [])


@pytest.mark.parametrize(("step", "fields"), [row[:2] for row in COLUMNS])
def test_each_part_can_be_formatted_alone(load, step, fields):
    driver = load(deck())
    changed = formatted(driver, (step, fields))["changed_parts"]
    assert set(changed) == {
        part(driver),
        "docProps/thumbnail.jpeg",
        "_rels/.rels",
    }  # The thumbnail showed the chart.


@pytest.mark.parametrize(
    ("kind", "step", "field", "path", "values"),
    [
        (
            "LINE",
            "/series1",
            "marker",
            "ser[1]/c:marker/c:symbol",
            {n: n for n in ("none", "circle", "square", "diamond", "triangle", "x", "plus")},
        ),
        ("LINE", "/series1/point1", "marker_size", "dPt/c:marker/c:size", {9: "9"}),
        ("LINE", "/series1", "smooth", "ser[1]/c:smooth", {True: "1"}),
        (
            "LINE",
            "/series1/labels",
            "position",
            "dLblPos",
            {"top": "t", "bottom": "b", "left": "l", "right": "r", "center": "ctr"},
        ),
        ("LINE", "", "blanks", "dispBlanksAs", {"span": "span", "gap": "gap"}),
        ("LINE", "", "legend", "legendPos", {"bottom": "b", "left": "l", "right": "r", "top_right": "tr"}),
        (
            "LINE",
            "/axis:value",
            "ticks",
            "valAx/c:majorTickMark",
            {"none": "none", "inside": "in", "outside": "out", "cross": "cross"},
        ),
        (
            "LINE",
            "/axis:value",
            "crosses",
            "valAx/c:crosses",
            {"max": "max", "min": "min", "auto": "autoZero"},
        ),
        ("LINE", "/series1/error_bars", "direction", "errBarType", {"minus": "minus", "both": "both"}),
        ("PIE", "/series1/labels", "position", "dLblPos", {"best_fit": "bestFit"}),
        ("PIE", "/series1/point2", "explosion", "dPt/c:explosion", {0.2: "20"}),
        ("DOUGHNUT", "", "hole_size", "holeSize", {0.7: "70"}),
        ("DOUGHNUT", "/plot", "start_angle", "firstSliceAng", {90: "90"}),
    ],
)
def test_settings_are_stored_as_office_spells_them(load, kind, step, field, path, values):
    driver = load(deck(kind=kind))
    for value, stored in values.items():
        formatted(driver, (step, {field: value}))
        assert find(driver, f"//c:{path}/@val") == [stored]


def test_error_bars_of_each_kind(load):
    driver = load(deck())
    for error, amount, stored in (
        ("fixed", 1, "fixedVal"),
        ("deviation", 2, "stdDev"),
        ("standard_error", None, "stdErr"),
    ):
        formatted(driver, ("/series1/error_bars", {"error": error, "amount": amount}))
        assert find(driver, "//c:errValType/@val | //c:errBars/c:val/@val") == [
            stored,
            *([str(amount)] if amount else []),
        ]


def test_labels_can_show_shares_and_sizes(load):
    driver = load(deck(kind="PIE"))
    formatted(driver, ("/labels", {"content": ["percent"]}), ("", {"legend": "none"}))
    assert find(driver, "//c:ser/c:dLbls/*[@val=1]/self::c:showPercent/@val") == ["1"]
    bubbles = {
        "op": "add_chart",
        "target": "s1",
        "kind": "bubble",
        "series": [{"values": [1], "x": [2], "sizes": [3]}],
    }
    driver.apply(
        {**bubbles, "result": "new"}, {"op": "format_chart", "target": "$new/labels", "content": ["size"]}
    )
    assert any(b'showBubbleSize val="1"' in content for content in driver.members.values())


@pytest.mark.parametrize(
    ("kind", "step", "fields", "words"),
    [
        ("COLUMN_STACKED", "/labels", {"position": "outside_end"}, "center, inside_end, inside_base"),
        ("COLUMN_CLUSTERED", "/labels", {"position": "top"}, "outside_end"),
        ("AREA", "/labels", {"position": "center"}, "one place"),
        ("LINE", "/axis:value", {"min": 5, "max": 5}, "below"),
        ("LINE", "/axis:value", {"min": 0, "log_base": 10}, "above 0"),
        ("LINE", "/axis:category", {"min": 1}, "axis:value"),
        ("LINE", "", {"min": 1}, "is for: axis"),
        ("LINE", "", {}, "title"),
        ("LINE", "/axis:value", {"min": 1, "clear": ["min"]}, "both"),
        ("LINE", "/legend", {"show": False, "bold": True}, "nothing else"),
        ("LINE", "/title", {"bold": True}, "no title"),
        ("LINE", "/labels", {"content": ["percent"]}, "percent"),
        ("AREA", "/series1", {"marker": "x"}, "markers"),
        ("PIE", "/table", {"show": True}, "data table"),
        ("PIE", "", {"gap_width": 1}, "gap_width"),
        ("PIE", "/series1/error_bars", {"show": True}, "error bars"),
    ],
)
def test_contradictions_are_refused(load, kind, step, fields, words):
    with refused("INVALID_REQUEST", words):
        formatted(load(deck(kind=kind)), (step, fields))


def test_parts_have_addresses_and_text(load):
    driver = load(deck())
    assert driver.texts(AT) == ["\tQ1\tQ2\tQ3\nNorth\t1\t2\t3\nSouth\t4\t5\t6"]
    (row,) = driver.rows("text", f"{AT}/series:South/point2")
    assert (row["at"].partition("#")[0], row["text"]) == (f"{AT}/series2/point2", "\tQ2\nSouth\t5")
    driver.apply({"op": "format_chart", "target": row["at"], "color": RED}, checked=True)
    for step in ("series3", "series:West", "axis:value2", "series1/point4"):
        with refused("TARGET_NOT_FOUND"):
            driver.texts(f"{AT}/{step}")


def test_replace_text_edits_titles_only_when_targeted_and_never_values(load):
    driver = load(deck())
    formatted(
        driver,
        ("/title", {"text": "Sales in 2025", "color": RED}),
        ("/axis:value", {"title": "Units in 2025"}),
    )
    replace = {"op": "replace_text", "find": "2025", "replace": "2026"}
    with refused("COUNT_MISMATCH", AT):
        driver.apply(replace)
    with refused("UNSUPPORTED_OPERATION", "set_chart_data"):
        driver.apply({**replace, "target": AT, "find": "4"})
    driver.apply(
        {**replace, "target": AT, "expect_count": 2}, {"op": "format_chart", "target": AT, "bold": True}
    )
    driver.apply({**replace, "target": f"{AT}/axis:value/title", "find": " in 2026", "replace": ""})
    with refused("UNSUPPORTED_OPERATION", "format_chart"):
        driver.apply({**replace, "target": AT, "find": " in ", "replace": "\n"})
    assert find(driver, "//a:t/text()") == ["Sales in 2026", "Units"]
    formatted(driver, ("", {"title": "Orders"}))
    assert find(driver, "//c:chart/c:title//a:rPr//@val") == [RED]


def test_fills_and_lines_are_those_of_shapes(load):
    driver = load(deck(kind="LINE"))
    paint = {"color": "accent1", "brightness": 0.2, "tint": 0.5, "shade": 0.5, "opacity": 0.5}
    stops = [{**paint, "position": 0.1}, RED]
    dashes = ["solid", "dot", "dash", "short_dash", "long_dash", "dash_dot", "long_dash_dot"]
    arrows = ["none", "triangle", "arrow", "stealth", "diamond", "oval"]
    lines = [
        {**paint, "width": 3},
        *({"dash": d} for d in dashes),
        *({"start_arrow": a, "end_arrow": a} for a in arrows),
    ]
    formatted(
        driver,
        *(
            ("/plot", {"fill": fill})
            for fill in (paint, {"gradient": stops, "radial": True}, {"gradient": stops, "angle": 0})
        ),
        *(("/series1", {"line": line}) for line in lines),
    )
    assert find(driver, "//c:plotArea/c:spPr//a:gs/@pos") == ["10000", "100000"]
    assert find(driver, "//c:ser[1]/c:spPr/a:ln/@w | //a:prstDash/@val | //a:tailEnd/@type") == [
        "38100",
        "lgDashDot",
        "oval",
    ]
