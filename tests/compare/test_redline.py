import random
import re

import pytest
from lxml import etree

from compare import random_changes
from docpatch.commands import judge
from docpatch.compare import abridged
from docpatch.compare.carry.word import WordCarrier
from docpatch.compare.changes import Comparison
from docpatch.package.namespaces import W
from support import build, corpus, oracle, whole_reading
from support.build import bookmark, control, deleted, field, inserted, p, r, table, text_box, word
from support.driver import Driver, refused


@pytest.fixture
def redline(load, tmp_path):
    """The redline's driver, once an independent reader has found the old file and the new one in it."""

    def make(old, new):
        before, out = load(old), tmp_path / "redline.docx"
        answer = before.document.diff(load(new).path, redline=out, author="Compare", overwrite=True)
        driver = Driver(tmp_path, out)
        assert whole_reading.first_difference(driver.data, old, accept=False) is None
        assert whole_reading.first_difference(driver.data, new, accept=True) is None
        driver.missing = [
            row[1].removeprefix("not in redline: ") for row in answer["rows"][: answer["not_expressed"]]
        ]
        return driver

    return make


def revisions(driver):
    return [(row["kind"], row["text"]) for row in driver.rows("revisions")]


def test_words_paragraphs_and_rows(redline):
    old = word(p("Pay in 30 days."), p("Obsolete."), p("Stays."), table(["Desk", "10"], ["Lamp", "5"]), p())
    new = word(
        p("Pay in 45 days."),
        p("Stays."),
        p("Terms", style="Titre1"),
        p("A ", r("bold", "b"), " one."),
        table(["Lamp", "5"], ["Sofa", "99"]),
        p(),
    )
    driver = redline(old, new)
    assert revisions(driver) == [
        ("delete", "30"),
        ("insert", "45"),
        ("delete", "Obsolete.\n"),
        ("insert", "Terms\nA bold one.\n"),
        ("delete_row", "Desk\t10"),
        ("insert_row", "Sofa\t99"),
    ]
    assert driver.missing == []


def test_fields_and_formatting(redline):
    old = word(p("Page ", field("PAGE", "1"), " of it"), p("plain"))
    driver = redline(old, word(p("Page ", field("PAGE", "2"), " of it"), p(r("plain", "b"))))
    assert (revisions(driver), driver.missing) == (
        [("delete", "1"), ("insert", "2"), ("format", "plain")],
        [],
    )


def test_what_word_cannot_track_is_named(load, redline):
    new = load(word(p("a")))
    new.apply({"op": "set_properties", "title": "Offer"})
    assert redline(new.original, new.data).missing == ["properties"]


EQUATION = '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><m:r><m:t>{}</m:t></m:r></m:oMath>'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (word(p("a ", EQUATION.format("x"))), word(p("a ", EQUATION.format("y")))),
        (word(p(text_box(p("a")))), word(p(text_box(p("b"), p("c"))))),
        (word(p("a")), word(p("a", text_box(p("b"))))),
        (word(p("a")), word(p("a"), header=p("b"))),
        (word(p("a b")), word(p("a ", bookmark("x", r("b"))))),
        (word(p("Supplier")), word(p(bookmark("x", r("Supp")), "lier"))),
        (word(p("a")), word(p("a"), section='<w:cols w:num="2"/>')),
        (
            word(p("a", style="Quote")),
            word(p("a", style="Quote"), p("b"), table(["c"]), p("d", style="Titre1")),
        ),
        (word(p(field("REF a", "1"))), word(p(field("REF b", "1")))),
        (word(p("Old words")), word(table(["c"]), p("Others"))),
    ],
    ids=[
        "equation",
        "box text",
        "box",
        "header",
        "bookmark",
        "inside a word",
        "section",
        "end",
        "field code",
        "last mark",
    ],
)
def test_each_kind_of_content_both_ways(redline, old, new):
    assert (redline(old, new).missing, redline(new, old).missing) == ([], [])


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "add_note", "target": "p1", "text": "See the schedule."},
        {"op": "add_comment", "target": "p1", "text": "Why?"},
        {"op": "set_hyperlink", "target": "p1", "url": "https://example.test/"},
        {"op": "set_list", "target": "p1", "kind": "bullet"},
        {"op": "insert_table_column", "target": "t1/r1/c1"},
        {"op": "merge_cells", "target": "t1/r1/c1..r1/c2"},
        {"op": "insert_break", "target": "p1", "kind": "section"},
    ],
    ids=lambda operation: operation["op"],
)
def test_what_an_operation_made_both_ways(load, redline, operation):
    new = load(word(p("Fees are due."), table(["Item", "Price"], ["Desk", "10"]), p("End")))
    new.apply(operation)
    assert (redline(new.original, new.data).missing, redline(new.data, new.original).missing) == ([], [])


def test_cells_merged_across_and_down(load, redline):
    new = load(word(table(["", ""], ["", ""]), p("End")))
    new.apply({"op": "merge_cells", "target": "t1/r1/c1..r2/c2"})
    assert (redline(new.original, new.data).missing, redline(new.data, new.original).missing) == ([], [])


@pytest.mark.parametrize("change", ["unwrapped", "other properties", "unwrapped beside a new column"])
def test_a_control_around_a_cell(redline, change):
    cell = f"<w:tc>{p('10')}</w:tc>"
    more = ["More"] * ("column" in change)
    new = word(table(["Item", "Price", *more], ["Desk", cell, *more]), p("End"))
    plain = table(["Item", "Price"], ["Desk", cell])
    old = word(plain.replace(cell, control("price", cell)), p("End"))
    if change == "other properties":
        new = word(plain.replace(cell, control("cost", cell)), p("End"))
    assert (redline(old, new).missing, redline(new, old).missing) == ([], [])


def around_a_pending_move():
    def moved(way, id_):
        by = 'w:author="Counsel" w:date="2025-01-01T00:00:00Z"'
        start, end = (f'<w:customXmlMove{way}Range{edge} w:id="{{}}"' for edge in ("Start", "End"))
        mark = f'<w:pPr><w:rPr><w:move{way} w:id="{id_}" {by}/></w:rPr></w:pPr>'
        text = f'<w:p>{mark}<w:move{way} w:id="{id_ + 1}" {by}>{r("Moved")}</w:move{way}></w:p>'
        inner = f"{end.format(id_ + 2)}/>{text}{start.format(id_ + 3)} {by}/>"
        return (
            f'{start.format(id_ + 2)} {by}/><w:move{way}RangeStart w:id="{id_ + 4}" {by} w:name="move1"/>'
            f'{control("terms", inner)}{end.format(id_ + 3)}/><w:move{way}RangeEnd w:id="{id_ + 4}"/>'
        )

    old = word(p("First"), moved("From", 10), p("Stays"), moved("To", 20), p("End"))
    new = word(p("First"), p("Stays"), p("Added"), control("terms", p("Moved")), p("The end"))
    return old, new


def test_a_control_that_is_a_pending_move(redline):
    assert redline(*around_a_pending_move()).missing == []


def test_a_moved_control_that_the_new_version_lacks(redline):
    new = word(p("First"), p("Stays"), p("Moved"), p("End"))
    assert redline(around_a_pending_move()[0], new).missing == []


def last_of(parent, tag):
    return parent.findall(f".//{tag}")[-1]


PLACES = {
    "inside the control": lambda body: {"into": last_of(body, W.sdtContent)},
    "after it": lambda body: {"after": last_of(body, W.sdt)},
    "first": lambda body: {"before": body[0]},
    "before it": lambda body: {"before": last_of(body, W.sdt)},
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("is_pending", [False, True], ids=["plain", "pending move"])
def test_the_proof_names_a_misplaced_paragraph(load, monkeypatch, tmp_path, place, is_pending):
    """Just before a plain control is its right place, but there it parts a moved control from its revision."""
    terms = control("terms", p("Moved"))
    plain = [word(p("First"), p("Stays"), added, terms, p("End")) for added in ("", p("Added"))]
    old, new = map(load, around_a_pending_move() if is_pending else plain)
    monkeypatch.setattr(
        WordCarrier, "_place", lambda self, _: PLACES[place](self.edit.package.xml("word/document.xml")[-1])
    )
    answer = old.document.diff(new.path, redline=(out := tmp_path / "redline.docx"))
    is_right = whole_reading.first_difference(out.read_bytes(), new.data, accept=True) is None
    assert (answer["not_expressed"] == 0) == is_right == (place == "before it" and not is_pending)


def test_a_comment_that_has_another_place_goes_with_its_words(load, redline):
    old = load(word(p("Fees are due."), p("Stays"), p("End")))
    new = load(old.data)
    old.apply({"op": "add_comment", "target": "p1", "text": "Why?"})
    new.apply(
        {"op": "insert_paragraph_after", "target": "p2", "text": "Tax is extra.", "result": "x"},
        {"op": "add_comment", "target": "$x", "text": "Why?"},
    )
    assert "comment anchor" not in redline(old.data, new.data).missing


@pytest.mark.corpus
@pytest.mark.parametrize("path", corpus.sample(3, "docx"), ids=lambda path: path.name)
def test_a_real_file_against_a_patched_copy(path):
    outcomes = random_changes.on_file(path, random.Random(path.name), ["redline"])
    assert all(outcome.startswith("complete") for outcome, _ in outcomes)


def test_tables_among_new_paragraphs_keep_their_order(redline):
    driver = redline(word(p("a"), p("z")), word(p("a"), p("b"), table(["c"]), p("d"), p("z")))
    assert driver.texts() == ["a", "b", "c", "d", "z"]


def test_pending_revisions_count_as_accepted(redline):
    driver = redline(word(p("a ", inserted(r("b")), " c")), word(p("a b ", deleted("c"), inserted(r("d")))))
    assert (driver.texts(), driver.missing) == (["a b d"], [])
    assert [row["author"] for row in driver.rows("revisions")] == ["Counsel", "Compare", "Compare"]


def test_random_versions(redline):
    rng = random.Random(5)
    clauses = ["fees are due", "fees are late", "the term ends", "", "notice in writing", "law of the land"]
    for _ in range(25):
        old, new = (
            [p(*filter(None, [text])) for text in rng.choices(clauses, k=rng.randint(1, 6))] for _ in "12"
        )
        assert redline(word(*old), word(*new)).missing == [], (old, new)


def test_refusals(load, tmp_path):
    old, new, out = load(word(p("a"))), load(word(p("b"))), tmp_path / "out.docx"
    out.write_bytes(b"mine")
    with refused("OUTPUT_EXISTS"):
        old.document.diff(new.path, redline=out)
    with refused("INVALID_REQUEST", "another name"):
        old.document.diff(new.path, redline=new.path, overwrite=True)
    with refused("INVALID_REQUEST", ".docx"):
        old.document.diff(new.path, redline=tmp_path / "out.pdf")
    with refused("UNSUPPORTED_OPERATION", "PowerPoint"):
        load(build.sample_deck()).document.diff(load(build.sample_deck()).path, redline=tmp_path / "out.pptx")
    assert out.read_bytes() == b"mine"


def test_a_removed_column_is_tracked_cell_by_cell(load, redline):
    old = load(word(table(["Item", "Price"], ["Desk", "10"]), p()))
    old.apply({"op": "delete_table_column", "target": "t1/r1/c2"})
    driver = redline(old.original, old.data)
    assert (len(driver.xpath("//w:cellDel")), driver.missing) == (2, [])


def test_a_paragraph_that_moved_and_changed_is_a_true_move(redline):
    clause, others = "The Supplier shall {} the Goods on time.", [p("One"), p("Two"), p("Three")]
    driver = redline(
        word(p(clause.format("deliver")), *others, p("End")),
        word(*others, p(clause.format("install")), p("End")),
    )
    assert driver.missing == [] and driver.xpath("//w:moveFrom/w:r") and driver.xpath("//w:moveTo/w:r")


def test_inserted_paragraphs_take_the_list_and_level_of_the_new_version(load, redline):
    old = load(word(*map(p, ["Fees", "Due monthly", "Paid by transfer", "Term", "Law", "Signed"])))
    old.apply(
        {"op": "set_list", "target": "p1..p5", "marker": "1.1", "level": 0},
        {"op": "set_list", "target": "p2..p3", "level": 1},
    )
    new = load(old.data)
    new.apply({"op": "move_paragraph", "target": "p2", "after": "p4"})
    new.apply({"op": "insert_paragraph_after", "target": "p1", "text": "An aside"})
    new.apply({"op": "set_list", "target": "p2", "kind": "none"})
    driver = redline(old.data, new.data)
    driver.apply({"op": "accept_revisions"})
    assert [row["label"] for row in driver.rows()] == [row["label"] for row in new.rows()]


ROWS = [[f"{name}{n}" for name in "abc"] for n in range(1, 6)]


@pytest.mark.parametrize(
    ("operations", "rows"),
    [
        ([{"op": "merge_cells", "target": "t1/r2/c1..r2/c2"}], 1),
        ([{"op": "merge_cells", "target": "t1/r2/c2..r3/c3"}], 2),
        (
            [
                {"op": "merge_cells", "target": "t1/r1/c1..r2/c1"},
                {"op": "insert_table_row", "target": "t1/r4", "cells": ["x", "y", "z"]},
            ],
            2,
        ),
    ],
    ids=["across", "both ways", "down, and a new row"],
)
def test_merged_cells_replace_only_their_rows(load, redline, operations, rows):
    new = load(word(table(*ROWS), p("End")))
    new.apply(*operations)
    forth, back = redline(new.original, new.data), redline(new.data, new.original)
    assert len(forth.xpath("//w:trPr/w:del")) == rows and len(back.xpath("//w:trPr/w:ins")) <= rows
    assert (forth.missing, back.missing) == ([], [])


def sectioned(*headers):
    """A section for each header. One without continues that of the section before."""
    own = [f'<w:headerReference w:type="default" r:id="{text}"/>' * bool(text) for text in headers]
    texts = list(filter(None, headers))
    blocks = [
        f"<w:p><w:pPr><w:sectPr>{each}</w:sectPr></w:pPr>{r(f'Part {n}')}</w:p>" for n, each in enumerate(own)
    ]
    data = word(
        *blocks[:-1],
        p("End"),
        section=own[-1],
        links="".join(
            f'<Relationship Id="{t}" Type="{build.OFFICE}/header" Target="{t}.xml"/>' for t in texts
        ),
        members={
            f"word/{text}.xml": build.unzipped(word(header=p(text)))["word/header.xml"] for text in texts
        },
    )
    members, kind = build.unzipped(data), f"{build.WORD_TYPE}header+xml"
    types = "".join(f'<Override PartName="/word/{text}.xml" ContentType="{kind}"/>' for text in texts)
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"</T", f"{types}</T".encode())
    return build.zipped(members)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["Draft"], ["Draft", ""]),
        (["Draft"], ["Cover", "Draft"]),
        (["Draft", ""], ["Draft", "Annex"]),
        (["Draft", "Annex"], ["Final", "", "Annex"]),
    ],
)
def test_each_section_shows_its_own_header_or_the_one_before(redline, old, new):
    old, new = sectioned(*old), sectioned(*new)
    assert (redline(old, new).missing, redline(new, old).missing) == ([], [])


def permitting(markup, id_=7):
    return f'<w:permStart w:id="{id_}" w:edGrp="everyone"/>{markup}<w:permEnd w:id="{id_}"/>'


def rows_of(*rows):
    """A table in which the cell that says "open" may be edited by everyone."""
    cell = f"<w:tc>{p('open')}</w:tc>"
    return word(table(*rows).replace(cell, permitting(cell)), p("End"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rows_of(["a", "1"], ["b", "open"]), rows_of(["a", "1"])),
        (rows_of(["a", "1"], ["b", "open"]), rows_of(["a", "1", "x"], ["b", "open", "y"])),
        (
            rows_of(["b", "open"], ["c", "3"], ["d", "4"]),
            rows_of(["c", "3"], ["d", "4"], ["b", "open"], ["e", "5"]),
        ),
        (word(p("a"), p("b ", permitting(r("c")))), word(p("a"))),
        (word(p("a b")), word(p("a ", permitting(r("b"))))),
        (
            word(p("Moves down"), table(["a"], ["b"]), p("One"), p("End")),
            word(table(["a"], ["b"], ["c"]), p("One"), p("Moves down"), p("End")),
        ),
        (
            word(table(["a"], ["b"]), p("One"), p("Two"), p("End")),
            word(p("One"), p("Two"), table(["a"], ["b"]), p("End")),
        ),
        (
            word(p("One"), table(["a"], ["b"]), p("Two"), p("Three"), p("End")),
            word(table(["a"], ["b"], ["c"]), p("Two"), p("Three"), p("One"), p("End")),
        ),
    ],
    ids=["row", "column", "moved row", "paragraph", "words", "move and row", "moved table", "first"],
)
def test_permissions_and_moves_among_tables(redline, old, new):
    assert (redline(old, new).missing, redline(new, old).missing) == ([], [])


def test_a_comment_on_other_words_of_its_paragraph_is_made_anew(load, redline):
    old, new = (load(word(p("Fees are due in May."), p("End"))) for _ in "12")
    old.apply({"op": "add_comment", "target": "p1", "find": "Fees", "text": "Why?"})
    new.apply({"op": "add_comment", "target": "p1", "find": "May", "text": "Why?"})
    assert redline(old.data, new.data).missing == []


@pytest.mark.parametrize("is_abridged", [False, True])
def test_a_style_that_one_version_uses_without_defining_it_is_named(monkeypatch, load, is_abridged):
    def missing(old, new):
        versions = load(old), load(new)
        out = versions[0].path.with_name("redline.docx")
        answer = versions[0].document.diff(versions[1].path, redline=out, author="Compare", overwrite=True)
        return [row[1] for row in answer["rows"][: answer["not_expressed"]]]

    if is_abridged:
        monkeypatch.setattr(abridged, "WORTHWHILE_BYTES", 0)
    style = '<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/><w:rPr><w:b/></w:rPr></w:style>'
    plain = table(["Desk", "10"])
    styled = plain.replace("<w:tblPr/>", '<w:tblPr><w:tblStyle w:val="TableGrid"/></w:tblPr>')
    for own, expected in ((styled, ["not in redline: styles"]), (plain, [])):
        blocks = p("Before"), own, p("After")
        old, new = word(*blocks), word(*blocks, styles=build.STYLES + style)
        assert (missing(old, new), missing(new, old)) == (expected, expected)


def test_default_formatting_that_only_one_version_has_is_named(redline):
    defaults = '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="26"/></w:rPr></w:rPrDefault></w:docDefaults>'
    old, new = word(p("a"), styles=""), word(p("a"), styles=defaults)
    assert (redline(old, new).missing, redline(new, old).missing) == (["styles"], ["styles"])


def test_a_column_of_empty_cells_goes_as_one_column(redline):
    old = word(table(["a", "", "", "d"], ["", "", "", ""], ["e", "", "g", ""]), p())
    driver = redline(old, word(table(["a", "", "d"], ["", "", ""], ["e", "g", ""]), p()))
    assert (len(driver.xpath("//w:tr/w:tc[2]//w:cellDel")), driver.missing) == (3, [])


def test_a_replaced_control_comes_back_as_it_was(redline):
    def choice(state, text):
        items = "".join(f'<w:listItem w:displayText="{own}" w:value="{own}"/>' for own in ("Sand", "Mud"))
        settings = f"<w:sdtPr><w:dropDownList{state}>{items}</w:dropDownList></w:sdtPr>"
        return word(f"<w:sdt>{settings}<w:sdtContent>{p(text)}</w:sdtContent></w:sdt>", p("End"))

    assert redline(choice("", "Sand"), choice(' w:lastValue="Mud"', "Mud")).missing == []


def test_a_resolved_thread_is_made_anew(load, redline):
    old = load(word(p("Fees are due."), p("End")))
    old.apply({"op": "add_comment", "target": "p1", "text": "Why?"})
    old.apply({"op": "reply_to_comment", "target": "comment1", "text": "By law."})
    new = load(old.data)
    new.apply({"op": "resolve_comment", "target": "comment1"})
    assert redline(old.data, new.data).missing == []


def test_the_first_of_two_comments_is_made_anew(load, redline):
    old = load(word(p("Fees are due."), p("End")))
    for target in ("p1", "p2"):
        old.apply({"op": "add_comment", "target": target, "text": f"Why {target}?"})
    new = load(old.data)
    new.apply({"op": "resolve_comment", "target": "comment1"})
    assert redline(old.data, new.data).missing == []


@pytest.mark.parametrize(
    "texts", [("Why?", "Put\notherwise"), ("Why?", "Why?\nSay."), ("Why?\nSay.", "No"), ("A\nB", "C\nD\nE")]
)
def test_a_thread_outlasts_the_last_paragraph_of_its_comment(load, redline, texts):
    old = load(word(p("Fees are due."), p("End")))
    old.apply({"op": "add_comment", "target": "p1", "text": texts[0]})
    new = load(old.data)
    new.apply({"op": "reply_to_comment", "target": "comment1", "text": "By law."})
    new.apply({"op": "edit_comment", "target": "comment1", "text": texts[1]})
    assert redline(old.data, new.data).missing == []


def test_bold_for_complex_scripts_is_carried_on_latin_text(redline):
    driver = redline(word(p(r("Terms", "b"))), word(p(r("Terms", "<w:b/><w:bCs/>"))))
    assert (revisions(driver), driver.missing) == ([("format", "Terms")], [])


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("place", ["middle", "end", "header"])
def test_a_bookmark_in_a_joined_or_split_paragraph(redline, place, is_first, is_split):
    halves = ["The fees are due within thirty days of the invoice. ", bookmark("terms", r("Late payment "))]
    halves = halves[::-1] if is_first else halves
    versions = [
        word(p("a"), header=own) if place == "header" else word(own, p("End") * (place == "middle"))
        for own in ("".join(map(p, halves)), p(*halves))
    ]
    assert redline(*(versions[::-1] if is_split else versions)).missing == []


def test_changes_here_and_there_in_a_long_table(redline):
    rows = [[f"Item {n}", "10"] for n in range(120)]
    changed = [*rows[:5], ["Item 5", "12"], *rows[7:90], ["Sofa", "99"], *rows[90:]]
    driver = redline(word(table(*rows), p()), word(table(*changed), p()))
    assert revisions(driver) == [
        ("delete", "10"),
        ("insert", "12"),
        ("delete_row", "Item 6\t10"),
        ("insert_row", "Sofa\t99"),
    ]


def clause(*texts):
    """Each text is a run, and every other one is bold."""
    return p(*(r(text, "b" * (n % 2)) for n, text in enumerate(texts)))


SHARED = [p(f"Clause {n} stays.") for n in range(12)]
SENTENCE = ["The ", "Supplier ", "shall pay in 30 days to the ", "Custom", "er", " alone."]
PENDING_GRID = '<w:tblGridChange w:id="7"><w:tblGrid><w:gridCol/><w:gridCol/></w:tblGrid></w:tblGridChange>'


def agreement(sentence=SENTENCE, price="10", before=(), after=(), more_rows=()):
    rows = [[f"Item {n}", price if n == 4 else "10"] for n in range(12)]
    priced = table(*rows, *more_rows).replace("</w:tblGrid>", f"{PENDING_GRID}</w:tblGrid>")
    return word(*before, *SHARED[:6], clause(*sentence), priced, *SHARED[6:], *after)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"sentence": [own.replace("30", "45") for own in SENTENCE]}, [("delete", "30"), ("insert", "45")]),
        ({"sentence": [*SENTENCE[:4], "s", " alone."]}, [("delete", "Customer"), ("insert", "Customs")]),
        ({"price": "12"}, [("delete", "10"), ("insert", "12")]),
        ({"more_rows": [["Sofa", "99"]]}, [("insert_row", "Sofa\t99")]),
        ({"before": [p("First")], "after": [p("Last")]}, [("insert", "First\n"), ("insert", "\nLast")]),
    ],
    ids=["word", "word across runs", "cell", "row", "both ends"],
)
def test_what_both_versions_share_is_left_out_and_comes_back(redline, monkeypatch, changes, expected):
    restored, restore = [], abridged.Abridged.restored
    monkeypatch.setattr(abridged, "WORTHWHILE_BYTES", 0)
    monkeypatch.setattr(
        abridged.Abridged, "restored", lambda *own: restored.append(restore(*own)) or restored[-1]
    )
    driver = redline(agreement(), agreement(**changes))
    assert restored == [driver.data] and driver.missing == []
    assert [own for own in revisions(driver) if own[0] != "table_format"] == expected


def test_a_redline_that_moves_what_was_left_out_is_made_from_the_whole(redline, monkeypatch):
    monkeypatch.setattr(abridged, "WORTHWHILE_BYTES", 0)
    moving = [p(f"Annex {n} moves.") for n in range(8)]
    driver = redline(word(*moving, *SHARED, p("End")), word(*SHARED, *moving, p("End")))
    moved = "".join(text for kind, text in revisions(driver) if kind == "move_to")
    assert (moved.count("Annex"), "Clause" in moved, driver.missing) == (8, False, [])


@pytest.mark.parametrize(
    "wrong", [r("Fees are due"), r("Fees are due.", "b"), r("Fees ") + r("are due.", "b")]
)
def test_a_proof_passes_over_the_division_of_runs_and_nothing_else(wrong):
    def differs(runs):
        with judge.opened(word(p(runs)), word(p(r("Fees") + r(" are ") + r("due.")))) as models:
            return bool(Comparison(*models, purpose="proof").differences)

    assert (differs(r("Fees are due.")), differs(wrong)) == (False, True)


def test_a_comment_around_text_that_is_no_longer_struck_out_is_made_anew(redline):
    start, end = '<w:commentRangeStart w:id="{}"/>', '<w:commentRangeEnd w:id="{}"/>'
    reference = '<w:r><w:commentReference w:id="{}"/></w:r>'
    comments = "".join(
        f'<w:comment w:id="{id_}" w:author="{author}">{p(text)}</w:comment>'
        for id_, author, text in ((1, "Ann", "On all of it"), (2, "Bo", "Why?"), (3, "Bo", "Why?"))
    )

    def struck(id_, content):
        return f'<w:p><w:pPr><w:rPr><w:del w:id="{id_}" w:author="Ann"/></w:rPr></w:pPr>{content}</w:p>'

    def commented(id_, run):
        return start.format(id_) + run + end.format(id_) + reference.format(id_)

    fees = "<w:r><w:delText>Fees</w:delText></w:r>"
    old = word(
        struck(8, start.format(1)),
        *(
            struck(n + 10, f'<w:del w:id="{n + 20}" w:author="Ann">{commented(n, fees)}</w:del>')
            for n in (2, 3)
        ),
        struck(9, end.format(1) + reference.format(1)),
        p(),
        comments=comments,
    )
    new = word(
        p(start.format(1), commented(2, r("Fees"))),
        p(commented(3, r("Fees"))),
        p(end.format(1), reference.format(1)),
        p(),
        comments=comments,
    )
    assert redline(old, new).missing == []


NOTE = '<w:r><w:endnoteReference w:id="2"/></w:r>'
ENDNOTES = f'<w:endnote w:id="2">{p("See the annex.")}</w:endnote>'


@pytest.mark.parametrize(
    "blocks",
    [
        [p("Rent", NOTE), table(["c"])],
        [p("Rent", NOTE), control("", p("c"))],
        [f"<w:p><w:pPr><w:sectPr/></w:pPr>{r('Rent')}{NOTE}</w:p>", table(["c"])],
    ],
    ids=["table", "control", "section"],
)
def test_a_rewritten_last_paragraph_with_a_note_before_new_blocks(redline, blocks):
    versions = word(p("Fees", NOTE), endnotes=ENDNOTES), word(*blocks, p(), endnotes=ENDNOTES)
    assert (redline(*versions).missing, redline(*versions[::-1]).missing) == ([], [])


def test_a_rewritten_last_paragraph_keeps_its_note(redline):
    versions = (
        word(p("Fees", NOTE), endnotes=ENDNOTES),
        word(p("Rent", NOTE), table(["c"]), p(), endnotes=ENDNOTES),
    )
    for driver in (redline(*versions), redline(*versions[::-1])):
        assert (
            oracle.members(driver.data)["word/endnotes.xml"]
            == oracle.members(versions[0])["word/endnotes.xml"]
        )


def contents_table(entries, *, ends_apart, in_control, code="TOC", after=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    lines = [r(entry) for entry in entries] + [""] * ends_apart
    lines[0] = f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{lines[0]}"
    lines[-1] += end + after
    blocks = "".join(map(p, lines))
    return word(p("Front"), control("contents", blocks) if in_control else blocks, p("Body"))


@pytest.mark.parametrize("in_control", [False, True])
@pytest.mark.parametrize("ends_apart", [(False, False), (False, True), (True, False), (True, True)])
@pytest.mark.parametrize(
    "entries", [["Aims", "Plan", "Costs"], ["Plan", "Costs", "Risks"], ["Costs", "Risks"], ["Costs", "Plan"]]
)
def test_a_table_of_contents_whose_first_or_last_entry_changes(redline, entries, ends_apart, in_control):
    old = contents_table(["Plan", "Costs"], ends_apart=ends_apart[0], in_control=in_control)
    new = contents_table(entries, ends_apart=ends_apart[1], in_control=in_control)
    assert redline(old, new).missing == []


@pytest.mark.parametrize("operation", ["delete_table_column", "insert_table_column"])
def test_a_column_changes_in_a_table_whose_grid_is_empty(load, redline, operation):
    gridded = table(["Item", "Count", "Price"], ["Tea", "2", "4"])
    old = word(re.sub("<w:tblGrid>.*</w:tblGrid>", "<w:tblGrid/>", gridded), p("End"))
    new = load(old)
    new.apply({"op": operation, "target": "t1/r1/c2"})
    assert redline(old, new.data).missing == []


@pytest.mark.parametrize("operation", ["delete_table_column", "insert_table_column"])
def test_a_column_changes_in_a_table_without_a_grid(load, redline, operation):
    gridded = table(["Item", "Count", "Price"], ["Tea", "2", "4"])
    old = word(re.sub("<w:tblGrid>.*</w:tblGrid>", "", gridded), p("End"))
    new = load(old)
    new.apply({"op": operation, "target": "t1/r1/c2"})
    assert (redline(old, new.data).missing, redline(new.data, old).missing) == ([], [])


def box_with_fallback(shown, fallback):
    head, _, tail = text_box(p(shown)).rpartition(p(shown))
    return word(p("See ", head + p(fallback) + tail))


@pytest.mark.parametrize(
    ("shown", "fallback"),
    [
        ("Due in June", "Due in June"),
        ("Due in June", "A box"),
        ("Due in May", "Other"),
        (r("Due in May", "b"), "A box"),
    ],
    ids=["both copies", "first copy", "second copy", "formatting"],
)
def test_a_text_box_whose_second_copy_has_other_words(redline, shown, fallback):
    old, new = box_with_fallback("Due in May", "A box"), box_with_fallback(shown, fallback)
    assert (redline(old, new).missing, redline(new, old).missing) == ([], [])


def test_such_a_text_box_stays_when_the_words_beside_it_change(load, redline):
    new = load(box_with_fallback("Due in May", "A box"))
    new.apply({"op": "replace_text", "target": "p1", "find": "See", "replace": "Read"})
    assert revisions(redline(new.original, new.data)) == [("delete", "See"), ("insert", "Read")]


@pytest.mark.parametrize("in_control", [False, True])
@pytest.mark.parametrize("ends_apart", [(False, False), (False, True), (True, False), (True, True)])
@pytest.mark.parametrize("entries", [["Plan", "Costs"], ["Aims", "Plan", "Steps", "Costs", "Risks"]])
def test_a_table_of_contents_whose_code_changes(redline, entries, ends_apart, in_control):
    shape = {"in_control": in_control, "after": bookmark("start", r("Heading"))}
    old = contents_table(["Plan", "Costs"], ends_apart=ends_apart[0], code='TOC \\o "1-1"', **shape)
    new = contents_table(entries, ends_apart=ends_apart[1], code='TOC \\o "1-2"', **shape)
    driver = redline(old, new)
    markers = etree.fromstring(oracle.members(driver.data)["word/document.xml"]).iter(W.fldChar)
    assert [(oracle.name(own.getparent().getparent()), own.get(W.fldCharType)) for own in markers] == [
        ("del", "begin"),
        ("del", "separate"),
        ("ins", "begin"),
        ("ins", "separate"),
        ("ins", "end"),
        ("del", "end"),
    ]
    assert driver.missing == []


def test_the_code_changes_in_a_table_of_contents_that_is_a_pending_insertion(load, redline):
    versions = []
    for levels in (1, 2):
        driver = load(word(p("Front"), p("Plan", style="Titre1"), p("Costs", style="Titre1")))
        driver.apply({"op": "insert_table_of_contents", "target": "p1", "levels": levels}, track=True)
        versions.append(driver.data)
    assert redline(*versions).missing == []


@pytest.mark.parametrize(
    ("runs", "is_same"),
    [
        (["<w:t>a</w:t><w:tab/><w:t>b</w:t>", "<w:t>c</w:t>"], True),
        (["<w:t>a</w:t>", "<w:tab/>", "<w:t>bc</w:t>"], True),
        (["<w:t>a</w:t>", "<w:t>b</w:t><w:tab/><w:t>c</w:t>"], False),
        (["<w:t>a</w:t>", "<w:br/>", "<w:t>bc</w:t>"], False),
        (["<w:t>a</w:t><w:tab/><w:t>b</w:t>", "<w:rPr><w:b/></w:rPr><w:t>c</w:t>"], False),
    ],
)
def test_the_proof_passes_over_the_division_of_runs_and_nothing_else(runs, is_same):
    whole = word(p("<w:r><w:t>a</w:t><w:tab/><w:t>bc</w:t></w:r>"))
    with judge.opened(whole, word(p(*(f"<w:r>{run}</w:r>" for run in runs)))) as models:
        assert (not Comparison(*models, purpose="proof").changes) == is_same
