"""`$name`, names made earlier in a patch, and addresses whose node an earlier operation has changed."""

import pytest

from support import build
from support.build import ap, bookmark, deck, p, r, table, word
from support.driver import refused

TRACKED = {"author": "Editor"}
both_ways = pytest.mark.parametrize("track", [False, TRACKED], ids=["direct", "tracked"])

THREE = word(p("One. Two."), p("Three."), p("Four."))
CHART = {"kind": "column", "categories": ["Q1"], "series": [{"name": "Sales", "values": [4]}]}
FILE = {"path": "map.png"}


def op(name_, target=None, **fields):
    return {"op": name_, "target": target, **fields}


def section_break(target, **fields):
    return op("insert_break", target, kind="section", **fields)


def landscape(target):
    return op("format_section", target, orientation="landscape")


def shown(file):
    return [text for text in file.texts() if text]


def orientations(file):
    return "".join(row["orientation"][0] for row in file.rows("sections"))


@pytest.fixture(autouse=True)
def picture(tmp_path):
    (tmp_path / "map.png").write_bytes(build.png())


@both_ways
@pytest.mark.parametrize("order", [1, -1])
def test_a_breaks_result_is_the_section_that_starts_there(load, track, order):
    breaks = [section_break("p2", before=True, result="wide"), section_break("p3", before=True)]
    file = load(THREE)
    receipt = file.apply(*breaks[::order], landscape("$wide"), track=track)
    assert orientations(file) == "plp"
    assert receipt["results"]["wide"].startswith("sec2#")


def test_a_section_that_a_break_divides_goes_on_as_its_first_part(load):
    file = load(THREE)
    file.apply(section_break("p1"), landscape("sec1"))
    assert orientations(file) == "lp"


@pytest.mark.parametrize("change", [op("move_paragraph", "p2", after="p3"), op("delete_paragraph", "p2")])
def test_a_section_outlives_its_last_paragraph(load, change):
    file = load(word(p("One"), p("Two", properties="<w:sectPr/>"), p("Three")))
    file.apply(change, landscape("sec1"))
    assert orientations(file) == "lp"


def test_a_section_outlives_a_paragraph_added_at_its_end(load):
    file = load(word(p("One", properties="<w:sectPr/>"), p("Two")))
    file.apply(op("insert_paragraph_after", "p1", text="More"), landscape("sec1"))
    assert orientations(file) == "lp"


@pytest.mark.parametrize(
    ("last", "later", "wanted"),
    [
        ("p1", op("insert_paragraph_before", "$s", text="New"), ["One. Two.", "", "New", "Three.", "Four."]),
        ("p1", op("insert_paragraph_after", "$s", text="New"), ["One. Two.", "", "Three.", "Four.", "New"]),
        ("p3", op("insert_paragraph_after", "$s", text="New"), ["One. Two.", "Three.", "Four.", "", "New"]),
        ("p3", op("add_table", "$s", rows=[["New"]]), ["One. Two.", "Three.", "Four.", "", "New", ""]),
    ],
)
def test_content_goes_into_a_new_section(load, last, later, wanted):
    file = load(THREE)
    file.apply(section_break(last, result="s"), later)
    assert [own.xpath("string()") for own in file.xpath("//w:p")] == wanted
    assert file.xpath("//w:p[w:pPr/w:sectPr]/following::w:t[.='New']")


@both_ways
@pytest.mark.parametrize("maker", [op("add_image", "p1", file=FILE), op("add_chart", "p1", **CHART)])
def test_a_new_drawing_stands_for_its_paragraph(load, track, maker):
    file = load(THREE)
    file.apply(
        maker | {"result": "it"},
        op("insert_paragraph_after", "$it", text="Below"),
        op("insert_paragraph_before", "$it", text="Above"),
        op("format_paragraph", "$it", alignment="center"),
        op("add_bookmark", "$it", name="Figure"),
        op("add_comment", "$it", text="Sharper?", author="Legal"),
        op("add_note", "$it", text="Source."),
        op("set_hyperlink", "p3", to="$it"),
        track=track,
    )
    assert file.texts()[:6] == ["One. Two.", "Above", "", "Below", "Three.", "Four."]
    (holder,) = file.xpath("//w:p[.//w:drawing][w:pPr/w:jc/@w:val='center']")
    names = {own.tag.rpartition("}")[2] for own in holder.iter()}
    assert names >= {"bookmarkStart", "commentReference", "footnoteReference"}


WORD_MAKERS = {
    "paragraph": op("insert_paragraph_after", "p1", text="New"),
    "paragraphs": op("insert_paragraph_after", "p1", text="New\nNewer"),
    "picture": op("add_image", "p1", file=FILE),
    "chart": op("add_chart", "p1", **CHART),
    "table": op("add_table", "p1", rows=[["a", "b"]]),
    "bookmark": op("add_bookmark", "p1", name="Mark", find="Two"),
    "control": op("wrap_paragraph_with_content_control", "p1", tag="tag"),
    "break": op("insert_break", "p1"),
    "half": op("split_paragraph", "p1", find="Two"),
}


@both_ways
@pytest.mark.parametrize("maker", WORD_MAKERS)
def test_blocks_go_after_whatever_was_made(load, track, maker):
    file = load(THREE)
    file.apply(
        WORD_MAKERS[maker] | {"result": "it"},
        op("insert_paragraph_after", "$it", text="Next", result="next"),
        op("add_table", "$it", rows=[["Cell"]]),
        op("add_image", "$it", file=FILE),
        op("insert_break", "$it"),
        op("move_paragraph", "p3", after="$it"),
        op("add_comment", "$it", text="Why?", author="Legal"),
        op("set_hyperlink", "p2", to="$it"),
        track=track,
    )
    assert shown(file)[-5:] == ["Four.", "Next", "Cell", "Three.", "Why?"]


@both_ways
def test_new_things_take_their_own_operations(load, track):
    file = load(THREE)
    file.apply(
        op("add_table", "p1", rows=[["a", "b"]], result="t"),
        op("append_table_row", "$t", rows=[["c", "d"], ["e", "f"]], result="rows"),
        op("append_table_row", "$t", cells=["g", "h"], result="row"),
        op("replace_text", "$rows/r2/c1", find="e", replace="E"),
        op("replace_text", "$row/c2", find="h", replace="H"),
        op("replace_text", "$t/r1/c1..r1/c2", find="b", replace="B"),
        op("add_note", "p2", text="Note.", result="note"),
        op("insert_paragraph_after", "$note", text="More."),
        op("replace_text", "$note/p1", find="Note", replace="Source"),
        op("add_comment", "p2", text="Why?", author="A", result="c"),
        op("reply_to_comment", "$c", text="So.", author="B", result="reply"),
        op("edit_comment", "$reply", text="Because."),
        op("resolve_comment", "$c"),
        op("add_image", "p2", file=FILE, result="picture"),
        op("format_image", "$picture", alt="Map"),
        op("add_chart", "p2", **CHART, result="chart"),
        op("delete_chart", "$chart"),
        op("move_paragraph", "p2", after="p3"),
        op("replace_text", "$note", find="More", replace="Most"),
        op("move_paragraph", "$picture", after="p3"),
        op("format_image", "$picture", alt="Plan"),
        track=track,
    )
    assert "".join(file.texts()).startswith("One. Two.aBcdEfgHFour.Three.")
    assert [row["text"] for row in file.rows("comments")] == ["Why?", "Because."]
    assert any(row["text"].split() == ["Source.", "Most."] for row in file.rows("notes"))
    assert file.xpath("//*[@descr='Plan']")


def test_a_range_runs_between_results(load):
    file = load(THREE)
    file.apply(
        op("insert_paragraph_after", "p1", text="From", result="a"),
        op("insert_paragraph_after", "p2", text="To", result="b"),
        op("format_paragraph", "$a..$b", alignment="center"),
        op("format_text", "$b..p3", bold=True),
    )
    assert file.xpath("//w:p[w:pPr/w:jc]//w:t/text()") == ["From", "Three.", "To"]
    assert file.xpath("//w:r[w:rPr/w:b]/w:t/text()") == ["To", "Four."]


@both_ways
def test_find_reaches_both_halves_of_a_split_paragraph(load, track):
    file = load(word(p("One. Two. Three.")))
    file.apply(
        op("split_paragraph", "p1", find="Two"),
        op("split_paragraph", "p1", find="Three"),
        op("format_paragraph", "p1", alignment="center"),
        track=track,
    )
    assert file.texts() == ["One. ", "Two. ", "Three."]
    assert file.xpath("//w:p[w:pPr/w:jc]//w:t/text()") == ["One. "]


@both_ways
def test_a_paragraph_retyped_as_several_stands_for_them_all(load, track):
    file = load(THREE)
    file.apply(
        op("replace_text", "p1", find=" Two", replace="\nTwo"),
        op("insert_paragraph_after", "p1", text="Next"),
        track=track,
    )
    assert file.texts() == ["One.", "Two.", "Next", "Three.", "Four."]


@both_ways
def test_a_range_keeps_the_halves_inside_it(load, track):
    file = load(THREE)
    file.apply(op("split_paragraph", "p1", find="Two"), op("delete_paragraph", "p1..p2"), track=track)
    assert shown(file) == ["Four."]


@both_ways
def test_a_joined_paragraph_is_still_a_place_and_its_words_are_found(load, track):
    file = load(THREE)
    file.apply(
        op("insert_paragraph_after", "p1", text="New.", result="new"),
        op("merge_paragraphs", "p1"),
        op("replace_text", "$new", find="New", replace="Old"),
        op("insert_paragraph_after", "$new", text="Next"),
        track=track,
    )
    assert "".join(file.texts()) == "One. Two. Old.NextThree.Four."


def test_deleting_a_joined_paragraph_would_take_its_neighbours_text(load):
    with refused("STALE_TARGET", "joined p2"):
        load(THREE).apply(op("merge_paragraphs", "p1..p2"), op("delete_paragraph", "p2"))


@both_ways
@pytest.mark.parametrize("gone", ["p1", "p2", "p3"])
def test_a_range_is_what_is_left_of_it(load, track, gone):
    file = load(word(p("One"), p("Two"), p("Three"), p("Four")))
    file.apply(op("delete_paragraph", gone), op("format_text", "p1..p3", bold=True), track=track)
    assert len(file.xpath("//w:r[w:rPr/w:b]/w:t")) == 2


@pytest.mark.parametrize("taken", ["p1", "p1..p2"])
def test_comments_are_deleted_after_accepting_took_some_or_all(load, taken):
    file = load(THREE)
    file.apply(*(op("add_comment", at, text="Why?", author="Legal") for at in ("p1", "p2")))
    file.apply(op("delete_paragraph", taken), track=TRACKED)
    receipt = file.apply(op("accept_revisions"), op("delete_comment", "comment1..comment2"))
    assert file.rows("comments") == []
    assert any("already deleted" in warning for warning in receipt["warnings"]) == (taken != "p1")


def test_a_range_of_rows_is_those_that_were_read(load):
    file = load(word(table(["a"], ["b"], ["c"], ["d"]), p("End")))
    file.apply(op("delete_table_row", "t1/r2"), op("delete_table_row", "t1/r1..r3"))
    assert file.texts() == ["d", "End"]


@pytest.mark.parametrize("rows", ["t1/r1..r2", "t1/r1/c1..r2/c1"])
def test_a_row_inserted_into_a_range_is_not_deleted_with_it(load, rows):
    file = load(word(table(["a"], ["b"], ["c"]), p("End")))
    file.apply(op("insert_table_row", "t1/r1", cells=["new"]), op("delete_table_row", rows))
    assert file.texts() == ["new", "c", "End"]


def test_a_column_inserted_into_a_range_is_not_deleted_with_it(load):
    file = load(word(table(["a", "b", "c"]), p("End")))
    file.apply(
        op("insert_table_column", "t1/r1/c1", cells=["new"]), op("delete_table_column", "t1/r1/c1..c2")
    )
    assert file.texts() == ["new", "c", "End"]


@both_ways
def test_names_made_earlier_resolve(load, track):
    file = load(THREE)
    file.apply(
        op("add_bookmark", "p1", name="Mark", find="Two"),
        op("wrap_paragraph_with_content_control", "p2", tag="a/b"),
        op("define_style", name="Clause", bold=True),
        op("insert_paragraph_before", "p3", text="Payment", style="Heading 1"),
        op("set_hyperlink", "p3", to="bm:mark"),
        op("replace_text", "bm:Mark", find="Two", replace="Zwei"),
        op("append_content_control_text", "cc:a/b", text=" Drei."),
        op("format_paragraph", "cc:a/b/p1", style="Clause"),
        op("insert_paragraph_after", "h:Payment", text="Last"),
        track=track,
    )
    assert file.texts() == ["One. Zwei.", "Three. Drei.", "Payment", "Four.", "Last"]
    assert file.xpath("//w:hyperlink[@w:anchor='Mark'] | //w:instrText[contains(., 'Mark')]")
    assert file.xpath("//w:sdt//w:pStyle/@w:val") == ["Clause"]


def test_a_new_name_needs_no_check_and_serves_any_revision(load):
    file = load(THREE)
    operations = op("add_bookmark", name="Mark", find="Two"), op("delete_bookmark", "bm:Mark")
    file.apply(*operations, op("replace_text", find="Four", replace="4"), checked=True, revision="any")
    assert not file.xpath("//w:bookmarkStart")


def test_a_name_that_was_given_to_something_else_means_that(load):
    file = load(word(p(bookmark("Mark", r("Old"))), p("New")))
    file.apply(
        op("delete_bookmark", "bm:Mark"),
        op("add_bookmark", "p2", name="Mark"),
        op("format_text", "bm:Mark", bold=True),
    )
    assert file.xpath("//w:r[w:rPr/w:b]/w:t/text()") == ["New"]


@pytest.mark.parametrize("name", ["bm:Later", "bm:Nothing", "h:Nothing"])
def test_a_name_that_nothing_has_made_yet_is_not_found(load, name):
    with refused("TARGET_NOT_FOUND") as answer:
        load(THREE).apply(
            op("add_bookmark", "p1", name="Mark"),
            op("format_text", name, bold=True),
            op("add_bookmark", "p2", name="Later"),
        )
    assert answer["operation_index"] == 1


BOX = {"x": 10, "y": 10, "width": 200, "height": 80}


def test_a_new_shapes_name_resolves_on_the_slide_that_was_read(load):
    file = load(deck(ap("One"), ap("Two")))
    file.apply(
        op("add_shape", "s2", name="Logo", text="Old", **BOX),
        op("add_chart", "s2", **CHART),
        op("move_slide", "s2", before="s1"),
        op("replace_text", "s2/name:Logo/p1", find="Old", replace="New"),
        op("delete_shape", "s2/chart"),
        op("delete_shape", "s2/name:Logo"),
        op("add_shape", "s2", name="Logo", text="Newer", **BOX),
        op("replace_text", "s2/name:Logo", find="Newer", replace="Newest"),
    )
    assert file.texts("s1/name:Logo") == ["Newest"]


def test_the_slide_before_a_new_name_still_needs_its_check(load):
    file = load(build.sample_deck())
    add = op("add_shape", file.address("s1"), name="Logo", **BOX)
    with refused("PRECONDITION_REQUIRED", "s1 needs"):
        file.apply(add, op("delete_shape", "s1/name:Logo"), checked=True)


SLIDE_MAKERS = {
    "shape": op("add_shape", "$slide", text="Box", **BOX),
    "picture": op("add_image", "$slide", file=FILE),
    "chart": op("add_chart", "$slide", **CHART),
    "table": op("add_table", "$slide", rows=[["a", "b"]]),
}


@pytest.mark.parametrize("maker", SLIDE_MAKERS)
def test_a_new_shape_takes_every_operation_on_shapes(load, maker):
    file = load(build.sample_deck())
    receipt = file.apply(
        op("duplicate_slide", "s1", result="slide"),
        SLIDE_MAKERS[maker] | {"result": "it"},
        op("add_shape", "$slide", **BOX, result="other"),
        op("place_shape", "$it", x=300),
        op("order_shape", "$it", above="$other"),
        op("add_connector", start="$it", end="$other", result="line"),
        op("add_comment", "$it", text="Why?", author="A", result="comment"),
        op("reply_to_comment", "$comment", text="So.", author="B"),
        op("add_animation", "$it", effect="fade", result="effect"),
        op("delete_animation", "$effect"),
        op("duplicate_shape", "$it", result="copy"),
        op("group_shapes", shapes=["$copy", "$other"], result="group")
        if maker != "table"
        else op("set_notes", "$slide", text="x"),
        op("place_shape", "$copy", y=200),
        op("set_hyperlink", "$other", to="$slide"),
        op("move_slide", "$slide", before="s1"),
        op("format_shape", "$it", alt="Described"),
    )
    assert {address.partition("/")[0][:2] for address in receipt["results"].values() if address} == {"s1"}
    assert receipt["results"]["effect"] is None


def test_one_of_several_results_is_counted_from_the_first(load):
    file = load(deck(ap("One. Two."), ap("Three")))
    file.apply(
        op("insert_paragraph_after", "s1/body/p1", text="A\nB", result="new"),
        op("replace_text", "$new/p2", find="B", replace="C"),
        op("split_paragraph", "s1/body/p1", find="Two", result="half"),
        op("replace_text", "s1/body/p1", find="Two", replace="2"),
        op("merge_paragraphs", "$half"),
        op("replace_text", "$new", find="A", replace="a"),
        op("duplicate_slide", "s1", result="slides"),
        op("set_notes", "$slides/s1", text="Copy"),
    )
    assert "\n".join(file.texts("s1/body")) == "One. \n2. a\nC"
    assert file.texts("s2/notes") == ["Copy"]
