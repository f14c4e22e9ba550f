import re

from support import build
from support.contract import Trial, case


def slides(driver):
    return [row["at"] for row in driver.rows("outline")]


def checks(driver):
    return [at.partition("#")[2] for at in slides(driver)]


def middle(driver):
    """The number of a slide from the middle of the deck; 0 if it has none."""
    return (len(slides(driver)) + 1) // 2


@case("add_slide", "pptx")
def add_slide(driver):
    count = len(slides(driver))
    texts = {"title": "Zebra & <yak>", "body": ["One", {"text": "Two", "level": 1}]}

    def check(driver):
        found = own_texts(driver, f"s{count + 1}")
        assert found[-1] == "Say it" and {"Zebra & <yak>", "One\nTwo"} <= set(found)

    return Trial([{"op": "add_slide", "notes": "Say it", **texts}], check)


@case("duplicate_slide", "pptx")
def duplicate_slide(driver):
    if not (number := middle(driver)):
        return None
    texts, before = unnumbered(driver, number), checks(driver)

    def check(driver):
        after = checks(driver)
        assert after[:number] + after[number + 1 :] == before
        assert unnumbered(driver, number + 1) == texts

    return Trial([{"op": "duplicate_slide", "target": f"s{number}"}], check, copies=True)


@case("move_slide", "pptx")
def move_slide(driver):
    if len(before := checks(driver)) < 2:
        return None

    def check(driver):
        assert checks(driver) == before[1:] + before[:1]

    return Trial([{"op": "move_slide", "target": "s1", "after": f"s{len(before)}"}], check)


@case("delete_slide", "pptx")
def delete_slide(driver):
    if not (number := middle(driver)):
        return None
    before = checks(driver)

    def check(driver):
        assert checks(driver) == before[: number - 1] + before[number:]

    return Trial([{"op": "delete_slide", "target": f"s{number}"}], check)


@case("set_notes", "pptx")
def set_notes(driver):
    if not (number := middle(driver)):
        return None

    def check(driver):
        assert driver.texts(f"s{number}/notes") == ["Zebra & <yak>\nPause"]

    return Trial([{"op": "set_notes", "target": f"s{number}", "text": "Zebra & <yak>\nPause"}], check)


@case("import_slides", "pptx")
def import_slides(driver):
    # The sample's chart has negative axis ids, which the validator would lay at the import's door.
    members = build.unzipped(build.sample_deck())
    valid = {name: re.sub(rb'(<c:(?:axId|crossAx) val=")-', rb"\1", data) for name, data in members.items()}
    (driver.folder / "source.pptx").write_bytes(build.zipped(valid))
    count, file = len(slides(driver)), {"path": "source.pptx"}

    def check(driver):
        titles = [row["title"] for row in driver.rows("outline")[count:]]
        assert titles == ["Revenue", "Prices", "Results this quarter"]
        assert driver.texts(f"s{count + 3}/notes") == ["Speak slowly here"]

    kept = {"op": "import_slides", "file": file, "slides": [3, 2]}
    return Trial([kept, {**kept, "slides": [1], "look": "destination"}], check, copies=True)


@case("set_slide", "pptx")
def set_slide(driver):
    if not (number := middle(driver)):
        return None
    at, layouts = f"s{number}", driver.rows("layouts")
    layout, text = layouts[len(layouts) // 2], sorted(own_texts(driver, at))
    transition = {"effect": "push", "direction": "left", "duration": 750, "advance_after": 3000}
    settings = {"hidden": True, "background": "1F4E79", "transition": transition}

    def check(driver):
        [row] = driver.rows("outline", at, fields=["layout", *settings])
        row["transition"].pop("advance_on_click", None)
        assert row == {"at": row["at"], "layout": layout["name"], **settings}
        assert sorted(own_texts(driver, at)) == text

    return Trial([{"op": "set_slide", "target": at, "layout": layout["at"], **settings}], check)


def own_texts(driver, at):
    return [row["text"] for row in driver.rows("text", at) if row["at"].startswith(f"{at}/") and row["text"]]


@case("set_sections", "pptx")
def set_sections(driver):
    if not (count := len(slides(driver))):
        return None

    def check(driver):
        assert [row["section"] for row in driver.rows("outline")] == ["Default Section"] * (count - 1) + [
            "R&D"
        ]

    return Trial([{"op": "set_sections", "sections": [{"name": "R&D", "start": f"s{count}"}]}], check)


@case("set_footer", "pptx")
def set_footer(driver):
    if not (count := len(slides(driver))):
        return None

    def check(driver):
        rows = driver.rows("text")
        assert {row["text"] for row in rows if row["role"] == "footer"} == {"Zebra & <yak>"}
        assert len({row["at"].partition("/")[0] for row in rows if row["role"] == "number"}) == count
        assert not any(row["role"] == "date" for row in rows)

    return Trial([{"op": "set_footer", "text": "Zebra & <yak>", "slide_number": True, "date": False}], check)


@case("set_slide_size", "pptx")
def set_slide_size(driver):
    texts = driver.texts()

    def check(driver):
        assert (driver.document.inspect()["size"], driver.texts()) == ([1100, 600], texts)

    return Trial([{"op": "set_slide_size", "width": 1100, "height": 600}], check)


def unnumbered(driver, number):
    return [re.sub(r"\d+|\u2039.*\u203a", "#", text) for text in driver.texts(f"s{number}")]
