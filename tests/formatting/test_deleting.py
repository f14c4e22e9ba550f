import pytest

from support import build, oracle
from support.build import bookmark, control, field, p, r, table
from support.driver import refused
from support.paragraphs import BREAK, CLOSES, COMMENTS, CONTENTS, LEGAL, NOTE, NOTES, OPENS, both_ways


def delete(target):
    return {"op": "delete_paragraph", "target": target}


def test_a_section_goes_with_its_tables_and_controls(load):
    source = build.word(
        p("Scope", style="Titre1"), table(["a", "b"]), control("c", p("Inner")), p("Term", style="Titre1")
    )
    driver = both_ways(load, source, delete("h:Scope"))
    assert (driver.texts(), driver.xpath("//w:tbl|//w:sdt")) == (["Term"], [])


def test_deleted_content_leaves_the_file(load):
    link = f'<Relationship Id="web" Type="{build.OFFICE}/hyperlink" Target="http://secret" TargetMode="External"/>'
    doomed = p(OPENS, "Secret", CLOSES, NOTE, f'<w:hyperlink r:id="web">{r("here")}</w:hyperlink>')
    source = build.word(doomed, p("Stays"), footnotes=NOTES, comments=COMMENTS, links=link)
    driver = both_ways(load, source, delete("p1"))
    assert [name for name, data in driver.members.items() if b"secret" in data.lower()] == []


def test_a_tracked_deletion_marks_the_note_too(load):
    driver = load(build.word(p("Gone", NOTE), p("Stays"), footnotes=NOTES))
    driver.apply(delete("p1"), track=LEGAL)
    assert driver.xpath("//w:del//w:delText/text()", "word/footnotes.xml") == ["Secret note"]


@pytest.mark.parametrize("target", ["p1", "p2"])
def test_a_comment_stays_while_some_of_its_text_does(load, target):
    source = build.word(p(OPENS, "One"), p("Two", CLOSES), p("Three"), comments=COMMENTS)
    driver = both_ways(load, source, delete(target))
    found = [oracle.name(e) for e in driver.xpath("//*[@w:id='5']")]
    assert found == ["commentRangeStart", "commentRangeEnd", "commentReference"]


def test_a_bookmark_keeps_what_is_left_of_its_text(load):
    start, end = bookmark("Terms", "|").split("|")
    driver = both_ways(
        load, build.word(p(start, "One"), p("Two"), p("Three", end), p("Four")), delete("p1"), delete("p3")
    )
    assert driver.texts("bm:Terms") == ["Two"]


def test_a_lost_bookmark_that_is_referred_to_leaves_plain_text(load):
    link = f'<w:hyperlink w:anchor="Terms">{r(" here")}</w:hyperlink>'
    references = p(field("REF terms \\h", "One"), link, field('HYPERLINK \\l "Terms"', " too"))
    source = build.word(p(bookmark("Terms", r("One"))), references, p(field("PAGE", "1")))
    driver = both_ways(load, source, delete("p1"))
    assert driver.texts() == ["One here too", "1"]
    assert [own.text.strip() for own in driver.xpath("//w:instrText|//w:hyperlink")] == ["PAGE"]
    (warning,) = load(source).apply(delete("p1"), track=LEGAL)["warnings"]
    assert "now plain text, which may need rewording: Terms" in warning
    assert driver.xpath("//w:bookmarkStart|//w:bookmarkEnd") == []


def test_a_bookmark_that_the_patch_makes_again_is_not_lost(load):
    driver = load(build.word(bookmark("Terms", p("One")), p(field("REF Terms \\h", "One")), p("One")))
    receipt = driver.apply(delete("p1"), {"op": "add_bookmark", "target": "p3", "name": "Terms"})
    assert "deleted bookmarks" not in str(receipt.get("warnings"))


@pytest.mark.parametrize("target", ["p1", "p2", "p3"])
def test_a_field_that_crosses_paragraphs_stays_whole(load, target):
    driver = both_ways(load, build.word(*CONTENTS, p("After")), delete(target))
    assert driver.xpath("//w:fldChar/@w:fldCharType|//w:instrText/text()") == [
        "begin",
        "TOC",
        "separate",
        "end",
    ]


def test_a_cell_keeps_a_paragraph_and_tables_stay_apart(load):
    source = build.word(table([p("a") + p("b"), "c"]), p("Between"), table(["d"]), p("End"))
    driver = both_ways(load, source, delete("p1..p2"), delete("p4"), delete("p5"))
    assert (driver.texts(), len(driver.xpath("//w:tbl"))) == (["", "c", "", "", "End"], 2)


@pytest.mark.parametrize("targets", [("p2", "p3"), ("p3", "p2"), ("p2..p3",)])
def test_the_last_paragraphs_go_in_any_order(load, targets):
    source = build.word(p("One", style="Quote"), p("Two"), p("Three", style="Titre1"))
    assert both_ways(load, source, *map(delete, targets)).texts() == ["One"]


def test_a_section_break_outlives_its_paragraph(load):
    driver = both_ways(load, build.word(p("One"), p("Two", properties=BREAK), p("Three")), delete("p2"))
    assert driver.xpath("//w:p[w:pPr/w:sectPr/w:pgSz]//w:t/text()") == ["One"]


def test_a_whole_section_hands_its_header_on(load):
    first = '<w:sectPr><w:headerReference w:type="first" r:id="header"/></w:sectPr>'
    driver = load(build.word(p("Cover", properties=first), p("Body"), header=p("Head")))
    driver.apply(delete("p1"))
    assert sorted(driver.xpath("//w:sectPr/w:headerReference/@w:type")) == ["default", "first"]


def test_the_authors_own_insertion_simply_goes(load):
    driver = load(build.word(p("One"), p("Two")))
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "New"}, track=LEGAL)
    driver.apply(delete("p2"), track=LEGAL)
    assert (driver.texts(), driver.xpath("//w:ins|//w:del")) == (["One", "Two"], [])


def test_anothers_insertion_links_fields_and_equations_are_tracked_within(load):
    doomed = p(
        build.inserted(r("theirs")),
        f'<w:hyperlink w:anchor="x">{r("link")}</w:hyperlink>',
        f'<w:fldSimple w:instr="PAGE">{r("1")}</w:fldSimple>',
        "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>",
    )
    driver = load(build.word(doomed, p("Stays")))
    driver.apply(delete("p1"), track=LEGAL)
    assert [oracle.name(e.getparent()) for e in driver.xpath("//w:del")] == [
        "rPr",
        "ins",
        "hyperlink",
        "p",
        "oMath",
    ]
    assert driver.xpath("//w:delInstrText/text()") == [" PAGE "]


@pytest.mark.parametrize("track", [False, LEGAL])
def test_a_control_locked_against_deletion_stays(load, track):
    driver = load(build.word(p(control("c", r("x"), '<w:lock w:val="sdtLocked"/>')), p("Stays")))
    with refused("RISK_BLOCKED", "locked"):
        driver.apply(delete("p1"), track=track)


def test_a_shape_keeps_one_paragraph(load):
    driver = load(build.deck(build.ap("One") + build.ap("Two")))
    driver.apply(delete("s1/sh3/p1..p2"))
    assert driver.texts("s1/sh3") == [""]


@pytest.mark.parametrize("operation", [delete("p1"), {"op": "replace_text", "find": " 🐱", "replace": ""}])
def test_an_emoji_as_word_stores_it_is_tracked(load, operation):
    forms = '<mc:Choice Requires="w14"/><mc:Fallback><w:t>🐱</w:t></mc:Fallback>'
    source = build.word(
        p("Hello ", f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"), p("End")
    )
    assert "🐱" not in "".join(both_ways(load, source, operation).texts())


def test_a_range_that_starts_between_paragraphs_stays_in_order_when_they_go(load):
    cell = p("One") + '<w:permStart w:id="1"/>' + p("Two", '<w:permEnd w:id="1"/>') + p("Three")
    operation = {"op": "replace_table_cell_text", "target": "t1/r1/c1", "text": "One"}
    driver = both_ways(load, build.word(table([cell]), p("End")), operation)
    assert [oracle.name(e) for e in driver.xpath("//w:permStart|//w:permEnd")] == ["permStart", "permEnd"]


def test_anothers_deletion_of_a_mark_stays_theirs(load):
    mark = '<w:rPr><w:del w:id="1" w:author="Counsel"/></w:rPr>'
    driver = load(build.word(p("One", properties=mark), p("Two")))
    driver.apply(delete("p2"), track=LEGAL)
    assert driver.xpath("//w:rPr/w:del/@w:author") == ["Counsel"]


def test_a_range_is_deleted_whole_after_a_move_within_it(load):
    moving = {"op": "move_paragraph", "target": "p1", "before": "p3"}
    driver = both_ways(load, build.word(table(["a", "b", "c", "d"]), p("End")), moving, delete("p1..p3"))
    assert driver.texts() == ["", "", "", "d", "End"]


@pytest.mark.parametrize("op", ["replace_paragraph_text", "insert_paragraph_after"])
def test_nothing_is_typed_into_a_row_whose_deletion_is_tracked(load, op):
    driver = load(build.word(table(["a"], ["b"]), p("End")))
    driver.apply({"op": "delete_table_row", "target": "t1/r1"}, track=LEGAL)
    with refused("UNSUPPORTED_OPERATION", "row whose deletion is tracked"):
        driver.apply({"op": op, "target": "p1", "text": "Lost"})
