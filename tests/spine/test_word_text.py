"""Text edits in Word, rule by rule."""

import pytest

from support import build, oracle
from support.build import bookmark, control, field, p, r, table, word
from support.driver import refused

LINK = f'<Relationship Id="web" Type="{build.OFFICE}/hyperlink" Target="https://example.com" TargetMode="External"/>'
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
NOTES = f'<w:footnote w:id="2">{p("Note on fees")}</w:footnote>'
US = {"author": "Us"}
both_ways = pytest.mark.parametrize("track", [False, US], ids=["direct", "tracked"])


def styled(driver):
    return [oracle.styled(each) for each in oracle.paragraphs(oracle.resolved(driver.xml(), accept=True))]


def replace(find, replacement, **fields):
    return {"op": "replace_text", "find": find, "replace": replacement, **fields}


def whole(target, text):
    return {"op": "replace_paragraph_text", "target": target, "text": text}


def link(text):
    return f'<w:hyperlink r:id="web">{r(text, "i")}</w:hyperlink>'


@both_ways
@pytest.mark.parametrize(
    ("content", "new", "expected"),
    [
        (
            [r("bold", "b"), ", ", r("italic", "i"), " and plain"],
            "bold, slanted or plain",
            "**bold**, *slanted* or plain",
        ),
        ([r("one ", "b"), "two"], "one new two", "**one **new two"),
        ([r("one", "b"), " two"], "new one two", "**new one** two"),
        (["a ", r("a", "b"), " a ", r("a", "i")], "x a a y", "x **a** a *y*"),
        (["H", r("2", "i"), "O"], "H2O2", "H*2*O2"),
        (["甲", r("方", "b"), "付款"], "乙方付费", "乙**方**付费"),
        (["fee ", r("1,000", "b"), " due"], "fee 2,500.50 due", "fee **2,500.50** due"),
        ([r("a b", "b")], "a\tb\vc ", "**a\tb\vc **"),
        (["see ", link("site")], "see site now", "see *site* now"),
        (["all ", r("gone", "b")], "", ""),
    ],
)
def test_each_word_keeps_its_look(load, content, new, expected, track):
    driver = load(word(p(*content), links=LINK))
    driver.apply(whole("p1", new), track=track)
    assert styled(driver) == [expected]


def test_tracked_changes_are_word_level(load):
    driver = load(word(p("Fees are due within 30 days.")))
    driver.apply(whole("p1", "Fees are due within 45 days."), track=US)
    assert (driver.xpath("//w:del//w:delText/text()"), driver.xpath("//w:ins//w:t/text()")) == (
        ["30"],
        ["45"],
    )


def test_edits_are_tracked_by_default_when_the_document_is(load):
    for source in (word(p("a"), settings="<w:trackRevisions/>"), word(p("a", build.inserted(r("!"))))):
        driver = load(source)
        driver.apply(replace("a", "b"))
        assert driver.xpath("//w:del/@w:author") == ["docpatch"]


def test_a_tracked_edit_inside_another_insertion_nests_and_splits(load):
    driver = load(word(p(build.inserted(r("one two three")))))
    driver.apply(replace("two", "2"), track=US)
    assert driver.xpath("//w:p/w:ins/@w:author") == ["Counsel", "Us", "Counsel"]
    assert driver.xpath("//w:ins/w:del//w:delText/text()") == ["two"]


def test_a_direct_edit_is_not_put_in_another_authors_name(load):
    driver = load(word(p(build.inserted(r("one two")))))
    driver.apply(replace("two", "2"), track=False)
    assert driver.xpath("//w:p/w:r/w:t/text()") == ["2"]


def test_our_own_pending_insertion_is_simply_retyped(load):
    driver = load(word(p("a ", build.inserted(r("draft"), "Us"))))
    driver.apply(replace("draft", "final"), track=US)
    assert (driver.xpath("//w:del"), driver.xpath("//w:ins//w:t/text()")) == ([], ["final"])


@both_ways
def test_markers_stay_when_all_text_is_replaced(load, track):
    driver = load(word(p("Old ", bookmark("Fee", r("fee")), NOTE, " text"), footnotes=NOTES))
    driver.apply(whole("p1", "New price here"), track=track)
    assert driver.texts("bm:Fee") == ["price"]
    assert oracle.markers(oracle.paragraphs(driver.xml())[0]) == [
        "bookmarkStart",
        "bookmarkEnd",
        "footnoteReference",
    ]


def test_a_new_sentence_goes_after_a_note_reference(load):
    driver = load(word(p("Done.", NOTE), footnotes=NOTES))
    driver.apply(whole("p1", "Done. More."))
    assert driver.xpath("//w:r[w:footnoteReference]/following-sibling::w:r/w:t/text()") == [" More."]


def test_typography_is_matched_loosely_and_kept(load):
    driver = load(word(p("the Party’s “fee”\u00a0is due")))
    receipt = driver.apply(replace('Party\'s "fee" is', 'Buyer\'s "price" is'))
    assert driver.texts() == ["the Buyer’s “price”\u00a0is due"]
    assert "quotes" in receipt["warnings"][0]
    with refused("COUNT_MISMATCH"):
        driver.apply(replace("Buyer's", "x", exact=True))


def test_typography_can_be_changed_on_purpose(load):
    driver = load(word(p("it's “so”")))
    driver.apply(replace("'", "’"), replace("“so”", '"so"', exact=True))
    assert driver.texts() == ['it’s "so"']


def test_case_whole_words_and_regular_expressions(load):
    driver = load(word(p("Cat category cat, 2024-05 and cafe\u0301")))
    driver.apply(
        replace("cat", "dog", ignore_case=True, whole_word=True, expect_count=2),
        replace(r"(\d+)-(?P<month>\d+)", r"\g<month>/\1", regex=True, expect_count="all"),
        replace("café", "bar"),
    )
    assert driver.texts() == ["dog category dog, 05/2024 and bar"]


@pytest.mark.parametrize(
    ("pattern", "code"),
    [("(a|aa)+$", "LIMIT_EXCEEDED"), ("(a{9999}){9999}", "LIMIT_EXCEEDED"), ("(", "INVALID_REQUEST")],
)
def test_regular_expressions_are_bounded(load, monkeypatch, pattern, code):
    monkeypatch.setattr("docpatch.package.limits.REGEX_SECONDS", 0.05)
    with refused(code):
        load(word(p("a" * 200 + "!"))).apply(replace(pattern, "", regex=True))


def test_every_story_is_covered_and_a_count_mismatch_lists_them(load):
    source = word(
        p("fees", NOTE, build.text_box(p("Box fees"))),
        table(["fees"]),
        header=p("fees"),
        footer=p("fees"),
        footnotes=NOTES,
    )
    driver = load(source)
    with refused("COUNT_MISMATCH") as answer:
        driver.apply(replace("fees", "dues"))
    assert [at.partition("#")[0] for at in answer["candidates"]] == [
        "p1",
        "p2",
        "header1/p1",
        "footer1/p1",
        "fn1/p1",
        "box1/p1",
    ]
    driver.apply(replace("fees", "dues", expect_count=6))
    assert not any(b"fees" in data for data in driver.members.values())


@both_ways
def test_both_copies_of_a_text_box_stay_in_step(load, track):
    driver = load(word(p("Outer", build.text_box(p("One"), p("Two")))))
    driver.apply(
        whole("box1/p2", "Three"),
        {"op": "insert_paragraph_after", "target": "box1/p1", "text": "New"},
        whole("p1", "Outside"),
        track=track,
    )
    boxes = driver.xpath("//w:txbxContent")
    assert [[oracle.text(each) for each in box] for box in boxes] == [["One", "New", "Three"]] * 2


def test_properties_that_are_out_of_order_are_not_copied_so_into_a_text_boxs_second_copy(load):
    properties = '<w:rPr><w:sz w:val="28"/><w:color w:val="FF0000"/></w:rPr>'
    first = f'<w:p><w:pPr><w:jc w:val="right"/><w:keepNext/></w:pPr><w:r>{properties}<w:t>One two</w:t></w:r></w:p>'
    driver = load(word(p("Outer", build.text_box(p("One two")).replace(p("One two"), first, 1))))
    driver.apply({"op": "replace_text", "target": "box1/p1", "find": "two", "replace": "three"})
    second = driver.xpath("(//w:txbxContent)[2]//w:pPr/* | (//w:txbxContent)[2]//w:rPr/*")
    assert [own.tag.partition("}")[2] for own in second] == ["keepNext", "jc", "color", "sz"]


def test_a_fields_result_is_refused_by_name_or_skipped(load):
    driver = load(word(p("See ", field("REF Fee \\h", "clause 4"), "."), p("In clause 4.")))
    with refused("UNSUPPORTED_OPERATION", "REF Fee"):
        driver.apply(replace("clause 4", "clause 5", target="p1"))
    receipt = driver.apply(replace("clause 4", "clause 5"), whole("p1", "Read clause 4 now."))
    assert driver.texts() == ["Read clause 4 now.", "In clause 5."]
    assert "REF Fee" in receipt["warnings"][0]
    assert driver.xpath("//w:r[w:fldChar/@w:fldCharType='end']/following-sibling::w:r/w:t/text()") == [
        " now",
        ".",
    ]


def test_a_field_that_spans_paragraphs_is_known_in_the_later_ones(load):
    opening, _, closing = field("TOC \\o", "|").partition(r("|"))
    driver = load(word(p(opening, "One"), p("Two"), p(closing), p("Two")))
    assert "p2 {TOC" in driver.apply(replace("Two", "2"))["warnings"][0]
    assert driver.texts() == ["One", "Two", "", "2"]


@both_ways
def test_link_text_is_edited_normally(load, track):
    driver = load(
        word(p(link("our site"), " ", field('HYPERLINK "https://example.com"', "our page")), links=LINK)
    )
    driver.apply(replace("our site", "our new site here"), replace("page", "blog"), track=track)
    assert "".join(driver.xpath("//w:hyperlink//w:t/text()")) == "our new site here"
    assert driver.texts() == ["our new site here our blog"]


def test_a_link_whose_text_is_deleted_leaves_the_file(load):
    driver = load(word(p("See ", link("site")), links=LINK))
    driver.apply(replace(" site", ""))
    assert b"example.com" not in b"".join(driver.members.values())


def bound(tag, text, kind="<w:text/>"):
    binding = '<w:dataBinding w:prefixMappings="xmlns:d=\'urn:d\'" w:xpath="/d:deal[1]/d:client[1]"/>'
    return control(tag, r(text), binding + kind)


def with_store(*blocks, **parts):
    links = f'<Relationship Id="x" Type="{build.OFFICE}/customXml" Target="../customXml/item1.xml"/>'
    return word(
        *blocks,
        links=links,
        members={"customXml/item1.xml": '<deal xmlns="urn:d"><client>Acme</client></deal>'},
        **parts,
    )


@both_ways
def test_a_bound_control_its_xml_and_its_twins_stay_in_step(load, track):
    driver = load(with_store(p("For ", bound("a", "Acme"), "."), header=p(bound("b", "Acme"))))
    driver.apply(replace("Acme", "Acme & <Sons>", target="p1"), track=track)
    assert driver.xml("customXml/item1.xml")[0].text == "Acme & <Sons>"
    assert driver.texts("cc:a", "cc:b") == ["Acme & <Sons>"] * 2


def test_a_bound_date_is_not_edited_as_text(load):
    with refused("UNSUPPORTED_OPERATION", "set_content_control_value"):
        load(with_store(p(bound("a", "1 May", "<w:date/>")))).apply(replace("May", "June"))


def test_ranges_count_utf16_units_and_never_split_a_pair(load):
    driver = load(word(p("a😀b b")))
    with refused("INVALID_REQUEST", "surrogate"):
        driver.apply({"op": "replace_text_range", "target": "p1", "range": [2, 3], "text": ""})
    with refused("INVALID_REQUEST", "6 UTF-16"):
        driver.apply({"op": "replace_text_range", "target": "p1", "range": [2, 9], "text": ""})
    driver.apply({"op": "replace_text_range", "target": "p1", "range": [3, 3], "text": "!"})
    assert driver.texts() == ["a😀!b b"]
    assert driver.document.search("!")["rows"][0][2] == [3, 4]


@both_ways
@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("one\nnew\ntwo\nthree", ["**one**", "**new**", "*two*", "three"]),
        ("one\nthree", ["**one**", "three"]),
        ("two", ["*two*"]),
        ("one", ["**one**"]),
        ("zero\none\ntwo\nthree\nfour", ["**zero**", "**one**", "*two*", "three", "four"]),
    ],
)
def test_a_cells_paragraphs_are_matched_with_the_new_ones(load, new, expected, track):
    driver = load(word(table([p(r("one", "b")) + p(r("two", "i")) + p("three")]), p("End")))
    driver.apply({"op": "replace_table_cell_text", "target": "t1/r1/c1", "text": new}, track=track)
    assert styled(driver) == [*expected, "End"]
    if track:
        assert [oracle.text(x) for x in oracle.paragraphs(oracle.resolved(driver.xml(), accept=False))] == [
            "one",
            "two",
            "three",
            "End",
        ]


@both_ways
def test_a_newline_splits_a_paragraph_and_a_match_across_one_joins_it(load, track):
    driver = load(word(p("One. ", r("Two.", "b")), p("Three"), p(r("four", "i"))))
    driver.apply(replace("One. Two", "One.\nTwo"), replace("Three\nfour", "Three or four"), track=track)
    assert styled(driver) == ["One.", "**Two.**", "Three or *four*"]


def test_cells_are_found_by_grid_column(load):
    wide = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{p("wide")}</w:tc>'
    top, under = (
        f"<w:tc><w:tcPr><w:vMerge{v}/></w:tcPr>{p(t)}</w:tc>"
        for v, t in ((' w:val="restart"', "top"), ("", ""))
    )
    driver = load(word(table([wide, top], ["a", "b", under]), p("End")))
    assert driver.texts("t1/r1/c2", "t1/r1/c3") == ["wide", "top"]
    with refused("UNSUPPORTED_OPERATION", "merged"):
        driver.apply({"op": "replace_table_cell_text", "target": "t1/r2/c3", "text": "hidden"})


@both_ways
def test_inserts_take_their_neighbours_look_and_keep_patch_order(load, track):
    centred = '<w:jc w:val="center"/>'
    driver = load(
        word(p("Head", style="Titre1"), p(r("Lead. ", "b"), r("The body of it.", "i"), properties=centred))
    )
    driver.apply(
        *({"op": "insert_paragraph_after", "target": "p2", "text": text} for text in ("a", "b\nc")),
        *({"op": "insert_paragraph_before", "target": "p2", "text": text} for text in ("x", "y")),
        {"op": "insert_paragraph_after", "target": "p1", "text": "under"},
        {"op": "insert_paragraph_before", "target": "p1", "text": "quoted", "style": "quote"},
        track=track,
    )
    assert styled(driver) == [
        "quoted",
        "Head",
        "under",
        "*x*",
        "*y*",
        "**Lead. ***The body of it.*",
        "*a*",
        "*b*",
        "*c*",
    ]
    assert [row["style"] for row in driver.rows()][:3] == ["Quote", "Heading 1", ""]
    assert len(driver.xpath("//w:p/w:pPr/w:jc")) == 6


def test_a_tracked_last_paragraph_is_marked_as_word_does(load):
    driver = load(word(p("Head", style="Titre1")))
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "a\nb"}, track=US)
    assert [bool(each.xpath("*/*/*[local-name()='ins']")) for each in driver.xpath("//w:p")] == [
        True,
        True,
        False,
    ]
    original = oracle.reading(load(driver.original).xml())
    assert oracle.reading(oracle.resolved(driver.xml(), accept=False)) == original


def test_inserts_beside_a_section_a_table_and_a_plain_control(load):
    plain = control("name", p("Acme"), "<w:text/>")
    driver = load(word(p("A", style="Titre1"), table(["cell"]), p("B", style="Titre1"), plain))
    driver.apply(
        {"op": "insert_paragraph_after", "target": "h:A", "text": "end of A"},
        {"op": "insert_paragraph_before", "target": "t1", "text": "above"},
        {"op": "insert_paragraph_after", "target": "p4", "text": "outside"},
    )
    assert driver.texts() == ["A", "above", "cell", "end of A", "B", "Acme", "outside"]
    assert driver.texts("cc:name", "t1/r1/c1") == ["Acme", "cell"]


def test_a_copy_of_a_paragraph_has_no_section_break(load):
    driver = load(word(p("One", properties="<w:sectPr/>"), p("Two")))
    driver.apply({"op": "insert_paragraph_before", "target": "p1", "text": "Zero"})
    assert len(driver.xpath("//w:sectPr")) == 2


def test_strings_are_literal(load):
    text = "**a** <w:b/> &amp; {PAGE} ]]>"
    driver = load(word(p("x")))
    driver.apply(whole("p1", text))
    assert driver.texts() == [text]


@pytest.mark.parametrize("edit", ["readOnly", "comments", "forms", "trackedChanges"])
def test_protection_is_honoured(load, edit):
    source = word(p("a"), settings=f'<w:documentProtection w:edit="{edit}" w:enforcement="1"/>')
    with refused("RISK_BLOCKED", "--allow-risk protection"):
        load(source).apply(replace("a", "b"), track=False)
    assert load(source, allow_risks=["protection"]).apply(replace("a", "b"), track=False)["verified"]


def test_protection_leaves_open_what_it_is_meant_to(load):
    def protected(edit, *content):
        return load(word(p(*content), settings=f'<w:documentProtection w:edit="{edit}" w:enforcement="1"/>'))

    assert protected("trackedChanges", "a").apply(replace("a", "b"))["verified"]
    assert protected("forms", "x ", control("t", r("a"))).apply(replace("a", "b"))["verified"]
    region = ['<w:permStart w:id="1" w:edGrp="everyone"/>', "a", '<w:permEnd w:id="1"/>']
    driver = protected("readOnly", "x ", *region, " y")
    assert driver.apply(replace("a", "longer"))["verified"]
    with refused("RISK_BLOCKED"):
        driver.apply(replace("y", "z"))


def test_a_locked_control_is_refused(load):
    driver = load(word(p("x ", control("t", r("a"), '<w:lock w:val="contentLocked"/>'))))
    with refused("RISK_BLOCKED", '"t" is locked'):
        driver.apply(replace("a", "b"))
    assert driver.apply(replace("x", "y"))["verified"]


def test_a_clause_in_a_heading_style_is_followed_by_another_and_named_by_its_title(load):
    driver = load(
        word(p("Support. Provider will give support as the order form says.", style="Titre2"), p("End"))
    )
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "New"})
    assert [row["style"] for row in driver.rows("text", "h:Support", "p2")] == ["Heading 2"] * 2


def test_one_line_for_a_whole_section_is_ambiguous_and_dropping_paragraphs_is_high_risk(load):
    driver = load(word(p("Fees", style="Titre1"), p("One"), p("Two"), table(["cell"]), p("End")))
    with refused("AMBIGUOUS_TARGET") as answer:
        driver.apply(whole("h:Fees", "Charges"))
    assert answer["candidates"][0] == driver.address("p1")
    with refused("UNSUPPORTED_OPERATION", "table"):
        driver.apply(whole("p2..p4", "One"))
    patch = {"revision": driver.revision, "operations": [whole(driver.address("p2..p3"), "One")]}
    assert driver.document.apply(patch, dry_run=True)["changes"][0]["risk"] == "high"


def test_a_dollar_that_looks_like_a_group_is_ambiguous(load):
    driver = load(word(p("30 days")))
    with refused("INVALID_REQUEST", "for a group"):
        driver.apply(replace(r"(\d+) days", "$1 weeks", regex=True))
    driver.apply(replace(r"(\d+) days", r"\$1 or $100 for \1", regex=True))
    assert driver.texts() == ["$1 or $100 for 30"]


def test_a_tracked_last_paragraph_keeps_another_authors_change_of_format(load):
    record = '<w:jc w:val="center"/><w:pPrChange w:id="5" w:author="Counsel"><w:pPr/></w:pPrChange>'
    driver = load(word(p("One", properties=record)))
    before = driver.xml()
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "Two"}, track=US)
    for author in ("Us", None):
        sides = (oracle.resolved(root, accept=False, author=author) for root in (before, driver.xml()))
        assert len({str(oracle.reading(side)) for side in sides}) == 1


def test_rejecting_a_move_takes_its_bookmark_and_comment_back(load):
    driver = load(word(p("One"), p("Pay ", bookmark("Fee", r("the fee")), " now"), p("End")))
    driver.apply({"op": "add_comment", "find": "now", "text": "When?"})
    before = oracle.content(driver.xpath("//w:p")[1])
    driver.apply({"op": "move_paragraph", "target": "p2", "before": "p1"}, track=US)
    driver.apply({"op": "reject_revisions"})
    assert (driver.texts("p1..p3"), oracle.content(driver.xpath("//w:p")[1])) == (
        ["One", "Pay the fee now", "End"],
        before,
    )


def test_a_drawing_without_a_target_goes_at_the_end(load):
    driver = load(word(p("One")))
    (driver.folder / "a.png").write_bytes(build.png())
    chart = {"op": "add_chart", "kind": "pie", "categories": ["a"], "series": [{"name": "s", "values": [1]}]}
    driver.apply({"op": "add_image", "file": {"path": "a.png"}}, chart)
    assert [row["objects"] for row in driver.rows()] == ["", ["img1"], ["chart1"]]


def test_a_new_paragraph_does_not_repeat_a_doubled_property(load):
    driver = load(build.word(p("One", properties="<w:rPr><w:b/><w:i/><w:i/></w:rPr>")))
    driver.apply({"op": "insert_paragraph_after", "target": "p1", "text": "Two"})
    assert [own.tag[-1] for own in driver.xpath("//w:p[2]/w:pPr/w:rPr/*")] == ["b", "i"]
