import pytest

from cases.text import path
from support import build
from support.contract import Trial, case

PICTURE = build.png(90, 30, "crimson")


def file(driver):
    (driver.folder / "new.png").write_bytes(PICTURE)
    return {"path": "new.png"}


def pictures(driver, *kinds):
    return [
        row
        for row in driver.rows("images")
        if row["kind"] in (None, "", "grouped", *kinds) and row.get("revision") != "deleted" and row["width"]
    ]


def middle(rows):
    return rows[len(rows) // 2] if rows else None


def showing_the_file(driver):
    members = driver.members
    return [row for row in driver.rows("images") if members.get(row["part"]) == PICTURE]


@case("add_image")
def add_image(driver):
    is_deck = driver.path.suffix.startswith(".p")
    rows = [row for row in driver.rows("text") if not is_deck or row["at"].startswith("s")]
    if not (row := middle(rows)):
        return None
    target = row["at"].split("/")[0] if is_deck else row["at"]

    def check(driver):
        (row,) = showing_the_file(driver)
        assert (row["width"], row["height"], row["alt"]) == (120, 40, "A <red> bar")

    operation = {
        "op": "add_image",
        "target": target,
        "file": file(driver),
        "width": 120,
        "alt": "A <red> bar",
    }
    return Trial([operation], check, True)


@case("replace_image")
def replace_image(driver):
    if not (old := middle(pictures(driver))):
        return None

    def check(driver):
        (row,) = showing_the_file(driver)
        assert path(row["at"]) == path(old["at"])
        assert row["width"] == pytest.approx(row["height"] * 3, rel=0.01, abs=0.5)
        assert row["width"] <= old["width"] + 0.5 and row["height"] <= old["height"] + 0.5

    return Trial([{"op": "replace_image", "target": old["at"], "file": file(driver)}], check, True)


@case("format_image")
def format_image(driver):
    if not (old := middle(pictures(driver))):
        return None
    crop = {"left": 0.25, "right": 0.125}

    def check(driver):
        (row,) = driver.rows("images", path(old["at"]))
        assert (row["crop"]["left"], row["effects"]["recolor"], row["alt"]) == (0.25, "grayscale", "Grey")
        assert row["width"] == pytest.approx(150, abs=0.5)

    fields = {"crop": crop, "recolor": "grayscale", "alt": "Grey", "width": 150}
    return Trial([{"op": "format_image", "target": old["at"], **fields}], check, True)


@case("delete_image")
def delete_image(driver):
    if not (old := middle(pictures(driver, "ole", "video", "audio"))):
        return None
    count = len(driver.rows("images"))

    def check(driver):
        assert len(driver.rows("images")) == count - 1

    return Trial([{"op": "delete_image", "target": old["at"]}], check, True)
