"""Word ends a table of contents at the start of the paragraph after its entries."""

import pytest

from support.build import bookmark, field, p, r, word
from support.paragraphs import LEGAL, both_ways

BEGIN, SEPARATE, END = (
    f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
)
OPENING = BEGIN + r'<w:r><w:instrText>TOC \o "1-3"</w:instrText></w:r>' + SEPARATE
REFRESH = {"op": "refresh_fields", "page_numbers": False}
HOLDERS = ["an empty paragraph", "a heading"]


def document(holder, *later, before=""):
    entry = p(
        r(before) if before else "", OPENING, "Plan", "<w:r><w:tab/></w:r>", field("PAGEREF _Toc1", "7")
    )
    heading = bookmark("_Toc1", r("Plan"))
    rest = (
        [p(END, heading, style="Titre1")] if holder == "a heading" else [p(END), p(heading, style="Titre1")]
    )
    return word(entry, *rest, p("Body"), *later)


def adding(text):
    body = {"text": "Body", "expect_count": 1}
    return {"op": "insert_paragraph_after", "select": body, "text": text, "style": "Heading 1"}


def blank(holder):
    return [""] * (holder == "an empty paragraph")


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_current_table_is_left_alone(load, holder):
    assert load(document(holder)).apply(REFRESH)["changed_parts"] == []


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_table_follows_a_new_heading_and_keeps_the_paragraph_of_its_end(load, holder):
    driver = both_ways(load, document(holder), adding("Risks"))
    assert driver.texts() == ["Plan\t7", "Risks\t7", *blank(holder), "Plan", "Body", "Risks"]
    assert len(driver.xpath("//w:body/w:p[3]/w:r/w:fldChar")) == 1
    assert [row["code"][:3] for row in driver.rows("fields")] == ["TOC", "PAG", "PAG"]


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("before", ["", "Contents"])
def test_a_stale_table_is_rebuilt(load, holder, before):
    driver = both_ways(load, document(holder, p("Risks", style="Titre1"), before=before), REFRESH)
    entries = ["Plan\t?", "Risks\t?"]
    assert driver.texts() == [*[before] * bool(before), *entries, *blank(holder), "Plan", "Body", "Risks"]


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("second", [False, LEGAL, {"author": "Other"}], ids=["direct", "same", "other"])
def test_a_table_is_rebuilt_on_top_of_a_tracked_rebuild(load, holder, second):
    driver = load(document(holder))
    driver.apply(adding("Risks"), track=LEGAL)
    driver.apply(adding("Costs"), track=second)
    driver.apply({"op": "accept_revisions"})
    assert driver.texts() == [
        "Plan\t7",
        "Costs\t7",
        "Risks\t7",
        *blank(holder),
        "Plan",
        "Body",
        "Costs",
        "Risks",
    ]
    assert [row["code"][:3] for row in driver.rows("fields")] == ["TOC", "PAG", "PAG", "PAG"]


@pytest.mark.parametrize("holder", HOLDERS)
def test_three_authors_rebuild_a_table_and_all_is_rejected(load, holder):
    driver = load(document(holder))
    before = driver.texts(), driver.rows("fields")
    for name in ("Risks", "Costs", "Aims"):
        driver.apply(adding(name), track={"author": name})
    driver.apply({"op": "reject_revisions"})
    assert (driver.texts(), driver.rows("fields")) == before


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("second", [False, LEGAL, {"author": "Other"}], ids=["direct", "same", "other"])
def test_a_table_is_removed_after_a_tracked_rebuild(load, holder, second):
    driver = load(document(holder))
    driver.apply(adding("Risks"), track=LEGAL)
    driver.apply({"op": "remove_field", "target": "p1", "keep_text": False}, track=second)
    driver.apply({"op": "accept_revisions"})
    assert (driver.texts(), driver.rows("fields")) == ([*blank(holder), "Plan", "Body", "Risks"], [])


@pytest.mark.parametrize("holder", HOLDERS)
def test_the_redline_of_a_rebuilt_table_is_complete(load, tmp_path, holder):
    old, new = load(document(holder)), load(document(holder))
    new.apply(adding("Risks"))
    answer = old.document.diff(new.file, redline=tmp_path / "redline.docx")
    assert answer["changes"] > 0
    assert answer["not_expressed"] == 0
