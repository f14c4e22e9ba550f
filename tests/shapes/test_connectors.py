import itertools
import json
from pathlib import Path

import pytest

from docpatch.slides.objects import connector_routes
from shapes.decks import SLIDE, add, at, blank, ends, read
from support import build
from support.driver import refused


@pytest.fixture
def joined(load):
    deck = load(blank())
    link = {"op": "add_connector", "start": "$A", "end": "$B", "name": "L", "line": {"width": 2}}
    deck.apply(add("A", 100, 100), add("B", 400, 120), add("C", 400, 400, preset="triangle"), link)
    return deck


def test_a_connector_joins_the_facing_sides(joined):
    assert ends(joined, "L") == [200, 125, 400, 145]
    assert joined.xpath("//a:stCxn/@idx | //a:endCxn/@idx", SLIDE) == ["3", "1"]


@pytest.mark.parametrize(
    ("change", "end"),
    [
        ({"op": "place_shape", "x": 10, "y": 300, "height": 100}, [10, 350]),
        ({"op": "place_shape", "rotation": 90}, [450, 95]),
        ({"op": "place_shape", "flip_horizontal": True, "flip_vertical": True}, [500, 145]),
        ({"op": "align_shapes", "align": "top"}, [400, 25]),
        ({"op": "format_shape", "preset": "triangle"}, [425, 145]),
    ],
)
def test_it_follows_its_shape(joined, change, end):
    joined.apply({"target": at("B"), **change})
    assert ends(joined, "L") == [200, 125, *end]


@pytest.mark.parametrize(
    ("side", "by_hand", "followed"),
    # The ends are 200 and then 400 pixels apart; or 300 and 500, with a bend 90 pixels beyond the second.
    [("left", 20_000, 20_000), ("right", 130_000, 118_000)],
)
def test_an_elbow_keeps_a_bend_that_was_moved_by_hand(joined, side, by_hand, followed):
    joined.apply(
        {"op": "reconnect", "target": at("L"), "kind": "elbow", "end_side": side},
        {"op": "format_shape", "target": at("L"), "adjustments": {"adj1": by_hand}},
    )
    joined.apply({"op": "place_shape", "target": at("B"), "x": 600, "y": 20})
    assert joined.xpath("//p:cxnSp//a:gd/@fmla", SLIDE) == [f"val {followed}"]


def test_it_follows_a_member_of_a_group_that_is_scaled(joined):
    group = {"op": "group_shapes", "shapes": [at("B"), at("C")], "result": "g"}
    joined.apply(group, {"op": "place_shape", "target": "$g", "x": 600, "y": 0, "height": 660})
    assert ends(joined, "L") == [200, 125, 600, 50]


def test_it_lets_go_of_a_deleted_shape_and_when_it_is_moved_itself(joined):
    joined.apply({"op": "delete_shape", "target": at("B")})
    assert (read(joined, "L", "start", "end"), ends(joined, "L")) == (("sh2", ""), [200, 125, 400, 145])
    joined.apply({"op": "place_shape", "target": at("L"), "x": 0})
    assert not read(joined, "L", "start")


def test_reconnect_moves_one_end_and_keeps_the_other(joined):
    joined.apply({"op": "reconnect", "target": at("L"), "end": at("C"), "end_side": "top", "kind": "elbow"})
    assert (ends(joined, "L"), read(joined, "L", "preset", "end")) == (
        [200, 125, 450, 400],
        ("bentConnector2", "sh4"),
    )
    joined.apply({"op": "reconnect", "target": at("L"), "start": {"x": 5, "y": "1in"}, "kind": "curved"})
    assert (ends(joined, "L"), read(joined, "L", "start")) == ([5, 96, 450, 400], "")
    with refused("INVALID_REQUEST", "has a side"):
        joined.apply({"op": "reconnect", "target": at("L"), "start_side": "top"})


@pytest.mark.parametrize("op", ["add_connector", "reconnect"])
def test_every_side_can_be_chosen(joined, op):
    sides = {"top": (50, 0), "left": (0, 25), "bottom": (50, 50), "right": (100, 25)}
    for (side, (x, y)), kind in zip(sides.items(), ["straight", "elbow", "curved", "elbow"], strict=True):
        own = {"target": "s1", "name": side} if op == "add_connector" else {"target": at("L")}
        joined.apply(
            {
                "op": op,
                "start": at("A"),
                "end": at("B"),
                "start_side": side,
                "end_side": side,
                "kind": kind,
                **own,
            }
        )
        assert ends(joined, own.get("name", "L")) == [100 + x, 100 + y, 400 + x, 120 + y]


def test_an_elbow_leaves_and_arrives_away_from_its_shapes():
    steps = (-900_000, 0, 700_000)
    for x, y, leaving, arriving in itertools.product(steps, steps, range(4), range(4)):
        if x or y:
            box, _, adjustments = connector_routes.route(
                "elbow",
                connector_routes.End((0, 0), leaving * 90),
                connector_routes.End((x, y), arriving * 90),
            )
            # Each segment of a bent preset changes one coordinate, starting with x.
            shares = [share / 100_000 for share in adjustments.values()] + [1, 1]
            point, corners = [0, 0], [complex(*box.placed((box.x, box.y)))]
            for index, share in enumerate(shares):
                point[index % 2] = share * box[2 + index % 2]
                corners.append(complex(*box.placed((box.x + point[0], box.y + point[1]))))
            assert abs(corners[0]) < 1000 and abs(corners[-1] - complex(x, y)) < 1000
            for step, direction in (
                (corners[1] - corners[0], leaving),
                (corners[-2] - corners[-1], arriving),
            ):
                assert abs(step / abs(step) - 1j**direction) < 0.01, (x, y, leaving, arriving)


def test_ends_on_another_slide_are_refused(joined):
    with refused("INVALID_REQUEST", "is not on s2"):
        joined.apply({"op": "add_connector", "target": "s2", "start": at("A"), "end": at("B")})


def test_the_patch_in_the_guide_draws_a_level_arrow(load, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "graphics.md").read_text(encoding="utf-8")
    (tmp_path / "logo.png").write_bytes(build.png())
    deck = load(blank())
    deck.apply(*json.loads(page.split("```json")[1].split("```")[0]))
    assert (deck.texts("s1"), ends(deck, "Connector 3")) == (["Plan", "Build"], [320, 560, 560, 560])
