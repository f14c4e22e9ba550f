"""Charts in Word documents."""

from support import build, charts
from support.build import p
from support.driver import refused

NEW = {
    "op": "add_chart",
    "target": "p1",
    "kind": "line",
    "categories": ["a", "b"],
    "series": [{"values": [1, 2]}],
}


def test_charts_keep_patch_order_and_fit_their_place(load):
    driver = load(build.sample_word())
    driver.apply(
        {**NEW, "title": "One"},
        {
            **NEW,
            "title": "Two",
            "width": 240,
            "height": 100,
            "x": 10,
            "y": 0,
            "alt": "Second",
            "position": "after",
        },
        {**NEW, "title": "Top", "position": "before"},
        {**NEW, "title": "Cell", "target": "t1/r1/c1"},
    )
    assert [row["title"] for row in driver.rows("charts")] == ["Top", "One", "Two", "Cell"]
    assert [row["title"] for row in driver.rows("charts", "t1")] == ["Cell"]
    top, _, two, cell = map(int, driver.xpath("//*[.//c:chart]/wp:extent/@cx"))
    assert (top, two, top / 4 < cell < top / 3) == (5486400, 240 * 9525, True)
    assert driver.xpath("//wp:anchor/wp:docPr/@descr") == ["Second"]
    assert driver.xpath("//w:p[.//c:chart]/w:pPr/w:pStyle") == []


def test_a_tracked_patch_can_format_the_chart_that_it_adds(load):
    driver = load(build.word(p("One"), p("Two")))
    driver.apply(
        {**NEW, "result": "chart"},
        {"op": "format_chart", "target": "$chart/title", "text": "Sales"},
        {"op": "replace_text", "target": "$chart/title", "find": "Sales", "replace": "Orders"},
        track={"author": "Legal"},
    )
    assert driver.rows("charts")[0]["title"] == "Orders"
    driver.apply({"op": "reject_revisions"})
    assert [name for name in driver.members if "chart" in name] == []


def test_a_new_chart_is_tracked_but_its_data_cannot_be(load):
    driver = load(build.word(p("One"), p("Two")))
    driver.apply({**NEW, "title": "Sales"}, track={"author": "Legal"})
    assert driver.xpath("//w:p[w:pPr/w:rPr/w:ins]/w:ins[.//c:chart]/@w:author") == ["Legal"]
    change = {"op": "set_chart_data", "target": "chart1", "categories": ["c", "d"]}
    rename = {"op": "replace_text", "target": "chart1/title", "find": "Sales", "replace": "Orders"}
    for operation in (change, rename):
        with refused("UNSUPPORTED_OPERATION", '"track":false'):
            driver.apply(operation)
    point = {"op": "format_chart", "target": "chart1/series1/point2", "color": "FF0000"}
    driver.apply(change, rename, point, track=False)
    assert driver.texts("chart1") == ["Orders\n\tc\td\nSeries 1\t1\t2"]


def test_without_a_theme_a_chart_has_colours_of_its_own(load):
    driver = load(build.word(p("One")))
    driver.apply(NEW)
    (part,) = charts.chart_parts(driver.members)
    assert (driver.xpath("//a:schemeClr", part), bool(driver.xpath("//c:ser//a:srgbClr", part))) == ([], True)


def test_a_deleted_chart_takes_its_workbook_along(load):
    driver = load(build.word(p("One")))
    driver.apply(NEW)
    driver.apply({"op": "delete_chart", "target": driver.rows("charts")[0]["at"]}, checked=True)
    assert [name for name in driver.members if "chart" in name or "xlsx" in name] == []


def test_a_locked_control_protects_its_chart(load):
    locked = build.control("figure", p("One") + p("Two"), '<w:lock w:val="contentLocked"/>')
    owner = load(build.word(locked, p("End")), allow_risks=["protection"])
    owner.apply(NEW)
    with refused("RISK_BLOCKED", "locked"):
        load(owner.data).apply({"op": "set_chart_data", "target": "chart1", "categories": ["c", "d"]})
