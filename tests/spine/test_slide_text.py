"""Text edits and addresses in decks."""

import pytest

from support import build, corpus, oracle
from support.build import ap, deck
from support.driver import refused

SLIDE = "ppt/slides/slide1.xml"
NUMBER = '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:rPr/><a:t>1</a:t></a:fld>'


def styled(driver):
    return [oracle.styled(each) for each in oracle.paragraphs(driver.xml(SLIDE))[1:]]


def set_body(text):
    return {"op": "replace_shape_text", "target": "s1/body", "text": text}


def test_each_word_keeps_its_look(load):
    driver = load(deck(ap(("bold", 'b="1"'), ", ", ("italic", 'i="1"'), " and plain")))
    driver.apply(set_body("bold,\vslanted or plain"))
    assert styled(driver) == ["**bold**,\v*slanted* or plain"]


def test_paragraphs_that_stay_keep_their_level(load):
    driver = load(deck(ap("Top") + ap("Gone") + ap("Inner point", properties='<a:pPr lvl="1"/>')))
    driver.apply(
        set_body(
            ["Top", "Inner point, changed", {"runs": [{"text": "New", "bold": True}], "level": 2}, "Last"]
        )
    )
    assert styled(driver) == ["Top", "Inner point, changed", "**New**", "Last"]
    assert driver.xpath("//a:p[a:r/a:t='New']/a:pPr/@lvl", SLIDE) == ["2"]


def test_a_dropped_paragraph_takes_its_formatting_with_it(load):
    driver = load(deck(ap("Top") + ap(("Gone", 'b="1"')) + ap(("Inner point", 'i="1"'))))
    driver.apply(set_body("Top\nInner point, changed"))
    assert styled(driver) == ["Top", "*Inner point, changed*"]


def test_emptied_text_remembers_its_look_and_runs_precede_the_end_mark(load):
    driver = load(deck(ap(("Old", 'b="1"'))))
    driver.apply(set_body(""))
    driver.apply(set_body("New"))
    assert styled(driver) == ["**New**"]
    assert [oracle.name(child) for child in driver.xpath("//a:p", SLIDE)[1]] == ["r", "endParaRPr"]


def test_a_field_is_kept_and_its_result_refused(load):
    driver = load(deck(ap("Page ", NUMBER)))
    with refused("UNSUPPORTED_OPERATION", "slidenum"):
        driver.apply(set_body("Page 2"))
    driver.apply(set_body("Slide 1 of 9"))
    assert driver.xpath("//a:fld/a:t/text()", SLIDE) == ["1"]


def test_addresses(load):
    driver = load(build.sample_deck())
    assert driver.texts("s1/title", "s1/sh3/p2", "s1/sh3/p1/run2", "s1/notes", "s2/name:Table 2/r2/c1..r2/c2") == [
        "Results this quarter", "Costs are flat", " by a tenth", "Speak slowly here", "Cell 3", "Cell 4",
    ]  # fmt: skip
    with refused("TARGET_NOT_FOUND") as answer:
        driver.texts("s1/sh99")
    assert [name for _, name in answer["shapes"]] == ["Title 1", "Content Placeholder 2"]


def test_a_slides_check_outlives_edits_and_covers_what_is_inside(load):
    driver = load(deck(ap("a"), ap("a")))
    slide, shape = driver.address("s1"), driver.address("s1/body")
    assert shape[-4:] != driver.address("s2/body")[-4:]
    driver.apply(set_body("b") | {"target": f"{slide}/body"}, checked=True)
    assert driver.address("s1") == slide
    with refused("STALE_TARGET"):
        driver.apply(set_body("c") | {"target": shape}, checked=True)


def test_a_repeated_shape_id_is_ambiguous_until_a_check_settles_it(load):
    members = build.unzipped(deck(ap("Body")))
    members[SLIDE] = members[SLIDE].replace(b'id="3"', b'id="2"')
    driver = load(build.zipped(members))
    with refused("AMBIGUOUS_TARGET") as answer:
        driver.texts("s1/sh2")
    assert driver.texts(*answer["candidates"]) == ["Title 1", "Body"]
    (found,) = driver.document.search("Body")["rows"]
    assert found[0].startswith("s1/sh2/p1#") and driver.texts(found[0]) == ["Body"]
    driver.apply({"op": "replace_paragraph_text", "target": found[0], "text": "New"}, checked=True)
    assert driver.texts("s1") == ["Title 1", "New"]


def test_notes_and_tables_are_covered_and_charts_reported(load):
    driver = load(build.sample_deck())
    driver.apply(
        {"op": "replace_text", "find": "slowly", "replace": "up"},
        {"op": "replace_text", "find": "Cell 4", "replace": "Mid"},
    )
    assert driver.texts("s1/notes", "s2/table/r2/c2") == ["Speak up here", "Mid"]
    with refused("COUNT_MISMATCH", "can change. Found in s3/sh3"):
        driver.apply({"op": "replace_text", "find": "North", "replace": "East"})


def test_a_deck_has_no_tracked_changes(load):
    with refused("UNSUPPORTED_OPERATION", "track"):
        load(deck(ap("a"))).apply(set_body("b"), track={"author": "Us"})


@pytest.mark.corpus
def test_smartart_changes_in_its_data_and_its_drawing(load):
    tried = 0
    for path in corpus.files("pptx", "smartart"):
        driver = load(path, allow_risks=["signature", "protection"])
        drawn = b"".join(data for name, data in driver.members.items() if "diagrams/drawing" in name)
        for part in (name for name in driver.members if "diagrams/data" in name and name.endswith(".xml")):
            text = max(map(oracle.text, oracle.paragraphs(driver.xml(part))), key=len, default="")
            if text.strip() and text.encode() in drawn:
                driver.apply(
                    {"op": "replace_text", "find": text, "replace": text + " Zqx", "expect_count": "all"}
                )
                counts = [
                    sum(d.count(b"Zqx") for n, d in driver.members.items() if kind in n)
                    for kind in ("diagrams/data", "diagrams/drawing")
                ]
                assert 0 < counts[0] <= counts[1], path.name
                tried += 1
                break
    assert tried > 3


def test_a_paragraph_is_merged_twice_in_one_patch(load):
    deck = load(build.sample_deck())
    deck.apply(*[{"op": "merge_paragraphs", "target": "s1/sh3/p1", "separator": "; "}] * 2)
    assert deck.texts("s1/sh3") == ["Revenue is up by a tenth; Costs are flat; Hiring goes on"]
