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
    usable = any(
        "title" in row["placeholders"] and "body" in row["placeholders"] for row in driver.rows("layouts")
    )
    texts = {"title": "Zebra & <yak>", "body": ["One", {"text": "Two", "level": 1}]} if usable else {}

    def check(driver):
        found = driver.texts(f"s{count + 1}")
        assert found[-1] == "Say it" and (not usable or {"Zebra & <yak>", "One\nTwo"} <= set(found))

    return Trial([{"op": "add_slide", "notes": "Say it", **texts}], check)


@case("duplicate_slide", "pptx")
def duplicate_slide(driver):
    if not (number := middle(driver)):
        return None
    texts, before = driver.texts(f"s{number}"), checks(driver)

    def check(driver):
        after = checks(driver)
        assert after[:number] + after[number + 1 :] == before
        assert driver.texts(f"s{number + 1}") == texts

    return Trial([{"op": "duplicate_slide", "target": f"s{number}"}], check)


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
