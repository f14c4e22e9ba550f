import io
import random

import pptx
import pytest

from docpatch import DocpatchError
from shapes.decks import SLIDE, add, at, blank, box, names, read, sp
from support import build, corpus
from support.driver import refused

ALL = [at(name) for name in "ABC"]
TWO_FORMS = (
    f'<mc:AlternateContent><mc:Choice Requires="p">{sp(2)}</mc:Choice>'
    f"<mc:Fallback>{sp(2)}</mc:Fallback></mc:AlternateContent>"
)


@pytest.fixture
def three(load):
    deck = load(blank())
    deck.apply(add("A", 100, 100), add("B", 220, 200, 60, 30), add("C", 500, 400, 200, 100))
    return deck


@pytest.fixture
def grouped(three):
    group = {"op": "group_shapes", "shapes": ALL[:2], "name": "G", "result": "g"}
    three.apply(group, {"op": "place_shape", "target": "$g", "width": 360, "height": 260})
    return three


def test_a_placeholder_states_the_whole_box_that_it_inherited(load):
    deck = load(blank(layout=1))
    _, *rest = read(deck, "s1/title", "x", "y", "width", "height")
    assert read(deck, "s1/title", "box_owner") == "master1"
    deck.apply({"op": "place_shape", "target": "s1/title", "x": 10.123456})
    assert box(deck, "s1/title") == (10.12, *rest)
    assert all(value.isdecimal() for value in deck.xpath("//a:xfrm/*/@*", SLIDE))


def test_a_member_is_placed_on_the_slide_and_its_group_refits(grouped):
    assert box(grouped, "B") == (340, 300, 120, 60)
    grouped.apply({"op": "place_shape", "target": at("B"), "x": 0, "y": 500})
    assert [box(grouped, name) for name in "ABG"] == [
        (100, 100, 200, 100),
        (0, 500, 120, 60),
        (0, 100, 300, 460),
    ]


def test_a_turned_and_flipped_group_comes_apart_in_place(grouped):
    grouped.apply({"op": "place_shape", "target": at("G"), "rotation": 90, "flip_horizontal": True})
    before = [box(grouped, name) for name in "AB"]
    grouped.apply({"op": "ungroup_shapes", "target": at("G")})
    assert [read(grouped, name, "x", "y", "width", "height") for name in "AB"] == before
    assert (names(grouped), read(grouped, "A", "rotation", "flip_horizontal")) == (list("ABC"), (90, True))


def test_members_keep_the_fill_and_state_that_their_group_gave_them(load):
    head = '<p:nvGrpSpPr><p:cNvPr id="9" name="G" hidden="1"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
    fill = '<p:grpSpPr><a:solidFill><a:srgbClr val="123456"/></a:solidFill></p:grpSpPr>'
    deck = load(blank(f"<p:grpSp>{head}{fill}{sp(2, properties='<a:grpFill/>')}</p:grpSp>"))
    deck.apply({"op": "duplicate_shape", "target": "s1/sh2"}, {"op": "ungroup_shapes", "target": at("G")})
    assert (read(deck, "S2", "fill", "hidden"), read(deck, "S2 copy", "fill")) == (("123456", True), "123456")


def test_animations_pass_to_members_and_go_with_their_shape(grouped):
    grouped.apply({"op": "add_animation", "target": at("G"), "effect": "fade"})
    grouped.apply({"op": "ungroup_shapes", "target": at("G")})
    assert sorted(set(grouped.xpath("//@spid", SLIDE))) == ["2", "3"]
    assert grouped.xpath("//p:cTn[@presetClass]/@nodeType", SLIDE) == ["clickEffect", "withEffect"]
    with refused("UNSUPPORTED_OPERATION", "delete_animation"):
        grouped.apply({"op": "group_shapes", "shapes": ALL})
    grouped.apply({"op": "delete_shape", "target": at("A")})
    assert set(grouped.xpath("//@spid", SLIDE)) == {"3"}


def test_a_group_shrinks_and_then_goes_with_its_members(grouped):
    grouped.apply({"op": "delete_shape", "target": at("A")})
    assert box(grouped, "G") == (340, 300, 120, 60)
    grouped.apply({"op": "delete_shape", "target": at("B")})
    assert names(grouped) == ["C"]


def test_a_table_keeps_its_grid_in_step_and_cannot_be_turned_or_grouped(load):
    deck, part = load(build.sample_deck()), "ppt/slides/slide2.xml"
    deck.apply({"op": "place_shape", "target": "s2/sh3", "width": 401, "height": 301})
    assert deck.xpath("sum(//a:gridCol/@w)", part) == 401 * 9525
    assert deck.xpath("sum(//a:tr/@h)", part) == 301 * 9525
    for fields in ({"op": "place_shape", "rotation": 9}, {"op": "group_shapes", "shapes": ["s2/sh4"]}):
        with refused("UNSUPPORTED_OPERATION", "table"):
            deck.apply({"target": "s2/sh3", **fields})


def test_a_shape_stored_twice_is_moved_copied_and_deleted_whole(load):
    deck = load(blank(TWO_FORMS))
    deck.apply(
        {"op": "place_shape", "target": "s1/sh2", "x": 1},
        {"op": "duplicate_shape", "target": "s1/sh2", "x": 2},
    )
    assert deck.xpath("//p:sp//a:off/@x", SLIDE) == ["9525", "9525", "19050", "19050"]
    deck.apply({"op": "delete_shape", "target": "s1/sh2"})
    assert deck.xpath("//p:sp//p:cNvPr/@id", SLIDE) == ["3", "3"]


@pytest.mark.parametrize(
    ("align", "to", "field", "wanted"),
    [
        ("left", None, "x", [100, 100, 100]),
        ("center", "shapes", "x", [350, 370, 300]),
        ("right", "first", "x", [100, 140, 0]),
        ("top", None, "y", [100, 100, 100]),
        ("middle", "slide", "y", [335, 345, 310]),
        ("bottom", None, "y", [450, 470, 400]),
    ],
)
def test_align(three, align, to, field, wanted):
    three.apply({"op": "align_shapes", "shapes": ALL, "align": align, "to": to})
    assert [row[field] for row in three.rows("shapes")] == wanted


@pytest.mark.parametrize(
    ("fields", "field", "wanted"),
    [
        ({"direction": "horizontal", "to": "shapes"}, "x", [100, 320, 500]),
        ({"direction": "horizontal", "to": "slide"}, "x", [150, 400, 610]),
        ({"direction": "vertical", "gap": 10}, "y", [100, 160, 200]),
    ],
)
def test_distribute(three, fields, field, wanted):
    three.apply({"op": "distribute_shapes", "shapes": ALL[::-1], **fields})
    assert [row[field] for row in three.rows("shapes")] == wanted


def test_order(three):
    steps = [({"order": "front"}, "BCA"), ({"order": "backward"}, "BAC"), ({"order": "back"}, "ABC")]
    steps += [({"order": "forward"}, "BAC"), ({"above": at("C")}, "BCA"), ({"below": at("B")}, "ABC")]
    for fields, wanted in steps:
        three.apply({"op": "order_shape", "target": at("A"), **fields})
        assert names(three) == list(wanted)


def test_a_copied_group_has_its_own_ids_and_connections(three):
    links = [
        {"op": "add_connector", "start": ALL[0], "end": end, "result": f"l{n}"}
        for n, end in enumerate(ALL[1:])
    ]
    three.apply(*links, {"op": "group_shapes", "shapes": [*ALL[:2], "$l0", "$l1"], "name": "G"})
    three.apply({"op": "duplicate_shape", "target": at("G"), "to": "s2", "y": 0, "width": 50, "height": 50})
    rows = three.rows("shapes", "s2", fields=["name", "start", "end"])
    a, b = (row["at"].split("/")[1].split("#")[0] for row in rows[1:3])
    assert [(row["start"], row["end"]) for row in rows[3:]] == [(a, b), (a, "")]


def test_a_copied_chart_is_its_own_and_a_deleted_one_leaves_the_file(load):
    deck = load(build.sample_deck())

    def count():
        return [
            sum(word in name and "rels" not in name for name in deck.members)
            for word in ("charts/", "embeddings/")
        ]

    deck.apply({"op": "duplicate_shape", "target": "s3/sh3"})
    assert count() == [2, 2]
    deck.apply({"op": "delete_shape", "target": "s3/sh3..s3/sh4"})
    assert count() == [0, 0]


def test_a_copied_title_looks_the_same_and_is_no_second_title(load):
    deck = load(build.sample_deck())
    deck.apply({"op": "duplicate_shape", "target": "s1/title", "name": "Twin"})
    assert read(deck, "Twin", "kind", "frame") == ("text_box", read(deck, "s1/title", "frame"))
    assert deck.xpath("//a:lvl1pPr[@algn='ctr']/a:defRPr/@sz", SLIDE) == ["4400"]


def test_slides_keep_their_place_when_its_owner_is_deleted(load):
    deck = load(blank(layout=0))
    before = box(deck, "s1/title")
    deck.apply({"op": "delete_shape", "target": "layout1/title"})
    assert read(deck, "s1/title", "x", "y", "width", "height") == before


def test_a_deleted_shapes_id_is_not_given_out_again(three):
    three.apply({"op": "delete_shape", "target": at("C")}, add("D", 0, 0))
    assert three.xpath("//p:sp//p:cNvPr/@id", SLIDE) == ["2", "3", "5"]


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_structural_edits_in_one_patch_verifies(grouped, seed):
    choose, known, operations = random.Random(seed).choice, [*ALL, at("G")], []
    for number in range(12):
        a, b, made = choose(known), choose(known), {"result": f"n{number}"}
        operation = choose([
            add(f"n{number}", number, 5),
            {"op": "group_shapes", "shapes": [a, b], **made},
            {"op": "duplicate_shape", "target": a, **made},
            {"op": "add_connector", "start": a, "end": b, "kind": "elbow", **made},
            {"op": "ungroup_shapes", "target": choose([a, at("G")])},
            {"op": "delete_shape", "target": a},
            {"op": "order_shape", "target": a, "order": choose(["front", "back", "forward"])},
            {"op": "place_shape", "target": a, "x": number * 9, "width": 70, "rotation": number * 15},
            {"op": "format_shape", "target": a, "line": "accent2", "alt": "x"},
        ])  # fmt: skip
        patch = {"revision": grouped.revision, "guard": {"require_preconditions": False}}
        try:
            assert grouped.document.apply(patch | {"operations": [*operations, operation]}, dry_run=True)[
                "verified"
            ]
        except DocpatchError as error:
            assert error.code in ("STALE_TARGET", "INVALID_REQUEST", "UNSUPPORTED_OPERATION"), (
                error,
                operations,
                operation,
            )
        else:
            operations.append(operation)
            known += [f"$n{number}"] * ("result" in operation)
    assert operations


def test_a_copied_video_can_play(load):
    presentation = pptx.Presentation(io.BytesIO(blank()))
    presentation.slides[0].shapes.add_movie(io.BytesIO(b"film"), 0, 0, 95250, 95250, mime_type="video/mp4")
    deck = load(build.saved(presentation))
    deck.apply({"op": "duplicate_shape", "target": "s1/sh2"})
    assert deck.xpath("//p:video//@spid", SLIDE) == deck.xpath("//p:pic//p:cNvPr/@id", SLIDE) == ["2", "3"]


@pytest.mark.corpus
def test_smartarts_stored_drawing_shrinks_with_its_frame(load):
    deck = load(corpus.FOLDER / "pptx" / "docxtemplater-smart-art.pptx")

    def measures():
        paths = ("//a:ext/@cx", "//a:chExt/@cx", "//@sz")
        return [deck.xpath(f"sum({path})", "ppt/diagrams/drawing1.xml") for path in paths]

    before, width = measures(), read(deck, "s1/sh3", "width")
    deck.apply({"op": "place_shape", "target": "s1/sh3", "width": width / 2})
    assert all(before) and measures() == pytest.approx([each / 2 for each in before], rel=0.001)
