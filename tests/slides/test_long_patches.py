"""One patch of several operations ends as the same operations would, one patch each."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docpatch.package import xml
from docpatch.slides.motion import effect_order, timing
from slides.decks import FIRST, beside, numbered, parts, titles
from support import build
from support.driver import Driver
from support.layout_faults import box, deck, filled, picture

TRIGGERS = st.sampled_from(["on_click", "with_previous", "after_previous"])
NUMBERS = st.integers(0, 5)
CHANGES = st.tuples(
    st.sampled_from(["add", "beside", "update", "move", "delete"]), NUMBERS, NUMBERS, TRIGGERS
)
SIX_BOXES = deck(lambda slide: [box(slide, str(n), y=150 + 60 * n, height=50) for n in range(6)])


def grouping(root):
    nodes = root.xpath("//*[local-name()='seq']//*[local-name()='par']/*")
    return [
        (node.get("nodeType"), xml.attribute(node, "*/*", "delay"), timing.shape_id(node)) for node in nodes
    ]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(TRIGGERS, min_size=6, max_size=6), st.lists(CHANGES, max_size=6))
def test_effects_changed_in_place_play_in_order_and_are_grouped_as_if_afresh(
    tmp_path_factory, starts, changes
):
    adding = {"op": "add_animation", "effect": "pulse"}
    operations = [
        adding | {"target": f"s1/sh{n + 3}", "trigger": start, "result": f"e{n}"}
        for n, start in enumerate(starts)
    ]
    playing = [[n, n, start] for n, start in enumerate(starts)]
    for kind, one, other, start in changes:
        place = {name: index for index, (name, _, _) in enumerate(playing)}
        if one not in place or other not in place or one == other:
            continue
        if kind in ("add", "beside"):
            before = {"before": f"$e{other}"} if kind == "beside" else {}
            operations.append(adding | {"target": f"s1/sh{one + 3}", "trigger": start, **before})
            playing.insert(place[other] if before else len(playing), [None, one, start])
        elif kind == "update":
            operations.append(
                {"op": "update_animation", "target": f"$e{one}", "trigger": start, "duration": 900}
            )
            playing[place[one]][2] = start
        elif kind == "move":
            operations.append({"op": "move_animation", "target": f"$e{one}", "after": f"$e{other}"})
            moved = playing.pop(place[one])
            playing.insert(place[other] + (place[other] < place[one]), moved)
        else:
            operations.append({"op": "delete_animation", "target": f"$e{one}"})
            del playing[place[one]]
    driver = Driver(tmp_path_factory.mktemp("deck"), SIX_BOXES)
    driver.apply(*operations)
    rows = driver.rows("animations", fields=["text", "trigger"])
    assert [(int(row["text"]), row["trigger"]) for row in rows] == [(n, start) for _, n, start in playing]
    root = driver.xml(FIRST)
    written, (sequence,) = grouping(root), timing.sequences(timing.of(root))
    clicks = sequence.findall("{*}childTnLst/{*}par")
    effect_order.rebuild(sequence, clicks, timing.effects(sequence), timing.effects(sequence))
    assert written == grouping(root)


def test_a_connector_that_the_same_patch_attached_follows_its_shape_and_lets_go(load):
    operations = [
        {"op": "place_shape", "target": "s1/sh3", "x": 10},
        {"op": "add_connector", "start": "s1/sh3", "end": "s1/sh6"},
        {"op": "place_shape", "target": "s1/sh6", "x": 300},
        {"op": "delete_shape", "target": "s1/sh3"},
    ]
    driver = load(SIX_BOXES)
    driver.apply(*operations[:2])
    unmoved = driver.xpath("//p:cxnSp//a:ext/@cx", FIRST)
    driver.apply(*operations[2:])
    apart = driver.xpath("//p:cxnSp//@*", FIRST)
    driver = load(SIX_BOXES)
    driver.apply(*operations)
    assert driver.xpath("//p:cxnSp//@*", FIRST) == apart
    assert driver.xpath("//p:cxnSp//a:ext/@cx", FIRST) != unmoved
    assert driver.xpath("//a:stCxn/@id | //a:endCxn/@id", FIRST) == ["6"]


def test_a_slide_copied_after_it_was_animated_has_its_nodes_numbered(load):
    driver = load(numbered(1))
    driver.apply(
        {"op": "add_animation", "target": "s1/title", "effect": "fade"},
        {"op": "duplicate_slide", "target": "s1"},
    )
    ids = driver.xpath("//p:cTn/@id", "ppt/slides/slide2.xml")
    assert ids == [str(number) for number in range(1, 8)]


def test_slides_added_after_one_another_keep_the_patchs_order(load):
    driver = load(numbered(2))
    places = {"a": "s1", "b": "s1", "c": "$b", "d": "$a", "e": "s1"}
    driver.apply(
        *({"op": "add_slide", "after": at, "title": name, "result": name} for name, at in places.items())
    )
    assert titles(driver) == list("1adbce2")


@pytest.mark.parametrize("on_a_copy", [False, True])
@pytest.mark.parametrize("op", ["replace_image", "set_slide"])
def test_a_picture_that_the_same_patch_brought_and_replaced_leaves_the_file(load, op, on_a_copy):
    driver = load(deck(picture))
    slide = "$copy" if on_a_copy else "s1"
    operations = [{"op": "duplicate_slide", "target": "s1", "result": "copy"}] if on_a_copy else []
    for width in (10, 20):
        file = {"file": beside(driver, f"{width}.png", build.png(width, 10))}
        aim = (
            {"target": slide, "background": file} if op == "set_slide" else {"target": f"{slide}/sh3", **file}
        )
        operations.append({"op": op, **aim})
    driver.apply(*operations, *([{"op": "delete_slide", "target": "s1"}] if on_a_copy else []))
    stored = [driver.members[part] for part in parts(driver, "media")]
    assert stored == [*([build.png(200, 100)] if op == "set_slide" else []), build.png(20, 10)]


def test_a_range_of_shapes_takes_a_group_once(load):
    def grouped(slide):
        group = slide.shapes.add_group_shape()
        filled(box(group, "One"), "FF0000")
        filled(box(group, "Two", y=400), "FF0000")

    driver = load(deck(grouped))
    driver.apply(
        {"op": "replace_colors", "target": "s1/sh3..sh5", "colors": {"FF0000": "00FF00"}},
        {"op": "replace_text", "target": "s1/sh3..sh5", "find": "One", "replace": "First"},
    )
    assert driver.xpath("//a:srgbClr/@val", FIRST) == ["00FF00"] * 2
    assert driver.texts("s1/sh3..sh5") == ["First", "Two"]
