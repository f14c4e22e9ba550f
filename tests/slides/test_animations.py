import re
from typing import get_args

import pytest
from lxml import etree

from docpatch.formats import open_model
from docpatch.package import xml
from docpatch.package.package import Package
from docpatch.protocol.steps import Steps
from docpatch.slides.motion import effect_order, effects, timing
from docpatch.verify.replay import Replay
from slides.decks import FIRST, changed, markup, numbered, replaced
from support import build, corpus, validator
from support.driver import refused

BODY = build.ap("One") + build.ap("Under", properties='<a:pPr lvl="1"/>') + "<a:p/>" + build.ap("Two")
BUILD = {"op": "add_animation", "target": "s1/body", "effect": "fade", "paragraphs": "all"}
TITLE = {"op": "add_animation", "target": "s1/title", "effect": "fade"}


def steps(deck, *targets):
    """What each animation shows, with "+" before one that needs no click."""
    rows = deck.rows("animations", *targets, fields=["text", "trigger"])
    return [("" if row["trigger"] == "on_click" else "+") + row["text"] for row in rows]


def shown(deck, *fields):
    return [tuple(row[field] for field in fields) for row in deck.rows("animations")]


def test_bullets_come_one_by_one_with_their_sub_bullets(load):
    deck = load(build.deck(BODY))
    deck.apply(BUILD)
    assert steps(deck) == ["One", "+Under", "Two"]
    assert deck.xpath("//p:bldP[@spid=3][@grpId=0]/@build", FIRST) == ["p"]
    ids = deck.xpath("//p:cTn/@id", FIRST)
    assert ids == [str(number + 1) for number in range(len(ids))]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([{"op": "insert_paragraph_before", "target": "s1/body/p1", "text": "New"}], "New One +Under Two"),
        ([{"op": "insert_paragraph_after", "target": "s1/body/p2", "text": "New"}], "One +Under +New Two"),
        ([{"op": "replace_shape_text", "target": "s1/body", "text": "Two"}], "Two"),
        ([{"op": "delete_paragraph", "target": "s1/body/p2"}], "One Two"),
        ([{"op": "move_paragraph", "target": "s1/body/p4", "before": "s1/body/p1"}], "Two One +Under"),
        (
            [
                {"op": "insert_paragraph_after", "target": "s1/body/p4", "text": "Last"},
                {"op": "insert_paragraph_before", "target": "s1/body/p1", "text": "First"},
            ],
            "First One +Under Two Last",
        ),
    ],
)
def test_a_build_follows_its_paragraphs(load, edits, expected, together):
    deck = load(build.deck(BODY))
    for patch in [[BUILD, *edits]] if together else [[BUILD], edits]:
        deck.apply(*patch)
    assert steps(deck) == expected.split()


def test_a_build_follows_on_a_slide_copied_in_the_same_patch(load):
    deck = load(build.deck(BODY))
    deck.apply({"op": "add_animation", "target": "s1/body/p4", "effect": "appear"})
    deck.apply(
        {"op": "duplicate_slide", "target": "s1", "result": "copy"},
        {"op": "insert_paragraph_before", "target": "$copy/body/p1", "text": "New"},
    )
    assert steps(deck, "s2") == ["Two"]


def test_whole_and_paragraph_entrances_conflict(load):
    whole = {**TITLE, "target": "s1/body"}
    for first, second in ((BUILD, whole), (whole, BUILD)):
        with refused("INVALID_REQUEST", "already enters"):
            load(build.deck(BODY)).apply(first, second)
    deck = load(build.deck(BODY))
    deck.apply(BUILD, {**whole, "kind": "exit"})
    assert deck.xpath("//p:bldP/@grpId", FIRST) == ["0", "1"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"direction": "left"}, "no direction"),
        ({"effect": "fly", "direction": "vertical"}, "bottom or left"),
        ({"effect": "spin", "kind": "exit"}, "emphasis"),
        ({"effect": "appear", "duration": 500}, "no time"),
        ({"angle": 90}, "spin"),
    ],
)
def test_contradictions_are_refused(load, fields, words):
    with refused("INVALID_REQUEST", words):
        load(build.deck(BODY)).apply({**TITLE, **fields})


def test_effects_that_need_no_click_start_when_those_before_them_end(load):
    deck = load(build.deck(BODY))
    spin = {**TITLE, "effect": "spin", "trigger": "after_previous"}
    deck.apply({**TITLE, "trigger": "with_previous", "duration": 600, "delay": 100}, spin)
    click = "//p:cTn[@nodeType='mainSeq']/*/p:par/p:cTn"
    assert deck.xpath(f"{click}/p:stCondLst/p:cond[@evt='onBegin']/p:tn/@val", FIRST) == ["2"]
    assert deck.xpath(f"{click}/*/p:par/p:cTn/p:stCondLst/*/@delay", FIRST) == ["0", "700"]
    deck.apply({"op": "update_animation", "target": "s1/anim1", "duration": 1000, "trigger": "on_click"})
    assert deck.xpath(f"{click}/*/p:par/p:cTn/p:stCondLst/*/@delay", FIRST) == ["0", "1100"]
    assert not deck.xpath("//p:tn", FIRST)


def test_timing_without_a_main_sequence_gains_one_and_keeps_its_triggers(load):
    deck = load(build.deck(BODY))
    deck.apply({**TITLE, "trigger_shape": "s1/body"})
    deck.apply({**TITLE, "effect": "grow"})
    assert [(effect, at[:6]) for effect, at in shown(deck, "effect", "trigger_shape")] == [
        ("grow", ""),
        ("fade", "s1/sh3"),
    ]


def test_animations_are_placed_moved_and_deleted_by_the_addresses_that_were_read(load):
    deck = load(build.deck(BODY))
    deck.apply(BUILD)
    deck.apply(
        {**TITLE, "before": "s1/anim1"},
        {**TITLE, "effect": "pulse", "after": "s1/anim3"},
        {"op": "move_animation", "target": "s1/anim3", "before": "s1/anim1"},
        {"op": "delete_animation", "target": "s1/anim2"},
    )
    assert steps(deck) == ["Title 1", "Two", "One", "Title 1"]
    deck.apply({"op": "delete_animation", "target": "s1/title"})
    assert deck.xpath("//p:bldP/@spid", FIRST) == ["3"]
    deck.apply({"op": "delete_animation", "target": "s1"})
    assert len(deck.xpath("//p:timing//*", FIRST)) == 3


def test_unknown_effects_are_reported_and_kept(load):
    deck = load(build.deck(BODY))
    deck.apply(TITLE)
    deck = load(replaced(deck.data, FIRST, 'presetID="10"', 'presetID="77"'))
    deck.apply(BUILD, {"op": "update_animation", "target": "s1/anim1", "duration": 900})
    assert shown(deck, "effect", "duration", "note")[0] == ("preset 77", 900, "unknown effect; kept as it is")
    with refused("UNSUPPORTED_OPERATION", "kept, not edited"):
        deck.apply({"op": "update_animation", "target": "s1/anim1", "direction": "left"})


def test_an_update_keeps_what_it_does_not_name(load):
    deck = load(build.deck(BODY))
    deck.apply({**TITLE, "effect": "grow", "scale": 2, "duration": 800})
    deck.apply({"op": "update_animation", "target": "s1/anim1", "effect": "grow", "kind": "emphasis"})
    assert (deck.xpath("//p:by/@x", FIRST), shown(deck, "duration")) == (["200000"], [(800,)])


def test_timing_stored_in_two_forms_stays_in_step(load):
    def wrap(presentation):
        tree = '<p:timing><p:tnLst><p:par><p:cTn id="1" nodeType="tmRoot"/></p:par></p:tnLst></p:timing>'
        forms = f'<mc:Choice Requires="a">{tree}</mc:Choice><mc:Fallback>{tree}</mc:Fallback>'
        presentation.slides[0].element.append(markup(f"<mc:AlternateContent>{forms}</mc:AlternateContent>"))

    deck = load(changed(build.deck(BODY), wrap))
    deck.apply(TITLE)
    assert (len(steps(deck)), deck.xpath("//p:cTn/@presetID", FIRST)) == (1, ["10", "10"])


def every_effect():
    for name in get_args(effects.Name):
        usual = effects.chosen(name, None, None).kind
        for kind in ["entrance", "exit"] if usual == "entrance" else [usual] * (name != "move"):
            for direction in effects.directions(name) or [None]:
                extra = {"spin": {"angle": 90}, "grow": {"scale": 2}, "font_color": {"color": "FF0000"}}
                yield {"effect": name, "kind": kind, "direction": direction, **extra.get(name, {})}


def test_every_effect_reads_back_as_it_was_asked_for(load):
    deck, wanted = load(build.deck(BODY)), list(every_effect())
    deck.apply(*({**TITLE, **each, "trigger": "on_click"} for each in wanted))
    expected = [(each["effect"], each["kind"], each["direction"] or "") for each in wanted]
    assert shown(deck, "effect", "kind", "direction") == expected
    change = {"op": "update_animation", "trigger": "with_previous"}
    deck.apply(*({**change, "target": f"s1/anim{n}", **each} for n, each in enumerate(reversed(wanted), 1)))
    assert shown(deck, "effect", "kind", "direction") == expected[::-1]


@pytest.mark.node
def test_every_effect_is_valid(load):
    deck = load(build.deck(BODY))
    deck.apply(*({**TITLE, **each} for each in every_effect()), BUILD, {**TITLE, "trigger_shape": "s1/body"})
    assert validator.new_errors(deck.path, deck.file) == []


def outline(element):
    """Markup without ids and without the start conditions of 0 that older versions spell out."""
    text = re.sub(r' xmlns:\w+="[^"]*"| id="[^"]*"', "", etree.tostring(element, method="c14n").decode())
    return text.replace('<p:stCondLst><p:cond delay="0"></p:cond></p:stCondLst>', "")


SAVED_BY_POWERPOINT = [
    "msworkshop-intro-git-github-version-control-slides.pptx",
    "officeimo-PowerPointAdvancedRoadmap.pptx",
    "oxsdk-typical.pptx",
    "poi-2411-Performance_Up.pptx",
    "poi-ca.ubc.cs.people__emhill_presentations_HowWeRefactor.pptx",
]


def real_sequences():
    for name in SAVED_BY_POWERPOINT:
        with Package(corpus.FOLDER / "pptx" / name) as package:
            for part in package.related(package.main, "slide"):
                yield from timing.sequences(timing.of(package.xml(part)))


@pytest.mark.corpus
def test_effects_are_written_as_powerpoint_wrote_them():
    same = set()
    for effect in (effect for sequence in real_sequences() for effect in timing.effects(sequence)):
        if (known := effects.read(effect)).name and known.kind != "emphasis":
            ours = effect_order.new_effect(timing.CLICK)
            effects.write(ours, known, effect.find(".//{*}tgtEl"), timing.duration_ms(effect), "")
            if outline(ours.find("{*}childTnLst")) == outline(effect.find("{*}childTnLst")):
                same.add(known[:2])
    entrances = {("entrance", name) for name in ("appear", "fade", "fly", "wipe", "dissolve")}
    assert same >= entrances | {("exit", name) for name in ("appear", "fade", "split")}


@pytest.mark.corpus
def test_sequences_are_grouped_and_timed_as_powerpoint_did():
    def groups(sequence):
        clicks = sequence.findall("{*}childTnLst/*/{*}cTn")
        nodes = [node for click in clicks for node in (click, *click.findall("{*}childTnLst/*/{*}cTn"))]
        return [(outline(node[0]), len(node[1])) for node in nodes]

    package = Package(build.sample_deck(), editable=True)
    steps, compared = Steps(open_model(package), Replay(package), None), 0
    for theirs in real_sequences():
        if theirs.find(".//{*}iterate") is None and timing.effects(theirs):
            ours = xml.clone(theirs)
            effects = timing.effects(ours)
            effect_order.arrange(steps, ours, effects, effects, effects)
            assert groups(ours) == groups(theirs)
            compared += 1
    assert compared > 30


def test_a_shape_takes_its_animations_to_another_slide(load):
    deck = load(numbered(2))
    deck.apply(
        {"op": "add_text_box", "target": "s1", "text": ["One", "Two"], "name": "List"},
        BUILD | {"target": "s1/name:List"},
        TITLE | {"target": "s1/name:List", "effect": "spin", "trigger_shape": "s1/title"},
        TITLE,
        TITLE | {"target": "s2/title"},
    )
    deck.apply({"op": "move_shape", "target": "s1/name:List", "to": "s2"})
    assert (steps(deck, "s1"), steps(deck, "s2")) == (["Title 1"], ["Title 2", "One", "Two", "One\nTwo"])
    assert deck.xpath("//p:bldP/@build", "ppt/slides/slide2.xml") == ["p"]
