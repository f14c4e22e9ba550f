"""Marked text: what the view prints, and what comes of sending it back changed."""

import re

import pytest

from docpatch.protocol import registry
from support import build, oracle, validator
from support.build import ap, bookmark, control, deck, field, p, r, table, word
from support.driver import refused
from support.marks import LINKS, NOTES, link, note, shown
from support.paragraphs import CLOSES, COMMENTS, LEGAL, OPENS, both_ways

HALF = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
RICH = p(
    "Pay in ", r("thirty days", "b"), note(2), ", see ", link("the ", r("price", "i"), " list"), " & ",
    field("REF x", "clause 4"), " for ", OPENS, "costs", CLOSES, " of ", control("who", r("Acme")), ".", note(3),
)  # fmt: skip
READ = "Pay in <b1>thirty days</b1><fn2/>, see <a3>the <i4>price</i4> list</a3> &amp; <f5/> for <c6>costs</c6> of <cc7>Acme</cc7>.<fn8/>"  # noqa: E501


def document(*blocks):
    return word(*blocks, links=LINKS, footnotes=NOTES, comments=COMMENTS)


def whole(marked, target="p1"):
    return {"op": "replace_paragraph_text", "target": target, "marked": marked}


def marked(driver, *targets):
    return [row["text"] for row in driver.rows("marked", *targets)]


def test_the_view_tags_what_a_reader_sees(load):
    unseen = p(
        r("Same ", '<w:lang w:val="de-DE"/>'),
        bookmark("_GoBack", r("look", "<w:noProof/>")),
        r(" ", "b"),
        "<",
    )
    driver = load(document(RICH, unseen))
    assert marked(driver, "p1..p2") == [READ, "Same look &lt;"]
    assert driver.rows("marked", "p1")[0]["shows"] == {"f5": "clause 4"}
    assert [bool(row["marks"]) for row in driver.rows("text", "p1..p2")] == [True, False]


@pytest.mark.parametrize("track", [False, LEGAL])
def test_sending_back_what_was_read_changes_nothing(load, track):
    driver = load(document(RICH))
    driver.apply(whole(READ), track=track)
    assert oracle.changed_members(driver.original, driver.data) == set()


@pytest.mark.parametrize("track", [False, LEGAL])
def test_every_tag_can_move(load, track):
    driver = load(document(RICH))
    new = "<cc7>艾克米</cc7><fn8/>的<c6>费用</c6><f5/>见<a3><i4>价目</i4>表</a3>，<fn2/><b1>三十天</b1>内付。"
    receipt = driver.apply(whole(new), track=track)
    assert shown(driver) == "{who 艾克米}[Two]的{#5 费用}clause 4见{web *价目*表}，[One]**三十天**内付。"
    assert "warnings" not in receipt or not receipt["warnings"]
    if track:
        assert shown(driver, accept=False).replace("{#5 costs}", "costs") == shown(
            load(document(RICH))
        ).replace("{#5 costs}", "costs")


def test_a_tag_left_out_deletes_its_thing_and_the_receipt_says_so(load):
    driver = load(document(RICH))
    receipt = driver.apply(whole("Pay in thirty days, see the price list for costs of Acme.<fn8/>"))
    assert shown(driver) == "Pay in thirty days, see the price list for costs of Acme.[Two]"
    assert "footnote <fn2>, link <a3>, field <f5>, comment <c6>, control <cc7>" in " ".join(
        receipt["warnings"]
    )
    assert not any(gone in data for data in driver.members.values() for gone in (b"One", b"Secret", b"/web"))


@pytest.mark.parametrize(
    ("later", "where"),
    [
        ({"op": "insert_paragraph_before", "target": "p1", "text": "First"}, "p3"),
        ({"op": "delete_paragraph", "target": "p1"}, "p1"),
        ({"op": "delete_paragraph", "target": "p2"}, "text that a later operation removed or joined"),
    ],
)
def test_the_warning_of_a_deleted_thing_names_the_paragraph_as_the_patch_leaves_it(load, later, where):
    driver = load(document(p("Above"), p(r("Pay", "b"), note(2), " now", note(3)), p("Below")))
    receipt = driver.apply(whole("<b1>Pay</b1> now<fn3/>", "p2"), later)
    assert f"Deleted from {where}: footnote <fn2>." in receipt["warnings"]


def test_tracked_deletions_of_things_equal_the_direct_ones(load):
    both_ways(
        load, document(RICH), whole("Pay in thirty days, see the list for <c6>costs</c6> of <cc7>Acme</cc7>.")
    )


def test_plain_tags_make_new_things(load):
    new = (
        "<b>Bold <i>both</i></b> m<sup>2</sup> H<sub>2</sub>O <u>under</u> <a href='https://example.com/new'>site</a>"
        '<fn>See <i>Smith</i>.</fn><en>Last.</en> in <ref to="p2"/>, <a to="p2">there</a> <eq>x^2 &lt; 1</eq>'
    )
    driver = both_ways(load, word(p("Old"), p("Scope", style="Titre1")), whole(new))
    assert marked(driver, "p1", "fn1") == [
        "<b1>Bold </b1><b2>both</b2> m<sup3>2</sup3> H<sub4>2</sub4>O <u5>under</u5> <a6>site</a6><fn7/><en8/> in "
        "<f9/>, <a10>there</a10> <eq11>x^{2}&lt;1</eq11>",
        " See <i1>Smith</i1>.",
    ]
    assert driver.texts("p1") == ["Bold both m2 H2O under site in Scope, there "]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a < b", "&lt;"),
        ("<w:r>a</w:r>", "no tag"),
        ("<script>a</script>", "no tag <script>"),
        ("<b1>a", "not closed"),
        ("<b1><i>a</b1></i>", "closes <i>"),
        ("<b9>a</b9>", "no <b9>"),
        ("<fn2/><fn2/>", "twice"),
        ("<f5>x</f5>", "holds no text"),
        ("<a3/>", "around words"),
        ("<cc7>a</cc7> <cc7>b</cc7>", "twice"),
        ('<a href="javascript:go()">a</a>', "https"),
        ('<b style="x">a</b>', "takes no"),
        (r"<eq>\nonsense{x}</eq>", "unknown"),
        (r"<eq>\frac{1</eq>", "braces"),
    ],
)
def test_bad_marked_text_is_refused_by_name(load, text, words):
    with refused("INVALID_REQUEST", words):
        load(document(RICH)).apply(whole(text))


def test_text_stays_literal_and_excludes_marked(load):
    driver = load(word(p("a")))
    driver.apply({"op": "replace_paragraph_text", "target": "p1", "text": "<b>a</b> &amp;"})
    assert driver.texts() == ["<b>a</b> &amp;"]
    for fields in ({}, {"text": "a", "marked": "a"}):
        with refused("INVALID_REQUEST", 'either "text" or "marked"'):
            driver.apply({"op": "replace_paragraph_text", "target": "p1", **fields})


def test_part_of_a_paragraph_takes_marked_text(load):
    driver = both_ways(
        load,
        document(p("Pay in ", r("thirty days", "b"), " at 5 m2 or 7 m2.", note(2))),
        {"op": "replace_text", "find": "thirty", "marked": "<i>sixty</i>"},
        {
            "op": "replace_text",
            "find": r"(\d) m2",
            "regex": True,
            "marked": r"\1 m<sup>2</sup>",
            "expect_count": 2,
        },
    )
    assert shown(driver) == "Pay in ***sixty***** days** at 5 m^2^ or 7 m^2^.[One]"


@pytest.mark.parametrize("track", [False, LEGAL])
def test_tags_move_between_paragraphs(load, track):
    driver = load(
        document(p("Rents ", link("rose"), ".", note(2)), p("Wages ", r("fell", "b"), "."), p("End"))
    )
    driver.apply(whole("Wages <b1>fell</b1>.<fn2/>\nNew <a1>rents</a1>.\nThird.", "p1..p2"), track=track)
    assert shown(driver) == "Wages **fell**.[One]\nNew {web rents}.\nThird.\nEnd"


def test_a_later_operation_cannot_use_tags_that_an_earlier_one_renumbered(load):
    with refused("STALE_TARGET", "tags"):
        load(document(p("a ", r("b", "b"), " c"))).apply(
            {"op": "format_text", "find": "a", "italic": True}, whole("<b1>b</b1>")
        )


EQUATIONS = [
    r"\frac{1}{2}",
    r"x_{i}^{2}+\sqrt{y}-\sqrt[3]{z}",
    r"\sum_{i=1}^{n}{\alpha_{i}}\le\int_{0}^{1}{f(x)dx}",
    r"\left(\begin{matrix}a&b\\c&d\end{matrix}\right)",
    r"\hat{x}\vec{v}\overline{AB}\text{ if }\sin x",
    r"\lim_{x\to0}\underbrace{a}_{b}\boxed{c}",
    r"\begin{aligned}a&=b\\c&=d\end{aligned}",
]


def test_equations_are_read_and_written_as_latex(load):
    text = [f"See <eq>{latex.replace('&', '&amp;')}</eq>." for latex in EQUATIONS]
    expected = [own.replace("<eq>", "<eq1>").replace("</eq>", "</eq1>") for own in text]
    driver = load(word(p("Half ", HALF)))
    assert driver.rows()[0]["objects"][0] == r"equation: \frac{1}{2}"
    driver.apply(
        {"op": "insert_paragraph_after", "target": "p1", "marked": "\n".join(text)}, whole("<eq1>y</eq1> is")
    )
    assert marked(driver) == ["<eq1>y</eq1> is", *expected]
    slides = load(deck(ap("Old")))
    slides.apply({"op": "replace_shape_text", "target": "s1/body", "marked": text[1]})
    slides.apply(
        {"op": "replace_shape_text", "target": "s1/body", "marked": expected[1].replace("See", "Use")}
    )
    assert marked(slides, "s1/body") == [expected[1].replace("See", "Use")]


def test_a_decks_tags_count_through_a_shape_and_follow_their_words(load):
    driver = load(deck(ap("Read the pricing", (" now", 'b="1"')) + ap("Sign the terms")))
    driver.apply(
        *({"op": "set_hyperlink", "find": w, "url": f"https://example.com/{w}"} for w in ("pricing", "terms"))
    )
    assert marked(driver, "s1/body") == ["Read the <a1>pricing</a1><b2> now</b2>\nSign the <a3>terms</a3>"]
    new = "<a3>条款</a3>需<b2>立即</b2>签署\n见<a1>价格</a1>"
    driver.apply({"op": "replace_shape_text", "target": "s1/body", "marked": new})
    assert [(row["text"], row["url"][20:]) for row in driver.rows("hyperlinks")] == [
        ("条款", "terms"),
        ("价格", "pricing"),
    ]
    assert oracle.styled(oracle.paragraphs(driver.xml("ppt/slides/slide1.xml"))[1]) == "条款需**立即**签署"


def test_every_operation_with_text_takes_marked(load):
    new = {"marked": "a <b>b</b>"}
    controls = [p(control(tag, r("x"))) for tag in ("one", "two", "three")]
    driver = load(word(p("One"), p("Two"), table(["cell"]), *controls))
    driver.apply(
        {"op": "replace_text_range", "target": "p1", "range": [0, 1], **new},
        {"op": "insert_paragraph_before", "target": "p2", **new},
        {"op": "replace_table_cell_text", "target": "t1/r1/c1", **new},
        {"op": "replace_content_control_text", "target": "cc:one", "marked": "a\n<b>b</b>"},
        {"op": "append_content_control_text", "target": "cc:two", **new},
        {"op": "prepend_content_control_text", "target": "cc:three", **new},
        {"op": "set_header_footer", "kind": "footer", **new},
        {"op": "add_note", "target": "p2", **new},
        {"op": "add_text_box", "target": "p2", **new},
        {"op": "insert_caption", "target": "t1", **new},
        {"op": "add_comment", "target": "p2", "text": [new], "result": "c"},
        {"op": "add_comment", "target": "p1", "text": "x", "result": "d"},
        {"op": "reply_to_comment", "target": "$c", **new},
        {"op": "add_comment", "target": "cc:one", **new},
    )
    driver.apply({"op": "edit_comment", "target": "comment1", **new})
    assert sum(">b</b" in text for text in marked(driver)) == 14
    assert driver.texts("cc:one", "cc:two", "cc:three") == ["a\vb", "xa b", "a bx"]
    slides = load(deck(ap("Old")))
    slides.apply(
        {"op": "add_text_box", "target": "s1", **new},
        {"op": "add_shape", "target": "s1", "preset": "rect", **new},
        {"op": "set_notes", "target": "s1", **new},
        {"op": "set_footer", **new},
        {
            "op": "add_placeholder",
            "target": "layout1",
            "kind": "text",
            "x": 9,
            "y": 9,
            "width": 90,
            "height": 90,
            **new,
        },
    )
    assert marked(slides).count("a <b1>b</b1>") == 4
    assert "a <b1>b</b1>" in marked(slides, "layout1")


@pytest.mark.node
def test_moved_and_new_things_are_written_as_the_schema_wants(load):
    equations = "".join(f"<eq>{latex.replace('&', '&amp;')}</eq>" for latex in EQUATIONS)
    driver, slides = load(build.sample_word()), load(build.sample_deck())
    driver.apply(
        whole(f'Now <i>A</i><fn>Note</fn> <a href="https://example.com">b</a> {equations} שלום'), track=False
    )
    tags = re.findall(r"<(\w+\d)[/>]", marked(driver, "p1")[0])
    assert tags[1:4] == ["fn2", "a3", "eq4"]
    driver.apply(
        whole("<eq4/><a3>c</a3><fn2/>d<eq>x</eq>" + "".join(f"<{tag}/>" for tag in tags[4:10])),
        track=LEGAL,
    )
    slides.apply({"op": "replace_shape_text", "target": "s1/sh3", "marked": f"中文 {equations}"})
    assert [validator.new_errors(own.path, own.file) for own in (driver, slides)] == [[], []]


def test_every_operation_that_has_text_or_replace_has_marked():
    for format_ in registry.FORMATS:
        for kind in registry.operations(format_).values():
            fields = set(kind.__struct_fields__)
            assert fields.isdisjoint(("text", "replace")) or {"marked", kind.text_field} <= fields, kind


def test_where_only_a_string_is_stored_marked_takes_entities_and_no_tag(load):
    driver = load(word(p(r("Acme pays", '<w:rFonts w:ascii="Arial"/>'))))
    with refused("INVALID_REQUEST", "<b> has no meaning"):
        driver.apply({"op": "set_watermark", "marked": "<b>DRAFT</b>"})
    driver.apply(
        {"op": "set_watermark", "marked": "R&amp;D"},
        {"op": "replace_fonts", "find": "Arial", "marked": "B&amp;H"},
        {"op": "redact", "find": "Acme", "marked": "&lt;client>"},
    )
    assert (driver.texts("p1"), driver.xpath("//w:rFonts/@w:ascii")) == (["<client> pays"], ["B&H"])
    assert [row["watermark"] for row in driver.rows("headers_footers")] == ["R&D"]


def test_a_charts_title_takes_marked_text(load):
    driver = load(deck(ap("Old")))
    chart = {"kind": "column", "categories": ["A"], "series": [{"name": "S", "values": [1]}], "result": "c"}
    title = {"op": "format_chart", "target": "$c/title", "marked": "Tonnes of CO<sub>2</sub>"}
    driver.apply({"op": "add_chart", "target": "s1", **chart}, title)
    target = driver.rows("charts")[0]["at"].partition("#")[0] + "/title"
    assert marked(driver, target) == ["Tonnes of CO<sub1>2</sub1>"]
    driver.apply(title | {"target": target, "marked": "N<sub1>2</sub1>O &amp; more", "overlay": True})
    assert marked(driver, target) == ["N<sub1>2</sub1>O &amp; more"]
