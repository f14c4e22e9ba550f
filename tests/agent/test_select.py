"""Many targets in one operation, relative sizes, letter case, and one refusal for all faults."""

import pytest

from support import build
from support.build import ap, p, r, table, word
from support.driver import refused

RED = '<w:color w:val="FF0000"/>'


def sizes(driver, number=1):
    return driver.xpath("//a:p//@sz", f"ppt/slides/slide{number}.xml")


def every(**criteria):
    return {"select": {"expect_count": "all", **criteria}}


@pytest.fixture
def deck(load):
    driver = load(build.deck(ap("One"), ap("Two"), ap("Three")))
    driver.apply(
        *({"op": "replace_shape_text", "target": f"s{n}/title", "text": f"Title {n}"} for n in (1, 2, 3))
    )
    return driver


def test_titles_and_the_rest(deck):
    deck.apply(
        {"op": "format_text", **every(**{"in": "s2..s3"}, role="title"), "color": "0000FF"},
        {"op": "format_text", **every(**{"not": {"role": "title"}}), "size": "-2"},
        checked=True,
    )
    blue = deck.document.inspect(select={"color": "0000FF"})
    assert [row[1] for row in blue["rows"]] == ["Title 2", "Title 3"]
    assert [row[1] for row in deck.document.inspect(select={"size": "<32"})["rows"]] == [
        "One",
        "Two",
        "Three",
    ]


def test_a_wrong_count_lists_the_matches(deck):
    with refused("COUNT_MISMATCH", "matches 3, not 2") as answer:
        deck.apply({"op": "delete_slide", "select": {"role": "title", "text": "title", "expect_count": 2}})
    assert [row[0][:2] for row in answer["matches"]] == ["s1", "s2", "s3"]
    with refused("INVALID_REQUEST", "expect_count"):
        deck.apply({"op": "delete_slide", "select": {"text": "Two"}})


def test_slides_by_their_text_and_in_list_order(deck):
    deck.apply({"op": "move_slide", "target": ["s2", "s1"], "after": "s3"})
    assert [row["title"] for row in deck.rows("outline")] == ["Title 3", "Title 2", "Title 1"]
    deck.apply({"op": "delete_slide", **every(text=["two", "one"])}, revision="any")
    assert [row["title"] for row in deck.rows("outline")] == ["Title 3"]


def test_a_slide_is_not_its_notes(deck):
    deck.apply({"op": "set_notes", "target": "s1..s2", "text": "One more"})
    deck.apply({"op": "replace_text", "target": "s1", "find": "One", "replace": "1"})
    assert deck.texts("s1/notes", "s2/notes") == ["One more"] * 2
    deck.apply({"op": "add_comment", "target": "s2..s3", "text": "Check", "author": "A"})
    assert len(deck.rows("comments")) == 2
    deck.apply({"op": "delete_comment", "target": "s1..s3"})
    assert deck.rows("comments") == []


def test_a_relative_size_reaches_breaks_and_empty_runs(load):
    runs = (
        '<a:p><a:r><a:rPr sz="2000"/><a:t>a</a:t></a:r><a:br><a:rPr sz="3000"/></a:br>'
        '<a:r><a:rPr sz="1200"/><a:t/></a:r><a:endParaRPr sz="900"/></a:p>'
    )
    driver = load(build.deck(runs))
    driver.apply({"op": "format_text", "target": "s1/body", "size": "-2"})
    assert sizes(driver) == ["1800", "2800", "1000", "700"]


def test_a_box_on_each_slide_of_a_range(deck):
    deck.apply({"op": "add_text_box", "target": "s2..s3", "text": "Draft"})
    assert [row[0][:2] for row in deck.document.search("Draft")["rows"]] == ["s2", "s3"]


def test_relative_places(deck):
    before = deck.rows("shapes", "s1/title")[0]
    deck.apply({"op": "place_shape", "target": ["s1/title", "s2/title"], "x": "-10", "width": "50%"})
    after = deck.rows("shapes", "s2/title")[0]
    assert (after["x"], after["y"], after["width"]) == (before["x"] - 10, before["y"], before["width"] / 2)


@pytest.mark.parametrize("track", [False, True])
def test_only_the_text_with_the_colour(load, track):
    driver = load(word(p(r("Keep "), r("red", RED + '<w:sz w:val="24"/>')), p("Plain")))
    driver.apply({"op": "format_text", **every(color="FF0000"), "size": "150%", "bold": True}, track=track)
    assert driver.xpath("//w:r[w:rPr/w:b][w:rPr/w:sz/@w:val=36]/w:t/text()") == ["red"]
    assert len(driver.xpath("//w:r/w:rPr/w:b")) == 1


def test_rows_styles_and_words_that_some_targets_lack(load):
    driver = load(
        word(p("Fees 30", style="Titre1"), p("Term", style="Titre1"), p("30"), table(["a"], ["drop"]))
    )
    driver.apply(
        {
            "op": "replace_text",
            **every(style="heading 1"),
            "find": "30",
            "replace": "45",
            "expect_count": "all",
        },
        {"op": "delete_table_row", **every(text="drop")},
    )
    assert [text for text in driver.texts() if text] == ["Fees 45", "Term", "30", "a"]


def test_pictures_by_content(deck):
    for name, color in (("a.png", "red"), ("b.png", "blue")):
        (deck.folder / name).write_bytes(build.png(color=color))
    deck.apply(
        {"op": "add_image", "target": ["s1", "s3"], "file": {"path": "a.png"}},
        {"op": "add_image", "target": "s2", "file": {"path": "b.png"}},
    )
    deck.apply({"op": "delete_image", **every(picture=deck.rows("images")[0]["at"])})
    assert [row["at"][:2] for row in deck.rows("images")] == ["s2"]


def test_a_grant_applies_to_each_match(load):
    driver = load(word(p("One"), p("Two")), grant={"write": ["p1"]})
    with refused("NOT_GRANTED"):
        driver.apply({"op": "format_text", **every(kind="paragraph"), "bold": True})
    assert driver.apply({"op": "format_text", **every(text="one"), "bold": True})["verified"]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("upper", "THE STRASSE OF NASA. IT’S HERE"),
        ("lower", "the straße of nasa. it’s here"),
        ("title", "The Straße of NASA. It’s Here"),
        ("sentence", "The straße of NASA. It’s here"),
    ],
)
def test_letter_case(load, case, expected):
    driver = load(word(p(r("the Str"), r("aße", "<w:b/>"), r(" Of NASA. it’s Here"))))
    driver.apply({"op": "format_text", "target": "p1", "case": case})
    assert driver.texts() == [expected]
    assert "".join(driver.xpath("//w:r[w:rPr/w:b]/w:t/text()")).casefold() == "asse"


def test_formatting_by_a_pattern(load):
    driver = load(word(p("Net 30, NET 45 and cabinet 2")))
    options = {"regex": True, "ignore_case": True, "whole_word": True, "expect_count": 2}
    driver.apply({"op": "format_text", "find": r"net \d+", "bold": True, **options})
    assert driver.xpath("//w:r[w:rPr/w:b]/w:t/text()") == ["Net 30", "NET 45"]


def test_names_swap_at_once(load):
    driver = load(word(p("Buyer pays Seller.")))
    with refused("COUNT_MISMATCH", "Agent"):
        driver.apply({"op": "replace_text", "replace": {"Buyer": "Seller", "Agent": "Broker"}})
    driver.apply({"op": "replace_text", "replace": {"Buyer": "Seller", "Seller": "Buyer"}})
    assert driver.texts() == ["Seller pays Buyer."]


def test_one_refusal_lists_faults_of_every_stage(load):
    with refused("COUNT_MISMATCH") as answer:
        load(word(p("One"))).apply(
            {"op": "replace_text", "find": "alpha", "replace": "a"},
            {"op": "insert_paragraph_after", "target": "p9", "text": "x", "result": "new"},
            {"op": "format_text", "target": "$new", "bold": True},
            {"op": "format_text", "target": "p1", "bolt": True},
            {"op": "replace_text", "find": "omega", "replace": "b"},
            abort_on_validation_error=True,
        )
    assert [error["operation_index"] for error in answer["errors"]] == [0, 1, 3, 4]


def test_a_slide_stands_for_its_layout(deck):
    deck.apply({"op": "set_slide", "target": "s2", "layout": "Two Content"})
    deck.apply({"op": "add_slide", "layout": "s2", "title": "New"})
    assert deck.rows("outline")[-1]["layout"] == "Two Content"


@pytest.mark.parametrize("track", [False, True])
def test_upper_case_reaches_the_result_of_a_field(load, track):
    driver = load(build.word(build.p("Due by ", build.field("DATE", "1 March"), " at noon")))
    receipt = driver.apply({"op": "format_text", "target": "p1", "case": "upper"}, track=track)
    assert (driver.texts("p1"), receipt["warnings"]) == (["DUE BY 1 March AT NOON"], [])
    assert "".join(driver.xpath("//w:r[w:rPr/w:caps]/w:t/text()")) == "1 March"
    driver.apply({"op": "format_text", "target": "p1", "case": "title"}, track=track)
    assert driver.texts("p1") == ["Due by 1 March at Noon"]
    assert not driver.xpath("//w:r[w:rPr/w:caps[not(@w:val)]]/w:t")


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize("is_simple", [False, True])
@pytest.mark.parametrize(
    ("case", "old", "new", "switches"),
    [
        ("lower", "Late Fees", "late fees", r"\* Lower"),
        ("sentence", "late Fees", "Late fees", r"\* Lower \* FirstCap"),
        ("title", "terms of sale", "Terms Of Sale", r"\* Lower \* Caps"),
        ("full_width", "12", "１２", r"\* DBCHAR"),
    ],
)
def test_a_field_keeps_its_new_case_when_it_is_updated(load, case, old, new, switches, is_simple, track):
    simple = f'<w:fldSimple w:instr="REF Fees">{r(old)}</w:fldSimple>'
    driver = load(
        word(p(build.bookmark("Fees", r(old))), p(simple if is_simple else build.field("REF Fees", old)))
    )
    driver.apply({"op": "format_text", "target": "p2", "case": case}, {"op": "refresh_fields"}, track=track)
    assert [(row["code"], row["result"]) for row in driver.rows("fields")] == [(f"REF Fees {switches}", new)]
    if track:
        driver.apply({"op": "reject_revisions"})
        assert [(row["code"], row["result"]) for row in driver.rows("fields")] == [("REF Fees", old)]


def test_a_citation_takes_no_switch(load):
    driver = load(word(p("As Shown ", build.field("CITATION Smi20", "(Smith 2020)"))))
    with refused("UNSUPPORTED_OPERATION", "CITATION Smi20"):
        driver.apply({"op": "format_text", "target": "p1", "case": "lower"})
    driver.apply({"op": "format_text", "target": "p1", "case": "sentence"})
    assert driver.texts() == ["As shown (Smith 2020)"]


def test_a_select_says_where_its_count_belongs(deck):
    with refused("INVALID_REQUEST", 'inside "select"'):
        deck.apply({"op": "format_text", "select": {"role": "title"}, "expect_count": "all", "bold": True})
