"""Compact answers, the blanks and fonts views, several files, and short receipts."""

import json

import pytest

from docpatch import DocpatchError, Document, Documents
from docpatch.cli import main
from docpatch.commands import compact
from docpatch.protocol import cancellation, outline_map
from docpatch.slides.repeats import Repeats
from support import build
from support.build import ap, p, r, table, word
from support.driver import refused

YELLOW = '<w:highlight w:val="yellow"/>'


@pytest.fixture
def command(capsys):
    def run(*words):
        main([str(each) for each in words])
        return json.loads(capsys.readouterr().out)

    return run


def test_compact_text_has_rows_and_no_empty_paragraphs(load):
    driver = load(word(p("Fees", style="Titre1"), p(), table(["", "a|b"], ["c", "d"]), p("End")))
    lines = driver.document.inspect(view="text", compact=True)["lines"]
    assert lines == ["p1 # Fees", "t1/r1 |a\\|b", "r2 c|d", "p7 End"]


def test_a_compact_read_stands_for_checks_until_the_next_revision(load):
    driver = load(word(p("One"), p("Two")))
    read, delete = driver.document.inspect(compact=True)["read"], {"op": "delete_paragraph", "target": "p1"}
    with refused("PRECONDITION_REQUIRED", '"read"'):
        driver.apply(delete, checked=True)
    driver.apply(delete, checked=True, read=read)
    with refused("STALE_TARGET"):
        driver.apply(delete, checked=True, read=read)
    assert driver.texts() == ["Two"]


@pytest.mark.parametrize("style", ["Titre1", None])
@pytest.mark.parametrize("text", ["Chapter about many things", "关于付款方式和期限的约定"])
def test_an_outline_is_small_and_covers_the_document(load, style, text):
    driver = load(word(*(p(f"{text} {n}", style=style) for n in range(600))))
    lines = driver.document.inspect(compact=True)["lines"]
    assert outline_map.tokens(lines) <= 660 and lines[0].startswith("p1..") and "..p600 " in lines[-1]
    assert driver.document.inspect("p5..p8", view="outline", compact=True)["lines"][1].startswith("p6 ")


def test_a_deck_in_lines(load):
    driver = load(build.deck(ap("One") + "<a:p/>" + ap("Three")))
    assert driver.document.inspect(view="text", compact=True)["lines"][-1].endswith("sh3 One\n¶3 Three")
    assert driver.document.inspect(compact=True)["lines"][0].startswith("s1 ")
    row = driver.rows("shapes", "s1/body", fields=["slide_index", "shape_id", "object_id", "shape.kind"])[0]
    assert list(row.values())[1:] == [1, 3, "s1/sh3", "placeholder"]


def test_blanks_have_labels_and_equal_ones_are_together(load):
    driver = load(
        word(
            p("Between [Party] and us, see [1]."),
            p("[Party] signs on ____."),
            p("☐ Monthly"),
            p(r("Insert address", YELLOW), r(" "), r("important", YELLOW)),
            table(["Phone", ""]),
        )
    )
    rows = driver.rows("blanks")
    assert [row["blank"] for row in rows] == ["[Party]", "____", "☐", "Insert address", ""]
    assert [rows[n]["label"] for n in (1, 2, 4)] == ["signs on", "Monthly", "Phone"]
    assert rows[0]["also"][0].startswith("p2#")


@pytest.mark.parametrize("track", [False, True])
def test_filling_drops_the_highlight_and_the_second_stop(load, track):
    driver = load(
        word(p(r("Pay "), r("[Party]", YELLOW), r(".")), p(r("[Day]", YELLOW)), p(r("30 days", YELLOW)))
    )
    driver.apply(
        {"op": "replace_text", "replace": {"[Party]": "Acme Inc.", "30": "45"}},
        {"op": "replace_paragraph_text", "target": "p2", "text": "Monday"},
        track=track,
    )
    assert driver.texts() == ["Pay Acme Inc.", "Monday", "45 days"]
    assert "".join(driver.xpath("//w:r[w:rPr/w:highlight]/w:t/text()")) == "45 days"


def test_fonts_are_counted(load):
    driver = load(word(*(p(r("x", f'<w:sz w:val="{size}"/>')) for size in (28, 24, 24))))
    assert [(row["value"], row["count"]) for row in driver.rows("fonts") if row["property"] == "size"] == [
        (12, 2),
        (14, 1),
    ]


def test_several_phrases_views_and_pages(load):
    driver = load(word(*(p(f"Clause {n} " + "word " * 40) for n in range(30))))
    found = driver.document.search("Clause 7 ", "Clause 9 ", paragraphs=True)
    assert [len(row[1]) for row in found["rows"]] == [209, 209]
    assert {row["view"] for row in driver.rows("text,fonts")} == {"text", "fonts"}
    lines, cursor = [], None
    while cursor or not lines:
        page = driver.document.inspect(view="text,fonts", compact=True, max_chars=2048, cursor=cursor)
        lines, cursor = lines + page["lines"], page.get("next")
    assert lines[0] == "--text" and lines[31] == "--fonts"


def test_each_file_of_a_folder_is_its_own_transaction(tmp_path, command):
    for name, text in (("a", "Old name"), ("b", "Other"), ("c", "Old")):
        (tmp_path / f"{name}.docx").write_bytes(word(p(text)))
    patch = {"revision": "any", "operations": [{"op": "replace_text", "replace": {"Old": "New"}}]}
    answer = command("apply", tmp_path, "--patch", json.dumps(patch), "--compact")
    assert (answer["ok"], answer["done"], answer["failed"]) == (False, 2, 1)
    assert [each["count"] for each in command("search", tmp_path, "New", "name")["files"]] == [2, 0, 1]
    answer = command("inspect", tmp_path / "a.docx", tmp_path / "c.docx", "p1", "--compact")
    assert [each["lines"] for each in answer["files"]] == [["p1 New name"], ["p1 New"]]


def test_a_receipt_folds_like_changes_and_fits_its_page(load):
    driver = load(word(*(p(f"Item {n} in 30 days") for n in range(300))))
    receipt = driver.apply(
        {"op": "replace_text", "find": "30 days", "replace": "45 days", "expect_count": "all"}
    )
    assert [change["count"] for change in receipt["changes"]] == [300] and list(receipt)[2] == "warnings"
    edits = [{"op": "replace_text", "find": f"Item {n} ", "replace": f"Thing {n} "} for n in range(60)]
    receipt = driver.document.apply({"revision": "any", "operations": edits}, max_chars=2048)
    assert len(json.dumps(receipt)) <= 2048 and len(receipt["changes"]) + receipt["more_changes"] == 60


def test_schema_takes_an_operation(command):
    assert command("schema", "set_notes")["op"] == "set_notes"
    assert list(command("schema", "set_notes", "add_slide")["operations"]) == ["set_notes", "add_slide"]
    assert "expect_count*" in command("schema", "select", "--compact")["fields"]


def test_a_call_cancelled_at_the_last_moment_publishes_nothing(load, tmp_path):
    driver = load(word(p("One")))
    with cancellation.watching(lambda: True), refused("CANCELLED"):
        driver.apply()
    assert not list(tmp_path.glob("*candidate*"))


def test_hidden_matches_are_folded(load):
    found = load(build.deck(ap("One"))).document.search("Master title", "One", compact=True)
    assert found["hidden"] > 5 and len(found["lines"]) == 3
    assert found["lines"][-1].endswith(f"|prompt x{found['hidden']}")


def test_schema_takes_specs_and_operations_together(command):
    answer = command("schema", "create", "format_text", "select", "--compact")
    assert "deck" in answer["create"] and "expect_count*" in answer["select"]["fields"]
    assert "bold/italic/" in answer["operations"]["format_text"]["does"]


def test_short_paragraphs_share_a_line(load):
    driver = load(word(*(p(f"Item {n}") for n in range(1, 17)), p(), p("End"), p(), p("2.1 Fees")))
    lines = driver.document.inspect(view="text", compact=True)["lines"]
    assert lines[:9] == [f"p{n} Item {n}" for n in range(1, 10)]
    assert lines[9] == "p10 " + "\n".join(f"Item {n}" for n in range(10, 15))
    assert lines[10:] == ["p15 Item 15\nItem 16", "18 End", "p20 2.1 Fees"]


def test_a_cells_paragraphs_can_be_counted(load):
    cell = "".join(p(text) if text else p() for text in [*"abcdefg", "", "h"])
    document = load(word(table(["X", "z"]).replace(p("X"), cell))).document
    assert document.inspect(view="text", compact=True)["lines"] == ["t1/r1 a\nb\nc\nd\ne ¶6 f\ng ¶9 h|z"]
    assert [row[1] for row in document.inspect("t1/r1/c1/p3", "p7")["rows"]] == ["c", "g"]


def test_hidden_things_are_folded_by_kind(load):
    driver = load(build.deck(*map(ap, "abc")))
    driver.apply(
        {"op": "set_notes", "target": ["s1", "s3"], "text": "Private"},
        {"op": "set_notes", "target": "s2", "text": "Long " * 30},
    )
    (notes,) = (
        own for own in driver.document.inspect(view="hidden", compact=True)["lines"] if "notes" in own
    )
    assert notes.startswith("notes: s1,s3 Private|s2 Long") and notes.endswith("…")
    assert driver.document.inspect("s2", view="hidden", compact=True)["lines"][0].count("Long") == 30


def test_a_shapes_paragraphs_can_be_counted(load):
    document = load(build.deck("".join(map(ap, "abcdefgh")))).document
    assert document.inspect("s1", compact=True)["lines"][-1] == "sh3 a\nb\nc\nd\n¶5 e\nf\ng\nh"
    assert document.inspect("s1/sh3", compact=True)["lines"][0].startswith("s1/sh3 a\n¶2 b\n¶3 c")
    assert {line[:3] for line in document.inspect("s1", view="shapes", compact=True)["lines"]} == {
        "at|",
        "s1/",
    }


def test_a_frequent_word_is_counted_and_a_rare_spelling_shown(load):
    document = load(word(*(p(f"The Buyer pays {n}") for n in range(20)), p("{buyer_name}"))).document
    found = document.search("buyer", ignore_case=True, compact=True)
    assert found["spellings"] == {"Buyer": 20, "buyer_name": 1} and found["also"].startswith("p3 p4 ")
    assert [line.partition("|")[0] for line in found["lines"]] == ["at", "p1", "p2", "p21"]
    assert len(document.search("Buyer", within="p1..p21", compact=True)["lines"]) == 21


@pytest.mark.parametrize("track", [False, True])
def test_a_receipt_counts_what_was_replaced_and_left(load, track):
    driver = load(word(p("Buyer and Buyer"), p("BUYER"), p("One Two")))
    for pairs, wanted in (
        ({"Buyer": "Client"}, (2, {"BUYER": 1})),
        ({"BUYER": "CLIENT"}, (1, 0)),
        ({"One": "Two", "Two": "One"}, (2, None)),
    ):
        receipt = driver.apply({"op": "replace_text", "replace": pairs}, track=track)
        assert (receipt["replaced"], receipt.get("left_in_text")) == wanted


def test_sanitize_takes_only_what_is_named(load):
    driver = load(build.deck(ap("One")))
    driver.apply(
        {"op": "set_notes", "target": "s1", "text": "Private"}, {"op": "set_properties", "author": "A"}
    )
    for wrong in ({"only": ["note"]}, {"only": ["notes"], "comments": False}):
        with refused("INVALID_REQUEST", '"only"'):
            driver.apply({"op": "sanitize", **wrong})
    receipt = driver.apply({"op": "sanitize", "only": ["notes"]})
    assert receipt["changes"][0]["removed"] == {"notes": 1} and "property" in receipt["changes"][0]["left"]
    assert compact.answer(receipt)["changes"].startswith("sanitize removed notes=1 left ")


def test_a_refusal_goes_on_past_a_half_made_edit(load):
    driver = load(word(p("One"), p("Two")))
    half_made = {
        "op": "insert_paragraph_after",
        "target": "p1",
        "text": ["A", {"text": "B", "style": "None such"}],
    }
    absent = {"op": "replace_text", "find": "A", "replace": "Four"}
    with pytest.raises(DocpatchError) as raised:
        driver.apply(half_made, {"op": "replace_text", "find": "Two", "replace": "2"}, half_made, absent)
    assert [error["operation_index"] for error in raised.value.details["errors"]] == [0, 2, 3]


@pytest.mark.parametrize("track", [False, True])
def test_shaded_and_styled_prompts(load, track):
    tint, dark = (f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>' for fill in ("FFF2CC", "1F4E79"))
    driver = load(
        word(
            p(r("Pay "), r("Insert payee", tint), r(".")),
            p(r("[Title]", dark)),
            p(r("Your name")),
            p(r("Due date", tint)),
        )
    )
    driver.apply(
        {"op": "define_style", "name": "Form Prompt", "type": "character", "italic": True},
        {"op": "format_text", "target": "p3", "character_style": "Form Prompt"},
    )
    assert [row["blank"] for row in driver.rows("blanks")] == ["Insert payee", "[Title]", "Your name"]
    driver.apply(
        {"op": "replace_text_range", "target": "p1", "range": [4, 16], "text": "Acme Inc."},
        {"op": "replace_text", "replace": {"[Title]": "Report", "Your name": "Ann", "Due date": "Due"}},
        track=track,
    )
    assert driver.texts() == ["Pay Acme Inc.", "Report", "Ann", "Due"]
    assert "".join(driver.xpath("//w:r[w:rPr/w:shd or w:rPr/w:rStyle]/w:t/text()")) == "ReportDue"


def test_filling_a_control_drops_the_highlight_and_the_second_stop(load):
    control = f'<w:sdt><w:sdtPr><w:tag w:val="a"/></w:sdtPr><w:sdtContent>{r("[Party]", YELLOW)}</w:sdtContent></w:sdt>'
    driver = load(word(p(r("Pay "), control, r("."))))
    driver.apply({"op": "set_content_control_value", "target": "cc:a", "value": "Acme Inc."})
    assert driver.texts() == ["Pay Acme Inc."] and not driver.xpath("//w:r/w:rPr/w:highlight")


def test_the_library_takes_several_files(tmp_path):
    for name, text in (("a", "Old"), ("b", "Other")):
        (tmp_path / f"{name}.docx").write_bytes(word(p(text)))
    documents = Documents(tmp_path)
    answer = documents.apply(
        {"revision": "any", "operations": [{"op": "replace_text", "replace": {"Old": "New"}}]}
    )
    assert (answer["done"], answer["failed"]) == (1, 1)
    assert [each["count"] for each in documents.search("New")["files"]] == [1, 0]
    assert [each["lines"] for each in documents.inspect("p1", compact=True)["files"]] == [
        ["p1 New"],
        ["p1 Other"],
    ]


def test_a_receipt_counts_the_paragraphs_under_a_heading(load):
    heading = '<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'.format
    driver = load(build.word(heading("One"), build.p("a"), build.p("b"), heading("Two")))
    receipt = driver.apply({"op": "format_paragraph", "target": "h:One", "page_break_before": True})
    assert compact.answer(receipt)["changes"].endswith(" (3 paragraphs)")


def test_a_repeated_type_names_the_field_that_spells_it_out(command):
    found = command("schema", "format_paragraph", "format_section", "--compact")["operations"]
    assert "shading:same as borders.color" in found["format_paragraph"]["does"]
    assert "page_borders:same as format_paragraph.borders" in found["format_section"]["does"]
    assert "format_paragraph" not in str(command("schema", "format_section", "--compact"))


def test_an_outline_reads_chinese_words_and_typed_headings(load):
    texts = ["关于 AI 的通知", "一、认识", "（一）排查", "（二）要整改。", "二、值班", "全天值班。"]
    found = load(build.word(*map(build.p, texts))).document.inspect(view="outline", compact=True)
    assert found["lines"] == ["p1 关于 AI 的通知", "p2 一、认识", "p3..p4 （一）排查", "p5..p6 二、值班"]
    assert "words=23" in str(found)


def test_schema_finds_operations_by_subject(command):
    found = command("schema", "watermark", "page_size", "add_footnote", "--compact")["operations"]
    assert {"set_watermark", "format_section", "add_note"} <= set(found) and len(found) <= 6
    assert command("schema", "xyzzy", "--compact")["error_code"] == "INVALID_REQUEST"


def test_a_refusal_gives_the_fields_of_every_malformed_operation(load):
    with pytest.raises(DocpatchError) as raised:
        load(word(p("One"))).apply(
            {"op": "replace_text", "find": "Two", "replace": "2"},
            {"op": "set_footer", "text": "Draft"},
            {"op": "add_slide"},
            {"op": "format_text", "target": "p1", "color": "red"},
        )
    answer = compact.answer(raised.value.answer())
    assert list(answer["usage"]) == ["set_header_footer", "format_text"]
    assert "kind*:footer|header" in answer["usage"]["set_header_footer"]
    assert "six hex digits" in answer["errors"][3]["message"]


def test_a_range_may_end_in_a_bare_number(load):
    driver = load(word(*map(p, "abcd")))
    driver.apply({"op": "delete_paragraph", "target": "p2..3"})
    assert driver.texts() == ["a", "d"]
    with refused("TARGET_NOT_FOUND", "letters"):
        driver.apply({"op": "delete_paragraph", "target": "2"})


@pytest.mark.parametrize("is_deck", [False, True])
def test_a_tables_sizes_may_be_relative(load, is_deck):
    driver, at = (load(build.sample_deck()), "s2/sh3") if is_deck else (load(word(table([*"abc"]))), "t1")
    driver.apply({"op": "resize_table", "target": at, "column_widths": [100, 100, 100]})
    driver.apply({"op": "resize_table", "target": at, "column_widths": ["+20", "50%", None]})
    driver.apply(
        {"op": "resize_table", "target": at, "width": "+270"},
        {"op": "format_cells", "target": at, "size": 12},
    )
    driver.apply({"op": "format_cells", "target": at, "size": "-2"})
    part, path, unit = (
        ("ppt/slides/slide2.xml", "//a:gridCol/@w", 9525)
        if is_deck
        else ("word/document.xml", "//w:gridCol/@w:w", 15)
    )
    assert [int(own) / unit for own in driver.xpath(path, part)] == [240, 100, 200]
    assert [row["value"] for row in driver.rows("fonts", at) if row["property"] == "size"] == [10]
    with refused("INVALID_REQUEST", "cannot be relative"):
        driver.apply({"op": "format_cells", "target": at, "margins": "+2"})


def test_a_range_of_the_wrong_kind_is_named_by_its_members(load):
    with refused(
        "INVALID_REQUEST", 'range of kind slide; this needs one of: shape. For those on it, give "select"'
    ):
        load(build.sample_deck()).apply({"op": "format_text_frame", "target": "s1..s2", "wrap": True})


def test_lines_to_write_on_are_blanks(load):
    line = '<w:u w:val="single"/>'
    driver = load(
        word(
            p(r("Name:"), r(" " * 8, line)),
            p(r("Stressed   words", line), r("    ")),
            p("From __/__/____ for <Client Name>, a List<String>"),
        )
    )
    assert [row["blank"] for row in driver.rows("blanks")] == [" " * 8, "__/__/____", "<Client Name>"]
    driver.apply({"op": "replace_text", "target": "p1", "find": " " * 8, "replace": " Ann "})
    assert driver.texts("p1") == ["Name: Ann "]


@pytest.mark.parametrize("name", ["headers", "footers"])
def test_half_of_a_views_name_will_do(load, name):
    driver = load(build.word(build.p("Text"), header=build.p("Head")))
    assert driver.rows(name) == driver.rows("headers_footers") != []


def test_text_that_slides_repeat_is_given_once(load):
    long, other = (
        "A sentence that is long enough to be worth a reference",
        "Another sentence, of about the same length",
    )
    driver = load(build.deck(ap(long), ap(other), ap(long), ap("Yes"), ap("Yes")))
    driver.apply(*[{"op": "duplicate_shape", "target": "s4/sh3"}] * 2)
    text = "\n".join(driver.document.inspect(view="text", compact=True)["lines"])
    assert (text.count(long), text.count(other), text.count("3 <as on s1>")) == (1, 1, 1)
    assert "sh3-5 Yes" in text and text.endswith("3 Yes")
    assert driver.document.inspect("s3..s4", compact=True)["lines"][1].endswith(long)
    assert driver.document.inspect("s4", compact=True)["lines"][-3:] == ["sh3 Yes", "sh4 Yes", "sh5 Yes"]


def test_only_a_charts_very_data_is_referred_to(tmp_path):
    def slide(values):
        chart = {"kind": "column", "categories": ["A", "B"], "series": [{"name": "Sales", "values": values}]}
        return {"title": "Sales", "chart": chart}

    document = Document(tmp_path / "a.pptx")
    document.create({"slides": [slide([1, 2]), slide([1, 3])]})
    lines = document.inspect(view="text", compact=True)["lines"]
    assert not any("as " in line for line in lines) and "\t1\t3" in lines[-1]
    shapes = [(f"s1/sh{n}", f"Title {n}\n\tA\tB\nSales\t1\t2 <chart>") for n in (4, 5)]
    assert list(Repeats().folded(shapes)) == [shapes[0], ("s1/sh5", "Title 5 <chart, data as s1/sh4>")]


def test_a_cells_bare_tick_boxes_are_listed_together(load):
    def box(ticked):
        data = f'<w:ffData><w:checkBox><w:sizeAuto/><w:default w:val="{ticked}"/></w:checkBox></w:ffData>'
        return (
            f'<w:p><w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
            '<w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>'
        )

    cell = box(0) * 3 + box(1) + p("Other")
    document = load(word(table(["X"]).replace(p("X"), cell))).document
    assert document.inspect(view="text", compact=True)["lines"] == ["t1/r1 <ff1-3: ☐> ¶4 <ff4: ☒>\nOther"]
