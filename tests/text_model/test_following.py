"""Fields follow the patch that makes them stale."""

import pytest

from support import build
from support.build import bookmark, field, p, r, word
from support.marks import NOTES, note, shown
from support.paragraphs import LEGAL, both_ways


def caption(number, text, name=None):
    label = r("Figure ") + field(r"SEQ Figure \* ARABIC", number)
    return p(bookmark(name, label) if name else label, f" {text}")


FIGURES = (
    caption("1", "Old"),
    caption("2", "Sales", "_Ref1"),
    p("See ", field(r"REF _Ref1 \h", "Figure 2"), "."),
)
DELETING = {"op": "delete_paragraph", "target": "p1"}


def swap(find, replace, **fields):
    return {"op": "replace_text", "find": find, "replace": replace, **fields}


def test_captions_and_their_references_follow(load):
    assert both_ways(load, word(*FIGURES), DELETING).texts() == ["Figure 1 Sales", "See Figure 1."]
    assert load(word(*FIGURES)).apply(DELETING)["fields_updated"] == 2


def test_stale_and_locked_fields_are_left(load):
    locked = field("REF Fee", "ten").replace('"begin"', '"begin" w:fldLock="1"')
    driver = load(
        word(p(bookmark("Fee", r("ten"))), p(field("REF Fee", "ten")), p(field("REF Fee", "two")), p(locked))
    )
    driver.apply(swap("ten", "six", target="p1"))
    assert driver.texts() == ["six", "six", "two", "ten"]


def test_under_a_grant_they_are_named_instead(load):
    driver = load(word(*FIGURES))
    patch = {"revision": driver.revision, "guard": {"require_preconditions": False}, "operations": [DELETING]}
    receipt = driver.document.apply(patch, grant={"write": ["p1..p2"]})
    assert driver.texts() == ["Figure 1 Sales", "See Figure 2."]
    assert "stale that it may not change, in p2." in " ".join(receipt["warnings"])


def test_a_reference_to_a_note_follows_its_number(load):
    source = word(
        p("A", bookmark("_Ref2", note(2))), p("See note ", field(r"NOTEREF _Ref2 \h", "1")), footnotes=NOTES
    )
    adding = {"op": "insert_paragraph_before", "target": "p1", "marked": "B<fn>New</fn>"}
    assert both_ways(load, source, adding).texts("p3") == ["See note 2"]


def test_chapter_numbers_and_property_fields_follow(load):
    driver = load(build.sample_word())
    driver.apply({"op": "set_properties", "title": "Old", "custom": {"Client": "Acme"}})
    members = driver.members
    shown = p(field("TITLE", "Old"), " for ", field('DOCPROPERTY "Client"', "Acme"))
    body = members["word/document.xml"].replace(b"<w:body>", b"<w:body>" + shown.encode())
    driver = load(build.zipped(members | {"word/document.xml": body}))
    driver.apply({"op": "set_properties", "title": "New", "custom": {"Client": "Beta"}})
    assert driver.texts("p1") == ["New for Beta"]
    driver = load(word(p("Scope", style="Titre1"), p("Figure ", field(r"STYLEREF 1 \s", "0"))))
    driver.apply({"op": "set_list", "target": "p1", "kind": "number"}, {"op": "refresh_fields"})
    driver.apply({"op": "insert_paragraph_before", "target": "p1", "text": "Aims"})
    assert driver.texts("p3") == ["Figure 2"]


@pytest.mark.parametrize("track", [False, LEGAL], ids=["direct", "tracked"])
def test_contents_follow_their_headings_and_keep_their_pages(load, track):
    hidden = r(" (draft)", "<w:vanish/>")
    driver = load(word(p("Front"), p("Plan A", hidden, style="Titre1"), p("Costs", style="Titre1")))
    driver.apply({"op": "insert_table_of_contents", "target": "p1", "page_numbers": False})
    driver = load(build.zipped({name: data.replace(b">?<", b">7<") for name, data in driver.members.items()}))
    driver.apply(swap("Plan A", "The new plan", target="p4"), track=track)
    assert driver.texts("p2..p3") == ["The new plan\t7", "Costs\t7"]
    driver.apply(
        {"op": "insert_paragraph_after", "target": "p3", "text": "Notice"},
        {"op": "insert_paragraph_after", "target": "p5", "text": "Risks", "style": "Heading 1"},
        track=track,
    )
    assert list(filter(None, driver.texts()))[1:5] == ["The new plan\t7", "Costs\t7", "Risks\t7", "Notice"]


def test_a_new_entry_counts_pages_on_from_the_one_before(load):
    turn = "<w:r><w:lastRenderedPageBreak/><w:t>More</w:t></w:r>"
    typed = '<w:r><w:br w:type="page"/></w:r>'
    driver = load(word(p("Front"), p("Plan", style="Titre1"), p(turn, typed), p(turn)))
    driver.apply({"op": "insert_table_of_contents", "target": "p1", "page_numbers": False})
    driver = load(build.zipped({name: data.replace(b">?<", b">7<") for name, data in driver.members.items()}))
    heading = {"op": "insert_paragraph_after", "style": "Heading 1"}
    driver.apply(heading | {"target": "p1", "text": "Aims"}, heading | {"target": "p5", "text": "Risks"})
    assert [text for text in driver.texts() if "\t" in text] == ["Aims\t7", "Plan\t7", "Risks\t9"]


def test_a_reference_keeps_lowered_characters(load):
    lowered = r("2", '<w:vertAlign w:val="subscript"/>')
    source = word(
        p(bookmark("Gas", r("CO") + lowered + r(" levels"))),
        p("See ", field("REF Gas", "CO2 levels")),
        p("Or"),
    )
    adding = {"op": "insert_paragraph_after", "target": "p3", "marked": '<ref to="bm:Gas"/>'}
    driver = both_ways(load, source, swap("levels", "rates", target="p1"), adding)
    assert shown(driver) == "CO~2~ rates\nSee CO~2~ rates\nOr\nCO~2~ rates"


def test_a_date_is_in_the_language_of_its_text(load, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    driver = load(word(p(r("Stand: X", '<w:lang w:val="de-DE"/>'))))
    driver.apply({"op": "insert_field", "find": "X", "kind": "date", "date_format": "day_first"})
    assert driver.texts() == ["Stand: 1 Januar 1970"]


@pytest.mark.parametrize("pieces", [[" REF Due "], [" R", "E", "F Due "], [" ref Due "]])
def test_a_reference_follows_however_its_code_is_stored(load, pieces):
    code = "".join(f'<w:r><w:instrText xml:space="preserve">{piece}</w:instrText></w:r>' for piece in pieces)
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    reference = build.p(begin + code + separate + build.r("30 days") + end)
    driver = load(build.word(build.p(build.bookmark("Due", build.r("30 days"))), reference))
    driver.apply({"op": "replace_text", "target": "p1", "find": "30", "replace": "45"})
    assert driver.texts() == ["45 days"] * 2
