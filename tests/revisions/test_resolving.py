import pytest

from cases.revisions import marks_left
from support import build, corpus, oracle
from support.build import bookmark, control, deleted, field, inserted, p, r, table, text_box, word
from support.driver import Driver, refused

ACCEPT, REJECT = {"op": "accept_revisions"}, {"op": "reject_revisions"}


def mark(tag, id_, author="Counsel", inner="", more=""):
    return f'<w:{tag} w:id="{id_}" w:author="{author}" w:date="2025-01-01T00:00:00Z" {more}>{inner}</w:{tag}>'


def ended(tag, id_, *content, style=None, after=""):
    return p(*content, style=style, properties=f"<w:rPr>{mark(tag, id_)}</w:rPr>{after}")


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if '<w:p' in content else p(content)}</w:tc>"


def with_row_mark(markup, number, row_mark):
    rows = markup.split("<w:tr>")
    rows[number] = f"<w:trPr>{row_mark}</w:trPr>{rows[number]}"
    return "<w:tr>".join(rows)


def moved(side, id_, text):
    start = mark(f"move{side}RangeStart", id_, more='w:name="m1"')
    return f'{start}{mark(f"move{side}", id_ + 1, inner=r(text))}<w:move{side}RangeEnd w:id="{id_}"/>'


@pytest.fixture
def both(load):
    """The document with everything accepted, and with everything rejected."""

    def settle(data):
        drivers = load(data), load(data)
        for driver, operation in zip(drivers, (ACCEPT, REJECT), strict=True):
            driver.apply(operation)
            assert not marks_left(driver.members)
        return drivers

    return settle


TWO_AUTHORS = word(
    p("Pay in ", deleted("30", id_=1), inserted(r("45"), id_=2), " days."),
    p("Law of ", deleted("Ohio", "Legal", 3), inserted(r("Utah"), "Legal", 4), "."),
)


def test_text(both):
    accepted, rejected = both(TWO_AUTHORS)
    assert accepted.texts() == ["Pay in 45 days.", "Law of Utah."]
    assert rejected.texts() == ["Pay in 30 days.", "Law of Ohio."]


@pytest.mark.parametrize(
    "scope", [{"author": "Counsel"}, {"author": "counsel"}, {"target": "p1"}, {"target": "rev1..rev2"}]
)
@pytest.mark.parametrize(("operation", "days"), [(ACCEPT, 45), (REJECT, 30)])
def test_only_what_is_named(load, scope, operation, days):
    driver = load(TWO_AUTHORS)
    driver.apply(operation | scope)
    assert driver.texts("p1") == [f"Pay in {days} days."]
    assert [(row["kind"], row["text"]) for row in driver.rows("revisions")] == [
        ("delete", "Ohio"),
        ("insert", "Utah"),
    ]


def test_checks_outlive_other_revisions_and_addresses_hold_within_a_patch(load):
    driver = load(TWO_AUTHORS)
    ats = [row["at"] for row in driver.rows("revisions")]
    driver.apply(ACCEPT | {"target": ats[0]}, REJECT | {"target": ats[3]}, checked=True)
    assert [row["at"][-4:] for row in driver.rows("revisions")] == [ats[1][-4:], ats[2][-4:]]
    with refused("STALE_TARGET") as answer:
        driver.apply(ACCEPT | {"target": ats[1]}, checked=True)
    assert answer["candidates"] == [f"rev1#{ats[1][-4:]}"]


def test_a_revision_that_an_earlier_operation_split(load):
    driver = load(word(p("A ", inserted(r("one two three")))))
    driver.apply(
        {"op": "replace_text", "find": "two", "replace": "2"},
        ACCEPT | {"target": "rev1"},
        track={"author": "Legal"},
    )
    assert {row["author"] for row in driver.rows("revisions")} == {"Legal"}


def test_an_unknown_author_or_a_clean_target_is_refused(load):
    with refused("TARGET_NOT_FOUND") as answer:
        load(TWO_AUTHORS).apply(ACCEPT | {"author": "Sales"})
    assert answer["valid"] == ["Counsel", "Legal"]
    with refused("TARGET_NOT_FOUND", "no tracked change"):
        load(word(p("Clean"))).apply(ACCEPT | {"target": "p1"})


def test_a_deletion_inside_another_authors_insertion(load, both):
    data = word(p("a", inserted(r("b") + deleted("c", "Legal"))))
    assert [driver.texts() for driver in both(data)] == [["ab"], ["a"]]
    driver = load(data)
    driver.apply(REJECT | {"author": "Legal"})
    assert [(row["author"], row["text"]) for row in driver.rows("revisions")] == [("Counsel", "bc")]


def test_paragraph_marks(both):
    accepted, rejected = both(
        word(
            ended("ins", 1, inserted(r("New")), style="Quote"),
            ended("del", 2, "One "),
            p("two", style="Titre1"),
        )
    )
    assert [(row["text"], row["style"]) for row in accepted.rows()] == [
        ("New", "Quote"),
        ("One two", "Heading 1"),
    ]
    assert rejected.texts() == ["One ", "two"]


def test_an_inserted_last_paragraph_goes_but_a_cell_keeps_one(both):
    new = [ended("ins", n, inserted(r("x"), id_=n + 10)) for n in (1, 2)]
    assert both(word(table([new[0]]), p("a"), new[1]))[1].texts() == ["", "a"]


def test_one_end_of_a_move_settles_both(load):
    for operation, texts in ((ACCEPT, ["a", "bX"]), (REJECT, ["Xa", "b"])):
        driver = load(word(p(moved("From", 1, "X"), "a"), p("b", moved("To", 3, "X"))))
        rows = driver.rows("revisions")
        assert [(row["kind"], row["detail"]) for row in rows] == [
            ("move_from", rows[1]["at"]),
            ("move_to", rows[0]["at"]),
        ]
        driver.apply(operation | {"target": "rev2"})
        assert driver.texts() == texts and not marks_left(driver.members)


def test_formatting_sections_numbering_and_styles(both):
    run = r("a", "<w:b/>" + mark("rPrChange", 1, inner="<w:rPr><w:i/></w:rPr>"))
    properties = f'<w:numPr><w:numId w:val="0"/>{mark("ins", 2)}</w:numPr>'
    centred = '<w:jc w:val="center"/>' + mark("pPrChange", 3, inner="<w:pPr/>")
    section = '<w:cols w:num="2"/>' + mark(
        "sectPrChange", 4, inner='<w:sectPr><w:cols w:num="1"/></w:sectPr>'
    )
    capitals = "<w:caps/>" + mark("rPrChange", 5, inner="<w:rPr/>")
    style = f'<w:style w:styleId="S"><w:name w:val="S"/><w:rPr>{capitals}</w:rPr></w:style>'
    blocks = p(run, properties=properties), p("b", properties=centred)
    found = [
        (
            oracle.styled(driver.xpath("//w:p")[0]),
            driver.xpath("count(//w:numPr | //w:jc)"),
            driver.xpath("//w:cols/@w:num | //w:headerReference/@r:id"),
            len(driver.xpath("//w:caps", "word/styles.xml")),
        )
        for driver in both(word(*blocks, section=section, styles=build.STYLES + style, header=p()))
    ]
    assert found == [("**a**", 2, ["header", "2"], 1), ("*a*", 0, ["header", "1"], 0)]


def test_a_deleted_section_break_hands_its_header_on(both):
    section = '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>'
    members = build.unzipped(word(ended("del", 1, "a", after=section), p("b"), header=p("Top")))
    head, _, tail = members["word/document.xml"].rpartition(section[10:-11].encode())
    accepted, _ = both(build.zipped(members | {"word/document.xml": head + tail}))
    assert accepted.texts() == ["ab", "Top"]


def test_rows_and_the_merges_that_they_start(both):
    rows = [cell("a", '<w:vMerge w:val="restart"/>'), "b"], [cell("", "<w:vMerge/>"), "c"], ["d", "e"]
    markup = with_row_mark(with_row_mark(table(*rows), 1, mark("del", 1)), 3, mark("ins", 2))
    accepted, rejected = both(word(markup, p()))
    assert (accepted.texts(), accepted.xpath("//w:vMerge/@w:val")) == (["", "c", "d", "e", ""], ["restart"])
    assert rejected.texts() == ["a", "b", "", "c", ""]


def test_a_table_goes_with_its_last_row(both):
    accepted, _ = both(word(p("a"), with_row_mark(table(["x"]), 1, mark("del", 1)), p("b")))
    assert accepted.texts() == ["a", "b"] and not accepted.xpath("//w:tbl")


def test_cells_leave_a_regular_grid(both):
    column = [["a", cell("b", mark("cellIns", 1))], ["c", cell("d", mark("cellIns", 2))]]
    single = [["e", cell("f", mark("cellDel", 3))], ["g", "h"]]
    accepted, rejected = both(word(table(*column), p(), table(*single), p()))
    assert ("".join(accepted.texts()), accepted.xpath("//w:gridSpan/@w:val")) == ("abcdegh", ["2"])
    assert ("".join(rejected.texts()), len(rejected.xpath("//w:gridCol"))) == ("acefgh", 3)


def test_a_tracked_merge(both):
    cells = [
        [cell(t, mark("cellMerge", n, more=f'w:vMerge="{state}"'))]
        for n, (t, state) in enumerate([("a", "rest"), ("", "cont")])
    ]
    assert [d.xpath("//w:vMerge/@w:val") for d in both(word(table(*cells), p()))] == [
        ["restart", "continue"],
        [],
    ]


def test_every_story(both):
    def changed(id_):
        return p(deleted("old", id_=id_), inserted(r("new"), id_=id_ + 1))

    references = '<w:r><w:footnoteReference w:id="1"/></w:r><w:r><w:commentReference w:id="50"/></w:r>'
    data = word(
        p(text_box(changed(1)), references),
        header=changed(3),
        footnotes=f'<w:footnote w:id="1">{changed(5)}</w:footnote>',
        comments=mark("comment", 50, inner=changed(7)),
    )
    for driver, text in zip(both(data), ("new", "old"), strict=True):
        assert driver.texts()[1:] == [text] * 4


def test_one_revision_in_a_text_box_reaches_both_copies(load):
    driver = load(word(p(text_box(p("a", inserted(r("b"))))), p(deleted("c"))))
    driver.apply(REJECT | {"target": "rev2"})
    assert driver.xpath("//w:t/text()") == ["a", "a"]


def test_notes_and_comments_go_with_their_references(both):
    references = '<w:r><w:footnoteReference w:id="1"/></w:r><w:r><w:commentReference w:id="50"/></w:r>'
    data = word(
        p("a", inserted(references)),
        footnotes=f'<w:footnote w:id="1">{p("Note")}</w:footnote>',
        comments=mark("comment", 50, inner=p("Said")),
    )
    accepted, rejected = both(data)
    assert (accepted.texts(), len(accepted.rows("comments"))) == (["a", "Note", "Said"], 1)
    assert (rejected.texts(), rejected.rows("comments")) == (["a"], [])


def test_rejecting_keeps_a_bookmark_that_was_empty_and_drops_an_emptied_link(both):
    link = f'<w:hyperlink w:anchor="x">{inserted(r("c"), id_=2)}</w:hyperlink>'
    _, rejected = both(word(p("a", bookmark("x", inserted(r("b"))), link)))
    assert oracle.markers(rejected.xpath("//w:p")[0]) == ["bookmarkStart", "bookmarkEnd"]
    assert not rejected.xpath("//w:hyperlink")


def test_a_field_is_settled_whole(load):
    head, tail = field("PAGE", "1").split(r("1"))
    driver = load(word(p(inserted(head, id_=1), "kept", inserted(tail, id_=2))))
    driver.apply(REJECT | {"target": "rev1"})
    assert driver.texts() == ["kept"] and not driver.xpath("//w:fldChar | //w:ins")


def test_a_bound_control_and_its_twin_follow(load):
    binding = '<w:dataBinding w:xpath="/data/name"/><w:text/>'
    link = f'<Relationship Id="x" Type="{build.OFFICE}/customXml" Target="../customXml/item1.xml"/>'
    blocks = (p(control(tag, r("Acme"), binding)) for tag in "ab")
    driver = load(
        word(*blocks, links=link, members={"customXml/item1.xml": "<data><name>Acme</name></data>"})
    )
    driver.apply({"op": "replace_text", "target": "cc:a", "find": "Acme", "replace": "Bolt"}, track=True)
    driver.apply(REJECT | {"target": "cc:a"})
    assert driver.texts() == ["Acme", "Acme"] and not driver.rows("revisions")
    assert driver.xpath("//name/text()", "customXml/item1.xml") == ["Acme"]


def test_the_switch(load):
    driver = load(word(p("a")))
    driver.apply({"op": "set_track_changes", "enabled": True})
    driver.apply({"op": "replace_text", "find": "a", "replace": "b"})
    assert len(driver.rows("revisions")) == 2
    driver.apply({"op": "set_track_changes", "enabled": False})
    assert not driver.xpath("//w:trackRevisions", "word/settings.xml")


def test_what_one_author_did_in_one_place_is_one_revision(load):
    blocks = p(
        "a",
        inserted(r("b"), id_=1),
        inserted(r("c", "b"), id_=2),
        properties=f"<w:rPr>{mark('ins', 3)}</w:rPr>",
    )
    rows = load(word(blocks, p(inserted(r("d"), id_=4), "e", inserted(r("f"), id_=5)))).rows("revisions")
    assert [(row["in"][:2], row["text"]) for row in rows] == [("p1", "bc\nd"), ("p2", "f")]


def test_markup_is_unambiguous(load):
    driver = load(word(ended("del", 1, "{x} \\ ", inserted(r("y}") + deleted("z", "A|B"))), p("w")))
    driver.apply({"op": "add_comment", "find": "w", "text": "{sic}", "author": "Legal"})
    (one, two, three), [said] = (
        [row["at"] for row in driver.rows(view)] for view in ("revisions", "comments")
    )
    assert [row["text"] for row in driver.rows("markup")] == [
        rf"\{{x\}} \\ {{insert {one} Counsel|y\}}{{delete {two} A\|B|z}}}}{{delete {three} Counsel|" + "\n}",
        rf"{{comment1>}}w{{comment {said} Legal|\{{sic\}}}}",
    ]


@pytest.mark.corpus
@pytest.mark.parametrize(
    "path",
    [*corpus.sample(3, "docx", "move"), *corpus.sample(3, "docx", "ins/del")],
    ids=lambda path: path.name,
)
@pytest.mark.parametrize("operation", [ACCEPT, REJECT], ids=["accept", "reject"])
def test_real_files_keep_no_revision(tmp_path, path, operation):
    driver = Driver(tmp_path, path, allow_risks=["protection"])
    driver.apply(operation)
    assert not marks_left(driver.members)


def test_a_revision_of_two_paragraphs_that_a_new_one_has_divided(load):
    mark = '<w:rPr><w:ins w:id="7" w:author="Counsel" w:date="2025-01-01T00:00:00Z"/></w:rPr>'
    first, second = (
        p(build.inserted(r(text), id_=n), properties=mark) for n, text in ((1, "One"), (2, "Two"))
    )
    driver = load(build.word(first, second.replace('w:id="7"', 'w:id="8"'), p("End")))
    assert len(driver.rows("revisions")) == 1
    between = {"op": "insert_paragraph_after", "target": "p1", "text": "New"}
    driver.apply(between, {"op": "accept_revisions"}, track=False)
    assert driver.texts() == ["One", "New", "Two", "End"]
