import io

import pytest
from pptx.enum.shapes import MSO_SHAPE

from docpatch.drawing import presets
from docpatch.package import xml
from docpatch.package.namespaces import A, R
from shapes.decks import SLIDE, add, at, blank, box, names, read, sp
from support import build, layout_faults
from support.driver import refused


def test_every_preset_can_be_added(load):
    known = {shape.xml_value for shape in MSO_SHAPE if shape.xml_value}
    assert known <= set(presets.outlines()) and len(presets.outlines()) == 187
    deck = load(blank())
    deck.apply(*(add(preset, 0, 0, preset=preset) for preset in presets.outlines()))
    assert deck.xpath("//a:prstGeom/@prst", SLIDE) == list(presets.outlines())
    assert len(set(deck.xpath("//p:cNvPr/@id", SLIDE))) == 188


def test_presets_are_named_loosely_and_unknown_ones_get_a_hint(load):
    deck = load(blank())
    deck.apply(
        add("A", 0, 0, preset="Right_Arrow", adjustments={"adj1": 20000}),
        add("B", 0, 9, height=0, preset="line"),
    )
    assert read(deck, "A", "preset", "adjustments") == ("rightArrow", {"adj1": 20000, "adj2": 50000})
    assert read(deck, "B", "height") == 0
    deck.apply({"op": "format_shape", "target": at("A"), "adjustments": {"adj2": 100}})
    assert read(deck, "A", "adjustments") == {"adj1": 20000, "adj2": 100}
    with refused("INVALID_REQUEST", '"chevron"'):
        deck.apply(add("C", 0, 0, preset="chevorn"))


def test_another_preset_keeps_none_of_the_old_adjustments(load):
    deck = load(blank())
    deck.apply(add("A", 0, 0, preset="roundRect", adjustments={"adj": 5000}))
    deck.apply({"op": "format_shape", "target": at("A"), "preset": "ellipse"})
    assert deck.xpath("//a:gd", SLIDE) == []
    with refused("INVALID_REQUEST", "no adjustment"):
        deck.apply({"op": "format_shape", "target": at("A"), "adjustments": {"adj": 1}})


def test_new_shapes_avoid_the_title_and_each_other(load):
    deck = load(blank(layout=5))
    deck.apply(
        *[{"op": "add_shape", "target": "s1"}] * 4, {"op": "add_text_box", "target": "s1", "text": "Note"}
    )
    rows = deck.rows("shapes", "s1")
    for index, a in enumerate(rows):
        assert 0 <= a["x"] <= 960 - a["width"] and 0 <= a["y"] <= 720 - a["height"]
        for b in rows[:index]:
            assert any(
                abs(2 * (a[p] - b[p]) + a[s] - b[s]) >= a[s] + b[s]
                for p, s in (("x", "width"), ("y", "height"))
            )


def test_a_text_box_is_as_tall_as_its_text(load):
    deck = load(blank())
    short, long = ({"op": "add_text_box", "target": "s1", "text": "word " * n, "width": 200} for n in (1, 30))
    deck.apply(short | {"name": "A"}, long | {"name": "B"})
    assert read(deck, "B", "height") > 4 * read(deck, "A", "height")


@pytest.mark.parametrize("op", ["add_text_box", "add_shape"])
def test_the_look_reaches_all_text_that_has_none_of_its_own(load, op):
    deck = load(blank())
    text = ["One", {"runs": [{"text": "Two", "size": 30}]}]
    look = {"size": 12, "font": "Georgia", "color": "accent2", "bold": True, "alignment": "right"}
    paint = {"fill": "FFFFFF", "line": "tx1", "shadow": True, "rotation": -30}
    deck.apply(add("A", "1in", 0, op=op, text=text, **look, **paint))
    assert deck.xpath("//a:r/a:rPr[@b=1][a:latin/@typeface='Georgia'][*/*/@val='accent2']/@sz", SLIDE) == [
        "1200",
        "3000",
    ]
    assert deck.xpath("//a:pPr/@algn", SLIDE) == ["r", "r"]
    assert read(deck, "A", "x", "rotation") == (96, 330)
    deck.apply(*(add(side, 0, 0, op=op, text="x", alignment=side) for side in ("left", "center", "justify")))
    assert deck.xpath("//a:pPr/@algn", SLIDE)[2:] == ["l", "ctr", "just"]


def test_text_stands_out_on_its_fill(load):
    deck = load(blank())
    dark_box = add("C", 0, 0, op="add_text_box", text="c", fill="102030")
    deck.apply(add("A", 0, 0, text="a", fill="FFF8E0"), add("B", 0, 0, text="b", fill="102030"), dark_box)
    assert deck.xpath("//a:fontRef/*/@val | //a:rPr/*/*/@val", SLIDE) == ["tx1", "bg1", "bg1"]


@pytest.mark.parametrize(
    "fill",
    [
        "none",
        "1F4E79",
        {"gradient": [{"color": "tx2", "position": 0}, {"color": "bg1", "position": 1}], "angle": 30},
        {"color": "accent1", "brightness": -0.25},
        {"color": "bg2", "brightness": 0.6, "tint": 0.5, "shade": 0.9, "opacity": 0.3},
        {
            "gradient": [{"color": "accent1", "position": 0.2}, {"color": "FFFFFF", "position": 1}],
            "radial": True,
        },
    ],
)
def test_a_fill_reads_back_as_sent_and_replaces_the_old_one(load, fill):
    deck = load(blank(sp(2, properties='<a:pattFill prst="pct5"/>')))
    deck.apply({"op": "format_shape", "target": "s1/sh2", "fill": fill})
    assert read(deck, "S2", "fill") == fill
    assert len(deck.xpath("//p:spPr/*[contains(name(), 'Fill')]", SLIDE)) == 1


def test_lines_and_shadows_read_back_as_sent(load):
    deck = load(blank())
    dashes = ["dot", "dash", "short_dash", "long_dash", "dash_dot", "long_dash_dot"]
    heads = ["triangle", "arrow", "stealth", "diamond", "oval", "arrow"]
    lines = [
        {"color": "tx2", "width": 2.5, "dash": d, "start_arrow": h, "end_arrow": h}
        for d, h in zip(dashes, heads, strict=True)
    ]
    shadow = {"color": "accent3", "opacity": 0.5, "blur": 8, "distance": 2, "angle": 90}
    deck.apply(*(add(line["dash"], 0, 0, line=line, shadow=shadow) for line in lines))
    assert [(row["line"], row["shadow"]) for row in deck.rows("shapes", fields=["line", "shadow"])] == [
        (line, shadow) for line in lines
    ]
    plain = {"dash": "solid", "start_arrow": "none", "end_arrow": "none"}
    deck.apply({"op": "format_shape", "target": at("dot"), "line": plain, "shadow": False})
    assert read(deck, "dot", "line", "shadow") == ({"color": "tx2", "width": 2.5}, "")


def test_clear_brings_back_the_theme(load):
    deck = load(blank())
    deck.apply(
        add(
            "A",
            0,
            0,
            preset="roundRect",
            adjustments={"adj": 1},
            fill="FF0000",
            line={"width": 2},
            shadow=True,
        )
    )
    deck.apply({"op": "format_shape", "target": at("A"), "name": "B", "alt": "Box", "hidden": True})
    assert read(deck, "B", "alt", "flags") == ("Box", "hidden")
    deck.apply(
        {
            "op": "format_shape",
            "target": at("B"),
            "hidden": False,
            "clear": ["fill", "line", "shadow", "adjustments", "alt"],
        }
    )
    assert read(deck, "B", "fill") == "accent1"
    assert not any(read(deck, "B", "line", "shadow", "adjustments", "alt", "flags"))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"fill": "accent1", "clear": ["fill"]},
        {"fill": {"opacity": 0.5}},
        {"fill": {"color": "accent1", "gradient": ["bg1", "tx1"]}},
        {"fill": {"color": "accent1", "angle": 5}},
        {"fill": "red"},
        {"shadow": {"blur": -1}},
    ],
)
def test_contradictions_are_refused(load, fields):
    with refused("INVALID_REQUEST"):
        load(blank(sp(2))).apply({"op": "format_shape", "target": "s1/sh2", **fields})


def test_a_table_is_sent_to_its_own_operations(load):
    with refused("UNSUPPORTED_OPERATION", "format_cells"):
        load(build.sample_deck()).apply({"op": "format_shape", "target": "s2/sh3", "fill": "accent1"})


def test_a_lock_is_protection_but_routine_locks_are_not(load):
    deck = load(blank(sp(2, locks='noGrp="1" noRot="1" noChangeAspect="1"')))
    deck.apply({"op": "place_shape", "target": "s1/sh2", "width": 9, "rotation": 5})
    deck.apply({"op": "format_shape", "target": "s1/sh2", "locked": True})
    for fields in (
        {"op": "place_shape", "x": 5},
        {"op": "delete_shape"},
        {"op": "format_shape", "locked": False},
    ):
        with refused("RISK_BLOCKED", "protection"):
            deck.apply({"target": "s1/sh2", **fields})
    allowed = load(deck.data, allow_risks=["protection"])
    allowed.apply({"op": "format_shape", "target": "s1/sh2", "locked": False})
    assert not read(allowed, "S2", "locked")


def test_copy_format_takes_the_look_and_leaves_text_and_place(load):
    deck = load(blank())
    look = {
        "fill": {"color": "accent2", "brightness": 0.8},
        "line": {"color": "112233", "width": 3},
        "shadow": True,
    }
    deck.apply(
        add("A", 0, 0, text="a", size=11, bold=True, **look),
        add("B", 200, 0, op="add_text_box", text="b"),
        add("C", 0, 99),
    )
    deck.apply(
        {
            "op": "copy_format",
            "target": at("B"),
            "source": at("A"),
            "only": ["fill", "line", "shadow", "text"],
        },
        {"op": "copy_format", "target": at("C"), "source": at("A"), "only": ["line"]},
    )
    assert read(deck, "B", "fill", "line", "shadow") == read(deck, "A", "fill", "line", "shadow")
    assert (box(deck, "B"), deck.xpath("//a:r[a:rPr/@sz=1100][a:rPr/@b=1]/a:t/text()", SLIDE)) == (
        (200, 0, 100, 50),
        ["a", "b"],
    )
    assert read(deck, "C", "fill", "line") == ("accent1", look["line"])


def test_text_frames_read_back_as_sent(load):
    deck = load(blank(sp(2)))
    before = read(deck, "S2", "frame")
    insets = {"left": 1, "top": 2, "right": 3, "bottom": 4}
    choices = zip(
        ["top", "middle", "bottom", "top", "top"],
        ["horizontal", "down", "up", "stacked", "east_asian"],
        ["none", "shrink", "resize", "none", "none"],
        strict=True,
    )
    for anchor, direction, autofit in choices:
        frame = {"insets": insets, "anchor": anchor, "wrap": False, "columns": 2, "column_gap": 6}
        frame |= {"direction": direction, "autofit": autofit}
        deck.apply({"op": "format_text_frame", "target": "s1/sh2", **frame})
        assert read(deck, "S2", "frame") == frame
    deck.apply({"op": "format_text_frame", "target": "s1/sh2", "clear": list(before)})
    assert read(deck, "S2", "frame") == before
    with refused("INVALID_REQUEST", "no room"):
        deck.apply({"op": "format_text_frame", "target": "s1/sh2", "insets": 60})


def test_a_masters_shape_is_listed_once_under_its_owner(load):
    deck = load(blank())
    receipt = deck.apply(add("Band", 0, 0) | {"target": "master1"})
    assert any("s1..s2" in warning for warning in receipt["warnings"])
    assert [(row["at"].split("/")[0], row["flags"]) for row in deck.rows("shapes")] == [
        ("master1", "inherited")
    ]
    assert names(deck, "s2") == ["Band"]


def test_text_filled_with_a_picture_is_copied_to_another_slide(load):
    def pictured(slide):
        _, id_ = slide.part.get_or_add_image_part(io.BytesIO(build.png(8, 8)))
        properties = layout_faults.box(slide, "Filled").text_frame.paragraphs[0].runs[0].font._rPr
        properties.append(xml.make(A.blipFill, None, xml.make(A.blip, {R.embed: id_})))

    driver = load(layout_faults.deck(pictured))
    driver.apply(
        {"op": "add_slide", "after": "s1", "result": "new"},
        {"op": "set_notes", "target": "$new", "text": "These take a relationship id."},
        {"op": "duplicate_shape", "target": "s1/sh3", "to": "$new"},
    )
    ids = [driver.xpath("//a:rPr//a:blip/@r:embed", f"ppt/slides/slide{n}.xml") for n in (1, 2)]
    assert ids == [["rId2"], ["rId3"]]
