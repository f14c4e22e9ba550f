"""Every operation runs under a grant of what it names, and under no other."""

import re

import pytest

from docpatch import Document
from support import build, contract
from support.driver import refused

CASES = contract.load_cases()
SAMPLES = {"docx": build.sample_word, "pptx": build.sample_deck}


def prepared(load, op, folder):
    """The file as the operation under test finds it, and that operation."""
    driver = load((CASES[op, folder].sample or SAMPLES[folder])())
    *earlier, last = CASES[op, folder](driver).operations
    results = driver.apply(*earlier, track=False)["results"] if earlier else {}

    def named(value):
        if isinstance(value, str) and value.startswith("$"):
            name, slash, rest = value[1:].partition("/")
            return results[name] + slash + rest
        if isinstance(value, str) and earlier:
            return re.sub("#[0-9a-f]{4}", "", value)
        return [named(item) for item in value] if isinstance(value, list) else value

    return driver, {key: value if key == "result" else named(value) for key, value in last.items()}


def run(driver, operation, grant):
    files = {path.name: str(path) for path in driver.folder.iterdir()}
    patch = {"revision": driver.revision, "guard": {"require_preconditions": False}, "track": False}
    document = Document(driver.path, folders=[driver.folder])
    return document.preview(patch | {"operations": [operation]}, grant=grant | {"resources": files})


@pytest.mark.parametrize(("op", "folder"), sorted(CASES))
def test_an_operation_needs_a_grant_of_its_own_targets(load, op, folder):
    driver, operation = prepared(load, op, folder)
    elsewhere = "header1" if folder == "docx" else "layout11/title"
    if not str(operation.get("target")).startswith(elsewhere) and op not in (
        "set_header_footer",
        "set_watermark",
    ):
        with refused("NOT_GRANTED"):
            run(driver, operation, {role: [elsewhere] for role in ("write", "source", "destination")})
    assert run(driver, operation, fitting(operation))["changed_parts"]


def fitting(operation):
    op, target = operation["op"], operation.get("target")
    if target is None or op in (
        "add_layout",
        "delete_layout",
    ):  # A master's list of layouts is the whole deck's.
        return {"write": ["*"]}
    places = [operation[key] for key in ("after", "before", "to") if isinstance(operation.get(key), str)]
    if op.startswith(("duplicate_", "move_")):
        return {"source": [target], "destination": places or [target]}
    if op.startswith(("insert_paragraph", "add_table", "add_image", "insert_table_row", "reply_")):
        return {"destination": [target]}
    if op in ("merge_paragraphs", "split_cell"):  # These change their neighbours too.
        target = target.rsplit("/", 2 if op == "split_cell" else 1)[0] if "/" in target else "p1..p9"
    if op == "split_table":
        target = target.partition("/")[0]
    others = ["p1..p9"] if op == "delete_note" or target.startswith("box") else operation.get("shapes", [])
    return {"write": [target, *others], "source": ["*"], "destination": [target]}
