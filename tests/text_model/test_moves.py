"""What words carry when they pass one another, or go from one operation of a patch to another."""

import pytest

from support import build, oracle
from support.build import ap, bookmark, deck, p, r, word
from support.driver import refused
from support.marks import LINKS, NOTES, link, note, shown
from support.paragraphs import CLOSES, COMMENTS, LEGAL, OPENS

both = pytest.mark.parametrize("track", [False, LEGAL], ids=["direct", "tracked"])
SECOND = [own.replace('"5"', '"6"') for own in (OPENS, CLOSES, COMMENTS)]


def document(*blocks):
    return word(*blocks, links=LINKS, footnotes=NOTES, comments=COMMENTS + SECOND[2])


def whole(target, text=None, marked=None):
    return {"op": "replace_paragraph_text", "target": target, "text": text, "marked": marked}


def reject(driver):
    driver.apply({"op": "reject_revisions", "author": "Legal"}, track=False)
    assert not driver.rows("revisions")


CARRIED = {
    "note": (["Wages fell a lot.", note(3)], "Wages fell a lot.[Two]"),
    "link": (["Wages ", link("fell a lot"), "."], "Wages {web fell a lot}."),
    "comment": (["Wages ", OPENS, "fell a lot", CLOSES, "."], "Wages {#5 fell a lot}."),
    "emphasis": (["Wages ", r("fell", "b"), " a lot."], "Wages **fell** a lot."),
}


@both
@pytest.mark.parametrize(("kind", "step"), list(zip(CARRIED, (1, -1, 1, -1), strict=True)))
def test_words_that_go_to_another_operation_are_refused_and_one_retry_moves_them(load, track, kind, step):
    sentence, wanted = CARRIED[kind]
    driver = load(document(p("Rents rose. ", *sentence), p("Between"), p("Tea is hot.", note(2))))
    before = shown(driver)
    with refused("MARKS_NEEDED", '"of"') as answer:
        plain = [whole("p1", "Rents rose."), whole("p3", "Tea is hot. Wages fell a lot.")]
        driver.apply(*plain[::step], track=track)
    first, third = (row["marked"] for row in answer["paragraphs"][::step])
    moved = first.removeprefix("Rents rose.")
    driver.apply(*[whole("p1", marked="Rents rose."), whole("p3", marked=third + moved)][::step], track=track)
    assert shown(driver) == f"Rents rose.\nBetween\nTea is hot.[One] {wanted}"
    assert len(driver.rows("comments")) == 2
    if track:
        reject(driver)
        assert shown(driver) == before


@both
def test_a_paragraph_that_is_deleted_and_typed_again_keeps_its_marks(load, track):
    cited = bookmark("Cited", note(2))
    driver = load(document(p(OPENS, "Rents rose", CLOSES, " again.", cited), p("Tea is hot.")))
    delete, insert = (
        {"op": "delete_paragraph", "target": "p1"},
        {"op": "insert_paragraph_after", "target": "p2"},
    )
    with refused("MARKS_NEEDED") as answer:
        driver.apply(delete, insert | {"text": "Rents rose again, a little."}, track=track)
    (row,) = answer["paragraphs"]
    receipt = driver.apply(delete, insert | {"marked": row["marked"]}, track=track)
    assert (shown(driver), receipt.get("warnings") or []) == ("Tea is hot.\n{#5 Rents rose} again.[One]", [])
    assert driver.xpath("count(//w:bookmarkStart/following-sibling::*[1]//w:footnoteReference)") == 1


def test_two_operations_cannot_swap_sentences_and_leave_their_notes(load):
    driver = load(document(p("Rents rose.", note(2)), p("Wages fell.", note(3))))
    with refused("MARKS_NEEDED"):
        driver.apply(whole("p1", "Wages fell."), whole("p2", "Rents rose."))
    with refused("MARKS_NEEDED"):
        driver.apply(
            {"op": "replace_text", "replace": {"Rents rose": "Wages fell", "Wages fell": "Rents rose"}}
        )
    with refused("MARKS_NEEDED") as answer:
        driver.apply(whole("p1", marked="Wages fell.<fn1/>"), whole("p2", marked="Rents rose.<fn1/>"))
    first, second = (row["marked"] for row in answer["paragraphs"])
    driver.apply(whole("p1", marked=second), whole("p2", marked=first))
    assert shown(driver) == "Wages fell.[Two]\nRents rose.[One]"


def test_a_word_that_merely_turns_up_again_is_no_move(load):
    source = document(
        p("Ask the ", r("Buyer", "b"), " first."), p("See ", link("prices"), " now."), p("Tea.")
    )
    delete = {"op": "delete_paragraph", "target": "p2"}
    (driver := load(source)).apply(whole("p1", "Ask first."), delete, whole("p3", "The Buyer sets prices."))
    assert shown(driver) == "Ask first.\nThe Buyer sets prices."


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ('Tea.<fn1 of="p1"/>', "would stand twice"),
        ('Tea.<fn7 of="p1"/>', "no paragraph with"),
        ("<fn1/>", "of="),
    ],
)
def test_a_tag_from_elsewhere_must_be_there_and_leave(load, marked, words):
    with refused("INVALID_REQUEST", words):
        load(document(p("Rents rose.", note(2)), p("Tea."))).apply(whole("p2", marked=marked))


def test_a_link_moves_to_another_slide(load):
    driver = load(deck(ap("See the price list today."), ap("Tea.")))
    driver.apply(
        {"op": "set_hyperlink", "target": "s1/body", "find": "price list", "url": "https://example.com/a"}
    )
    with refused("MARKS_NEEDED") as answer:
        driver.apply(whole("s1/body", "See today."), whole("s2/body", "Tea. The price list."))
    tagged = answer["paragraphs"][0]["marked"].removeprefix("See the ").removesuffix(" today.")
    driver.apply(whole("s1/body", marked="See today."), whole("s2/body", marked=f"Tea. The {tagged}."))
    assert shown(driver, part="ppt/slides/slide2.xml") == "Title 2\nTea. The {a price list}."
    assert b"example.com" not in driver.members["ppt/slides/_rels/slide1.xml.rels"]


@both
@pytest.mark.parametrize("at_end", [False, True])
def test_other_words_move_around_a_bookmark(load, track, at_end):
    sentences = [bookmark("Fee", r("The fee is due.")), r("Other words come after it here.")][
        :: 1 - 2 * at_end
    ]
    driver = load(word(p(sentences[0], " ", sentences[1])))
    before, texts = driver.xml(), ["Other words come after it here.", "The fee is due."]
    driver.apply(whole("p1", " ".join(texts[:: 1 - 2 * at_end])), track=track)
    assert driver.texts("bm:Fee") == ["The fee is due."]
    if track:  # Any program's reject restores it, since it has not moved.
        assert oracle.reading(oracle.resolved(driver.xml(), accept=False)) == oracle.reading(before)


def test_rejecting_takes_back_comments_and_bookmarks_that_passed_one_another(load):
    parts = [
        OPENS,
        "One",
        CLOSES,
        ", ",
        bookmark("Fee", r("the fee")),
        " and ",
        SECOND[0],
        "two",
        SECOND[1],
        ".",
    ]
    driver = load(document(p(*parts)))
    before = shown(driver)
    driver.apply(whole("p1", marked="<c2>Zwei</c2> and the fee, <c1>eins</c1>."), track=LEGAL)
    assert (shown(driver), driver.texts("bm:Fee")) == ("{#6 Zwei} and the fee, {#5 eins}.", ["the fee"])
    reject(driver)
    assert (shown(driver), driver.texts("bm:Fee")) == (before, ["the fee"])


@both
def test_a_reference_to_a_note_follows_that_note(load, track):
    cited = p("Rents rose.", bookmark("_Ref1", note(2)), " Wages fell.", note(3))
    driver = load(document(cited, p("See note ", build.field("NOTEREF _Ref1", "1"))))
    driver.apply(whole("p1", "Wages fell. Rents rose."), track=track)
    assert shown(driver) == "Wages fell.[Two] Rents rose.[One]\nSee note 2"


@both
def test_emphasis_passes_from_one_word_to_another(load, track):
    driver = load(word(p("Pay ", r("now", "b"), " or later, and in full.")))
    driver.apply(whole("p1", marked="Pay now or <b1>later</b1>, and in full."), track=track)
    assert shown(driver) == "Pay now or **later**, and in full."


def test_replacements_that_swap_sentences_are_refused(load):
    swap = {"Rents rose": "Wages fell", "Wages fell": "Rents rose"}
    with refused("MARKS_NEEDED"):
        load(document(p("Rents rose.", note(2), " Wages fell.", note(3)))).apply(
            {"op": "replace_text", "replace": swap}
        )


def test_marked_text_by_find_cuts_and_moves_a_note_at_its_edge(load):
    driver = load(document(p("Rents rose.", note(2), " Wages fell.", note(3), " So.", note(4)), p("Tea.")))
    swaps = {" So.": "", " Wages fell.": " &#x41;ll&nbsp;good.", "Tea.": 'Wages fell.<fn2 of="p1"/>'}
    driver.apply(*({"op": "replace_text", "find": old, "marked": new} for old, new in swaps.items()))
    assert shown(driver) == "Rents rose.[One] All\xa0good.\nWages fell.[Two]"


def test_a_bookmark_takes_in_new_neighbours_only_when_its_own_text_is_edited(load):
    driver = load(word(p("The seller is ", bookmark("Who", r("Acme", "b")))))
    driver.apply(whole("p1", marked="The seller is <b1>Acme</b1> of Leeds"))
    assert driver.texts("bm:Who") == ["Acme"]
    driver.apply(whole("bm:Who", "Acme Limited"))
    assert driver.texts("bm:Who") == ["Acme Limited"]


@both
def test_a_bookmark_follows_its_words_to_another_operation(load, track):
    driver = load(word(p("Rents rose. ", bookmark("Pay", r("Wages fell.")), " So."), p("Tea.")))
    driver.apply(whole("p2", "Tea. Wages fell."), whole("p1", "Rents rose. So."), track=track)
    assert (driver.texts("bm:Pay"), driver.xpath("count(//w:p[2]/w:bookmarkStart)")) == (["Wages fell."], 1)
    if track:
        reject(driver)
        assert (driver.texts("bm:Pay"), driver.xpath("count(//w:p[1]/w:bookmarkStart)")) == (
            ["Wages fell."],
            1,
        )


def test_emphasized_names_can_swap(load):
    driver = load(word(p(r("Buyer", "b"), " shall pay."), p(r("Seller", "b"), " shall pay.")))
    driver.apply({"op": "replace_text", "replace": {"Buyer": "Seller", "Seller": "Buyer"}})
    assert shown(driver) == "**Seller** shall pay.\n**Buyer** shall pay."


@both
def test_a_bookmark_on_a_tags_words_goes_with_that_tag(load, track):
    term = p("The ", bookmark("Term", r("Fee", "b")), " means ", r("money", "b"), ".")
    driver = load(word(term, p(build.field("REF Term", "Fee"))))
    driver.apply(whole("p1", marked="<b2>Geld</b2> heißt hier <b1>die Gebühr</b1>."), track=track)
    assert driver.texts("p2") == ["die Gebühr"]
