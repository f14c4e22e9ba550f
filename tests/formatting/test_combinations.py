import itertools

import pytest

from docpatch.protocol.steps import Steps
from support import build, validator
from support.build import ap, bookmark, control, field, p, r, table
from support.paragraphs import CLOSES, COMMENTS, LEGAL, NOTE, NOTES, OPENS, both_ways

STEPS = [
    {"op": "replace_text", "find": "due", "replace": "payable now"},
    {"op": "format_text", "find": "are", "bold": True, "font": "Georgia"},
    {"op": "set_hyperlink", "find": "Fees are", "url": "https://example.com"},
    {"op": "insert_field", "find": "today", "kind": "date"},
    {"op": "split_paragraph", "find": "or later"},
    {"op": "set_list", "target": "p1", "marker": "(a)"},
    {"op": "format_paragraph", "target": "p1", "alignment": "center"},
]
LAST_STEPS = [
    {"op": "move_paragraph", "target": "p1", "after": "p2"},
    {"op": "delete_paragraph", "target": "p1"},
    {"op": "merge_paragraphs", "target": "p1"},
]
TEXT = "Fees are due today or later"


@pytest.mark.parametrize(("shift", "last"), list(itertools.product((0, 2, 4), LAST_STEPS)))
def test_all_in_one_patch_on_one_paragraph(load, shift, last):
    operations = [*STEPS[shift:], *STEPS[:shift], last]
    word = both_ways(load, build.word(p(TEXT), p("Next"), p("End")), *operations)
    deck = load(build.deck(ap(TEXT) + ap("Next") + ap("End")))
    deck.apply(
        *(own | {k: f"s1/sh3/{own[k]}" for k in ("target", "after") if k in own} for own in operations)
    )
    assert deck.texts("s1/sh3") == ["\n".join(word.texts()).replace("January 1, 2026", "1/1/2026")]


@pytest.mark.parametrize("fonts_first", [True, False])
def test_fonts_are_replaced_in_text_that_is_also_edited(load, fonts_first):
    operations = [STEPS[0], STEPS[2]]
    operations.insert(0 if fonts_first else 2, {"op": "replace_fonts", "find": "Arial", "replace": "Georgia"})
    driver = load(build.word(p(r(TEXT, '<w:rFonts w:ascii="Arial"/>'))))
    driver.apply(*operations)
    assert set(driver.xpath("//w:rFonts/@w:ascii")) == {"Georgia"}


def test_neighbouring_runs_get_their_font_in_one_step(load, monkeypatch):
    ranges, format_ = [], Steps.format
    monkeypatch.setattr(Steps, "format", lambda *own: ranges.append(own[3:5]) or format_(*own))
    fonts = ["Arial"] * 3 + ["Verdana"] + ["Arial"] * 2
    driver = load(build.word(p(*(r("ab", f'<w:rFonts w:ascii="{font}"/>') for font in fonts))))
    driver.apply({"op": "replace_fonts", "target": "p1", "find": "Arial", "replace": "Georgia"})
    assert driver.xpath("//w:rFonts/@w:ascii") == [font.replace("Arial", "Georgia") for font in fonts]
    assert set(ranges) == {(0, 6), (8, 12)}


def test_text_put_after_the_paragraph_before_a_deleted_last_one(load):
    operations = [{"op": "delete_paragraph", "target": "p2"}]
    operations.append({"op": "insert_paragraph_after", "target": "p1", "text": "New"})
    assert both_ways(load, build.word(p("One"), p("Two")), *operations).texts() == ["One", "New"]


@pytest.mark.node
def test_tracked_moves_links_and_deletions_are_valid(load):
    rich = p(
        bookmark("Mark", r("Marked")),
        OPENS,
        control("inline", r("noted")),
        CLOSES,
        NOTE,
        f'<w:fldSimple w:instr="PAGE">{r("1")}</w:fldSimple>',
        "<m:oMath><m:f><m:fPr><m:ctrlPr/></m:fPr><m:num><m:r><m:t>x</m:t></m:r></m:num><m:den/></m:f></m:oMath>",
    )
    blocks = [
        p("First"),
        rich,
        table(["a"]),
        control("block", p("Inside")),
        p("Plain", field("DATE", "x")),
        p(TEXT),
    ]
    driver = load(build.word(*blocks, footnotes=NOTES, comments=COMMENTS))
    driver.apply(
        {"op": "move_paragraph", "target": "p2..p4", "before": "p1"},
        {"op": "move_paragraph", "target": "p5", "before": "p1"},
        *STEPS[:5],
        {"op": "define_style", "name": "Quote", "size": 9, "space_after": 3},
        {"op": "set_properties", "title": "Terms", "company": "Acme", "custom": {"Rate": 1.5}},
        track=LEGAL,
    )
    assert validator.new_errors(driver.path, driver.file) == []


def test_half_of_the_authors_own_link_is_deleted(load):
    link = {"op": "set_hyperlink", "find": "are due", "url": "https://example.com"}
    operations = [link, {"op": "split_paragraph", "find": "due"}, {"op": "delete_paragraph", "target": "p1"}]
    assert both_ways(load, build.word(p(TEXT), p("End")), *operations).texts() == [
        "due today or later",
        "End",
    ]


def test_a_paragraph_joined_across_a_deleted_one_is_deleted_whole(load):
    steps = [("delete_paragraph", "p2"), ("merge_paragraphs", "p1"), ("delete_paragraph", "p1")]
    source = build.word(p("One"), p("Two"), p("Three"), p("End"))
    assert both_ways(load, source, *({"op": op, "target": at} for op, at in steps)).texts() == ["End"]
