"""Plain text: what is attached to words follows them, and what cannot be placed is asked for."""

import pickle

import pytest

from docpatch import DocpatchError
from support.build import ap, bookmark, control, deck, field, p, r, word
from support.driver import refused
from support.marks import LINKS, NOTES, link, note, shown
from support.paragraphs import CLOSES, COMMENTS, LEGAL, OPENS

RAISED, HIDDEN = '<w:vertAlign w:val="superscript"/>', "<w:vanish/>"
TWO = ["Rents rose.", note(2), " Wages fell.", note(3)]
TERMS = [
    "Pay within ",
    r("thirty days", "b"),
    " of the invoice, see the ",
    link("price list"),
    " for details.",
]


def document(*blocks):
    return word(*blocks, links=LINKS, footnotes=NOTES, comments=COMMENTS)


def whole(text, target="p1"):
    return {"op": "replace_paragraph_text", "target": target, "text": text}


def math(text):
    return f"<m:oMath><m:r><m:t>{text}</m:t></m:r></m:oMath>"


PLACED = [
    (
        ["Note: ", r("it is in the ", "b"), r("Deed", '<w:b/><w:color w:val="0000FF"/>')],
        "Note: it is in the main Deed",
        "Note: **it is in the main Deed**",
    ),
    (TWO, "Wages fell. Rents rose.", "Wages fell.[Two] Rents rose.[One]"),
    (TWO, "Wages fell.", "Wages fell.[Two]"),
    (TWO, "Rents rose.", "Rents rose.[One]"),
    (TWO, "Rents rose, and wages fell.", "Rents rose,[One] and wages fell.[Two]"),
    (
        TWO,
        "Rents rose sharply. Tea is hot. Wages fell too.",
        "Rents rose sharply.[One] Tea is hot. Wages fell too.[Two]",
    ),
    (TWO, "Rents climbed. Wages fell. The end.", "Rents climbed.[One] Wages fell.[Two] The end."),
    (["In 2020 rents rose.", note(2), " So."], "Rents rose in 2020. So.", "Rents rose in 2020.[One] So."),
    (
        ["Smith", note(2), " and Jones", note(3), " agree."],
        "Jones and Smith agree.",
        "Jones[Two] and Smith[One] agree.",
    ),
    (["Smith", note(2), " and Jones", note(3), " agree."], "Jones agrees.", "Jones[Two] agrees."),
    (["Rents rose sharply", note(2), "."], "租金大幅上涨。", "租金大幅上涨[One]。"),
    (
        TERMS,
        "See the price list, and pay within thirty days.",
        "See the {web price list}, and pay within **thirty days**.",
    ),
    (TERMS, "Pay within sixty days net of the invoice.", "Pay within **sixty days** net of the invoice."),
    (
        ["See ", link("pricing"), " and ", link("terms", to="other"), "."],
        "See terms and pricing.",
        "See {other terms} and {web pricing}.",
    ),
    (
        ["One ", OPENS, "is odd", CLOSES, ". Two is even."],
        "Two is even. One is odd.",
        "Two is even. One {#5 is odd}.",
    ),
    (["Dear [", r("name", "i"), "],"], "Dear John Carter,", "Dear *John Carter*,"),
    ([r("Budget", "b"), ": choose the amount for each team."], "预算：选择金额。", "**预算**：选择金额。"),
    (
        [r("Late fees.", "b"), " Interest accrues each day."],
        "Verzug. Zinsen fallen an.",
        "**Verzug.** Zinsen fallen an.",
    ),
    ([r("Note: ", "b"), "pay now."], "Note: please pay now.", "**Note: **please pay now."),
    (["Pay ", r("Acme", "b"), "."], "Pay Acme promptly.", "Pay **Acme** promptly."),
    (["Fee ", r("[note] ", HIDDEN), "100 euros."], "Fee [note] 120 euros.", "Fee ?[note] ?120 euros."),
    (["Area 5 m", r("2", RAISED)], "Area 5 m2 in all", "Area 5 m^2^ in all"),
    (["On the 10", r("th", RAISED), " day"], "On the 11th day", "On the 11^th^ day"),
    (
        ["Use ", math("A"), " and ", math("B"), " as bounds."],
        "Use  and , both rough.",
        "Use [oMath] and [oMath], both rough.",
    ),
    (
        ["See ", field("REF a", "Table 1"), " for the costs."],
        "For the costs, see Table 1.",
        "For the costs, see Table 1.",
    ),
]


@pytest.mark.parametrize("track", [False, LEGAL], ids=["direct", "tracked"])
def test_marks_stay_on_their_words(load, track):
    for content, new, expected in PLACED:
        driver = load(document(p(*content)))
        before = shown(driver)
        driver.apply(whole(new), track=track)
        assert shown(driver) == expected
        assert not track or shown(driver, accept=False) == before


@pytest.mark.parametrize(
    ("content", "new"),
    [
        (TERMS, "Zahlbar binnen dreißig Tagen nach Rechnung, siehe unsere Preisliste wegen Einzelheiten."),
        (TERMS, "付款应在发票开具后三十天内完成，详见价目表。"),
        (TWO, "工资下降了。租金上涨了。"),
        (
            ["Read the ", link("pricing"), " before you sign it."],
            "Before you sign it, check prices. Read the rest.",
        ),
        (["We use ", math("A"), " as a rough bound here."], "Hier dient nur eine grobe Schranke."),
    ],
)
def test_what_cannot_be_placed_is_refused(load, content, new):
    with refused("MARKS_NEEDED"):
        load(document(p(*content))).apply(whole(new))


def test_the_refusal_can_pass_between_processes(load):
    driver = load(document(p("We use ", math("A"), " as a rough bound here.")))
    with pytest.raises(DocpatchError) as caught:
        driver.apply(whole("Hier dient nur eine grobe Schranke."))
    assert pickle.loads(pickle.dumps(caught.value)).answer() == caught.value.answer()


def test_the_refusal_has_every_paragraph_so_that_one_retry_does_it(load):
    driver = load(document(p(*TERMS), p("Plain."), p(*TWO)))
    first = {"op": "insert_paragraph_before", "target": "p1", "text": "New"}
    with refused("MARKS_NEEDED") as answer:
        driver.apply(
            first,
            whole("三十天内付款，见价目表。"),
            whole("简单。", "p2"),
            whole("工资降了。租金涨了。", "p3"),
        )
    assert [(row["operation_index"], row["at"][:3], row["marked"]) for row in answer["paragraphs"]] == [
        (
            1,
            "p1#",
            "Pay within <b1>thirty days</b1> of the invoice, see the <a2>price list</a2> for details.",
        ),
        (3, "p3#", "Rents rose.<fn1/> Wages fell.<fn2/>"),
    ]
    retry = zip(
        answer["paragraphs"],
        ("<b1>三十天</b1>内付款，见<a2>价目表</a2>。", "工资降了。<fn2/>租金涨了。<fn1/>"),
        strict=True,
    )
    driver.apply(
        first, *({"op": "replace_paragraph_text", "target": row["at"], "marked": new} for row, new in retry)
    )
    assert shown(driver) == "New\n**三十天**内付款，见{web 价目表}。\nPlain.\n工资降了。[Two]租金涨了。[One]"


def test_lines_that_change_places_take_their_marks_along(load):
    driver = load(deck(ap("Read the pricing first") + ap("Sign ", ("all of", 'b="1"'), " our terms today")))
    driver.apply({"op": "set_hyperlink", "find": "pricing", "url": "https://example.com/web"})
    driver.apply(
        {
            "op": "replace_shape_text",
            "target": "s1/body",
            "text": "Sign all of our terms today\nRead the pricing first",
        }
    )
    assert (
        shown(driver, part="ppt/slides/slide1.xml")
        == "Title 1\nSign **all of** our terms today\nRead the {web pricing} first"
    )


def test_a_citation_is_cut_with_its_sentence_by_find_too(load):
    driver = load(document(p("Rents rose. Wages fell ", field("ADDIN EN.CITE", "(Survey, 2021)"), ".")))
    driver.apply({"op": "replace_text", "find": " Wages fell (Survey, 2021).", "replace": ""})
    assert (driver.texts("p1"), driver.xpath("//w:fldChar")) == (["Rents rose."], [])


def test_a_bookmark_follows_its_words(load):
    driver = load(
        word(p("The ", bookmark("Fee", r("monthly fee")), " is due. Other words come after it here."))
    )
    driver.apply(whole("Other words come after it here. The monthly fee is due."))
    assert driver.texts("bm:Fee") == ["monthly fee"]


@pytest.mark.parametrize("track", [False, LEGAL], ids=["direct", "tracked"])
def test_a_link_that_shows_its_address_follows_it(load, track):
    driver = load(document(p(link("example.com/web"), " or ", link("this page", to="other"))))
    receipt = driver.apply(
        {"op": "replace_text", "replace": {"com/web": "org/new", "this page": "a.org"}}, track=track
    )
    assert (shown(driver), receipt["links_updated"]) == ("{new example.org/new} or {other a.org}", 1)


def test_a_redline_keeps_new_words_whole(load):
    driver = load(word(p("Below is some data.")))
    driver.apply(whole("Acme’s well-known site gives some data."), track=LEGAL)
    assert driver.xpath("//w:ins//w:t/text()") == ["Acme’s well-known site gives"]


def test_joined_paragraphs_keep_their_own_notes(load):
    driver = load(document(p("A claim.", note(2)), p("Another one.", note(3)), p("End")))
    with refused("MARKS_NEEDED"):
        driver.apply(whole("Another one. A claim.", "p1..p2"))
    driver.apply(
        {"op": "replace_paragraph_text", "target": "p1..p2", "marked": "Another one.<fn1/> A claim.<fn1/>"}
    )
    assert shown(driver) == "Another one.[Two] A claim.[One]\nEnd"


def test_new_words_are_never_hidden_by_their_neighbours(load):
    driver = load(document(p("A ", r("very long remark", HIDDEN)), p("Fee ", r("[note]", HIDDEN), " 100")))
    driver.apply(
        {"op": "insert_paragraph_after", "target": "p1", "text": "New"}, whole("Fee about 100", "p2")
    )
    assert shown(driver) == "A ?very long remark?\nNew\nFee about 100"


@pytest.mark.parametrize("track", [False, True])
def test_a_control_stays_when_a_comment_starts_in_it_and_ends_after_it(load, track):
    driver = load(document(p(r("See "), control("x", r("some ") + OPENS + r("text")), CLOSES, r("."))))
    driver.apply({"op": "replace_content_control_text", "target": "cc:x", "text": "One two"}, track=track)
    assert driver.texts("p1") == ["See One two."]
    assert len(driver.xpath("//w:sdt")) == 1
    assert not driver.xpath("//w:sdt//w:commentRangeEnd | //w:customXmlDelRangeStart")


def test_a_later_operation_finds_a_control_that_marked_text_has_moved(load):
    driver = load(
        document(
            p(control("x", r("Rent")), r(" is in the "), link("list"), r(" or "), link("deed", to="other"))
        )
    )
    moved = "The <a2>list</a2> or <a3>deed</a3> has <cc1>Rent</cc1>"
    driver.apply(
        {"op": "replace_paragraph_text", "target": "p1", "marked": moved},
        {"op": "replace_content_control_text", "target": "cc1", "text": "Fees"},
    )
    assert driver.texts("p1") == ["The list or deed has Fees"]
