import random

import pytest

from support import build, oracle
from support.build import ap, bookmark, control, field, p, r, table
from support.driver import refused
from support.paragraphs import BREAK, CLOSES, COMMENTS, CONTENTS, LEGAL, NOTE, NOTES, OPENS, both_ways


def move(target, **place):
    return {"op": "move_paragraph", "target": target, **place}


def agreement():
    return build.word(
        p("Scope", style="Titre1"),
        p(bookmark("Work", r("The work")), OPENS, " is agreed", CLOSES, NOTE),
        table(["a", "b"]),
        p("Term", style="Titre1"),
        p("One year"),
        footnotes=NOTES,
        comments=COMMENTS,
    )


def test_a_section_moves_with_its_table_bookmark_comment_and_note(load):
    driver = both_ways(load, agreement(), move("h:Term", before="h:Scope"))
    assert driver.texts()[:4] == ["Term", "One year", "Scope", "The work is agreed"]
    driver = load(agreement())
    driver.apply(move("h:Scope", after="p5"), track=LEGAL)
    assert (driver.texts("bm:Work"), len(driver.xpath("//w:commentReference"))) == (["The work"], 1)
    assert driver.xpath("//w:ins//w:t/text()", "word/footnotes.xml") == ["Secret note"]


@pytest.mark.parametrize("edited", ["before", "after", "never"])
def test_rejecting_a_move_takes_its_bookmark_and_comment_back(load, edited):
    driver, change = load(agreement()), {"op": "replace_text", "target": "p2", "find": "is", "replace": "was"}
    operations = (
        [change] * (edited == "before") + [move("h:Scope", after="p5")] + [change] * (edited == "after")
    )
    driver.apply(*operations, track=LEGAL)
    assert "was" not in "".join(driver.xpath("//w:moveTo//w:t/text()"))
    driver.apply({"op": "reject_revisions"})
    assert (driver.texts(), driver.texts("bm:Work")) == (load(agreement()).texts(), ["The work"])
    assert [row["on"] for row in driver.rows("comments")] == [" is agreed"]


def test_a_moved_table_and_control_are_settled_with_the_move(load):
    source = build.word(p("One"), table(["a"]), p("Two", control("tag", r("value"))), p("Three"), p("End"))
    driver = load(source)
    driver.apply(move("p1..p3", after="p4"), track=LEGAL)
    assert [row["kind"] for row in driver.rows("revisions")] == ["move_from", "move_to"]
    driver.apply({"op": "reject_revisions", "target": "rev2"})
    assert oracle.reading(driver.xml()) == oracle.reading(load(source).xml()) and not driver.rows("revisions")


def test_a_moved_chart_has_a_part_of_its_own(load):
    driver = load(build.word(p("One"), p("Two"), p("End")))
    series = [{"name": "Fees", "values": [1]}]
    driver.apply({"op": "add_chart", "target": "p1", "kind": "pie", "categories": ["a"], "series": series})
    driver.apply(move("p2", after="p3"), track=LEGAL)
    driver.apply({"op": "accept_revisions"})
    assert (
        len(driver.rows("charts"))
        == sum("charts/chart" in name and "rels" not in name for name in driver.members)
        == 1
    )


def test_a_paragraph_before_a_table_leaves_nothing_when_its_move_is_rejected(load):
    source = build.word(p("One", control("tag", r("value"))), p("Two"), table(["a"]), p("End"))
    driver = load(source)
    driver.apply(move("p1", after="p2"), {"op": "reject_revisions"}, track=LEGAL)
    assert driver.texts() == load(source).texts()


@pytest.mark.parametrize("first", [move("p1", after="p2"), {"op": "merge_paragraphs", "target": "p1"}])
@pytest.mark.parametrize(
    "then",
    [
        {"op": "replace_text", "find": "One", "replace": "First"},
        {"op": "format_paragraph", "alignment": "center"},
        {"op": "set_list", "kind": "bullet"},
        {"op": "add_note", "text": "Note"},
        {"op": "add_table", "rows": [["a"]]},
        {"op": "insert_paragraph_after", "text": "New"},
        {"op": "merge_paragraphs", "separator": "+"},
        {"op": "move_paragraph", "after": "p3"},
        {"op": "delete_paragraph"},
    ],
    ids=lambda operation: operation["op"],
)
def test_a_moved_or_joined_paragraph_keeps_its_address_under_tracking(load, first, then):
    both_ways(load, build.word(p("One"), p("Two"), p("Three"), p("End")), first, then | {"target": "p1"})


def test_paragraphs_that_a_tracked_change_joins_read_as_one(load):
    driver = load(build.word(table([p("One") + p("Two") + p("Three")]), p("End")))
    driver.apply(
        {"op": "merge_paragraphs", "target": "p1"}, {"op": "delete_paragraph", "target": "p3"}, track=LEGAL
    )
    assert driver.texts("t1/r1/c1") == ["One Two"]
    driver.apply({"op": "replace_text_range", "target": "t1/r1/c1", "range": [4, 7], "text": "more"})
    assert driver.texts("t1/r1/c1") == ["One more"]


@pytest.mark.parametrize("target", ["p2", "h:Scope"])
@pytest.mark.parametrize(
    "operation",
    [{"op": "insert_paragraph_after", "text": ["", "New"]}, {"op": "add_table", "rows": [["New"]]}],
)
def test_what_follows_a_sections_last_text_stays_in_the_section(load, target, operation):
    source = build.word(p("Scope", style="Titre1"), p("Last", properties=BREAK), p("Term", style="Titre1"))
    driver = both_ways(load, source, operation | {"target": target})
    assert driver.xpath("//w:p[w:pPr/w:sectPr]/following::w:t/text()") == ["Term"]


@pytest.mark.parametrize(("words", "new"), [(("End", "note"), "Other"), (("Below", ""), "Down here")])
def test_new_words_take_the_same_side_of_a_note_reference_when_tracked(load, words, new):
    source = build.word(p(r(words[0]), NOTE, r(words[1])), footnotes=NOTES)
    both_ways(load, source, {"op": "replace_paragraph_text", "target": "p1", "text": new})


def test_a_tracked_move_of_plain_paragraphs_is_a_move(load):
    driver = load(build.word(p("One"), p("Two"), p("Three")))
    driver.apply(move("p1", after="p2"), track=LEGAL)
    assert driver.xpath("//w:moveFrom//w:t/text()|//w:moveTo//w:t/text()") == ["One", "One"]
    assert (
        driver.xpath("//w:moveFromRangeStart/@w:name") == driver.xpath("//w:moveToRangeStart/@w:name") != []
    )
    driver.apply({"op": "reject_revisions"})
    assert driver.texts() == ["One", "Two", "Three"]


def test_a_section_break_and_half_a_bookmark_stay(load):
    start, end = bookmark("Terms", "|").split("|")
    source = build.word(p(start, "One"), p("Two", end, properties=BREAK), p("Three"), p("Four"))
    driver = both_ways(load, source, move("p2", after="p3"))
    assert (driver.texts(), driver.texts("bm:Terms")) == (["One", "Three", "Two", "Four"], ["One"])
    assert driver.xpath("//w:p[w:pPr/w:sectPr]//w:t/text()") == ["One"]


@pytest.mark.parametrize(
    ("operation", "code"),
    [
        (move("p1..p3", after="p5"), "UNSUPPORTED_OPERATION"),
        (move("p1", after="fn1/p1"), "UNSUPPORTED_OPERATION"),
        (move("h:Scope", after="p2"), "INVALID_REQUEST"),
        (move("p1"), "INVALID_REQUEST"),
        ({"op": "merge_paragraphs", "target": "p2..p3"}, "UNSUPPORTED_OPERATION"),
        ({"op": "merge_paragraphs", "target": "p6"}, "INVALID_REQUEST"),
        ({"op": "split_paragraph", "target": "p1"}, "INVALID_REQUEST"),
    ],
)
def test_what_cannot_be_rearranged_is_refused(load, operation, code):
    with refused(code):
        load(agreement()).apply(operation)


def test_splitting_keeps_looks_and_names_the_second_half(load):
    splitting = {"op": "split_paragraph", "find": "late", "result": "rest"}
    styling = {"op": "format_paragraph", "target": "$rest", "style": "Quote"}
    driver = both_ways(load, build.word(p("Pay ", r("now or late", "b")), p("End")), splitting, styling)
    assert [oracle.styled(own) for own in driver.xpath("//w:p")] == ["Pay **now or **", "**late**", "End"]


def test_merging_spaces_words_and_keeps_the_first_format(load):
    start, end = bookmark("Second", "|").split("|")
    source = build.word(
        p("One", style="Quote"), start, p("two ", end), p("三"), p("四", style="Titre1"), p("End")
    )
    driver = both_ways(load, source, {"op": "merge_paragraphs", "target": "p1..p4"})
    assert [(row["text"], row["style"]) for row in driver.rows()] == [("One two 三四", "Quote"), ("End", "")]
    assert driver.texts("bm:Second") == ["two "]


def test_slide_paragraphs_move_within_a_shape_and_to_another_slide(load):
    driver = load(build.deck(ap("One") + ap("Two") + ap("Three"), ap("Other")))
    driver.apply({"op": "set_hyperlink", "find": "Two", "url": "https://example.com"})
    driver.apply(move("s1/sh3/p1", after="s1/sh3"), move("s1/sh3/p2", before="s2/sh3/p1"))
    assert driver.texts("s1/sh3", "s2/sh3") == ["Three\nOne", "Two\nOther"]
    assert [name for name, data in driver.members.items() if b"example.com" in data] == [
        "ppt/slides/_rels/slide2.xml.rels"
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_tracked_deletion_or_move_equals_the_direct_one(load, seed):
    pick = random.Random(seed)
    kinds = [
        p("Plain"),
        p("Quoted", style="Quote"),
        p(bookmark("Mark", r("Marked")), OPENS, "noted", CLOSES, NOTE),
        table(["a", p("b") + p("c")]) + p("Below"),
        control("tag", p("Inside")),
        p(field("PAGE", "1"), build.inserted(r("new")), build.deleted("old")),
        "".join(CONTENTS),
    ]
    pick.shuffle(kinds)
    source = build.word(*kinds, p("End"), footnotes=NOTES, comments=COMMENTS)
    loose = [
        row["at"].partition("#")[0] for row in load(source).rows() if not row["cell"] and row["at"][0] == "p"
    ]
    first, last = sorted(pick.sample(range(len(loose)), 2))
    target, outside = f"{loose[first]}..{loose[last]}", loose[:first] + loose[last + 1 :]
    operation = move(target, before=pick.choice(outside)) if outside and seed % 2 else None
    operation = operation or {"op": "delete_paragraph", "target": target}
    direct, accepted, rejected = load(source), load(source), load(source)
    direct.apply(operation, track=False)
    accepted.apply(operation, {"op": "accept_revisions"}, track=LEGAL)
    rejected.apply(operation, track=LEGAL)
    rejected.apply({"op": "reject_revisions", "author": "Legal"})
    assert oracle.reading(accepted.xml()) == oracle.reading(oracle.resolved(direct.xml(), accept=True))
    assert oracle.reading(rejected.xml()) == oracle.reading(load(source).xml())


def test_a_cell_that_loses_its_only_paragraph_keeps_its_format(load):
    source = build.word(p("One"), table([p("Cell", style="Quote"), "b"]), p("End"))
    driver = both_ways(load, source, move("p2", before="p1"))
    assert driver.xpath("//w:tc//w:pStyle/@w:val") == ["Quote"]


def test_a_moved_picture_in_the_older_format_gets_an_id_of_its_own(load):
    picture = '<w:r><w:pict><v:shape id="_x0000_i1025"/></w:pict></w:r>'
    driver = load(build.word(p("One", picture), p("Two"), p("End")))
    driver.apply(move("p1", after="p2"), track=LEGAL)
    assert driver.xpath("//v:shape/@id") == ["_x0000_i1025", "_x0000_i1026"]


def test_clauses_that_a_tracked_change_joins_have_one_number(load):
    driver = load(build.word(p("One"), p("Two"), p("Three")))
    driver.apply({"op": "set_list", "target": "p1..p3", "marker": "1."})
    driver.apply({"op": "merge_paragraphs", "target": "p1"}, track=LEGAL)
    assert [row["label"] for row in driver.rows()] == ["1.", "", "2."]


def test_a_merge_passes_over_a_paragraph_whose_deletion_is_tracked(load):
    operations = [
        {"op": "delete_paragraph", "target": "p2"},
        {"op": "merge_paragraphs", "target": "p1", "separator": "; "},
    ]
    source = build.word(p(r("One", "b")), p(r("Two", "i")), p("Three"), p("End"))
    assert both_ways(load, source, *operations).texts() == ["One; Three", "End"]


def test_a_bookmark_around_whole_paragraphs_goes_back_with_them(load):
    marked = '<w:bookmarkStart w:id="9" w:name="Work"/>' + p("One") + '<w:bookmarkEnd w:id="9"/>'
    driver = load(build.word(p("First"), marked, p("Two"), p("End")))
    driver.apply(move("p2", after="p3"), track=LEGAL)
    driver.apply({"op": "reject_revisions"})
    assert driver.texts("bm:Work") == ["One"]


@pytest.mark.parametrize(
    "operation", [move("p1", after="p4"), {"op": "merge_paragraphs", "target": "p1", "separator": "; "}]
)
def test_text_that_runs_on_into_an_emptied_paragraph_counts_as_one_with_it(load, operation):
    mark = '<w:rPr><w:del w:id="{}" w:author="Counsel"/></w:rPr>'
    struck = p(build.deleted("Two"), properties=mark.format(2))
    driver = both_ways(
        load, build.word(p("One", properties=mark.format(1)), struck, p(), p("Next"), p("End")), operation
    )
    driver.apply({"op": "accept_revisions"})
    assert driver.texts() == (["Next", "One", "End"] if "after" in operation else ["One; Next", "End"])
