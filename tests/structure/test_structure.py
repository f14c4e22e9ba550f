"""Bookmarks, notes, breaks, sections, headers and fields in Word."""

import pytest

from support import build
from support.build import bookmark, field, p, r, table, word
from support.driver import refused

both_ways = pytest.mark.parametrize("track", [False, True], ids=["direct", "tracked"])
TWO_SECTIONS = word(
    p("One", properties='<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>'),
    p("Two"),
    header=p("Old"),
)


def test_bookmarks(load):
    driver = load(word(p("one ", build.inserted(r("two three"))), p("four"), p(field("REF Both", "x"))))
    driver.apply(
        {"op": "add_bookmark", "find": "three", "name": "Word"},
        {"op": "add_bookmark", "target": "p1..p2", "name": "Both"},
        {"op": "add_bookmark", "target": "p2", "range": [2, 2], "name": "Point"},
    )
    assert driver.texts("bm:Word", "bm:Both", "bm:Point") == ["three", "one two three\nfour", ""]
    assert not driver.xpath("//w:ins/w:bookmarkStart")
    for name in ("word", "1st", "a b"):
        with refused("INVALID_REQUEST"):
            driver.apply({"op": "add_bookmark", "target": "p1", "name": name})
    warnings = driver.apply({"op": "delete_bookmark", "target": "bm:Both"})["warnings"]
    assert any("Both" in warning for warning in warnings if isinstance(warning, str))
    assert len(driver.xpath("//w:bookmarkStart | //w:bookmarkEnd")) == 4


def test_what_cannot_stand_in_a_place_is_refused_by_name(load):
    driver = load(word(table(["A", "B", "C"], ["D", "E", "F"]), p("End")))
    with refused("UNSUPPORTED_OPERATION", "cells between"):
        driver.apply({"op": "add_bookmark", "target": "t1/r1/c1..r2/c2", "name": "Corner"})
    driver.apply(
        {"op": "add_bookmark", "target": "t1/r1/c1..r2/c3", "name": "Rows"},
        {"op": "add_comment", "target": "p7", "text": "Why?"},
    )
    with refused("INVALID_REQUEST", "counts no caption"):
        driver.apply({"op": "insert_caption", "target": "comment1/p1", "text": "Plan"})


@both_ways
@pytest.mark.parametrize(("kind", "at"), [("footnote", "fn"), ("endnote", "en")])
def test_notes_are_counted_by_their_references(load, kind, at, track):
    driver = load(word(p("Pay in 30 days."), header=p("Head"), settings=""))
    driver.apply(
        *(
            {"op": "add_note", "kind": kind, "find": find, "text": text}
            for find, text in (("days.", "Last\nmore"), ("Pay", "First"))
        ),
        track=track,
    )
    assert [row["text"] for row in driver.rows("notes")] == [" First", " Last\nmore"]
    assert driver.xpath(f"//w:{kind}/@w:id", f"word/{kind}s.xml") == ["-1", "0", "1", "2"]
    driver.apply({"op": "delete_note", "target": f"{at}1"}, track=False)
    assert b"First" not in driver.members[f"word/{kind}s.xml"]
    with refused("INVALID_REQUEST", "body"):
        driver.apply({"op": "add_note", "target": "header1/p1", "text": "x"})


@pytest.mark.parametrize("start", ["next_page", "continuous", "even_page", "odd_page"])
def test_a_section_break_and_the_setup_of_the_new_section(load, start):
    driver = load(word(p("One"), p("Two"), section='<w:pgNumType w:start="5"/>'))
    driver.apply(
        {"op": "insert_break", "target": "p1", "kind": "section", "start": start, "result": "wide"},
        {"op": "format_section", "target": "$wide", "orientation": "landscape", "start": start},
        {"op": "insert_break", "target": "p2", "kind": "column"},
    )
    first, second = driver.rows("sections")
    assert (first["orientation"], first["first_page_number"], first["paragraphs"]) == (
        "portrait",
        5,
        "p1..p2",
    )
    assert (second["orientation"], second["first_page_number"], second["start"]) == ("landscape", "", start)
    assert driver.rows()[-1]["objects"] == ["column break"]


@pytest.mark.parametrize(
    ("paper", "format_", "width"),
    [
        ("A3", "decimal", 1122.53),
        ("A4", "lowerRoman", 793.73),
        ("A5", "upperRoman", 559.4),
        ("Letter", "lowerLetter", 816),
        ("Legal", "upperLetter", 816),
    ],
)
def test_what_the_sections_view_prints_can_be_sent_back(load, paper, format_, width):
    driver = load(word(p("One")))
    settings = {
        "page_number_format": format_,
        "first_page_number": 3,
        "different_first_page": True,
        "columns": 2,
    }
    driver.apply(
        {"op": "format_section", "paper": paper, "column_gap": "1cm", "margins": {"top": 48}, **settings}
    )
    (row,) = driver.rows("sections")
    assert row.items() >= {**settings, "width": width}.items()
    fields = {name: value for name, value in row.items() if name not in ("at", "paragraphs")}
    driver.apply({"op": "format_section", "target": row["at"], **fields}, checked=True)
    assert {**driver.rows("sections")[0], "at": ""} == {**row, "at": ""}
    driver.apply({"op": "format_section", "clear": ["first_page_number"], "different_first_page": False})
    assert not driver.xpath("//w:pgNumType/@w:start | //w:titlePg")


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "format_section", "margins": {"left": "5in", "right": "5in"}},
        {"op": "format_section", "paper": "A4", "width": 500},
        {"op": "format_section", "width": 500, "height": 900, "orientation": "landscape"},
        {"op": "insert_break", "target": "p1", "kind": "section"},
        {"op": "set_header_footer", "kind": "header"},
        {"op": "set_header_footer", "kind": "header", "target": "sec1", "link_to_previous": True},
    ],
)
def test_contradictions_are_refused(load, operation):
    with refused("INVALID_REQUEST"):
        load(word(table(["cell"]), p("End"))).apply(operation)


def header(**fields):
    return {"op": "set_header_footer", "kind": "header", **fields}


def test_a_shared_header_is_unlinked_for_one_section_and_linked_again(load):
    driver = load(TWO_SECTIONS)
    driver.apply(header(target="sec2", text="New", alignment="right"))
    assert [(row["text"], row["sections"]) for row in driver.rows("headers_footers")] == [
        ("Old", ["sec1"]),
        ("New", ["sec2"]),
    ]
    driver.apply(header(target="sec2", link_to_previous=True))
    assert b"New" not in b"".join(driver.members.values())
    assert (
        "sec2"
        in driver.apply(header(target="sec1", text="Both", alignment="left"), track=True)["warnings"][0]
    )
    with refused("UNSUPPORTED_OPERATION", '"track":false'):
        driver.apply(header(target="sec2", text="Own"), track=True)


@both_ways
def test_first_and_even_pages_are_switched_on(load, track):
    driver = load(word(p("One"), header=p("Page ", field("PAGE", "7"))))
    driver.apply(
        header(pages="first", text="First"),
        header(pages="even", page_number=True, alignment="center"),
        header(pages="default", text="Plain"),
        track=track,
    )
    assert {row["pages"]: row["text"] for row in driver.rows("headers_footers")} == {
        "default": "Plain Page 1",
        "first": "First",
        "even": "1",
    }
    assert driver.xpath("//w:titlePg") and driver.xpath("//w:evenAndOddHeaders", "word/settings.xml")


@both_ways
def test_sequences_and_references_are_renewed(load, track):
    figures = [p(bookmark(f"F{n}", r("Figure ") + field("SEQ Figure \\* ROMAN", "9"), n)) for n in (1, 2)]
    driver = load(
        word(
            *figures,
            p("See ", field("REF F2 \\h", "old"), " and ", field("REF Gone", "x"), field("PAGEREF F1", "4")),
        )
    )
    receipt = driver.apply({"op": "refresh_fields", "page_numbers": False}, track=track)
    assert driver.texts() == ["Figure I", "Figure II", "See Figure II and x4"]
    assert "1 REF, 1 PAGEREF" in receipt["warnings"][0]


def test_a_locked_number_counts_but_stays_and_formats_need_no_space(load):
    locked = field("SEQ Figure", "7").replace('"begin"', '"begin" w:fldLock="1"')
    name = bookmark("Name", r("the buyer's agent"))
    cased = (p(field(f"REF Name \\*{word}", "x")) for word in ("Caps", "FirstCap"))
    driver = load(word(p(locked), p(field("SEQ Figure \\*Roman", "9")), p(name), *cased))
    driver.apply({"op": "refresh_fields", "page_numbers": False})
    assert driver.texts() == ["7", "II", "the buyer's agent", "The Buyer's Agent", "The buyer's agent"]


def chapters():
    page = '<w:r><w:br w:type="page"/></w:r>'
    return word(
        p("Cover"),
        p("One", style="Titre1"),
        p(page),
        p("Inner", style="Titre2"),
        p(page),
        p("Two", style="Titre1"),
        p("End"),
    )


@pytest.mark.office
def test_contents_get_their_page_numbers_from_a_layout(load):
    driver = load(chapters())
    driver.apply(
        {"op": "insert_table_of_contents", "target": "p1", "title": "Contents", "levels": 2},
        {"op": "insert_paragraph_before", "target": "h:Two", "text": [{"text": "New", "style": "Heading 1"}]},
        {"op": "format_paragraph", "target": "p2", "page_break_before": True},
    )
    assert driver.texts("p2..p6") == ["Contents", "One\t2", "Inner\t3", "New\t4", "Two\t4"]


def test_contents_are_rebuilt_only_when_a_heading_has_changed(load):
    driver = load(chapters())
    refresh = {"op": "refresh_fields", "page_numbers": False}
    driver.apply(
        {
            "op": "insert_table_of_contents",
            "target": "p1",
            "levels": 1,
            "page_numbers": False,
            "title": "Contents",
        }
    )
    assert driver.apply(refresh)["changed_parts"] == []
    count = len(driver.texts())
    driver.apply({"op": "replace_text", "find": "Two", "replace": "Second"}, refresh)
    assert (driver.texts("p3..p5"), len(driver.texts())) == (["One\t?", "Second\t?", "One"], count)
    assert [row["code"] for row in driver.rows("fields") if row["ends"]] == ['TOC \\o "1-1" \\h \\z \\u']


def test_a_page_number_stored_without_a_result_comes_after_the_new_text(load):
    driver = load(
        build.word(
            p("One"),
            section='<w:footerReference w:type="default" r:id="footer"/>',
            footer=p(build.field("PAGE", "")),
        )
    )
    driver.apply({"op": "set_header_footer", "kind": "footer", "text": "Page ", "page_number": True})
    assert (
        driver.texts("footer1") == ["Page 1"] and len(driver.xpath("//w:instrText", "word/footer.xml")) == 1
    )


@both_ways
@pytest.mark.parametrize(
    "operation",
    [
        {"op": "set_header_footer", "kind": "header", "text": "New"},
        {"op": "replace_paragraph_text", "target": "header1", "text": "New"},
        {"op": "insert_paragraph_after", "target": "header1", "text": "New"},
        {"op": "add_table", "target": "header1", "rows": [["New"]]},
    ],
    ids=lambda operation: operation["op"],
)
def test_a_header_without_any_paragraph_takes_content(load, operation, track):
    driver = load(build.word(p("Body"), header=""))
    driver.apply(operation, track=track)
    assert "New" in driver.texts("header1")
