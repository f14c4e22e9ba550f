"""Layouts, templates, diagrams and the slide show."""

import io

import xlsxwriter

from cases.shapes import named, shapes
from cases.slides import middle, own_texts, slides
from docpatch.compose import builtin
from support.contract import Trial, case


def boxes(count):
    return [
        {
            "op": "add_shape",
            "target": "s1",
            "x": 300 - 90 * n,
            "y": 300,
            "width": 80,
            "height": 40,
            "name": f"Zebra {n}",
            "result": f"z{n}",
        }
        for n in range(count)
    ]


@case("apply_template", "pptx")
def apply_template(driver):
    (driver.folder / "brand.pptx").write_bytes(builtin.load("dark"))
    words = [sorted(" ".join(own_texts(driver, f"s{n}")).split()) for n in range(1, len(slides(driver)) + 1)]

    def check(driver):
        assert driver.rows("theme")[-1]["name"] == "docpatch dark"
        assert {row["layout"] for row in driver.rows("outline")} <= {
            row["name"] for row in driver.rows("layouts")[-11:]
        }
        assert [sorted(" ".join(own_texts(driver, f"s{n + 1}")).split()) for n in range(len(words))] == words

    return Trial([{"op": "apply_template", "file": {"path": "brand.pptx"}}], check)


@case("add_layout", "pptx")
def add_layout(driver):
    if not (before := driver.rows("layouts")):
        return None

    def check(driver):
        rows = {row["name"]: row for row in driver.rows("layouts")}
        assert rows["Zebra"]["placeholders"] == before[0]["placeholders"]
        assert rows["Yak"]["placeholders"] in ("title", "", None)

    return Trial(
        [
            {"op": "add_layout", "target": "master1", "name": "Yak"},
            {"op": "add_layout", "target": "layout1", "name": "Zebra"},
        ],
        check,
        copies=True,
    )


@case("delete_layout", "pptx")
def delete_layout(driver):
    if len(before := driver.rows("layouts")) < 3:
        return None

    def check(driver):
        assert [row["name"] for row in driver.rows("layouts")] == [
            row["name"] for n, row in enumerate(before) if n != 1
        ]

    return Trial([{"op": "delete_layout", "target": "layout2", "replacement": "layout3"}], check)


@case("add_placeholder", "pptx")
def add_placeholder(driver):
    if not (before := driver.rows("layouts")):
        return None

    def check(driver):
        assert (
            driver.rows("layouts")[0]["placeholders"] == f"{before[0]['placeholders'] or ''} picture".strip()
        )

    place = {"x": 20, "y": 30, "width": 200, "height": 100}
    return Trial(
        [{"op": "add_placeholder", "target": "layout1", "kind": "picture", "text": "Portrait", **place}],
        check,
    )


@case("add_print_master", "pptx")
def add_print_master(driver):
    if any("handoutMaster" in name for name in driver.members):
        return None
    return Trial(
        [{"op": "add_print_master", "kind": "handout"}], lambda driver: driver.address("handoutmaster1")
    )


@case("reset_to_layout", "pptx")
def reset_to_layout(driver):
    rows = [
        row
        for row in shapes(driver, fields=["box_owner"])
        if row["placeholder"] == "title" and row["box_owner"][0] != "s" and row["text"]
    ]
    if not rows:
        return None
    at = rows[0]["at"].partition("#")[0]

    def check(driver):
        assert driver.rows("shapes", at)[0]["x"] == rows[0]["x"]
        assert all(row["color"] != "FF00FF" for row in driver.rows("format", at))

    spoil = [
        {"op": "place_shape", "target": at, "x": 3},
        {"op": "format_text", "target": at, "color": "FF00FF"},
        {"op": "format_shape", "target": at, "alt": "Heading"},  # It stays, so that the file differs.
    ]
    return Trial([*spoil, {"op": "reset_to_layout", "target": at.partition("/")[0]}], check)


@case("add_diagram", "pptx")
def add_diagram(driver):
    if not (number := middle(driver)):
        return None

    def check(driver):
        assert {"Zebra & <yak>", "Build", "Six weeks"} <= set(own_texts(driver, f"s{number}"))
        assert named(driver, "Steps")["kind"] == "group"

    steps = ["Zebra & <yak>", {"label": "Build", "detail": "Six weeks"}]
    place = {"x": 20, "y": 20, "width": 500, "height": 250}
    return Trial(
        [{"op": "add_diagram", "target": f"s{number}", "process": steps, "name": "Steps", **place}], check
    )


@case("arrange_shapes", "pptx")
def arrange_shapes(driver):
    def check(driver):
        first, second = (named(driver, f"Zebra {n}") for n in range(2))
        assert (first["y"], first["width"]) == (second["y"], second["width"])
        assert second["x"] >= first["x"] + first["width"]

    return (
        Trial([*boxes(2), {"op": "arrange_shapes", "shapes": ["$z0", "$z1"], "layout": "row"}], check)
        if slides(driver)
        else None
    )


@case("set_reading_order", "pptx")
def set_reading_order(driver):
    def check(driver):
        assert named(driver, "Zebra 1")["order"] < named(driver, "Zebra 0")["order"]

    return (
        Trial([*boxes(2), {"op": "set_reading_order", "shapes": ["$z1", "$z0"]}], check)
        if slides(driver)
        else None
    )


@case("move_shape", "pptx")
def move_shape(driver):
    def check(driver):
        assert named(driver, "Zebra 0")["at"].startswith("s2/")

    return (
        Trial([*boxes(1), {"op": "move_shape", "target": "$z0", "to": "s2"}], check)
        if len(slides(driver)) > 1
        else None
    )


@case("set_show", "pptx")
def set_show(driver):
    def check(driver):
        [row] = driver.rows("show")
        assert (row["mode"], row["loop"], row["plays"]) == ("kiosk", True, "Short")
        assert row["custom_shows"] == [{"name": "Short", "slides": slides(driver)[:1]}]

    shows = [{"name": "Short", "slides": ["s1"]}]
    return (
        Trial([{"op": "set_show", "mode": "kiosk", "custom_shows": shows, "plays": "Short"}], check)
        if slides(driver)
        else None
    )


@case("embed_file", "pptx")
def embed_file(driver):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write("A1", 7)
    (driver.folder / "sums.xlsx").write_bytes(out.getvalue())

    def check(driver):
        assert named(driver, "Zebra")["kind"] == "ole"
        assert out.getvalue() in driver.members.values()

    return (
        Trial([{"op": "embed_file", "target": "s1", "file": {"path": "sums.xlsx"}, "name": "Zebra"}], check)
        if slides(driver)
        else None
    )
