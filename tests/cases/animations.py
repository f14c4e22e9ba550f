from support import build
from support.contract import Trial, case

# The start of a WAVE file is all that is read of it.
SOUND = b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\0\0\0\0"


def stage(driver):
    """The slide with the most animations, those animations, and a patch's start that gives it a new shape."""
    slides = [row["at"].partition("#")[0] for row in driver.rows("outline")]
    if not slides:
        return None
    every = driver.rows("animations")
    at = max(slides, key=lambda at: sum(row["at"].startswith(f"{at}/") for row in every))
    box = {"op": "add_text_box", "target": at, "text": ["One", "Two"], "result": "box"}
    return at, playing(driver, at), box


def playing(driver, at):
    rows = driver.rows("animations", at)
    return [(row["effect"], row["trigger"], row["duration"]) for row in rows if not row["trigger_shape"]]


def plays(at, expected):
    def check(driver):
        assert playing(driver, at) == expected

    return check


@case("add_animation", "pptx")
def add_animation(driver):
    if not (found := stage(driver)):
        return None
    at, before, box = found
    operation = {"op": "add_animation", "target": "$box", "effect": "fly", "paragraphs": "all"}
    return Trial([box, operation], plays(at, before + [("fly", "on_click", 500)] * 2))


def with_one_more(driver, operation, expected):
    """`operation` may name the slide's first animation as "first", and a new last one as "$last"."""
    if not (found := stage(driver)):
        return None
    at, before, box = found
    add = {"op": "add_animation", "target": "$box"}
    start = [box] if before else [box, {**add, "effect": "fade", "result": "first"}]
    first = f"{at}/anim1" if before else "$first"
    effects = [*(before or [("fade", "on_click", 500)]), ("spin", "on_click", 2000)]
    sent = {name: first if value == "first" else value for name, value in operation.items()}
    return Trial([*start, {**add, "effect": "spin", "result": "last"}, sent], plays(at, expected(effects)))


@case("update_animation", "pptx")
def update_animation(driver):
    operation = {"op": "update_animation", "target": "first", "trigger": "after_previous", "delay": 250}
    return with_one_more(driver, operation, lambda e: [(e[0][0], "after_previous", e[0][2]), *e[1:]])


@case("move_animation", "pptx")
def move_animation(driver):
    operation = {"op": "move_animation", "target": "first", "after": "$last"}
    return with_one_more(driver, operation, lambda effects: effects[1:] + effects[:1])


@case("delete_animation", "pptx")
def delete_animation(driver):
    return with_one_more(driver, {"op": "delete_animation", "target": "first"}, lambda effects: effects[1:])


def with_sound(driver, operations, expected):
    if not driver.rows("outline"):
        return None
    (driver.folder / "sound.wav").write_bytes(SOUND)
    (driver.folder / "poster.png").write_bytes(build.png())

    def check(driver):
        assert SOUND in driver.members.values()
        assert expected in [row["playback"] for row in driver.rows("animations", "s1")]

    add = {"op": "add_media", "target": "s1", "file": {"path": "sound.wav"}, "result": "sound"}
    return Trial([add, *operations], check)


@case("add_media", "pptx")
def add_media(driver):
    return with_sound(driver, [], {"start": "in_sequence", "volume": 0.8})


@case("format_media", "pptx")
def format_media(driver):
    playback = {"start": "automatic", "volume": 0.25, "loop": True, "trim_start": 100}
    operation = {
        "op": "format_media",
        "target": "$sound",
        "playback": playback,
        "poster": {"path": "poster.png"},
    }
    return with_sound(driver, [operation], playback)
