"""A writer that does more, or less, than its operation was asked for is caught by the verifier."""

import pytest
from lxml import etree
from pptx.util import Pt

from docpatch.drawing import fills, paragraph
from docpatch.package import xml
from docpatch.package.namespaces import URIS, A, P
from docpatch.slides.motion import effect_order, effects, timeline, timing
from docpatch.slides.objects import insertion, transforms
from docpatch.slides.pages import plain_shapes
from slides.decks import FIRST
from support import build
from support.driver import refused
from support.layout_faults import box, deck


def four_boxes(slide):
    for n in range(4):
        font = box(slide, f"Box {n}", y=150 + 60 * n, height=50).text_frame.paragraphs[0].runs[0].font
        font.bold, font.size = True, Pt(20)


BOXES = deck(four_boxes)
ADD = {"op": "add_animation", "target": "s1/sh6", "effect": "fade"}
REGROUPING = [
    ADD | {"before": "s1/anim3"},
    {"op": "update_animation", "target": "s1/anim3", "trigger": "with_previous"},
    {"op": "move_animation", "target": "s1/anim3", "before": "s1/anim1"},
    {"op": "delete_animation", "target": "s1/anim3"},
    {"op": "delete_shape", "target": "s1/sh5"},
]


@pytest.fixture
def animated(load):
    driver = load(BOXES)
    driver.apply(*(ADD | {"target": f"s1/sh{n}", "trigger": "after_previous"} for n in (3, 4, 5)))
    return driver


def after(monkeypatch, owner, name, damage):
    """Follow each call of a writer with `damage`, which gets the same arguments."""
    writer = getattr(owner, name)

    def faulty(*arguments, **options):
        result = writer(*arguments, **options)
        damage(*arguments)
        return result

    monkeypatch.setattr(owner, name, faulty)


def second_effect(inside):
    return next(
        e for e in inside.getroottree().iter(P.cTn) if e.get("presetID") and timing.shape_id(e) == "4"
    )


def retarget(effect):
    for target in effect.iter(P.spTgt):
        target.set("spid", "3")


def play_first(effect):
    moment = xml.ancestor(xml.parent_of(effect), P.par)
    moment.getparent().insert(0, moment)


def play_with_the_first(effect):
    moment = xml.ancestor(xml.parent_of(effect), P.par)
    moment.getprevious().find(f"*/{P.childTnLst}").append(effect.getparent())
    xml.remove(moment)


DAMAGE = {
    "duration": lambda effect: effect.find(f".//{P.animEffect}//{P.cTn}").set("dur", "5000"),
    "delay": lambda effect: effect.find(f"*/{P.cond}").set("delay", "250"),
    "trigger": lambda effect: effect.set("nodeType", timing.WITH),
    "preset": lambda effect: effect.set("presetID", "2"),
    "behaviour": lambda effect: xml.remove(effect.find(f".//{P.set}")),
    "shape": retarget,
    "dropped": lambda effect: xml.remove(effect.getparent()),
    "order": play_first,
    "group": play_with_the_first,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_another_effect_while_regrouping_is_refused(animated, monkeypatch, damage):
    for operation in REGROUPING:
        with monkeypatch.context() as patched, refused("VERIFICATION_FAILED", "animation"):
            after(patched, effect_order, "rebuild", lambda inside, *_: DAMAGE[damage](second_effect(inside)))
            animated.apply(operation)


@pytest.mark.parametrize("writer", [(effect_order, "append"), (timeline, "_renumber")])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_another_effect_while_adding_one_is_refused(animated, monkeypatch, writer, damage):
    def damaged(*arguments):
        DAMAGE[damage](second_effect(next(filter(etree.iselement, arguments))))

    after(monkeypatch, *writer, damaged)
    with refused("VERIFICATION_FAILED"):
        animated.apply(ADD)


@pytest.mark.parametrize("operation", REGROUPING, ids=lambda operation: operation["op"])
def test_without_damage_the_same_operations_apply(animated, operation):
    assert animated.apply(operation)["verified"]


def test_an_effect_that_changes_while_it_is_moved_is_refused(animated, monkeypatch):
    put_beside = effect_order.put_beside

    def faulty(steps, moved, *others, **options):
        DAMAGE["duration"](moved[0])
        put_beside(steps, moved, *others, **options)

    monkeypatch.setattr(effect_order, "put_beside", faulty)
    with refused("VERIFICATION_FAILED", "an animation changed"):
        animated.apply(REGROUPING[2])


@pytest.mark.parametrize("damage", ["duration", "delay", "preset", "shape"])
def test_a_new_effect_that_is_not_the_one_requested_is_refused(animated, monkeypatch, damage):
    after(monkeypatch, effects, "write", lambda effect, *_: DAMAGE[damage](effect))
    with refused("VERIFICATION_FAILED", "requested"):
        animated.apply(ADD | {"duration": 500})


def test_a_condition_that_comes_to_wait_for_another_node_is_refused(animated, monkeypatch):
    after(monkeypatch, timeline, "_renumber", lambda tree: tree.find(f".//{P.tn}").set("val", "1"))
    with refused("VERIFICATION_FAILED", "renumbered"):
        animated.apply(ADD)


def test_deleting_one_click_that_takes_the_others_with_it_is_refused(load, monkeypatch):
    driver = load(BOXES)
    driver.apply(*(ADD | {"target": f"s1/sh{n}"} for n in (3, 4, 5)))
    after(monkeypatch, effect_order, "rebuild", lambda sequence, *_: sequence.find(P.childTnLst).clear())
    with refused("VERIFICATION_FAILED", "another animation"):
        driver.apply({"op": "delete_animation", "target": "s1/anim1"})


def test_a_lost_build_is_refused(animated, monkeypatch):
    after(
        monkeypatch,
        effect_order,
        "append",
        lambda _, own, __: xml.remove(own.getroottree().find(f".//{P.bldP}")),
    )
    with refused("VERIFICATION_FAILED"):
        animated.apply(ADD)


def test_damage_to_the_animations_for_older_programs_is_refused(animated, load, monkeypatch):
    plain = etree.tostring(animated.xml(FIRST).find(P.timing)).decode()
    root = animated.xml(FIRST)
    forms = f'<mc:Choice xmlns:p14="{URIS["p14"]}" Requires="p14">{plain}</mc:Choice><mc:Fallback>{plain}</mc:Fallback>'
    root.replace(root.find(P.timing), xml.fragment(f"<mc:AlternateContent>{forms}</mc:AlternateContent>"))
    driver = load(build.zipped(animated.members | {FIRST: xml.serialize(root)}))
    driver.apply(ADD)
    plain_copy = timeline._plain_copy

    def faulty(tree):
        DAMAGE["duration"](second_effect(copy := plain_copy(tree)))
        return copy

    monkeypatch.setattr(timeline, "_plain_copy", faulty)
    with refused("VERIFICATION_FAILED", "older programs"):
        driver.apply(ADD | {"effect": "pulse"})


def unbold(element):
    for properties in element.iter(A.rPr):
        properties.attrib.pop("b", None)


def test_grouping_that_loses_formatting_is_refused(load, monkeypatch):
    in_pieces = xml.in_pieces

    def faulty(element):
        if element.tag == P.sp and element in shapes:
            unbold(element)
        return in_pieces(element)

    shapes = []
    after(monkeypatch, insertion, "fresh_id", lambda _, root: shapes.extend(root.iter(P.sp)))
    monkeypatch.setattr(xml, "in_pieces", faulty)
    with refused("VERIFICATION_FAILED"):
        load(BOXES).apply({"op": "group_shapes", "shapes": ["s1/sh3", "s1/sh4"]})


def test_ungrouping_that_loses_formatting_is_refused(load, monkeypatch):
    driver = load(BOXES)
    driver.apply({"op": "group_shapes", "shapes": ["s1/sh3", "s1/sh4"]})
    after(monkeypatch, transforms, "state", lambda shape, _: unbold(shape))
    with refused("VERIFICATION_FAILED"):
        driver.apply({"op": "ungroup_shapes", "target": "s1/sh7"})


def test_a_copy_that_loses_formatting_is_refused(load, monkeypatch):
    after(monkeypatch, plain_shapes, "detach", lambda *arguments: unbold(arguments[-1]))
    with refused("VERIFICATION_FAILED", "the copy lost"):
        load(BOXES).apply({"op": "duplicate_shape", "target": "s1/sh3"})


@pytest.mark.parametrize("op", ["add_text_box", "add_shape"])
def test_a_new_shape_that_says_5000_for_500_is_refused(load, monkeypatch, op):
    make_runs = paragraph.make_runs
    monkeypatch.setattr(
        paragraph, "make_runs", lambda text, like: make_runs(text.replace("500", "5000"), like)
    )
    with refused("VERIFICATION_FAILED", "its text is not"):
        load(BOXES).apply({"op": op, "target": "s1", "text": "Pay 500"})


def test_a_line_that_loses_its_dash_with_a_new_width_is_refused(load, monkeypatch):
    driver, formatting = load(BOXES), {"op": "format_shape", "target": "s1/sh3"}
    driver.apply(formatting | {"line": {"dash": "dot"}})
    after(monkeypatch, fills, "put_line", lambda _, own, __: xml.remove(own.find(f"*/{A.prstDash}")))
    with refused("VERIFICATION_FAILED"):
        driver.apply(formatting | {"line": {"width": 3}})
