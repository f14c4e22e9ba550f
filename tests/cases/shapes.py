from collections import Counter

import pytest

from cases.images import middle
from cases.text import path
from support.contract import Trial, case

BOX = ("x", "y", "width", "height")
FIELDS = ["kind", *BOX, "name", "placeholder", "group", "flags", "order", "owner", "text"]
PLAIN = ("shape", "text_box", "placeholder")


def shapes(driver, *targets, fields=()):
    """The slides' own shapes that have a place and an address of their own."""
    rows = driver.rows("shapes", *targets, fields=[*FIELDS, *fields])
    counts = Counter(path(row["at"]) for row in rows)
    return [
        r for r in rows if r["owner"][0] == "s" and r["width"] and r["height"] and counts[path(r["at"])] == 1
    ]


def one(driver, at, *fields):
    return driver.rows("shapes", path(at), fields=[*FIELDS, *fields])[0]


def named(driver, name, *fields):
    (row,) = [row for row in driver.rows("shapes", fields=[*FIELDS, *fields]) if row["name"] == name]
    return row


def box(row):
    return pytest.approx([row[name] for name in BOX], abs=0.5)


def pick(driver, *kinds):
    """Of the rarest kind, and inside a group if there is one, since those are the hard ones."""
    rows = [row for row in shapes(driver) if not kinds or row["kind"] in kinds]
    counts = Counter((row["kind"], bool(row["group"])) for row in rows)
    return min(
        rows,
        key=lambda r: (r["kind"] in PLAIN and not r["group"], counts[r["kind"], bool(r["group"])]),
        default=None,
    )


def slide(driver):
    row = middle(shapes(driver))
    return row and row["owner"]


def new(on, name, x, y):
    return {
        "op": "add_shape",
        "target": on,
        "name": name,
        "result": name,
        "x": x,
        "y": y,
        "width": 80,
        "height": 40,
    }


@case("add_text_box", "pptx")
def add_text_box(driver):
    def check(driver):
        row = named(driver, "Added")
        assert (row["kind"], driver.texts(row["at"])) == ("text_box", ["Fish & <chips>\nDaily"])
        assert min(row["x"], row["y"]) >= 0

    operation = {
        "op": "add_text_box",
        "target": slide(driver),
        "text": "Fish & <chips>\nDaily",
        "name": "Added",
    }
    return operation["target"] and Trial([operation], check)


@case("add_shape", "pptx")
def add_shape(driver):
    fill = {"color": "accent2", "brightness": 0.4, "opacity": 0.5}

    def check(driver):
        row = named(driver, "Added", "preset", "fill")
        assert (row["preset"], row["fill"], row["text"], box(row)) == (
            "chevron",
            fill,
            "Go",
            [10, 20, 80, 40],
        )

    on = slide(driver)
    return on and Trial([new(on, "Added", 10, 20) | {"preset": "chevron", "text": "Go", "fill": fill}], check)


@case("add_connector", "pptx")
def add_connector(driver):
    if not (row := pick(driver, "shape", "text_box", "picture")):
        return None
    if one(driver, row["at"], "preset")["preset"] == "freeform":
        return None

    def check(driver):
        assert named(driver, "Link", "start")["start"] == path(row["at"]).split("/")[1]

    link = {"op": "add_connector", "start": row["at"], "end": "$Far", "kind": "elbow", "name": "Link"}
    return Trial([new(row["owner"], "Far", 3, 5), link], check)


@case("reconnect", "pptx")
def reconnect(driver):
    row = pick(driver, "connector")
    if not (on := row["owner"] if row else slide(driver)):
        return None
    line = {"op": "add_connector", "target": on, "start": {"x": 300, "y": 9}, "end": {"x": 5, "y": 300}}

    def check(driver):
        far = path(named(driver, "Far")["at"]).split("/")[1]
        assert far in [each["end"] for each in driver.rows("shapes", on, fields=["end"])]

    operation = {"op": "reconnect", "target": row["at"] if row else "$line", "end": "$Far"}
    return Trial([new(on, "Far", 3, 5), *([] if row else [line | {"result": "line"}]), operation], check)


@case("format_shape", "pptx")
def format_shape(driver):
    if not (row := pick(driver, *PLAIN)):
        return None
    fill = {
        "gradient": [{"color": "accent1", "position": 0}, {"color": "112233", "position": 1}],
        "angle": 45,
    }

    def check(driver):
        seen = one(driver, row["at"], "fill", "line", "shadow", "alt")
        assert (seen["fill"], seen["line"]["width"], seen["shadow"]["blur"], seen["alt"]) == (
            fill,
            3,
            4,
            "Alt",
        )

    fields = {"fill": fill, "line": {"color": "tx1", "width": 3}, "shadow": True, "alt": "Alt"}
    return Trial([{"op": "format_shape", "target": row["at"], **fields}], check)


@case("copy_format", "pptx")
def copy_format(driver):
    if not (row := pick(driver, *PLAIN)):
        return None
    source = new(row["owner"], "Source", 0, 0) | {"fill": "123456", "text": "Look", "size": 11}

    def check(driver):
        assert one(driver, row["at"], "fill")["fill"] == "123456"

    there = {"op": "copy_format", "target": "$Copy", "source": row["at"]}
    back = {"op": "copy_format", "target": row["at"], "source": "$Source"}
    return Trial([source, new(row["owner"], "Copy", 0, 50) | {"text": "Copy"}, there, back], check)


@case("format_text_frame", "pptx")
def format_text_frame(driver):
    if not (row := pick(driver, *PLAIN)):
        return None
    fields = {"anchor": "bottom", "columns": 2, "autofit": "shrink", "wrap": False}

    def check(driver):
        assert one(driver, row["at"], "frame")["frame"].items() >= fields.items()

    return Trial([{"op": "format_text_frame", "target": row["at"], **fields}], check)


@case("place_shape", "pptx")
def place_shape(driver):
    if not (row := pick(driver)):
        return None
    others = [r for r in shapes(driver, row["owner"]) if r["group"] == row["group"] and r["kind"] in PLAIN]

    def check(driver):
        assert box(one(driver, row["at"])) == [31, 47, 310, 170]
        after = {r["at"]: r for r in shapes(driver, row["owner"])}
        assert all(box(after[r["at"]]) == [r[n] for n in BOX] for r in others if r["at"] != row["at"])

    return Trial(
        [{"op": "place_shape", "target": row["at"], "x": 31, "y": 47, "width": 310, "height": 170}], check
    )


@case("align_shapes", "pptx")
def align_shapes(driver):
    if not (row := pick(driver)) or one(driver, row["at"], "rotation")["rotation"]:
        return None

    def check(driver):
        assert one(driver, row["at"])["x"] == pytest.approx(13, abs=0.5)

    operation = {"op": "align_shapes", "shapes": ["$Guide", row["at"]], "align": "left", "to": "first"}
    return Trial([new(row["owner"], "Guide", 13, 5), operation], check)


@case("distribute_shapes", "pptx")
def distribute_shapes(driver):
    if not (row := pick(driver)):
        return None
    ends = [new(row["owner"], "Left", -5040, 0), new(row["owner"], "Right", 5960, 0)]

    def check(driver):
        seen = one(driver, row["at"])
        assert seen["x"] + seen["width"] / 2 == pytest.approx(500, abs=0.5)

    operation = {
        "op": "distribute_shapes",
        "shapes": ["$Left", "$Right", row["at"]],
        "direction": "horizontal",
    }
    return Trial([*ends, operation], check)


@case("order_shape", "pptx")
def order_shape(driver):
    rows = [row for row in shapes(driver) if row["order"] > 1]
    if not (row := middle([row for row in rows if row["group"]] or rows)):
        return None

    def check(driver):
        assert one(driver, row["at"])["order"] == 1

    return Trial([{"op": "order_shape", "target": row["at"], "order": "back"}], check)


@case("group_shapes", "pptx")
def group_shapes(driver):
    rows = [r for r in shapes(driver) if not (r["group"] or r["placeholder"] or r["kind"] == "table")]
    if not (row := middle(rows)):
        return None

    def check(driver):
        seen = one(driver, row["at"])
        assert (seen["group"], box(seen)) == (
            path(named(driver, "Both")["at"]).split("/")[1],
            [row[n] for n in BOX],
        )

    operation = {"op": "group_shapes", "shapes": [row["at"], "$Other"], "name": "Both"}
    return Trial([new(row["owner"], "Other", 3, 5), operation], check)


@case("ungroup_shapes", "pptx")
def ungroup_shapes(driver):
    row = pick(driver, "group")
    if not (on := row["owner"] if row else slide(driver)):
        return None
    before = [each for each in shapes(driver, on) if each["kind"] != "group"]
    made = [
        new(on, "A", 3, 5),
        new(on, "B", 99, 5),
        {"op": "group_shapes", "shapes": ["$A", "$B"], "result": "g"},
    ]

    def check(driver):
        after = {each["at"]: each for each in shapes(driver, on)}
        assert row["at"] not in after if row else not named(driver, "A")["group"]
        assert all(box(after[each["at"]]) == [each[n] for n in BOX] for each in before)

    return Trial(
        [*([] if row else made), {"op": "ungroup_shapes", "target": row["at"] if row else "$g"}], check
    )


@case("duplicate_shape", "pptx")
def duplicate_shape(driver):
    if not (row := pick(driver)):
        return None

    def check(driver):
        copy = named(driver, "Twin")
        assert (box(copy), copy["text"] or "") == ([7, 9, row["width"], row["height"]], row["text"] or "")
        assert box(one(driver, row["at"])) == [row[n] for n in BOX]

    return Trial(
        [{"op": "duplicate_shape", "target": row["at"], "x": 7, "y": 9, "name": "Twin"}], check, copies=True
    )


@case("delete_shape", "pptx")
def delete_shape(driver):
    if not (row := pick(driver)):
        return None

    def check(driver):
        assert path(row["at"]) not in [path(each["at"]) for each in driver.rows("shapes", row["owner"])]

    return Trial([{"op": "delete_shape", "target": row["at"]}], check)
